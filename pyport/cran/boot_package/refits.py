"""What `cv_glm` needs of a model: its fits to all the rows but a fold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyport.base.linalg import least_squares
from pyport.base.models.families import Family, Gaussian
from pyport.base.models.irls import DEFAULT_CONTROL, Control, Problem, fit_glm
from pyport.semantics.types import Bools, Floats
from pyport.validation.folds import check_full_rank


class Rows(NamedTuple):
    """Rows to predict for."""

    X: Floats
    offset: Floats | float = 0


class FoldDesign(NamedTuple):
    """The training rows, and the others as a formula makes them that learnt from those alone."""

    training: Problem
    held_out: Rows
    everywhere: Rows


class Predictions(NamedTuple):
    """One fold's model's predictions for that fold, and for all the rows."""

    held_out: Floats
    everywhere: Floats


@dataclass(frozen=True)
class RefittableModel:
    """`relearn` takes the rows left out. It is None if rows of the full design will do."""

    problem: Problem
    family: Family
    relearn: Callable[[Bools], FoldDesign] | None
    control: Control = DEFAULT_CONTROL

    @property
    def is_least_squares(self) -> bool:
        """Whether every fold's fit follows from the one fit to all the rows."""
        is_linear = isinstance(self.family, Gaussian) and self.family.link.name == "identity"
        is_plain = bool((self.problem.weights == 1).all()) and not self.problem.offset.any()
        return is_linear and is_plain and self.relearn is None

    def estimable(self) -> Floats:
        """Return the design without the columns that depend on earlier ones."""
        X, y = self.problem.X, self.problem.y
        return X[:, least_squares(X, y, self.control.aliasing_tolerance).kept]

    def fitted(self) -> Floats:
        return fit_glm(self.problem, self.family, self.control).estimate.mu

    def refit(self, left_out: Bools, fold: int, rank: int) -> Predictions:
        """Fit the other rows, which must still have the `rank` of the whole."""
        if self.relearn:
            split = self.relearn(left_out)
        else:
            X, _, _, offset, _ = self.problem
            held_out = Rows(X[left_out], offset[left_out])
            split = FoldDesign(self.problem.take(~left_out), held_out, Rows(X, offset))
        training = split.training
        fit = fit_glm(training, self.family, self.control)
        if len(fit.last_step.kept) < rank:
            # Weights near 0 can also cost a column, and then R's answer is right.
            kept = least_squares(training.X, training.y, self.control.aliasing_tolerance).kept
            padding = np.zeros((len(training.X), max(rank - len(kept), 0)))
            check_full_rank(np.hstack([training.X[:, kept], padding]), fold)
        with np.errstate(all="ignore"):
            return Predictions(
                self.family.link.mean(fit.predict(*split.held_out)),
                self.family.link.mean(fit.predict(*split.everywhere)),
            )


def check_row_counts(given: int, complete: int, fitted: int) -> None:
    """Check the rows of `data`, and those without a missing value, against the fit's."""
    if complete != given:
        raise ValueError(
            f"data must have no missing values in the model's variables, but "
            f"{given - complete} of its rows do; drop them first, with dropna."
        )
    if fitted != given:
        raise ValueError(f"data must be the {fitted} rows that glmfit used, not {given}.")


def check_same_columns(found: Floats, fitted: Floats, names: list[str]) -> None:
    """Compare with the fit's own numbers, which no later edit of a data frame can reach."""
    surplus = found.shape[1] - fitted.shape[1]
    if surplus:
        raise ValueError(
            f"data must be what glmfit was fitted to, but the formula gives {abs(surplus)} "
            f"{'more' if surplus > 0 else 'fewer'} columns on it."
        )
    differs = np.abs(found - fitted) > 1e-12 * np.abs(fitted).max(axis=0)
    if differs.any():
        column, row = np.argwhere(differs.T)[0]
        raise ValueError(
            f"data must be what glmfit was fitted to, but column {names[column]!r} differs "
            f"in row {row}."
        )
