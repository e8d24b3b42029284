"""caret's partitions, folds and bootstrap resamples."""

import math
from collections.abc import Collection, Mapping
from typing import Any, Literal, overload

import numpy as np

from pyport.base.random.rng import RNG, resolve_rng
from pyport.cran.caret_package.strata import Strata, by_quantile, is_numeric
from pyport.cran.splits import Splitter, other_rows
from pyport.semantics.types import Data, Ints
from pyport.validation.arrays import as_vector
from pyport.validation.labels import as_labels
from pyport.validation.scalars import as_count, as_integer, as_number

# For folds, numbers are cut at between these many quantiles.
_FEWEST_BREAKS = 2
_MOST_BREAKS = 5
_SHOWN_RESAMPLES = 12


class Resamples(dict[str, Ints], Splitter):
    """A dict of 0-based positions under R's names, which also serves as scikit-learn's `cv=`.

    As with R's list, `folds["Fold1"]` and `folds[0]` both give the first.

    Attributes
    ----------
    n_rows : int
        The number of rows that were split.
    lists_training : bool
        Whether the listed rows are those to train on, or else those held out.
    """

    def __init__(self, listed: Mapping[str, Ints], n_rows: int, lists_training: bool) -> None:
        super().__init__(listed)
        self.n_rows = n_rows
        self.lists_training = lists_training

    def __getitem__(self, key: str | int) -> Ints:
        if isinstance(key, str):
            return super().__getitem__(key)
        return list(self.values())[key]

    def _listed_rows(self) -> Collection[Ints]:
        return self.values()

    def __repr__(self) -> str:
        role = "to train on" if self.lists_training else "to hold out"
        lines = [f"Positions {role}, of {self.n_rows} rows"]
        for name in list(self)[:_SHOWN_RESAMPLES]:
            shown = np.array2string(self[name], threshold=12, edgeitems=5)
            lines.append(f"{name}: {shown} ({len(self[name])})")
        if len(self) > _SHOWN_RESAMPLES:
            lines.append(f"and {len(self) - _SHOWN_RESAMPLES} more")
        return "\n".join(lines)


def numbered(stem: str, items: Collection[Any]) -> dict[str, Any]:
    """Name the items as caret does: Fold1 to Fold5, but Fold01 to Fold10."""
    width = len(str(len(items)))
    return {f"{stem}{number:0{width}}": item for number, item in enumerate(items, 1)}


@overload
def create_data_partition(
    y: Data, times: int = ..., p: float = ..., list: Literal[True] = ..., groups: int = ...,
    *, rng: RNG | None = ...,
) -> Resamples: ...  # fmt: skip
@overload
def create_data_partition(
    y: Data, times: int = ..., p: float = ..., list: Literal[False] = ..., groups: int = ...,
    *, rng: RNG | None = ...,
) -> Ints: ...  # fmt: skip
def create_data_partition(
    y: Data, times: int = 1, p: float = 0.5, list: bool = True, groups: int | None = None,
    *, rng: RNG | None = None,
) -> Resamples | Ints:  # fmt: skip
    """Draw a share of each class for training, as `caret::createDataPartition` does.

    Parameters
    ----------
    y : array_like of shape (n,)
        The outcome. Numbers are grouped by their quantiles, so make 0 and 1 a factor if R's were.
    times : int, default 1
        How many partitions to draw.
    p : float, default 0.5
        The share of each class to draw, which is rounded up to whole rows.
    list : bool, default True
        Whether to return a dict, and not an array.
    groups : int, default 5
        At how many quantiles to cut numbers, counting the least and the greatest.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    Resamples, or ndarray of shape (size,) or (size, times)
        The sorted 0-based positions of the training rows, for `iloc` and `base.without`.

    Notes
    -----
    One partition without `list` is a vector, where R's is a matrix of one column.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.create_data_partition(list("aaaaabbbbb"), p=0.5, list=False)
    array([0, 2, 3, 5, 6, 9])
    """
    y = _as_outcome(y)
    times = as_count("times", times, 1)
    p = as_number("p", p)
    if not 0 <= p <= 1:
        raise ValueError(f"p must be from 0 to 1, not {p}.")
    if is_numeric(y):
        breaks = min(_MOST_BREAKS, len(y)) if groups is None else as_integer("groups", groups, 0)
        classes = Strata(by_quantile(y, max(breaks, _FEWEST_BREAKS))).in_level_order()
    else:
        strata = Strata(y)
        # caret drops an unused level by way of text, which puts the others in a new order.
        classes = strata.in_level_order() if strata.sizes.all() else strata.in_text_order()
    rng = resolve_rng(rng)
    drawn = [_draw_share(classes, p, rng) for _ in range(times)]
    return _as_resamples(drawn, len(y), list)


def _draw_share(classes: list[Ints], p: float, rng: RNG) -> Ints:
    chosen = []
    for rows in classes:
        if len(rows) == 1:
            chosen.append(rows)
        else:
            chosen.append(rows[rng.positions(len(rows), math.ceil(len(rows) * p), replace=False)])
    return np.sort(np.concatenate(chosen))


@overload
def create_folds(
    y: Data, k: int = ..., list: Literal[True] = ..., return_train: bool = ...,
    *, rng: RNG | None = ...,
) -> Resamples: ...  # fmt: skip
@overload
def create_folds(
    y: Data, k: int = ..., list: Literal[False] = ..., return_train: bool = ...,
    *, rng: RNG | None = ...,
) -> Ints: ...  # fmt: skip
def create_folds(
    y: Data, k: int = 10, list: bool = True, return_train: bool = False, *, rng: RNG | None = None
) -> Resamples | Ints:
    """Deal the rows of each class into folds, as `caret::createFolds` does.

    Parameters
    ----------
    y : array_like of shape (n,)
        The outcome. Numbers are grouped by their quantiles.
    k : int, default 10
        How many folds. As in R, a fold that gets no row is left out.
    list : bool, default True
        Whether to return the positions in each fold, and not the fold of each row.
    return_train : bool, default False
        Whether to list the rows outside each fold, and not those in it.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    Resamples, or ndarray of shape (n,)
        The sorted 0-based positions for each fold. Without `list`, each row's fold by its number,
        which is from 1 to k, as in the names Fold1, Fold2 ...

    Notes
    -----
    It refuses a missing class, for which R adds a fold that holds all such rows.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.create_folds(list("aaaaabbbbb"), k=3)
    Positions to hold out, of 10 rows
    Fold1: [0 4 7] (3)
    Fold2: [1 2 8 9] (4)
    Fold3: [3 5 6] (3)
    """
    y = _as_outcome(y)
    k = as_integer("k", k, 1)
    fold_of = _deal(_classes_to_deal(y, k), k, resolve_rng(rng))
    if not list:
        return fold_of
    return Resamples(_folds(fold_of, return_train), len(y), bool(return_train))


def _classes_to_deal(y: Any, k: int) -> list[Ints]:
    if is_numeric(y):
        y = by_quantile(y, min(max(len(y) // k, _FEWEST_BREAKS), _MOST_BREAKS))
    return Strata(as_labels("y", y, len(y), "y")).in_text_order()


def _deal(classes: list[Ints], k: int, rng: RNG) -> Ints:
    """Return the number of each row's fold."""
    n = sum(map(len, classes))
    if k >= n:
        return np.arange(1, n + 1)
    fold_of = np.empty(n, np.int64)
    for rows in classes:
        rounds, spare = divmod(len(rows), k)
        folds = rng.positions(k, spare, replace=False)
        if rounds:
            folds = np.concatenate([np.tile(np.arange(k), rounds), folds])
            folds = folds[rng.positions(len(rows), len(rows), replace=False)]
        fold_of[rows] = folds + 1
    return fold_of


def _folds(fold_of: Ints, return_train: bool) -> dict[str, Ints]:
    folds = Strata(fold_of).in_level_order()
    if return_train:
        folds = [other_rows(rows, len(fold_of)) for rows in folds]
    return numbered("Fold", folds)


def create_multi_folds(
    y: Data, k: int = 10, times: int = 5, *, rng: RNG | None = None
) -> Resamples:
    """Draw the folds of repeated cross-validation, as `caret::createMultiFolds` does.

    Parameters
    ----------
    y, k, rng
        As for `create_folds`.
    times : int, default 5
        How many times to deal the rows.

    Returns
    -------
    Resamples
        The sorted 0-based positions of the rows outside each fold, which are those to train on.

    Examples
    --------
    >>> list(cran.create_multi_folds(list("aaabbb"), k=2, times=2))
    ['Fold1.Rep1', 'Fold2.Rep1', 'Fold1.Rep2', 'Fold2.Rep2']
    """
    y = _as_outcome(y)
    k = as_integer("k", k, 1)
    times = as_count("times", times, 1)
    classes = _classes_to_deal(y, k)
    rng = resolve_rng(rng)
    listed = {}
    for repeat in numbered("Rep", range(times)):
        for fold, rows in _folds(_deal(classes, k, rng), return_train=True).items():
            listed[f"{fold}.{repeat}"] = rows
    return Resamples(listed, len(y), lists_training=True)


@overload
def create_resample(
    y: Data, times: int = ..., list: Literal[True] = ..., *, rng: RNG | None = ...
) -> Resamples: ...
@overload
def create_resample(
    y: Data, times: int = ..., list: Literal[False] = ..., *, rng: RNG | None = ...
) -> Ints: ...
def create_resample(
    y: Data, times: int = 10, list: bool = True, *, rng: RNG | None = None
) -> Resamples | Ints:
    """Draw bootstrap resamples of the rows, as `caret::createResample` does.

    Parameters
    ----------
    y : array_like of shape (n,)
        The outcome, of which only the length counts.
    times : int, default 10
        How many resamples to draw.
    list, rng
        As for `create_data_partition`.

    Returns
    -------
    Resamples, or ndarray of shape (n,) or (n, times)
        The sorted 0-based positions of each resample's rows.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.create_resample(range(6), times=2)
    Positions to train on, of 6 rows
    Resample1: [0 0 1 2 3 4] (6)
    Resample2: [0 1 2 2 4 5] (6)
    """
    n = len(_as_outcome(y))
    times = as_count("times", times, 1)
    rng = resolve_rng(rng)
    return _as_resamples([np.sort(rng.positions(n, n)) for _ in range(times)], n, list)


def _as_outcome(y: Data) -> Any:
    vector = as_vector("y", y)
    if len(vector) < 2:
        raise ValueError(f"y must have at least 2 values, not {len(vector)}.")
    return vector


def _as_resamples(drawn: list[Ints], n_rows: int, is_list: bool) -> Resamples | Ints:
    if is_list:
        return Resamples(numbered("Resample", drawn), n_rows, lists_training=True)
    if len(drawn) == 1:
        return drawn[0]
    return np.column_stack(drawn)
