"""`pyport.base` against R's sums, means, quantiles and `scale`."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from pyport import base, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Port,
    base_port,
    constant,
    example,
    refused,
)
from pyport.catalog.inputs import Generator, pick
from pyport.catalog.machines import Arithmetic
from pyport.parity import strategies
from pyport.semantics.types import Floats


def _cancelling(draw: Generator) -> Floats:
    """Draw values that sum to almost nothing, so that the order of adding them shows."""
    half = draw.normal(size=draw.integers(2, 20)) * 10.0 ** draw.integers(-6, 6)
    half *= 10.0 ** draw.integers(-4, 4, len(half))
    return draw.permutation(np.concatenate([half, -half]))


_VECTORS = st.one_of(
    strategies.numeric((0, 30), na=True, nan=True),
    strategies.numeric((2, 30), inf=True),
    strategies.numeric((2, 30), ties=True),
    strategies.integer((2, 30)),
    strategies.integer((2, 30), na=True),
    strategies.logical((2, 30), na=True),
    inputs.points(40, 1).map(np.ravel),
    inputs.points(7, 3),
    inputs.generators.map(_cancelling),
)


@st.composite
def _sums(draw: st.DrawFn) -> Example:
    vectors = draw(st.lists(_VECTORS, min_size=1, max_size=4))
    return example(*vectors, na_rm=draw(st.booleans()))


@st.composite
def _running_sums(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    columns = {"x": strategies.numeric, "n": strategies.integer}
    frame = inputs.relabelled(generator, draw(strategies.data_frames(columns, na=True)))
    vector = draw(_VECTORS)
    return example(pick(generator, vector, vector, vector, frame, frame["x"]))


@st.composite
def _means(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    trim = pick(generator, 0, 0, 0, 0.01, 0.1, 0.25, 0.49, 0.5, generator.uniform(-0.1, 0.6))
    return example(draw(_VECTORS), trim, draw(st.booleans()))


@st.composite
def _quantiles(draw: st.DrawFn) -> Example:
    # Hypothesis favours constant vectors, on which all the types agree.
    varied = inputs.points(draw(st.integers(2, 20)), 1).map(np.ravel)
    x = draw(varied | strategies.numeric(ties=draw(st.booleans()), na=True))
    # Multiples of 1 / 2n are where the discontinuous types jump.
    jumps = np.arange(2 * len(x) + 1) / (2 * len(x))
    probs = np.r_[jumps, draw(strategies.numeric((1, 5), low=0, high=1))]
    generator = draw(inputs.generators)
    probs = np.r_[probs, pick(generator, [], [], [base.NA], [np.nan, 1 + 1e-15, -1e-15])]
    names = pick(generator, False, True)
    return example(x, probs, True, names, int(generator.integers(1, 10)))


def _quantiles_of_mpg() -> list[Example]:
    mpg = datasets.auto()["mpg"].to_numpy()
    return [example(mpg, base.seq(0, 1, 0.125), type=kind) for kind in range(1, 10)]


@st.composite
def _scalings(draw: st.DrawFn) -> Example:
    x = draw(strategies.matrices((2, 8), na=True))
    options = st.booleans() | strategies.numeric(x.shape[1], low=1)
    return example(x, draw(options), draw(options))


def _summing(name: str, generated: st.SearchStrategy[Example], r: str, **options: Any) -> Port:
    return base_port(name, generated, r, rests_on=Arithmetic.LONG_DOUBLE, **options)


# R's median of an odd number of truth values is a truth value, and so is such a trimmed mean.
_MEAN = "function(x, ...) as.double(base::mean(x, ...))"
_MEDIAN = "function(x, na.rm) as.double(stats::median(x, na.rm))"

PORTS = [
    _summing("sum", _sums(), "base::sum"),
    _summing("cumsum", _running_sums(), "base::cumsum"),
    _summing("mean", _means(), _MEAN),
    _summing("median", st.builds(example, _VECTORS, st.booleans()), _MEDIAN),
    _summing("scale", _scalings(), "base::scale"),
    base_port(
        "quantile",
        _quantiles(),
        "stats::quantile",
        real=_quantiles_of_mpg,
        # Earlier versions give NA for a probability of NaN.
        requires="getRversion() >= '4.4'",
    ),
]

DECLARED = [
    Declared(
        "`mean` of a data frame or a factor",
        "It gives NA, with a warning",
        "It refuses",
        [
            refused("mean", lambda: example(datasets.us_arrests()), "not a data frame"),
            refused("mean", lambda: example(base.factor([1, 2])), "not a factor"),
        ],
    ),
    Declared(
        "`cumsum` of integers that passes 2,147,483,647",
        "It gives NA from there on, with a warning",
        "It gives the totals",
        [
            Demonstration(
                "cumsum",
                lambda: example([2**31 - 1, 1]),
                r=constant("c(2147483647, NA)"),
                python=constant("c(2147483647, 2147483648)"),
            )
        ],
    ),
]
