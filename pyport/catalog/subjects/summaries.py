"""`pyport.base` against R's sums, moments and quantiles."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from pyport import base, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import Declared, Example, Port, base_port, example, refused
from pyport.catalog.machines import Arithmetic
from pyport.parity import strategies

_VECTORS = st.one_of(
    strategies.numeric((2, 30), na=True),
    strategies.numeric((2, 30), inf=True),
    strategies.integer((2, 30)),
    strategies.integer((2, 30), na=True),
    strategies.logical((2, 30), na=True),
    inputs.points(40, 1).map(np.ravel),
)


@st.composite
def _pairs(draw: st.DrawFn) -> Example:
    vectors = strategies.numeric(draw(st.integers(2, 20)), na=True)
    return example(draw(vectors), draw(vectors))


@st.composite
def _quantiles(draw: st.DrawFn) -> Example:
    # Hypothesis favours constant vectors, on which all the types agree.
    varied = inputs.points(draw(st.integers(2, 20)), 1).map(np.ravel)
    x = draw(varied | strategies.numeric(ties=draw(st.booleans()), na=True))
    # Multiples of 1 / 2n are where the discontinuous types jump.
    jumps = np.arange(2 * len(x) + 1) / (2 * len(x))
    probs = np.r_[jumps, draw(strategies.numeric((1, 5), low=0, high=1))]
    return example(x, probs, True, type=int(draw(inputs.generators).integers(1, 10)))


def _quantiles_of_returns() -> list[Example]:
    returns = datasets.portfolio().X.to_numpy()
    return [example(returns, base.seq(0, 1, 0.125), type=kind) for kind in range(1, 10)]


def _summing(name: str, generated: st.SearchStrategy[Example], r: str, **options: Any) -> Port:
    return base_port(name, generated, r, rests_on=Arithmetic.LONG_DOUBLE, **options)


_ONE_VECTOR = st.builds(example, _VECTORS)
_SCALINGS = st.builds(example, strategies.matrices((2, 8), na=True), st.booleans(), st.booleans())

PORTS = [
    _summing("sum", _ONE_VECTOR, "base::sum"),
    _summing("mean", _ONE_VECTOR, "base::mean"),
    _summing("var", _ONE_VECTOR, "stats::var", real=lambda: [example([1, base.NA])]),
    _summing("sd", _ONE_VECTOR, "stats::sd"),
    _summing("cov", _pairs(), "stats::cov"),
    _summing("scale", _SCALINGS, "base::scale"),
    base_port("quantile", _quantiles(), "stats::quantile", real=_quantiles_of_returns),
]

DECLARED = [
    Declared(
        "`mean` of a data frame or a factor",
        "It gives NA, with a warning",
        "It refuses",
        [
            refused("mean", lambda: example(datasets.portfolio()), "not a data frame"),
            refused("mean", lambda: example(base.factor([1, 2])), "not a factor"),
        ],
    )
]
