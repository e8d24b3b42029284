"""dplyr's `slice_sample`, `sample_n` and `sample_frac`."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from pyport.base.random.rng import RNG, resolve_rng
from pyport.base.random.samples import sample_int
from pyport.cran.rows import Frame, column_of, column_or_values, rows_by_code, take_rows
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.arrays import as_finite
from pyport.validation.frames import as_frame, as_narwhals
from pyport.validation.scalars import as_count, as_number

Columns = Hashable | Sequence[Hashable]


@overload
def slice_sample(
    data: "DataFrameGroupBy[Any, Any]", *, n: int | None = ..., prop: float | None = ...,
    weight_by: Data | None = ..., replace: bool = ..., rng: RNG | None = ...,
) -> pd.DataFrame: ...  # fmt: skip
@overload
def slice_sample(
    data: Frame, *, n: int | None = ..., prop: float | None = ..., by: Columns = ...,
    weight_by: Data | None = ..., replace: bool = ..., rng: RNG | None = ...,
) -> Frame: ...  # fmt: skip
def slice_sample(
    data: object,
    *,
    n: int | None = None,
    prop: float | None = None,
    by: Columns = None,
    weight_by: Data | None = None,
    replace: bool = False,
    rng: RNG | None = None,
) -> object:
    """Draw rows at random, from each group if there are any, as `dplyr::slice_sample` does.

    Parameters
    ----------
    data : DataFrame or DataFrameGroupBy
        The rows. `df.groupby(keys)` stands for `group_by`, whose groups are taken in sorted order.
    n : int, default 1
        How many rows to draw from each group. If negative, how many to leave. Without `replace`,
        a smaller group gives all that it has.
    prop : float, optional
        In place of `n`, the share of each group to draw or to leave. The count is rounded down.
    by : str or list of str, optional
        Columns to group by. As with dplyr's `by`, the groups are taken in order of appearance.
    weight_by : str or array_like, optional
        The column of weights, or a weight for each row by position.
    replace : bool, default False
        Whether a row may be drawn again.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    DataFrame
        The rows as they were drawn, group after group, with their row labels and not grouped.

    Notes
    -----
    As in dplyr, rows with a missing key are a group. `groupby`'s `sort` and `dropna` do not count.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.slice_sample(datasets.iris(), n=2, by="Species").index.tolist()
    [3, 38, 50, 83, 122, 142]
    """
    size_of = _slice_size(n, prop, replace)
    return _Population.of(data, by, "weight_by", weight_by).sample(size_of, replace, rng)


def _slice_size(n: int | None, prop: float | None, replace: bool) -> Callable[[int], int]:
    """Return what gives the number of rows to draw from a group of any size."""
    if prop is None:
        amount = as_number("n", 1 if n is None else n)
        if not amount.is_integer():
            raise ValueError(f"n must be a whole number, not {n}.")
    elif n is None:
        amount = as_number("prop", prop)
    else:
        raise ValueError(f"Only one of n and prop may be given, not n={n} and prop={prop}.")

    def size_of(rows: int) -> int:
        wanted = amount if prop is None else amount * rows
        if amount < 0:
            return max(math.ceil(rows + wanted), 0)
        if replace:
            return math.floor(wanted)
        return min(math.floor(wanted), rows)

    return size_of


@overload
def sample_n(
    tbl: "DataFrameGroupBy[Any, Any]", size: float, replace: bool = ..., weight: Data | None = ...,
    *, rng: RNG | None = ...,
) -> pd.DataFrame: ...  # fmt: skip
@overload
def sample_n(
    tbl: Frame, size: float, replace: bool = ..., weight: Data | None = ...,
    *, by: Columns = ..., rng: RNG | None = ...,
) -> Frame: ...  # fmt: skip
def sample_n(
    tbl: object,
    size: float,
    replace: bool = False,
    weight: Data | None = None,
    *,
    by: Columns = None,
    rng: RNG | None = None,
) -> object:
    """Draw a number of rows from each group, as R's `dplyr::sample_n` does.

    Parameters
    ----------
    tbl : DataFrame or DataFrameGroupBy
        The rows, as for `slice_sample`.
    size : int
        How many rows to draw from each group. A fraction is dropped, as in R. Without `replace`,
        every group must have that many.
    replace, weight, by, rng
        As `replace`, `weight_by`, `by` and `rng` are for `slice_sample`.

    Returns
    -------
    DataFrame
        As for `slice_sample`.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.sample_n(datasets.iris(), 3).index.tolist()
    [67, 128, 42]
    """

    def size_of(rows: int) -> int:
        if replace:
            return as_count("size", size)
        return as_count("size", size, 0, rows, "the rows to draw from, when replace is False")

    return _Population.of(tbl, by, "weight", weight).sample(size_of, replace, rng)


@overload
def sample_frac(
    tbl: "DataFrameGroupBy[Any, Any]", size: float = ..., replace: bool = ...,
    weight: Data | None = ..., *, rng: RNG | None = ...,
) -> pd.DataFrame: ...  # fmt: skip
@overload
def sample_frac(
    tbl: Frame, size: float = ..., replace: bool = ..., weight: Data | None = ...,
    *, by: Columns = ..., rng: RNG | None = ...,
) -> Frame: ...  # fmt: skip
def sample_frac(
    tbl: object,
    size: float = 1,
    replace: bool = False,
    weight: Data | None = None,
    *,
    by: Columns = None,
    rng: RNG | None = None,
) -> object:
    """Draw a share of the rows of each group, as R's `dplyr::sample_frac` does.

    Parameters
    ----------
    tbl : DataFrame or DataFrameGroupBy
        The rows, as for `slice_sample`.
    size : float, default 1
        The share, which may be above 1 with `replace`. The count is rounded to the nearest, where
        `slice_sample` rounds it down.
    replace, weight, by, rng
        As `replace`, `weight_by`, `by` and `rng` are for `slice_sample`.

    Returns
    -------
    DataFrame
        As for `slice_sample`.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.sample_frac(datasets.iris().groupby("Species"), 0.03).index.tolist()
    [3, 38, 50, 83, 122, 142]
    """
    share = as_number("size", size)
    if share < 0 or (share > 1 and not replace):
        raise ValueError(f"size must be at least 0, and at most 1 without replace, not {size}.")
    population = _Population.of(tbl, by, "weight", weight)
    return population.sample(lambda rows: round(rows * share), replace, rng)


@dataclass(frozen=True)
class _Population:
    """A data frame, and the positions of each of its groups in the order that dplyr takes them."""

    frame: Any
    groups: list[Ints]
    weights: Floats | None
    weights_name: str

    @classmethod
    def of(cls, data: Any, by: Columns, weights_name: str, weights: Data | None) -> "_Population":
        if isinstance(data, DataFrameGroupBy):
            _check_grouped(data.keys, by)
            frame = data.obj
            groups = _groups(frame, data.keys, sort=True, level=data.level)
        else:
            frame = _as_native_frame(data)
            groups = _groups_by_appearance(frame, by)
        return cls(frame, groups, _as_weights(weights_name, weights, frame), weights_name)

    def sample(self, size_of: Callable[[int], int], replace: bool, rng: RNG | None) -> Any:
        rng = resolve_rng(rng)
        # Every size is checked before anything is drawn.
        sizes = [size_of(len(rows)) for rows in self.groups]
        drawn = [np.empty(0, np.int64)]
        for rows, size in zip(self.groups, sizes, strict=True):
            if size > 0:
                drawn.append(rows[self._draw(rows, size, replace, rng)])
        return take_rows(self.frame, np.concatenate(drawn))

    def _draw(self, rows: Ints, size: int, replace: bool, rng: RNG) -> Ints:
        if not len(rows):
            raise ValueError(f"The data must have rows for {size} to be drawn, but has none.")
        if self.weights is None:
            return rng.positions(len(rows), size, replace)
        weights = self.weights[rows]
        needed = 1 if replace else size
        if np.count_nonzero(weights) < needed:
            raise ValueError(
                f"{self.weights_name} must have at least {needed} positive values, but has "
                f"{np.count_nonzero(weights)} in the group of row {rows[0]}."
            )
        return sample_int(len(rows), size, replace, weights, rng=rng) - 1


def _check_grouped(keys: Any, by: Columns) -> None:
    if by is not None:
        raise ValueError(f"by must be left out for data that is grouped, not {by!r}.")
    # A Grouper overrides the order of the groups, and may sort the rows.
    for key in keys if isinstance(keys, list) else [keys]:
        if isinstance(key, pd.Grouper):
            raise ValueError(f"The data must be grouped by columns, arrays or levels, not {key!r}.")


def _as_native_frame(data: Any) -> Any:
    wrapped = as_narwhals(data)
    if wrapped is not None and hasattr(wrapped, "columns"):
        return wrapped.to_native()
    return as_frame("The data", data)


def _groups_by_appearance(frame: Any, by: Columns) -> list[Ints]:
    names = list(by) if isinstance(by, (list, tuple, pd.Index)) else [by]
    if by is None or not names:
        return [np.arange(len(frame))]
    keys = pd.DataFrame({i: column_of("by", name, frame).array for i, name in enumerate(names)})
    return _groups(keys, list(keys.columns), sort=False)


def _groups(frame: Any, keys: Any, sort: bool, level: Any = None) -> list[Ints]:
    """pandas sorts as `group_by` does: text by code point, factors by level, and missing last."""
    grouped = frame.groupby(keys, level=level, sort=sort, dropna=False, observed=True)
    return rows_by_code(grouped.ngroup().to_numpy())


def _as_weights(name: str, weights: Data | None, frame: Any) -> Floats | None:
    if weights is None:
        return None
    values = as_finite(name, column_or_values(name, weights, frame))
    is_negative = values < 0
    if is_negative.any():
        row = is_negative.argmax()
        raise ValueError(f"{name} must be at least 0, but row {row} holds {values[row]}.")
    return values
