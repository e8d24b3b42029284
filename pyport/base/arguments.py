"""The array types that pyport passes around, and the checks that every layer shares."""

import math
import numbers
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pyport.validation.missing import NA

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Data: TypeAlias = ArrayLike  # Lists, arrays and pandas objects alike.


def whole(name: str, value: Any, low: int, high: float = math.inf, of: str = "") -> int:
    """`value` as an int from `low` to `high`; `of` says where the upper bound comes from."""
    is_number = isinstance(value, (int, numbers.Real)) and not isinstance(value, bool)
    if is_number and low <= value <= high and value != math.inf and value == int(value):
        return int(value)
    bound = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
    shown = value if is_number else repr(value)
    raise ValueError(f"{name} must be a whole number {bound}{of and f' ({of})'}, not {shown}.")


def floats(name: str, values: Any) -> Floats:
    """`values` as doubles, copied only when they are something else. Text is never parsed."""
    if isinstance(values, pd.DataFrame):
        if all(isinstance(dtype, np.dtype) and dtype.kind in "fiub" for dtype in values.dtypes):
            return values.to_numpy(np.float64)
        columns = [floats(f"column {label!r} of {name}", each) for label, each in values.items()]
        return np.column_stack(columns)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must have rows of equal length.") from None
    if isinstance(values, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(values), NA, array)
    if array.dtype.kind in "fiub":
        return array.astype(np.float64, copy=False)
    array = np.where(pd.isna(array), NA, array.astype(object))
    for position, value in np.ndenumerate(array):
        if not isinstance(value, (numbers.Real, np.bool_)):
            where = f"row {position[0]} holds" if position else "it is"
            raise ValueError(f"{name} must be numeric, but {where} {value!r}.")
    return array.astype(np.float64)


def vector(name: str, values: Any) -> Array:
    """`values` as a 1-d array of their own type. A single value or column counts as a vector."""
    array = np.asarray(values)
    if array.dtype.kind == "U" and isinstance(values, (list, tuple)):
        # NumPy would turn the numbers and NaNs of a mixed list into text.
        as_given = np.array(values, dtype=object)
        array = array if set(map(type, as_given.flat)) <= {str, np.str_} else as_given
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        array = np.where(values.mask, np.array(None), array)
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be a vector, not an array of shape {array.shape}.")
    return array.reshape(-1)
