"""R values as the Python values that a person would expect, with nothing left out."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.parity.values.converters import converter_from_r
from pyport.parity.values.frames import array_from_r, as_index, frame_from_r
from pyport.parity.values.rvalue import (
    ESTIMATES,
    RType,
    RValue,
    has_automatic_rows,
    row_count,
)
from pyport.parity.values.wrappers import Attributed
from pyport.semantics.missing import NA

_VECTORS = np.ndarray, pd.api.extensions.ExtensionArray


def from_r(value: RValue) -> Any:
    """Convert as the inverse of `to_r`. Attributes with no other place go into an `Attributed`."""
    value = value.without_attributes(ESTIMATES)
    if value.type is RType.NULL:
        return None
    if value.type is RType.OPAQUE:
        return value.data
    if value.type is RType.LIST:
        converted = _through_converter(value, _from_list(value))
    else:
        converted = _from_vector(value)
    if isinstance(converted, Attributed) and not converted.attributes:
        return converted.value
    return converted


def _attributes(value: RValue, *used: str) -> dict[str, Any]:
    return {name: from_r(each) for name, each in value.attributes.items() if name not in used}


def _through_converter(value: RValue, plain: Any) -> Any:
    converter = converter_from_r(value.attribute("class"))
    if converter is None:
        return plain
    return converter(plain if isinstance(plain, Attributed) else Attributed(plain, {}))


def _elements(value: RValue) -> Any:
    """Return a vector's elements in a NumPy array, or in a pandas array if only that holds NA."""
    if value.inherits("integer64"):
        return value.elements.copy()
    missing = value.missing
    if value.type is RType.DOUBLE:
        # R's own NA is a signalling NaN, which makes NumPy warn.
        return np.where(missing, NA, value.elements)
    if value.type is RType.INTEGER:
        numbers = value.elements.astype(np.int64)
        return pd.arrays.IntegerArray(numbers, missing) if missing.any() else numbers
    if value.type is RType.LOGICAL:
        flags = value.elements.astype(bool)
        return pd.arrays.BooleanArray(flags, missing) if missing.any() else flags
    return value.elements.copy()


def _as_column(value: RValue) -> Any:
    """Convert the elements by their class, leaving the attributes that shape or label them."""
    return _through_converter(value, Attributed(_elements(value), _attributes(value)))


def _is_vector(column: Any) -> bool:
    return isinstance(column, Attributed) and isinstance(column.value, _VECTORS)


def _from_vector(value: RValue) -> Any:
    if value.type is RType.RAW:
        return Attributed(bytes(value.data), _attributes(value))
    column = _as_column(value)
    if not _is_vector(column):
        return column
    vector = column.value
    others = dict(column.attributes)
    dim = value.attribute("dim")
    if len(dim) in (1, 2) and "dimnames" in others and value.size:
        del others["dim"], others["dimnames"]
        return array_from_r(vector, _axes(value), others)
    if len(dim) > 1 and not isinstance(vector, (pd.Categorical, pd.arrays.DatetimeArray)):
        del others["dim"]
        return Attributed(_shaped(vector, dim), others)
    if _is_bare(value.attributes.get("names")) and not dim:
        del others["names"]
        labels = pd.Index(value.attributes["names"].elements, dtype=object)
        return Attributed(pd.Series(vector, labels, vector.dtype), others)
    return Attributed(_scalar(value, vector) if len(vector) == 1 else vector, others)


def _scalar(value: RValue, vector: Any) -> Any:
    """Return the one element, unless only its container says what type it is."""
    if isinstance(vector, pd.Categorical):
        return vector
    is_typed_anyway = (
        value.type in (RType.DOUBLE, RType.LOGICAL) and "class" not in value.attributes
    )
    if pd.isna(vector)[0] and not is_typed_anyway:
        return vector
    if value.inherits("Date"):
        return vector[0].date()
    return vector.tolist()[0]


def _shaped(vector: Any, dim: list[int]) -> Any:
    if isinstance(vector, (pd.arrays.IntegerArray, pd.arrays.BooleanArray)):
        dtype = bool if isinstance(vector, pd.arrays.BooleanArray) else np.int64
        vector = np.ma.masked_array(vector.to_numpy(dtype, na_value=0), vector.isna())
        return vector.reshape(dim, order="F")
    return np.asarray(vector).reshape(dim, order="F")


def _axes(value: RValue) -> "list[pd.Index[Any]]":
    dimnames = value.attributes["dimnames"]
    names = dimnames.attribute("names") or [None] * dimnames.size
    axes = []
    for extent, labels, name in zip(value.attribute("dim"), dimnames.data, names, strict=True):
        axis = as_index(labels.data) if labels.size else pd.RangeIndex(extent)
        axes.append(axis.rename(name))
    return axes


def _is_bare(attribute: RValue | None) -> bool:
    return attribute is not None and not attribute.attributes


def _rows(frame: RValue) -> "pd.Index[Any]":
    if has_automatic_rows(frame):
        return pd.RangeIndex(row_count(frame))
    names = frame.attributes["row.names"]
    if names.type is RType.CHARACTER:
        return pd.Index(names.elements, dtype=object)
    return pd.Index(names.elements.astype(np.int64) - 1)


def _frame_column(column: RValue) -> Attributed | None:
    """Return None for a column that pandas cannot hold, such as a matrix."""
    if column.type is RType.OPAQUE or column.is_frame or "dim" in column.attributes:
        return None
    if column.type is RType.LIST:
        return Attributed(tuple(map(from_r, column.data)), _attributes(column))
    converted = _as_column(column)
    return converted if _is_vector(converted) else None


def _from_list(value: RValue) -> Any:
    if value.is_frame and {"names", "row.names"} <= value.attributes.keys():
        columns = [each for each in map(_frame_column, value.data) if each is not None]
        if len(columns) == value.size:
            return frame_from_r(columns, _rows(value), _attributes(value, "row.names"))
    items = tuple(from_r(item) for item in value.data)
    names = value.attribute("names")
    if _is_bare(value.attributes.get("names")) and all(names) and len(set(names)) == len(names):
        return Attributed(dict(zip(names, items, strict=True)), _attributes(value, "names"))
    return Attributed(items, _attributes(value))
