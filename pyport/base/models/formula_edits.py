"""Formulas as R rewrites them: with `.` filled in, simplified, and broken into lines."""

import re
from collections.abc import Iterable

from pyport.base.models.formula.expressions import (
    CallArgument,
    Expression,
    FunctionCall,
    Name,
    Operand,
    OperatorChain,
    UnaryOperation,
    names_in,
)
from pyport.base.models.formula.parser import parse
from pyport.base.models.formula.terms import RESPONSE, Terms, _sides, read_formula

# R ends a line of code at the first operator or comma after this many characters.
_CUTOFF = 60
# A term is the same whatever the order of its variables.
TermKey = frozenset[str]


def term_labels(terms: Terms) -> dict[TermKey, str]:
    """Name each term as R does, in the formula's order."""
    names = [[terms.variables[part.variable].text for part in term] for term in terms.terms]
    return {TermKey(each): ":".join(each) for each in names}


def term_codes(terms: Terms) -> dict[TermKey, str]:
    """Write each term so that it can stand in a formula, which the label `x > 1` cannot."""
    codes = [_bracketed(variable).text for variable in terms.variables]
    written = [":".join(codes[part.variable] for part in term) for term in terms.terms]
    return dict(zip(term_labels(terms), written, strict=True))


def expanded(formula: str, columns: Iterable[str]) -> str:
    """Write a formula with the columns that its `.` stands for, as R's `formula(fit)` does."""
    left, right = _sides(formula)
    in_response = set().union(*map(names_in, left))
    names = [Name(column).text for column in columns if column not in in_response]
    if "." in names_in(right):
        right = _filled(right, parse("formula", " + ".join(names) or "1"))
    return _joined(left, right.text)


def updated(old: str, new: str) -> str:
    """Fill each `.` of `new` with that side of `old`, and list the terms that result."""
    old_left, old_right = _sides(old)
    new_left, new_right = _sides(new)
    left = new_left or old_left
    if new_left and old_left:
        left = [_filled(new_left[0], old_left[0])]
    # Any `.` that the old formula had stays a term of its own.
    terms = read_formula(_joined(left, _filled(new_right, old_right).text), ["."])
    offsets = [terms.variables[place].text for place in terms.offsets]
    right = " + ".join([*term_codes(terms).values(), *offsets]) or "1"
    return _joined(left, right if terms.has_intercept else f"{right} - 1")


def response_label(terms: Terms) -> str:
    return terms.variables[RESPONSE].text


def deparse(formula: str) -> str:
    """Break a formula into lines where R does."""
    lines = [""]
    for piece in re.split(r"(?<= [-+*~] )|(?<=, )", formula):
        if len(lines[-1]) > _CUTOFF:
            lines.append("    ")
        lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)


def _joined(left: list[Expression], right: str) -> str:
    return " ".join([*(side.text for side in left), "~", right])


def _bracketed(expression: Expression) -> Expression:
    is_sign = isinstance(expression, UnaryOperation) and expression.operator != "("
    if is_sign or isinstance(expression, OperatorChain):
        return UnaryOperation("(", expression)
    return expression


def _filled(expression: Expression, dot: Expression, operator: str = "+") -> Expression:
    """Put `dot` for each `.`. `operator` is the one that `expression` is an operand of."""
    match expression:
        case Name("."):
            return dot if operator == "+" else _bracketed(dot)
        case UnaryOperation(symbol, operand):
            return UnaryOperation(symbol, _filled(operand, dot, "+" if symbol == "(" else symbol))
        case OperatorChain(first, rest):
            operands = (Operand(symbol, _filled(value, dot, symbol)) for symbol, value in rest)
            return OperatorChain(_filled(first, dot, rest[0].operator), tuple(operands))
        case FunctionCall(function, arguments):
            filled = (CallArgument(name, _filled(value, dot)) for name, value in arguments)
            return FunctionCall(function, tuple(filled))
    return expression
