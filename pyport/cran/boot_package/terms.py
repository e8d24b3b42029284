"""The Python expressions of a statsmodels formula, as R's that learn as much from the data."""

import ast
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyport.base import poly, scale
from pyport.base.models.formula.expressions import CallArgument, Expression, FunctionCall, Name

Names = Mapping[str, Any]

_ROW_BY_ROW = {"I", "C", "Q", "Treatment", "Sum"}
# With an intercept and no interaction, these span the same space whichever rows they learn from.
_SAME_SPAN = {"poly", "scale", "center", "standardize"}


def _resolve(node: ast.expr, names: Names) -> Any:
    """Return what a name such as `np.log` stands for, or None if only the engine knows it."""
    match node:
        case ast.Name(id=name):
            return names.get(name)
        case ast.Attribute(value=owner, attr=name):
            return getattr(_resolve(owner, names), name, None)
    return None


def _is_the_engines(function: ast.expr, among: set[str], names: Names) -> bool:
    """Say whether this is one of the formula engine's functions, and not a user's of like name."""
    if ast.unparse(function) not in among:
        return False
    found = _resolve(function, names)
    return found is None or getattr(found, "__module__", "").startswith(("patsy.", "formulaic."))


def check_remembered(factors: list[str], names: Names) -> None:
    """Refuse a transform of patsy's under a dotted name, since patsy then forgets its fit."""
    for code in factors:
        for node in ast.walk(ast.parse(code, mode="eval")):
            if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
                continue
            function = _resolve(node.func, names)
            is_stateful = hasattr(function, "__patsy_stateful_transform__")
            if is_stateful and not function.__module__.startswith("pyport."):
                raise ValueError(
                    f"The formula must call {ast.unparse(node.func)} by its bare name, "
                    f"{node.func.attr}, since patsy otherwise forgets what it learns from the data."
                )


def r_counterpart(code: str, names: Names) -> Expression:
    """Return an expression of the same reach: `I` is row by row, and `c` may use all the rows."""
    return _translate(ast.parse(code, mode="eval").body, names)


def _translate(node: ast.expr, names: Names) -> Expression:
    function = "c"
    operands = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    match node:
        case ast.Name() | ast.Constant():
            return Name(ast.unparse(node))
        case ast.BinOp(op=ast.MatMult()):
            pass
        case ast.BinOp() | ast.UnaryOp() | ast.Compare():
            function = "I"
        case ast.Call():
            function = _r_function(node.func, names)
            operands = [*node.args, *(keyword.value for keyword in node.keywords)]
    # The extra name keeps a call without operands from passing for a constant.
    values = [Name("."), *(_translate(operand, names) for operand in operands)]
    return FunctionCall(function, tuple(CallArgument(None, value) for value in values))


def _r_function(function: ast.expr, names: Names) -> str:
    found = _resolve(function, names)
    if found is poly or found is scale or _is_the_engines(function, _SAME_SPAN, names):
        return "scale"
    if isinstance(found, np.ufunc) or _is_the_engines(function, _ROW_BY_ROW, names):
        return "I"
    return "c"
