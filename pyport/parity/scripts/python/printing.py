"""Rewrites Python code so that it reports the values that it prints, apart from other text."""

import ast
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from pyport.parity.trace.statements import names_read

REPORTER = "__pyport_printed__"
_SHOWING = {"print", "display", "pprint", "write", "info", "warn", "warning"}
_SAVING = {"to_csv", "write_csv", "to_json", "to_excel"}
_PLACEHOLDER = re.compile(r"%[-+ #0-9.]*[a-zA-Z]|\{.*?\}")
# Methods that turn their object into text.
_WRITING = {"to_string", "to_markdown", "summary", "summary2"}
_LOOKING = {"head", "tail", "info", "columns", "dtypes", "glimpse"}


class Site(NamedTuple):
    code: str
    line: int
    reads: frozenset[str]
    # The text that is printed just before it.
    label: str = ""
    # Whether the next value is this one rounded, or a share that is shown as a percentage.
    is_unrounded: bool = False
    is_percentage: bool = False


SITES: list[Site] = []
# Whoever wants to hear of printed values. A worker process of the script's has nobody.
LISTENERS: list[Callable[[Site, Any], None]] = []


def report(number: int, value: Any) -> Any:
    for listener in LISTENERS:
        listener(SITES[number], value)
    return value


def _name_of(function: ast.expr) -> str:
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def _is_look(node: ast.expr) -> bool:
    target = node.func if isinstance(node, ast.Call) else node
    is_of_variable = isinstance(target, ast.Attribute) and isinstance(target.value, ast.Name)
    return is_of_variable and _name_of(target) in _LOOKING


def _wrapped(node: ast.expr, label: str = "", **flags: bool) -> ast.expr:
    SITES.append(Site(ast.unparse(node), node.lineno, words_in(node), label, **flags))
    call = ast.Call(ast.Name(REPORTER, ast.Load()), [ast.Constant(len(SITES) - 1), node], [])
    return ast.fix_missing_locations(ast.copy_location(call, node))


def words_in(node: ast.AST) -> frozenset[str]:
    """Return the variables that code reads, and the columns that it may name."""
    parts = list(ast.walk(node))
    attributes = {part.attr for part in parts if isinstance(part, ast.Attribute)}
    texts = {_text_of(part) for part in parts}
    return names_read(node).union(f"${word}" for word in attributes | texts if word)


def _text_of(node: ast.AST) -> str:
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return str(node.value) if is_text else ""  # type: ignore[attr-defined]


def _each_reporting(parts: list[ast.expr], labels: list[str]) -> list[ast.expr]:
    """`labels` has the pieces of text that are still to come before a value."""
    reported = []
    for part in parts:
        if _text_of(part):
            labels = _PLACEHOLDER.split(_text_of(part))
            reported.append(part)
        else:
            reported.append(reporting(part, labels[0] if labels else ""))
            labels = labels[1:]
    return reported


def _is_text(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_text(node.left) or (isinstance(node.op, ast.Add) and _is_text(node.right))
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)


def reporting(node: ast.expr, label: str = "") -> ast.expr:
    """Have `node`, which is about to be shown, report the values in it."""
    match node:
        case ast.Constant():
            return node
        case ast.Starred():
            node.value = reporting(node.value, label)
        case ast.JoinedStr(values=parts) | ast.Tuple(elts=parts):
            parts[:] = _each_reporting(parts, [label])
        case ast.FormattedValue(format_spec=ast.JoinedStr(values=[*_, last])) if _text_of(
            last
        ).endswith("%"):
            node.value = _wrapped(node.value, label, is_percentage=True)
        case ast.FormattedValue():
            node.value = reporting(node.value, label)
        case ast.BinOp(op=ast.Mult()) if _is_text(node):
            return node
        case ast.BinOp(op=ast.Mod(), right=ast.Tuple(elts=parts)) if _is_text(node):
            parts[:] = _each_reporting([node.left, *parts], [label])[1:]
        case ast.BinOp(op=ast.Add() | ast.Mod()) if _is_text(node):
            node.left, node.right = _each_reporting([node.left, node.right], [label])
        case ast.Call():
            return _reporting_call(node, label)
        case _:
            return node if _is_look(node) else _wrapped(node, label)
    return node


def _reporting_call(node: ast.Call, label: str) -> ast.expr:
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Constant() as template, attr="format")):
            node.args = _each_reporting([template, *node.args], [label])[1:]
            for keyword in node.keywords:
                keyword.value = reporting(keyword.value)
        case ast.Call(func=ast.Attribute(value=ast.Constant(), attr="join"), args=[joined]):
            if isinstance(joined, (ast.GeneratorExp, ast.ListComp)):
                joined.elt = reporting(joined.elt, label)
            else:
                node.args = [reporting(joined, label)]
        case ast.Call(func=ast.Name(id="map"), args=[ast.Name(id="str"), items]):
            node.args[1] = reporting(items, label)
        case ast.Call(func=ast.Attribute(attr=method) as function) if method in _WRITING:
            function.value = reporting(function.value, label)
        case ast.Call(func=ast.Name(id="str" | "repr" | "format"), args=[first, *_]):
            node.args[0] = reporting(first, label)
        case ast.Call() if _name_of(node.func) == "round":
            return _reporting_rounded(node, label)
        case _:
            return node if _is_look(node) else _wrapped(node, label)
    return node


def _reporting_rounded(call: ast.Call, label: str) -> ast.expr:
    wrapped = _wrapped(call, label)
    function = call.func
    owner = ast.unparse(function.value) if isinstance(function, ast.Attribute) else "np"
    if isinstance(function, ast.Attribute) and owner not in ("np", "numpy", "base", "pyport.base"):
        function.value = _wrapped(function.value, is_unrounded=True)
    elif call.args:
        call.args[0] = _wrapped(call.args[0], is_unrounded=True)
    return wrapped


class PrintReporter(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if _name_of(node.func) in _SHOWING:
            if len(node.args) == 1 and _text_of(node.args[0]):
                node.args = [_wrapped(node.args[0])]
            else:
                node.args = _each_reporting(node.args, [])
        elif isinstance(node.func, ast.Attribute) and node.func.attr in _SAVING:
            node.func.value = reporting(node.func.value)
        return node
