"""What the results of `lm` and `glm` share. All but the coefficients is worked out on demand."""

import functools
import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd

from pyport.base.linalg import LeastSquaresFit
from pyport.base.models.design import ModelArguments, NewRows, Table, Training, as_r_matrix
from pyport.base.models.families import Family
from pyport.base.models.formula.evaluation import Columns
from pyport.base.models.formula_edits import expanded
from pyport.base.models.irls import Control, Problem
from pyport.semantics.missing import NA
from pyport.semantics.types import Floats
from pyport.validation.arrays import as_vector
from pyport.validation.scalars import as_integer, as_number

Numbers: TypeAlias = "pd.Series[float]"
# Some coefficients, by name or by position, or else all.
Coefficients: TypeAlias = str | int | Sequence[str | int] | None
# A new row is beyond a fit with aliased columns if it departs from their relation by this share.
_ESTIMABLE = 1e-6


@dataclass(frozen=True, eq=False)
class Prediction:
    """The result of `predict` with `se_fit=True`, as R's list.

    Attributes
    ----------
    fit : Series, or DataFrame if an interval was asked for
        The predictions.
    se_fit : Series
        Their standard errors.
    df : int
        The residual degrees of freedom.
    residual_scale : float
        The residual standard deviation, or the root of the dispersion.

    Examples
    --------
    >>> fit = base.lm("mpg ~ horsepower", datasets.auto())
    >>> fit.predict({"horsepower": [98]}, se_fit=True).se_fit.round(4).tolist()
    [0.2513]
    """

    fit: "Numbers | pd.DataFrame"
    se_fit: Numbers
    df: int
    residual_scale: float

    def __repr__(self) -> str:
        table = pd.DataFrame(self.fit).rename(columns={0: "fit"})
        table["se_fit"] = self.se_fit.to_numpy()
        return f"{table}\ndf: {self.df}, residual_scale: {self.residual_scale:.7g}"


class Specification(NamedTuple):
    """All that it takes to fit a model again, as a `glm`."""

    recipe: ModelArguments
    names: tuple[str, ...]
    problem: Problem
    family: Family
    control: Control


@functools.lru_cache(maxsize=64)
def _index_of(names: tuple[str, ...]) -> "pd.Index[str]":
    """Making an index of strings would take a third of the time of a small fit."""
    return pd.Index(names)


class Fit(ABC):
    """A fitted model. `solution` is its last least-squares step."""

    # The path by which `step` came to this fit, if it did.
    anova: pd.DataFrame | None = None

    def __init__(
        self, recipe: ModelArguments, data: Table, training: Training, solution: LeastSquaresFit
    ) -> None:
        self._recipe = recipe
        # Only for fitting other formulas, after `check_data_unchanged`. A copy would slow each fit.
        self._data = data
        self._columns = list(Columns("data", data).data) if "." in recipe.formula else []
        self._training = training
        self._solution = solution

    @functools.cached_property
    def formula(self) -> str:
        """The formula, with the columns in place of any `.`, as R's `formula(fit)` has it."""
        return expanded(self._recipe.formula, map(str, self._columns))

    @property
    def rank(self) -> int:
        return len(self._solution.kept)

    @property
    def coefficients(self) -> Numbers:
        return self._by_coefficient(self._solution.coefficients)

    @property
    def df_residual(self) -> int:
        return self.nobs - self.rank

    @property
    @abstractmethod
    def nobs(self) -> int:
        """The number of rows that were used and have a weight above 0."""

    @property
    @abstractmethod
    def log_lik(self) -> float: ...

    @property
    @abstractmethod
    def deviance(self) -> float: ...

    @abstractmethod
    def confint(self, parm: Coefficients = None, level: float = 0.95) -> pd.DataFrame: ...

    @abstractmethod
    def _refit(self, **changes: Any) -> Self:
        """Fit again, with some of the arguments changed."""

    @property
    @abstractmethod
    def _parameters(self) -> int:
        """How many numbers were estimated, with any dispersion."""

    @property
    @abstractmethod
    def _dispersion(self) -> float: ...

    @abstractmethod
    def _specification(self) -> Specification: ...

    @property
    def aic(self) -> float:
        return 2 * self._parameters - 2 * self.log_lik

    @property
    def bic(self) -> float:
        return math.log(self.nobs) * self._parameters - 2 * self.log_lik

    def vcov(self) -> pd.DataFrame:
        """Return the covariances of the coefficients, with NA for aliased ones, as R's `vcov`."""
        names = self._training.names
        kept = self._solution.kept
        covariances = np.full((len(names), len(names)), NA)
        covariances[np.ix_(kept, kept)] = self._dispersion * self._unscaled_covariances()
        return as_r_matrix(covariances, pd.Index(names), names)

    def model_matrix(self) -> pd.DataFrame:
        """Return the design of the rows that were used, as R's `model.matrix(fit)`."""
        training = self._training
        return as_r_matrix(training.X.copy(), training.frame.labels, training.names)

    def _arguments(self) -> dict[str, Any]:
        return {**self._recipe._asdict(), "data": self._data}

    def _places_of(self, parm: Coefficients) -> list[int]:
        names = self._training.names
        wanted = range(len(names)) if parm is None else as_vector("parm", parm).tolist()
        return [_place_of(each, names) for each in wanted]

    def _by_coefficient(self, numbers: Floats) -> Numbers:
        return pd.Series(numbers.copy(), _index_of(self._training.names).view(), copy=False)

    def _by_row(self, numbers: Floats) -> Numbers:
        return by_row(numbers, self._training.frame.labels)

    def _unscaled_covariances(self) -> Floats:
        inverse = self._solution.inverse_triangle()
        return inverse @ inverse.T

    def _rows(self, newdata: Table | None) -> NewRows:
        training = self._training
        if newdata is None:
            return NewRows(training.X, training.frame.offset, training.frame.labels)
        offset = self._recipe.offset
        if not (offset is None or isinstance(offset, str)):
            raise ValueError(
                "offset must be in the formula, or be a string, for newdata to give its own; "
                "this fit got a vector."
            )
        rows = training.design.rows_of(Columns("newdata", newdata), offset)
        if self.rank < len(training.names):
            self._warn_if_not_estimable(rows.X)
        return rows

    @functools.cached_property
    def _aliasing(self) -> tuple[Floats, Floats]:
        """How the aliased columns follow from the others, and how large each of them gets."""
        X = self._training.X
        aliased = np.delete(X, self._solution.kept, axis=1)
        basis, triangle = np.linalg.qr(X[:, self._solution.kept])
        return np.linalg.solve(triangle, basis.T @ aliased), np.abs(aliased).max(axis=0)

    @np.errstate(invalid="ignore")
    def _warn_if_not_estimable(self, X: Floats) -> None:
        relations, largest = self._aliasing
        kept = X[:, self._solution.kept]
        gaps = np.abs(kept @ relations - np.delete(X, self._solution.kept, axis=1))
        sizes = np.abs(kept) @ np.abs(relations) + largest
        is_doubtful = (gaps > _ESTIMABLE * sizes).any(axis=1)
        if is_doubtful.any():
            warnings.warn(
                f"The predictions for {np.count_nonzero(is_doubtful)} of the rows of newdata are "
                f"doubtful, since they depend on coefficients that the fit could not estimate.",
                stacklevel=5,
            )

    @np.errstate(invalid="ignore")
    def _linear_predictor(self, rows: NewRows) -> Floats:
        kept = self._solution.kept
        X = rows.X if len(kept) == rows.X.shape[1] else rows.X[:, kept]
        predictor = X @ self._solution.coefficients[kept]
        return predictor if rows.offset is None else predictor + rows.offset

    @np.errstate(invalid="ignore")
    def _leverages(self, X: Floats) -> Floats:
        """Return the variance of each row's linear predictor, at a dispersion of 1."""
        whitened = X[:, self._solution.kept] @ self._solution.inverse_triangle()
        return np.asarray(np.square(whitened).sum(axis=1))


def by_row(numbers: Floats, labels: "pd.Index[Any]") -> Numbers:
    return pd.Series(numbers, labels.view(), copy=True)


def _place_of(coefficient: str | int, names: tuple[str, ...]) -> int:
    if not isinstance(coefficient, str):
        return as_integer("parm", coefficient, 0, len(names) - 1)
    if coefficient not in names:
        raise ValueError(f"parm must name coefficients of the fit, not {coefficient!r}.")
    return names.index(coefficient)


def as_level(name: str, level: float) -> float:
    if not 0 < as_number(name, level) < 1:
        raise ValueError(f"{name} must be between 0 and 1, not {level}.")
    return float(level)


def check_fit(fit: object) -> None:
    if not isinstance(fit, Fit):
        raise TypeError(f"A fit must come from lm, glm or aov, not be a {type(fit).__name__}.")
