"""Traces the assignments that the user's own Python code makes as it runs."""

import ast
import linecache
import math
import os
import struct
import sys
import sysconfig
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

from pyport.parity.trace.events import Assignment, EventRole, Limits, Site, Trace
from pyport.parity.trace.statements import Loop, ParsedFile, ParsedStatement, source_of
from pyport.parity.values.rvalue import Opaque, RType, RValue
from pyport.parity.values.to_r import for_comparison

_PYPORT = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep
_LIBRARIES = (_PYPORT, *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))
_UNKNOWN = RValue(RType.OPAQUE, Opaque("value"), {})
_CONTAINERS = np.ndarray, pd.Series, pd.DataFrame, list
_SECONDS_A_CALL = 2e-6
_DOUBLE = struct.Struct("=d")
_INTEGER = struct.Struct("=i")


class TraceFull(BaseException):
    """Ends the traced code. It is no `Exception`, so users' handlers let it through."""


def is_users_file(file: str) -> bool:
    return not file.startswith((*_LIBRARIES, "<frozen"))


def _snapshot(value: Any) -> RValue:
    if isinstance(value, float):
        return RValue(RType.DOUBLE, _DOUBLE.pack(value), {})
    if type(value) is int and abs(value) < 2**31:
        return RValue(RType.INTEGER, _INTEGER.pack(value), {})
    try:
        return for_comparison(value)
    except Exception:  # Any object may turn up here, and a trace must not change what runs.
        return _UNKNOWN


def _size(container: Any) -> int:
    return len(container) if isinstance(container, list) else int(container.size)


def _bytes_in(value: RValue) -> int:
    return sum(map(_bytes_in, value.data)) if value.type is RType.LIST else 8 * value.size


class Tracer:
    """Follows every frame of a file that `follows` accepts.

    When the trace is full, `TraceFull` ends the code if `ends_when_full`; otherwise it runs on.
    It is also full after `seconds` of tracing.
    """

    def __init__(
        self,
        limits: Limits,
        follows: Callable[[str], bool],
        ends_when_full: bool,
        seconds: float = math.inf,
    ) -> None:
        self.trace = Trace()
        self.bytes = 0
        self.seconds = 0.0
        self._limits = limits
        self._follows = follows
        self._ends_when_full = ends_when_full
        self._most_seconds = seconds
        self._sources: dict[str, ParsedFile | None] = {}

    @contextmanager
    def active(self) -> Iterator[None]:
        previous = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(previous)

    def start_within(self, frame: FrameType) -> None:
        """Follow a frame that is already running, until `sys.settrace(None)`."""
        source = self._source(frame)
        if source is not None:
            frame.f_trace = _Follower(self, source, frame).on_event(frame, "line", None)
        sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        # Each call of a library's function costs about this much more when it is traced.
        self._spend(_SECONDS_A_CALL)
        source = self._source(frame)
        is_expression = frame.f_code.co_name.startswith("<") and frame.f_code.co_name != "<module>"
        if source is None or is_expression:
            return None
        follower = _Follower(self, source, frame)
        caller = frame.f_back and self._source(frame.f_back)
        if caller and frame.f_back:
            follower.note_parameters(frame, caller.at_line.get(frame.f_back.f_lineno))
        return follower.on_event

    def _source(self, frame: FrameType) -> ParsedFile | None:
        file = frame.f_code.co_filename
        if file not in self._sources:
            self._sources[file] = None
            linecache.checkcache(file)
            text = "".join(linecache.getlines(file, frame.f_globals)) if self._follows(file) else ""
            try:
                source = self._sources[file] = source_of(text) if text else None
            except SyntaxError:
                return None
            if source:
                self.trace.indices |= source.indices
        return self._sources[file]

    def add(self, site: Site, value: Any, passes: tuple[int, ...] = ()) -> None:
        assignments = self.trace.assignments
        start = time.perf_counter()
        is_long = isinstance(value, _CONTAINERS) and _size(value) > self._limits.elements
        snapshot = _UNKNOWN if is_long else _snapshot(value)
        assignments.append(Assignment(site, snapshot, passes, len(assignments)))
        self.bytes += _bytes_in(snapshot)
        if len(assignments) >= self._limits.events or self.bytes >= self._limits.bytes:
            self._stop()
        self._spend(time.perf_counter() - start)

    def _spend(self, seconds: float) -> None:
        self.seconds += seconds
        if self.seconds > self._most_seconds:
            self._stop()

    def _stop(self) -> None:
        self.trace.is_complete = False
        sys.settrace(None)
        if self._ends_when_full:
            raise TraceFull


class _Follower:
    """Follows one frame. A statement's variables are read when the next one starts."""

    def __init__(self, tracer: Tracer, source: ParsedFile, frame: FrameType) -> None:
        self._tracer = tracer
        self._source = source
        self._function = frame.f_code.co_name
        self._file = os.path.basename(frame.f_code.co_filename)
        self._running: ParsedStatement | None = None
        self._passes: dict[Loop, int] = {}
        # The variables in which the current loop has stored pieces, and the statements that did.
        self._filling: dict[str, ParsedStatement] = {}

    def _site(self, name: str, role: EventRole, statement: ParsedStatement) -> Site:
        line = statement.node.lineno
        return Site(name, role, self._function, self._file, line, statement.code, statement.reads)

    def note_parameters(self, frame: FrameType, call: ParsedStatement | None) -> None:
        if call is None or frame.f_back is None:
            return
        file = os.path.basename(frame.f_back.f_code.co_filename)
        code = frame.f_code
        for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
            if name in frame.f_locals:
                site = self._site(name, EventRole.PARAMETER, call)._replace(file=file)
                self._tracer.add(site, frame.f_locals[name])

    def on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        entered = self._source.at_line.get(frame.f_lineno) if event == "line" else None
        finished = self._running
        if entered is finished:
            return self.on_event
        self._running = entered
        if finished is not None and event != "exception":
            self._note_statement(finished, frame)
            if event == "return" and isinstance(finished.node, ast.Return):
                self._tracer.add(
                    self._site(f"{self._function}()", EventRole.RESULT, finished), argument
                )
        if self._filling and event != "exception" and not self._is_looping(finished, entered):
            self._note_filled(frame)
        if entered is not None:
            self._count_pass(finished, entered)
        return self.on_event

    def _is_looping(
        self, finished: ParsedStatement | None, entered: ParsedStatement | None
    ) -> bool:
        if entered is None:
            return False
        return bool(entered.loops) or finished is None or entered.node in finished.loops

    def _count_pass(self, finished: ParsedStatement | None, entered: ParsedStatement) -> None:
        comes_from_inside = finished is not None and entered.node in finished.loops
        if comes_from_inside:
            return
        if isinstance(entered.node, (ast.For, ast.While)):
            self._passes[entered.node] = 0
        if entered.loops and entered.node is entered.loops[-1].body[0]:
            loop = entered.loops[-1]
            self._passes[loop] = self._passes.get(loop, 0) + 1

    def _note_statement(self, statement: ParsedStatement, frame: FrameType) -> None:
        if not statement.targets:
            return
        passes = tuple(self._passes.get(loop, 0) for loop in statement.loops)
        for target, piece in zip(statement.targets, statement.pieces, strict=True):
            if not (target.is_partial and statement.loops):
                site = self._site(target.name, EventRole.WHOLE, statement)
                self._tracer.add(site, _variable(frame, target.name), passes)
                continue
            self._filling[target.name] = statement
            if piece is not None:
                try:
                    value = eval(piece, frame.f_globals, frame.f_locals)
                except Exception:
                    continue
                self._tracer.add(self._site(target.name, EventRole.PIECE, statement), value, passes)

    def _note_filled(self, frame: FrameType) -> None:
        filling = self._filling
        self._filling = {}
        for name, statement in filling.items():
            self._tracer.add(self._site(name, EventRole.FILLED, statement), _variable(frame, name))


def _variable(frame: FrameType, name: str) -> Any:
    return frame.f_locals.get(name, frame.f_globals.get(name, _UNKNOWN))
