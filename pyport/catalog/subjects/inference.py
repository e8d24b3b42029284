"""`pyport.base` against R's tests of means, variances, correlations and proportions."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyport import base
from pyport.catalog import inputs
from pyport.catalog.entries import Declared, Example, Port, Tolerance, base_port, example, refused
from pyport.catalog.inputs import Generator, pick
from pyport.semantics.types import Floats

_MAX_SIZE = 60
_ADJUSTMENTS = "holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none"


def _size(draw: Generator) -> int:
    return int(pick(draw, 1, 2, 3, *draw.integers(4, 12, 20), *draw.integers(12, _MAX_SIZE, 20)))


def _sample(draw: Generator, size: int) -> Floats:
    """Draw numbers that may be tied, constant or missing."""
    x = draw.normal(pick(draw, 0, 1, 20), pick(draw, 1, 3), size)
    x = pick(draw, *[x] * 7, x.round(), x.round(1), np.exp(x / 4))
    if draw.random() < 0.03:
        x = np.full(size, pick(draw, 0.0, 2.5))
    return np.where(draw.random(size) < pick(draw, 0, 0, 0.15), base.NA, x)


def _sides(draw: Generator) -> dict[str, Any]:
    alternative = pick(draw, "two.sided", "two.sided", "less", "greater", "g")
    return {"alternative": alternative, "conf_level": pick(draw, 0.95, 0.9, 0.999, 0.4)}


def _grouped(draw: Generator, levels: list[Any]) -> pd.DataFrame:
    size = _size(draw) + 3 * len(levels)
    groups = pd.Series(draw.choice(levels, size)).where(draw.random(size) < 0.95)
    return pd.DataFrame({"y": _sample(draw, size), "g": groups})


def _two_samples(draw: Generator, least: int = 1) -> list[Any]:
    if draw.random() < 0.3:
        return ["y ~ g", _grouped(draw, pick(draw, ["a", "B"], [10, 2]))]
    return [_sample(draw, max(_size(draw), least)) for _ in range(2)]


def _means(draw: Generator) -> Example:
    options = _sides(draw) | {"mu": pick(draw, 0, 0, 1.5)}
    if draw.random() < 0.6:
        return example(*_two_samples(draw), var_equal=pick(draw, False, True), **options)
    size = _size(draw)
    if draw.random() < 0.5:
        return example(_sample(draw, size), _sample(draw, size), paired=True, **options)
    x = _sample(draw, size)
    return example(*pick(draw, [x], ["y ~ 1", pd.DataFrame({"y": x})]), **options)


def _variances(draw: Generator) -> Example:
    return example(*_two_samples(draw, least=2), ratio=pick(draw, 1, 1, 2.5), **_sides(draw))


def _correlations(draw: Generator) -> Example:
    size = _size(draw)
    x = _sample(draw, size)
    y = _sample(draw, size) + pick(draw, 0, 0, 1, -1) * x
    if draw.random() < 0.1:
        y = pick(draw, 2, -3) * x
    return example(
        *pick(draw, [x, y], [x, y], ["~ u + v", pd.DataFrame({"u": x, "v": y})]),
        method=pick(draw, "pearson", "kendall", "spearman", "k", "s"),
        exact=pick(draw, None, None, True, False),
        continuity=pick(draw, False, True),
        **_sides(draw),
    )


def _normality(draw: Generator) -> Example:
    return example(_sample(draw, _size(draw) * pick(draw, 1, 1, 1, 5)))


def _locations(draw: Generator) -> Example:
    frame = _grouped(draw, pick(draw, ["a", "B", "c"], [1, 2, 3, 4], [0, 1]))
    listed = {name: _sample(draw, _size(draw)) for name in "abc"}
    columns = [frame["y"].to_numpy(), pd.Categorical(frame["g"])]
    return example(*pick(draw, ["y ~ g", frame], columns, [listed]))


def _successes(draw: Generator) -> Example:
    n = _size(draw) * pick(draw, 1, 1, 30)
    x = pick(draw, 0, n, n + 1, *draw.binomial(n, draw.random(25)).tolist())
    counts = pick(draw, [x, n], [np.array([x, n - x])])
    return example(*counts, p=pick(draw, 0.5, 0.5, 0.25, draw.random()), **_sides(draw))


def _proportions(draw: Generator) -> Example:
    n = np.array([_size(draw) for _ in range(pick(draw, 1, 1, 2, 2, 3, 5))], float)
    x = draw.binomial(n.astype(int), draw.random()).astype(float)
    if len(n) > 2 and draw.random() < 0.3:
        x[1] = base.NA
    return example(
        *pick(draw, [x, n], [np.column_stack([x, n - x])]),
        p=pick(draw, None, None, draw.uniform(0.05, 0.95, len(n))),
        correct=pick(draw, True, True, False),
        **_sides(draw),
    )


def _pairs(draw: Generator) -> Example:
    levels = pick(draw, 2, 2, 3, 4)
    counts = draw.poisson(pick(draw, 1, 5, 50), (levels, levels))
    outcomes = draw.integers(0, levels, (2, _size(draw) * levels)).astype(float)
    outcomes[draw.random(outcomes.shape) < 0.1] = base.NA
    return example(*pick(draw, [counts], list(outcomes)), correct=pick(draw, True, False))


def _p_values(draw: Generator) -> Example:
    size = _size(draw)
    p = (draw.random(size) ** pick(draw, 1, 6)).round(pick(draw, 2, 15))
    p[draw.random(size) < pick(draw, 0, 0.2)] = base.NA
    labelled = pd.Series(p, [f"test {place}" for place in range(size)])
    options = pick(draw, {}, {}, {"n": size + 4})
    return example(pick(draw, p, labelled), pick(draw, *_ADJUSTMENTS), **options)


def _tolerance(*_: Any, **__: Any) -> Tolerance:
    """SciPy's distributions have all but the last few of R's digits."""
    return Tolerance(1e-10, 1e-13)


def _f_tolerance(*_: Any, conf_level: float = 0.95, **__: Any) -> Tolerance:
    """R's `qf` subtracts 1 from a number that may exceed it by only a tail's area squared / df."""
    usual = _tolerance()
    lost = _MAX_SIZE * np.finfo(float).eps / ((1 - conf_level) / 2) ** 2
    return Tolerance(usual.rtol + float(lost), usual.atol)


def _test(
    name: str,
    make: Callable[[Generator], Example],
    tolerance: Callable[..., Tolerance] = _tolerance,
) -> Port:
    test = "stats::" + name.replace("_", ".")
    r = f"function(x, ...) if (is.character(x)) {test}(as.formula(x), ...) else {test}(x, ...)"
    generated = inputs.generators.map(make)
    return base_port(name, generated, r, tolerance=tolerance)


PORTS = [
    _test("t_test", _means),
    _test("var_test", _variances, _f_tolerance),
    _test("cor_test", _correlations),
    _test("shapiro_test", _normality),
    _test("kruskal_test", _locations),
    _test("binom_test", _successes),
    _test("prop_test", _proportions),
    _test("mcnemar_test", _pairs),
    base_port(
        "p_adjust",
        inputs.generators.map(_p_values),
        "stats::p.adjust",
        # R adds up the harmonic series of "BY" in long double.
        tolerance=lambda *_, **__: Tolerance(1e-15),
    ),
]
DECLARED = [
    Declared(
        "`p_adjust` of a number below 0 or above 1",
        "It adjusts it as if it were a p-value",
        "It refuses",
        [refused("p_adjust", lambda: example(np.array([0.01, -2.3])), "from 0 to 1")],
    ),
    Declared(
        "Kendall's `cor_test` of more than 170 pairs, with `exact=True`",
        "Its counts overflow, and the p-value is 0 or NaN",
        "It refuses",
        [
            refused(
                "cor_test",
                lambda: example(np.arange(171.0), -np.arange(171.0), method="k", exact=True),
                "at most 170 pairs",
            )
        ],
    ),
]
