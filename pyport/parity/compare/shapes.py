"""Puts the same cells into another container, since R and Python hold one answer differently."""

import math

import numpy as np
import pandas as pd

from pyport.parity.values.rvalue import (
    CATEGORIES,
    NA_INTEGER,
    NULL,
    RType,
    RValue,
    automatic_rows,
    has_automatic_rows,
    integers,
    row_count,
    strings,
)
from pyport.parity.values.to_r import for_comparison
from pyport.semantics.missing import NA

# These say what the elements are, and so go with any part of a vector.
_OF_ELEMENTS = {"class", "levels", "tzone", "units", CATEGORIES}
_ELEMENT_CLASSES = {"factor", "Date", "POSIXct", "difftime", "integer64"}


def shape_of(value: RValue) -> list[int]:
    if value.is_frame:
        return [row_count(value), value.size]
    return value.attribute("dim") or [value.size]


def take(vector: RValue, positions: np.ndarray | slice) -> RValue:
    """Return some elements, without labels or shape."""
    attributes = {}
    if _ELEMENT_CLASSES.intersection(vector.attribute("class")):
        attributes = {name: x for name, x in vector.attributes.items() if name in _OF_ELEMENTS}
    part = RValue.of(vector.type, vector.elements[positions], **attributes)
    return part.with_notes(is_naive=vector.notes.is_naive)


def items_of(value: RValue) -> list[RValue]:
    """Return a list's items, a matrix's columns or a vector's elements."""
    shape = shape_of(value)
    if value.type is RType.LIST and (value.is_frame or len(shape) != 2):
        return list(value.data)
    rows, count = shape if len(shape) == 2 else (1, value.size)
    return [take(value, slice(j * rows, (j + 1) * rows)) for j in range(count)]


def transposed(matrix: RValue) -> RValue:
    rows, columns = shape_of(matrix)
    cells = np.arange(matrix.size).reshape(columns, rows).ravel("F")
    attributes = {"dim": integers([columns, rows])}
    if "dimnames" in matrix.attributes:
        attributes["dimnames"] = RValue.of(RType.LIST, matrix.attributes["dimnames"].data[::-1])
    return take(matrix, cells).with_attributes(attributes)


def unstacked(series: RValue, rank: int) -> RValue:
    """Make an array of a Series whose index has `rank` levels and holds each cell just once."""
    if len(series.notes.axes) != 1 or series.notes.axes[0].nlevels != rank:
        return series
    index = series.notes.axes[0]
    keys = [index.get_level_values(level) for level in range(rank)]
    axes = tuple(key.unique() for key in keys)
    shape = [len(axis) for axis in axes]
    if math.prod(shape) != series.size or not index.is_unique or not series.size:
        return series
    subscripts = [axis.get_indexer(key) for axis, key in zip(axes, keys, strict=True)]
    cells = np.ravel_multi_index(subscripts, shape, order="F").argsort()
    return take(series, cells).with_attributes({"dim": integers(shape)}).with_notes(axes=axes)


def as_columns(table: RValue) -> RValue:
    """Return a matrix or a data frame as a list of columns, each labelled with the rows' labels."""
    frame = table if table.is_frame else as_frame(table)
    columns = frame.data
    if frame.notes.axes:
        columns = [column.with_notes(axes=frame.notes.axes[:1]) for column in columns]
    elif not has_automatic_rows(frame):
        names = strings(map(str, frame.attribute("row.names")))
        columns = [column.with_attributes({"names": names}) for column in columns]
    listed = frame._replace(data=columns).without_attributes("class", "row.names")
    return listed.with_notes(axes=frame.notes.axes[1:], is_unordered=True)


def unfactored(value: RValue) -> RValue:
    if not value.inherits("factor"):
        return value
    labels = np.array([None, *value.attribute("levels")], object)
    return RValue.of(RType.CHARACTER, labels[np.where(value.missing, 0, value.elements)])


def as_matrix(frame: RValue) -> RValue | None:
    """Return a data frame's cells as a matrix, or None if its columns are of several kinds."""
    columns = [unfactored(column) for column in frame.data]
    types = {column.type for column in columns}
    classes = {tuple(column.attribute("class")) for column in columns}
    if any(column.size != row_count(frame) for column in columns) or len(classes) != 1:
        return None
    if types == {RType.INTEGER, RType.DOUBLE}:
        cells = [np.where(x.missing, NA, x.elements) for x in columns]
        matrix = RValue.of(RType.DOUBLE, np.concatenate(cells))
    elif len(types) == 1 and types.isdisjoint({RType.LIST, RType.OPAQUE}):
        cells = [column.elements for column in columns]
        matrix = RValue.of(types.pop(), np.concatenate(cells), **columns[0].attributes)
    else:
        return None
    rows = NULL if has_automatic_rows(frame) else frame.attributes["row.names"]
    dimnames = RValue.of(RType.LIST, [rows, frame.attributes.get("names", NULL)])
    matrix = matrix.with_attributes({"dim": integers(shape_of(frame)), "dimnames": dimnames})
    return matrix._replace(notes=frame.notes._replace(is_naive=columns[0].notes.is_naive))


def as_frame(matrix: RValue) -> RValue:
    rows, _ = shape_of(matrix)
    attributes = {"class": strings(["data.frame"]), "row.names": automatic_rows(rows)}
    if "dimnames" in matrix.attributes:
        labels = zip(("row.names", "names"), matrix.attributes["dimnames"].data, strict=True)
        attributes |= {name: each for name, each in labels if each.size}
    return RValue(RType.LIST, items_of(matrix), attributes, matrix.notes)


def with_index_as_columns(frame: RValue, wanted: set[str]) -> RValue:
    """Move the keys that `groupby` leaves in the index to the front, if R has them as columns."""
    if not frame.notes.axes:
        return frame
    index = frame.notes.axes[0]
    keys = [str(name).replace("_", ".") for name in index.names]
    own = {str(name).replace("_", ".") for name in frame.attribute("names")}
    if not set(keys) <= wanted - own:
        return frame
    columns = [for_comparison(index.get_level_values(i)) for i in range(index.nlevels)]
    names = [*map(str, index.names), *frame.attribute("names")]
    widened = RValue(RType.LIST, columns + frame.data, frame.attributes | {"names": strings(names)})
    return widened.with_notes(axes=(pd.RangeIndex(len(index)), pd.Index(names)))


def column_as_frame(series: RValue) -> RValue:
    """Return a Series as a data frame of one column, whose name is empty."""
    attributes = {
        "names": strings([""]),
        "class": strings(["data.frame"]),
        "row.names": integers([NA_INTEGER, -series.size]),
    }
    frame = RValue(RType.LIST, [series.with_notes(axes=())], attributes)
    return frame.with_notes(axes=(series.notes.axes[0], pd.RangeIndex(1)))
