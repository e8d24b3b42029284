"""R's `sum`, `cumsum`, `mean` and `median`."""

import functools
import math
from collections.abc import Callable
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from pyport.base.selection import without_extremes
from pyport.semantics.long_double.sums import average, quietly, running_totals, total
from pyport.semantics.missing import NA
from pyport.semantics.types import Data, Floats, Ints, Vector
from pyport.validation.arrays import as_elements, as_numeric, holds_integers
from pyport.validation.frames import is_data_frame, labelled_like, map_columns, to_pandas
from pyport.validation.scalars import as_flag, as_number
from pyport.validation.summaries import Axis, as_rows

_LARGEST_INTEGER = np.iinfo(np.int64).max


@overload
def sum(x: Data, *more: Data, na_rm: bool = ..., axis: None = ...) -> np.float64: ...
@overload
def sum(x: Data, *more: Data, na_rm: bool = ..., axis: Literal[-1]) -> Floats: ...
def sum(x: Data, *more: Data, na_rm: bool = False, axis: Axis = None) -> np.float64 | Floats:
    """Add up numbers, as R's `sum` does: from left to right, in long double.

    Parameters
    ----------
    x, *more : array_like
        Numbers or truth values. A matrix or a data frame is added up column after column.
    na_rm : bool, default False
        Whether to leave out missing values. Otherwise one of them makes the sum missing.
    axis : {None, -1}, default None
        With -1, each row has its own sum, as a vectorized bootstrap statistic needs.

    Returns
    -------
    float, or ndarray of shape (rows,)
        The sum. It is a double even where R's is an integer.

    Examples
    --------
    >>> print(base.sum([0.1, 0.2, 0.3]))
    0.6
    >>> print(base.sum([1, base.NA], 2, na_rm=True))
    3.0
    """
    values = as_rows("x", x, axis)
    if as_flag("na_rm", na_rm):
        values = np.where(np.isnan(values), 0, values)
    result: np.float64 | Floats = total(values)
    for each in more:
        result = _added(result, sum(each, na_rm=na_rm, axis=axis), holds_integers(each))
    return result


@quietly
def _added(so_far: Any, part: Any, is_of_integers: bool) -> np.float64 | Floats:
    """Add the sum of a further argument, which R does in plain doubles."""
    # The first NaN or NA stands, unless an integer is missing.
    is_settled = np.isnan(so_far) & ~(np.isnan(part) & is_of_integers)
    combined = np.where(np.isnan(part), part, so_far + part)
    result: Floats = np.where(is_settled, so_far, combined)
    return result[()]


@overload
def cumsum(x: pd.DataFrame) -> pd.DataFrame: ...
@overload
def cumsum(x: "pd.Series[Any]") -> "pd.Series[Any]": ...
@overload
def cumsum(x: Data) -> Vector: ...
def cumsum(x: Data) -> "Vector | pd.Series[Any] | pd.DataFrame":
    """Return the running totals, as R's `cumsum` does: in long double.

    Parameters
    ----------
    x : array_like of shape (n,)
        Numbers or truth values. A matrix is taken as the vector of its columns, and each column of
        a data frame has totals of its own.

    Returns
    -------
    ndarray of shape (n,), Series or DataFrame
        The totals, with the labels of `x`. Those of integers are integers. From a missing value
        on they are missing, where pandas would skip it.

    Notes
    -----
    Totals of integers may pass 2**31, where R's turn into NA.

    Examples
    --------
    >>> base.cumsum([0.1, 0.2, 0.3]).tolist()
    [0.1, 0.30000000000000004, 0.6]
    """
    source = to_pandas(x)
    if is_data_frame(source):
        return map_columns(source, _cumulated)
    totals = _cumulated("x", source)
    if isinstance(source, pd.Series):
        totals = labelled_like(source, totals)
    return totals


def _cumulated(name: str, x: Any) -> Vector:
    elements = as_elements(name, x)
    totals = running_totals(as_numeric(name, elements))
    if not holds_integers(elements) or (np.abs(totals) >= _LARGEST_INTEGER).any():
        return totals
    is_missing = np.isnan(totals)
    known = np.count_nonzero(~is_missing)
    integers = np.zeros(len(totals), np.int64)
    integers[:known] = np.asarray(elements[:known], np.int64).cumsum()
    if known == len(totals):
        return integers
    return pd.arrays.IntegerArray(integers, is_missing)


@overload
def mean(x: Data, trim: float = ..., na_rm: bool = ..., *, axis: None = ...) -> np.float64: ...
@overload
def mean(x: Data, trim: float = ..., na_rm: bool = ..., *, axis: Literal[-1]) -> Floats: ...
def mean(
    x: Data, trim: float = 0, na_rm: bool = False, *, axis: Axis = None
) -> np.float64 | Floats:
    """Return the arithmetic mean, as R's `mean` does, to the last bit.

    R adds in long double and, unless `x` holds integers, corrects the result in a second pass.

    Parameters
    ----------
    x : array_like
        Numbers or truth values, as a vector or a matrix.
    trim : float, default 0
        The share of the values to drop at each end. From 0.5 on, the result is the median.
    na_rm : bool, default False
        Whether to leave out missing values. Otherwise one of them makes the mean missing.
    axis : {None, -1}, default None
        With -1, each row has its own mean, as a vectorized bootstrap statistic needs.

    Returns
    -------
    float, or ndarray of shape (rows,)
        The mean. That of no values is NaN.

    Notes
    -----
    A data frame or a factor is refused, where R gives NA with a warning.

    Examples
    --------
    >>> print(base.mean([1, 2, 3, 4, 100], trim=0.2))
    3.0
    >>> print(base.mean([1, base.NA, 4], na_rm=True))
    2.5
    """
    values = as_rows("x", x, axis, takes_frames=False)
    is_refined = not holds_integers(x)
    result: np.float64 | Floats
    if type(trim) is int and trim == 0 and na_rm is False:
        result = average(values, is_refined)
    else:
        summary = functools.partial(_trimmed_mean, trim=_as_share(trim), is_refined=is_refined)
        result = each_row(summary, values, as_flag("na_rm", na_rm))
    return result


def _as_share(trim: Any) -> float:
    # Whoever writes mean(x, True) means na_rm.
    if isinstance(trim, (bool, np.bool_)):
        raise ValueError(f"trim must be a number, not {trim}.")
    return as_number("trim", trim)


def _trimmed_mean(values: Floats, trim: float, is_refined: bool) -> Any:
    if trim <= 0 or not len(values):
        return average(values, is_refined)
    if np.isnan(values).any():
        return np.float64(NA)
    if trim >= 0.5:
        return _middle(values)
    return average(without_extremes(values, math.floor(len(values) * trim)), is_refined)


@overload
def median(x: Data, na_rm: bool = ..., *, axis: None = ...) -> np.float64: ...
@overload
def median(x: Data, na_rm: bool = ..., *, axis: Literal[-1]) -> Floats: ...
def median(x: Data, na_rm: bool = False, *, axis: Axis = None) -> np.float64 | Floats:
    """Return the middle value, or the mean of the middle two, as R's `median` does.

    Parameters
    ----------
    x : array_like
        Numbers or truth values, as a vector or a matrix.
    na_rm : bool, default False
        Whether to leave out missing values. Otherwise one of them makes the median NA.
    axis : {None, -1}, default None
        With -1, each row has its own median, as a vectorized bootstrap statistic needs.

    Returns
    -------
    float, or ndarray of shape (rows,)
        The median, always as a double. That of no values is NA.

    Examples
    --------
    >>> print(base.median([1, 2, 4, 100]))
    3.0
    """
    values = as_rows("x", x, axis, takes_frames=False)
    if as_flag("na_rm", na_rm):
        return each_row(_middle, values, na_rm=True)
    return _middle(values)


def _middle(values: Floats) -> np.float64 | Floats:
    count = values.shape[-1]
    if not count:
        return np.full(values.shape[:-1], NA)[()]
    return median_by_rank(lambda places: np.partition(values, places).take(places, -1), count)


def median_by_rank(at: Callable[[Ints], Floats], count: int) -> np.float64 | Floats:
    """`at` gives the values that some places would hold if all `count` were sorted."""
    found = at(np.array([(count - 1) // 2, count // 2, count - 1]))
    middle: np.float64 | Floats = average(found[..., count % 2 : 2])
    # A missing value sorts last.
    if found.ndim > 1:
        return np.where(np.isnan(found[..., -1]), NA, middle)
    return np.float64(NA) if math.isnan(found[-1]) else middle


def each_row(summary: Callable[[Floats], Any], values: Floats, na_rm: bool) -> np.float64 | Floats:
    """Summarise one row at a time, for when the rows may keep different numbers of values."""
    results = np.empty(values.shape[:-1])
    for place in np.ndindex(results.shape):
        row = values[place]
        if na_rm:
            row = row[~np.isnan(row)]
        results[place] = summary(row)
    return results[()]
