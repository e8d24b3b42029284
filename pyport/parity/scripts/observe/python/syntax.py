"""A Python script's statements, and the variables that each one sets and reads."""

import ast
from collections.abc import Iterator
from typing import TypeGuard

from pyport.parity.trace.statements import names_read, targets_of

_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda
ROUNDING = {"round", "around", "signif"}
# It stands among the words of code that calls one of those.
ROUNDS = "round()"


def name_of(function: ast.expr) -> str:
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def is_main_guard(node: ast.AST) -> TypeGuard[ast.If]:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"


def preamble_length(tree: ast.Module) -> int:
    """Count the docstring and the imports from `__future__`, before which nothing may stand."""
    futures = [node for node in tree.body if getattr(node, "module", "") == "__future__"]
    return len(futures) + (ast.get_docstring(tree) is not None)


def last_before(tree: ast.Module, line: int) -> list[ast.stmt]:
    return [node for node in tree.body if node.lineno <= line][-1:]


def is_procedure(function: ast.FunctionDef) -> bool:
    """Say whether a function is `main`, or is plain and called for its effects alone."""
    nodes = [node for statement in function.body for node in _outside_definitions(statement)]
    results = (x for x in nodes if isinstance(x, (ast.Return, ast.Yield, ast.YieldFrom)))
    # A constant is an exit status, and no result.
    has_result = any(not _is_status(each) for each in results)
    return function.name == "main" or not (has_result or function.decorator_list)


def _is_status(node: ast.Return | ast.Yield | ast.YieldFrom) -> bool:
    return isinstance(node, ast.Return) and isinstance(node.value, ast.Constant | None)


def may_exit(branch: ast.If) -> bool:
    exits = ast.Return, ast.Continue, ast.Break
    return any(isinstance(node, exits) for node in _outside_definitions(branch))


def words_in(node: ast.AST) -> frozenset[str]:
    """Return the strings in some code, and the names of its keywords and attributes."""
    parts = ((x, name) for x in ast.walk(node) for name in ("value", "arg", "attr", "id"))
    words = (getattr(part, name, None) for part, name in parts)
    calls = (name_of(each.func) for each in ast.walk(node) if isinstance(each, ast.Call))
    marks = [] if ROUNDING.isdisjoint(calls) else [ROUNDS]
    return frozenset(word for word in (*words, *marks) if isinstance(word, str))


def _outside_definitions(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, _DEFINITIONS):
        for child in ast.iter_child_nodes(node):
            yield from _outside_definitions(child)


def assignments_in(statement: ast.stmt) -> dict[str, ast.stmt]:
    """Return the last statement within `statement` that sets each variable."""
    inner = (node for node in _outside_definitions(statement) if isinstance(node, ast.stmt))
    return {target.name: node for node in inner for target in targets_of(node)}


def loop_variables(statement: ast.stmt) -> set[str]:
    loops = (node for node in _outside_definitions(statement) if isinstance(node, ast.For))
    return {target.name for loop in loops for target in targets_of(loop.target)}


def has_loop(statement: ast.stmt) -> bool:
    return any(isinstance(node, (ast.For, ast.While)) for node in _outside_definitions(statement))


class Functions:
    """The script's own functions, and the global variables that they read."""

    def __init__(self) -> None:
        self._reads: dict[str, frozenset[str]] = {}
        self._words: dict[str, frozenset[str]] = {}

    def note(self, statement: ast.stmt) -> None:
        if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
            arguments = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
            self._reads[statement.name] = names_read(statement) - arguments
            self._words[statement.name] = words_in(statement)

    def __contains__(self, name: str) -> bool:
        return name in self._reads

    def words_of(self, names: frozenset[str]) -> frozenset[str]:
        return frozenset().union(*(self._words.get(name, ()) for name in names))

    def reads_through(self, names: frozenset[str]) -> frozenset[str]:
        while True:
            reached = names.union(*(self._reads.get(name, ()) for name in names))
            if reached == names:
                return names
            names = reached
