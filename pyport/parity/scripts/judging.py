"""Turns the runs of two scripts into rows."""

import numpy as np

from pyport.parity.compare.paths import render
from pyport.parity.scripts.causes import Causes
from pyport.parity.scripts.events import MOST_PRINTED, Run, Statement, Use, Value
from pyport.parity.scripts.explaining import Explainer
from pyport.parity.scripts.flow import Flow
from pyport.parity.scripts.matching import Matcher
from pyport.parity.scripts.options import Options, lists
from pyport.parity.scripts.pairing import Pairing
from pyport.parity.scripts.rows import Row, Status
from pyport.parity.scripts.sources import PythonScript, RScript
from pyport.parity.scripts.stream import Slip, find_slips
from pyport.parity.values.rvalue import NUMBERS, RValue

STREAM = "random stream"


class Judge:
    def __init__(
        self, scripts: tuple[RScript, PythonScript], r: Run, python: Run, options: Options
    ) -> None:
        self._scripts = scripts
        self._r = r
        self._python = python
        self._options = options
        self._flow = Flow(r)
        self._python_flow = Flow(python)
        self._matcher = Matcher(scripts[0], self._flow, r.indices, options)
        flows = self._flow, self._python_flow
        self._partners = Pairing(r, python, flows, self._matcher, options).partners
        self._rows: dict[Value, Row] = {}

    def rows(self) -> list[Row]:
        for value in self._r.values:
            if value.use not in (Use.LOOK, Use.PLOT):
                self._rows[value] = self._row(value)
        self._excuse_steps()
        self._doubt_positions()
        slips = find_slips(self._r, self._python, self._options.seed is not None)
        stream_rows = {slip.r: self._stream_row(slip) for slip in slips}
        adrift = {each: stream_rows[slip.r] for slip in slips for each in slip.affected}
        causes = Causes(self._flow, adrift)
        rows = []
        for statement in self._r.statements:
            own = [self._rows[value] for value in statement.values if value in self._rows]
            if statement in stream_rows:
                rows.append(_following(stream_rows[statement], causes.cause_in_inputs(statement)))
            causes.note(own)
            rows += _merged(own) + self._unreported(statement)
        explainer = Explainer(self._scripts, (self._r, self._python), self._python_flow, self._rows)
        for row in rows:
            if row.status is Status.DIFFERS:
                explainer.explain(row, self._matcher.rules)
        return rows

    def _row(self, value: Value) -> Row:
        row = Row(value.name, Status.NOT_PORTED, value.line, r=value)
        row.is_result = self._flow.is_result(value)
        row.is_ignored = lists(self._options.ignore, value)
        shown = self._flow.shown.get(value)
        python = self._partners.get(value)
        if shown is not None and (python is None or self._rows[shown].status is Status.TAKEN):
            return self._as_its_variable(row, value, self._rows[shown])
        if python is None:
            return row
        row.python = python
        row.python_line = python.line
        match = self._matcher.match(value, python)
        if value.is_variable and lists(self._options.take, value):
            row.status = Status.TAKEN
        elif not match.has_substance:
            row.status = Status.INCOMPARABLE
            row.notes = [str(each) for each in match.opaque]
        elif match.differences:
            row.status = Status.DIFFERS
            row.differences = match.differences
        else:
            row.status = Status.CLOSE if match.largest else Status.IDENTICAL
            row.largest = match.largest
            row.as_positions = match.as_positions
            self._note_opaque(
                row,
                [render(each.path) for each in match.opaque if each.r.startswith("has a")],
                len(match.opaque),
            )
        return row

    @staticmethod
    def _note_opaque(row: Row, in_r: list[str], count: int) -> None:
        """R's calls and functions need no port, but a Python object is no proof of a number."""
        if len(in_r) < count:
            row.status = Status.INCOMPARABLE
            row.notes = ["Python holds an object where R holds values."]
        elif in_r:
            row.notes = [f"These are code, and were not compared: {', '.join(in_r[:5])}."]

    def _as_its_variable(self, row: Row, value: Value, variable: Row) -> Row:
        row.status = variable.status
        row.python_line = variable.python_line
        row.largest = variable.largest
        row.differences = variable.differences
        row.as_positions = variable.as_positions
        if variable.as_positions and not lists(self._options.positions, value):
            parts = any(name.startswith(f"{value.shows}$") for name in self._options.positions)
            if not parts:
                row.status = Status.DIFFERS
                row.as_positions = False
                row.notes = [
                    f"Python's is one lower. If these are positions, name {value.shows} among them."
                ]
        return row

    def _excuse_steps(self) -> None:
        """A variable may be built in other steps, or start from another blank, than in R."""
        for value, row in self._rows.items():
            if row.status is not Status.DIFFERS or not value.is_variable:
                continue
            final = self._flow.final_form(value)
            ends_well = self._rows[final].status.is_proof
            is_blank = _is_blank(value.value) and self._flow.versions[value.name][-1] is not value
            if (final is not value and ends_well) or (is_blank and not row.is_result):
                self._rows[value] = Row(value.name, Status.NOT_PORTED, value.line, r=value)

    def _doubt_positions(self) -> None:
        """A number that is one lower, is never a subscript and spoils what follows is a mistake."""
        for value, row in self._rows.items():
            if row.status is not Status.DIFFERS or (value.use is Use.PRINTED and value.shows):
                continue
            for source in self._flow.inputs[value]:
                lower = self._rows[source]
                is_subscript = source.name in self._r.indices
                feeds_one = value.name in self._r.indices and source.value.size > 1
                is_vouched_for = is_subscript or feeds_one or lists(self._options.positions, source)
                if lower.as_positions and not is_vouched_for:
                    lower.status = Status.DIFFERS
                    lower.as_positions = False
                    lower.notes = ["Python's is one lower, and R never uses it as a subscript."]

    def _stream_row(self, slip: Slip) -> Row:
        row = Row(STREAM, Status.NOT_PORTED, slip.r.first_line, notes=[slip.detail])
        row.python_line = slip.python.first_line if slip.python else None
        row.is_ignored = any(lists(self._options.ignore, value) for value in slip.r.values)
        drawn = [self._rows[x] for each in slip.affected for x in each.values if x in self._rows]
        # Draws for a plot or an unported step do no harm unless something ported comes after them.
        ported = [each for each in drawn if each.python is not None and not each.is_ignored]
        # The same holds if Python gets the right numbers without its own streams.
        is_moot = slip.python is None and all(each.status.is_proof for each in ported)
        if ported and not is_moot:
            row.status = Status.DIFFERS
        return row

    def _unreported(self, statement: Statement) -> list[Row]:
        printed = [value for value in statement.values if not value.is_variable]
        if len(printed) <= MOST_PRINTED:
            return []
        row = Row(
            "further printed values", Status.INCOMPARABLE, statement.first_line, is_result=True
        )
        row.is_ignored = lists(self._options.ignore, printed[-1])
        row.notes = [
            f"Only the first {MOST_PRINTED:,} values that a statement prints are compared."
        ]
        return [row]


def _following(row: Row, cause: Row | None) -> Row:
    if cause is not None and row.status is Status.DIFFERS:
        row.status = Status.FOLLOWS
        row.because = cause
    return row


def _is_blank(value: RValue) -> bool:
    if value.size == 1:
        return bool(value.missing[0])
    if value.type in NUMBERS:
        return not np.any(value.elements[~value.missing])
    return not value.size or bool(value.missing.all())


def _merged(rows: list[Row]) -> list[Row]:
    """Make one row of what a loop prints again and again with the same outcome."""
    groups: dict[object, list[Row]] = {}
    for row in rows:
        outcome = Status.IDENTICAL if row.status.is_proof else row.status
        groups.setdefault((row.name, row.r_line, row.r and row.r.use, outcome), []).append(row)
    merged = []
    for group in groups.values():
        row = max(group, key=lambda each: each.largest)
        if len(group) > 1:
            row.name += f" ({len(group)} times)"
        merged.append(row)
    return merged
