"""Rewrites Python code so that it reports the values that it prints, apart from the text around them."""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple

from pyport.parity.trace.statements import names_read

REPORTER = "__pyport_printed__"
_SHOWING = {"print", "display", "pprint"}
# Methods that turn their object into text,.
_WRITING = {"to_string", "to_markdown", "summary", "summary2"}
_LOOKING = {"head", "tail", "describe", "info", "columns", "dtypes", "glimpse"}


class Site(NamedTuple):
    code: str
    line: int
    reads: frozenset[str]
    is_unrounded: bool = False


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


def _wrapped(node: ast.expr, is_unrounded: bool = False) -> ast.expr:
    SITES.append(Site(ast.unparse(node), node.lineno, names_read(node), is_unrounded))
    call = ast.Call(ast.Name(REPORTER, ast.Load()), [ast.Constant(len(SITES) - 1), node], [])
    return ast.fix_missing_locations(ast.copy_location(call, node))


def _is_text(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_text(node.left) or (isinstance(node.op, ast.Add) and _is_text(node.right))
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)


def reporting(node: ast.expr) -> ast.expr:
    """Have `node`, which is about to be shown, report the values in it."""
    match node:
        case ast.Constant() | ast.Starred():
            return node
        case ast.JoinedStr(values=parts) | ast.Tuple(elts=parts):
            parts[:] = map(reporting, parts)
        case ast.FormattedValue():
            node.value = reporting(node.value)
        case ast.BinOp(op=ast.Mult()) if _is_text(node):
            return node
        case ast.BinOp(op=ast.Add() | ast.Mod()) if _is_text(node):
            node.left = reporting(node.left)
            node.right = reporting(node.right)
        case ast.Call(func=ast.Attribute(value=ast.Constant(), attr="format")):
            node.args = list(map(reporting, node.args))
            for keyword in node.keywords:
                keyword.value = reporting(keyword.value)
        case ast.Call(func=ast.Attribute(attr=method) as function) if method in _WRITING:
            function.value = reporting(function.value)
        case ast.Call(func=ast.Name(id="str" | "repr" | "format"), args=[first, *_]):
            node.args[0] = reporting(first)
        case ast.Call() if _name_of(node.func) == "round":
            return _reporting_rounded(node)
        case _:
            return node if _is_look(node) else _wrapped(node)
    return node


def _reporting_rounded(call: ast.Call) -> ast.expr:
    wrapped = _wrapped(call)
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
            node.args = list(map(reporting, node.args))
        elif isinstance(node.func, ast.Attribute) and node.func.attr in ("to_csv", "write_csv"):
            node.func.value = reporting(node.func.value)
        return node
