"""Making, ordering, rounding and subsetting vectors as R does."""

import math
import sys
from typing import Any

import numpy as np
import pandas as pd

from pyport.validation.arrays import as_numeric, as_vector
from pyport.validation.frames import as_narwhals
from pyport.validation.labels import by_key
from pyport.validation.missing import NA as NA
from pyport.validation.scalars import as_count, as_integer
from pyport.validation.types import Array, Data, Vector

_EXACT_POWERS_OF_TEN = 22


def seq(start: float, to: float, by: float | None = None) -> Array:
    """R's `seq(from, to, by)`: `to` is included. Integer arguments give integers."""
    step = (1 if to >= start else -1) if by is None else by
    if not all(map(math.isfinite, (start, to, step))):
        raise ValueError(f"start, to and by must be finite, not {start}, {to} and {by}.")
    if start == to:
        return np.array([start])
    if step == 0 or (to - start) / step < 0:
        raise ValueError(f"by must lead from {start} to {to}, which {by} does not.")
    if abs(to - start) < 100 * sys.float_info.epsilon * max(abs(to), abs(start)):
        return np.array([start])
    values = start + np.arange(int((to - start) / step + 1e-10) + 1) * step
    if by is None:
        return values
    return np.minimum(values, to) if step > 0 else np.maximum(values, to)


def rep(x: Data, times: Data = 1, length_out: float | None = None, each: float = 1) -> Vector:
    """Repeat each element `each` times; then the whole `times` times, or to `length_out`.

    A vector `times` gives each element its own count.
    """
    values: Vector = as_vector("x", x)
    positions = np.repeat(np.arange(len(values)), as_count("each", each))
    if length_out is not None:
        length = as_count("length_out", length_out)
        if length and not len(positions):
            raise ValueError(f"x must have elements to fill a length_out of {length}.")
        return values[np.resize(positions, length)]
    times = by_key("times", times, values, "element of x")
    counts = [as_count("times", count) for count in as_vector("times", times).tolist()]
    if len(counts) == 1:
        return values[np.tile(positions, counts[0])]
    if len(counts) != len(positions):
        raise ValueError(f"times must have 1 or {len(positions)} values, not {len(counts)}.")
    return values[np.repeat(positions, counts)]


def round(x: Data, digits: int = 0) -> Any:
    """The nearer of the two candidates, as measured in doubles; on a tie, the even one."""
    digits = as_integer("digits", digits, -_EXACT_POWERS_OF_TEN, _EXACT_POWERS_OF_TEN)
    values = as_numeric("x", x)
    rounded = [_rounded(value, digits) for value in values.ravel().tolist()]
    return np.reshape(rounded, values.shape) if values.ndim else rounded[0]


def _rounded(value: float, digits: int) -> float:
    size = abs(value)
    digits_before_point = (math.frexp(size)[1] - 0.5) * math.log10(2)
    if not math.isfinite(size) or (digits and digits + digits_before_point > sys.float_info.dig):
        return value
    unit = 10.0**digits if digits >= 0 else 1 / 10.0**-digits
    floor = math.floor(size * unit)
    below, above = floor / unit, math.ceil(size * unit) / unit
    goes_down = size - below < above - size or (size - below == above - size and floor % 2 == 0)
    return math.copysign(below if goes_down else above, value)


def without(x: Any, index: Any) -> Any:
    """R's `x[-index]` or `x[-index, ]`: all but the rows at these 0-based positions.

    An empty `index` drops nothing, where R drops everything.
    """
    positions = np.asarray(index)
    # As in R, positions past the end drop nothing: they all land on a spare slot.
    is_dropped = np.zeros(len(x) + 1, bool)
    if positions.size:
        if positions.dtype.kind not in "iu" or positions.item(positions.argmin()) < 0:
            raise _not_positions(index)
        if positions.dtype == np.uint64:  # The largest would turn negative as indices.
            positions = np.minimum(positions, len(x)).astype(np.int64)
        is_dropped.put(positions, True, mode="clip")
    keep = ~is_dropped[:-1]
    if isinstance(x, (pd.DataFrame, pd.Series)):
        return x.take(keep.nonzero()[0])
    if isinstance(x, np.ndarray):
        return x.compress(keep, axis=0)
    wrapped = as_narwhals(x)
    if wrapped is not None:
        return wrapped[keep.nonzero()[0]].to_native()
    if np.ndim(x) > 1:
        return np.asarray(x).compress(keep, axis=0)
    return as_vector("x", x)[keep]


def _not_positions(index: Any) -> ValueError:
    values = np.ravel(index)
    if pd.api.types.infer_dtype(values[~pd.isna(values)]) == "boolean":
        return ValueError("index must hold positions, not a mask; pass np.flatnonzero(mask).")
    if values.dtype.kind != "i":
        return ValueError(f"index must hold integer positions, not values of type {values.dtype}.")
    row = (values < 0).argmax()
    return ValueError(f"index must hold positions of at least 0, but row {row} is {values[row]}.")
