"""Reads the Python expressions of a formula, to see what they learn from the data."""

import ast
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import poly, scale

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


def learns_nothing(factors: list[str], names: Names) -> bool:
    """Say whether each row's values follow from that row alone."""
    return all(_is_row_by_row(ast.parse(code, mode="eval").body, names) for code in factors)


def is_fixed(factors: list[str], columns: "pd.Index[str]", names: Names) -> bool:
    """Say whether rows of the full design give the same fits as a design learnt from those rows."""
    for code in factors:
        expression = ast.parse(code, mode="eval").body
        parts = [expression]
        if isinstance(expression, ast.Call) and _keeps_its_span(expression.func, names):
            is_in_interaction = any(code in column and ":" in column for column in columns)
            if "Intercept" not in columns or is_in_interaction:
                return False
            parts = [*expression.args, *(keyword.value for keyword in expression.keywords)]
        if not all(_is_row_by_row(part, names) for part in parts):
            return False
    return True


def _keeps_its_span(function: ast.expr, names: Names) -> bool:
    found = _resolve(function, names)
    return found is poly or found is scale or _is_the_engines(function, _SAME_SPAN, names)


def _is_row_by_row(node: ast.AST, names: Names) -> bool:
    match node:
        case ast.Name() | ast.Constant():
            return True
        case ast.BinOp(op=ast.MatMult()):
            return False
        case ast.BinOp() | ast.UnaryOp() | ast.Compare():
            operands = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
            return all(_is_row_by_row(each, names) for each in operands)
        case ast.Call(func=function, args=arguments, keywords=keywords):
            values = [*arguments, *(keyword.value for keyword in keywords)]
            return _is_elementwise(function, names) and all(
                _is_row_by_row(value, names) for value in values
            )
    return False


def _is_elementwise(function: ast.expr, names: Names) -> bool:
    is_ufunc = isinstance(_resolve(function, names), np.ufunc)
    return is_ufunc or _is_the_engines(function, _ROW_BY_ROW, names)
