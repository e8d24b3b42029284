"""The article's classifier of points (x1, x2) into 0 and 1, on the shared search."""

import numpy as np
import pandas as pd

from pyport.base import mean, without
from pyport.engines.neighbours.distances import Distance
from pyport.engines.neighbours.index import search
from pyport.engines.results import CountKResult
from pyport.semantics.types import Array, Data, Floats, Ints
from pyport.validation.arrays import as_finite_vector
from pyport.validation.plane import as_plane, as_plane_fold, as_plane_query
from pyport.validation.points import check_reach
from pyport.validation.scalars import as_integer


def _is_majority(labels: Array) -> Array:
    return np.asarray(2 * labels.sum(axis=0) >= len(labels))


def _votes(points: Floats, labels: Floats, queries: Floats, k: int) -> Ints:
    results = np.empty(len(queries), np.int64)

    def vote(at: Array, rows: Ints) -> None:
        results[at] = _is_majority(labels.take(rows))

    def is_decided(rows: Ints, sure: Ints) -> Array:
        is_sure = np.arange(k)[:, None] < sure
        if_others_are_0 = _is_majority(np.where(is_sure, labels.take(rows), 0))
        if_others_are_1 = _is_majority(np.where(is_sure, labels.take(rows), 1))
        return np.asarray(if_others_are_0 == if_others_are_1)

    search(points, queries, k, Distance.IN_PLANE, vote, is_decided)
    return results


def count_k(df: pd.DataFrame, p: float, q: float, k: int) -> CountKResult:
    """Find the k rows nearest to (p, q) and their vote, as the article's `CountK` does in R.

    Parameters
    ----------
    df : DataFrame
        The points in columns x1 and x2, and their labels, 0 or 1, in column y.
    p, q : float
        The point to classify.
    k : int
        How many neighbours vote.

    Returns
    -------
    CountKResult
        The neighbours in `.df` and their vote in `.result`. An even split gives 1.

    Notes
    -----
    Unlike R's, it replaces a column `ED` that `df` already has.

    Examples
    --------
    >>> pyport.count_k(datasets.knn_article(), -3.5, -0.75, 3).df.ED.round(4).tolist()
    [0.6558, 0.728, 0.956]
    """
    plane, point, k = as_plane_query(df, p, q, k)
    distances = Distance.IN_PLANE.of(plane.points - point)
    kth = np.partition(distances, k - 1)[k - 1]
    near = np.flatnonzero(distances <= kth)
    rows = near[distances[near].argsort(kind="stable")[:k]]
    neighbours = plane.frame.take(rows).assign(ED=distances[rows])
    return CountKResult(neighbours, int(_is_majority(plane.labels[rows])))


def count_k_grid(df: pd.DataFrame, p: Data, q: Data, k: int) -> Ints:
    """Classify every point of a grid, as a double loop over the article's `CountK` does in R.

    Parameters
    ----------
    df : DataFrame
        The points in columns x1 and x2, and their labels, 0 or 1, in column y.
    p, q : array_like
        The grid's values of x1 and of x2.
    k : int
        How many neighbours vote.

    Returns
    -------
    ndarray of shape (len(p), len(q))
        Element [i, j] is `count_k(df, p[i], q[j], k).result`.

    Examples
    --------
    >>> pyport.count_k_grid(datasets.knn_article(), [-4, 0], [-4, 0, 4], 3).shape
    (2, 3)
    """
    plane = as_plane(df)
    across = as_finite_vector("p", p)
    up = as_finite_vector("q", q)
    k = as_integer("k", k, 1, len(plane.points), "the rows of df")
    grid = np.column_stack([np.repeat(across, len(up)), np.tile(up, len(across))])
    check_reach(plane.points, grid, squares=True)
    return _votes(plane.points, plane.labels, grid, k).reshape(len(across), len(up))


def k_fold(df: pd.DataFrame, k: int, index: Data) -> float:
    """Compute the error rate on one held-out fold, as the article's `kFold` is meant to.

    Parameters
    ----------
    df : DataFrame
        The points in columns x1 and x2, and their labels, 0 or 1, in column y.
    k : int
        How many neighbours vote.
    index : array_like of int
        The 0-based positions of the held-out rows.

    Returns
    -------
    float
        The share of those rows that `count_k` on the other rows gets wrong.

    Notes
    -----
    Unlike R's, it predicts only the held-out rows.

    Examples
    --------
    >>> round(pyport.k_fold(datasets.knn_article(), 5, range(25)), 2)
    0.12
    """
    plane, k, rows = as_plane_fold(df, k, index)
    known_points = without(plane.points, rows)
    known_labels = without(plane.labels, rows)
    predicted = _votes(known_points, known_labels, plane.points[rows], k)
    return float(1 - mean(predicted == plane.labels[rows]))
