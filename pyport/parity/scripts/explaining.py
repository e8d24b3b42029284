"""Looks behind a value that differs, for the line where the difference starts."""

from pyport.parity.compare.elements import Rules
from pyport.parity.errors import TraceError
from pyport.parity.scripts.events import Run, Value
from pyport.parity.scripts.flow import Flow
from pyport.parity.scripts.rows import Row, Status
from pyport.parity.scripts.sources import Script
from pyport.parity.trace.divergence import find_in_traces
from pyport.parity.trace.events import Assignment
from pyport.parity.values.rvalue import NUMBERS


class Explainer:
    def __init__(
        self,
        scripts: tuple[Script, Script],
        runs: tuple[Run, Run],
        flow: Flow,
        rows: dict[Value, Row],
    ) -> None:
        """`flow` is Python's, and `rows` has the row of each of R's values."""
        self._r_script, self._python_script = scripts
        self._r, self._python = runs
        self._flow = flow
        self._row_of = {row.python: row for row in rows.values()}
        # The first row for each pair of statements at which two traces diverge.
        self._first_at: dict[object, Row] = {}

    def explain(self, row: Row, rules: Rules) -> None:
        if row.r is not None and row.python is not None:
            self._note_sources(row, row.r, row.python)
            self._note_divergence(row, row.r, row.python, rules)

    def _note_sources(self, row: Row, r: Value, python: Value) -> None:
        """Name what Python's value comes from, where nothing has checked that."""
        for source in self._flow.inputs.get(python, []):
            own_row = self._row_of.get(source)
            uses = f"Python also uses {source.name} (line {self._python_script.place(source.line)})"
            is_known = source.name == python.name or source.name in r.statement.words
            if own_row is None and not is_known and source.value.type in NUMBERS:
                row.notes.append(f"{uses}, which R does not have.")
            elif own_row is not None and own_row.is_ignored and not own_row.status.is_proof:
                row.notes.append(f"{uses}, which is ignored and not proven.")
        for source in [] if python.is_variable else self._flow.siblings(python):
            place = self._python_script.place(source.line)
            row.notes.append(f"Python computes it from {source.name} (line {place}).")
            row.origin = None, source.line

    def _note_divergence(self, row: Row, r: Value, python: Value, rules: Rules) -> None:
        theirs = self._r.trace_of(r.statement)
        ours = self._python.trace_of(python.statement)
        if theirs is None or ours is None:
            return
        try:
            divergence = find_in_traces(theirs, ours, rules, about=r.name)
        except TraceError as error:
            row.notes.append(f"No diverging variable can be named. {error}")
            return
        if divergence is None:
            return
        first = self._first_at.setdefault((divergence.r.site, divergence.python.site), row)
        if first is not row and not first.is_ignored:
            row.status = Status.FOLLOWS
            row.because = first
            return
        python_line = _line_in(self._python_script, divergence.python)
        row.origin = _line_in(self._r_script, divergence.r), python_line
        text = str(divergence)
        if python_line is not None:
            name = self._python_script.path.name
            place = self._python_script.place(python_line)
            text = text.replace(f"{name} line {python_line}", f"{name} line {place}", 1)
        row.notes.append(text)


def _line_in(script: Script, assignment: Assignment) -> int | None:
    return assignment.line if assignment.file == script.path.name else None
