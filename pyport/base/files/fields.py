"""Splits text into records, and those into fields. A record is a line, unless a quote goes on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyport.base.files.options import Dialect
from pyport.base.files.quoting import Quoting, Spans, find_quoting
from pyport.base.files.source import FileSource
from pyport.semantics.cells import ERASED, Bytes, Cells, is_any_of
from pyport.semantics.types import Bools, Ints


@dataclass(frozen=True)
class Records:
    """Record i has `counts[i]` fields, from field `firsts[i]` on. An empty line has one."""

    source: FileSource
    dialect: Dialect
    # The source's data, which here always ends in a newline.
    text: bytes
    quoting: Quoting
    # Every field, with its quote marks erased but still in place.
    fields: Cells
    firsts: Ints
    counts: Ints
    # The position of the newline that ends each record.
    ends: Ints
    # The quotes that are not a whole field, and the erased marks that are not at a field's edge.
    partial_quotes: Spans
    inner_marks: Ints

    def start_of(self, record: int) -> int:
        return int(self.ends[record - 1]) + 1 if record else 0

    def line_of(self, record: int) -> int:
        return self.source.line_at(self.start_of(record))

    def stripped(self, cells: Cells) -> Cells:
        """Leave out the blanks around these fields, but not those inside quotes."""
        if not self.dialect.sep:
            return cells
        cells = cells.stripped()
        while len(self.inner_marks):
            # After quotes around nothing, blanks are still at the start of the field.
            is_hollow = cells.lengths > 2
            for offset, wanted in enumerate((bytes([ERASED]), bytes([ERASED]), b" \t")):
                is_hollow &= is_any_of(
                    cells.buffer.take(cells.starts + offset, mode="clip"), wanted
                )
            if not is_hollow.any():
                break
            cells = Cells(cells.buffer, cells.starts + 2 * is_hollow, cells.ends).stripped()
        return cells

    def unquoted(self, cells: Cells) -> Cells:
        """Leave out the quote marks of these fields, without a copy where that can be done."""
        if len(self.inner_marks):
            before, through = np.searchsorted(self.inner_marks, [cells.starts, cells.ends])
            if (before < through).any():
                return cells.unquoted()
        if not len(self.quoting.quotes.firsts):
            return cells
        is_quoted = cells.buffer.take(cells.starts) == ERASED
        if not is_quoted.any():
            return cells
        is_quoted &= cells.starts < cells.ends
        # Where blanks separate fields, the closing mark is already outside its field.
        ends = cells.ends - is_quoted if self.dialect.sep else cells.ends
        return Cells(cells.buffer, cells.starts + is_quoted, ends)

    def texts_of(self, record: int) -> list[str]:
        """Return the fields of one record, without the blanks around them."""
        first = self.firsts[record]
        return self.stripped(self.fields[first : first + self.counts[record]]).unquoted().texts()

    def select(self, rows: Ints, columns: Ints) -> Cells:
        """Return these fields column by column, with an empty cell where a record is too short."""
        if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
            counts = self.counts[rows[0] : rows[-1] + 1]
            if columns.max() < counts.min() == counts.max():
                return self._select_from_grid(rows, columns)
        wanted = (self.firsts[rows] + columns[:, None]).ravel()
        starts = self.fields.starts.take(wanted, mode="clip")
        ends = self.fields.ends.take(wanted, mode="clip")
        is_absent = (self.counts[rows] <= columns[:, None]).ravel()
        ends[is_absent] = starts[is_absent]
        return Cells(self.fields.buffer, starts, ends)

    def _select_from_grid(self, rows: Ints, columns: Ints) -> Cells:
        """Do as `select` in a third of the time, for rows of one length that follow each other."""
        first = self.firsts[rows[0]]
        grid = self.fields[first : first + len(rows) * self.counts[rows[0]]]
        starts = grid.starts.reshape(len(rows), -1).T[columns]
        ends = grid.ends.reshape(len(rows), -1).T[columns]
        return Cells(grid.buffer, starts.ravel(), ends.ravel())

    def are_empty(self, fields: Ints, strip: bool) -> Bools:
        cells = self.fields[fields]
        if strip:
            cells = self.stripped(cells)
        is_empty: Bools = cells.lengths == 0
        # Quotes around nothing are empty too.
        quoted = np.flatnonzero(cells.buffer[cells.starts] == ERASED)
        is_empty[quoted] = cells[quoted].unquoted().lengths == 0
        return is_empty

    def are_blank(self, strip: bool) -> Bools:
        """Say which records have one field, and nothing in it."""
        is_blank: Bools = self.counts == 1
        is_blank[is_blank] = self.are_empty(self.firsts[is_blank], strip)
        return is_blank


class _Pieces(NamedTuple):
    """Where each field starts and ends, and each record's end and number of fields."""

    starts: Ints
    ends: Ints
    line_ends: Ints
    counts: Ints


def split(source: FileSource, dialect: Dialect) -> Records:
    data = source.data if source.data.endswith(b"\n") else source.data + b"\n"
    buffer = np.frombuffer(data, np.uint8)
    quoting = find_quoting(data, dialect)
    if dialect.sep:
        pieces = _split_at_separator(buffer, quoting, dialect.sep)
    else:
        pieces = _split_at_blanks(buffer, quoting)

    partial = _partial_quotes(buffer, quoting.quotes, dialect)
    inner_marks = np.sort(np.concatenate([*partial, quoting.escapes]))
    if len(quoting.quotes.firsts):
        buffer = buffer.copy()
        for marks in (*quoting.quotes, quoting.escapes):
            buffer[marks] = ERASED
    return Records(
        source=source,
        dialect=dialect,
        text=data,
        quoting=quoting,
        fields=Cells(buffer, pieces.starts, pieces.ends),
        firsts=np.cumsum(pieces.counts) - pieces.counts,
        counts=pieces.counts,
        ends=pieces.line_ends,
        partial_quotes=partial,
        inner_marks=inner_marks,
    )


def _partial_quotes(buffer: Bytes, quotes: Spans, dialect: Dialect) -> Spans:
    borders = (dialect.sep or b" \t") + b"\n" + dialect.comment
    is_whole = is_any_of(buffer[quotes.firsts - 1], borders)
    is_whole &= is_any_of(buffer.take(quotes.lasts + 1, mode="clip"), borders)
    return Spans(quotes.firsts[~is_whole], quotes.lasts[~is_whole])


def _split_at_separator(buffer: Bytes, quoting: Quoting, sep: bytes) -> _Pieces:
    is_end = is_any_of(buffer, sep + b"\n")
    for spans in (quoting.quotes, quoting.comments):
        if len(spans.firsts):
            is_end &= ~spans.covered(len(buffer))
    is_end[-1] = True
    ends = np.flatnonzero(is_end)
    starts = np.empty_like(ends)
    starts[0] = 0
    np.add(ends[:-1], 1, out=starts[1:])
    last_fields = np.flatnonzero(buffer.take(ends) == ord("\n"))
    line_ends = ends[last_fields]
    ends[np.searchsorted(ends, quoting.comments.firsts)] = quoting.comments.firsts
    return _Pieces(starts, ends, line_ends, np.diff(last_fields, prepend=-1))


def _split_at_blanks(buffer: Bytes, quoting: Quoting) -> _Pieces:
    is_line_end = buffer == ord("\n")
    is_gap = is_line_end | is_any_of(buffer, b" \t")
    if len(quoting.comments.firsts):
        is_gap |= quoting.comments.covered(len(buffer))
    if len(quoting.quotes.firsts):
        is_unquoted = ~quoting.quotes.covered(len(buffer))
        is_line_end &= is_unquoted
        is_line_end[-1] = True
        is_gap &= is_unquoted
        # A closing quote ends its field even where no blank follows.
        is_gap[quoting.quotes.lasts] = True
    edges = np.flatnonzero(np.diff(is_gap, prepend=True))
    starts = edges[0::2].copy()
    ends = edges[1::2].copy()
    line_ends = np.flatnonzero(is_line_end)

    # Give each line without a field an empty one.
    fields_before = np.searchsorted(starts, line_ends)
    counts = np.diff(fields_before, prepend=0)
    is_blank = counts == 0
    if is_blank.any():
        starts = np.insert(starts, fields_before[is_blank], line_ends[is_blank])
        ends = np.insert(ends, fields_before[is_blank], line_ends[is_blank])
    return _Pieces(starts, ends, line_ends, counts + is_blank)
