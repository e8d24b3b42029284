"""Data frames and series of any library, as those of pandas."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pyport.semantics.factors import arrow_as_factor, is_arrow_dictionary, is_arrow_factor
from pyport.semantics.missing import NA

# The key in `attrs` that marks a data frame which stands for a matrix or a table of R's.
IS_MATRIX = "is_matrix"
# The key that marks a Series or a data frame of counts, which R has as a table.
IS_TABLE = "is_table"
# From version 3, pandas copies the data of a shallow copy only when somebody writes to it.
COPIES_ON_WRITE = int(pd.__version__.split(".")[0]) >= 3
_OWN_LIBRARIES = {"builtins", "numpy", "pandas"}
_PLAIN_TYPES = {np.ndarray, np.float64, list, tuple, float, int, str}

Counts = TypeVar("Counts", "pd.Series[Any]", pd.DataFrame)


def as_narwhals(value: Any) -> Any:
    """Return a data frame or series of another library, such as polars, wrapped; or else None."""
    if type(value).__module__.partition(".")[0] in _OWN_LIBRARIES:
        return None
    if isinstance(value, (pd.DataFrame, pd.Series)):
        return None
    import narwhals

    wrapped = narwhals.from_native(value, pass_through=True, allow_series=True)
    if isinstance(wrapped, narwhals.LazyFrame):
        return wrapped.collect()
    if isinstance(wrapped, (narwhals.DataFrame, narwhals.Series)):
        return wrapped
    return None


def to_pandas(value: Any) -> Any:
    """Convert a data frame or series of another library, and make Arrow's factors Categoricals.

    Anything else is left as it is.
    """
    if type(value) in _PLAIN_TYPES:
        return value
    if isinstance(value, pd.Series) and isinstance(value.dtype, np.dtype):
        return value
    if isinstance(value, pd.DataFrame):
        has_factors = any(map(is_arrow_dictionary, value.dtypes.to_numpy()))
        return map_columns(value, lambda _, column: to_pandas(column)) if has_factors else value
    if is_arrow_factor(value):
        return labelled_like(value, arrow_as_factor(value))
    wrapped = as_narwhals(value)
    if wrapped is None:
        return value
    if hasattr(wrapped, "iter_columns"):
        return pd.DataFrame({column.name: _column(column) for column in wrapped.iter_columns()})
    return pd.Series(_column(wrapped), name=wrapped.name or None)


def _column(series: Any) -> Any:
    """Keep the levels and the missing values. narwhals' own `to_pandas` needs pyarrow."""
    import narwhals

    dtype = series.dtype
    if is_arrow_factor(series.to_native()):
        return arrow_as_factor(series.to_native())
    if dtype == narwhals.Enum:
        return pd.Categorical(series.to_list(), dtype.categories)
    if dtype in (narwhals.Categorical, narwhals.String):
        # Only an Enum has levels of its own. A polars Categorical is compressed text.
        return np.array(series.to_list(), object)
    if dtype == narwhals.Datetime and dtype.time_zone:
        return pd.DatetimeIndex(series.to_numpy(), tz="UTC").tz_convert(dtype.time_zone)
    if not series.null_count():
        return series.to_numpy()
    if dtype.is_float():
        return np.where(series.is_null().to_numpy(), NA, series.to_numpy())
    if dtype.is_integer():
        return pd.array(series.to_list(), "Int64")
    if dtype == narwhals.Boolean:
        return pd.array(series.to_list(), "boolean")
    return series.to_numpy()


def as_frame(name: str, value: Any) -> pd.DataFrame:
    """Return a data frame of any library, or a dict of columns, as a pandas data frame."""
    frame = to_pandas(value)
    if isinstance(frame, Mapping):
        return frame_of_columns(frame)
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"{name} must be a data frame, not a {type(value).__name__}.")
    return frame


def formula_data(formula: str, second: Any, data: Any) -> Any:
    """Return a formula's data, which R takes as the second argument or by name."""
    if (second is None) == (data is None):
        raise TypeError(
            f"The formula {formula!r} needs one data frame, as the second argument or as data."
        )
    return second if data is None else data


def frame_of_columns(columns: Mapping[Any, Any]) -> pd.DataFrame:
    """Set the columns side by side by position, as R does. pandas would align their labels."""
    bare = {}
    for label, column in columns.items():
        column = to_pandas(column)
        bare[label] = column.array if isinstance(column, pd.Series) else column
    return pd.DataFrame(bare)


def framed(value: Any) -> Any:
    """Do as `to_pandas`, and make a frame of a dict of columns, which would be read as rows."""
    return frame_of_columns(value) if is_dict_of_columns(value) else to_pandas(value)


def has_row_labels(value: Any) -> bool:
    """Say whether `value` is a pandas object whose rows are labelled other than 0, 1, 2 ..."""
    if not isinstance(value, (pd.DataFrame, pd.Series)):
        return False
    return not value.index.equals(pd.RangeIndex(len(value)))


def is_data_frame(value: Any) -> bool:
    """Say whether `value` is a pandas data frame that does not stand for a matrix of R's."""
    return isinstance(value, pd.DataFrame) and not value.attrs.get(IS_MATRIX)


def is_dict_of_columns(value: Any) -> bool:
    """Say whether `value` is a dict of vectors, as against a dict of single values."""
    return isinstance(value, Mapping) and any(np.ndim(each) for each in value.values())


def labelled_matrix(values: Any, rows: Any, columns: Any) -> pd.DataFrame:
    """Return a data frame that stands for a matrix or a table with R's dimnames."""
    matrix = pd.DataFrame(values, rows, columns)
    matrix.attrs[IS_MATRIX] = True
    return matrix


def marked_as_table(counts: Counts) -> Counts:
    counts.attrs[IS_TABLE] = True
    return counts


def is_table(value: Any) -> bool:
    """pandas also passes the mark on to a table's long form and to columns, which are not."""
    if isinstance(value, pd.Series):
        return value.name is None and IS_TABLE in value.attrs
    return isinstance(value, pd.DataFrame) and {IS_TABLE, IS_MATRIX} <= value.attrs.keys()


def labelled_like(source: Any, values: Any) -> Any:
    """Give `values` the labels of `source`, if that is a pandas object of the same shape.

    The result may share the memory of `values`, which should therefore be new.
    """
    if isinstance(source, pd.Series):
        return pd.Series(values, source.index, name=source.name, copy=False)
    if is_data_frame(source):
        return pd.DataFrame(values, source.index, source.columns, copy=False)
    if isinstance(source, pd.DataFrame):
        return labelled_matrix(values, source.index, source.columns)
    return values


def map_columns(frame: pd.DataFrame, function: Callable[[str, Any], Any]) -> pd.DataFrame:
    """Replace each column of the argument `x` by `function(its name in errors, the column)`."""
    mapped = frame.copy(deep=False)
    for position, (label, column) in enumerate(frame.items()):
        mapped.isetitem(position, function(f"column {label!r} of x", column))
    return mapped
