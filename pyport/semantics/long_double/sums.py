"""Sums, means and covariances along the last axis of an array of doubles, with R's rounding."""

import math
from typing import Any, NamedTuple

import numpy as np

from pyport.semantics.long_double import loops
from pyport.semantics.long_double.arrays import LongDoubles, as_double, as_long_double, is_emulated
from pyport.semantics.missing import NA
from pyport.semantics.types import Floats

# Like R, these functions overflow and subtract infinities without a warning.
quietly = np.errstate(all="ignore")

_LOOPS = loops.total.module
# About how long NumPy takes.
_SECONDS_A_CALL = 5e-6
_SECONDS_AN_ELEMENT = 1e-8
_SECONDS_AN_EMULATED_ELEMENT = 5e-6


def has_loop(x: Floats, ndim: int = 1, passes: int = 1) -> bool:
    """Say whether machine code is at hand for `x`. In plain Python, NumPy beats the loops."""
    if x.ndim != ndim:
        return False
    if _LOOPS.is_loaded:
        return True
    seconds = _SECONDS_AN_EMULATED_ELEMENT if is_emulated() else _SECONDS_AN_ELEMENT
    return _LOOPS.load_for(_SECONDS_A_CALL + seconds * x.size * passes)


def _long_total(x: LongDoubles) -> LongDoubles:
    """Return the sum, still in long double."""
    # NumPy adds in pairs, but it has to subtract in order, and that rounds just as adding does.
    return 0 - np.subtract.reduce(x, axis=-1, initial=as_long_double(0.0))


def total(x: Floats) -> Any:
    if has_loop(x):
        return np.float64(loops.total(x.ravel()))
    if has_loop(x, ndim=2):
        totals = np.empty(len(x))
        loops.row_totals(np.ascontiguousarray(x), totals)
        return totals
    return _total_by_numpy(x)


def average(x: Floats, is_refined: bool = True) -> Any:
    """Return the mean. For doubles, R refines it in a second pass by the mean of the residuals."""
    if has_loop(x):
        return np.float64(loops.average(x.ravel(), is_refined))
    if has_loop(x, ndim=2):
        averages = np.empty(len(x))
        loops.row_averages(np.ascontiguousarray(x), is_refined, averages)
        return averages
    return _average_by_numpy(x, is_refined)


class Variables(NamedTuple):
    """Contiguous values, and their means along the last axis."""

    values: Floats
    means: Any


def with_means(x: Floats) -> Variables:
    values = np.ascontiguousarray(x)
    return Variables(values, average(values))


def covariance(x: Floats, y: Floats) -> Any:
    """Return the covariance, over n - 1, of `x` and a `y` of the same shape."""
    if has_loop(x):
        return np.float64(loops.covariance(x.ravel(), y.ravel(), y is x))
    first = with_means(x)
    second = first if y is x else with_means(y)
    if has_loop(x, ndim=2):
        covariances = np.empty(len(x))
        loops.row_covariances(first.values, second.values, first.means, second.means, covariances)
        return covariances
    return _covariance_by_numpy(first, second)


def cross_covariances(x: Variables, y: Variables) -> Floats:
    """Return the covariance of each row of `x` with each row of `y`."""
    if not has_loop(x.values, ndim=2, passes=len(y.values)):
        return _cross_covariances_by_numpy(x, y)
    covariances = np.empty((len(x.values), len(y.values)))
    loops.cross_covariances(x.values, y.values, x.means, y.means, y is x, covariances)
    return covariances


@quietly
def spreads(x: Variables) -> Floats:
    """Return each row's standard deviation, whose root is taken before it is rounded."""
    roots = np.empty(len(x.values))
    if has_loop(x.values, ndim=2):
        loops.row_spreads(x.values, x.means, roots)
    else:
        centred = _deviations(x)
        roots[:] = np.sqrt(_long_covariance(centred, centred))
    return roots


@quietly
def pairwise_association(x: Floats, y: Floats, is_correlation: bool) -> Any:
    """For complete pairs, R takes each mean in one pass, and keeps long doubles to the end."""
    if has_loop(x):
        result = loops.pairwise_association(x.ravel(), y.ravel(), is_correlation)
        # The loop cannot tell NA, as for a constant variable, from NaN.
        if not math.isnan(result):
            return result
    is_complete = ~(np.isnan(x) | np.isnan(y))
    count = np.count_nonzero(is_complete)
    if count < 2:
        return NA
    pair = as_long_double([x[is_complete], y[is_complete]])
    centred = pair - _long_total(pair)[:, np.newaxis] / int(count)
    association = _long_covariance(*centred)
    if not is_correlation:
        return as_double(association)
    roots = np.sqrt(_long_covariance(centred, centred))
    return as_double(association / roots.prod()) if roots.all() else NA


@quietly
def running_totals(x: Floats) -> Floats:
    totals = np.empty(x.shape)
    if has_loop(x):
        loops.running_totals(x.ravel(), totals)
    else:
        # R starts from 0, to which adding -0 gives 0.
        totals[:] = np.add.accumulate(as_long_double(x + 0), axis=-1)
    return totals


@quietly
def _deviations(x: Variables) -> LongDoubles:
    """Subtract the mean, which R has rounded to a double, in long double."""
    return as_long_double(x.values) - x.means[..., np.newaxis]


def _long_covariance(first: LongDoubles, second: LongDoubles) -> LongDoubles:
    """Return the covariance, still in long double, of two arrays of deviations."""
    # No BLAS handles long doubles, so their dot product adds in order.
    products = first[..., np.newaxis, :] @ second[..., np.newaxis]
    # A product of objects does not start from 0, as R's does.
    return (products[..., 0, 0] + 0) / (first.shape[-1] - 1)


@quietly
def _total_by_numpy(x: Floats) -> Any:
    return as_double(_long_total(as_long_double(x)))


@quietly
def _average_by_numpy(x: Floats, is_refined: bool) -> Any:
    count = x.shape[-1]
    values = as_long_double(x)
    rough = _long_total(values) / count
    if not is_refined:
        return as_double(rough)
    values -= np.asarray(rough)[..., np.newaxis]
    refined = rough + _long_total(values) / count
    if x.ndim == 1 and math.isfinite(rough):
        return as_double(refined)
    return as_double(np.where(np.isfinite(as_double(rough)), refined, rough))


@quietly
def _covariance_by_numpy(x: Variables, y: Variables) -> Any:
    first = _deviations(x)
    second = first if y is x else _deviations(y)
    return as_double(_long_covariance(first, second))


@quietly
def _cross_covariances_by_numpy(x: Variables, y: Variables) -> Floats:
    first = _deviations(x)
    second = first if y is x else _deviations(y)
    return np.asarray(as_double(_long_covariance(first[:, np.newaxis], second)))
