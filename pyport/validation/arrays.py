"""Conversions to vectors and matrices that lose no level, mask or missing value."""

import math
import numbers
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from typing import Any

import numpy as np
import pandas as pd

from pyport.semantics.factors import is_all_text, is_factor
from pyport.semantics.missing import NA
from pyport.semantics.types import Array, Floats
from pyport.validation.frames import frame_of_columns, is_data_frame, is_dict_of_columns, to_pandas

_NUMERIC_KINDS = "fiub"
# What pandas calls objects that are all numbers or missing.
_NUMERIC_OBJECTS = "floating", "integer", "mixed-integer-float", "boolean"


def _plain_numbers(values: Any) -> Array | None:
    """Return the numbers of a NumPy array, or of a Series that wraps one, or else None.

    Most arguments are such, and have no level, mask or text to look for.
    """
    if type(values) is pd.Series and isinstance(values.dtype, np.dtype):
        values = values.values
    if type(values) is np.ndarray and values.dtype.kind in _NUMERIC_KINDS:
        return values
    return None


def _as_array(name: str, values: Any) -> Array:
    if isinstance(values, (Set, Iterator)):
        raise TypeError(f"{name} must be a list or an array, not a {type(values).__name__}.")
    if is_dict_of_columns(values):
        raise TypeError(
            f"{name} must not be a dict of columns; take one of them, or make a data frame."
        )
    if isinstance(values, Mapping):
        values = values.values()
    if isinstance(values, ValuesView):
        values = list(values)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must have rows of equal length.") from None
    if array.dtype.kind == "U" and isinstance(values, (list, tuple)):
        # NumPy has turned any numbers and NaNs in the list into text.
        as_given = np.array(values, dtype=object)
        if not set(map(type, as_given.flat)) <= {str, np.str_}:
            return as_given
    return array


def _plain_doubles(values: Any) -> Floats | None:
    """Do as `_plain_numbers`, in doubles, and for a data frame of such columns too."""
    if isinstance(values, pd.DataFrame):
        dtypes = values.dtypes.to_numpy()
        is_plain = all(isinstance(x, np.dtype) and x.kind in _NUMERIC_KINDS for x in dtypes)
        return values.to_numpy(np.float64) if is_plain else None
    plain = _plain_numbers(values)
    return None if plain is None else plain.astype(np.float64, copy=False)


def as_floats(name: str, values: Any) -> Floats:
    """Return `values` as doubles, copied only when they are something else.

    Whatever is missing becomes NA. Text is never parsed.
    """
    plain = _plain_doubles(values)
    if plain is not None:
        return plain
    values = to_pandas(values)
    if isinstance(values, pd.DataFrame):
        return _frame_as_floats(name, values)
    array = _as_array(name, values)
    if isinstance(values, np.ma.MaskedArray):
        missing = np.ma.getmaskarray(values)
    elif isinstance(getattr(values, "dtype", None), pd.api.extensions.ExtensionDtype):
        missing = np.asarray(pd.isna(values))
    elif array.dtype.kind in _NUMERIC_KINDS:
        return array.astype(np.float64, copy=False)
    else:
        missing = np.asarray(pd.isna(array))
    if array.dtype.kind not in _NUMERIC_KINDS:
        _check_all_numbers(name, array, missing)
    doubles = np.full(array.shape, NA)
    doubles[~missing] = array[~missing]
    return doubles


def _check_all_numbers(name: str, array: Array, missing: Array) -> None:
    if array.dtype == object and pd.api.types.infer_dtype(array[~missing]) in _NUMERIC_OBJECTS:
        return
    for position, value in np.ndenumerate(array):
        is_number = isinstance(value, (numbers.Real, np.bool_)) and array.dtype.kind == "O"
        if not (is_number or missing[position]):
            shown = value.item() if isinstance(value, np.str_) else value
            raise ValueError(f"{name} must be numeric, but {_where(position)} {shown!r}.")


def _where(position: tuple[Any, ...]) -> str:
    return f"row {position[0]} holds" if position else "it is"


def _frame_as_floats(name: str, frame: pd.DataFrame) -> Floats:
    plain = _plain_doubles(frame)
    if plain is not None:
        return plain
    columns = [as_floats(f"column {label!r} of {name}", each) for label, each in frame.items()]
    return np.column_stack(columns)


def as_numeric(name: str, values: Any) -> Floats:
    """Do as `as_floats`, but refuse a factor, with which R does no arithmetic."""
    plain = _plain_doubles(values)
    if plain is not None:
        return plain
    doubles = as_floats(name, values)
    refuse_factors(name, values)
    return doubles


def holds_integers(values: Any) -> bool:
    """Say whether these numbers are of a type that R has as integer or logical."""
    plain = _plain_numbers(values)
    if plain is not None:
        return plain.dtype.kind != "f"
    values = to_pandas(values)
    if isinstance(values, pd.DataFrame):
        return all(holds_integers(column) for _, column in values.items())
    if not hasattr(values, "dtype"):
        values = _as_array("values", values)
    if values.dtype == object:
        return pd.api.types.infer_dtype(np.ravel(values)) in ("integer", "boolean")
    return bool(values.dtype.kind in "iub")


def refuse_factors(name: str, values: Any) -> None:
    """Refuse a factor, or a data frame with one, since numeric levels would pass for numbers."""
    values = to_pandas(values)
    if is_factor(values):
        raise ValueError(f"{name} must be numeric, not a factor; astype(float) gives its values.")
    if not isinstance(values, pd.DataFrame):
        return
    for label, dtype in zip(values.columns, values.dtypes.to_numpy(), strict=True):
        if isinstance(dtype, pd.CategoricalDtype):
            raise ValueError(
                f"column {label!r} of {name} must be numeric, not a factor; "
                f"pd.get_dummies gives a column for each level, and astype(float) its values."
            )


def factors_as_numbers(name: str, values: Any) -> Any:
    """Take the levels of factors for numbers, for the few functions of R's that do."""
    values = to_pandas(values)
    if is_factor(values):
        return as_floats(name, values)
    if isinstance(values, Mapping):
        return {key: factors_as_numbers(name, each) for key, each in values.items()}
    if isinstance(values, pd.DataFrame) and any(dtype == "category" for dtype in values.dtypes):
        return pd.DataFrame(as_floats(name, values), values.index, values.columns)
    return values


def refuse_frame(name: str, values: Any) -> None:
    """Refuse what R refuses, where pooling the columns would give a plausible number."""
    if type(values) is not np.ndarray and is_data_frame(to_pandas(values)):
        raise ValueError(
            f"{name} must be a vector or a matrix, not a data frame; take one of its columns."
        )


def as_vector(name: str, values: Any, keeps_text: bool = False) -> Any:
    """Return a 1-d NumPy array, or a pandas array where only that holds the levels, NA or zone.

    A single value, and a matrix or data frame of one column, count as vectors. `keeps_text` leaves
    pandas' text in its own array, and a list's as objects, since converting outlasts coding them.
    """
    plain = _plain_numbers(values)
    if plain is not None and plain.ndim == 1:
        return plain
    if keeps_text and type(values) is list and is_all_text(values):
        return np.array(values, object)
    values = to_pandas(values)
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if isinstance(values, (pd.Series, pd.Index)):
        values = values.array
    if isinstance(values, pd.api.extensions.ExtensionArray):
        return values if keeps_text and values.dtype.type is str else _simplified(values)
    if isinstance(getattr(values, "attributes", None), dict):
        return as_vector(name, _without_attributes(name, values))
    array = _as_array(name, values)
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be a vector, not an array of shape {array.shape}.")
    if np.ma.is_masked(values):
        return _unmasked(array.reshape(-1), values.mask.reshape(-1))
    return array.reshape(-1)


def as_elements(name: str, values: Any, keeps_text: bool = False) -> Any:
    """Do as `as_vector`, but take a matrix for the vector of its columns, as R does."""
    values = to_pandas(values)
    if isinstance(values, pd.DataFrame) and values.shape[1] > 1:
        refuse_frame(name, values)
        values = pd.concat([column for _, column in values.items()])
    elif isinstance(values, np.ndarray):
        values = values.ravel("F")
    return as_vector(name, values, keeps_text)


def as_parallel_vectors(
    kind: str, unnamed: Sequence[Any], named: Mapping[Any, Any]
) -> dict[str, Any]:
    """Return equally long vectors, as R takes them for `...`, by their names in errors."""
    given = {f"{kind} {place}": each for place, each in enumerate(unnamed)}
    given |= {f"{kind} {name!r}": each for name, each in named.items()}
    if not given:
        raise ValueError(f"At least one {kind} must be given.")
    vectors = {name: as_elements(name, each, keeps_text=True) for name, each in given.items()}
    first = next(iter(vectors))
    for name, vector in vectors.items():
        if len(vector) != len(vectors[first]):
            raise ValueError(
                f"{first} and {name} must be equally long, "
                f"not {len(vectors[first])} and {len(vector)}."
            )
    return vectors


def _without_attributes(name: str, attributed: Any) -> Any:
    """Unwrap a value that has come from R as a `pyport.parity.Attributed`."""
    # Only a factor that pandas cannot hold keeps its levels there, and its value is its codes.
    if "levels" in attributed.attributes:
        raise ValueError(f"{name} must be a factor that pandas can hold, not one with a level NA.")
    return attributed.value


def _simplified(array: Any) -> Any:
    if is_factor(array) or isinstance(array.dtype, pd.DatetimeTZDtype):
        return array
    if isinstance(array.dtype, pd.api.extensions.ExtensionDtype) and array.dtype.kind in "iub":
        return array if array.isna().any() else np.asarray(array)
    if array.dtype.kind == "f" and not isinstance(array, pd.arrays.NumpyExtensionArray):
        return array.to_numpy(np.float64, na_value=NA)
    return np.asarray(array)


def _unmasked(array: Array, mask: Array) -> Any:
    if array.dtype.kind == "f":
        return np.where(mask, NA, array.astype(np.float64))
    if array.dtype.kind in "iu":
        return pd.arrays.IntegerArray(array, mask)
    if array.dtype.kind == "b":
        return pd.arrays.BooleanArray(array, mask)
    return np.where(mask, np.array(None), array.astype(object))


def magnitude(values: Floats) -> float:
    """Bound the largest absolute value in one pass. It is not finite if any value is not."""
    flat = values.ravel("K")
    return math.sqrt(np.einsum("i,i", flat, flat))


def as_finite(name: str, values: Any) -> Floats:
    array = as_numeric(name, values)
    if math.isfinite(magnitude(array)) or np.isfinite(array).all():
        return array
    position = tuple(np.argwhere(~np.isfinite(array))[0])
    raise ValueError(f"{name} must be finite, but {_where(position)} {array[position]}.")


def as_finite_vector(name: str, values: Any) -> Floats:
    vector: Floats = as_vector(name, as_finite(name, values))
    return vector


def as_matrix(name: str, values: Any, least_rows: int = 1) -> Floats:
    """Return a finite matrix. As in R's `as.matrix`, a vector is one column."""
    if isinstance(values, Mapping):
        values = frame_of_columns(values)
    array = as_finite(name, values)
    if array.ndim > 2 or 0 in array.shape[1:] or array.size < least_rows:
        raise ValueError(
            f"{name} must be a matrix with values, not an array of shape {array.shape}."
        )
    return array if array.ndim == 2 else array.reshape(-1, 1)


def check_at_most_matrix(name: str, array: Array) -> None:
    if array.ndim > 2:
        raise ValueError(
            f"{name} must be a vector or a matrix, not an array of shape {array.shape}."
        )


def check_length(name: str, values: Any, rows: int, of: str) -> None:
    if len(values) != rows:
        raise ValueError(
            f"{name} must have one value for each of the {rows} rows of {of}, not {len(values)}."
        )


def as_regression(X: Any, y: Any) -> tuple[Floats, Floats]:
    """Return a design matrix and a response with a value for each of its rows."""
    design = as_matrix("X", X)
    response = as_finite_vector("y", y)
    check_length("y", response, len(design), "X")
    return design, response
