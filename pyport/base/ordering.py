"""R's `order` and `rank`."""

import enum
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, overload

import numpy as np
import pandas as pd

from pyport.base import runif
from pyport.base.random.rng import RNG
from pyport.base.sorting import as_sortable, stable_order, starts_run
from pyport.semantics.collation import collation_ranks
from pyport.semantics.factors import codes_and_levels, is_factor, recode
from pyport.semantics.missing import NA
from pyport.semantics.types import Array, Bools, Data, Ints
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


class _SortKey(NamedTuple):
    """Integers that sort as some values do in R. Those for missing values are all the same."""

    integers: Ints
    is_missing: Bools


def _as_missing(na_last: Any) -> _Missing:
    if pd.isna(na_last) is True:
        return _Missing.DROPPED
    return _Missing.LAST if as_flag("na_last", na_last) else _Missing.FIRST


def _sort_key(name: str, values: Any, by_code_point: bool = False) -> _SortKey:
    if isinstance(values, np.ndarray) and np.can_cast(values.dtype, np.int64):
        return _SortKey(values.astype(np.int64, copy=False), np.zeros(len(values), bool))
    if values.dtype.kind in "mM":
        return _SortKey(values.astype(np.int64), pd.isna(values))
    kind = pd.api.types.infer_dtype(values)
    if kind in ("floating", "mixed-integer-float"):
        doubles = as_floats(name, values)
        is_missing = np.isnan(doubles)
        if is_missing.any():
            doubles = np.where(is_missing, 0, doubles)
        return _SortKey(as_sortable(doubles), is_missing)
    if is_factor(values):
        codes = values.codes.astype(np.int64)
    elif kind != "string":
        codes = codes_and_levels(values).codes
    elif by_code_point:
        codes, _ = pd.factorize(values, sort=True)
    else:
        codes, texts = pd.factorize(values)
        codes = recode(codes, collation_ranks(texts.tolist()), out=codes)
    return _SortKey(codes, codes < 0)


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
    columns: list[Ints] = []
    gaps = []
    for name, descends in zip(vectors, _directions(decreasing, len(vectors)), strict=True):
        integers, is_missing = _sort_key(name, vectors[name], is_radix)
        if is_missing.any():
            gaps.append(is_missing)
            comes_later = ~is_missing if missing is _Missing.FIRST else is_missing
            columns.append(comes_later.astype(np.int64))
        columns.append(~integers if descends else integers)
    positions = stable_order(columns)
    if gaps and missing is _Missing.DROPPED:
        is_complete = ~np.any(gaps, axis=0)
        return positions[is_complete[positions]]
    return positions


def _directions(decreasing: Any, count: int) -> list[bool]:
    if isinstance(decreasing, bool):
        return [decreasing] * count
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
    key = _sort_key("x", as_elements("x", source, keeps_text=True))
    is_present = ~key.is_missing
    ranks = _ranks(key.integers[is_present], ties_method, rng)
    if missing is not _Missing.DROPPED:
        ranks = _with_missing(ranks, is_present, missing)
    if not isinstance(source, pd.Series):
        return ranks
    if missing is _Missing.DROPPED:
        source = source[is_present]
    labelled: pd.Series[Any] = labelled_like(source, ranks)
    return labelled


def _ranks(key: Ints, ties_method: str, rng: RNG | None) -> Array:
    count = len(key)
    keys = [key]
    if ties_method == "last":
        keys.append(-np.arange(count))
    elif ties_method == "random":
        keys.append(as_sortable(runif(count, rng=rng)))
    positions = stable_order(keys)
    in_order: Array
    if ties_method in ("average", "max", "min"):
        in_order = _shared_ranks(key[positions], ties_method)
    else:
        in_order = np.arange(1, count + 1)
    ranks = np.empty_like(in_order)
    ranks[positions] = in_order
    return ranks


def _shared_ranks(ordered: Ints, ties_method: str) -> Array:
    bounds = np.concatenate([starts_run(ordered), [True]]).nonzero()[0]
    below = bounds[:-1]
    highest = bounds[1:]
    shared: Array
    if ties_method == "average":
        shared = (below + 1 + highest) / 2
    else:
        shared = highest if ties_method == "max" else below + 1
    return np.repeat(shared, highest - below)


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
