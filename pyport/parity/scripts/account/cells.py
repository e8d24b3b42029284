"""The cells and labels of a displayed value, in the order in which one reads them."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.parity.adapters import printed_parts
from pyport.parity.compare.labels import axes_of, texts_of
from pyport.parity.compare.paths import Path
from pyport.parity.compare.shapes import items_of, shape_of, unfactored
from pyport.parity.values.from_r import from_r
from pyport.parity.values.rvalue import RType, RValue

# The print methods of these classes show nothing but the cells and their labels.
_PLAIN = {
    "data.frame", "tbl_df", "tbl", "spec_tbl_df", "grouped_df", "rowwise_df", "data.table", "AsIs",
    "table", "xtabs", "matrix", "array", "factor", "ordered", "Date", "POSIXct", "POSIXt", "ts",
    "difftime", "noquote", "list",
}  # fmt: skip


class DisplayedCell(NamedTuple):
    """`content` is a number, or text. With an `axis`, it only labels the cells that follow."""

    content: float | str
    label: str = ""
    path: Path = ()
    axis: Path = ()


def is_plain(value: RValue) -> bool:
    """Say whether its display is known from its cells, or from the parts that its adapter names."""
    if printed_parts(value) is not None or value.type is RType.OPAQUE:
        return True
    if value.notes.is_object or value.notes.is_model or not {*value.attribute("class")} <= _PLAIN:
        return False
    return value.type is not RType.LIST or all(map(is_plain, value.data))


def cells_of(value: RValue, label: str = "", path: Path = ()) -> Iterator[DisplayedCell]:
    parts = printed_parts(value)
    if parts is not None:
        # What an object prints as blank is NA among its parts.
        yield from (cell for cell in cells_of(parts, label, path) if cell.content != "NA")
    elif value.is_frame or len(shape_of(value)) == 2:
        yield from _table_cells(value, path)
    elif value.type is RType.LIST:
        for i, (name, item) in enumerate(zip(_labels(value, 0), value.data, strict=True)):
            yield DisplayedCell(name, axis=(*path, 0))
            yield from cells_of(item, name or label, (*path, name or i))
    elif value.type is not RType.OPAQUE:
        names = _labels(value, 0) if len(shape_of(value)) == 1 else [""] * value.size
        for name, content in zip(names, contents_of(value), strict=True):
            yield DisplayedCell(name, axis=(*path, 0))
            yield DisplayedCell(content, name or label, (*path, name))


def _table_cells(table: RValue, path: Path) -> Iterator[DisplayedCell]:
    names = _labels(table, 1)
    columns = list(map(contents_of, items_of(table)))
    yield from (DisplayedCell(name, axis=(*path, 1)) for name in names)
    for i, row_name in enumerate(_labels(table, 0)):
        yield DisplayedCell(row_name, axis=(*path, 0))
        for name, column in zip(names, columns, strict=True):
            yield DisplayedCell(column[i], f"{row_name} {name}", (*path, name))


def _labels(value: RValue, axis: int) -> list[str]:
    count = shape_of(value)[axis]
    labels, _, are_rows = axes_of(value)[axis]
    if labels is None or len(labels) != count or (are_rows and labels.dtype.kind in "iu"):
        return [""] * count
    return [text or "" for text in texts_of(labels)]


def contents_of(vector: RValue) -> list[Any]:
    """Return a vector's finite numbers as they are, and its other elements as text."""
    if vector.type is RType.LIST:
        return [" ".join(str(x.content) for x in cells_of(item)) for item in vector.data]
    if vector.inherits("Date") or vector.inherits("POSIXct"):
        times = pd.Series(np.ravel(from_r(vector.without_attributes("names", "dim", "dimnames"))))
        return ["NA" if pd.isna(x) else str(x)[:19].removesuffix(" 00:00:00") for x in times]
    vector = unfactored(vector)
    contents = []
    for element, is_missing in zip(vector.elements.tolist(), vector.missing.tolist(), strict=True):
        if is_missing:
            contents.append("NA")
        elif vector.type is RType.LOGICAL:
            contents.append(str(bool(element)))
        elif vector.type in (RType.INTEGER, RType.DOUBLE) and math.isfinite(element):
            contents.append(element)
        else:
            contents.append(str(element))
    return contents
