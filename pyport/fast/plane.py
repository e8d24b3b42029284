"""The article's classifier of points (x1, x2) into 0 and 1, on the shared search."""

from typing import Any

import numpy as np

from pyport.base import mean, without
from pyport.base.arguments import Array, Data, Floats, Ints, vector, whole
from pyport.engines.neighbours.distances import in_plane
from pyport.engines.neighbours.exact import search
from pyport.engines.results import CountKResult
from pyport.shared import checks, inputs


def _is_majority(labels: Array) -> Any:
    return 2 * labels.sum(axis=0) >= len(labels)


def _votes(points: Floats, labels: Floats, queries: Floats, k: int) -> Ints:
    results = np.empty(len(queries), np.int64)

    def vote(at: Array, rows: Ints) -> None:
        results[at] = _is_majority(labels.take(rows))

    def is_decided(rows: Ints, sure: Ints) -> Any:
        is_sure, known = np.arange(k)[:, None] < sure, labels.take(rows)
        return _is_majority(np.where(is_sure, known, 0)) == _is_majority(
            np.where(is_sure, known, 1)
        )

    search(points, queries, k, in_plane, vote, is_decided)
    return results


def count_k(df: Any, p: Data, q: Data, k: int) -> CountKResult:
    """The k rows of df (columns x1, x2, y) nearest to (p, q), and their vote; a tie gives 1.

    Unlike R's, it replaces a column `ED` that df already has.
    """
    df, points, labels, point, k = inputs.plane_query(df, p, q, k)
    distances = in_plane(points - point)
    near = np.flatnonzero(distances <= np.partition(distances, k - 1)[k - 1])
    rows = near[distances[near].argsort(kind="stable")[:k]]
    return CountKResult(df.take(rows).assign(ED=distances[rows]), int(_is_majority(labels[rows])))


def count_k_grid(df: Any, p: Data, q: Data, k: int) -> Ints:
    """The matrix whose element [i, j] is `count_k(df, p[i], q[j], k).result`."""
    df, points, labels = inputs.plane(df)
    across, up = vector("p", checks.finite("p", p)), vector("q", checks.finite("q", q))
    grid = np.empty((len(across), len(up), 2))
    grid[..., 0], grid[..., 1] = across[:, None], up
    checks.within_reach(points, grid.reshape(-1, 2), in_plane)
    k = whole("k", k, 1, len(df), "the rows of df")
    return _votes(points, labels, grid.reshape(-1, 2), k).reshape(grid.shape[:2])


def k_fold(df: Any, k: int, index: Data) -> float:
    """The share of the rows at the 0-based `index` that `count_k` on the other rows gets wrong.

    Unlike R's, it predicts only those rows.
    """
    df, k, index = inputs.k_fold(df, k, index)
    _, points, labels = inputs.plane(df)
    predicted = _votes(without(points, index), without(labels, index), points[index], k)
    return float(1 - mean(predicted == labels[index]))
