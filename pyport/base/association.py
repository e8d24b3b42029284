"""The arithmetic of `cov` and `cor` for matrices, which hold a variable in each row here.

R rounds in three ways: for one matrix, for two, and for each pair's own complete observations.
"""

import enum
import math
from typing import Any, NamedTuple

import numpy as np

from pyport.base.long_double.sums import deviations, long_total, quietly
from pyport.base.ordering import rank
from pyport.semantics.missing import NA
from pyport.semantics.types import Array, Floats


class Use(enum.StrEnum):
    """What to do about missing values."""

    EVERYTHING = "everything"
    ALL = "all.obs"
    COMPLETE = "complete.obs"
    NA_OR_COMPLETE = "na.or.complete"
    PAIRWISE = "pairwise.complete.obs"


class Method(enum.StrEnum):
    PEARSON = "pearson"
    KENDALL = "kendall"
    SPEARMAN = "spearman"


class Measure(NamedTuple):
    method: Method
    is_correlation: bool


@quietly
def associations(x: Floats, y: Floats | None, use: Use, measure: Measure) -> Floats:
    """Measure each row of `x` against each row of `y`, or without one against each of its own."""
    if use is Use.PAIRWISE:
        return _pairwise(x, x if y is None else y, measure)
    if use is Use.EVERYTHING:
        return _jointly(x, y, measure)
    is_complete = ~np.isnan(x).any(axis=0)
    if y is not None:
        is_complete &= ~np.isnan(y).any(axis=0)
        y = y[:, is_complete]
    if use is Use.ALL and not is_complete.all():
        raise ValueError(
            f"use='all.obs' allows no missing values, but row {is_complete.argmin()} has one."
        )
    if use is Use.COMPLETE and not is_complete.any():
        raise ValueError("use='complete.obs' needs a row without missing values, but none is so.")
    return _jointly(x[:, is_complete], y, measure)


def _jointly(x: Floats, y: Floats | None, measure: Measure) -> Floats:
    """Use every observation, so that a variable with a missing value gives NA."""
    other = x if y is None else y
    if x.shape[1] < 2:
        return np.full((len(x), len(other)), NA)
    first = _scores(x, measure.method)
    second = first if y is None else _scores(y, measure.method)
    result = _covariances(first, second, measure.method).astype(np.float64)
    is_unknown = np.logical_or.outer(np.isnan(x).any(axis=1), np.isnan(other).any(axis=1))
    if measure.is_correlation:
        if y is None:
            row_spreads = column_spreads = np.sqrt(result.diagonal())
        else:
            row_spreads = _spreads(first, measure.method)
            column_spreads = _spreads(second, measure.method)
        result = np.clip(result / np.outer(row_spreads, column_spreads), -1, 1)
        is_unknown |= np.logical_or.outer(row_spreads == 0, column_spreads == 0)
    result[is_unknown] = NA
    if measure.is_correlation and y is None:
        np.fill_diagonal(result, 1)
    return result


def _scores(variables: Floats, method: Method) -> Array:
    """Return what `_covariances` takes: ranks for Kendall's method, and otherwise deviations."""
    if method is not Method.PEARSON:
        variables = np.array([rank(each) for each in variables]).reshape(variables.shape)
    return variables if method is Method.KENDALL else deviations(variables)


def _covariances(first: Array, second: Array, method: Method) -> Array:
    """Return a matrix of long doubles."""
    if method is not Method.KENDALL:
        # No BLAS handles long doubles, so their dot product adds in order.
        return np.asarray(np.inner(first, second) / (first.shape[1] - 1))
    counts = np.empty((len(first), len(second)), np.longdouble)
    for row, column in np.ndindex(counts.shape):
        if second is first and column < row:
            counts[row, column] = counts[column, row]
        else:
            # R counts each pair of observations in both orders.
            counts[row, column] = 2 * _concordance(first[row], second[column])
    return counts


def _spreads(scores: Array, method: Method) -> Floats:
    """Return the standard deviations, whose roots are taken before they are rounded to doubles."""
    variances = [_covariances(each, each, method)[0, 0] for each in scores[:, np.newaxis]]
    return np.sqrt(variances).astype(np.float64)


def _concordance(x: Floats, y: Floats) -> int:
    """Count the pairs that `x` and `y` order alike, less those that they order oppositely."""
    from scipy.stats import kendalltau

    untied = _untied_pairs(x) * _untied_pairs(y)
    if not untied:
        return 0
    # SciPy finds this count in n log n steps, but gives it only as a part of tau.
    return round(float(kendalltau(x, y).statistic) * math.sqrt(untied))


def _untied_pairs(x: Floats) -> int:
    _, sizes = np.unique(x, return_counts=True)
    return (len(x) ** 2 - int(sizes @ sizes)) // 2


def _pairwise(x: Floats, y: Floats, measure: Measure) -> Floats:
    result = np.empty((len(x), len(y)))
    for row, column in np.ndindex(result.shape):
        if y is x and column < row:
            result[row, column] = result[column, row]
            continue
        is_complete = ~(np.isnan(x[row]) | np.isnan(y[column]))
        result[row, column] = _of_pair(x[row, is_complete], y[column, is_complete], measure)
    return result


def _of_pair(x: Floats, y: Floats, measure: Measure) -> Any:
    if len(x) < 2:
        return NA
    if measure.method is not Method.PEARSON:
        return _jointly(x[np.newaxis], y[np.newaxis], measure)[0, 0]
    # Here R takes each mean in one pass, and keeps long doubles to the end.
    centred = np.array([each - long_total(each) / len(each) for each in (x, y)])
    covariances = _covariances(centred, centred, measure.method)
    if not measure.is_correlation:
        return covariances[0, 1]
    spreads = np.sqrt(covariances.diagonal())
    if not spreads.all():
        return NA
    return np.clip(covariances[0, 1] / spreads.prod(), -1, 1)
