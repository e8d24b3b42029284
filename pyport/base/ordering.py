"""R's `order` and `rank`."""

import enum
from collections.abc import Sequence
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from pyport.base import runif
from pyport.base.random.rng import RNG
from pyport.semantics.collation import collation_ranks
from pyport.semantics.factors import codes_and_levels, is_factor, recode
from pyport.semantics.missing import NA
from pyport.semantics.types import Array, Data, Floats, Ints
from pyport.validation.arrays import as_elements, as_floats, as_parallel_vectors, as_vector
from pyport.validation.frames import labelled_like, to_pandas
from pyport.validation.scalars import as_flag, match_choice

_TIES_METHODS = "average", "first", "last", "random", "max", "min"


class _Missing(enum.Enum):
    """What R's `na.last` does with missing values."""

    LAST = enum.auto()
    FIRST = enum.auto()
    DROPPED = enum.auto()
    KEPT = enum.auto()


def _as_missing(na_last: Any) -> _Missing:
    if pd.isna(na_last) is True:
        return _Missing.DROPPED
    return _Missing.LAST if as_flag("na_last", na_last) else _Missing.FIRST


def _sort_key(name: str, values: Any, by_code_point: bool = False) -> Floats:
    """Return doubles that sort as `values` do in R, with NaN for what is missing."""
    if is_factor(values):
        return np.where(values.codes < 0, np.nan, values.codes)
    kind = pd.api.types.infer_dtype(values)
    if kind in ("floating", "mixed-integer-float"):
        return as_floats(name, values)
    if kind != "string":
        codes = codes_and_levels(values).codes
    elif by_code_point:
        codes, _ = pd.factorize(values, sort=True)
    else:
        codes, texts = pd.factorize(values)
        codes = recode(codes, collation_ranks(texts))
    return np.where(codes < 0, np.nan, codes)


def order(
    *keys: Data,
    na_last: bool | None = True,
    decreasing: bool | Sequence[bool] = False,
    method: str = "auto",
    **named_keys: Data,
) -> Ints:
    """Return the 0-based positions that sort a vector, as R's `order` does.

    Parameters
    ----------
    *keys, **named_keys : array_like of shape (n,)
        What to sort by. Each key settles the ties of those before it, and the ties that remain
        keep their order. Strings sort as R collates them (a, A, b, B), and factors by level.
        R's `do.call(order, frame)` is `order(**frame)`.
    na_last : bool or None, default True
        Whether missing values come last or first. None, for R's NA, leaves them out.
    decreasing : bool or sequence of bool, default False
        Whether the largest come first, for all the keys or for each.
    method : {"auto", "shell", "radix"}, default "auto"
        As in R, "radix" sorts strings by code point (A, B, a, b). Nothing else depends on it.

    Returns
    -------
    ndarray of int, of shape (n,)
        The positions, for `x[positions]` or `frame.iloc[positions]`.

    Examples
    --------
    >>> base.order(["b", "a", "b"], [1, 5, 2], decreasing=[False, True])
    array([1, 2, 0])
    """
    missing = _as_missing(na_last)
    is_radix = match_choice("method", method, ["auto", "shell", "radix"]) == "radix"
    vectors = as_parallel_vectors("key", keys, named_keys)
    columns = []
    for name, descends in zip(vectors, _directions(decreasing, len(vectors)), strict=True):
        key = _sort_key(name, vectors[name], is_radix)
        # NumPy itself puts NaN last.
        if missing is _Missing.FIRST:
            columns.append(~np.isnan(key))
        columns.append(-key if descends else key)
    positions = np.lexsort(columns[::-1])
    if missing is _Missing.DROPPED:
        return positions[~np.isnan(columns)[:, positions].any(axis=0)]
    return positions


def _directions(decreasing: Any, count: int) -> list[bool]:
    flags = [as_flag("decreasing", flag) for flag in as_vector("decreasing", decreasing).tolist()]
    if len(flags) == 1:
        return flags * count
    if len(flags) != count:
        raise ValueError(f"decreasing must have one value, or one for each key, not {len(flags)}.")
    return flags


@overload
def rank(
    x: "pd.Series[Any]", na_last: bool | Literal["keep"] | None = ..., ties_method: str = ...,
    *, rng: RNG | None = ...,
) -> "pd.Series[Any]": ...  # fmt: skip
@overload
def rank(
    x: Data, na_last: bool | Literal["keep"] | None = ..., ties_method: str = ...,
    *, rng: RNG | None = ...,
) -> Array: ...  # fmt: skip
def rank(
    x: Data,
    na_last: bool | Literal["keep"] | None = True,
    ties_method: str = "average",
    *,
    rng: RNG | None = None,
) -> "Array | pd.Series[Any]":
    """Rank the values from 1 for the smallest, as R's `rank` does.

    Parameters
    ----------
    x : array_like of shape (n,)
        The values. Strings rank as R collates them (a, A, b, B), and factors by level.
    na_last : bool, "keep" or None, default True
        Whether missing values rank last or first, in their order. With "keep" their rank is NA,
        and None, for R's NA, leaves them out.
    ties_method : {"average", "first", "last", "random", "max", "min"}, default "average"
        What equal values get: the mean of their ranks; those ranks in order, in reverse or
        shuffled; or the highest or the lowest of them.
    rng : RNG, optional
        The stream that "random" draws from, in place of the default one.

    Returns
    -------
    ndarray of shape (n,), or Series
        The ranks, with the labels of `x`. They are doubles if averaged or if one is NA.

    Examples
    --------
    >>> base.rank([30, 10, 30, 20])
    array([3.5, 1. , 3.5, 2. ])
    >>> base.rank(["b", None, "a", "b"], ties_method="min")
    array([2, 4, 1, 2])
    """
    is_kept = isinstance(na_last, str) and na_last == "keep"
    missing = _Missing.KEPT if is_kept else _as_missing(na_last)
    ties_method = match_choice("ties_method", ties_method, _TIES_METHODS)
    source = to_pandas(x)
    key = _sort_key("x", as_elements("x", source))
    is_present = ~np.isnan(key)
    ranks = _ranks(key[is_present], ties_method, rng)
    if missing is not _Missing.DROPPED:
        ranks = _with_missing(ranks, is_present, missing)
    if not isinstance(source, pd.Series):
        return ranks
    if missing is _Missing.DROPPED:
        source = source[is_present]
    labelled: pd.Series[Any] = labelled_like(source, ranks)
    return labelled


def _ranks(key: Floats, ties_method: str, rng: RNG | None) -> Array:
    count = len(key)
    if ties_method in ("average", "max", "min"):
        _, groups, sizes = np.unique(key, return_inverse=True, return_counts=True)
        highest = sizes.cumsum()
        lowest = highest - sizes + 1
        shared = {"average": (lowest + highest) / 2, "max": highest, "min": lowest}
        return np.asarray(shared[ties_method][groups])
    tie_breaker: Array = np.arange(count)
    if ties_method == "last":
        tie_breaker = -tie_breaker
    elif ties_method == "random":
        tie_breaker = runif(count, rng=rng)
    ranks = np.empty(count, np.int64)
    ranks[np.lexsort([tie_breaker, key])] = np.arange(1, count + 1)
    return ranks


def _with_missing(ranks: Array, is_present: Array, missing: _Missing) -> Array:
    """Spread the ranks of the values that are present among those of the missing ones."""
    absent = len(is_present) - len(ranks)
    if not absent:
        return ranks
    spread = np.empty(len(is_present), float if missing is _Missing.KEPT else ranks.dtype)
    spread[is_present] = ranks
    if missing is _Missing.KEPT:
        spread[~is_present] = NA
    elif missing is _Missing.LAST:
        spread[~is_present] = len(ranks) + np.arange(1, absent + 1)
    else:
        spread[is_present] += absent
        spread[~is_present] = np.arange(1, absent + 1)
    return spread
