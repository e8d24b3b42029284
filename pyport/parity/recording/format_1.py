"""Finds calls and reads answers in recordings of format 1.

That format wrote each value as the pandas 3 object that it stood for then, and found a call by a
digest of that text. `_written` gives the same text straight from R's view of a value, so neither
the version of pandas nor a change to the conversions can alter it. Do not change its output.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np

from pyport.parity.bridge.requests import Answer, Call, Origin, Outcome, text_digest
from pyport.parity.recording.lines import MISSING, Entry, as_line
from pyport.parity.recording.r_json import as_json
from pyport.parity.values.from_r import from_r
from pyport.parity.values.python_code import decode
from pyport.parity.values.rvalue import (
    CATEGORIES,
    RType,
    RValue,
    has_automatic_rows,
    integers,
    row_count,
)
from pyport.parity.values.to_r import to_r

_DTYPES = {RType.LOGICAL: "bool", RType.INTEGER: "int64", RType.DOUBLE: "float64"}
_NULLABLE = {RType.LOGICAL: "boolean", RType.INTEGER: "Int64"}


def key_of(call: Call) -> str:
    return _key(call, [_argument(value) for _, value in call.arguments or ()])


def _key(call: Call, inputs: list[Any]) -> str:
    described: Entry = {"call": call.target.text, "in": call.target.origin.label}
    if call.arguments is not None:
        pairs = zip(call.arguments, inputs, strict=True)
        described["inputs"] = [[argument.keyword, written] for argument, written in pairs]
    if call.seed is not None:
        described["seed"] = [call.seed.value, call.seed.sample_kind or "Rejection"]
    return text_digest(call.target.origin.digest + as_line(described))[:20]


def has_the_same_inputs(entry: Entry, call: Call) -> bool:
    """Match a call whose arguments came from R, and so have passed through today's conversions."""
    stored = [written for _, written in entry.get("inputs", [])]
    if not stored or len(stored) != len(call.arguments or ()) or _key(call, stored) != entry["key"]:
        return False
    for written, (_, value) in zip(stored, call.arguments or (), strict=True):
        if written == _argument(value):
            continue
        if value.type is RType.REFERENCE or (isinstance(written, dict) and "function" in written):
            return False
        if as_json(to_r(from_r(to_r(decode(written))))) != as_json(value):
            return False
    return True


def answer_of(entry: Entry) -> Answer:
    outcome = next(each for each in Outcome if each in entry)
    return Answer(
        outcome,
        to_r(decode(entry[outcome])),
        tuple(entry.get("warnings", ())),
        entry.get("drew", False),
        tuple(entry.get("next_uniforms", ())),
        tuple(entry.get("keywords", ())),
    )


def changed_include(source: Entry, origin: Origin) -> str | None:
    """Name a file that the scripts sourced, if it has changed since."""
    for name, digest in source["includes"].items():
        path: Path = origin.scripts[0].parent / name
        found = text_digest(path.read_text("utf-8-sig", "replace")) if path.is_file() else MISSING
        if found != digest:
            return str(name)
    return None


def _argument(value: RValue) -> Any:
    if value.type is RType.REFERENCE:
        return {"function": value.data.text, "in": value.data.origin.label}
    return _written(value)


def _dict(items: Any) -> Any:
    return {"dict": [[list(item) for item in items]]}


def _written(value: RValue) -> Any:
    if value.type is RType.NULL:
        return None
    if value.notes.plain_rows is not None:
        value = value.with_attributes({"row.names": value.notes.plain_rows})
    if value.type is RType.LIST:
        bare, used = _list(value)
    elif value.type in _DTYPES or value.type is RType.CHARACTER:
        bare, used = _atomic(value)
    else:
        return as_json(value)  # Format 1 had no such values, so this matches nothing.
    left = [(name, _attribute(value, name)) for name in value.attributes if name not in used]
    return {"Attributed": [bare, _dict(left)]} if left else bare


def _attribute(value: RValue, name: str) -> Any:
    if name == "row.names" and has_automatic_rows(value):
        return _written(integers(np.arange(row_count(value)) + 1))
    return _written(value.attributes[name])


def _scalars(value: RValue, na: Any) -> list[Any]:
    def scalar(element: Any, is_missing: bool) -> Any:
        if value.type is not RType.DOUBLE:
            plain = bool(element) if value.type is RType.LOGICAL else element
            return na if is_missing else plain
        if math.isnan(element):
            return {"NA" if is_missing else "np.nan": None}
        return {"np.inf" if element > 0 else "-np.inf": None} if math.isinf(element) else element

    return list(map(scalar, value.elements.tolist(), value.missing))


def _array(cells: list[Any], dim: list[int], dtype: str) -> Any:
    if not cells:
        return {"np.zeros": [dim], "dtype": dtype}
    nested = np.fromiter(cells, object, len(cells)).reshape(dim, order="F").tolist()
    return {"np.array": [nested], "dtype": dtype}


def _index(labels: list[Any], dtype: str) -> Any:
    return {"pd.Index": [labels], "dtype": dtype}


def _is_bare(value: RValue, name: str) -> bool:
    return name in value.attributes and not value.attributes[name].attributes


def _atomic(value: RValue) -> tuple[Any, set[str]]:
    """Return the written value, and the attributes that it expresses."""
    dim = value.attribute("dim")
    has_na = value.type in _NULLABLE and bool(value.missing.any())
    if len(dim) > 1:
        # Under its mask, an NA was the integer that R stores, or else true.
        hidden = {RType.INTEGER: -(2**31), RType.LOGICAL: True}.get(value.type)
        array = _array(_scalars(value, hidden), dim, _DTYPES.get(value.type, "object"))
        if has_na:
            array = {"np.ma.masked_array": [array, _array(value.missing.tolist(), dim, "bool")]}
        return array, {"dim"}
    vector, used = _vector(value)
    if _is_bare(value, "names") and not dim:
        series = {"pd.Series": [vector, _index(value.attribute("names"), "object")], "name": None}
        if value.type is RType.CHARACTER:
            series["dtype"] = "object"  # type: ignore[assignment]
        return series, used | {"names"}
    if value.size == 1 and not used and (value.type is RType.DOUBLE or not value.missing[0]):
        return _scalars(value, None)[0], used
    if value.size == 1 and value.type is RType.LOGICAL:
        return {"pd.NA": None}, used
    return vector, used


def _vector(value: RValue) -> tuple[Any, set[str]]:
    levels = value.attribute("levels")
    is_factor = value.attribute("class") in (["factor"], ["ordered", "factor"])
    if is_factor and None not in levels and len(set(levels)) == len(levels):
        typed = value.attributes.get(CATEGORIES)
        categories = _index(levels, "str")
        if typed is not None:
            categories = _index(_scalars(typed, None), _DTYPES[typed.type])
        codes = (np.where(value.missing, 0, value.elements) - 1).tolist()
        factor = {"pd.Categorical.from_codes": [codes, categories, value.inherits("ordered")]}
        return factor, {"class", "levels", CATEGORIES}
    if value.type in _NULLABLE and value.missing.any():
        nullable = {"pd.array": [_scalars(value, {"pd.NA": None})], "dtype": _NULLABLE[value.type]}
        return nullable, set()
    return _array(_scalars(value, None), [value.size], _DTYPES.get(value.type, "object")), set()


def _rows(frame: RValue) -> Any:
    if has_automatic_rows(frame):
        return {"pd.RangeIndex": [0, row_count(frame), 1]}
    names = frame.attributes["row.names"]
    if names.type is RType.CHARACTER:
        return _index(names.data, "object")
    return _index((names.elements.astype(np.int64) - 1).tolist(), "int64")


def _frame(value: RValue) -> Any:
    """Return None unless every column is a plain vector or a factor."""
    names = value.attribute("names")
    are_unique = len(set(names)) == len(names)
    columns = []
    for name, column in zip(names if are_unique else range(len(names)), value.data, strict=True):
        if column.type not in _DTYPES and column.type is not RType.CHARACTER:
            return None
        vector, used = _vector(column)
        if not column.attributes.keys() <= used:
            return None
        if column.type is RType.CHARACTER:
            vector = {"pd.Series": [vector, _rows(value)], "name": name, "dtype": "object"}
        columns.append((name, vector))
    frame = {"pd.DataFrame": [_dict(columns), _rows(value)]}
    if are_unique:
        return frame
    return {"pd.DataFrame.set_axis": [frame, _index(names, "str")], "axis": 1}


def _list(value: RValue) -> tuple[Any, set[str]]:
    if value.is_frame and {"names", "row.names"} <= value.attributes.keys():
        frame = _frame(value)
        if frame is not None:
            is_plain = value.attribute("class") == ["data.frame"]
            return frame, {"names", "row.names", "class"} if is_plain else {"names", "row.names"}
    items = [_written(item) for item in value.data]
    names = value.attribute("names")
    if _is_bare(value, "names") and all(names) and len(set(names)) == len(names):
        return _dict(zip(names, items, strict=True)), {"names"}
    return {"tuple": [items]}, set()
