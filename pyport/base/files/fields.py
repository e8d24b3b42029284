"""Splits text into records, and those into fields. A record is a line, unless a quote goes on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyport.base.files.options import Dialect
from pyport.base.files.quoting import Quoting, Spans, find_quoting
from pyport.base.files.source import FileSource
from pyport.base.files.windows import find_where
from pyport.semantics.cells import NOWHERE, Bytes, Cells, count_before, is_any_of
from pyport.semantics.types import Bools, Ints


@dataclass(frozen=True)
class Fields:
    """Field i lies between the bytes `befores[i]` and `ends[i]`. The two may share their memory."""

    buffer: Bytes
    befores: Ints
    ends: Ints

    def __getitem__(self, which: slice | Ints) -> Cells:
        return self.cells_between(self.befores[which], self.ends[which])

    def cells_between(self, befores: Ints, ends: Ints) -> Cells:
        return Cells(self.buffer, np.add(befores, 1, dtype=np.int64), ends.astype(np.int64))


@dataclass(frozen=True)
class Records:
    """Record i has `counts[i]` fields, from field `firsts[i]` on. An empty line has one."""

    source: FileSource
    dialect: Dialect
    quoting: Quoting
    # Every field, with its quote marks.
    fields: Fields
    firsts: Ints
    counts: Ints
    # The position of the newline that ends each record.
    ends: Ints
    # The quotes that are not a whole field, and all marks but those around a whole field.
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
            first, second, third = cells.buffer.take(cells.starts + np.c_[:3], mode="clip")
            is_hollow = (cells.lengths > 2) & self.are_quoted(cells)
            is_hollow &= (second == first) & is_any_of(third, b" \t")
            if not is_hollow.any():
                break
            cells = Cells(cells.buffer, cells.starts + 2 * is_hollow, cells.ends).stripped()
        return cells

    def are_quoted(self, cells: Cells) -> Bools:
        """Say which of these fields start with a quote mark."""
        if not len(self.quoting.quotes.firsts):
            return np.zeros(len(cells), bool)
        is_quoted = is_any_of(cells.buffer.take(cells.starts), self.dialect.quotes)
        is_quoted &= cells.starts < cells.ends
        return is_quoted

    def unquoted(self, cells: Cells) -> Cells:
        """Leave out the quote marks of these fields, without a copy where that can be done."""
        is_whole = self.are_quoted(cells)
        if not len(self.inner_marks) or not len(cells):
            return self._trimmed(cells, is_whole)
        near = slice(*np.searchsorted(self.inner_marks, [cells.starts.min(), cells.ends.max()]))
        marks = self.inner_marks[near]
        next_marks = np.append(marks, len(cells.buffer))[np.searchsorted(marks, cells.starts)]
        trimmed = self._trimmed(cells, is_whole & (next_marks != cells.starts))
        return trimmed.without(marks) if (next_marks < cells.ends).any() else trimmed

    def _trimmed(self, cells: Cells, is_whole: Bools) -> Cells:
        """Leave out the marks of the quotes that are a whole field."""
        if not is_whole.any():
            return cells
        # Where blanks separate fields, the closing mark is already outside its field.
        ends = cells.ends - is_whole if self.dialect.sep else cells.ends
        return Cells(cells.buffer, cells.starts + is_whole, ends)

    def texts_of(self, record: int) -> list[str]:
        """Return the fields of one record, without the blanks around them."""
        first = self.firsts[record]
        cells = self.fields[first : first + self.counts[record]]
        return self.unquoted(self.stripped(cells)).texts()

    def select(self, rows: Ints, columns: Ints) -> Cells:
        """Return these fields column by column, with an empty cell where a record is too short."""
        if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
            counts = self.counts[rows[0] : rows[-1] + 1]
            if columns.max() < counts.min() == counts.max():
                return self._select_from_grid(rows, columns)
        wanted = (self.firsts[rows] + columns[:, None]).ravel()
        cells = self.fields[np.minimum(wanted, len(self.fields.ends) - 1)]
        is_absent = (self.counts[rows] <= columns[:, None]).ravel()
        cells.ends[is_absent] = cells.starts[is_absent]
        return cells

    def _select_from_grid(self, rows: Ints, columns: Ints) -> Cells:
        """Do as `select` in a third of the time, for rows of one length that follow each other."""
        first = self.firsts[rows[0]]
        grid = slice(first, first + len(rows) * self.counts[rows[0]])
        befores = self.fields.befores[grid].reshape(len(rows), -1).T[columns]
        ends = self.fields.ends[grid].reshape(len(rows), -1).T[columns]
        return self.fields.cells_between(befores.ravel(), ends.ravel())

    def are_empty(self, fields: Ints, strip: bool) -> Bools:
        cells = self.fields[fields]
        if strip:
            cells = self.stripped(cells)
        # Quotes around nothing are empty too.
        is_empty: Bools = self.unquoted(cells).lengths == 0
        return is_empty

    def are_blank(self, strip: bool) -> Bools:
        """Say which records have one field, and nothing in it."""
        is_blank: Bools = self.counts == 1
        is_blank[is_blank] = self.are_empty(self.firsts[is_blank], strip)
        return is_blank


class _Pieces(NamedTuple):
    """The fields, and each record's end and number of fields."""

    fields: Fields
    line_ends: Ints
    counts: Ints


def split(source: FileSource, dialect: Dialect) -> Records:
    buffer = np.frombuffer(source.data, np.uint8)
    quoting = find_quoting(source.data, dialect)
    if dialect.sep:
        pieces = _split_at_separator(buffer, quoting, dialect.sep)
    else:
        pieces = _split_at_blanks(buffer, quoting)

    partial = _partial_quotes(buffer, quoting.quotes, dialect)
    unclosed = quoting.quotes.firsts[-1:] if quoting.is_unclosed else NOWHERE
    inner_marks = np.unique(np.concatenate([*partial, quoting.escapes, unclosed]))
    return Records(
        source=source,
        dialect=dialect,
        quoting=quoting,
        fields=pieces.fields,
        firsts=np.cumsum(pieces.counts, dtype=pieces.counts.dtype) - pieces.counts,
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
    def is_end(window: slice) -> Bools:
        found = is_any_of(buffer[window], sep + b"\n")
        for spans in (quoting.quotes, quoting.comments):
            if len(spans.firsts):
                found &= ~spans.covered(window)
        found[-1] |= window.stop == len(buffer)
        return found

    borders = np.insert(find_where(is_end, len(buffer)), 0, -1)
    ends = borders[1:]
    last_fields = find_where(lambda some: buffer.take(ends[some]) == ord("\n"), len(ends))
    line_ends = ends[last_fields]
    if len(quoting.comments.firsts):
        ends = ends.copy()
        ends[count_before(ends, quoting.comments.firsts)] = quoting.comments.firsts
    counts = np.diff(last_fields, prepend=borders[0])
    return _Pieces(Fields(buffer, borders[:-1], ends), line_ends, counts)


def _split_at_blanks(buffer: Bytes, quoting: Quoting) -> _Pieces:
    quotes = quoting.quotes
    # A closing quote ends its field even where no blank follows.
    closers = Spans(quotes.lasts, quotes.lasts)

    def is_edge(window: slice) -> Bools:
        # The byte before the window says whether a field is under way.
        wider = slice(max(window.start - 1, 0), window.stop)
        is_gap = is_any_of(buffer[wider], b" \t\n")
        if len(quoting.comments.firsts):
            is_gap |= quoting.comments.covered(wider)
        if len(quotes.firsts):
            is_gap &= ~quotes.covered(wider)
            is_gap |= closers.covered(wider)
        return np.diff(is_gap, prepend=True)[window.start - wider.start :]

    def is_line_end(window: slice) -> Bools:
        found: Bools = buffer[window] == ord("\n")
        if len(quotes.firsts):
            found &= ~quotes.covered(window)
        found[-1] |= window.stop == len(buffer)
        return found

    edges = find_where(is_edge, len(buffer))
    line_ends = find_where(is_line_end, len(buffer))
    # A field that ends at a newline has only its first edge before it.
    fields_before = (count_before(edges, line_ends) + 1) // 2
    befores = edges[0::2]
    befores -= 1
    ends = edges[1::2]

    # Give each line without a field an empty one.
    counts = np.diff(fields_before, prepend=0).astype(edges.dtype)
    is_blank = counts == 0
    if is_blank.any():
        befores = np.insert(befores, fields_before[is_blank], line_ends[is_blank] - 1)
        ends = np.insert(ends, fields_before[is_blank], line_ends[is_blank])
    return _Pieces(Fields(buffer, befores, ends), line_ends, counts + is_blank)
