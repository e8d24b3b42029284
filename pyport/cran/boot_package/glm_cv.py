"""`boot::cv.glm`."""

import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import mean, rep, sample
from pyport.base.arguments import Floats, Ints, whole
from pyport.base.random.draws import RNG
from pyport.cran.boot_package.glm import Model
from pyport.fast.linear import LeastSquares
from pyport.runtime.progress import progress
from pyport.runtime.threads import serial_blas

Cost = Callable[[Floats, Floats], Any]


@dataclass(frozen=True, eq=False)
class CvGlm:
    """`delta` is the cross-validated cost, then that cost adjusted for bias; `K` the folds used."""

    delta: Floats
    K: int


def squared_error(y: Floats, yhat: Floats) -> Any:
    return mean((y - yhat) ** 2)


def cv_glm(
    data: pd.DataFrame,
    glmfit: Any,
    cost: Cost = squared_error,
    K: int | None = None,
    *,
    rng: RNG | None = None,
) -> CvGlm:
    """K-fold cross-validation, by default leave-one-out, on the random folds that R draws.

    `glmfit` is a fitted statsmodels formula model: OLS, or a Gaussian, binomial or Poisson GLM.
    Unlike R's, it skips an empty fold instead of giving NaN, and refuses a fold that leaves the
    design singular.
    """
    caller = sys._getframe(1)
    model = Model(
        glmfit,
        pd.DataFrame(data) if isinstance(data, dict) else data,
        {**caller.f_globals, **caller.f_locals},
    )
    n = len(model.y)
    K = _nearest_count(n, whole("K", n if K is None else K, 2, n, "the rows of data"))
    fold_of = sample(rep(np.arange(K), -(-n // K)), n, rng=rng)
    with serial_blas():
        if not (model.is_linear and model.has_fixed_design):
            return CvGlm(_delta(model.y, fold_of, cost, model.fitted(), _refits(model, fold_of)), K)
        return CvGlm(_linear_delta(model, fold_of, cost), K)


def _nearest_count(n: int, wanted: int) -> int:
    counts = np.round(n / np.arange(1, n // 2 + 1))
    nearest = int(counts[np.abs(counts - wanted).argmin()])
    if nearest != wanted:
        warnings.warn(
            f"K has been set to {nearest}, so that the folds are of like size.", stacklevel=3
        )
    return nearest


def _refits(model: Model, fold_of: Ints) -> Iterator[tuple[Floats, Floats]]:
    return (model.predictions_without(fold_of == fold, fold) for fold in np.unique(fold_of))


def _delta(
    y: Floats,
    fold_of: Ints,
    cost: Cost,
    fitted: Floats,
    predictions: Iterator[tuple[Floats, Floats]],
) -> Floats:
    """`predictions` gives each fold's model's predictions for that fold and for all rows."""
    raw, adjustment = 0.0, float(cost(y.copy(), fitted))
    folds = np.unique(fold_of)
    with progress("folds", len(folds)) as advance:
        for fold, (held_out, everywhere) in zip(folds, predictions, strict=True):
            share = len(held_out) / len(y)
            raw += share * float(cost(y[fold_of == fold], held_out))
            adjustment -= share * float(cost(y.copy(), everywhere))
            advance(1)
    return np.array([raw, raw + adjustment])


def _linear_delta(model: Model, fold_of: Ints, cost: Cost) -> Floats:
    """Every fold's model follows from the one fit and the fold's held-out residuals."""
    n, sizes = len(fold_of), np.bincount(fold_of)
    folds = np.flatnonzero(sizes)[sizes[sizes > 0].argsort(kind="stable")]
    order = np.lexsort((fold_of, sizes[fold_of]))
    fit = LeastSquares(model.X[order], model.y[order])
    runs = list(
        zip(*(x.tolist() for x in np.unique(sizes[folds], return_counts=True)), strict=True)
    )
    residuals = fit.held_out(runs, folds)
    # In the orthonormal basis, leaving a fold out moves the coefficients by minus these.
    starts = np.cumsum(sizes[folds]) - sizes[folds]
    shifts = np.add.reduceat(fit.X @ fit.to_basis * residuals[:, None], starts)
    if cost is squared_error:
        raw = residuals @ residuals / n
        return np.array([raw, raw - sizes[folds] @ np.square(shifts).sum(axis=1) / n**2])
    everywhere = (model.X @ (fit.coefficients - fit.to_basis @ shifts[i]) for i in folds.argsort())
    pairs = (
        (each[fold_of == fold], each) for fold, each in zip(np.sort(folds), everywhere, strict=True)
    )
    return _delta(model.y, fold_of, cost, model.X @ fit.coefficients, pairs)
