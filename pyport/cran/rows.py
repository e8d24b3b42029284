"""Groups and picks the rows of users' data, for the functions that sample them."""

from collections.abc import Hashable
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from pyport.base.sorting import order_of_codes
from pyport.semantics.types import Array, Ints
from pyport.validation.arrays import as_vector, check_length
from pyport.validation.frames import as_narwhals, to_pandas

# A data frame of pandas, polars or their like, or a matrix.
Frame = TypeVar("Frame")


def rows_by_code(codes: Array) -> list[Ints]:
    """Return the positions that have each code in use, in the codes' order. -1 is no code."""
    rows = np.flatnonzero(codes >= 0)
    counts = np.bincount(codes[rows])
    ends = counts[counts > 0].cumsum()
    return np.split(rows[order_of_codes(codes[rows])], ends)[:-1]


def take_rows(data: Frame, rows: Ints) -> Frame:
    """Return the rows at these positions, in the data's own library and with their labels."""
    source: Any = data
    wrapped = as_narwhals(source)
    if wrapped is not None:
        return cast(Frame, wrapped[rows].to_native())
    if isinstance(source, (pd.DataFrame, pd.Series)):
        return cast(Frame, source.take(rows))
    return cast(Frame, source[rows])


def column_of(name: str, label: Hashable, data: Any) -> Any:
    """Return the column of `data` that the argument `name` refers to."""
    labels = list(getattr(data, "columns", []))
    if not isinstance(label, Hashable) or labels.count(label) != 1:
        raise ValueError(f"{name} must name one of the columns {labels}, not {label!r}.")
    return to_pandas(data[label])


def column_or_values(name: str, value: Any, data: Any) -> Any:
    """Return a vector for an argument that names a column, or has a value for each row."""
    if np.isscalar(value):
        value = column_of(name, value, data)
    values = as_vector(name, value)
    check_length(name, values, data.shape[0], "the data")
    return values
