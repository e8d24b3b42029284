"""The algebra of a formula, which R's `terms` works out: `a * b` is `a + b + a:b`."""

import functools
import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pyport.base.models.formula.expressions import (
    Constant,
    Expression,
    FunctionCall,
    Name,
    OperatorChain,
    UnaryOperation,
    names_in,
)
from pyport.base.models.formula.limits import MAX_PRODUCTS, MAX_TERMS, check_limit
from pyport.base.models.formula.parser import parse

# The places, among a formula's variables, of those that a term multiplies.
Term = frozenset[int]
# Distinct terms in order. Python has no ordered set.
TermSet = dict[Term, None]
RESPONSE = 0
_TERM_OPERATORS = {"+", "-", ":", "*", "/", "^", "%in%"}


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
    # Those that are only taken away, as in `. - day`.
    removed: frozenset[int]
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
    left, right = _sides(formula)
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
        terms=tuple(_parts(kept, len(variables))),
        offsets=tuple(offsets),
        predictors=tuple(sorted(Term().union(*kept))),
        removed=Term(range(len(variables))).difference(offsets, *response, *kept),
        repeats_response=any(term in expanded for term in response),
    )


def _sides(formula: str) -> tuple[list[Expression], Expression]:
    """Return the response, in a list that may be empty, and the right side."""
    match parse("formula", formula):
        case UnaryOperation("~", right):
            return [], right
        case OperatorChain(rest=[*_, ("~", right)]) as chain:
            return [chain.head(-1)], right
    raise ValueError(f"formula must have a '~', as 'y ~ x' does, but it is {formula!r}.")


def _is_offset(variable: Expression) -> bool:
    return isinstance(variable, FunctionCall) and variable.function == "offset"


def _parts(terms: list[Term], variables: int) -> Iterator[tuple[Part, ...]]:
    """A factor can do with contrasts if an earlier term covers the rest of this one."""
    # For each variable, a bit for each earlier term that has it.
    masks = [0] * variables
    for place, term in enumerate(terms):
        parts = []
        for variable in sorted(term):
            rest = [masks[other] for other in term if other != variable]
            parts.append(Part(variable, not rest or functools.reduce(operator.and_, rest) != 0))
        yield tuple(parts)
        for variable in term:
            masks[variable] |= 1 << place


class _Algebra:
    """Expands expressions from left to right, noting the variables and the intercept."""

    def __init__(self, dot: list[Name]) -> None:
        self.variables: list[Expression] = []
        self.has_intercept = True
        self._dot = dot
        self._places: dict[str, int] = {}
        self._products = 0

    def term_of(self, variable: Expression) -> Term:
        if variable.text not in self._places:
            self._places[variable.text] = len(self.variables)
            self.variables.append(variable)
        return Term([self._places[variable.text]])

    def expand(self, expression: Expression, is_added: bool = True) -> TermSet:
        match expression:
            case Name("."):
                check_limit("formula", len(self._dot), MAX_TERMS, "terms")
                return dict.fromkeys(map(self.term_of, self._dot))
            case Constant(value=None):
                return {}
            case Constant(value=value) if value in (0, 1):
                self.has_intercept = bool(value) == is_added
                return {}
            case Constant():
                raise ValueError(
                    f"formula may have no constant but 0 and 1 as a term, not {expression.text}; "
                    f"arithmetic goes inside I(), and an odd name inside backticks."
                )
            case UnaryOperation("(" | "+", operand):
                return self.expand(operand, is_added)
            case UnaryOperation("-", operand):
                self.expand(operand, not is_added)
                return {}
            case OperatorChain(rest=[*_, ("|", _)]) if not names_in(expression.head(-1)):
                raise NotImplementedError(
                    f"formula may not have a random effect, such as ({expression.text})."
                )
            case OperatorChain(rest=[*_, last]) if last.operator in _TERM_OPERATORS:
                return self._chain(expression, is_added)
        return {self.term_of(expression): None}

    def _chain(self, chain: OperatorChain, is_added: bool) -> TermSet:
        # Up to any other operator, as in `a %% 2 + b`, the chain is one variable.
        start = len(chain.rest)
        while start and chain.rest[start - 1].operator in _TERM_OPERATORS:
            start -= 1
        terms = self.expand(chain.head(start), is_added)
        for place, (symbol, operand) in enumerate(chain.rest[start:], start):
            if symbol == "+":
                terms |= self.expand(operand, is_added)
            elif symbol == "-":
                for term in self.expand(operand, not is_added):
                    terms.pop(term, None)
            elif symbol == "^":
                terms = self._power(terms, operand)
            else:
                right = self.expand(operand, is_added)
                if not (terms and right):
                    # R silently drops the other side of such as `1 / x`.
                    raise ValueError(
                        f"formula must have terms on both sides of {symbol!r}, unlike "
                        f"{chain.head(place + 1).text}; arithmetic goes inside I()."
                    )
                terms = self._product(symbol, terms, right)
            check_limit("formula", len(terms), MAX_TERMS, "terms")
        return terms

    def _power(self, base: TermSet, power: Expression) -> TermSet:
        value = power.value if isinstance(power, Constant) else None
        if not (isinstance(value, (int, float)) and 2 <= value < 2**31):
            raise ValueError(
                f"A power in formula must be a number of at least 2, not {power.text}; "
                f"arithmetic goes inside I()."
            )
        terms = base
        for _ in range(min(int(value) - 1, len(base))):
            terms = self._crossed(base, terms)
        return terms

    def _product(self, symbol: str, left: TermSet, right: TermSet) -> TermSet:
        match symbol:
            case ":":
                return self._crossed(left, right)
            case "*":
                return left | right | self._crossed(left, right)
            case "/":
                return left | self._crossed({Term().union(*left): None}, right)
        return self._crossed(left, {Term().union(*right): None})

    def _crossed(self, left: TermSet, right: TermSet) -> TermSet:
        self._products += len(left) * len(right)
        check_limit("formula", self._products, MAX_PRODUCTS, "products of terms to work out")
        terms: TermSet = {}
        for first in left:
            terms |= dict.fromkeys(map(first.union, right))
            check_limit("formula", len(terms), MAX_TERMS, "terms")
        return terms
