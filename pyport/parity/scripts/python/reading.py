"""A Python script's top-level statements, and the variables that each one sets and reads."""

import ast
from collections.abc import Iterator

from pyport.parity.trace.statements import names_read, targets_of

_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda


def top_level(tree: ast.Module) -> Iterator[ast.stmt]:
    for node in tree.body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            yield from node.body
        else:
            yield node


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

    def note(self, statement: ast.stmt) -> None:
        if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
            arguments = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
            self._reads[statement.name] = names_read(statement) - arguments

    def reads_through(self, names: frozenset[str]) -> frozenset[str]:
        while True:
            reached = names.union(*(self._reads.get(name, ()) for name in names))
            if reached == names:
                return names
            names = reached
