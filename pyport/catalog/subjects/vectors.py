"""`pyport.base` against R's ways of making, rounding and counting vectors."""

import numpy as np
from hypothesis import strategies as st

from pyport import base
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    base_port,
    constant,
    example,
)
from pyport.catalog.machines import Arithmetic
from pyport.parity import Positions, strategies

_TENTHS = st.builds(inputs.computed_tenths, inputs.generators, st.integers(1, 20))
_CATEGORIES = st.one_of(
    strategies.numeric(ties=True, na=True).map(lambda x: np.round(x, 3)),
    _TENTHS,
    strategies.integer(ties=True, na=True),
    strategies.character(na=True),
    strategies.factors(na=True),
    strategies.logical(na=True),
)


@st.composite
def _sequences(draw: st.DrawFn) -> Example:
    start = draw(strategies.numbers(-9, 9))
    step = draw(st.sampled_from([0.1, -0.1, 0.3, 1 / 3, -2.5, 1.0]))
    end = np.round(start + step * draw(st.integers(1, 30)), draw(st.integers(1, 15)))
    return example(start, float(end), step)


@st.composite
def _repeats(draw: st.DrawFn) -> Example:
    x = draw(strategies.numeric((1, 4)) | strategies.factors((1, 4), na=True))
    options = {
        "times": st.integers(0, 3) | st.just(2.9),
        "each": st.integers(1, 3),
        "length_out": st.integers(0, 9) | st.just(2.9),
    }
    own_counts = st.fixed_dictionaries({"times": strategies.integer(len(x), low=0, high=3)})
    return example(x, **draw(st.fixed_dictionaries({}, optional=options) | own_counts))


_FACTORS = st.one_of(
    st.builds(example, _CATEGORIES),
    st.builds(example, _TENTHS, st.just(base.seq(0, 1, 0.1))),
    st.builds(example, strategies.integer(low=1, high=12), st.just(["10", "2", "1"])),
    st.builds(example, strategies.logical(na=True), st.sampled_from([[0, 1], [1.0, 0.0]])),
    st.builds(example, strategies.integer(low=0, high=2), st.just([True, False])),
)


@st.composite
def _cross_tables(draw: st.DrawFn) -> Example:
    size = draw(st.integers(2, 20))
    columns = strategies.character(size, ties=True) | strategies.factors(size, na=True)
    return example(draw(columns), draw(columns))


_ROUNDINGS = st.builds(
    example, strategies.numeric(na=True, inf=True), st.integers(0, 3) | st.integers(-3, 16)
)
_DROPS = st.builds(
    example,
    strategies.numeric() | strategies.factors(na=True) | strategies.logical(na=True),
    strategies.integer((1, 4), low=0, high=9).map(Positions),
)

PORTS = [
    base_port("seq", _sequences(), "base::seq", rests_on=Arithmetic.C_LIBRARY),
    base_port("rep", _repeats(), "base::rep"),
    base_port("without", _DROPS, "function(x, index) x[-index]"),
    base_port("round", _ROUNDINGS, "base::round"),
    base_port("factor", _FACTORS, "base::factor", real=lambda: [example(["b", "B", "a"])]),
    base_port("table", st.builds(example, _CATEGORIES) | _cross_tables(), "base::table"),
]

DECLARED = [
    Declared(
        "`factor` of the doubles 0 and 1 with the levels `FALSE` and `TRUE`",
        "Every value is NA, although integers match",
        "They match, as integers do",
        [
            Demonstration(
                "factor",
                lambda: example(np.array([1.0, 0.0]), [False, True]),
                r=constant("factor(c(NA, NA), c(FALSE, TRUE))"),
                python=Gives("function(x, levels) factor(as.integer(x), levels)"),
            )
        ],
    )
]
