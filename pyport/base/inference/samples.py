"""What the tests share: alternatives, p-values, levels, missing values and the formula forms."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from pyport.base.models.design import Table
from pyport.base.models.fits import as_level
from pyport.base.models.formula import values
from pyport.base.models.formula.bases import Memory
from pyport.base.models.formula.evaluation import Columns
from pyport.base.models.formula.terms import Terms, read_formula
from pyport.base.models.formula.values import Value
from pyport.base.models.frame import Column, evaluate_frame, subset_rows
from pyport.base.sorting import order_of_codes
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import codes_and_levels
from pyport.semantics.types import Floats
from pyport.validation.arrays import as_elements, as_numeric, as_vector, check_length, refuse_frame
from pyport.validation.frames import formula_data
from pyport.validation.scalars import match_choice

ALTERNATIVES = "two.sided", "less", "greater"


class Samples(NamedTuple):
    """One sample or two, with their missing values. `groups` are the levels of `y ~ g`."""

    x: Floats
    y: Floats | None
    data_name: str
    groups: tuple[str, ...] = ()


class TailAreas(NamedTuple):
    """The probabilities that a confidence interval leaves out."""

    below: float
    above: float


def as_alternative(alternative: str) -> str:
    return match_choice("alternative", alternative, ALTERNATIVES)


def as_conf_level(conf_level: float) -> float:
    return as_level("conf_level", conf_level)


def tail_p_value(alternative: str, lower: float, upper: float) -> float:
    """Choose between the probabilities of the two tails. Two-sided, it is twice the smaller."""
    if alternative == "two.sided":
        return float(min(2 * min(lower, upper), 1))
    return float(lower if alternative == "less" else upper)


def z_p_value(alternative: str, z: float) -> float:
    return tail_p_value(alternative, special.ndtr(z), special.ndtr(-z))


def t_p_value(alternative: str, t: float, df: float) -> float:
    if alternative == "two.sided":
        return 2 * float(special.stdtr(df, -abs(t)))
    return float(special.stdtr(df, t if alternative == "less" else -t))


def tail_areas(alternative: str, conf_level: float) -> TailAreas:
    alpha = 1 - conf_level
    if alternative == "two.sided":
        return TailAreas(alpha / 2, alpha / 2)
    return TailAreas(0, alpha) if alternative == "less" else TailAreas(alpha, 0)


def name_of(**arguments: Any) -> str:
    """Stand in for R's text of the call: a Series has its name, and all else its argument's."""
    names = []
    for argument, value in arguments.items():
        if value is not None:
            name = None if isinstance(value, pd.DataFrame) else getattr(value, "name", None)
            names.append(name if name and isinstance(name, str) else argument)
    return " and ".join(names)


def as_sample(name: str, sample: Any) -> Floats:
    """Return doubles, with any NA. A matrix is the vector of its columns, as in R."""
    numbers = as_numeric(name, sample)
    if numbers.ndim == 1:
        return numbers.ravel()
    if numbers.ndim > 1 and numbers.shape[1] > 1:
        refuse_frame(name, sample)
    vector: Floats = as_elements(name, numbers)
    return vector


def drop_na(x: Floats) -> Floats:
    is_missing = np.isnan(x)
    return x[~is_missing] if np.count_nonzero(is_missing) else x


def nonmissing(name: str, sample: Floats) -> Floats:
    """Drop the missing values of a sample to be ranked, and refuse one that has no others."""
    present = drop_na(sample)
    if not len(present):
        raise ValueError(f"{name} must have a value that is not missing.")
    return present


def complete_pairs(x: Floats, y: Floats | None) -> tuple[Floats, Floats]:
    if y is None:
        raise ValueError("y must be given for a test of pairs.")
    check_length("y", y, len(x), "x")
    is_complete = ~(np.isnan(x) | np.isnan(y))
    return (x, y) if is_complete.all() else (x[is_complete], y[is_complete])


def split(x: Floats, g: Any) -> dict[str, Floats]:
    """Do as R's `split(x, factor(g))`, which leaves out unused levels and the rows of no group."""
    coded = codes_and_levels(as_vector("g", g))
    check_length("g", coded.codes, len(x), "x")
    coded = coded.without(coded.is_unused)
    ends = np.cumsum(np.bincount(coded.codes + 1, minlength=1))
    order = order_of_codes(coded.codes + 1)
    _ungrouped, *groups = np.split(x[order], ends[:-1])
    return dict(zip(map(as_text, coded.levels), groups, strict=True))


class FormulaFrame(NamedTuple):
    """A formula's variables by their text, any response first."""

    terms: Terms
    variables: dict[str, Value]


def is_formula(x: Any, data: Table | None, subset: Column) -> bool:
    """Say whether a test was called with a formula, without which `data` means nothing."""
    if not isinstance(x, str) and (data is not None or subset is not None):
        raise ValueError("x must be a formula, such as 'y ~ g', if data or subset is given.")
    return isinstance(x, str)


def formula_frame(
    formula: str, second: Any, data: Table | None, subset: Column, keeps_na: bool = False
) -> FormulaFrame:
    """Work out a formula on `data`, which may come as the test's `second` argument, as in R."""
    columns = Columns("data", formula_data(formula, second, data))
    terms = read_formula(formula, columns.data)
    memories: list[Memory] = [{} for _ in terms.variables]
    frame = evaluate_frame(terms, range(len(terms.variables)), columns, memories)
    if subset is not None:
        frame = frame.take(subset_rows(subset, columns, frame.labels))
    if not keeps_na:
        frame = frame.take(~frame.incomplete())
    variables = {terms.variables[place].text: each for place, each in frame.variables.items()}
    return FormulaFrame(terms, variables)


def formula_groups(frame: FormulaFrame) -> dict[str, Floats]:
    """Split the response of `y ~ g` by its groups."""
    if not frame.terms.has_response or len(frame.variables) != 2:
        raise ValueError(f"formula must be of the form 'y ~ g', not {frame.terms.formula!r}.")
    (name, response), (_, g) = frame.variables.items()
    return split(values.numbers(response, name), g)


def read_samples(
    x: Any, y: Any, data: Table | None, subset: Column, keeps_na: bool = False
) -> Samples:
    """Read one vector or two, or else the formula `y ~ 1` or `y ~ g` with its data.

    With `keeps_na`, a group counts even if all its values are missing, as under R's `na.pass`.
    """
    if not is_formula(x, data, subset):
        second = None if y is None else as_sample("y", y)
        return Samples(as_sample("x", x), second, name_of(x=x, y=y))
    frame = formula_frame(x, y, data, subset, keeps_na)
    data_name = " by ".join(frame.variables)
    if frame.terms.has_response and len(frame.variables) == 1:
        return Samples(values.numbers(frame.variables[data_name], data_name), None, data_name)
    groups = formula_groups(frame)
    if len(groups) != 2:
        raise ValueError(f"The grouping factor of {x!r} must have 2 levels, not {len(groups)}.")
    first, second = groups.values()
    return Samples(first, second, data_name, tuple(groups))
