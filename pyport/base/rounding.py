"""R's `round`, by the rule that it has followed since version 4."""

import math
import sys
from typing import Any, overload

import numpy as np
import pandas as pd

from pyport.base.blocks import in_blocks
from pyport.semantics.types import Array, Data, Floats
from pyport.validation.arrays import as_numeric
from pyport.validation.frames import labelled_like, map_columns, to_pandas
from pyport.validation.scalars import as_integer

# A double holds the powers of ten exactly up to this one.
_MOST_DIGITS = 22


@overload
def round(x: float, digits: int = ...) -> float: ...
@overload
def round(x: pd.DataFrame, digits: int = ...) -> pd.DataFrame: ...
@overload
def round(x: "pd.Series[Any]", digits: int = ...) -> "pd.Series[Any]": ...
@overload
def round(x: Data, digits: int = ...) -> Array: ...
def round(x: Data, digits: int = 0) -> "float | Array | pd.Series[Any] | pd.DataFrame":
    """Round to `digits` decimal places, as R's `round` does.

    Of the two candidates with that many places, it takes the one that is nearer as measured in
    doubles, and on a tie the one that ends in an even digit. Python's `round` and NumPy's each
    follow another rule, and so differ from it on some numbers that end in 5.

    Parameters
    ----------
    x : float or array_like
        A number, a vector, a matrix, a table or a data frame of numbers.
    digits : int, default 0
        The decimal places, from -22 to 22. With -2, it rounds to hundreds.

    Returns
    -------
    float, ndarray, Series or DataFrame
        The rounded numbers, with the shape and the labels of `x`. A column of integers stays one,
        unless `digits` is negative.

    Examples
    --------
    >>> base.round([0.15, 0.35, 0.45, 0.65], 1)
    array([0.1, 0.3, 0.4, 0.7])
    >>> base.round(base.table(["a", "b", "b"]) / 3, 2).to_dict()
    {'a': 0.33, 'b': 0.67}
    """
    digits = as_integer("digits", digits, -_MOST_DIGITS, _MOST_DIGITS)
    source = to_pandas(x)
    if isinstance(source, pd.DataFrame):
        return map_columns(source, lambda name, column: _rounded_column(name, column, digits))
    if isinstance(source, pd.Series):
        return _rounded_column("x", source, digits)
    rounded = _rounded(as_numeric("x", source), digits)
    return rounded if rounded.ndim else float(rounded)


def _rounded_column(name: str, column: "pd.Series[Any]", digits: int) -> "pd.Series[Any]":
    values = as_numeric(name, column)
    if digits >= 0 and column.dtype.kind in "iu":
        return column.copy()
    rounded: pd.Series[Any] = labelled_like(column, _rounded(values, digits))
    return rounded


@np.errstate(all="ignore")
def _rounded(values: Floats, digits: int) -> Floats:
    if not digits:
        return np.asarray(np.rint(values))
    return in_blocks(lambda block: _rounded_block(block, digits), values)


def _rounded_block(values: Floats, digits: int) -> Floats:
    sizes = np.abs(values)
    unit = 10.0**digits if digits >= 0 else 1 / 10.0**-digits
    scaled = sizes * unit
    floors = np.floor(scaled)
    ceilings = np.ceil(scaled)
    gap_below = sizes - floors / unit
    gap_above = ceilings / unit - sizes
    is_even = np.floor(floors / 2) * 2 == floors
    goes_down = (gap_below < gap_above) | ((gap_below == gap_above) & is_even)
    rounded = np.copysign(np.where(goes_down, floors, ceilings) / unit, values)
    # R leaves a number alone if more digits are asked for than a double has.
    digits_before_point = (np.frexp(sizes)[1] - 0.5) * math.log10(2)
    stays = ~np.isfinite(values) | (digits + digits_before_point > sys.float_info.dig)
    return np.where(stays, values, rounded)
