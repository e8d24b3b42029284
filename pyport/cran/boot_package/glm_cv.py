"""`boot::cv.glm`."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import mean, sample
from pyport.base.models.fits import Fit
from pyport.base.random.rng import RNG
from pyport.cran.boot_package.from_fit import from_fit
from pyport.cran.boot_package.from_statsmodels import from_statsmodels
from pyport.cran.boot_package.refits import Predictions, RefittableModel
from pyport.engines.least_squares.held_out import EqualFolds, LeastSquares
from pyport.runtime.progress import progress
from pyport.runtime.threads import serial_blas
from pyport.semantics.types import Floats, Ints
from pyport.validation.frames import as_frame
from pyport.validation.scalars import as_integer, check_function

Cost = Callable[[Floats, Floats], Any]


@dataclass(frozen=True, eq=False)
class CvGlm:
    """The result of `cv_glm`.

    Attributes
    ----------
    delta : ndarray of shape (2,)
        The cross-validated cost, and then that cost adjusted for bias.
    K : int
        The number of folds that were used.
    """

    delta: Floats
    K: int


def squared_error(y: Floats, yhat: Floats) -> Any:
    return mean((y - yhat) ** 2)


def cv_glm(
    data: pd.DataFrame,
    glmfit: Fit | object,
    cost: Cost = squared_error,
    K: int | None = None,
    *,
    rng: RNG | None = None,
) -> CvGlm:
    """Cross-validate a model on the random folds that R's `boot::cv.glm` draws.

    Parameters
    ----------
    data : DataFrame of n rows
        The rows that `glmfit` was fitted to, with no missing values in its variables.
    glmfit : fitted model
        A fit of `base.glm` or `base.lm`, or a statsmodels formula model: OLS, or a Gaussian,
        binomial or Poisson GLM. Whatever its formula learns from the data, such as a spline's
        knots, is learnt again in each fold. As in R, that goes for the response too, but `cost`
        gets the response of the whole data.
    cost : callable, default the mean squared error
        `cost(y, yhat)` returns one number. As in R, a factor's `y` is 0 for its first level and 1
        for its second, although statsmodels codes it the other way round.
    K : int, default n
        The number of folds. The default leaves out one row at a time.
    rng : RNG, optional
        The stream to draw from, in place of the one that `set_seed` seeds.

    Returns
    -------
    CvGlm
        The cost in `.delta`, raw and adjusted.

    Notes
    -----
    Unlike R's, it skips an empty fold instead of giving NaN, and takes an `lm`, for which R gives
    NaN too. It refuses a fit with `subset`, and a fold that leaves the design singular.

    Examples
    --------
    >>> auto = datasets.auto()
    >>> cran.cv_glm(auto, base.glm("mpg ~ horsepower", data=auto)).delta.round(5)
    array([24.23151, 24.23114])
    """
    check_function("cost", cost)
    if isinstance(glmfit, Fit):
        model = from_fit(glmfit, as_frame("data", data))
    else:
        caller = sys._getframe(1)
        names = {**caller.f_globals, **caller.f_locals}
        model = from_statsmodels(glmfit, as_frame("data", data), names)
    n = len(model.problem.y)
    K = _nearest_count(n, as_integer("K", n if K is None else K, 2, n, "the rows of data"))
    places = np.tile(np.arange(K), -(-n // K))
    fold_of = np.asarray(sample(places, n, rng=rng))
    with serial_blas():
        if model.is_least_squares:
            return CvGlm(_delta_from_one_fit(model, fold_of, cost), K)
        refits = _refits(model, fold_of)
        return CvGlm(_delta(model.problem.y, fold_of, cost, model.fitted(), refits), K)


def _nearest_count(n: int, wanted: int) -> int:
    counts = np.round(n / np.arange(1, n // 2 + 1))
    nearest = int(counts[np.abs(counts - wanted).argmin()])
    if nearest != wanted:
        warnings.warn(
            f"K has been set to {nearest}, so that the folds are of like size.", stacklevel=3
        )
    return nearest


def _refits(model: RefittableModel, fold_of: Ints) -> Iterator[Predictions]:
    rank = model.estimable().shape[1]
    for fold in np.unique(fold_of):
        yield model.refit(fold_of == fold, fold, rank)


def _delta(
    y: Floats, fold_of: Ints, cost: Cost, fitted: Floats, refits: Iterable[Predictions]
) -> Floats:
    raw = 0.0
    adjustment = float(cost(y.copy(), fitted))
    folds = np.unique(fold_of)
    with progress("folds", len(folds)) as advance:
        for fold, predictions in zip(folds, refits, strict=True):
            share = len(predictions.held_out) / len(y)
            raw += share * float(cost(y[fold_of == fold], predictions.held_out))
            adjustment -= share * float(cost(y.copy(), predictions.everywhere))
            advance(1)
    return np.array([raw, raw + adjustment])


def _delta_from_one_fit(model: RefittableModel, fold_of: Ints, cost: Cost) -> Floats:
    """Derive every fold's model from the fit to all rows and the fold's held-out residuals."""
    X = model.estimable()
    y = model.problem.y
    n = len(y)
    # The engine takes folds of one size together, so rows are sorted by their fold's size.
    size_of = np.bincount(fold_of)
    rows = np.lexsort((fold_of, size_of[fold_of]))
    folds = pd.unique(fold_of[rows])
    sizes = size_of[folds]
    distinct_sizes, counts = np.unique(sizes, return_counts=True)
    fit = LeastSquares(X[rows], y[rows])
    residuals = fit.held_out(list(map(EqualFolds, distinct_sizes.tolist(), counts.tolist())), folds)
    # In the orthonormal basis, leaving a fold out moves the coefficients by minus these.
    shifts = np.add.reduceat(fit.X @ fit.to_basis * residuals[:, None], np.cumsum(sizes) - sizes)
    if cost is squared_error:
        raw = residuals @ residuals / n
        return np.array([raw, raw - sizes @ np.square(shifts).sum(axis=1) / n**2])

    def refits() -> Iterator[Predictions]:
        for i in folds.argsort():
            everywhere = X @ (fit.coefficients - fit.to_basis @ shifts[i])
            yield Predictions(everywhere[fold_of == folds[i]], everywhere)

    return _delta(y, fold_of, cost, X @ fit.coefficients, refits())
