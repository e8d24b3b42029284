"""What `cv_glm` needs of a model: its fits to all the rows but a fold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyport.base.linalg import least_squares
from pyport.base.models.families import Family, Gaussian
from pyport.base.models.fitting import DEFAULT_CONTROL, Problem, fit_glm
from pyport.validation.folds import check_full_rank
from pyport.validation.types import Bools, Floats


class Split(NamedTuple):
    """The training rows' response, and the designs of a formula that learnt from those alone."""

    y: Floats
    training: Floats
    held_out: Floats
    everywhere: Floats


class Predictions(NamedTuple):
    """One fold's model's predictions for that fold, and for all the rows."""

    held_out: Floats
    everywhere: Floats


@dataclass(frozen=True)
class Model:
    """`relearn` takes the rows left out. It is None if rows of the full design will do."""

    problem: Problem
    family: Family
    relearn: Callable[[Bools], Split] | None

    @property
    def is_least_squares(self) -> bool:
        """Whether every fold's fit follows from the one fit to all the rows."""
        is_linear = isinstance(self.family, Gaussian) and self.family.link.name == "identity"
        is_plain = bool((self.problem.weights == 1).all()) and not self.problem.offset.any()
        return is_linear and is_plain and self.relearn is None

    def estimable(self) -> Floats:
        """Return the design without the columns that depend on earlier ones."""
        X, y = self.problem.X, self.problem.y
        return X[:, least_squares(X, y, DEFAULT_CONTROL.aliasing_tolerance).kept]

    def fitted(self) -> Floats:
        return fit_glm(self.problem, self.family).estimate.mu

    def refit(self, left_out: Bools, fold: int, rank: int) -> Predictions:
        """Fit the other rows, which must still have the `rank` of the whole."""
        if self.relearn:
            split = self.relearn(left_out)
        else:
            X = self.problem.X
            split = Split(self.problem.y[~left_out], X[~left_out], X[left_out], X)
        training = self.problem.take(~left_out)._replace(X=split.training, y=split.y)
        fit = fit_glm(training, self.family)
        if len(fit.last_step.kept) < rank:
            # Weights near 0 can also cost a column, and then R's answer is right.
            kept = least_squares(split.training, split.y, DEFAULT_CONTROL.aliasing_tolerance).kept
            padding = np.zeros((len(split.training), max(rank - len(kept), 0)))
            check_full_rank(np.hstack([split.training[:, kept], padding]), fold)
        with np.errstate(all="ignore"):
            return Predictions(
                self.family.link.mean(fit.predict(split.held_out, self.problem.offset[left_out])),
                self.family.link.mean(fit.predict(split.everywhere, self.problem.offset)),
            )
