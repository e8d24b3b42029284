"""`caTools::sample.split`."""

import numpy as np
import pandas as pd

from pyport.base.random.continuous import runif
from pyport.base.random.rng import RNG, resolve_rng
from pyport.cran.rows import rows_by_code
from pyport.semantics.types import Bools, Data, Floats, Ints
from pyport.validation.arrays import as_vector, check_length
from pyport.validation.scalars import as_number

# R's `1:n` reaches a whole number that n falls short of by less than this.
_COLON_FUZZ = 2.0**-23


def sample_split(
    Y: Data, split_ratio: float = 2 / 3, group: Data | None = None, *, rng: RNG | None = None
) -> Bools:
    """Mark a share of each label's rows for training, as R's `caTools::sample.split` does.

    Parameters
    ----------
    Y : array_like of shape (n,)
        The labels. If there is only one, or more than n / 2, they are ignored.
    split_ratio : float, default 2/3
        The share of the rows to mark or, from 1 up, their number.
    group : array_like of shape (n,), optional
        Rows of one label and one group stay together, except in the group that the split cuts.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of bool, of shape (n,)
        True for the training rows. As in R, a share marks at least one row of every label, and
        none whose label is missing.

    Notes
    -----
    Unlike R's, it refuses a data frame, of which R splits the columns.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.sample_split(["b", "b", "b", "a", "a", "a"], 2 / 3)
    array([ True,  True, False, False,  True,  True])
    """
    labels, distinct = pd.factorize(as_vector("Y", Y))
    n = len(labels)
    ratio = as_number("split_ratio", split_ratio)
    if not 0 < ratio < n:
        raise ValueError(f"split_ratio must be above 0 and below the {n} rows of Y, not {ratio:g}.")
    groups = _as_groups(group, n)
    rng = resolve_rng(rng)
    is_count = ratio >= 1

    is_marked = np.zeros(n, bool)
    # R counts a missing value among the labels, but finds no rows that equal it.
    label_count = len(distinct) + int(labels.min() < 0)
    if label_count == 1 or 2 * label_count > n:
        size = ratio if is_count else ratio * n
        is_marked[_choose(int(size + _COLON_FUZZ), groups, rng)] = True
    else:
        share = ratio / n if is_count else ratio
        for rows in rows_by_code(labels):
            is_marked[rows[_choose(round(len(rows) * share), groups[rows], rng)]] = True
    if is_count:
        _correct_count(is_marked, ratio, rng)
    return is_marked


def _as_groups(group: Data | None, n: int) -> Ints:
    """Number the groups, with -1 for a row that is in none."""
    if group is None:
        return np.full(n, -1)
    values = as_vector("group", group)
    check_length("group", values, n, "Y")
    return np.asarray(pd.factorize(values)[0], np.int64)


def _choose(size: int, groups: Ints, rng: RNG) -> Ints:
    """Draw a uniform for each row, and return the rows of the smallest, of which at least one."""
    uniforms = runif(len(groups), rng=rng)
    is_grouped = groups >= 0
    if is_grouped.any():
        uniforms[is_grouped] = _group_means(uniforms[is_grouped], groups[is_grouped])
    size = min(max(size, 1), len(uniforms))
    largest = np.partition(uniforms, size - 1)[size - 1]
    below = np.flatnonzero(uniforms < largest)
    return np.append(below, np.flatnonzero(uniforms == largest)[: size - len(below)])


def _group_means(values: Floats, groups: Ints) -> Floats:
    return np.bincount(groups, values)[groups] / np.bincount(groups)[groups]


def _correct_count(is_marked: Bools, count: float, rng: RNG) -> None:
    """Make up for the rounding within each label, by changing rows at random."""
    excess = int(np.count_nonzero(is_marked) - count)
    candidates = np.flatnonzero(is_marked if excess > 0 else ~is_marked)
    changed = candidates[rng.positions(len(candidates), abs(excess), replace=False)]
    is_marked[changed] = ~is_marked[changed]
