"""Finds the quoted text and the comments, in which a separator is no separator.

With a separator, a quote opens anywhere in a field, and a quote mark inside it is written twice.
Without one, it opens only at the start of a field, and a mark inside it follows a backslash.
"""

import re
from typing import NamedTuple

import numpy as np

from pyport.base.files.options import Dialect
from pyport.base.files.windows import find_any_of
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import IntVector
from pyport.semantics.cells import NOWHERE, Bytes, count_before, is_any_of
from pyport.semantics.types import Bools, Ints


class Spans(NamedTuple):
    """Stretches of the text in order, each by the positions of its first and last byte."""

    firsts: Ints
    lasts: Ints

    def covered(self, window: slice) -> Bools:
        """Say which bytes in a window of the text lie in a span."""
        [first] = count_before(self.lasts, np.array([window.start]))
        [stop] = count_before(self.firsts, np.array([window.stop]))
        edges = np.empty(2 * (stop - first) + 2, np.int64)
        edges[0] = window.start
        edges[1:-1:2] = np.maximum(self.firsts[first:stop], window.start)
        edges[2:-1:2] = np.minimum(self.lasts[first:stop] + 1, window.stop)
        edges[-1] = window.stop
        is_span = np.zeros(len(edges) - 1, bool)
        is_span[1::2] = True
        return np.repeat(is_span, np.diff(edges))


class Quoting(NamedTuple):
    """`escapes` are the bytes inside quotes that only protect the quote mark after them."""

    quotes: Spans
    comments: Spans
    escapes: Ints
    # Whether the last quote runs to the end of the text.
    is_unclosed: bool = False


def find_quoting(data: bytes, dialect: Dialect) -> Quoting:
    """Find the quotes and comments of text that ends in a newline."""
    buffer = np.frombuffer(data, np.uint8)
    quote_marks = bytes(mark for mark in set(dialect.quotes) if mark in data)
    comment_mark = dialect.comment if dialect.comment in data else b""
    if not quote_marks and not comment_mark:
        return Quoting(Spans(NOWHERE, NOWHERE), Spans(NOWHERE, NOWHERE), NOWHERE)
    escaped = NOWHERE if dialect.sep else _after_backslashes(data)
    firsts, lasts = _find_spans(buffer, quote_marks, comment_mark, escaped, dialect)

    comments = Spans(NOWHERE, NOWHERE)
    quotes = Spans(firsts, lasts)
    if comment_mark:
        is_comment = buffer[firsts] == comment_mark[0]
        # The newline that ends a comment is no part of it.
        comments = Spans(firsts[is_comment], lasts[is_comment] - 1)
        quotes = Spans(firsts[~is_comment], lasts[~is_comment])
    if not len(quotes.firsts):
        return Quoting(quotes, comments, NOWHERE)
    if dialect.sep:
        quotes, escapes = _join_doubled(buffer, quotes)
    else:
        escapes = _escaping_backslashes(buffer, quotes, escaped)
    return Quoting(quotes, comments, escapes, is_unclosed=quotes.lasts[-1] == len(buffer) - 1)


def _after_backslashes(data: bytes) -> Ints:
    if b"\\" not in data:
        return NOWHERE
    return np.array([found.end() - 1 for found in re.finditer(rb"\\.", data)], np.int64)


def _find_spans(
    buffer: Bytes, quote_marks: bytes, comment_mark: bytes, escaped: Ints, dialect: Dialect
) -> Spans:
    """Work out where each mark's span would end if it opened one, then go from span to span."""
    places = find_any_of(buffer, quote_marks + comment_mark + (b"\n" if comment_mark else b""))
    if not comment_mark:
        # The last newline ends a quote that nothing closes.
        places = np.append(places, places.dtype.type(len(buffer) - 1))
    may_open = np.ones(len(places), bool)
    if not dialect.sep:
        may_open = is_any_of(buffer[places - 1], b" \t\n")
    if len(quote_marks) == 1 and not comment_mark and not len(escaped) and may_open[:-1:2].all():
        # The usual case, in which the marks open and close by turns.
        return Spans(places[:-1:2].copy(), places[1::2].copy())

    marks = buffer[places]
    last = len(places) - 1
    may_open &= marks != ord("\n")
    is_unescaped = ~np.isin(places, escaped)
    closers = np.full(len(places), last)
    for mark in quote_marks:
        is_own = marks == mark
        np.copyto(closers, _next_after(is_own & is_unescaped), where=is_own)
    if comment_mark:
        is_comment = marks == comment_mark[0]
        np.copyto(closers, _next_after(marks == ord("\n")), where=is_comment)
        may_open |= is_comment

    next_opener = _next_after(may_open)
    start = 0 if may_open[0] else int(next_opener[0])
    if not dialect.sep:
        # A closing quote ends its field, so a mark right after it starts the next.
        touching = np.flatnonzero((np.diff(places) == 1) & (marks[1:] != ord("\n")))
        next_opener[touching] = touching + 1
    path = np.empty(len(places), np.int64)
    openers = path[: _follow(next_opener[closers], start, last, path)]
    return Spans(places[openers], places[closers[openers]])


def _next_after(is_wanted: Bools) -> Ints:
    """Return for each position the next one that is wanted, or else the last."""
    last = len(is_wanted) - 1
    wanted = np.append(np.flatnonzero(is_wanted), last)
    return wanted[np.cumsum(is_wanted)]


@kernel
def _follow(successors: IntVector, start: int, stop: int, path: IntVector) -> int:
    """Fill `path` with the positions from `start` to just before `stop`, and count them."""
    count = 0
    while start < stop:
        path[count] = start
        start = successors[start]
        count += 1
    return count


def _join_doubled(buffer: Bytes, quotes: Spans) -> tuple[Spans, Ints]:
    """Make one quote of two that touch and have the same mark."""
    touching = np.flatnonzero(quotes.lasts[:-1] + 1 == quotes.firsts[1:])
    doubled = touching[buffer[quotes.lasts[touching]] == buffer[quotes.firsts[touching + 1]]]
    if not len(doubled):
        return quotes, NOWHERE
    joined = Spans(np.delete(quotes.firsts, doubled + 1), np.delete(quotes.lasts, doubled))
    return joined, quotes.lasts[doubled]


def _escaping_backslashes(buffer: Bytes, quotes: Spans, escaped: Ints) -> Ints:
    """Find the backslashes before a quote's own mark. Any other backslash is plain text."""
    around = np.searchsorted(quotes.firsts, escaped) - 1
    is_inside = (around >= 0) & (escaped < quotes.lasts[around])
    is_own_mark = buffer[escaped] == buffer[quotes.firsts[around]]
    backslashes: Ints = escaped[is_inside & is_own_mark] - 1
    return backslashes
