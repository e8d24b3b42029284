"""Tells the differences that are mistakes from those that only follow from an earlier one."""

import itertools
from typing import NamedTuple

from pyport.parity.scripts.account.ledger import Ledger
from pyport.parity.scripts.account.rows import Row, Status, Subject
from pyport.parity.scripts.explain.hints import add_hints
from pyport.parity.scripts.explain.origins import Origins
from pyport.parity.scripts.observe.events import Statement, Variable
from pyport.parity.scripts.report import Side

# With one of these, a statement may use a column that it does not name.
_ALL_COLUMNS = {".", "everything", "across", "na.omit", "complete.cases", "drop_na"}
# Tracing a difference to its origin is worth its time only for the first few.
_MOST_TRACED = 20


class _Taint(NamedTuple):
    """The first cause that has spoilt a variable. With `columns`, only those are spoilt."""

    cause: Row
    columns: frozenset[str] | None = None


def explain(ledger: Ledger, r: Side, python: Side) -> None:
    """Change no row from failing to passing, and none the other way in a run that passes."""
    ledger.rows = _merged(ledger.rows)
    if any(row.fails for row in ledger.rows):
        causes = _Causes(ledger)
        for _, rows in itertools.groupby(ledger.rows, lambda row: row.statement):
            causes.note(list(rows))
        origins = Origins(ledger, r, python)
        differing = [row for row in ledger.rows if row.fails and row.status is Status.DIFFERS]
        for row in differing[:_MOST_TRACED]:
            origins.explain(row)
        add_hints(ledger)
    ledger.rows = [row for row in ledger.rows if not (row.is_tentative and row.differences)]


def _merged(rows: list[Row]) -> list[Row]:
    """Make one row of what a loop prints again and again with the same outcome."""
    groups: dict[object, list[Row]] = {}
    for row in rows:
        subject = row.python if row.status is Status.EXTRA else row.r
        outcome = Status.IDENTICAL if row.status.is_proof else row.status
        key = row.name, subject and subject.place, row.statement, outcome, row.is_ignored
        groups.setdefault(key if row.subject is Subject.PRINT else row, []).append(row)
    for first, *others in groups.values():
        first.count += len(others)
        for row in others if first.status.is_proof else ():
            first.match.include(row.match)
            first.settle(first.match)
    return [group[0] for group in groups.values()]


def _wrong_columns(row: Row) -> frozenset[str] | None:
    """Return None unless the row is of a data frame that differs only within some columns."""
    if not isinstance(row.r, Variable) or not row.r.value.is_frame:
        return None
    steps = [difference.path[1:2] for difference in row.differences]
    if not all(step and isinstance(step[0], str) for step in steps):
        return None
    return frozenset(str(step[0]) for step in steps)


class _Causes:
    """Goes through the rows in order, following each difference into what is computed from it."""

    def __init__(self, ledger: Ledger) -> None:
        self._flow = ledger.flow
        # The row of the stream, for each statement that draws after it has slipped.
        self._adrift = {x: row for slip, row in ledger.slips.items() for x in slip.affected}
        self._taints: dict[object, _Taint] = {}

    def note(self, rows: list[Row]) -> None:
        """Take the rows of one statement, and mark those that follow from something earlier."""
        waiting = [row for row in rows if not row.status.is_proof]
        while waiting:
            # In a loop, the variables that do not depend on the others come first.
            names = {row.name for row in waiting if row.subject is Subject.VARIABLE}
            ready = (row for row in waiting if names.isdisjoint(row.sources - {row.name}))
            row = waiting[0] if waiting[0].subject is Subject.STREAM else next(ready, waiting[0])
            waiting.remove(row)
            # What follows from an ignored difference is not excused, so it is shown as a mistake.
            if row.statement and not row.is_ignored:
                self._note(row, row.statement)

    def _note(self, row: Row, statement: Statement) -> None:
        if row.status is Status.TAKEN:
            return
        inputs = self._flow.inputs(statement, row.sources)
        spoilt = [(each, self._taints[each]) for each in inputs if each in self._taints]
        carried = {name for _, taint in spoilt for name in taint.columns or ()}
        columns = _wrong_columns(row) if row.status is Status.DIFFERS else None
        used = (
            x.cause for each, x in spoilt if not x.columns or _may_use(statement, each, x.columns)
        )
        cause = next(used, None)
        if cause is None and spoilt and columns is not None and columns <= carried:
            cause = spoilt[0][1].cause
        cause = cause or self._of_stream(row, statement)
        if row.status is Status.DIFFERS and cause is not None:
            row.status = Status.FOLLOWS
            row.because = cause
            cause.is_tentative &= not row.fails
        elif row.status is Status.DIFFERS:
            own = [each for each in row.differences if not carried.intersection(each.path[1:2])]
            row.match.differences = own or row.differences
            cause = row
        if cause is not None and isinstance(row.r, Variable):
            self._taints[row.r] = _Taint(cause, columns)

    def _of_stream(self, row: Row, statement: Statement) -> Row | None:
        slip = self._adrift.get(statement)
        if slip is None or slip is row or not slip.fails:
            return None
        # A statement that draws the wrong numbers is itself the mistake.
        is_the_slip = slip.r is statement and slip.python is getattr(row.python, "statement", None)
        return None if is_the_slip else slip.because or slip


def _may_use(statement: Statement, frame: Variable, wrong: frozenset[str]) -> bool:
    """A statement that names some columns of a data frame is taken to use only those."""
    named = statement.words.intersection(frame.value.attribute("names"))
    return not named or bool(named & wrong or statement.words & _ALL_COLUMNS)
