"""k-nearest-neighbour classification and its cross-validation."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.base.arguments import Array, Data, Floats, Ints, vector, whole
from pyport.engines.folds import contiguous
from pyport.engines.neighbours.distances import by_svd
from pyport.engines.neighbours.exact import search
from pyport.engines.neighbours.votes import Ballot
from pyport.runtime.progress import progress
from pyport.shared import checks, inputs

_SMALL_FOLD = 32


def knn(x: Data, y: Data, z: Data, k: int) -> Any:
    """For each row of z, the commonest label y among the k nearest rows of x.

    Equally distant rows count in their order, and a tied vote shrinks k, as in R. Unlike R's, the
    labels have the type of y, and data frames with the same columns are matched by name.
    """
    return _predict(*inputs.knn(x, y, z, k))


def knn_1(x: Data, y: Data, z: Data, k: int) -> Any:
    """`knn` for the one point z."""
    return _predict(*inputs.knn(x, y, z, k, is_point=True))[0]


def _predict(x: Floats, y: Any, z: Floats, k: int) -> Any:
    winners, ks = np.empty(len(z), np.int64), np.array([k])
    # Few queries see few of the labels, so only those are coded.
    ballot = Ballot(y, len(z) * k) if len(z) * k * 10 > len(y) else None

    def vote(queries: Array, rows: Ints) -> None:
        if ballot:
            winners[queries] = ballot.winners(rows, ks)[0]
        else:
            seen = np.arange(rows.size).reshape(rows.shape)
            winners[queries] = rows.take(Ballot(y[rows.ravel()], rows.size).winners(seen, ks)[0])

    search(x, z, k, by_svd, vote, ballot.is_decided if ballot else None)
    return y[winners]


def cv_knn(x: Data, y: Data, ks: Data, folds: Data) -> Floats:
    """For each k in `ks`, the share of rows that `knn` on the other folds gets wrong.

    `folds` is a count of contiguous folds, the first n mod folds one longer, or a label a row.
    """
    points = checks.matrix("x", x)
    checks.within_reach(points, points, by_svd)
    n = len(points)
    labels = checks.labels("y", y, n, "x")
    fold_of = _fold_of_each_row(folds, n)
    sizes = np.bincount(fold_of)
    limit = n - sizes.max(), "the rows outside the largest fold"
    counts = np.array([whole("each of ks", k, 1, *limit) for k in vector("ks", ks).tolist()], int)
    if not counts.size:
        raise ValueError("ks must hold at least one k, not none.")
    most = int(counts.max())
    ballot = Ballot(labels, n * most)

    def mistakes(queries: Array, rows: Ints) -> Array:
        predicted = ballot.codes.take(ballot.winners(rows, counts))
        return np.count_nonzero(predicted != ballot.codes[queries], axis=1)  # type: ignore[no-any-return]

    def outside_own_fold(queries: Array, rows: Ints) -> Array:
        return mistakes(queries, first_allowed(rows, fold_of[rows] != fold_of[queries], most))

    def one_fold(fold: int) -> list[Array]:
        train, test = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        known, unknown = points.take(train, axis=0), points.take(test, axis=0)
        return search(
            known, unknown, most, by_svd, lambda at, rows: mistakes(test[at], train[rows])
        )

    wrong = np.zeros(len(counts))
    if sizes.max() <= _SMALL_FOLD:
        # For small folds, leave-one-out above all, one slightly wider search serves them all.
        wrong += sum(search(points, points, most + int(sizes.max()), by_svd, outside_own_fold))
    else:
        with progress("folds", len(sizes)) as advance:
            for fold in range(len(sizes)):
                wrong += sum(one_fold(fold))
                advance(1)
    return wrong / n


def first_allowed(rows: Ints, is_allowed: Array, count: int) -> Ints:
    """The first `count` allowed rows in each column."""
    chosen = is_allowed & (is_allowed.cumsum(axis=0) <= count)
    return np.ascontiguousarray(rows.T[chosen.T].reshape(-1, count).T)


def _fold_of_each_row(folds: Data, n: int) -> Ints:
    if np.ndim(folds) == 0:
        sizes, repeats = zip(
            *contiguous(n, whole("folds", folds, 2, n, "the rows of x")), strict=True
        )
        return np.repeat(np.arange(sum(repeats)), np.repeat(sizes, repeats))
    fold_of, names = pd.factorize(checks.labels("folds", folds, n, "x"))
    if len(names) < 2:
        raise ValueError(f"folds must name at least 2 folds, not only {names[0]!r}.")
    return fold_of  # type: ignore[no-any-return]
