"""`pyport.base` against R's `order`, `rank` and `cut`."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import base, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import Declared, Example, Port, base_port, example
from pyport.catalog.inputs import Generator, pick
from pyport.catalog.machines import Arithmetic
from pyport.parity import strategies
from pyport.semantics.types import Floats


def _keys(size: int) -> st.SearchStrategy[Any]:
    return st.one_of(
        strategies.numeric(size, ties=True, na=True, nan=True, inf=True),
        st.builds(inputs.computed_tenths, inputs.generators, st.just(size)),
        strategies.integer(size, ties=True, na=True),
        strategies.character(size, na=True),
        strategies.character(size, ties=True),
        strategies.factors(size, na=True),
        strategies.logical(size, na=True),
    )


@st.composite
def _orderings(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    size = int(generator.integers(1, 20))
    keys = [draw(_keys(size)) for _ in range(pick(generator, 1, 1, 2, 3))]
    na_last = pick(generator, True, True, False, pd.NA)
    method = pick(generator, "auto", "auto", "shell", "radix")
    decreasing = pick(generator, False, True)
    if method == "radix":
        decreasing = generator.random(len(keys)) < 0.5
    return example(*keys, na_last=na_last, decreasing=decreasing, method=method)


@st.composite
def _rankings(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    x = draw(_keys(int(generator.integers(1, 20))))
    if generator.random() < 0.3:
        x = pd.Series(x, [f"row {i}" for i in generator.permutation(len(x))])
    na_last = pick(generator, True, False, pd.NA, "keep")
    ties_method = pick(generator, "average", "first", "last", "random", "max", "min")
    return example(x, na_last, ties_method, **draw(inputs.streams))


def _numbers(draw: Generator) -> Floats:
    size = draw.integers(1, 25)
    return np.asarray(
        pick(
            draw,
            draw.normal(size=size) * 10.0 ** draw.integers(-7, 8),
            draw.integers(-3, 12, size) / pick(draw, 1, 10),
            inputs.computed_tenths(draw, int(size)),
            np.full(size, pick(draw, 0, -2.5, 1e5)),
            1000 + draw.normal(size=size) * 10.0 ** -draw.integers(1, 11),
        ),
        float,
    )


def _cuts(draw: Generator) -> Example:
    x = _numbers(draw)
    intervals = int(draw.integers(2, 9))
    breaks = intervals + pick(draw, 0, 0, 0.7)
    if draw.random() < 0.6:
        outer = pick(draw, [], [], [np.inf], [-np.inf], [-np.inf, np.inf], [-0.0])
        ends = np.unique(np.r_[draw.choice(x, intervals), outer, x.min() - 1])
        intervals = len(ends) - 1
        breaks = draw.permutation(np.r_[ends, pick(draw, [], [], [base.NA])])
        x = np.r_[x, ends]
    x = np.r_[x, pick(draw, [], [base.NA], [np.nan])]
    names = draw.choice(np.array(["b", "B", "a", "1", "low", "high"], object), intervals)
    return example(
        x,
        breaks,
        pick(draw, None, None, None, False, names),
        include_lowest=pick(draw, False, True),
        right=pick(draw, False, True),
        dig_lab=pick(draw, 3, 3, 1, 5, 14),
        ordered_result=pick(draw, False, True),
    )


def _quartiles() -> list[Example]:
    mpg = datasets.auto()["mpg"].to_numpy()
    return [example(mpg, base.quantile(mpg), include_lowest=True)]


def _cut_with_text(*args: Any, **kwargs: Any) -> Any:
    """Give the levels as text too, since among levels "(1,2]" passes for "(1.0, 2.0]"."""
    result = base.cut(*args, **kwargs)
    if isinstance(result, pd.Categorical):
        return result, result.categories.to_numpy(object)
    return result


_CUT_WITH_TEXT = "function(...) { f <- cut(...); if (is.factor(f)) list(f, levels(f)) else f }"

PORTS = [
    base_port("order", _orderings(), "base::order", positions=True),
    base_port("rank", _rankings(), "base::rank"),
    Port(
        "cut",
        _CUT_WITH_TEXT,
        {"base": _cut_with_text},
        inputs.generators.map(_cuts),
        real=_quartiles,
        rests_on=Arithmetic.C_LIBRARY,
        covers=[base.cut],
    ),
]
DECLARED: list[Declared] = []
