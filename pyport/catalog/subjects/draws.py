"""`pyport.base` against R's random draws."""

import numpy as np
from hypothesis import strategies as st

from pyport.catalog import inputs
from pyport.catalog.entries import Declared, Example, base_port, example
from pyport.catalog.machines import Arithmetic
from pyport.parity import strategies

# R drops the fraction of a size such as 0.7 * n.
SIZES = st.integers(0, 12) | st.integers(0, 40) | st.integers(0, 40).map(lambda n: 0.7 * n)
# Either side of every point at which R's sampler changes its method.
_POPULATIONS = st.builds(
    lambda edge, offset: max(edge + offset, 1),
    st.integers(0, 51).map(lambda bits: 2**bits) | st.just(10**7),
    st.integers(-1, 1),
)
_SPREADS = st.just(0.0) | strategies.numbers(0, 50) | strategies.numeric(3, low=0, high=2)


@st.composite
def _uniforms(draw: st.DrawFn) -> Example:
    low = draw(strategies.numbers())
    return example(draw(SIZES), low, low + draw(_SPREADS), seed=draw(strategies.seeds()))


_NORMALS = st.builds(example, SIZES, strategies.numbers(), _SPREADS, seed=strategies.seeds())


@st.composite
def _samples(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    size = draw(SIZES)
    replace, is_weighted, is_long, has_ties, is_vector = (generator.random(5) < 0.5).tolist()
    if is_weighted:
        # From 201 likely items on, R changes to Walker's method.
        n = int(generator.integers(195, 400) if is_long else generator.integers(2, 13))
        weights = generator.random(n)
        if has_ties:
            weights = generator.integers(0, 4, n) + (np.arange(n) == 0)
        size = size if replace else min(size, int(np.count_nonzero(weights)))
        return example(n, size, replace, weights, **draw(inputs.streams))
    if is_vector:
        x = draw(strategies.factors((2, 9), na=True) | strategies.integer((2, 9), na=True))
        n = len(x)
    else:
        x = n = draw(st.integers(1, 40) | _POPULATIONS)
    return example(x, size if replace else min(size, n), replace, **draw(inputs.streams))


PORTS = [
    base_port("runif", _uniforms(), "stats::runif", rests_on=Arithmetic.C_LIBRARY),
    base_port("rnorm", _NORMALS, "stats::rnorm", rests_on=Arithmetic.C_LIBRARY),
    base_port("sample", _samples(), "base::sample"),
    base_port(
        "sample_int", _samples().filter(lambda x: np.isscalar(x["args"][0])), "base::sample.int"
    ),
]
DECLARED: list[Declared] = []
