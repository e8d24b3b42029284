"""`pyport.base` against R's own functions."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from pyport import base, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import Example, Port, condition, example, linear_algebra
from pyport.parity import Positions, strategies

_SIZES = st.integers(0, 12) | st.integers(0, 40)
# Either side of every point at which R's sampler changes its method.
_POPULATIONS = st.builds(
    lambda edge, offset: max(edge + offset, 1),
    st.integers(0, 51).map(lambda bits: 2**bits) | st.just(10**7),
    st.integers(-1, 1),
)
_VECTORS = st.one_of(
    strategies.numeric((2, 30), na=True),
    strategies.numeric((2, 30), inf=True),
    strategies.integer((2, 30)),
    inputs.points(40, 1).map(np.ravel),
)
_CATEGORIES = st.one_of(
    strategies.numeric(ties=True, na=True).map(lambda x: np.round(x, 3)),
    strategies.character(na=True),
    strategies.factors(na=True),
    strategies.logical(),
)


def _port(name: str, generated: st.SearchStrategy[Any], r: str = "", **options: Any) -> Port:
    """`generated` gives examples, or tuples of arguments."""
    examples = generated.map(lambda drawn: drawn if isinstance(drawn, dict) else example(*drawn))
    return Port(name, r or f"base::{name}", {"base": getattr(base, name)}, examples, **options)


@st.composite
def _draws(draw: st.DrawFn, is_range: bool) -> Example:
    spread = st.just(0.0) | strategies.numbers(0, 50) | strategies.numeric(3, low=0, high=2)
    origin, width = draw(strategies.numbers()), draw(spread)
    return example(
        draw(_SIZES), origin, origin + width if is_range else width, seed=draw(strategies.seeds())
    )


@st.composite
def _samples(draw: st.DrawFn) -> Example:
    # Hypothesis favours small values, so NumPy spreads the cases over R's methods.
    generator, size = draw(inputs.generators), draw(_SIZES)
    replace, is_weighted, is_long, has_ties = (generator.random(4) < 0.5).tolist()
    if not is_weighted:
        n = draw(st.integers(1, 40) | _POPULATIONS)
        return example(n, size if replace else min(size, n), replace, **draw(inputs.streams))
    # From 201 likely items on, R changes to Walker's method.
    n = int(generator.integers(195, 400) if is_long else generator.integers(2, 13))
    weights = generator.integers(0, 4, n) + (np.arange(n) == 0) if has_ties else generator.random(n)
    size = size if replace else min(size, int(np.count_nonzero(weights)))
    return example(n, size, replace, weights, **draw(inputs.streams))


@st.composite
def _sequences(draw: st.DrawFn) -> tuple[float, float, float]:
    start, step = (
        draw(strategies.numbers(-9, 9)),
        draw(st.sampled_from([0.1, -0.1, 0.3, 1 / 3, -2.5, 1.0])),
    )
    return (
        start,
        float(np.round(start + step * draw(st.integers(1, 30)), draw(st.integers(1, 15)))),
        step,
    )


@st.composite
def _pairs(draw: st.DrawFn, vectors: Any) -> tuple[Any, Any]:
    size = draw(st.integers(2, 20))
    return draw(vectors(size)), draw(vectors(size))


@st.composite
def _systems(draw: st.DrawFn) -> tuple[Any, ...]:
    size = draw(st.integers(1, 5))
    matrix, right = np.hsplit(draw(inputs.generators).normal(size=(size, size + 1)), [size])
    return (matrix, right.ravel()) if draw(st.booleans()) else (matrix,)


def _solve_tolerance(a: Any, b: Any = 1) -> tuple[float, float]:
    return linear_algebra(
        np.linalg.cond(a) ** 0.5, np.linalg.norm(np.linalg.inv(a)) * np.abs(b).max()
    )


@st.composite
def _repeats(draw: st.DrawFn) -> Example:
    x = draw(strategies.numeric((1, 4)))
    options = {
        "times": st.integers(0, 3),
        "each": st.integers(1, 3),
        "length_out": st.integers(0, 9),
    }
    own_counts = st.fixed_dictionaries({"times": strategies.integer(len(x), low=0, high=3)})
    return example(x, **draw(st.fixed_dictionaries({}, optional=options) | own_counts))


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


PORTS = [
    _port("runif", _draws(is_range=True), "stats::runif"),
    _port("rnorm", _draws(is_range=False), "stats::rnorm"),
    _port("sample", _samples()),
    _port("seq", _sequences()),
    _port("rep", _repeats()),
    _port("order", st.builds(example, _CATEGORIES, decreasing=st.booleans()), positions=True),
    _port(
        "without",
        st.tuples(strategies.numeric(), strategies.integer((1, 4), low=0, high=9).map(Positions)),
        "function(x, index) x[-index]",
    ),
    _port(
        "round",
        st.tuples(strategies.numeric(na=True, inf=True), st.integers(0, 3) | st.integers(-3, 16)),
    ),
    _port("factor", st.tuples(_CATEGORIES), real=lambda: [example(["b", "B", "a"])]),
    _port(
        "table", st.tuples(_CATEGORIES) | _pairs(lambda size: strategies.character(size, ties=True))
    ),
    _port("sum", st.tuples(_VECTORS)),
    _port("mean", st.tuples(_VECTORS)),
    _port("var", st.tuples(_VECTORS), "stats::var", real=lambda: [example([1, base.NA])]),
    _port("sd", st.tuples(_VECTORS), "stats::sd"),
    _port("cov", _pairs(lambda size: strategies.numeric(size, na=True)), "stats::cov"),
    _port("quantile", _quantiles(), "stats::quantile", real=_quantiles_of_returns),
    _port("scale", st.tuples(strategies.matrices((2, 8), na=True), st.booleans(), st.booleans())),
    _port(
        "poly",
        st.tuples(strategies.designs((12, 30), 1).map(lambda xy: xy[0][:, 1]), st.integers(1, 5)),
        "stats::poly",
        tolerance=lambda x, degree: linear_algebra(
            condition(np.vander(x - x.mean(), degree + 1)), 1
        ),
    ),
    _port("norm", st.tuples(strategies.numeric() | inputs.points(30, 1), st.just("2"))),
    _port("solve", _systems(), tolerance=_solve_tolerance),
]
