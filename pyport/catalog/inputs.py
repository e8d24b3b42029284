"""Inputs that are hard on purpose, and that several subjects use."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import datasets
from pyport.base import factor
from pyport.parity import strategies
from pyport.semantics.types import Floats, Vector

Generator = np.random.Generator
Shape = tuple[int, int]

# Hypothesis makes most cases near-copies of a few small ones, so NumPy draws the bulk of each.
generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
streams: st.SearchStrategy[dict[str, Any]] = st.fixed_dictionaries(
    {"seed": strategies.seeds(), "sample_kind": st.sampled_from(["Rejection", "Rounding"])}
)


def pick(generator: Generator, *choices: Any) -> Any:
    """Choose evenly, where hypothesis would favour the first."""
    return choices[generator.integers(len(choices))]


def _equidistant(draw: Generator, shape: Shape) -> Floats:
    """Every row is as far from the last as any other, but for rounding."""
    rows, columns = shape
    points = draw.permuted(np.tile(draw.random(columns), (rows, 1)), axis=1)
    points[-1] = 0
    return points


def _duplicate_rows(draw: Generator, shape: Shape) -> Floats:
    rows, columns = shape
    return draw.normal(size=(4, columns))[draw.integers(0, 4, rows)]


def _mixed_scales(draw: Generator, shape: Shape) -> Floats:
    return draw.integers(0, 3, shape) * 10.0 ** draw.integers(-9, 9, shape[1])


def _far_clusters(draw: Generator, shape: Shape) -> Floats:
    return draw.integers(0, 2, (shape[0], 1)) * 1e7 + draw.normal(size=shape)


POINT_KINDS: dict[str, Callable[[Generator, Shape], Floats]] = {
    "continuous": lambda draw, shape: draw.normal(size=shape),
    "integer grid": lambda draw, shape: draw.integers(-3, 4, shape).astype(float),
    # Distances that tie on paper and differ in the last bits.
    "tenths": lambda draw, shape: draw.integers(0, 12, shape) / 10,
    "equidistant": _equidistant,
    "duplicate rows": _duplicate_rows,
    "far from the origin": lambda draw, shape: 1e8 + draw.integers(0, 20, shape) / 10,
    "mixed scales": _mixed_scales,
    "near-ties": lambda draw, shape: draw.integers(-2, 3, shape) + draw.normal(size=shape) * 2e-5,
    "far clusters": _far_clusters,
}


@st.composite
def points(draw: st.DrawFn, rows: int, columns: int) -> Floats:
    kind = POINT_KINDS[draw(st.sampled_from(list(POINT_KINDS)))]
    return kind(draw(generators), (rows, columns))


def counts(most: int) -> st.SearchStrategy[int]:
    """Generate a k that is often at either end."""
    return st.integers(1, most) | st.sampled_from([1, most]) | st.integers(1, min(most, 4))


class ClassificationCase(NamedTuple):
    x: Floats
    y: Any
    z: Floats
    k: int


@st.composite
def classifications(draw: st.DrawFn, queries: int = 4, most_rows: int = 25) -> ClassificationCase:
    """Generate the arguments of `knn`, with few classes, so that votes tie."""
    n = draw(st.integers(2, most_rows))
    generator = draw(generators)
    kind = POINT_KINDS[pick(generator, *POINT_KINDS, *["equidistant"] * 3)]
    count, columns = generator.integers(1, [queries + 1, 6]).tolist()
    both = kind(generator, (n + count, columns))
    names = np.array(["b", "B", "a", "c"], object)[: pick(generator, 1, 2, 2, 3, 3, 4, 4, 4)]
    y: Vector = generator.choice(names, n)
    if generator.integers(2):
        y = factor(np.asarray(y), names)
    k = pick(generator, 1, n, *generator.integers(1, [n + 1, 5, 5, 7]).tolist())
    return ClassificationCase(both[:n], y, both[n:], min(k, n))


def computed_tenths(generator: Generator, size: int) -> Floats:
    """Draw from a few tenths, each reached in two ways that can differ in the last bit."""
    tenths = generator.choice([1, 3, 6, 7], size)
    return np.asarray(np.where(generator.random(size) < 0.5, tenths / 10, tenths * 0.1))


def relabelled(generator: Generator, frame: pd.DataFrame) -> pd.DataFrame:
    """Label the rows as reading, sorting, filtering or naming would have left them."""
    n = len(frame)
    as_read = pd.RangeIndex(n)
    sorted_ = generator.permutation(n)
    filtered = np.sort(generator.permutation(2 * n)[:n])
    named = [f"row {i}" for i in generator.permutation(n)]
    return frame.set_axis(pick(generator, as_read, sorted_, sorted_, filtered, named))


def arrests() -> tuple[Floats, Floats]:
    """Return the design and the response of a regression on USArrests."""
    frame = datasets.us_arrests()
    return np.c_[np.ones(50), frame[["UrbanPop", "Rape"]]], frame["Murder"].to_numpy()
