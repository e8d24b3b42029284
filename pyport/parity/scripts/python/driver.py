"""The process in which a Python script runs. python_side.py starts it and calls `main`."""

import __future__

import ast
import builtins
import contextlib
import copy
import io
import linecache
import pickle
import sys
import traceback
import types
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import RNG, default_rng, set_seed
from pyport.parity.scripts.events import (
    MOST_PRINTED,
    SCRIPT_TRACE,
    STATEMENT_TRACE,
    Failure,
    Run,
    Statement,
    Use,
    Value,
)
from pyport.parity.scripts.python import printing, reading
from pyport.parity.scripts.python.job import Job, Taken
from pyport.parity.scripts.python.snapshots import Snapshots
from pyport.parity.scripts.stored import Store
from pyport.parity.trace.events import Limits
from pyport.parity.trace.in_python import Tracer, is_users_file
from pyport.parity.trace.statements import names_read
from pyport.parity.values.rvalue import RValue, integers

_LEAST_TRACE = Limits(events=1000, bytes=1_000_000)
# Tracing slows a statement down, so it stops after this long, and sooner once the script's time for
# it has run out.
_STATEMENT_SECONDS = 0.25
_SCRIPT_SECONDS = 0.6
_LEAST_SECONDS = 0.003


class Driver:
    def __init__(self, job: Job) -> None:
        self.run = Run([])
        self._job = job
        self._file = str(job.script.path)
        self._names = vars(_become_main(job))
        self._snapshots = Snapshots(Store(job.scratch, job.stored))
        self._functions = reading.Functions()
        self._times_assigned: dict[str, int] = {}
        self._trace_room = SCRIPT_TRACE
        self._trace_seconds = _SCRIPT_SECONDS
        self._flags = 0
        # The statements that end a notebook's cells, whose values it shows.
        self._shown: set[ast.stmt] = set()
        self._printed = 0
        self._unrounded: RValue | None = None
        printing.LISTENERS.append(self._note_printed)

    def run_script(self) -> None:
        script = self._job.script
        line = 1
        try:
            for node in self._statements():
                line = node.lineno
                (self._job.scratch / "progress").write_text(str(line))
                self._run_statement(node)
        except SystemExit as error:
            if error.code:
                self.run.failure = Failure(line, f"The script exited with {error.code!r}.")
        except SyntaxError as error:
            is_own = error.filename == self._file
            self.run.failure = Failure(
                (is_own and error.lineno) or line, f"SyntaxError: {error.msg}"
            )
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno or line for frame in frames if frame.filename == str(script.path)]
            self.run.failure = Failure([line, *lines][-1], f"{type(error).__name__}: {error}")

    def _statements(self) -> list[ast.stmt]:
        nodes = list(reading.top_level(ast.parse(self._job.script.code, self._file)))
        for end in self._job.script.cell_ends:
            self._shown.update([node for node in nodes if node.lineno <= end][-1:])
        return nodes

    def _run_statement(self, node: ast.stmt) -> None:
        self._functions.note(node)
        is_definition = isinstance(node, (ast.FunctionDef, ast.ClassDef))
        reads = frozenset() if is_definition else self._functions.reads_through(names_read(node))
        number = len(self.run.statements) + 1
        statement = Statement(number, node.lineno, node.end_lineno or node.lineno, reads)
        self.run.statements.append(statement)
        before = dict(self._names)
        places = {rng: (rng.stream, rng.stream.position) for rng in self._streams()}
        code = self._compiled(node)
        is_traced = reading.has_loop(node) or any(map(self._is_users, reads))
        with self._tracing(statement) if is_traced else contextlib.nullcontext():
            exec(code, self._names)
        statement.values[:0] = self._assigned(statement, node, before)
        for rng in self._streams():
            if places.get(rng) != (rng.stream, rng.stream.position):
                statement.random_seed = integers(rng.random_seed)

    def _streams(self) -> list[RNG]:
        """Return the default stream, and those that the script has made for itself."""
        return [*(x for x in self._names.values() if isinstance(x, RNG)), default_rng()]

    def _compiled(self, node: ast.stmt) -> types.CodeType:
        is_shown = node in self._shown
        node = printing.PrintReporter().visit(copy.deepcopy(node))
        if is_shown and isinstance(node, ast.Expr):
            node.value = printing.reporting(node.value)
        module = ast.Module([node], [])
        code: types.CodeType = compile(module, self._file, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        return code

    def _is_users(self, name: str) -> bool:
        """Say whether a name stands for a function or a module of the user's own."""
        value = self._names.get(name)
        if isinstance(value, types.FunctionType):
            return is_users_file(value.__code__.co_filename)
        is_module = isinstance(value, types.ModuleType)
        return is_module and is_users_file(getattr(value, "__file__", None) or "<frozen")

    @contextlib.contextmanager
    def _tracing(self, statement: Statement) -> Any:
        events, size, _ = self._trace_room
        limits = Limits(
            min(STATEMENT_TRACE.events, max(events, _LEAST_TRACE.events)),
            min(STATEMENT_TRACE.bytes, max(size, _LEAST_TRACE.bytes)),
            STATEMENT_TRACE.elements,
        )
        seconds = min(_STATEMENT_SECONDS, max(self._trace_seconds, _LEAST_SECONDS))
        tracer = Tracer(limits, is_users_file, ends_when_full=False, seconds=seconds)
        with tracer.active():
            yield
        self._trace_room = Limits(events - len(tracer.trace.assignments), size - tracer.bytes)
        self._trace_seconds -= tracer.seconds
        (self._job.scratch / f"trace-{statement.number}").write_bytes(pickle.dumps(tracer.trace))

    def _assigned(
        self, statement: Statement, node: ast.stmt, before: dict[str, Any]
    ) -> list[Value]:
        written = reading.assignments_in(node)
        rebound = [
            name for name, value in self._names.items() if before.get(name, self) is not value
        ]
        counters = reading.loop_variables(node)
        values = []
        for name in dict.fromkeys([*written, *rebound]):
            if (
                name.startswith("__")
                or name in counters
                or not _is_data(self._names.get(name, _is_data))
            ):
                continue
            self._take(name)
            inner = written.get(name, node)
            sources = self._functions.reads_through(names_read(inner))
            snapshot = self._snapshots.of(self._names[name], name)
            values.append(Value(statement, Use.ASSIGNED, name, inner.lineno, snapshot, sources))
        return values

    def _take(self, name: str) -> None:
        versions = self._job.taken_as(name)
        if not versions:
            return
        count = self._times_assigned[name] = self._times_assigned.get(name, 0) + 1
        taken: Taken = versions[min(count, len(versions)) - 1]
        self._names[name] = _like(self._names[name], copy.deepcopy(taken.value))
        if taken.random_seed is not None:
            for rng in self._streams():
                rng.random_seed = taken.random_seed

    def _note_printed(self, site: printing.Site, value: Any) -> None:
        if value is None or self._printed > 2 * MOST_PRINTED:
            return
        snapshot = self._snapshots.of(value)
        if site.is_unrounded:
            self._unrounded = snapshot
            return
        statement = self.run.statements[-1]
        printed = Value(statement, Use.PRINTED, site.code, site.line, snapshot, site.reads)
        printed.label = site.label
        printed.unrounded = (
            self._snapshots.of(100 * value) if site.is_percentage else self._unrounded
        )
        statement.values.append(printed)
        self._printed += 1
        self._unrounded = None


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


def _become_main(job: Job) -> types.ModuleType:
    """Set things up as `python script.py` does."""
    script = job.script
    main = types.ModuleType("__main__")
    main.__file__ = str(script.path)
    vars(main)[printing.REPORTER] = printing.report
    sys.modules["__main__"] = main
    sys.argv = [str(script.path), *script.arguments]
    sys.path.insert(0, str(script.path.parent))
    if script.cell_ends:
        vars(builtins)["display"] = print
        # With no time of change, the cache keeps these lines in place of the notebook's JSON.
        lines = script.code.splitlines(keepends=True)
        linecache.cache[main.__file__] = len(script.code), None, lines, main.__file__
    if job.seed is not None:
        set_seed(job.seed)
    return main


def _figures() -> list[bytes]:
    import matplotlib.pyplot as plt

    figures = []
    for number in plt.get_fignums():
        png = io.BytesIO()
        plt.figure(number).savefig(png, format="png", dpi=110)
        figures.append(png.getvalue())
    return figures


def main(job_file: str) -> None:
    job: Job = pickle.loads(Path(job_file).read_bytes())
    driver = Driver(job)
    driver.run_script()
    figures = _figures() if job.keeps_figures else []
    result = driver.run.statements, driver.run.failure, figures
    (job.scratch / "run").write_bytes(pickle.dumps(result))
