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
from pyport.semantics.types import Array, Floats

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
    """Generate values for `seed=`.

    Returns
    -------
    SearchStrategy of int
        Any seed that R takes.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(strategies.seeds(), lambda x: x > 4)
    5
    """
    return st.integers(-(2**31) + 1, 2**31 - 1)


def numbers(low: float = -1000, high: float = 1000) -> st.SearchStrategy[float]:
    """Generate one double: whole, a short decimal such as 0.15, or any of ordinary size.

    Parameters
    ----------
    low, high : float, default -1000 and 1000
        The bounds.

    Returns
    -------
    SearchStrategy of float
        The numbers.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(strategies.numbers(2, 3), lambda x: True)
    2.0
    """
    short = [
        st.integers(int(low * unit), int(high * unit)).map(lambda n, unit=unit: n / unit)  # type: ignore[misc]
        for unit in (1, 20, 2000)
    ]
    ordinary = st.floats(low, high).map(lambda x: x if abs(x) > 1e-6 * max(-low, high) else 0.0)
    return st.one_of(*short, ordinary).map(lambda x: float(min(max(x, low), high)))


def _rarely(chance: int, usual: Any, rare: Any) -> Any:
    return rare if chance == 4 else usual


@st.composite
def _elements(
    draw: st.DrawFn, values: st.SearchStrategy[Any], size: Size, ties: bool, missing: list[Any]
) -> list[Any]:
    if ties:
        values = st.sampled_from(draw(st.lists(values, min_size=1, max_size=4)))
    if len(missing) > 0 and draw(st.booleans()):
        values = st.builds(_rarely, st.integers(0, 4), values, st.sampled_from(missing))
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
    """Generate what R calls a numeric vector.

    Parameters
    ----------
    size : int or pair of int, default (1, 20)
        The length, or the shortest and the longest.
    low, high : float, default -1000 and 1000
        The bounds.
    na, nan, inf, ties : bool, default False
        Whether it may hold NA, NaN, infinities, and many equal values.

    Returns
    -------
    SearchStrategy of ndarray
        Arrays of doubles.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(strategies.numeric(2), lambda x: True)
    array([0., 0.])
    """
    wanted = [(NA, na), (np.nan, nan), (np.inf, inf), (-np.inf, inf)]
    special = [value for value, is_wanted in wanted if is_wanted]
    return _elements(numbers(low, high), size, ties, special).map(lambda x: np.array(x, float))


def integer(
    size: Size = _SIZE, *, low: int = -1000, high: int = 1000, na: bool = False, ties: bool = False
) -> st.SearchStrategy[Any]:
    """Generate an integer vector.

    Parameters
    ----------
    size : int or pair of int, default (1, 20)
        The length, or the shortest and the longest.
    low, high : int, default -1000 and 1000
        The bounds.
    na, ties : bool, default False
        Whether it may hold NA, and many equal values.

    Returns
    -------
    SearchStrategy
        Arrays of int64, or with `na` pandas' nullable arrays.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(strategies.integer(2), lambda x: True)
    array([0, 0])
    """
    elements = _elements(st.integers(low, high), size, ties, [None] if na else [])
    return elements.map(lambda x: pd.array(x, dtype="Int64") if na else np.array(x, np.int64))


def logical(size: Size = _SIZE, *, na: bool = False) -> st.SearchStrategy[Any]:
    """Generate a logical vector.

    Parameters
    ----------
    size : int or pair of int, default (1, 20)
        The length, or the shortest and the longest.
    na : bool, default False
        Whether it may hold NA.

    Returns
    -------
    SearchStrategy
        Arrays of bool, or with `na` pandas' nullable arrays.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(strategies.logical(1), all)
    array([ True])
    """
    elements = _elements(st.booleans(), size, False, [None] if na else [])
    return elements.map(lambda x: pd.array(x, dtype="boolean") if na else np.array(x, bool))


def character(
    size: Size = _SIZE, *, na: bool = False, ties: bool = False
) -> st.SearchStrategy[Array]:
    """Generate a character vector of mixed case.

    Parameters
    ----------
    size : int or pair of int, default (1, 20)
        The length, or the shortest and the longest.
    na, ties : bool, default False
        Whether it may hold NA, and many equal values.

    Returns
    -------
    SearchStrategy of ndarray
        Arrays of objects, in which None is NA.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(strategies.character(1), lambda x: True)
    array([''], dtype=object)
    """
    return _elements(_WORDS, size, ties, [None] if na else []).map(lambda x: np.array(x, object))


@st.composite
def factors(draw: st.DrawFn, size: Size = _SIZE, *, na: bool = False) -> pd.Categorical:
    """Generate a factor, whose levels may be unused or out of R's order.

    Parameters
    ----------
    size : int or pair of int, default (1, 20)
        The length, or the shortest and the longest.
    na : bool, default False
        Whether it may hold NA.

    Returns
    -------
    SearchStrategy of Categorical
        The factors.

    Examples
    --------
    >>> from hypothesis import find
    >>> len(find(strategies.factors(3), lambda x: True))
    3
    """
    levels = draw(st.lists(_WORDS, min_size=1, max_size=4, unique=True))
    values = draw(_elements(st.sampled_from(levels), size, False, [None] if na else []))
    return factor(np.array(values, object), levels if draw(st.booleans()) else None)


@st.composite
def matrices(
    draw: st.DrawFn, /, rows: Size = (1, 8), columns: Size = (1, 4), **options: Any
) -> Floats:
    """Generate a matrix of doubles.

    Parameters
    ----------
    rows, columns : int or pair of int
        The extent, or the least and the most. The defaults are (1, 8) and (1, 4).
    **options
        Those of `numeric`.

    Returns
    -------
    SearchStrategy of ndarray
        The matrices.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(strategies.matrices(1, 2), lambda x: True)
    array([[0., 0.]])
    """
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
    """Generate a data frame.

    Parameters
    ----------
    columns : dict, optional
        For each name, a function such as `numeric`. The default has a column of each type.
    rows : int or pair of int, default (1, 20)
        The number of rows, or the least and the most.
    na : bool, default False
        Whether the columns may hold NA.

    Returns
    -------
    SearchStrategy of DataFrame
        The data frames.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(strategies.data_frames({"x": strategies.numeric}, 3), lambda x: True).shape
    (3, 1)
    """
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
    """Generate the design matrix and the noisy response of a regression.

    Parameters
    ----------
    rows, columns : int or pair of int
        The number of rows and of regressors, or the least and the most.
    collinear : bool, default False
        Whether the last regressor may nearly repeat the column before it.

    Returns
    -------
    SearchStrategy of (ndarray, ndarray)
        X, which is of full rank and starts with an intercept, and y.

    Examples
    --------
    >>> from hypothesis import find
    >>> X, y = find(strategies.designs(12, 2), lambda x: True)
    >>> X.shape
    (12, 3)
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
