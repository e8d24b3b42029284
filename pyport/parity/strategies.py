"""Hypothesis strategies for R's types.

Naive floats mostly make both sides raise, so these keep to sizes that data has, and favour what
breaks ports: whole numbers, halfway decimals and, on request, ties and NA.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport.base import NA, factor
from pyport.validation.types import Array, Floats

__all__ = [
    "character", "data_frames", "designs", "factors", "integer", "logical", "matrices",
    "numbers", "numeric", "seeds",
]  # fmt: skip

Size = int | tuple[int, int]
_SIZE = (1, 20)
_WORDS = st.text("aAbBcC_ 1.é", max_size=3) | st.sampled_from(["NA", "TRUE", '"); quit("', "日本"])


def _bounds(size: Size) -> tuple[int, int]:
    return (size, size) if isinstance(size, int) else size


def seeds() -> st.SearchStrategy[int]:
    """Values for `seed=`."""
    return st.integers(-(2**31) + 1, 2**31 - 1)


def numbers(low: float = -1000, high: float = 1000) -> st.SearchStrategy[float]:
    """One double: whole, a short decimal such as 0.15, or any of ordinary size."""
    short = [
        st.integers(int(low * unit), int(high * unit)).map(lambda n, unit=unit: n / unit)  # type: ignore[misc]
        for unit in (1, 20, 2000)
    ]
    ordinary = st.floats(low, high).map(lambda x: x if abs(x) > 1e-6 * max(-low, high) else 0.0)
    return st.one_of(*short, ordinary).map(lambda x: float(min(max(x, low), high)))


@st.composite
def _elements(
    draw: st.DrawFn, values: st.SearchStrategy[Any], size: Size, ties: bool, missing: list[Any]
) -> list[Any]:
    if ties:
        values = st.sampled_from(draw(st.lists(values, min_size=1, max_size=4)))
    if len(missing) > 0 and draw(st.booleans()):
        rarely = st.tuples(st.integers(0, 4), values, st.sampled_from(missing))
        values = rarely.map(lambda drawn: drawn[2] if drawn[0] == 4 else drawn[1])
    shortest, longest = _bounds(size)
    return draw(st.lists(values, min_size=shortest, max_size=longest))


def numeric(
    size: Size = _SIZE,
    *,
    low: float = -1000,
    high: float = 1000,
    na: bool = False,
    nan: bool = False,
    inf: bool = False,
    ties: bool = False,
) -> st.SearchStrategy[Floats]:
    """A double vector. `size` is a length, or the shortest and longest."""
    special = [NA] * na + [np.nan] * nan + [np.inf, -np.inf] * inf
    return _elements(numbers(low, high), size, ties, special).map(lambda x: np.array(x, float))


def integer(
    size: Size = _SIZE, *, low: int = -1000, high: int = 1000, na: bool = False, ties: bool = False
) -> st.SearchStrategy[Any]:
    """An integer vector: int64, or pandas' nullable Int64 with `na`."""
    elements = _elements(st.integers(low, high), size, ties, [None] * na)
    return elements.map(lambda x: pd.array(x, dtype="Int64") if na else np.array(x, np.int64))


def logical(size: Size = _SIZE, *, na: bool = False) -> st.SearchStrategy[Any]:
    """A logical vector: bool, or pandas' nullable boolean with `na`."""
    elements = _elements(st.booleans(), size, False, [None] * na)
    return elements.map(lambda x: pd.array(x, dtype="boolean") if na else np.array(x, bool))


def character(
    size: Size = _SIZE, *, na: bool = False, ties: bool = False
) -> st.SearchStrategy[Array]:
    """A character vector of mixed case, as an object array in which None is NA."""
    return _elements(_WORDS, size, ties, [None] * na).map(lambda x: np.array(x, object))


@st.composite
def factors(draw: st.DrawFn, size: Size = _SIZE, *, na: bool = False) -> pd.Categorical:
    """A factor whose levels may be unused, or out of R's order."""
    levels = draw(st.lists(_WORDS, min_size=1, max_size=4, unique=True))
    values = draw(_elements(st.sampled_from(levels), size, False, [None] * na))
    return factor(np.array(values, object), levels if draw(st.booleans()) else None)


@st.composite
def matrices(
    draw: st.DrawFn, /, rows: Size = (1, 8), columns: Size = (1, 4), **options: Any
) -> Floats:
    """A double matrix; `options` are those of `numeric`."""
    shape = draw(st.integers(*_bounds(rows))), draw(st.integers(*_bounds(columns)))
    return draw(numeric(shape[0] * shape[1], **options)).reshape(shape)


@st.composite
def data_frames(
    draw: st.DrawFn,
    columns: Mapping[str, Any] | None = None,
    rows: Size = _SIZE,
    *,
    na: bool = False,
) -> pd.DataFrame:
    """A data frame. `columns` maps each name to a function such as `numeric`, given the size."""
    kinds = columns or {
        "x": numeric,
        "n": integer,
        "flag": logical,
        "text": character,
        "g": factors,
    }
    size = draw(st.integers(*_bounds(rows)))
    options = {"na": True} if na else {}
    return pd.DataFrame({name: draw(kind(size, **options)) for name, kind in kinds.items()})


@st.composite
def designs(
    draw: st.DrawFn, rows: Size = (10, 40), columns: Size = (1, 4), *, collinear: bool = False
) -> tuple[Floats, Floats]:
    """A regression's (X, y): an intercept, then `columns` regressors, of full rank, with noise.

    With `collinear`, the last regressor may nearly repeat the column before it.
    """
    p = draw(st.integers(*_bounds(columns))) + 1
    n = draw(st.integers(max(_bounds(rows)[0], p + 1), _bounds(rows)[1]))
    # Drawing each cell through hypothesis would shrink towards singular designs.
    generator = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    X = generator.normal(size=(n, p)) * 10.0 ** draw(st.integers(-1, 1))
    X[:, 0] = 1
    if collinear and p > 1:
        X[:, -1] = X[:, -2] + X[:, -1] * 10.0 ** -draw(st.integers(0, 3))
    return X, X @ generator.normal(size=p) + generator.normal(size=n)
