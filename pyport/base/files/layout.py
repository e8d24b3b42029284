"""Decides which record is the header, how many columns there are, and which records are rows."""

import warnings
from dataclasses import dataclass

import numpy as np

from pyport.base.files.fields import Records
from pyport.base.files.options import ColumnClass, ReadOptions
from pyport.semantics.names import make_names
from pyport.semantics.types import Bools, Ints

# R settles the number of columns from this many lines.
HEAD_LINES = 5


@dataclass(frozen=True)
class FileLayout:
    """`header`, `rows` and `head` are positions of records. `names` has one for every column."""

    header: int | None
    rows: Ints
    names: list[str]
    classes: list[ColumnClass]
    # Whether the header has no name for the first column, which then holds row names.
    has_labels: bool
    # The records that set the number of columns.
    head: Ints


def find_head(records: Records, options: ReadOptions) -> Ints:
    """Return the first few records that are not empty. One with only blanks is not empty here."""
    size = HEAD_LINES
    if options.nrows is not None:
        size = min(size, options.nrows + bool(options.header))
    starts = np.insert(records.ends[:-1] + 1, 0, 0)
    is_written = (starts < records.ends) & ~np.isin(starts, records.quoting.comments.firsts)
    if options.blank_lines_skip:
        return np.flatnonzero(is_written)[:size].copy()
    count = len(starts)
    if not is_written[-1] and not records.source.is_terminated:
        count -= 1
    return np.arange(min(size, count))


def find_layout(records: Records, head: Ints, options: ReadOptions) -> FileLayout:
    counts = _count_head(records, head, options)
    named = sum(counts[:1]) if options.col_names is None else len(options.col_names)
    width = max([named, *counts[1:]])
    is_all_empty = len(head) > 0 and records.ends[head[-1]] == len(head) - 1
    if not width or is_all_empty:
        raise ValueError(f"{records.source.name} must have a line to read, but starts with none.")

    lacks_one_name = width == named + 1
    has_header = lacks_one_name if options.header is None else options.header
    header = int(head[0]) if has_header and len(head) else None
    has_labels = header is not None and lacks_one_name
    if header is not None and not counts[0] and options.col_names is None:
        raise ValueError(
            f"{records.source.name} must start with its header, but line {records.line_of(header)} "
            f"holds no names; pass skip={records.line_of(header)}."
        )

    names = _name_columns(records, header, width, options)
    if options.check_names:
        names = make_names(names)
    if has_labels:
        names = ["row.names", *names]
    classes = _classify(names, options)
    rows = _find_rows(records, head, header, classes[0], options)
    return FileLayout(header, rows, names, classes, has_labels, head)


def _count_head(records: Records, head: Ints, options: ReadOptions) -> list[int]:
    """Count the fields of each record of the head, of which a blank one has none."""
    counts = records.counts[head]
    if options.blank_lines_skip and (counts == 1).any():
        is_empty = records.are_empty(records.firsts[head], options.strip_white)
        # The first line may be the header, whose blanks R always strips.
        is_empty[:1] = records.are_empty(records.firsts[head[:1]], strip=True)
        counts[is_empty & (counts == 1)] = 0
    return [int(count) for count in counts]


def _name_columns(
    records: Records, header: int | None, width: int, options: ReadOptions
) -> list[str]:
    if options.col_names is not None:
        return options.col_names
    if header is not None:
        return records.texts_of(header)
    return [f"V{number}" for number in range(1, width + 1)]


def _classify(names: list[str], options: ReadOptions) -> list[ColumnClass]:
    given = options.col_classes
    if isinstance(given, list):
        if len(given) > len(names):
            raise ValueError(
                f"col_classes must have at most {len(names)} classes, one for each column, "
                f"not {len(given)}."
            )
        return [given[column % len(given)] for column in range(len(names))]
    classes = [ColumnClass.GUESS] * len(names)
    for column, name in find_columns("col_classes", list(given), names).items():
        classes[column] = given[name]
    return classes


def find_columns(argument: str, wanted: list[str], names: list[str]) -> dict[int, str]:
    """Find the first column with each wanted name. As R does, warn of those that none has."""
    places = {name: column for column, name in reversed(list(enumerate(names)))}
    for name in wanted:
        if name not in places:
            warnings.warn(f"{argument} names {name!r}, which is no column.", stacklevel=2)
    return {places[name]: name for name in wanted if name in places}


def _find_rows(
    records: Records, head: Ints, header: int | None, first_class: ColumnClass, options: ReadOptions
) -> Ints:
    if not len(head):
        return head
    is_blank = records.are_blank(ignores_blanks(first_class, options))
    is_row: Bools = ~is_blank if options.blank_lines_skip else np.ones_like(is_blank)
    if not records.source.is_terminated and len(is_row) - 1 not in head:
        # Without its newline, a blank line at the end is no line.
        is_row[-1] &= ~is_blank[-1]
    if header is not None:
        is_row[: header + 1] = False
    # R takes nrows = 0 for no limit.
    return np.flatnonzero(is_row)[: options.nrows or None].astype(records.ends.dtype)


def ignores_blanks(column_class: ColumnClass, options: ReadOptions) -> bool:
    """Say whether a field of only blanks is empty in a column of this class."""
    return options.strip_white or column_class.is_bare or column_class is ColumnClass.DROP
