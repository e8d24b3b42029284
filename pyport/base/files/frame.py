"""Reads a text into a data frame, step by step, and labels its rows."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.base.files.columns import ColumnReader
from pyport.base.files.fields import Records, split
from pyport.base.files.layout import HEAD_LINES, FileLayout, find_columns, find_head, find_layout
from pyport.base.files.misreads import check_table
from pyport.base.files.options import ReadOptions, as_list
from pyport.base.files.source import FileSource
from pyport.semantics.coercion import as_text
from pyport.semantics.missing import is_na
from pyport.semantics.types import Vector
from pyport.validation.scalars import as_integer

_FIRST_BYTES = 2**16


def read_frame(source: FileSource, options: ReadOptions) -> pd.DataFrame:
    records = _split_enough(source, options)
    layout = find_layout(records, find_head(records, options), options)
    check_table(records, layout, options)
    columns = ColumnReader(records, layout, options).read(_resolve_as_is(layout, options))
    index = _take_row_names(columns, records, layout, options)
    frame = pd.DataFrame(columns, pd.RangeIndex(len(layout.rows)), copy=False)
    frame.columns = pd.Index([layout.names[position] for position in columns], dtype=str)
    if index is not None:
        frame.index = index
    return frame


def _split_enough(source: FileSource, options: ReadOptions) -> Records:
    """Split the whole text, or as little as is sure to hold `nrows` rows."""
    size = _FIRST_BYTES
    while options.nrows and size < len(source.data):
        start = FileSource.of(source.name, source.data[:size], source.skipped)
        records = split(start, options.dialect)
        # One record may be the header, and the last is cut short.
        if np.count_nonzero(~records.are_blank(strip=True)) > options.nrows + HEAD_LINES:
            return records
        size *= 4
    return split(source, options.dialect)


def _resolve_as_is(layout: FileLayout, options: ReadOptions) -> list[bool]:
    """Say for each column whether its text stays text."""
    given = options.as_is
    columns = range(len(layout.names))
    if given and all(isinstance(each, (bool, np.bool_)) for each in given):
        return [bool(given[column % len(given)]) for column in columns]
    if all(isinstance(each, str) for each in given):
        chosen = set(find_columns("as_is", given, layout.names))
    else:
        chosen = {as_integer("as_is", each, 0, columns[-1], "the last column") for each in given}
    return [column in chosen for column in columns]


def _take_row_names(
    columns: dict[int, Vector], records: Records, layout: FileLayout, options: ReadOptions
) -> "pd.Index[Any] | None":
    """Return the row names if there are any, and remove from `columns` the one that held them."""
    if options.row_names is None or (options.row_names is ... and not layout.has_labels):
        return None
    given = [0] if options.row_names is ... else as_list(options.row_names)
    if len(given) == 1:
        position = _find_label_column(given[0], layout)
        if position not in columns:
            raise ValueError(f"col_classes must keep column {position}, which holds the row names.")
        labels = _as_labels(columns.pop(position))
    elif not all(isinstance(label, str) for label in given):
        raise ValueError(f"row_names must be one column or strings, not {options.row_names!r}.")
    elif len(given) != len(layout.rows):
        raise ValueError(f"row_names must name all {len(layout.rows)} rows, not {len(given)}.")
    else:
        labels = given
    index: pd.Index[Any] = pd.Index(labels, dtype=str)
    _check_row_names(index, records, layout, options)
    return index


def _find_label_column(column: Any, layout: FileLayout) -> int:
    if not isinstance(column, str):
        return as_integer("row_names", column, 0, len(layout.names) - 1, "the last column")
    if layout.names.count(column) != 1:
        raise ValueError(
            f"row_names must be the name of one column, but {layout.names.count(column)} "
            f"are called {column!r}."
        )
    return layout.names.index(column)


def _as_labels(column: Vector) -> Any:
    """Write a column as `rownames` shows it. As numbers, the labels would pass for positions."""
    values = pd.Series(column)
    if pd.api.types.is_string_dtype(values.dtype):
        return values.array
    if values.dtype == complex:
        raise ValueError("row_names must not be a column of complex numbers; set its col_classes.")
    is_missing = is_na(values.to_numpy()) if values.dtype == float else values.isna()
    pairs = zip(values.tolist(), is_missing, strict=True)
    return [None if missing else as_text(value) for value, missing in pairs]


def _check_row_names(
    index: "pd.Index[Any]", records: Records, layout: FileLayout, options: ReadOptions
) -> None:
    is_wrong = index.isna() | index.duplicated()
    if not is_wrong.any():
        return
    row = int(is_wrong.argmax())
    fault = "has none" if pd.isna(index[row]) else f"repeats {index[row]!r}"
    if options.row_names is ...:
        fault += "; its header has one field too few, which makes the first column row names"
    raise ValueError(
        f"{records.source.name} must have a different name for each row, "
        f"but line {records.line_of(layout.rows[row])} {fault}."
    )
