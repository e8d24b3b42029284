"""`pyport.base` against R's distributions, around each point where R changes its method."""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from pyport import base, cran
from pyport.catalog.entries import Declared, Example, Port, base_port, example, oracle, refused
from pyport.catalog.machines import Arithmetic
from pyport.catalog.subjects.draws import SIZES
from pyport.parity import strategies

Strategy = st.SearchStrategy[Any]
_COUNTS = SIZES | st.just(300) | st.just([4.0, 5.0])


def _near(*edges: float) -> Strategy:
    factors = st.sampled_from([1, 1, 0.999, 1.001]) | st.floats(0.3, 3)
    return st.builds(lambda edge, factor: edge * factor, st.sampled_from(edges), factors)


def _whole(values: Strategy) -> Strategy:
    return values.map(lambda x: float(round(x)))


def _recycled(values: Strategy) -> Strategy:
    return values | st.lists(values, min_size=2, max_size=4)


_INFINITE = st.just(math.inf)
_LOCATIONS = strategies.numbers() | _near(0, 1, -5) | _INFINITE
_SCALES = _near(0, 0.01, 1, 1, 40)
_SHAPES = _near(0.01, 0.3, 1, 1, 2, 3.686, 13.022, 500)
_DEGREES = _SHAPES.map(lambda shape: 2 * shape)
_PROBABILITIES = st.sampled_from([0.5, 1]) | st.floats(1e-4, 1) | st.floats(0.9, 1)


def _cases(*parameters: Strategy, **named: Strategy) -> st.SearchStrategy[Example]:
    given = {name: _recycled(each) for name, each in named.items()}
    return st.builds(
        example, _COUNTS, *map(_recycled, parameters), seed=strategies.seeds(), **given
    )


def _with_ncp(*parameters: Strategy) -> st.SearchStrategy[Example]:
    """R does not recycle these to the number of draws, but only to each other."""
    return st.builds(example, _COUNTS, *parameters, ncp=_near(0, 1, 30), seed=strategies.seeds())


@st.composite
def _urns(draw: st.DrawFn) -> Example:
    balls = _whole(_near(0, 3, 20, 100, 1000, 10**6))
    white = draw(balls)
    black = draw(balls)
    shares = st.sampled_from([0, 0.5, 1]) | st.floats(0, 1)
    drawn = np.round(np.array(draw(_recycled(shares))) * (white + black)).tolist()
    return example(draw(_COUNTS), white, black, drawn, seed=draw(strategies.seeds()))


def _huge_urns() -> list[Example]:
    return [example(5, 3e9, 4e9, drawn, seed=1) for drawn in (1, 40)]


_WEIGHTS = st.lists(_near(0, 1e-3, 1, 1, 9), min_size=1, max_size=6).filter(any).map(np.array)
_JITTERED = st.builds(
    example,
    strategies.numeric((1, 9), ties=True) | strategies.integer((1, 9)),
    _near(1),
    st.none() | _near(0, 1),
    seed=strategies.seeds(),
)
_GENERATED = {
    "rlnorm": _cases(_LOCATIONS, _SCALES),
    "rexp": _cases(_near(1e-3, 1, 3) | _INFINITE),
    "rlogis": _cases(_LOCATIONS, _SCALES),
    "rcauchy": _cases(_LOCATIONS, _SCALES),
    "rweibull": _cases(_SHAPES, _SCALES),
    "rgamma": _cases(_SHAPES | _near(0) | _INFINITE, _SCALES) | _cases(_SHAPES, scale=_SCALES),
    "rchisq": _cases(_DEGREES | _near(0)) | _cases(_DEGREES | _near(0), _near(0, 1, 30)),
    "rt": _cases(_DEGREES | _INFINITE) | _with_ncp(_near(1, 5, 30)),
    "rf": _cases(_DEGREES | _INFINITE, _near(1, 5, 30) | _INFINITE) | _with_ncp(_DEGREES, _near(5)),
    "rbeta": _cases(*[_SHAPES | _near(0, 1, 1, 1) | _INFINITE] * 2) | _with_ncp(_near(1), _SHAPES),
    "rbinom": _cases(_whole(_near(0, 1, 10, 60, 100, 5000, 1e9, 3e9)), _PROBABILITIES | _near(0)),
    "rpois": _cases(_near(0, 0.1, 3, 10, 10, 50, 1e4, 1e10)),
    "rgeom": _cases(_PROBABILITIES),
    "rnbinom": _cases(_SHAPES, _PROBABILITIES) | _cases(_SHAPES, mu=_near(0, 1, 50)),
    "rhyper": _urns(),
    "rmultinom": st.builds(
        example, st.integers(0, 9), st.integers(0, 500), _WEIGHTS, seed=strategies.seeds()
    ),
}


def _on_streams(seed: int, count: int, cores: int, preschedule: bool) -> list[Any]:
    """Draw in every way that takes words from the generator, in workers and then after them."""
    import joblib

    def draws(size: int) -> list[float]:
        return [*base.runif(1), *base.rnorm(1), *base.sample(10**size, 2), *base.rgamma(1, 2)]

    base.set_seed(seed, "L'Ecuyer-CMRG")
    base.runif(count)
    with joblib.parallel_config("threading"):
        sizes = range(1, count + 1)
        inside = cran.mclapply(sizes, draws, mc_cores=cores, mc_preschedule=preschedule)
    return [np.ravel(inside), draws(1), cran.next_rng_stream(base.default_rng().random_seed)]


_HUGE = {"rhyper": _huge_urns, "rbinom": lambda: [example(300, 1e9, 0.5, seed=1)]}

PORTS = [
    *(
        base_port(
            name,
            generated,
            f"stats::{name}",
            real=_HUGE.get(name, list),
            rests_on=Arithmetic.C_LIBRARY | Arithmetic.LONG_DOUBLE,
        )
        for name, generated in _GENERATED.items()
    ),
    base_port(
        "jitter",
        _JITTERED,
        "base::jitter",
        rests_on=Arithmetic.C_LIBRARY,
        # R 4.6 scales its uniforms afterwards, which changes the last bit.
        requires="getRversion() < '4.6'",
    ),
    Port(
        "mclapply",
        "on.streams",
        {"cran": _on_streams},
        st.builds(
            example,
            strategies.seeds(),
            st.integers(1, 7),
            st.integers(1, 4),
            st.booleans(),
            seed=st.just(1),
        ),
        scripts=[oracle(__file__)],
        rests_on=Arithmetic.C_LIBRARY,
        covers=[cran.mclapply, cran.next_rng_stream],
    ),
]
DECLARED = [
    Declared(
        "A distribution's parameter out of its range, such as `rpois(1, -1)`",
        "Warns, and gives NA or NaN",
        "Raises `ValueError`",
        [
            refused("rpois", lambda: example(1, -1.0, seed=1), "at least 0"),
            refused("rbinom", lambda: example(1, 2.5, 0.5, seed=1), "whole number"),
        ],
    )
]
