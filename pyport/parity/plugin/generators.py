"""Describes how a `@given` test makes its examples, so that a change can stale its recording.

The description is the source of the strategies and of all the user's code that they refer to.
Hypothesis's own `repr` would change with its version, and leaves out a composite's body.
"""

import ast
import functools
import importlib.util
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from pyport.parity.bridge.requests import text_digest
from pyport.parity.recording.file import StrategyDigests
from pyport.parity.trace.in_python import is_users_file
from pyport.parity.trace.statements import names_read, targets_of

_PLAIN = int, float, str, bool, range, type(None)


def describe_generator(test: Callable[..., Any]) -> StrategyDigests:
    definition = ast.parse(textwrap.dedent(inspect.getsource(test))).body[0]
    assert isinstance(definition, ast.FunctionDef)
    decorators = definition.decorator_list
    given = [x for x in decorators if re.match(r"[\w.]*(given|example)\(", ast.unparse(x))]
    roots: list[ast.AST] = [x for x in decorators if not ast.unparse(x).startswith("pytest.")]
    roots += _draws_in(definition)
    texts = [ast.unparse(root) for root in roots]
    module = sys.modules[inspect.unwrap(test.hypothesis.inner_test).__module__]  # type: ignore[attr-defined]
    seen: set[tuple[str, str]] = set()
    for root in roots:
        texts += _definitions_for(root, module, seen)
    return StrategyDigests(" ".join(map(ast.unparse, given)), text_digest("\n".join(texts)))


def _draws_in(test: ast.FunctionDef) -> list[ast.AST]:
    """Return the calls of `data.draw` and `assume`, and the statements that feed them."""
    found: list[ast.AST] = [
        node
        for node in ast.walk(test)
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith((".draw", "assume"))
    ]
    for statement in reversed(test.body):
        needed = set().union(*map(names_read, found))
        if needed & _bound_by(statement):
            found.append(statement)
    return found


def _bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    inner = [node for node in ast.walk(statement) if isinstance(node, ast.stmt)][1:]
    return {target.name for target in targets_of(statement)}.union(*map(_bound_by, inner))


@functools.lru_cache(64)
def _statements(text: str) -> list[ast.stmt]:
    tree = ast.parse(text)
    # Of a class, only its own attributes can be strategies of its methods.
    in_classes = [x for node in tree.body if isinstance(node, ast.ClassDef) for x in node.body]
    return tree.body + [node for node in in_classes if isinstance(node, ast.Assign)]


def _is_users(module: Any) -> bool:
    file = getattr(module, "__file__", None)
    return (
        isinstance(module, ModuleType)
        and bool(file)
        and str(file).endswith(".py")
        and is_users_file(str(file))
    )


def _definitions_for(
    node: ast.AST, module: ModuleType, seen: set[tuple[str, str]]
) -> Iterator[str]:
    for name in sorted(names_read(node)):
        yield from _definitions_of(name, module, seen)
    for part in ast.walk(node):
        if isinstance(part, ast.Attribute):
            owner = _module_named(part.value, module)
            if _is_users(owner):
                yield from _definitions_of(part.attr, owner, seen)


def _module_named(node: ast.expr, module: ModuleType) -> Any:
    if isinstance(node, ast.Name):
        return getattr(module, node.id, None)
    if isinstance(node, ast.Attribute):
        owner = _module_named(node.value, module)
        return getattr(owner, node.attr, None) if isinstance(owner, ModuleType) else None
    return None


def _definitions_of(name: str, module: ModuleType, seen: set[tuple[str, str]]) -> Iterator[str]:
    if (module.__name__, name) in seen or not _is_users(module):
        return
    seen.add((module.__name__, name))
    value = getattr(module, name, ...)
    if type(value) in _PLAIN and not name.startswith("__"):
        yield f"{name} = {value!r}"  # It may have come from a file or the environment.
    for statement in _statements(Path(str(module.__file__)).read_text("utf-8-sig")):
        if isinstance(statement, ast.ImportFrom):
            yield from _imported(name, statement, module, seen)
        elif not isinstance(statement, ast.Import) and name in _bound_by(statement):
            yield ast.unparse(statement)
            yield from _definitions_for(statement, module, seen)


def _imported(
    name: str, statement: ast.ImportFrom, module: ModuleType, seen: set[tuple[str, str]]
) -> Iterator[str]:
    relative = "." * statement.level + (statement.module or "")
    origin = sys.modules.get(importlib.util.resolve_name(relative, module.__package__))
    for alias in statement.names:
        if origin is not None and (alias.asname or alias.name) in (name, "*"):
            yield from _definitions_of(name if alias.name == "*" else alias.name, origin, seen)
