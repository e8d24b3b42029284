"""Python values as R values."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.parity.errors import ConversionError
from pyport.parity.values import (
    MAX_DEPTH,
    MAX_ELEMENTS,
    MAX_LIST_ITEMS,
    NA_INTEGER,
    NULL,
    Attributed,
    Pair,
    Positions,
    RValue,
    as_character,
)
from pyport.validation.missing import NA
from pyport.validation.types import Array

# R's levels are strings, so categories of another type ride along in this attribute.
CATEGORIES = "pyport.categories"
# Marks a list made from a result object, which may have more fields than R's list.
OBJECT = "pyport.object"
_ELEMENT_TYPES = {"boolean": bool, "integer": int, "floating": float, "mixed-integer-float": float}


def to_r(value: Any, name: str = "the value") -> RValue:
    return _Converter().convert(value, name, 0)


def _labels(labels: Any) -> RValue:
    return RValue.of("character", [None if x is pd.NA else as_character(x) for x in labels])


def _is_default(index: "pd.Index[Any]") -> bool:
    return isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))


def _with(value: RValue, attributes: dict[str, RValue]) -> RValue:
    return value._replace(attributes=value.attributes | attributes)


def shifted(value: RValue) -> RValue:
    """0-based positions as R's 1-based ones."""
    if value.type == "list":
        return value._replace(data=[shifted(item) for item in value.data])
    if value.type not in ("integer", "double"):
        return value
    return RValue.of(value.type, value.elements + ~value.missing, **value.attributes)


class _Converter:
    """Counts what it has converted, so that a huge or circular value is refused early."""

    def __init__(self) -> None:
        self.items = self.elements = 0

    def convert(self, value: Any, path: str, depth: int) -> RValue:
        if depth > MAX_DEPTH:
            raise ConversionError(f"{path} is nested more than {MAX_DEPTH} deep.")
        match value:
            case RValue():
                return value
            case None:
                return NULL
            case _ if value is pd.NA:
                return RValue.of("logical", [NA_INTEGER])
            case bool() | int() | float() | str() | np.generic():
                return self.array(np.array([value], object if type(value) is str else None), path)
            case np.ndarray():
                dim = {"dim": RValue.of("integer", value.shape)} if value.ndim > 1 else {}
                return _with(self.array(value, path, depth), dim)
            case pd.DataFrame():
                return self.frame(value, path, depth)
            case pd.Series():
                names = {} if _is_default(value.index) else {"names": _labels(value.index)}
                return _with(self.convert(value.array, path, depth), names)
            case pd.Categorical():
                return self.factor(value, path)
            case pd.Index():
                return self.convert(value.array, path, depth)
            case pd.api.extensions.ExtensionArray():
                return self.extension(value, path, depth)
            case range():
                self.count(len(value), path)
                return self.array(np.arange(value.start, value.stop, value.step), path)
            case list():
                self.count(len(value), path)
                elements = np.fromiter(value, object, len(value)) if value else np.empty(0)
                return self.objects(elements, path, depth) if value else self.array(elements, path)
            case Mapping():
                items = self.list(value.values(), [f"${key}" for key in value], path, depth)
                return _with(items, {"names": _labels(value)})
            case tuple() if not hasattr(value, "_fields"):
                return self.list(value, None, path, depth)
        return self.wrapped(value, path, depth)

    def wrapped(self, value: Any, path: str, depth: int) -> RValue:
        if isinstance(value, Pair):
            return self.convert(value.r, path, depth + 1)
        if isinstance(value, Positions):
            return shifted(self.convert(value.value, path, depth + 1))
        if isinstance(value, Attributed):
            attributes = {
                name: self.convert(each, f"attr({path}, {name!r})", depth + 1)
                for name, each in value.attributes.items()
            }
            return _with(self.convert(value.value, path, depth), attributes)
        if hasattr(value, "_as_r_value"):
            if self.items:
                raise ConversionError(f"{path} is an R function, which must be a whole argument.")
            return value._as_r_value()  # type: ignore[no-any-return]
        if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
            names = getattr(value, "_fields", None) or [f.name for f in dataclasses.fields(value)]
            fields = {name: getattr(value, name) for name in names if not name.startswith("_")}
            return _with(self.convert(fields, path, depth), {OBJECT: RValue.of("logical", [1])})
        advice = "; pass a callback as Pair(r_function, python_function)" * callable(value)
        raise ConversionError(
            f"{path} is a {type(value).__name__}, which R has no form of{advice}."
        )

    def count(self, elements: int, path: str) -> None:
        if self.elements + elements > MAX_ELEMENTS:
            raise ConversionError(f"{path} goes past the limit of {MAX_ELEMENTS:,} elements.")

    def list(self, items: Any, steps: Any, path: str, depth: int) -> RValue:
        self.items += len(items)
        if self.items > MAX_LIST_ITEMS:
            raise ConversionError(f"{path} goes past the limit of {MAX_LIST_ITEMS:,} list items.")
        steps = steps or [f"[[{i + 1}]]" for i in range(len(items))]
        pairs = zip(items, steps, strict=True)
        return RValue.of("list", [self.convert(x, path + step, depth + 1) for x, step in pairs])

    def array(self, array: Array, path: str, depth: int = 0) -> RValue:
        self.count(array.size, path)
        self.elements += array.size
        missing = np.ma.getmaskarray(array) if np.ma.isMaskedArray(array) else np.False_
        array, kind = np.asarray(array), array.dtype.kind
        if kind in "OUT":
            elements = np.where(missing, np.array(None), array.astype(object))
            return self.objects(elements.ravel("F"), path, depth)
        if kind not in "biuf" or array.itemsize > 8:
            raise ConversionError(f"{path} holds {array.dtype}, which R has no form of.")
        present = array[~missing] if missing.any() else array
        largest = (
            max(-int(present.min()), int(present.max())) if kind in "iu" and present.size else 0
        )
        if largest > 2**53 and any(int(float(x)) != x for x in present.ravel().tolist()):
            raise ConversionError(f"{path} holds an integer that R's doubles cannot hold exactly.")
        if kind == "f" or largest >= 2**31:
            return RValue.of("double", np.where(missing, NA, array) if missing.any() else array)
        if missing.any():
            array = np.where(missing, NA_INTEGER, array.astype(np.int64))
        return RValue.of("logical" if kind == "b" else "integer", array)

    def objects(self, elements: Array, path: str, depth: int) -> RValue:
        """A vector when the elements are scalars of one kind; otherwise a list."""
        absent = pd.isna(elements)
        kind = pd.api.types.infer_dtype(elements[~absent])
        if kind == "empty" and any(isinstance(element, float) for element in elements):
            kind = "floating"
        if kind in ("string", "empty"):
            return _strings(np.where(absent, np.array(None), elements), path)
        if kind not in _ELEMENT_TYPES:
            return self.list(elements, None, path, depth)
        # Among numbers a NaN stays a NaN; only None and pd.NA stand for NA.
        missing = np.array([element is None or element is pd.NA for element in elements])
        dtype = float if (absent & ~missing).any() else _ELEMENT_TYPES[kind]
        try:
            values: Array = np.where(missing, 0, elements).astype(dtype)
        except OverflowError:
            raise ConversionError(f"{path} holds an integer of more than 64 bits.") from None
        return self.array(np.ma.masked_array(values, missing), path)

    def extension(self, array: Any, path: str, depth: int) -> RValue:
        if isinstance(
            array, (pd.arrays.IntegerArray, pd.arrays.BooleanArray, pd.arrays.FloatingArray)
        ):
            values = array.to_numpy(getattr(array.dtype, "numpy_dtype", None), na_value=0)
            return self.array(np.ma.masked_array(values, array.isna()), path)
        if isinstance(array.dtype, pd.StringDtype):
            return self.array(array.to_numpy(object, na_value=None), path)
        return self.array(np.asarray(array), path, depth)

    def factor(self, factor: pd.Categorical, path: str) -> RValue:
        attributes = {
            "levels": _strings(_labels(factor.categories).elements, path),
            "class": _labels(["ordered", "factor"] if factor.ordered else ["factor"]),
        }
        if factor.categories.dtype.kind in "biuf":
            attributes[CATEGORIES] = self.convert(factor.categories, path, 0)
        codes = np.ma.masked_less(factor.codes.astype(np.int32) + 1, 1)
        return _with(self.array(codes, path), attributes)

    def frame(self, frame: pd.DataFrame, path: str, depth: int) -> RValue:
        columns = [column.array for _, column in frame.items()]
        # Integer row labels count from 0, like positions; R's count from 1.
        rows = frame.index
        return _with(
            self.list(columns, [f"${name}" for name in frame.columns], path, depth),
            {
                "names": _labels(frame.columns),
                "class": _labels(["data.frame"]),
                "row.names": to_r(Positions(rows)) if _fits_integers(rows) else _labels(rows),
            },
        )


def _fits_integers(rows: "pd.Index[Any]") -> bool:
    return rows.dtype.kind in "iu" and bool((np.abs(rows.to_numpy()) < 2**31 - 1).all())


def _strings(elements: Array, path: str) -> RValue:
    strings = [None if element is None else str(element) for element in elements]
    try:
        if b"\0" not in "".join(filter(None, strings)).encode():
            return RValue.of("character", strings)
    except UnicodeEncodeError:
        pass
    raise ConversionError(f"{path} holds a NUL or a lone surrogate, which R's strings cannot.")
