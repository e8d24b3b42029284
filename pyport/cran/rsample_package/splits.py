"""rsample's `initial_split`, `vfold_cv` and `bootstraps`."""

import math
import warnings

import numpy as np

from pyport.base.random.rng import RNG, resolve_rng
from pyport.cran.rows import Frame
from pyport.cran.rsample_package.results import Resamples, Split
from pyport.cran.rsample_package.strata import Strata
from pyport.engines.resampling.copies import disposable
from pyport.semantics.types import Data, Ints
from pyport.validation.resampled import as_resampled
from pyport.validation.scalars import as_count, as_integer, as_number


def initial_split(
    data: Frame,
    prop: float = 3 / 4,
    strata: Data | None = None,
    breaks: int = 4,
    pool: float = 0.1,
    *,
    rng: RNG | None = None,
) -> Split[Frame]:
    """Divide the rows for training and for testing, as R's `rsample::initial_split` does.

    Parameters
    ----------
    data : DataFrame or array_like of n rows
        The rows.
    prop : float, default 3/4
        The share of each stratum to train on. The count is rounded down.
    strata : str or array_like of shape (n,), optional
        The column to stratify by, or its values by position.
    breaks : int, default 4
        Numbers with more than five distinct values are cut at quantiles into this many bins, or
        into as many as can have 20 rows each.
    pool : float, default 0.1
        The rows of a class with less than this share are dealt among the other strata at random,
        as are those whose value is missing.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    Split
        The split, for `training` and `testing` or as scikit-learn's `cv=`.

    Examples
    --------
    >>> base.set_seed(1)
    >>> split = cran.initial_split(datasets.iris(), 0.8, strata="Species")
    >>> cran.testing(split).Species.value_counts().tolist()
    [10, 10, 10]
    """
    data = _own_copy(data)
    share = as_number("prop", prop)
    if not 0 < share < 1:
        raise ValueError(f"prop must be between 0 and 1, not {prop}.")
    layers = Strata.of(data, strata, breaks, pool)
    [rows] = _sample(layers, share, times=1, replace=False, rng=resolve_rng(rng))
    if not len(rows):
        raise ValueError(f"prop must leave at least one row to train on, but {prop} leaves none.")
    return Split(data, rows, layers.n_rows)


def vfold_cv(
    data: Frame,
    v: int = 10,
    repeats: int = 1,
    strata: Data | None = None,
    breaks: int = 4,
    pool: float = 0.1,
    *,
    rng: RNG | None = None,
) -> Resamples[Frame]:
    """Deal the rows into folds for cross-validation, as R's `rsample::vfold_cv` does.

    Parameters
    ----------
    data : DataFrame or array_like of n rows
        The rows.
    v : int, default 10
        The number of folds, which must be below n.
    repeats : int, default 1
        How many times to deal.
    strata, breaks, pool, rng
        As for `initial_split`.

    Returns
    -------
    Resamples
        A split for each fold of each repeat. As in R, there are no more folds than the largest
        stratum has rows.

    Examples
    --------
    >>> cran.vfold_cv(datasets.iris(), v=3, strata="Species")
    3-fold cross-validation
          id  training  testing
    0  Fold1        99       51
    1  Fold2        99       51
    2  Fold3       102       48
    """
    data = _own_copy(data)
    layers = Strata.of(data, strata, breaks, pool)
    n = layers.n_rows
    v = as_integer("v", v, 2, n - 1, "one less than the rows of data")
    repeats = as_integer("repeats", repeats, 1)
    rng = resolve_rng(rng)

    splits = []
    repeat_names = []
    fold_names = []
    for repeat_name in _numbered("Repeat", repeats):
        folds = _deal_folds(layers, v, rng)
        count = int(folds.max()) + 1
        splits += [Split(data, np.flatnonzero(folds != i), n) for i in range(count)]
        repeat_names += [repeat_name] * count
        fold_names += _numbered("Fold", count)
    title = f"{v}-fold cross-validation"
    if repeats == 1:
        return Resamples(splits, fold_names, None, n, title)
    return Resamples(splits, repeat_names, fold_names, n, f"{title}, repeated {repeats} times")


def bootstraps(
    data: Frame,
    times: int = 25,
    strata: Data | None = None,
    breaks: int = 4,
    pool: float = 0.1,
    apparent: bool = False,
    *,
    rng: RNG | None = None,
) -> Resamples[Frame]:
    """Draw bootstrap samples of the rows, as R's `rsample::bootstraps` does.

    Parameters
    ----------
    data : DataFrame or array_like of n rows
        The rows.
    times : int, default 25
        The number of samples.
    strata, breaks, pool, rng
        As for `initial_split`.
    apparent : bool, default False
        Whether to add a last split that both trains and tests on all the rows.

    Returns
    -------
    Resamples
        A split for each sample, which tests on the rows that were not drawn.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.bootstraps(datasets.iris(), times=2)
    Bootstrap samples
               id  training  testing
    0  Bootstrap1       150       61
    1  Bootstrap2       150       59
    """
    data = _own_copy(data)
    times = as_count("times", times, 1)
    layers = Strata.of(data, strata, breaks, pool)
    n = layers.n_rows
    samples = _sample(layers, 1, times, replace=True, rng=resolve_rng(rng))
    splits = [Split(data, rows, n) for rows in samples]
    names = _numbered("Bootstrap", times)
    if apparent:
        splits.append(Split(data, np.arange(n), n, _is_apparent=True))
        names.append("Apparent")
    return Resamples(splits, names, None, n, "Bootstrap samples")


def _own_copy(data: Frame) -> Frame:
    """A split outlives the call, and as in R, later edits of the data must not reach it."""
    copy: Frame = disposable(as_resampled("data", data))
    return copy


def _numbered(prefix: str, count: int) -> list[str]:
    width = len(str(count))
    return [f"{prefix}{number:0{width}}" for number in range(1, count + 1)]


def _sample(layers: Strata, share: float, times: int, replace: bool, rng: RNG) -> Ints:
    """Return a row for each sample. rsample finishes a stratum in all of them before the next."""
    parts = []
    for rows in layers.draw(rng):
        size = math.floor(len(rows) * share)
        # Samples with replacement follow on from one another, and the others are drawn only once.
        drawn = rng.positions(len(rows), times * size, replace).reshape(times, size)
        if layers.is_stratified:
            drawn = rows[np.sort(drawn, axis=1)]
        parts.append(drawn)
    return np.hstack(parts)


def _deal_folds(layers: Strata, v: int, rng: RNG) -> Ints:
    """Return each row's fold."""
    folds = np.empty(layers.n_rows, np.int64)
    for rows in layers.draw(rng):
        folds[rows] = rng.positions(len(rows), len(rows), replace=False) % v
    count = folds.max() + 1
    if count == 1:
        raise ValueError("strata must have a stratum of at least 2 rows to deal into folds.")
    if count < v:
        warnings.warn(f"No stratum has v = {v} rows, so there are {count} folds.", stacklevel=3)
    return folds
