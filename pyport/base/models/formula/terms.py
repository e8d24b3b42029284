"""The algebra of a formula, which R's `terms` works out: `a * b` is `a + b + a:b`."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pyport.base.models.formula.expressions import (
    Call,
    Constant,
    Expression,
    Name,
    Operation,
    names_in,
)
from pyport.base.models.formula.parsing import parse

# The places, among a formula's variables, of those that a term multiplies.
Term = frozenset[int]
RESPONSE = 0


class Part(NamedTuple):
    """A variable in a term. A factor gets contrasts there, or else a column for every level."""

    variable: int
    has_contrasts: bool


@dataclass(frozen=True, eq=False)
class Terms:
    """A formula, expanded. `variables` are in the order of first mention, any response first."""

    formula: str
    variables: tuple[Expression, ...]
    has_response: bool
    has_intercept: bool
    terms: tuple[tuple[Part, ...], ...]
    # Places among the variables.
    offsets: tuple[int, ...]
    predictors: tuple[int, ...]
    # Whether the response stood on the right too, where it was left out.
    repeats_response: bool


def read_formula(formula: str, columns: Iterable[object]) -> Terms:
    """Expand a formula, in which `.` stands for the `columns` that are not in the response."""
    if not isinstance(formula, str):
        raise TypeError(
            f"formula must be a string such as 'y ~ x', not a {type(formula).__name__}."
        )
    return _read(formula, tuple(map(str, columns)) if "." in formula else ())


@functools.lru_cache(maxsize=256)
def _read(formula: str, columns: tuple[str, ...]) -> Terms:
    tree = parse("formula", formula)
    if not (isinstance(tree, Operation) and tree.operator == "~"):
        raise ValueError(f"formula must have a '~', as 'y ~ x' does, but it is {formula!r}.")
    *left, right = tree.operands
    in_response = set().union(*map(names_in, left))
    algebra = _Algebra([Name(column) for column in columns if column not in in_response])
    response = [algebra.term_of(expression) for expression in left]
    expanded = sorted(algebra.expand(right), key=len)
    variables = tuple(algebra.variables)
    offsets = [place for place, variable in enumerate(variables) if _is_offset(variable)]
    kept = [term for term in expanded if term.isdisjoint(offsets) and term not in response]
    return Terms(
        formula,
        variables,
        has_response=bool(left),
        has_intercept=algebra.has_intercept,
        terms=tuple(_parts(term, kept[:place]) for place, term in enumerate(kept)),
        offsets=tuple(offsets),
        predictors=tuple(sorted(Term().union(*kept))),
        repeats_response=any(term in expanded for term in response),
    )


def _is_offset(variable: Expression) -> bool:
    return isinstance(variable, Call) and variable.function == "offset"


def _parts(term: Term, earlier: list[Term]) -> tuple[Part, ...]:
    """A factor can do with contrasts if an earlier term covers the rest of this one."""
    parts = []
    for variable in sorted(term):
        rest = term - {variable}
        parts.append(Part(variable, not rest or any(rest <= other for other in earlier)))
    return tuple(parts)


def _distinct(terms: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(terms))


def _crossed(left: list[Term], right: list[Term]) -> list[Term]:
    return _distinct(first | second for first in left for second in right)


class _Algebra:
    """Expands expressions from left to right, noting the variables and the intercept."""

    def __init__(self, dot: list[Name]) -> None:
        self.variables: list[Expression] = []
        self.has_intercept = True
        self._dot = dot
        self._places: dict[str, int] = {}

    def term_of(self, variable: Expression) -> Term:
        if variable.text not in self._places:
            self._places[variable.text] = len(self.variables)
            self.variables.append(variable)
        return Term([self._places[variable.text]])

    def expand(self, expression: Expression, is_added: bool = True) -> list[Term]:
        match expression:
            case Name("."):
                return [self.term_of(name) for name in self._dot]
            case Constant(value=None):
                return []
            case Constant(value=value) if value in (0, 1):
                self.has_intercept = bool(value) == is_added
                return []
            case Constant():
                raise ValueError(
                    f"formula may have no constant but 0 and 1 as a term, not {expression.text}; "
                    f"arithmetic goes inside I(), and an odd name inside backticks."
                )
            case Operation("(", (inside,)):
                return self.expand(inside, is_added)
            case Operation("+" | "-"):
                return self._sum(expression, is_added)
            case Operation("^", (base, power)):
                return self._power(self.expand(base, is_added), power)
            case Operation(":" | "*" | "/" | "%in%"):
                return self._product(expression, is_added)
            case Operation("|", (left, _)) if not names_in(left):
                raise NotImplementedError(
                    f"formula may not have a random effect, such as ({expression.text})."
                )
        return [self.term_of(expression)]

    def _sum(self, expression: Expression, is_added: bool) -> list[Term]:
        # A loop, since a formula may add up more terms than Python lets calls nest.
        steps: list[tuple[str, Expression]] = []
        rest = [expression]
        while rest and isinstance(rest[0], Operation) and rest[0].operator in ("+", "-"):
            operation = rest[0]
            *rest, last = operation.operands
            steps.append((operation.operator, last))
        steps += [("+", first) for first in rest]
        terms: list[Term] = []
        for sign, operand in reversed(steps):
            if sign == "+":
                terms += self.expand(operand, is_added)
            else:
                removed = self.expand(operand, not is_added)
                terms = [term for term in terms if term not in removed]
        return _distinct(terms)

    def _power(self, base: list[Term], power: Expression) -> list[Term]:
        value = power.value if isinstance(power, Constant) else None
        if not (isinstance(value, (int, float)) and 2 <= value < 2**31):
            raise ValueError(
                f"A power in formula must be a number of at least 2, not {power.text}; "
                f"arithmetic goes inside I()."
            )
        terms = base
        for _ in range(min(int(value) - 1, len(base))):
            terms = _crossed(base, terms)
        return terms

    def _product(self, operation: Operation, is_added: bool) -> list[Term]:
        left, right = (self.expand(operand, is_added) for operand in operation.operands)
        if not (left and right):
            # R silently drops the other side of such as `1 / x`.
            raise ValueError(
                f"formula must have terms on both sides of {operation.operator!r}, unlike "
                f"{operation.text}; arithmetic goes inside I()."
            )
        match operation.operator:
            case ":":
                return _crossed(left, right)
            case "*":
                return _distinct(left + right + _crossed(left, right))
            case "/":
                return _distinct(left + _crossed([Term().union(*left)], right))
        return _crossed(left, [Term().union(*right)])
