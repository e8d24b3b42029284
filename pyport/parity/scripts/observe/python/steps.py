"""Says what each statement has done: the variables that it set, and what it printed and wrote."""

import ast
import contextlib
import copy
import itertools
import pickle
import sys
import types
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import RNG, default_rng
from pyport.parity.sandbox.journal import Journal
from pyport.parity.scripts.observe.events import (
    SCRIPT_TRACE,
    STATEMENT_TRACE,
    Caught,
    Place,
    Print,
    Role,
    Statement,
    Style,
    Variable,
)
from pyport.parity.scripts.observe.python import syntax
from pyport.parity.scripts.observe.python.job import Job
from pyport.parity.scripts.observe.python.output import Output, Owner
from pyport.parity.scripts.observe.python.rewriter import PrintSite, Rewriter, Step
from pyport.parity.scripts.observe.python.snapshots import Snapshots
from pyport.parity.scripts.observe.stored import Store
from pyport.parity.trace.events import Limits
from pyport.parity.trace.in_python import Tracer, is_users_file
from pyport.parity.trace.statements import names_read
from pyport.parity.values.rvalue import integers

_LEAST_TRACE = Limits(events=1000, bytes=1_000_000)
# Tracing slows a statement down, so it stops after this long, and sooner once the script's time for
# it has run out.
_STATEMENT_SECONDS = 0.25
_SCRIPT_SECONDS = 0.6
_LEAST_SECONDS = 0.003
_MUTABLE = list, dict, np.ndarray, pd.Series, pd.DataFrame


@dataclass
class _Running:
    step: Step
    frame: types.FrameType
    statement: Statement
    before: dict[str, Any]
    # How many sites were printing when it began.
    owners: int
    assigned: set[str] = field(default_factory=set)


class Steps:
    def __init__(self, job: Job, rewriter: Rewriter, journal: Journal) -> None:
        self.statements: list[Statement] = []
        # The statements that have begun, innermost last: modules and procedures have their own.
        self.running: list[_Running] = []
        self._snapshots = Snapshots(Store(job.scratch, job.stored))
        self.output = Output(job.scratch, rewriter, self._snapshots.of)
        self._job = job
        self._rewriter = rewriter
        self._journal = journal
        self._functions = syntax.Functions()
        self._begun: set[int] = set()
        self._orders = itertools.count()
        self._times_assigned: dict[str, int] = {}
        self._latest: dict[str, tuple[Any, Variable]] = {}
        self._streams = {default_rng(): _position(default_rng())}
        self._tracer: Tracer | None = None
        self._trace_room = SCRIPT_TRACE
        self._trace_seconds = _SCRIPT_SECONDS

    def mark(self, number: int, frame: types.FrameType) -> None:
        """Begin a statement, and end the one before it. Only a procedure's first call counts."""
        if number in self._begun:
            return
        self._begun.add(number)
        step = self._rewriter.steps[number]
        frames = [each.frame for each in self.running]
        if frame not in frames and not self._is_opened(step, frame):
            return
        sys.settrace(None)
        self.end(frames.index(frame) if frame in frames else len(frames))
        self._begin(step, frame)

    def _is_opened(self, step: Step, frame: types.FrameType) -> bool:
        if step.function in ("<module>", "main"):
            return step.is_first
        caller = self.running[-1]
        is_direct = frame.f_back is caller.frame and not syntax.has_loop(caller.step.node)
        return step.is_first and is_direct

    def _begin(self, step: Step, frame: types.FrameType) -> None:
        node = step.node
        if not self.running:
            (self._job.scratch / "progress").write_text(str(node.lineno))
        self._functions.note(node)
        is_definition = isinstance(node, (ast.FunctionDef, ast.ClassDef))
        reads = frozenset() if is_definition else self._functions.reads_through(names_read(node))
        statement = Statement(0, Place(step.file, node.lineno), reads)
        statement.words = syntax.words_in(node) | self._functions.words_of(reads)
        statement.rounds = syntax.ROUNDS in statement.words
        if step.function not in ("<module>", "main"):
            statement.scope = step.function
        if self.running:
            self._take_prints(self.running[-1])
        running = _Running(step, frame, statement, dict(frame.f_locals), len(self.output.owners))
        running.assigned = {*syntax.assignments_in(node), *syntax.loop_variables(node)}
        self.running.append(running)
        self.output.owners.append(Owner(PrintSite(node, step.file, step.function)))
        if syntax.has_loop(node) or any(_is_users(frame.f_globals.get(x)) for x in reads):
            self._tracer = self._new_tracer()
            self._tracer.start_within(frame)

    def end(self, depth: int = 0) -> None:
        """End the statements that are running, but for the outermost `depth` of them."""
        while len(self.running) > depth:
            running = self.running[-1]
            statement = running.statement
            self.statements.append(statement)
            statement.number = len(self.statements)
            self._save_trace(statement)
            self._take_prints(running)
            del self.output.owners[running.owners :]
            self.running.pop()
            self._note_variables(running)
            statement.files = self._journal.recent()
            for rng, position in self._streams.items():
                if position != _position(rng):
                    self._streams[rng] = _position(rng)
                    statement.random_seed = integers(rng.random_seed)

    def _take_prints(self, running: _Running) -> None:
        def as_shown(site: PrintSite, caught: Caught) -> Caught:
            is_elsewhere = site.function != running.step.function
            return replace(caught, shows="") if is_elsewhere or site.shows in assigned else caught

        assigned = running.assigned
        for owner, text in self.output.taken():
            site = owner.site
            caught = [as_shown(*each) for each in owner.caught]
            if site.style is Style.FOREIGN:
                nothing = self._snapshots.of(None)
                caught = [as_shown(site, Caught(site.name, nothing, None, site.shows, site.extent))]
            place = Place(site.file, getattr(site.node, "lineno", 1))
            sources = self._functions.reads_through(site.sources)
            each = Print(running.statement, next(self._orders), place, site.name, text, site.style,
                         sources, tuple(site.wording), owner.is_chosen, caught)  # fmt: skip
            running.statement.prints.append(each)

    def _note_variables(self, running: _Running) -> None:
        node = running.step.node
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            return
        names = dict(running.frame.f_locals)
        written = syntax.assignments_in(node)
        rebound = [name for name, x in names.items() if running.before.get(name, self) is not x]
        counters = syntax.loop_variables(node)
        for name in dict.fromkeys([*written, *rebound]):
            value = names.get(name, _is_data)
            if isinstance(value, RNG):
                self._streams.setdefault(value, None)
            if name.startswith("__") or name in counters or not _is_data(value):
                continue
            value = self._taken(running.frame, name, value)
            inner = written.get(name, node)
            place = Place(running.step.file, inner.lineno)
            sources = self._functions.reads_through(names_read(inner))
            snapshot = self._snapshots.of(value, name)
            variable = Variable(running.statement, Role.COMPUTED, name, place, snapshot, sources)
            running.statement.variables.append(variable)
            self._latest[name] = value, variable
        if not (written or running.statement.prints):
            self.note_changes(running.statement, running.statement.reads)

    def note_changes(self, statement: Statement, names: Any = None) -> None:
        """Look again at the variables that code may have changed in place."""
        for name in self._latest.keys() & (self._latest if names is None else names):
            value, variable = self._latest[name]
            if not isinstance(value, _MUTABLE) or variable.statement is statement:
                continue
            snapshot = self._snapshots.of(value, name)
            if _content(snapshot) != _content(variable.value):
                changed = replace(variable, statement=statement, place=statement.place)
                changed.value = snapshot
                changed.sources = statement.reads | {name}
                statement.variables.append(changed)
                self._latest[name] = value, changed

    def _taken(self, frame: types.FrameType, name: str, own: Any) -> Any:
        versions = self._job.taken_as(name)
        if not versions:
            return own
        count = self._times_assigned[name] = self._times_assigned.get(name, 0) + 1
        taken = versions[min(count, len(versions)) - 1]
        value = _like(own, copy.deepcopy(taken.value))
        _set_local(frame, name, value)
        if taken.random_seed is not None:
            for rng in self._streams:
                rng.random_seed = taken.random_seed
        return value

    def _new_tracer(self) -> Tracer:
        events, size, _ = self._trace_room
        limits = Limits(
            min(STATEMENT_TRACE.events, max(events, _LEAST_TRACE.events)),
            min(STATEMENT_TRACE.bytes, max(size, _LEAST_TRACE.bytes)),
            STATEMENT_TRACE.elements,
        )
        seconds = min(_STATEMENT_SECONDS, max(self._trace_seconds, _LEAST_SECONDS))
        return Tracer(limits, is_users_file, ends_when_full=False, seconds=seconds)

    def _save_trace(self, statement: Statement) -> None:
        tracer = self._tracer
        if tracer is None:
            return
        self._tracer = None
        events, size, _ = self._trace_room
        self._trace_room = Limits(events - len(tracer.trace.assignments), size - tracer.bytes)
        self._trace_seconds -= tracer.seconds
        (self._job.scratch / f"trace-{statement.number}").write_bytes(pickle.dumps(tracer.trace))


def _position(rng: RNG) -> object:
    return rng.stream, rng.stream.position


def _content(value: Any) -> object:
    items = value.data
    if isinstance(items, list) and items and isinstance(items[0], tuple):
        items = list(map(_content, items))
    return items, value.attribute("names"), [len(axis) for axis in value.notes.axes]


def _set_local(frame: types.FrameType, name: str, value: Any) -> None:
    frame.f_locals[name] = value
    if sys.version_info < (3, 13):
        import ctypes

        ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), 0)


def _is_users(value: Any) -> bool:
    """Say whether it is a function or a module of the user's own."""
    if isinstance(value, types.FunctionType):
        return is_users_file(value.__code__.co_filename)
    is_module = isinstance(value, types.ModuleType)
    return is_module and is_users_file(getattr(value, "__file__", None) or "<frozen")


def _is_data(value: Any) -> bool:
    return not (callable(value) or isinstance(value, (types.ModuleType, RNG)))


def _like(own: Any, taken: Any) -> Any:
    """Put R's value into the kind of container that the script expects."""
    if not isinstance(own, (np.ndarray, pd.Series)) or own.shape != getattr(taken, "shape", None):
        return taken
    cells = taken
    if isinstance(taken, pd.Series):
        cells = taken.array
    if isinstance(cells, pd.Categorical) and np.asarray(own).dtype.kind in "iuf":
        with contextlib.suppress(ValueError):
            cells = cells.astype(float).astype(np.asarray(own).dtype)
    if isinstance(own, pd.Series):
        return pd.Series(cells, own.index, name=own.name)
    return np.asarray(cells)
