"""The arithmetic of `cov` and `cor` for matrices, which hold a variable in each row here.

R rounds in three ways: for one matrix, for two, and for each pair's own complete observations.
"""

import enum
import math
from typing import Any, NamedTuple

import numpy as np

from pyport.base.ordering import rank
from pyport.semantics.long_double.arrays import as_double, as_long_double
from pyport.semantics.long_double.sums import (
    Variables,
    cross_covariances,
    pairwise_association,
    quietly,
    spreads,
    with_means,
)
from pyport.semantics.missing import NA
from pyport.semantics.types import Floats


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
    x = np.ascontiguousarray(x)
    if y is not None:
        y = np.ascontiguousarray(y)
    if use is Use.PAIRWISE:
        return _pairwise(x, x if y is None else y, measure)
    if use is Use.EVERYTHING:
        return _jointly(x, y, measure)
    is_complete = ~np.isnan(x).any(axis=0)
    if y is not None:
        is_complete &= ~np.isnan(y).any(axis=0)
        y = y.compress(is_complete, axis=1)
    if use is Use.ALL and not is_complete.all():
        raise ValueError(
            f"use='all.obs' allows no missing values, but row {is_complete.argmin()} has one."
        )
    if use is Use.COMPLETE and not is_complete.any():
        raise ValueError("use='complete.obs' needs a row without missing values, but none is so.")
    return _jointly(x.compress(is_complete, axis=1), y, measure)


def _jointly(x: Floats, y: Floats | None, measure: Measure) -> Floats:
    """Use every observation, so that a variable with a missing value gives NA."""
    other = x if y is None else y
    if x.shape[1] < 2:
        return np.full((len(x), len(other)), NA)
    first = with_means(_scores(x, measure.method))
    second = first if y is None else with_means(_scores(y, measure.method))
    result = _covariances(first, second, measure.method)
    has_missing = np.isnan(x).any(axis=1)
    other_has_missing = has_missing if y is None else np.isnan(y).any(axis=1)
    is_unknown = np.logical_or.outer(has_missing, other_has_missing)
    if measure.is_correlation:
        if y is None:
            row_spreads = column_spreads = np.sqrt(result.diagonal())
        else:
            row_spreads = _spreads(first, measure.method)
            column_spreads = _spreads(second, measure.method)
        result = (result / np.multiply.outer(row_spreads, column_spreads)).clip(-1, 1)
        is_unknown |= np.logical_or.outer(row_spreads == 0, column_spreads == 0)
    result[is_unknown] = NA
    if measure.is_correlation and y is None:
        np.fill_diagonal(result, 1)
    return result


def _scores(variables: Floats, method: Method) -> Floats:
    """Return the values themselves for Pearson's method, and otherwise their ranks."""
    if method is Method.PEARSON:
        return variables
    return np.array([rank(each) for each in variables], np.float64).reshape(variables.shape)


def _covariances(first: Variables, second: Variables, method: Method) -> Floats:
    if method is not Method.KENDALL:
        return cross_covariances(first, second)
    counts = np.empty((len(first.values), len(second.values)))
    for row, column in np.ndindex(counts.shape):
        if second is first and column < row:
            counts[row, column] = counts[column, row]
        else:
            # R counts each pair of observations in both orders.
            counts[row, column] = 2 * _concordance(first.values[row], second.values[column])
    return counts


def _spreads(scores: Variables, method: Method) -> Any:
    """Return the standard deviations, whose roots are taken before they are rounded to doubles."""
    if method is not Method.KENDALL:
        return spreads(scores)
    counts = as_long_double([2 * _concordance(each, each) for each in scores.values])
    return as_double(np.sqrt(counts))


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
        else:
            result[row, column] = _of_pair(x[row], y[column], measure)
    return np.clip(result, -1, 1) if measure.is_correlation else result


def _of_pair(x: Floats, y: Floats, measure: Measure) -> Any:
    if measure.method is Method.PEARSON:
        return pairwise_association(x, y, measure.is_correlation)
    is_complete = ~(np.isnan(x) | np.isnan(y))
    return _jointly(x[is_complete][np.newaxis], y[is_complete][np.newaxis], measure)[0, 0]
