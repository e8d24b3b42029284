"""The assignments that a function makes as it runs, in R (through trace.R) and in Python."""

import ast
import contextlib
import functools
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any, NamedTuple

from pyport.parity.case import Case
from pyport.parity.errors import ConversionError
from pyport.parity.to_r import to_r
from pyport.parity.values import RValue

MAX_ASSIGNMENTS, MAX_BYTES = 10_000, 50_000_000


class Assignment(NamedTuple):
    """A variable just after a statement set it. `value` is None when it cannot be converted."""

    name: str
    value: RValue | None
    file: str
    line: int
    code: str
    # The pass of each enclosing loop, outermost first, counted from 1.
    passes: tuple[int, ...]
    is_indexed: bool

    def __str__(self) -> str:
        passes = f", pass {', '.join(map(str, self.passes))}" if self.passes else ""
        return f"{self.file} line {self.line}{passes}: {self.code.splitlines()[0]}"


@dataclass
class Trace:
    assignments: list[Assignment] = field(default_factory=list)
    # Names that serve as subscripts or loop counters, and so may be positions.
    subscripts: set[str] = field(default_factory=set)
    is_complete: bool = True


def trace_r(case: Case) -> Trace:
    call = case.call._replace(trace=(MAX_ASSIGNMENTS, MAX_BYTES))
    answer = case.r_function.source.session.answer(call)
    if answer.outcome == "error":
        return Trace()
    events, subscripts, is_complete = answer.unwrap().data
    assignments = []
    for event in events.data:
        name, value, file, line, code, passes, is_indexed = event.data
        assignments.append(
            Assignment(
                name.data[0],
                value.data[0] if value.data else None,
                file.data[0],
                int(line.elements[0]),
                code.data[0],
                tuple(passes.elements.tolist()),
                bool(is_indexed.elements[0]),
            )
        )
    return Trace(assignments, set(subscripts.data), bool(is_complete.elements[0]))


def trace_python(case: Case, port: Callable[..., Any]) -> Trace:
    target = port
    while isinstance(target := inspect.unwrap(target), functools.partial):
        target = target.func
    code = getattr(target, "__code__", None)
    if code is None or (definition := _definition(code)) is None:
        return Trace()
    tracer = _Tracer(code, definition)
    args, kwargs = case.python_arguments()
    previous = sys.gettrace()
    # Whatever ran before an error is still worth comparing.
    with case.seeded(), contextlib.suppress(Exception):
        sys.settrace(tracer.on_call)
        try:
            port(*args, **kwargs)
        finally:
            sys.settrace(previous)
    return tracer.trace


def _definition(code: CodeType) -> ast.FunctionDef | None:
    try:
        lines, _ = inspect.findsource(code)
        tree = ast.parse("".join(lines))
    except (OSError, SyntaxError):
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            if first == code.co_firstlineno:
                return node
    return None


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def assigned(node: ast.AST) -> list[tuple[str, bool]]:
    """The variables that a statement sets, each with whether it sets only a part."""
    match node:
        case ast.Assign(targets=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts):
            return [variable for part in parts for variable in assigned(part)]
        case ast.AugAssign(target=target) | ast.AnnAssign(target=target, value=ast.expr()):
            return assigned(target)
        case ast.Expr(
            value=ast.Call(func=ast.Attribute(attr="append" | "extend" | "sort") as method)
        ):
            return [(name, False) for name, _ in assigned(method.value)]
        case ast.Subscript(value=whole) | ast.Attribute(value=whole):
            return [(name, True) for name, _ in assigned(whole)]
        case ast.Name(id=name):
            return [(name, False)]
    return []


class _Tracer:
    """Follows the first frame that runs `code`, statement by statement."""

    def __init__(self, code: CodeType, definition: ast.FunctionDef) -> None:
        self.trace = Trace()
        self._code: CodeType | None = code
        self._file = os.path.basename(code.co_filename)
        self._at_line: dict[int, tuple[ast.stmt, tuple[ast.For | ast.While, ...]]] = {}
        self._map(definition, ())
        self._running: tuple[ast.stmt, tuple[ast.For | ast.While, ...]] | None = None
        self._passes: dict[ast.AST, int] = {}
        self._bytes = 0

    def _map(self, parent: ast.AST, loops: tuple[ast.For | ast.While, ...]) -> None:
        for node in ast.iter_child_nodes(parent):
            inside = loops
            if isinstance(parent, (ast.For, ast.While)) and node in parent.body:
                inside = (*loops, parent)
            if isinstance(node, ast.stmt):
                for line in range(node.lineno, (node.end_lineno or 0) + 1):
                    self._at_line[line] = node, inside
            if isinstance(node, (ast.Subscript, ast.For)):
                self.trace.subscripts |= _names(
                    node.slice if isinstance(node, ast.Subscript) else node.target
                )
            self._map(node, inside)

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code is not self._code:
            return None
        self._code = None
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        entered = self._at_line.get(frame.f_lineno) if event == "line" else None
        if entered == self._running:
            return self._on_event
        if self._running and event != "exception":
            self._report(*self._running, frame.f_locals)
        if entered:
            statement, loops = entered
            if not (self._running and statement in self._running[1]):
                self._passes[statement] = 0
            if (
                loops
                and statement is loops[-1].body[0]
                and not (self._running and statement in self._running[1])
            ):
                self._passes[loops[-1]] = self._passes.get(loops[-1], 0) + 1
        self._running = entered
        return self._on_event if self.trace.is_complete else None

    def _report(self, statement: ast.stmt, loops: tuple[ast.stmt, ...], variables: Any) -> None:
        for name, is_indexed in assigned(statement):
            if len(self.trace.assignments) >= MAX_ASSIGNMENTS or self._bytes >= MAX_BYTES:
                self.trace.is_complete = False
                return
            value = None
            with contextlib.suppress(ConversionError, KeyError):
                value = to_r(variables[name])
                self._bytes += sum(
                    len(x.data) for x in (value.data if value.type == "list" else [value])
                )
            passes = tuple(self._passes.get(loop, 0) for loop in loops)
            where = self._file, statement.lineno, ast.unparse(statement), passes
            self.trace.assignments.append(Assignment(name, value, *where, is_indexed))
