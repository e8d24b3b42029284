"""`pyport.base` against R's tests of ranks, distributions and tables of counts."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import base
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Example,
    Port,
    Tolerance,
    base_port,
    example,
    oracle,
    refused,
)
from pyport.catalog.inputs import Generator, pick
from pyport.catalog.machines import Arithmetic
from pyport.semantics.types import Floats, Ints

_DISTRIBUTIONS: dict[str, dict[str, Any]] = {
    "pbeta": {"shape1": 2, "shape2": 0.5},
    "pcauchy": {"location": 1, "scale": 2},
    "pchisq": {"df": 2},
    "pexp": {"rate": 0.5},
    "pf": {"df1": 3, "df2": 7},
    "pgamma": {"shape": 2, "rate": 3},
    "plnorm": {"meanlog": 0.5, "sdlog": 2},
    "plogis": {"location": 1, "scale": 0.5},
    "pnorm": {"mean": 1, "sd": 1.5},
    "pt": {"df": 4},
    "punif": {"min": -1, "max": 3},
    "pweibull": {"shape": 1.5, "scale": 2},
}


def _size(draw: Generator) -> int:
    return int(pick(draw, 1, 2, 3, 49, 50, 100, 150, *draw.integers(4, 30, 12)))


def _sample(draw: Generator, size: int) -> Floats:
    """Draw numbers that may be tied, constant or missing."""
    x = draw.normal(pick(draw, 0, 0.5, 1), pick(draw, 1, 1.5), size)
    x = pick(draw, *[x] * 10, *[x.round(), x.round(1)] * 2, np.ones(size))
    return np.where(draw.random(size) < pick(draw, 0, 0, 0.15), base.NA, x)


def _two_samples(draw: Generator) -> list[Any]:
    x, y = (_sample(draw, _size(draw)) for _ in range(2))
    groups = np.repeat(["B", "a"], [len(x), len(y)])
    return list(pick(draw, [x, y], [x, y], ["v ~ g", pd.DataFrame({"v": [*x, *y], "g": groups})]))


def _alternative(draw: Generator) -> str:
    return str(pick(draw, "two.sided", "two.sided", "less", "greater"))


def _simulation(draw: Generator) -> dict[str, Any]:
    return dict(pick(draw, {}, {}, {"simulate_p_value": True, "B": pick(draw, 1, 19, 60)}))


def _ranks(draw: Generator) -> Example:
    size = _size(draw)
    paired = [_sample(draw, size), _sample(draw, size)]
    samples = pick(draw, paired, [_sample(draw, size)], _two_samples(draw), _two_samples(draw))
    options: dict[str, Any] = {"paired": True} if samples is paired else {}
    is_small = all(len(each) < 60 for each in samples)
    return example(
        *samples,
        alternative=_alternative(draw),
        mu=pick(draw, 0, 0, 1, 0.3),
        exact=pick(draw, None, None, False, is_small),
        correct=pick(draw, True, False),
        conf_int=pick(draw, True, True, False),
        conf_level=pick(draw, 0.95, 0.9, 0.999, 0.8, 0.6),
        tol_root=pick(draw, 1e-4, 1e-2),
        digits_rank=pick(draw, np.inf, np.inf, np.inf, 7, 2),
        **options,
    )


def _distributions(draw: Generator) -> Example:
    options = {"alternative": _alternative(draw), "exact": pick(draw, None, None, True, False)}
    if draw.random() < 0.6:
        return example(*_two_samples(draw), **options, **_simulation(draw))
    name = pick(draw, *_DISTRIBUTIONS)
    return example(_sample(draw, _size(draw)), name, **options, **_DISTRIBUTIONS[name])


def _table(draw: Generator, shape: tuple[int, int], mean: float) -> Ints:
    return draw.poisson(mean * draw.uniform(pick(draw, 0.1, 1), 1, shape))


def _categories(draw: Generator) -> list[Any]:
    size = int(draw.integers(2, 30))
    x = pd.Categorical(draw.choice(["a", "B", "c"][: pick(draw, 2, 3)], size), ["c", "a", "B"])
    y = draw.integers(0, pick(draw, 2, 2, 3), size).astype(float)
    y[draw.random(size) < 0.1] = base.NA
    return [pick(draw, x, x.remove_unused_categories()), y]


def _counts(draw: Generator) -> Example:
    options = _simulation(draw) | {"correct": pick(draw, True, True, False)}
    shape = pick(draw, (2, 2), (2, 2), (2, 4), (3, 3), (5, 2), (1, 3))
    table = _table(draw, shape, pick(draw, 2, 10, 200))
    if draw.random() < 0.7:
        return example(*pick(draw, [table], [table], _categories(draw)), **options)
    counts = table.ravel()
    weights = draw.integers(1, 5, len(counts)) * 1.0
    given = [{}, {"p": weights / weights.sum()}, {"p": weights, "rescale_p": True}]
    named = pd.Series(counts, [f"c{place}" for place in range(len(counts))])
    return example(pick(draw, counts, named), **options, **pick(draw, *given))


def _exact_counts(draw: Generator) -> Example:
    if draw.random() < 0.5:
        shape = pick(draw, (2, 3), (3, 3), (2, 7), (4, 3), (4, 4))
        table = _table(draw, shape, pick(draw, 10, 25, 40) / np.prod(shape))
        return example(*pick(draw, [table], [table], _categories(draw)), **_simulation(draw))
    return example(
        _table(draw, (2, 2), pick(draw, 1, 5, 20, 500)),
        or_=pick(draw, 1, 1, 1, 1, 0.4, 3, 0, np.inf),
        alternative=_alternative(draw),
        conf_int=pick(draw, True, True, True, False),
        conf_level=pick(draw, 0.95, 0.99, 0.6),
    )


def _seeded(make: Callable[[Generator], Example]) -> st.SearchStrategy[Example]:
    return st.builds(lambda draw, stream: make(draw) | stream, inputs.generators, inputs.streams)


def _test(name: str, make: Callable[[Generator], Example], r: str, tolerance: Tolerance) -> Port:
    return base_port(
        name,
        _seeded(make),
        r,
        scripts=[oracle(__file__)],
        tolerance=lambda *_, **__: tolerance,
        rests_on=Arithmetic.C_LIBRARY | Arithmetic.LONG_DOUBLE,
    )


PORTS = [
    _test("wilcox_test", _ranks, "wilcox.any", Tolerance(1e-11, 1e-14)),
    # R finds the exact p-value of one sample as 1 less a probability.
    _test("ks_test", _distributions, "ks.any", Tolerance(1e-11, 1e-13)),
    _test("chisq_test", _counts, "stats::chisq.test", Tolerance(1e-11)),
    # Both sides merge the paths of a larger table that are nearly as likely as each other.
    _test("fisher_test", _exact_counts, "fisher.any", Tolerance(1e-9)),
]

_TABLE = np.array([[3, 1, 4], [1, 5, 9]])

DECLARED = [
    Declared(
        "`chisq_test` of a table, with `p` or `y`",
        "It ignores them, and tests independence",
        "It refuses",
        [
            refused("chisq_test", lambda: example(_TABLE, p=np.full(6, 1 / 6)), "p is only for"),
            refused("chisq_test", lambda: example(_TABLE, np.arange(6)), "x must be a vector"),
        ],
    ),
    Declared(
        "`chisq_test` with a simulated p-value, for counts that are not whole",
        "It draws tables with other totals",
        "It refuses",
        [
            refused(
                "chisq_test",
                lambda: example(_TABLE + 0.5, simulate_p_value=True, B=20, seed=1),
                "whole counts",
            )
        ],
    ),
    Declared(
        "`fisher_test` of a table larger than 2 by 2, with `alternative` or `or`",
        "It gives the two-sided test of independence, under the name of the other",
        "It refuses",
        [refused("fisher_test", lambda: example(_TABLE, alternative="less"), "only for a 2 by 2")],
    ),
]
