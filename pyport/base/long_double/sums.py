"""Sums, means and covariances along the last axis of an array of doubles, with R's rounding."""

import math
from typing import Any

import numpy as np

from pyport.base.long_double import loops
from pyport.semantics.types import Array, Floats

# Like R, these functions overflow and subtract infinities without a warning.
quietly = np.errstate(all="ignore")

# The loops have machine code only for x86's long double, which has 63 bits after the point.
_TYPE_OF_LOOPS = np.longdouble if np.finfo(np.longdouble).nmant == 63 else None
_LOOPS = loops.total.module
# About how long NumPy takes.
_SECONDS_A_CALL = 5e-6
_SECONDS_AN_ELEMENT = 1e-8


def _has_loop(x: Floats, ndim: int = 1) -> bool:
    """Say whether machine code is at hand for `x`. In plain Python, NumPy beats the loops."""
    if x.ndim != ndim or np.longdouble is not _TYPE_OF_LOOPS:
        return False
    return _LOOPS.is_loaded or _LOOPS.load_for(_SECONDS_A_CALL + _SECONDS_AN_ELEMENT * x.size)


def long_total(x: Array) -> Any:
    """Return the sum, still in long double."""
    # NumPy adds in pairs, but it has to subtract in order, and that rounds just as adding does.
    return 0 - np.subtract.reduce(x, axis=-1, dtype=np.longdouble, initial=0)


def total(x: Floats) -> Any:
    if _has_loop(x):
        return np.float64(loops.total(x.ravel()))
    return _total_by_numpy(x)


def average(x: Floats, is_refined: bool = True) -> Any:
    """Return the mean. For doubles, R refines it in a second pass by the mean of the residuals."""
    if _has_loop(x):
        return np.float64(loops.average(x.ravel(), is_refined))
    if _has_loop(x, ndim=2):
        averages = np.empty(len(x))
        loops.row_averages(np.ascontiguousarray(x), is_refined, averages)
        return averages
    return _average_by_numpy(x, is_refined)


def covariance(x: Floats, y: Floats) -> Any:
    """Return the covariance, over n - 1, of `x` and a `y` of the same shape."""
    if _has_loop(x):
        return np.float64(loops.covariance(x.ravel(), y.ravel(), y is x))
    if _has_loop(x, ndim=2):
        first = np.ascontiguousarray(x)
        second = first if y is x else np.ascontiguousarray(y)
        centres = average(first)
        other_centres = centres if y is x else average(second)
        covariances = np.empty(len(x))
        loops.row_covariances(first, second, centres, other_centres, covariances)
        return covariances
    return _covariance_by_numpy(x, y)


@quietly
def running_totals(x: Floats) -> Floats:
    return np.add.accumulate(x, axis=-1, dtype=np.longdouble).astype(np.float64)


@quietly
def deviations(x: Floats) -> Array:
    """Subtract the mean, which R has rounded to a double, in long double."""
    centred = x.astype(np.longdouble)
    centred -= average(x)[..., np.newaxis]
    return centred


def _rounded(values: Any) -> Any:
    """Round to doubles. In some versions of NumPy, `np.float64` makes a scalar of one element."""
    return values.astype(np.float64)[()]


@quietly
def _total_by_numpy(x: Floats) -> Any:
    return _rounded(long_total(x))


@quietly
def _average_by_numpy(x: Floats, is_refined: bool) -> Any:
    count = x.shape[-1]
    values = x.astype(np.longdouble)
    rough = long_total(values) / count
    if not is_refined:
        return _rounded(rough)
    values -= rough[..., np.newaxis]
    refined = rough + long_total(values) / count
    if x.ndim == 1 and math.isfinite(rough):
        return _rounded(refined)
    return _rounded(np.where(np.isfinite(_rounded(rough)), refined, rough))


@quietly
def _covariance_by_numpy(x: Floats, y: Floats) -> Any:
    first = deviations(x)
    second = first if y is x else deviations(y)
    # No BLAS handles long doubles, so their dot product adds in order.
    return _rounded(np.vecdot(first, second) / (x.shape[-1] - 1))
