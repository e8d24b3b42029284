"""R values as the Python values that a person would expect, with nothing left out."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.parity.to_r import CATEGORIES
from pyport.parity.values import Attributed, RValue
from pyport.validation.missing import NA


def from_r(value: RValue) -> Any:
    """The inverse of `to_r`. Attributes without a Python counterpart go into an `Attributed`."""
    converted, used = _natural(value)
    left = {name: from_r(each) for name, each in value.attributes.items() if name not in used}
    return Attributed(converted, left) if left else converted


def _natural(value: RValue) -> tuple[Any, set[str]]:
    """The Python value, and the attributes that it expresses."""
    if value.type == "NULL":
        return None, set()
    if value.type == "list":
        return _from_list(value)
    if len(dim := value.attribute("dim")) > 1:
        array, missing = _array(value).reshape(dim, order="F"), value.missing
        if value.type in ("integer", "logical") and missing.any():
            array = np.ma.masked_array(array, missing.reshape(dim, order="F"))
        return array, {"dim"}
    vector, used = _vector(value)
    if _is_bare(value.attributes.get("names")) and not dim:
        return pd.Series(vector, _index(value.attributes["names"]), vector.dtype), used | {"names"}
    if len(vector) == 1 and not used and (value.type == "double" or not value.missing[0]):
        return vector.tolist()[0], used
    if len(vector) == 1 and value.type == "logical":
        return pd.NA, used
    return vector, used


def _is_bare(attribute: RValue | None) -> bool:
    return attribute is not None and not attribute.attributes


def _array(value: RValue) -> Any:
    if value.type == "double":
        # R's own NA is a signalling NaN, which makes NumPy warn.
        elements = value.elements.copy()
        if np.isnan(elements).any():
            elements[value.missing] = NA
        return elements
    return value.elements.astype({"logical": bool, "integer": np.int64}.get(value.type, object))


def _vector(value: RValue) -> tuple[Any, set[str]]:
    levels = value.attribute("levels")
    is_factor = value.attribute("class") in (["factor"], ["ordered", "factor"])
    if is_factor and None not in levels and len(set(levels)) == len(levels):
        typed = value.attributes.get(CATEGORIES)
        categories = pd.Index(levels, dtype=str) if typed is None else pd.Index(_array(typed))
        codes = np.where(value.missing, 0, value.elements) - 1
        factor = pd.Categorical.from_codes(codes, categories, value.inherits("ordered"))
        return factor, {"class", "levels", CATEGORIES}
    if value.type in ("integer", "logical") and (missing := value.missing).any():
        nullable = pd.arrays.IntegerArray if value.type == "integer" else pd.arrays.BooleanArray
        return nullable(_array(value), missing), set()
    return _array(value), set()


def _index(labels: RValue) -> "pd.Index[Any]":
    if labels.type == "character":
        return pd.Index(labels.elements, dtype=object)
    positions = labels.elements.astype(np.int64) - 1
    is_default = np.array_equal(positions, np.arange(len(positions)))
    return pd.RangeIndex(len(positions)) if is_default else pd.Index(positions)


def _from_list(value: RValue) -> tuple[Any, set[str]]:
    names = value.attribute("names")
    if value.inherits("data.frame") and {"names", "row.names"} <= set(value.attributes):
        columns = [_vector(column) for column in value.data]
        pairs = zip(value.data, columns, strict=True)
        if all(
            given.type != "list" and set(given.attributes) <= used for given, (_, used) in pairs
        ):
            series = {
                i: pd.Series(column, dtype=column.dtype) for i, (column, _) in enumerate(columns)
            }
            rows = _index(value.attributes["row.names"])
            frame = pd.DataFrame(series, pd.RangeIndex(len(rows))).set_axis(rows)
            frame.columns = pd.Index(names)
            is_plain = value.attribute("class") == ["data.frame"]
            return frame, {"names", "row.names"} | ({"class"} if is_plain else set())
    items = tuple(from_r(item) for item in value.data)
    if _is_bare(value.attributes.get("names")) and all(names) and len(set(names)) == len(names):
        return dict(zip(names, items, strict=True)), {"names"}
    return items, set()
