"""R's sums and moments, which accumulate from left to right in long double.

With `axis=-1` each works on every row of a block, as vectorized bootstrap statistics need.
"""

import math
from typing import Any, Literal

import numpy as np

from pyport.validation.arrays import as_numeric, refuse_frame
from pyport.validation.missing import NA
from pyport.validation.types import Array, Data

Axis = Literal[-1] | None


def _extended(x: Data, axis: Axis) -> Array:
    """`x` in long double, with the direction of summing first."""
    if axis not in (None, -1):
        raise ValueError(f"axis must be None or -1, not {axis!r}.")
    values = x if type(x) is np.ndarray and x.dtype == np.float64 else as_numeric("x", x)
    return (values.T if axis else values.ravel("F")).astype(np.longdouble)


def _total(x: Array) -> Any:
    # `sum` would add pairwise.
    return np.add.accumulate(x)[-1] if len(x) else x.sum(axis=0)


def _mean(x: Array) -> Any:
    rough = _total(x) / len(x)
    if x.ndim == 1:
        return rough + _total(x - rough) / len(x) if math.isfinite(rough) else rough
    with np.errstate(invalid="ignore"):
        return np.where(np.isfinite(rough), rough + _total(x - rough) / len(x), rough)


def _double(x: Any) -> Any:
    return x.T.astype(np.float64) if x.ndim else np.float64(x)


def sum(x: Data, *, axis: Axis = None) -> Any:
    """The sum of `x`, always as a double."""
    return _double(_total(_extended(x, axis)))


def mean(x: Data, *, axis: Axis = None) -> Any:
    """The mean, refined by a second pass over the residuals unless `x` holds integers."""
    if axis is None:
        refuse_frame("x", x)
    values = _extended(x, axis)
    if not len(values):
        return _double(_total(values) + np.nan)
    is_exact = np.asarray(x).dtype.kind in "iub"
    return _double(_total(values) / len(values) if is_exact else _mean(values))


def cov(x: Data, y: Data, *, axis: Axis = None) -> Any:
    """The covariance of two vectors, over n - 1. R's form for matrices is not offered."""
    first = _extended(x, axis)
    second = first if y is x else _extended(y, axis)
    if first.shape != second.shape:
        raise ValueError(f"x and y must be equally long, not {len(first)} and {len(second)}.")
    for name, shape in (("x", np.shape(x)), ("y", np.shape(y))):
        if axis is None and shape[1:] not in ((), (1,)):
            raise ValueError(f"{name} must be a vector, not an array of shape {shape}.")
    if len(first) < 2:
        return _double(np.full(first.shape[1:], NA))
    centred = first - np.float64(_mean(first))
    other = centred if y is x else second - np.float64(_mean(second))
    # The long double dot product, which no BLAS handles, adds in order.
    result = np.vecdot(centred, other, axis=0) / (len(first) - 1)  # type: ignore[call-overload]
    if result.ndim or math.isnan(result):
        result = np.where(np.isnan(first).any(axis=0) | np.isnan(second).any(axis=0), NA, result)
    return _double(result)


def var(x: Data, *, axis: Axis = None) -> Any:
    """The variance of a vector, over n - 1."""
    return cov(x, x, axis=axis)


def sd(x: Data, *, axis: Axis = None) -> Any:
    """The standard deviation of a vector, over n - 1."""
    return _double(np.sqrt(var(x, axis=axis)).T)
