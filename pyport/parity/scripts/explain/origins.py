"""Looks behind a value that differs, for the line where the difference starts."""

from pathlib import PurePosixPath

from pyport.parity.errors import TraceError
from pyport.parity.scripts.account.flow import Flow
from pyport.parity.scripts.account.ledger import Ledger
from pyport.parity.scripts.account.rows import Row, Status
from pyport.parity.scripts.observe.events import Print, Variable
from pyport.parity.scripts.report import Side
from pyport.parity.trace.divergence import find_in_traces
from pyport.parity.trace.events import Assignment, EventRole, Site, Trace
from pyport.parity.values.rvalue import NUMBERS

_MOST_STEPS = 200


class Origins:
    def __init__(self, ledger: Ledger, r: Side, python: Side) -> None:
        self._ledger = ledger
        self._r = r
        self._python = python
        self._row_of = {row.python: row for row in ledger.rows}
        # The first row for each pair of statements at which two traces diverge.
        self._first_at: dict[object, Row] = {}

    def explain(self, row: Row) -> None:
        if isinstance(row.r, (Variable, Print)) and isinstance(row.python, (Variable, Print)):
            self._note_sources(row, row.r, row.python)
            self._note_divergence(row, row.r, row.python)

    def _note_sources(self, row: Row, r: Variable | Print, python: Variable | Print) -> None:
        """Name what Python's value comes from, where nothing has checked that."""
        for source in self._ledger.python_flow.inputs(python.statement, python.sources):
            own_row = self._row_of.get(source)
            uses = f"Python also uses {source.name} (line {self._python.label(source.place)})"
            is_known = source.name == python.name or source.name in r.statement.words
            if own_row is None and not is_known and source.value.type in NUMBERS:
                row.notes.append(f"{uses}, which R does not have.")
            elif own_row is not None and own_row.is_ignored and not own_row.status.is_proof:
                row.notes.append(f"{uses}, which is ignored and not proven.")

    def _steps_to(self, subject: Variable | Print, flow: Flow, side: Side) -> Trace:
        """Return the trace of the unpaired variables that lead to a value, or make one of them."""
        paired = {x for row in self._ledger.rows if row.python for x in (row.r, row.python)}
        found: set[Variable] = set()
        waiting = flow.inputs(subject.statement, subject.sources)
        while waiting and len(found) < _MOST_STEPS:
            variable = waiting.pop()
            if variable not in found and variable not in paired:
                own = side.run.trace_of(variable.statement)
                if own is not None:
                    return own
                found.add(variable)
                waiting += flow.inputs(variable.statement, variable.sources)
        trace = Trace(indices=set(self._ledger.indices))
        for order, each in enumerate(sorted(found, key=lambda x: (x.statement.number, x.place))):
            file = PurePosixPath(each.place.file).name
            code = side.code(each.place) or each.name
            site = Site(each.name, EventRole.WHOLE, "", file, each.place.line, code, each.sources)
            trace.assignments.append(Assignment(site, each.value, (), order))
        return trace

    def _note_divergence(self, row: Row, r: Variable | Print, python: Variable | Print) -> None:
        r_trace = self._r.run.trace_of(r.statement)
        python_trace = self._python.run.trace_of(python.statement)
        if r_trace is None and python_trace is None:
            return
        # One side may do within a function what the other does statement by statement.
        r_trace = r_trace or self._steps_to(r, self._ledger.flow, self._r)
        python_trace = python_trace or self._steps_to(
            python, self._ledger.python_flow, self._python
        )
        try:
            divergence = find_in_traces(r_trace, python_trace, self._ledger.matcher.rules, r.name)
        except TraceError:
            return
        if divergence is None:
            return
        first = self._first_at.setdefault((divergence.r.site, divergence.python.site), row)
        if first is not row:
            row.status = Status.FOLLOWS
            row.because = first
            return
        row.r_origin = self._r.place_of(divergence.r.file, divergence.r.line)
        row.python_origin = self._python.place_of(divergence.python.file, divergence.python.line)
        in_text = f"{divergence.python.file} line {divergence.python.line}"
        row.notes.append(str(divergence).replace(in_text, self._python.where(row.python_origin), 1))
