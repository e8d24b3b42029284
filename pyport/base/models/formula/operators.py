"""R's operators, as they work inside a term such as `I(x^2)`."""

import functools
from collections.abc import Callable

import numpy as np
import pandas as pd
from pandas.arrays import BooleanArray

from pyport.base.models.formula import values
from pyport.base.models.formula.limits import MAX_CELLS, check_limit
from pyport.base.models.formula.values import Value, has_labels, logicals, numbers, recycled
from pyport.base.vectors import seq
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import match_labels
from pyport.semantics.missing import NA
from pyport.semantics.types import Floats


def _arithmetic(operation: np.ufunc, left: Value, right: Value) -> Floats:
    if 1 not in (len(left), len(right)):
        recycled(left, right)
    return np.asarray(operation(numbers(left, "an operand"), numbers(right, "an operand")))


def _places_among(value: Value, table: "pd.Index[str]") -> Floats:
    """Return each element's place in `table`: -1 if it is not there, and NA if it is missing."""
    coded = values.as_factor(value)
    # A formula tells integers from doubles, so 100000L is "100000" and 100000 is only "1e+05".
    places = match_labels(list(map(as_text, coded.categories)), list(map(as_text, table)))
    return np.append(places, NA).take(coded.codes)


def _compare(comparison: np.ufunc, left: Value, right: Value) -> BooleanArray:
    if not (has_labels(left) or has_labels(right)):
        first, second = recycled(numbers(left), numbers(right))
    elif comparison in (np.equal, np.not_equal):
        labels = values.as_factor(left).categories
        first, second = recycled(_places_among(left, labels), _places_among(right, labels))
    else:
        first, second = recycled(*_ranks(left, right))
    return BooleanArray(comparison(first, second), np.isnan(first) | np.isnan(second))


def _ranks(left: Value, right: Value) -> list[Floats]:
    ordered = [x for x in (left, right) if isinstance(x, pd.Categorical) and x.ordered]
    if not ordered:
        raise ValueError("only numbers and ordered factors can be compared by size.")
    ranks = [_places_among(side, ordered[0].categories) for side in (left, right)]
    if any((side < 0).any() for side in ranks):
        raise ValueError("an ordered factor can be compared only with its own levels.")
    return ranks


def _is_in(x: Value, table: Value) -> BooleanArray:
    if has_labels(x) or has_labels(table):
        is_found = _places_among(x, values.as_factor(table).categories) >= 0
    else:
        is_found = np.isin(numbers(x), numbers(table))
    if values.missing(table).any():
        is_found |= values.missing(x)
    return logicals(is_found)


def _and(left: Value, right: Value) -> Value:
    first, second = recycled(logicals(left), logicals(right))
    return logicals(first & second)


def _or(left: Value, right: Value) -> Value:
    first, second = recycled(logicals(left), logicals(right))
    return logicals(first | second)


def _sequence(start: Value, end: Value) -> Value:
    first = values.single("its start", numbers(start))
    last = values.single("its end", numbers(end))
    check_limit("the sequence", abs(last - first) + 1, MAX_CELLS, "elements")
    return seq(int(first) if first.is_integer() else first, last)


_ARITHMETIC: dict[str, np.ufunc] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power, "%%": np.mod,
    "%/%": np.floor_divide,
}  # fmt: skip
_COMPARISONS: dict[str, np.ufunc] = {
    "==": np.equal, "!=": np.not_equal, "<": np.less, ">": np.greater, "<=": np.less_equal,
    ">=": np.greater_equal,
}  # fmt: skip

UNARY: dict[str, Callable[..., Value]] = {
    "(": lambda x: x,
    "+": numbers,
    "-": lambda x: -numbers(x),
    "!": lambda x: ~logicals(x),
}
BINARY: dict[str, Callable[..., Value]] = {
    **{name: functools.partial(_arithmetic, each) for name, each in _ARITHMETIC.items()},
    **{name: functools.partial(_compare, each) for name, each in _COMPARISONS.items()},
    "%in%": _is_in,
    "&": _and,
    "|": _or,
    ":": _sequence,
}
