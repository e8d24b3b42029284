"""Inputs that are hard on purpose, and the real data that the ports are also checked on."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport.base import factor
from pyport.parity import strategies
from pyport.validation.types import Floats

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
streams: st.SearchStrategy[dict[str, Any]] = st.fixed_dictionaries(
    {"seed": strategies.seeds(), "sample_kind": st.sampled_from(["Rejection", "Rounding"])}
)
POINT_KINDS: dict[str, Callable[[np.random.Generator, tuple[int, int]], Floats]] = {
    "continuous": lambda draw, shape: draw.normal(size=shape),
    "integer grid": lambda draw, shape: draw.integers(-3, 4, shape).astype(float),
    # Distances that tie on paper and differ in the last bits.
    "tenths": lambda draw, shape: draw.integers(0, 12, shape) / 10,
    # Every row is as far from the last as any other, but for rounding.
    "equidistant": lambda draw, shape: (
        draw.permuted(np.tile(draw.random(shape[1]), (shape[0], 1)), axis=1)
        * (np.arange(shape[0]) < shape[0] - 1)[:, None]
    ),
    "duplicate rows": lambda draw, shape: draw.normal(size=(4, shape[1]))[
        draw.integers(0, 4, shape[0])
    ],
    "far from the origin": lambda draw, shape: 1e8 + draw.integers(0, 20, shape) / 10,
    "mixed scales": lambda draw, shape: (
        draw.integers(0, 3, shape) * 10.0 ** draw.integers(-9, 9, shape[1])
    ),
    "near-ties": lambda draw, shape: draw.integers(-2, 3, shape) + draw.normal(size=shape) * 2e-5,
    "far clusters": lambda draw, shape: (
        draw.integers(0, 2, (shape[0], 1)) * 1e7 + draw.normal(size=shape)
    ),
}


@st.composite
def points(draw: st.DrawFn, rows: int, columns: int) -> Floats:
    kind = POINT_KINDS[draw(st.sampled_from(list(POINT_KINDS)))]
    return kind(draw(generators), (rows, columns))


def counts(most: int) -> st.SearchStrategy[int]:
    """A k that is often at either end."""
    return st.integers(1, most) | st.sampled_from([1, most]) | st.integers(1, min(most, 4))


@st.composite
def classifications(
    draw: st.DrawFn, queries: int = 4, most_rows: int = 25
) -> tuple[Floats, Any, Floats, int]:
    """The x, y, z and k of `knn`, with few classes, so that votes tie."""
    n, generator = draw(st.integers(2, most_rows)), draw(generators)
    # Hypothesis would make most cases near-copies of a few, so NumPy draws the rest.
    kind = POINT_KINDS[generator.choice([*POINT_KINDS, *["equidistant"] * 3])]
    count, columns = generator.integers(1, [queries + 1, 6]).tolist()
    both = kind(generator, (n + count, columns))
    names = np.array(["b", "B", "a", "c"], object)[: generator.choice([1, 2, 2, 3, 3, 4, 4, 4])]
    y = generator.choice(names, n)
    k = generator.choice([1, n, *generator.integers(1, [n + 1, 5, 5, 7])])
    return both[:n], factor(y, names) if generator.integers(2) else y, both[n:], min(int(k), n)


@st.composite
def planes(draw: st.DrawFn) -> tuple[pd.DataFrame, Floats]:
    """The article's kind of data frame, and three more points of the same kind."""
    n = draw(st.integers(2, 20))
    both, generator = draw(points(n + 3, 2)), draw(generators)
    columns = {"x1": both[:n, 0], "x2": both[:n, 1], "y": generator.integers(0, 2, n)}
    return pd.DataFrame(columns, generator.permutation(n) if draw(st.booleans()) else None), both[
        n:
    ]
