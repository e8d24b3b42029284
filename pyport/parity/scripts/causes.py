"""Tells the differences that are mistakes from those that only follow from an earlier one."""

from typing import NamedTuple

from pyport.parity.scripts.events import Statement, Value
from pyport.parity.scripts.flow import Flow
from pyport.parity.scripts.rows import Row, Status

# With one of these, a statement may use a column that it does not name.
_ALL_COLUMNS = {".", "everything", "across", "na.omit", "complete.cases", "drop_na"}


class _Taint(NamedTuple):
    """The first cause that has spoilt a value. With `columns`, only those are spoilt."""

    cause: Row
    columns: frozenset[str] | None = None


def _wrong_columns(row: Row) -> frozenset[str] | None:
    """Return None unless the row is of a data frame that differs only within some columns."""
    if row.r is None or not row.r.value.is_frame:
        return None
    steps = [difference.path[1:2] for difference in row.differences]
    if not all(step and isinstance(step[0], str) for step in steps):
        return None
    return frozenset(str(step[0]) for step in steps)


class Causes:
    """Goes through the rows in order, following each difference into what is computed from it."""

    def __init__(self, flow: Flow, adrift: dict[Statement, Row]) -> None:
        """`adrift` has the row of the stream for each statement that draws after it has slipped."""
        self._flow = flow
        self._adrift = adrift
        self._taints: dict[Value, _Taint] = {}

    def note(self, rows: list[Row]) -> None:
        """Take the rows of one statement, and mark those that follow from something earlier."""
        waiting = {row.r: row for row in rows if row.r is not None}
        while waiting:
            # In a loop, the variables that do not depend on the others come first.
            ready = (x for x in waiting if not any(y in waiting for y in self._flow.siblings(x)))
            value = next(ready, next(iter(waiting)))
            self._note(value, waiting.pop(value))

    def cause_in_inputs(self, statement: Statement) -> Row | None:
        causes = (self._inherited(value, None) for value in statement.values)
        return next(filter(None, causes), None)

    def _note(self, value: Value, row: Row) -> None:
        if row.status.is_proof or row.status is Status.TAKEN:
            return
        # What follows from an ignored difference is not excused, so it is shown as a mistake.
        if row.is_ignored:
            return
        columns = _wrong_columns(row) if row.status is Status.DIFFERS else None
        cause = self._inherited(value, columns) or self._of_stream(value, row)
        if row.status is not Status.DIFFERS:
            if cause is not None:
                self._taints[value] = _Taint(cause)
            return
        if cause is not None:
            row.status = Status.FOLLOWS
            row.because = cause
        else:
            carried = self._carried(value)
            own = [each for each in row.differences if not carried.intersection(each.path[1:2])]
            row.differences = own or row.differences
        self._taints[value] = _Taint(cause or row, columns)

    def _spoilt_inputs(self, value: Value) -> list[tuple[Value, _Taint]]:
        inputs = [*self._flow.inputs[value], *self._flow.siblings(value)]
        return [(each, self._taints[each]) for each in inputs if each in self._taints]

    def _carried(self, value: Value) -> set[object]:
        """Return the columns that were wrong already in the data frames that went in."""
        return {name for _, taint in self._spoilt_inputs(value) for name in taint.columns or ()}

    def _inherited(self, value: Value, columns: frozenset[str] | None) -> Row | None:
        spoilt = self._spoilt_inputs(value)
        for source, taint in spoilt:
            if taint.columns is None or _may_use(value.statement, source, taint.columns):
                return taint.cause
        if spoilt and columns is not None and columns <= self._carried(value):
            return spoilt[0][1].cause
        return None

    def _of_stream(self, value: Value, row: Row) -> Row | None:
        slip = self._adrift.get(value.statement)
        # A statement that draws the wrong numbers is itself the mistake.
        is_the_slip = slip is not None and (slip.r_line, slip.python_line) == (
            value.statement.first_line,
            row.python and row.python.statement.first_line,
        )
        return None if slip is None or is_the_slip else slip.because or slip


def _may_use(statement: Statement, frame: Value, wrong: frozenset[str]) -> bool:
    """A statement that names some columns of a data frame is taken to use only those."""
    named = statement.words.intersection(frame.value.attribute("names"))
    return not named or bool(named & wrong or statement.words & _ALL_COLUMNS)
