"""The functions that a formula may call. Their parameters are R's, and None is an absent one."""

import math
import warnings
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.arrays import IntegerArray

from pyport import base
from pyport.base.models.formula import bases, values
from pyport.base.models.formula.values import (
    Matrix,
    Value,
    ValueKind,
    flag,
    has_labels,
    kind_of,
    logicals,
    missing,
    numbers,
    recycled,
    single,
    texts,
    vector,
)
from pyport.semantics.coercion import parse_numbers
from pyport.semantics.decimals import LARGEST_INTEGER
from pyport.semantics.factors import match_labels
from pyport.semantics.missing import NA, is_na
from pyport.semantics.types import Bools, Floats


class Reach(Enum):
    """What a function's value for one row depends on."""

    ROW = auto()
    # The levels that occur.
    LEVELS = auto()
    # All the rows, but with an intercept its columns span the same space whichever they are.
    SAME_SPAN = auto()
    ALL_ROWS = auto()


class FormulaFunction(NamedTuple):
    """One that `remembers` takes a dict first, in which to keep what it learns from the data."""

    compute: Callable[..., Value]
    reach: Reach = Reach.ROW
    remembers: bool = False


def _identity(x: Value) -> Value:
    return x


def _warn_of_rows(function: str, result: str, is_lost: Bools) -> None:
    if is_lost.any():
        message = f"{function} in the formula gives {result} for {is_lost.sum()} of the rows."
        warnings.warn(message, RuntimeWarning, stacklevel=3)


def _elementwise(function: Callable[[Floats], Any]) -> Callable[[Value], Floats]:
    def compute(x: Value) -> Floats:
        given = numbers(x)
        result = np.asarray(function(given))
        _warn_of_rows(function.__name__, "NaN", np.isnan(result) & ~np.isnan(given))
        return result

    return compute


def _log(x: Value, base: Value | None = None) -> Floats:
    if base is None:
        return _elementwise(np.log)(x)
    radix = single("base", numbers(base))
    if radix in (2, 10):
        return _elementwise(np.log2 if radix == 2 else np.log10)(x)
    return np.asarray(_elementwise(np.log)(x) / np.log(radix))


def _round(x: Value, digits: Value | None = None) -> Floats:
    return np.asarray(base.round(numbers(x), 0 if digits is None else single("digits", digits)))


def _parallel(extreme: np.ufunc) -> Callable[..., Floats]:
    def compute(first: Value, /, *others: Value) -> Floats:
        return np.asarray(extreme.reduce(recycled(*map(numbers, (first, *others)))))

    return compute


def _summary(function: Callable[[Floats], Any]) -> Callable[..., Floats]:
    def compute(x: Value, *, na_rm: Value | None = None) -> Floats:
        given = numbers(x)
        is_missing = np.isnan(given)
        if is_missing.any() and not flag("na.rm", na_rm):
            return np.array([NA])
        return np.array([function(given[~is_missing])], float)

    return compute


def _quantile(x: Value, probs: Value | None = None, na_rm: Value | None = None) -> Floats:
    shares = np.linspace(0, 1, 5) if probs is None else numbers(probs)
    return np.asarray(base.quantile(numbers(x), shares, flag("na.rm", na_rm)))


def _combine(first: Value, /, *others: Value) -> Value:
    parts = (first, *others)
    kinds = {kind_of(part) for part in parts}
    if ValueKind.TEXT in kinds:
        return np.concatenate([texts(part) for part in parts])
    combined = np.concatenate([numbers(part) for part in parts])
    return logicals(combined) if kinds == {ValueKind.LOGICAL} else combined


def _ifelse(test: Value, yes: Value, no: Value) -> Value:
    if ValueKind.FACTOR in (kind_of(yes), kind_of(no)):
        # R would silently take the factor's codes.
        raise ValueError("yes and no must not be factors; use as.character on them.")
    condition = numbers(logicals(test))
    if has_labels(yes) or has_labels(no):
        condition, chosen, other = recycled(condition, texts(yes), texts(no))
        return np.where(np.isnan(condition), np.array(None), np.where(condition, chosen, other))
    condition, chosen, other = recycled(condition, numbers(yes), numbers(no))
    result = np.where(np.isnan(condition), NA, np.where(condition, chosen, other))
    return logicals(result) if kind_of(yes) is kind_of(no) is ValueKind.LOGICAL else result


def _as_numeric(x: Value) -> Floats:
    if isinstance(x, pd.Categorical):
        return np.where(x.codes < 0, NA, x.codes + 1.0)
    if kind_of(x) is not ValueKind.TEXT:
        return numbers(x)
    parsed = parse_numbers(text or "" for text in texts(x))
    _warn_of_rows("as.numeric", "NA", is_na(parsed) & ~missing(x))
    return parsed


def _as_integer(x: Value) -> IntegerArray:
    whole = np.trunc(_as_numeric(x))
    is_too_large = np.abs(whole) > LARGEST_INTEGER
    _warn_of_rows("as.integer", "NA", is_too_large)
    is_missing = is_too_large | np.isnan(whole)
    return IntegerArray(np.where(is_missing, 0, whole).astype(np.int64), is_missing)


def _factor(
    x: Value,
    levels: Value | None = None,
    labels: Value | None = None,
    *,
    ordered: Value | None = None,
) -> pd.Categorical:
    return base.factor(
        vector(x),
        None if levels is None else vector(levels),
        None if labels is None else vector(labels),
        ordered=None if ordered is None else flag("ordered", ordered),
    )


def _ordered(x: Value, levels: Value | None = None, labels: Value | None = None) -> pd.Categorical:
    return _factor(x, levels, labels).as_ordered()


def _as_ordered(x: Value) -> pd.Categorical:
    return x if isinstance(x, pd.Categorical) and x.ordered else _ordered(x)


def _relevel(x: Value, ref: Value) -> pd.Categorical:
    if not has_labels(x) or values.as_factor(x).ordered:
        raise ValueError("x must be an unordered factor.")
    coded = values.as_factor(x)
    reference = single("ref", ref)
    count = len(coded.categories)
    # A number counts levels from 1, since a formula is R's code.
    place = match_labels([reference], coded.categories)[0] if has_labels(ref) else reference - 1
    if not 0 <= place < count:
        raise ValueError(f"ref must be one of the {count} levels, not {reference!r}.")
    first = math.floor(place)
    order = [first, *range(first), *range(first + 1, count)]
    return coded.reorder_categories(coded.categories[order])


def _cut(
    x: Value,
    breaks: Value,
    labels: Value | None = None,
    include_lowest: Value | None = None,
    right: Value | None = None,
    dig_lab: Value | None = None,
    ordered_result: Value | None = None,
) -> Value:
    is_numbered = (
        labels is not None and kind_of(labels) is ValueKind.LOGICAL and not flag("labels", labels)
    )
    bins = base.cut(
        numbers(x),
        numbers(breaks),
        None if labels is None or is_numbered else vector(labels),
        flag("include.lowest", include_lowest),
        flag("right", right, default=True),
        3 if dig_lab is None else single("dig.lab", dig_lab),
        flag("ordered_result", ordered_result),
    )
    return _as_numeric(bins) if is_numbered else bins


def column_bind(names: list[str], columns: list[Value]) -> Matrix:
    """Do as R's `cbind`, which alone needs the names under which it was given its arguments."""
    if not columns:
        raise ValueError("it must have at least one column.")
    return Matrix(np.column_stack(recycled(*map(numbers, columns))), tuple(names))


_MATHS: dict[str, np.ufunc] = {
    "abs": np.abs, "sign": np.sign, "sqrt": np.sqrt, "exp": np.exp, "expm1": np.expm1,
    "log1p": np.log1p, "log2": np.log2, "log10": np.log10, "floor": np.floor, "ceiling": np.ceil,
    "trunc": np.trunc, "sin": np.sin, "cos": np.cos, "tan": np.tan, "asin": np.arcsin,
    "acos": np.arccos, "atan": np.arctan, "tanh": np.tanh,
}  # fmt: skip
_SUMMARIES: dict[str, Callable[[Floats], Any]] = {
    "mean": base.mean, "sd": base.sd, "var": base.var, "sum": base.sum, "min": np.min,
    "max": np.max, "median": base.median,
}  # fmt: skip

FUNCTIONS: dict[str, FormulaFunction] = {
    "I": FormulaFunction(_identity),
    "offset": FormulaFunction(_identity),
    **{name: FormulaFunction(_elementwise(each)) for name, each in _MATHS.items()},
    "log": FormulaFunction(_log),
    "round": FormulaFunction(_round),
    "pmin": FormulaFunction(_parallel(np.minimum)),
    "pmax": FormulaFunction(_parallel(np.maximum)),
    "ifelse": FormulaFunction(_ifelse),
    "is.na": FormulaFunction(lambda x: logicals(missing(x))),
    "as.numeric": FormulaFunction(_as_numeric),
    "as.integer": FormulaFunction(_as_integer),
    "as.character": FormulaFunction(lambda x: texts(x)),
    "cbind": FormulaFunction(column_bind),
    "factor": FormulaFunction(_factor, Reach.LEVELS),
    "ordered": FormulaFunction(_ordered, Reach.LEVELS),
    "as.factor": FormulaFunction(lambda x: values.as_factor(x), Reach.LEVELS),
    "as.ordered": FormulaFunction(_as_ordered, Reach.LEVELS),
    "relevel": FormulaFunction(_relevel, Reach.LEVELS),
    **{name: FormulaFunction(_summary(each), Reach.ALL_ROWS) for name, each in _SUMMARIES.items()},
    "quantile": FormulaFunction(_quantile, Reach.ALL_ROWS),
    "cut": FormulaFunction(_cut, Reach.ALL_ROWS),
    "c": FormulaFunction(_combine, Reach.ALL_ROWS),
    "poly": FormulaFunction(bases.poly, Reach.SAME_SPAN, remembers=True),
    "scale": FormulaFunction(bases.scale, Reach.SAME_SPAN, remembers=True),
    "bs": FormulaFunction(bases.bs, Reach.ALL_ROWS, remembers=True),
    "ns": FormulaFunction(bases.ns, Reach.ALL_ROWS, remembers=True),
}


def function_named(name: str) -> FormulaFunction:
    bare = name.removeprefix("stats::").removeprefix("splines::")
    # R takes `stats::offset(x)` for an ordinary term, which nobody means.
    if bare not in FUNCTIONS or name.endswith("::offset"):
        raise NotImplementedError(
            f"A formula may call only those of R's functions that pyport knows, and {name} is "
            f"not one; add its result to the data as a column."
        )
    return FUNCTIONS[bare]
