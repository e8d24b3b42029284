"""Making and subsetting vectors as R does."""

import datetime
import math
import numbers
from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar, overload

import numpy as np
import pandas as pd

from pyport.base import progressions
from pyport.semantics.missing import NA as NA
from pyport.semantics.types import Array, Bools, Data, Ints, Vector
from pyport.validation.arrays import as_elements, as_vector
from pyport.validation.frames import as_narwhals, is_data_frame, to_pandas
from pyport.validation.labels import by_key
from pyport.validation.scalars import as_count, as_number

Time: TypeAlias = datetime.date | np.datetime64
TimeStep: TypeAlias = str | float | datetime.timedelta | np.timedelta64
Rows = TypeVar("Rows", pd.DataFrame, "pd.Series[Any]", Array)


@overload
def seq(  # type: ignore[overload-overlap]
    start: Time, to: Time | None = ..., by: TimeStep | None = ..., length_out: float | None = ...,
    along_with: Data | None = ...,
) -> pd.DatetimeIndex: ...  # fmt: skip
@overload
def seq(
    *, to: Time, by: TimeStep | None = ..., length_out: float | None = ...,
    along_with: Data | None = ...,
) -> pd.DatetimeIndex: ...  # fmt: skip
@overload
def seq(
    start: Data | None = ..., to: float | None = ..., by: float | None = ...,
    length_out: float | None = ..., along_with: Data | None = ...,
) -> Array: ...  # fmt: skip
def seq(
    start: Data | Time | None = None,
    to: float | Time | None = None,
    by: TimeStep | None = None,
    length_out: float | None = None,
    along_with: Data | None = None,
) -> Array | pd.DatetimeIndex:
    """Make a regular sequence of numbers, dates or times, as R's `seq` does. `to` is included.

    Parameters
    ----------
    start : number, date or time, default 1
        The first value, which is R's `from`. Given alone, a number n asks for 1 to n, and a vector
        for 1 to its length.
    to : number, date or time, optional
        The value that the sequence may reach, and never passes.
    by : number, str or timedelta, optional
        The step, which by default is 1 or -1. Among dates a number counts days, and among times
        seconds. They also take a unit of "sec", "min", "hour", "day", "DSTday", "week", "month",
        "quarter" or "year", with or without a count, as in "-3 months".
    length_out : int, optional
        How many values to make. A fraction is rounded up.
    along_with : array_like, optional
        Its length stands for `length_out`.

    Returns
    -------
    ndarray, or DatetimeIndex
        The values. Integer arguments give integers, unless the step has to be worked out.

    Notes
    -----
    The values are R's, so `seq(along_with=x)` starts at 1. For positions, write `range(len(x))`.
    Unlike R's, `seq([5])` takes a vector of one number for a vector, and gives 1.

    Examples
    --------
    >>> base.seq(0, 0.3, 0.1).tolist()
    [0.0, 0.1, 0.2, 0.3]
    >>> base.seq(0, 1, length_out=5)
    array([0.  , 0.25, 0.5 , 0.75, 1.  ])
    >>> base.seq(pd.Timestamp("2027-01-31"), by="month", length_out=3).astype(str).tolist()
    ['2027-01-31', '2027-03-03', '2027-03-31']
    """
    length = None
    if along_with is not None:
        length = _length_in_r(along_with)
    elif length_out is not None:
        as_count("length_out", length_out)
        length = int(np.ceil(length_out))
    if progressions.is_time(start) or progressions.is_time(to):
        return progressions.of_times(start, to, by, length)
    if start is not None and to is None and by is None and length is None:
        if _is_one_number(start):
            return progressions.of_numbers(1, _as_term("start", start), None, None)
        return np.arange(1, _length_in_r(start) + 1)
    return progressions.of_numbers(
        _as_term("start", start), _as_term("to", to), _as_term("by", by), length
    )


def _is_one_number(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        value = value[()]
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _as_term(name: str, value: Any) -> float | None:
    """Return one finite number. An integer stays one, so that a sequence can be of integers."""
    if value is None:
        return None
    if isinstance(value, numbers.Integral):
        return int(value)
    return as_number(name, value)


def _length_in_r(x: Any) -> int:
    """Count a data frame's columns, a list's items or a matrix's cells, as R's `length` does."""
    x = to_pandas(x)
    if is_data_frame(x):
        return len(x.columns)
    if isinstance(x, (list, tuple, Mapping)):
        return len(x)
    return int(np.size(x))


def rep(x: Data, times: Data = 1, length_out: float | None = None, each: float = 1) -> Vector:
    """Repeat a vector or its elements, as R's `rep` does.

    Parameters
    ----------
    x : array_like
        The elements.
    times : int, array_like or dict, default 1
        How often to repeat the whole. A vector gives each element a count of its own, and so does
        a dict that is keyed by element.
    length_out : int, optional
        The length to repeat the whole to, in place of `times`.
    each : int, default 1
        How often to repeat each element, before anything else.

    Returns
    -------
    ndarray, or an array of pandas
        The elements, without labels. Those of a factor, or with missing values, come in an array
        of pandas. Every count loses its fraction, as in R.

    Examples
    --------
    >>> base.rep([1, 2], 2, each=2)
    array([1, 1, 2, 2, 1, 1, 2, 2])
    >>> base.rep(["a", "b"], [1, 2]).tolist()
    ['a', 'b', 'b']
    """
    values: Vector = as_elements("x", x)
    if isinstance(values, np.ndarray) and values.dtype.kind == "U":
        # NumPy's strings have a fixed width, and would cut short a longer one stored among them.
        values = values.astype(object)
    each = as_count("each", each)
    repeated: Vector = values.copy() if each == 1 else values.repeat(each)
    if length_out is not None:
        length = as_count("length_out", length_out)
        if not len(repeated):
            if length:
                raise ValueError(f"x must have elements to fill a length_out of {length}.")
            return repeated
        return _tiled(repeated[:length], math.ceil(length / len(repeated)))[:length]
    counts = _as_counts(by_key("times", times, values, "element of x"))
    if len(counts) == 1:
        return repeated if counts[0] == 1 else _tiled(repeated, counts[0])
    if len(counts) != len(repeated):
        raise ValueError(f"times must have 1 or {len(repeated)} values, not {len(counts)}.")
    return repeated.repeat(counts)


def _as_counts(times: Data) -> Ints:
    counts = as_vector("times", times)
    if counts.dtype == np.int64 and counts.min(initial=0) >= 0:
        return np.asarray(counts)
    listed = counts.tolist()
    # Each distinct value is checked once.
    for count in dict.fromkeys(listed):
        as_count("times", count)
    return np.asarray(listed, np.int64)


def _tiled(values: Vector, times: int) -> Vector:
    if isinstance(values, np.ndarray):
        return np.tile(values, times)
    return values[np.tile(np.arange(len(values)), times)]


@overload
def without(x: Rows, index: Data) -> Rows: ...
@overload
def without(x: Data | Vector, index: Data) -> Vector: ...
def without(x: Any, index: Data) -> Any:
    """Drop elements or rows by position, as R's `x[-index]` and `x[-index, ]` do.

    Parameters
    ----------
    x : array_like
        A vector, a matrix or a data frame.
    index : array_like of int
        The 0-based positions to drop. As in R, those past the end drop nothing.

    Returns
    -------
    array_like
        The rest of `x`, with its labels and in its container. A list gives an array.

    Notes
    -----
    An empty `index` drops nothing, where R drops everything.

    Examples
    --------
    >>> base.without([10, 20, 30], [0, 2])
    array([20])
    """
    is_kept = _kept_rows(len(x), index)
    if isinstance(x, (pd.DataFrame, pd.Series)):
        return x.take(is_kept.nonzero()[0])
    if isinstance(x, np.ndarray):
        # `compress` is the quicker, unless it has to make the rows contiguous first.
        return x.compress(is_kept, axis=0) if x.flags.c_contiguous else x[is_kept]
    wrapped = as_narwhals(x)
    if wrapped is not None:
        return wrapped[is_kept.nonzero()[0]].to_native()
    if np.ndim(x) > 1:
        return np.asarray(x).compress(is_kept, axis=0)
    return as_vector("x", x)[is_kept]


def _kept_rows(count: int, index: Data) -> Bools:
    positions = np.asarray(index)
    # Positions past the end all land on a spare slot.
    is_dropped = np.zeros(count + 1, bool)
    if positions.size:
        if positions.dtype.kind not in "iu" or positions.item(positions.argmin()) < 0:
            raise _not_positions(index)
        # The largest of these would turn negative as indices.
        if positions.dtype == np.uint64:
            positions = np.minimum(positions, count).astype(np.int64)
        is_dropped.put(positions, True, mode="clip")
    return ~is_dropped[:-1]


def _not_positions(index: Data) -> ValueError:
    values = np.ravel(index)
    if pd.api.types.infer_dtype(values[~pd.isna(values)]) == "boolean":
        return ValueError("index must hold positions, not a mask; pass np.flatnonzero(mask).")
    if values.dtype.kind != "i":
        return ValueError(f"index must hold integer positions, not values of type {values.dtype}.")
    row = (values < 0).argmax()
    return ValueError(f"index must hold positions of at least 0, but row {row} is {values[row]}.")
