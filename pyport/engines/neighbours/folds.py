"""Each row's nearest neighbours among the rows of the other folds."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from pyport.engines.neighbours.distances import Distance
from pyport.engines.neighbours.index import search
from pyport.runtime.progress import progress
from pyport.semantics.types import Array, Floats, Ints

Result = TypeVar("Result")

_SMALL_FOLD = 32


def first_allowed(rows: Ints, is_allowed: Array, count: int) -> Ints:
    """Keep the first `count` allowed rows in each column."""
    chosen = is_allowed & (is_allowed.cumsum(axis=0) <= count)
    return np.ascontiguousarray(rows.T[chosen.T].reshape(-1, count).T)


def search_other_folds(
    points: Floats, fold_of: Ints, k: int, distance: Distance, use: Callable[[Array, Ints], Result]
) -> list[Result]:
    """Do as `search`, for each row among the rows outside its fold."""
    sizes = np.bincount(fold_of)

    def use_outside_own_fold(queries: Array, rows: Ints) -> Result:
        return use(queries, first_allowed(rows, fold_of[rows] != fold_of[queries], k))

    def search_fold(fold: int) -> list[Result]:
        train = np.flatnonzero(fold_of != fold)
        test = np.flatnonzero(fold_of == fold)
        known = points.take(train, axis=0)
        unknown = points.take(test, axis=0)
        return search(known, unknown, k, distance, lambda at, rows: use(test[at], train[rows]))

    if sizes.max() <= _SMALL_FOLD:
        # For small folds, leave-one-out above all, one slightly wider search serves them all.
        return search(points, points, k + int(sizes.max()), distance, use_outside_own_fold)
    results = []
    with progress("folds", len(sizes)) as advance:
        for fold in range(len(sizes)):
            results += search_fold(fold)
            advance(1)
    return results
