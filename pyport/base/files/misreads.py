"""Refuses a file that is not the table it was said to be.

R stops at some of these too. At the others it goes on, and loses, invents or shifts data.
"""

import re
import warnings
from typing import NoReturn

import numpy as np

from pyport.base.files.errors import MisreadError
from pyport.base.files.fields import Records
from pyport.base.files.layout import HEAD_LINES, FileLayout, ignores_blanks
from pyport.base.files.options import ReadOptions
from pyport.base.files.windows import find_any_of
from pyport.semantics.cells import Cells, count_before
from pyport.semantics.decimals import Kind, parse_decimals
from pyport.semantics.types import Bools, Ints

_SEPARATORS = {";": "semicolons", "\t": "tabs", ",": "commas", "|": "bars"}
_SPREADSHEET_ERROR = re.compile(rb"#(N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)")
# A title is looked for, and its evidence weighed, in this many rows.
_TITLE_ROWS = 50


def check_table(records: Records, layout: FileLayout, options: ReadOptions) -> None:
    """Run every check, those first whose faults would cause the others'."""
    last = len(records.ends) - 1
    if len(layout.rows) == options.nrows and options.nrows:
        last = max(layout.rows[-1], layout.head[-1])
    stop = int(records.ends[last])
    _check_quotes(records, layout, stop, options)
    _check_comments(records, stop)
    if not len(layout.head):
        return
    _check_separator(records, layout, options)
    _check_title(records, layout, options)
    _check_names(records, layout, options)
    _check_labels(records, layout, options)
    _check_row_lengths(records, layout, options)
    _check_quoted_blanks(records, layout, stop, options)


def _refuse(records: Records, rule: str, position: int, fault: str, advice: str) -> NoReturn:
    """Raise an error about the line that holds the byte at `position`."""
    source = records.source
    problem = f"{source.name} must {rule}, but line {source.line_at(position)} {fault}"
    raise MisreadError(problem, advice)


def _fields(count: int) -> str:
    return "1 field" if count == 1 else f"{count} fields"


def _check_quotes(records: Records, layout: FileLayout, stop: int, options: ReadOptions) -> None:
    """Refuse a quote that is never closed, or only by a mark that was meant for something else."""
    is_read = records.partial_quotes.firsts < stop
    firsts = records.partial_quotes.firsts[is_read]
    lasts = records.partial_quotes.lasts[is_read]
    unclosed = firsts[_are_stray(records, layout, firsts, lasts, options)].tolist()
    if records.quoting.is_unclosed and stop == records.ends[-1]:
        unclosed.append(records.quoting.quotes.firsts[-1])
    if unclosed:
        mark = chr(records.source.data[unclosed[0]])
        rule = "close each quote in the field that opens it"
        advice = "if that mark is plain text, leave it out of quote"
        _refuse(records, rule, unclosed[0], f"opens one with {mark} and does not", advice)

    if not options.dialect.sep:
        written = records.fields.buffer
        doubled = lasts[written[lasts] == written[lasts + 1]]
        if len(doubled):
            rule = "put a backslash before a quote mark inside quotes when sep is ''"
            _refuse(records, rule, doubled[0], "doubles one", "pass its sep, such as ' '")


def _are_stray(
    records: Records, layout: FileLayout, firsts: Ints, lasts: Ints, options: ReadOptions
) -> Bools:
    """Say which of these quotes are part of a field only, and swallow a line or a field."""
    if not len(firsts):
        return np.zeros(0, bool)
    buffer = records.fields.buffer
    if options.dialect.sep:
        around = records.fields[count_before(records.fields.ends, firsts)].stripped()
        is_partial = (around.starts < firsts) | (around.ends > lasts + 1)
    else:
        is_partial = np.ones(len(firsts), bool)
    if not is_partial.any():
        return is_partial

    def hold(character: bytes) -> Bools:
        places = find_any_of(buffer, character)
        return np.searchsorted(places, firsts) < np.searchsorted(places, lasts)

    swallows = hold(b"\n")
    if options.dialect.sep:
        is_short = records.counts[np.searchsorted(records.ends, firsts)] < len(layout.names)
        is_row = firsts > (-1 if layout.header is None else records.ends[layout.header])
        swallows |= hold(options.dialect.sep) & is_short & is_row
    return is_partial & swallows


def _check_comments(records: Records, stop: int) -> None:
    """Refuse to drop the rest of a row for a spreadsheet's #N/A."""
    comments = records.quoting.comments.firsts
    if not len(comments):
        return
    errors = list(_SPREADSHEET_ERROR.finditer(records.source.data, 0, stop))
    is_comment = np.isin([error.start() for error in errors], comments)
    if is_comment.any():
        error = errors[is_comment.argmax()]
        rule = "have no value that starts a comment"
        advice = "pass comment_char='' and name the value in na_strings"
        _refuse(records, rule, error.start(), f"has {error[0].decode()}", advice)


def _check_separator(records: Records, layout: FileLayout, options: ReadOptions) -> None:
    """Refuse a first line of one field, where another separator divides the first lines."""
    sep = options.dialect.sep.decode()
    if records.counts[layout.head[0]] > 1 or options.col_names is not None or sep == "\n":
        return
    lines = [_outside_quotes(records, record).strip(" \n") for record in layout.head]
    for mark, plural in _SEPARATORS.items():
        may_be_decimal = mark == options.dec and layout.header is None and lines[0].count(mark) == 1
        if may_be_decimal or mark == (sep or "\t"):
            continue
        counts = {line.count(mark) for line in lines if line}
        # One name rarely holds such a mark, but lines of plain text often do.
        is_regular = layout.header is not None or len(counts) == 1
        if mark in lines[0] and min(counts) > 0 and is_regular:
            rule = f"be separated by {repr(sep) if sep else 'white space'}"
            advice = f"pass sep={mark!r}, or col_names if it is one column"
            position = records.start_of(layout.head[0])
            _refuse(records, rule, position, f"is separated by {plural}", advice)


def _outside_quotes(records: Records, record: int) -> str:
    """Return a record's text without its comment and without what it quotes."""
    start = records.start_of(record)
    end = records.fields.ends[records.firsts[record] + records.counts[record] - 1]
    firsts, lasts = records.quoting.quotes
    inside = slice(*np.searchsorted(firsts, [start, end]))
    starts = [start, *(lasts[inside] + 1)]
    ends = [*firsts[inside], end]
    pieces = [records.source.data[first:stop] for first, stop in zip(starts, ends, strict=True)]
    return b"".join(pieces).decode()


def _check_title(records: Records, layout: FileLayout, options: ReadOptions) -> None:
    """Refuse a header that does not fit the rows, where a later line looks like the real one."""
    if layout.header is None or options.col_names is not None:
        return
    title = records.texts_of(layout.header)
    rows = layout.rows[:_TITLE_ROWS]
    # A spreadsheet pads a title with separators.
    is_padded = len(title) > 1 and bool(title[0]) and not any(title[1:])
    is_short = layout.has_labels and options.row_names is ...
    is_long = (records.counts[rows] < len(title)).all()
    if not (is_padded or is_short or is_long):
        return
    for place, row in enumerate(rows[:HEAD_LINES]):
        texts = records.texts_of(row)
        if not any(texts[1:]):
            continue
        below = rows[place + 1 :]
        if not len(below) or not _are_words(texts, options):
            return
        # Only words above numbers tell a header from a row.
        if _has_numeric_column(records, below, options):
            advice = f"pass skip={records.line_of(row) - 1}, or col_names if it is the header"
            position = records.start_of(layout.header)
            _refuse(records, "start with its header", position, "looks like a title", advice)
        return


def _are_words(texts: list[str], options: ReadOptions) -> bool:
    # A header may leave its first column unnamed.
    cells = Cells.of(texts if texts[0] else texts[1:])
    is_word = parse_decimals(cells, options.dec).kinds == Kind.OTHER
    is_word &= ~cells.equal_any([*options.na_strings, "NaN", "Inf", "-Inf"])
    return bool(is_word.all())


def _has_numeric_column(records: Records, rows: Ints, options: ReadOptions) -> bool:
    """A quoted number does not count, since `write.table` quotes only text."""
    cells = records.select(rows, np.arange(records.counts[rows].max()))
    kinds = parse_decimals(cells, options.dec).kinds
    kinds[cells.equal_any(options.na_strings)] = Kind.MISSING
    column_kinds = kinds.reshape(-1, len(rows)).max(axis=1)
    return bool(((column_kinds > Kind.MISSING) & (column_kinds < Kind.OTHER)).any())


def _check_names(records: Records, layout: FileLayout, options: ReadOptions) -> None:
    """Refuse too few names for the first lines."""
    first = int(layout.head[0])
    others = layout.head[1:]
    named = len(layout.names) - layout.has_labels
    too_long = others[records.counts[others] > len(layout.names)]
    # Rather than find a name lacking, R would take the first row for a header.
    if options.header is None and layout.has_labels and records.counts[first] > named:
        too_long = layout.head
    if len(too_long):
        fields = f"the {records.counts[too_long[0]]} fields of line {records.line_of(too_long[0])}"
        if options.col_names is not None:
            raise ValueError(f"col_names must name {fields} of {records.source.name}, not {named}.")
        rule = f"have a name for each of {fields}"
        advice = "if that is a title, pass skip, and otherwise check sep and quote"
        _refuse(records, rule, records.start_of(first), f"has {named}", advice)
    if layout.header is not None and records.counts[first] != named:
        message = f"col_names has {named} names, but the header has {records.counts[first]}."
        warnings.warn(message, stacklevel=2)


def _check_labels(records: Records, layout: FileLayout, options: ReadOptions) -> None:
    """Refuse to shift every column for the sake of a surplus field that is no row name."""
    if not layout.has_labels or options.row_names is not ... or not len(layout.rows):
        return
    width = len(layout.names)
    counts = records.counts[layout.rows]
    long_rows = layout.rows[counts == width]
    if not len(long_rows):
        return
    rule = f"have {_fields(width - 1)} in each row, like its header, or a row name in all"
    advice = "pass row_names=0 if the first field is a row name"
    position = records.start_of(long_rows[0])
    if (counts == width - 1).any():
        plain = records.line_of(layout.rows[(counts == width - 1).argmax()])
        _refuse(records, rule, position, f"has {width} and line {plain} has {width - 1}", advice)
    last_fields = records.fields[records.firsts[long_rows] + width - 1]
    if not last_fields.stripped().lengths.any():
        _refuse(records, rule, position, "has one more only by ending in a separator", advice)


def _check_row_lengths(records: Records, layout: FileLayout, options: ReadOptions) -> None:
    """Refuse a short row unless it is to be filled, and a long one unless it is to be cut."""
    width = len(layout.names)
    counts = records.counts[layout.rows]
    is_wrong = np.zeros(len(counts), bool)
    if not options.flush:
        is_wrong = counts > width
    if options.blank_lines_skip and is_wrong.any():
        # R takes one empty field too many for a blank line, which does no harm.
        over = np.flatnonzero(is_wrong & (counts == width + 1))
        surplus = records.firsts[layout.rows[over]] + width
        is_wrong[over] = ~records.are_empty(surplus, ignores_blanks(layout.classes[0], options))
    if not options.fill:
        is_wrong |= counts < width
    if not is_wrong.any():
        return
    row = layout.rows[is_wrong.argmax()]
    count = records.counts[row]
    fault = f"has {count}"
    if count > width:
        advice = "check sep and quote, or name every column in col_names"
    elif row == layout.rows[0]:
        fault += f", so line {records.line_of(layout.head[0])} may be a title"
        advice = "pass skip if it is, or fill=True to fill short rows"
    else:
        advice = "check sep, or pass fill=True to fill short rows"
    _refuse(records, f"have {_fields(width)} in each row", records.start_of(row), fault, advice)


def _check_quoted_blanks(
    records: Records, layout: FileLayout, stop: int, options: ReadOptions
) -> None:
    """Refuse to skip a row of a single column as blank when it is an empty text in quotes."""
    if len(layout.names) > 1 or not options.blank_lines_skip:
        return
    blanks = records.fields[records.firsts[records.are_blank(options.strip_white)]].stripped()
    quoted = blanks.starts[records.are_quoted(blanks) & (blanks.starts < stop)]
    if len(quoted):
        rule = "have no row that passes for a blank line"
        _refuse(records, rule, quoted[0], "holds only an empty text", "pass blank_lines_skip=False")
