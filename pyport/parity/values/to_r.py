"""Python values as R values. Types that are not known here go through the table of converters."""

import collections
import dataclasses
import datetime
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.parity.errors import ConversionError
from pyport.parity.values.converters import converter_to_r
from pyport.parity.values.rvalue import (
    MAX_DEPTH,
    MAX_ELEMENTS,
    MAX_LIST_ITEMS,
    NA_INTEGER,
    NULL,
    Opaque,
    RType,
    RValue,
    automatic_rows,
    integers,
    row_names,
    strings,
)
from pyport.parity.values.times import dates_to_r, times_to_r
from pyport.parity.values.wrappers import Attributed, Labelled, Noted, Pair, Positions
from pyport.semantics.missing import NA
from pyport.semantics.types import Array
from pyport.validation.frames import as_narwhals, to_pandas

NA_INTEGER64 = np.iinfo(np.int64).min
_ELEMENT_TYPES = {
    "boolean": bool,
    "integer": np.int64,
    "floating": float,
    "mixed-integer-float": float,
    "complex": complex,
}


def to_r(value: Any, name: str = "the value") -> RValue:
    """Convert a value that R is to receive."""
    return Conversion(for_r=True).convert(value, name, 0)


def for_comparison(value: Any, name: str = "Python's result") -> RValue:
    """Convert a result. Its labels go into its notes, and a part without an R form is opaque."""
    return Conversion(for_r=False).convert(value, name, 0)


def shifted(value: RValue, by: int = 1) -> RValue:
    """Turn 0-based positions into R's 1-based ones."""
    if value.type is RType.LIST:
        return value._replace(data=[shifted(item, by) for item in value.data])
    if value.type not in (RType.INTEGER, RType.DOUBLE) or "class" in value.attributes:
        return value
    return value._replace(data=(value.elements + np.int32(by) * ~value.missing).tobytes())


def as_names(labels: Iterable[Any]) -> RValue:
    """Write labels as R's names. Recordings find their calls by this spelling."""
    names: list[str | None] = []
    for label in labels:
        if label is None or label is pd.NA or (isinstance(label, float) and math.isnan(label)):
            names.append(None)
        elif isinstance(label, (bool, np.bool_)):
            names.append(str(label).upper())
        else:
            names.append(f"{label:.15g}" if isinstance(label, float) else str(label))
    return strings(names)


class Conversion:
    """Counts what it has converted, so that a huge or circular value is refused early."""

    def __init__(self, for_r: bool) -> None:
        self._for_r = for_r
        self._items = 0
        self._elements = 0

    def convert(self, value: Any, path: str, depth: int) -> RValue:
        if depth > MAX_DEPTH:
            raise ConversionError(f"{path} is nested more than {MAX_DEPTH} deep.")
        kind: type = type(value)
        converter = converter_to_r(kind)
        if converter is not None:
            simpler = converter(value)
            if type(simpler) is kind:
                raise ConversionError(f"The converter of {path} must return another type.")
            return self.convert(simpler, path, depth)
        match value:
            case RValue():
                return value
            case None:
                return NULL
            case float():
                return RValue.of(RType.DOUBLE, [value])
            case str():
                return self._strings([value], path)
            case bool() | int() | complex() | np.generic():
                return self._array(np.array([value]), path, depth)
            case np.ndarray():
                vector = self._array(value, path, depth)
                if value.ndim > 1:
                    return vector.with_attributes({"dim": integers(value.shape)})
                return vector
            case range():
                self._check_size(len(value), path)
                return self._array(np.arange(value.start, value.stop, value.step), path, depth)
            case list() if not value:
                return RValue.of(RType.DOUBLE, [])
            case list():
                self._check_size(len(value), path)
                return self._objects(np.fromiter(value, object, len(value)), path, depth)
            case Mapping():
                items = self._list(value.values(), [f"${key}" for key in value], path, depth)
                return items.with_attributes({"names": as_names(value)})
            case tuple() if not hasattr(value, "_fields"):
                return self._list(value, None, path, depth)
        return self._wrapped(value, path, depth)

    def _wrapped(self, value: Any, path: str, depth: int) -> RValue:
        match value:
            case Pair():
                return self.convert(value.r, path, depth + 1)
            case Positions():
                return shifted(self.convert(value.value, path, depth + 1))
            case Attributed():
                return self._attributed(value, path, depth)
            case Labelled():
                return self._labelled(value, path, depth)
            case Noted():
                return self.convert(value.value, path, depth).with_notes(**value.notes)
            case Opaque():
                return self._opaque(
                    value, f"{path} is an R {value.kind}, which cannot go back to R."
                )
        # The adapters are built on this module, so they cannot be imported with it.
        from pyport.parity.adapters.registry import read_result

        result = read_result(value)
        if result is not None:
            return self.convert(result, path, depth)
        if as_narwhals(value) is not None:
            return self.convert(to_pandas(value), path, depth)
        if dataclasses.is_dataclass(type(value)) or hasattr(value, "_fields"):
            is_own = type(value).__module__.startswith("pyport.")
            converted = self.convert(_public_fields(value), path, depth)
            return converted.with_notes(is_object=True, is_own=is_own)
        problem = f"{path} is a {type(value).__name__}, which R has no form of"
        if callable(value):
            problem += "; pass a callback as Pair(r_function, python_function)."
        else:
            problem += "; register_converter can give it one."
        return self._opaque(Opaque(type(value).__name__), problem)

    def _opaque(self, opaque: Opaque, problem: str) -> RValue:
        if self._for_r:
            raise ConversionError(problem)
        return RValue(RType.OPAQUE, opaque, {})

    def _attributed(self, value: Attributed, path: str, depth: int) -> RValue:
        attributes = {
            name: self.convert(each, f"attr({path}, {name!r})", depth + 1)
            for name, each in value.attributes.items()
        }
        if "row.names" in attributes:
            attributes["row.names"] = row_names(attributes["row.names"])
        bare = self.convert(value.value, path, depth)
        converted = bare.with_attributes(attributes)
        if converted.inherits("integer64") and np.asarray(value.value).dtype.kind == "i":
            return converted._replace(type=RType.DOUBLE, data=np.int64(value.value).tobytes())
        return converted

    def _labelled(self, value: Labelled, path: str, depth: int) -> RValue:
        if len(value.axes) == 1:
            [labels] = value.axes
            converted = self.convert(value.value, path, depth)
            is_default = isinstance(labels, pd.RangeIndex) and _counts_from_0(labels)
            if self._for_r and not is_default:
                converted = converted.with_attributes({"names": as_names(labels)})
        else:
            rows, columns = value.axes
            converted = self._list(value.value, [f"${name}" for name in columns], path, depth)
            converted = converted.with_attributes(
                {
                    "names": as_names(columns),
                    "class": strings(["data.frame"]),
                    "row.names": automatic_rows(len(rows)),
                }
            )
            if self._for_r:
                converted = _with_rows(converted, rows)
        return converted if self._for_r else converted.with_notes(axes=value.axes)

    def _check_size(self, elements: int, path: str) -> None:
        if self._elements + elements > MAX_ELEMENTS:
            raise ConversionError(f"{path} goes past the limit of {MAX_ELEMENTS:,} elements.")

    def _list(self, items: Any, steps: list[str] | None, path: str, depth: int) -> RValue:
        self._items += len(items)
        if self._items > MAX_LIST_ITEMS:
            raise ConversionError(f"{path} goes past the limit of {MAX_LIST_ITEMS:,} list items.")
        steps = steps or [f"[[{i + 1}]]" for i in range(len(items))]
        pairs = zip(items, steps, strict=True)
        return RValue.of(RType.LIST, [self.convert(x, path + step, depth + 1) for x, step in pairs])

    def _array(self, array: Array, path: str, depth: int) -> RValue:
        self._check_size(array.size, path)
        self._elements += array.size
        missing = np.ma.getmaskarray(array) if np.ma.is_masked(array) else None
        array = np.asarray(array)
        kind = array.dtype.kind
        if kind in "OUT":
            elements = array.astype(object)
            if missing is not None:
                elements[missing] = None
            return self._objects(elements.ravel("F"), path, depth)
        if kind in "mM":
            return self.convert(times_to_r(pd.Index(array.ravel("F"))), path, depth)
        if kind in "iu":
            return _whole_numbers(array, missing, path)
        if kind == "b":
            return RValue.of(RType.LOGICAL, _filled(array.astype(np.int32), missing, NA_INTEGER))
        if kind == "f" and array.itemsize <= 8:
            return RValue.of(RType.DOUBLE, _filled(array.astype(float, copy=False), missing, NA))
        if kind == "c":
            return RValue.of(RType.COMPLEX, _filled(array, missing, complex(NA, NA)))
        problem = f"{path} holds {array.dtype}, which R has no form of."
        return self._opaque(Opaque(f"array of {array.dtype}"), problem)

    def _objects(self, elements: Array, path: str, depth: int) -> RValue:
        """Make a vector if the elements are scalars of one kind, and otherwise a list."""
        absent = pd.isna(elements)
        present = elements[~absent]
        kind = pd.api.types.infer_dtype(present)
        if kind == "empty" and any(isinstance(element, float) for element in elements):
            kind = "floating"
        if kind in ("string", "empty"):
            return self._strings(np.where(absent, np.array(None), elements), path)
        if kind == "date" and not any(isinstance(each, datetime.datetime) for each in present):
            return self.convert(dates_to_r(elements), path, depth)
        if kind in ("datetime", "datetime64", "timedelta", "timedelta64"):
            times = pd.Index(np.where(absent, np.array(pd.NaT), elements).tolist())
            if times.dtype != object:  # Otherwise they are of several zones.
                return self.convert(times_to_r(times), path, depth)
        if kind not in _ELEMENT_TYPES:
            return self._list(elements, None, path, depth)
        # Among numbers a NaN stays a NaN; only None and pd.NA stand for NA.
        missing = np.array([element is None or element is pd.NA for element in elements])
        dtype = float if (absent & ~missing).any() else _ELEMENT_TYPES[kind]
        try:
            values: Array = np.where(missing, 0, elements).astype(dtype)
        except OverflowError:
            raise ConversionError(f"{path} holds an integer of more than 64 bits.") from None
        if dtype is float and any(type(x) is int and float(x) != x for x in present):
            raise ConversionError(f"{path} mixes doubles with an integer that no double can hold.")
        return self._array(np.ma.masked_array(values, missing), path, depth)

    def _strings(self, elements: Iterable[Any], path: str) -> RValue:
        texts = [None if element is None else str(element) for element in elements]
        if self._for_r and not _is_r_text("".join(filter(None, texts))):
            raise ConversionError(
                f"{path} holds a NUL or a lone surrogate, which R's strings cannot."
            )
        return strings(texts)


def _is_r_text(text: str) -> bool:
    try:
        return b"\0" not in text.encode()
    except UnicodeEncodeError:
        return False


def _public_fields(value: Any) -> dict[str, Any]:
    names = getattr(value, "_fields", None) or [each.name for each in dataclasses.fields(value)]
    return {name: getattr(value, name) for name in names if not name.startswith("_")}


def _filled(array: Array, missing: Array | None, na: Any) -> Array:
    return array if missing is None else np.where(missing, na, array)


def _whole_numbers(array: Array, missing: Array | None, path: str) -> RValue:
    """Use the first of R's integer, double and integer64 that holds every value exactly."""
    present = array if missing is None else array[~missing]
    largest = max(-int(present.min()), int(present.max())) if present.size else 0
    if largest < 2**31:
        return RValue.of(RType.INTEGER, _filled(array.astype(np.int32), missing, NA_INTEGER))
    if largest <= 2**53 or all(int(float(each)) == each for each in present.ravel().tolist()):
        return RValue.of(RType.DOUBLE, _filled(array.astype(float), missing, NA))
    if largest >= 2**63:
        raise ConversionError(f"{path} holds an integer that R cannot hold exactly.")
    bits = _filled(array.astype(np.int64), missing, NA_INTEGER64).tobytes("F")
    return RValue(RType.DOUBLE, bits, {"class": strings(["integer64"])})


def _counts_from_0(labels: "pd.Index[Any]") -> bool:
    return labels.equals(pd.RangeIndex(len(labels)))


def _with_rows(frame: RValue, rows: "pd.Index[Any]") -> RValue:
    plain = _row_names(rows)
    # An index with a name holds keys, such as years, and not row numbers.
    are_keys = rows.name is not None and plain.type is RType.INTEGER
    if rows.is_unique and not are_keys:
        return frame.with_attributes({"row.names": plain})
    texts = as_names(rows).data if are_keys else map(str, plain.elements)
    seen: collections.Counter[str] = collections.Counter()
    distinct = []
    for text in texts:
        distinct.append(f"{text}.{seen[text]}" if seen[text] else text)
        seen[text] += 1
    return frame.with_attributes({"row.names": strings(distinct)}).with_notes(plain_rows=plain)


def _row_names(rows: "pd.Index[Any]") -> RValue:
    """Integer row labels count from 0, like positions, and R's count from 1."""
    if rows.dtype.kind in "iu" and bool((np.abs(rows.to_numpy()) < 2**31 - 1).all()):
        return row_names(integers(rows.to_numpy(np.int64) + 1))
    return as_names(rows)
