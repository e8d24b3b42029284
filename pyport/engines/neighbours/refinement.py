"""Puts rows that a screen could not tell apart into their exact order."""

import numpy as np

from pyport.engines.neighbours.distances import Distance
from pyport.engines.neighbours.insertion import insert
from pyport.engines.neighbours.screen import LEAST, Pairs, summing_error
from pyport.runtime.kernels import kernel, kernel_with
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntMatrix, IntVector
from pyport.semantics.types import Floats, Ints

# What a pair needs, once its distance is known in doubles.
_TOO_FAR, _APART, _TIED = range(3)


@kernel_with(steps=lambda rows, owners, x, *_: len(rows) * x.shape[1])
def _measure(
    rows: IntVector, owners: IntVector, x: FloatMatrix, queries: FloatMatrix, scale: float,
    squared: FloatVector, nearest: FloatMatrix, nearest_rows: IntMatrix,
) -> None:  # fmt: skip
    """Square each pair's distance in doubles, and list each query's smallest."""
    for i in range(len(rows)):
        owner = owners[i]
        total = LEAST
        for j in range(x.shape[1]):
            difference = (queries[owner, j] - x[rows[i], j]) * scale
            total += difference * difference
        squared[i] = total
        insert(nearest[owner], nearest_rows[owner], nearest.shape[1], total, rows[i])


@kernel
def _judge(
    squared: FloatVector, owners: IntVector, nearest: FloatMatrix, error: float, needs: IntVector
) -> None:
    """`nearest` has the k + 1 smallest of each query."""
    k = nearest.shape[1] - 1
    for i in range(len(squared)):
        own = nearest[owners[i]]
        margin = error * squared[i] + 4 * LEAST
        if squared[i] - margin > own[k - 1]:
            needs[i] = _TOO_FAR
        elif squared[i] >= own[k]:
            needs[i] = _TIED
        else:
            # It is in the list itself, so it is tied if a second one lies within its margin.
            second = own[np.searchsorted(own, squared[i] - margin) + 1]
            needs[i] = _TIED if second <= squared[i] + margin else _APART


@kernel
def _choose(
    distances: FloatVector, owners: IntVector, rows: IntVector, nearest: FloatMatrix, out: IntMatrix
) -> None:
    for i in range(len(distances)):
        insert(nearest[owners[i]], out[owners[i]], out.shape[1], distances[i], rows[i])


def refine(
    x: Floats, queries: Floats, pairs: Pairs, k: int, distance: Distance, scale: float
) -> Ints:
    """Return the k nearest of each query's rows, in a row for each query.

    Differences are multiplied by `scale`, a power of two, so that their squares do not overflow.
    """
    owners = np.ascontiguousarray(pairs.queries)
    rows = np.ascontiguousarray(pairs.rows)
    squared = np.empty(len(rows))
    nearest = np.full((len(queries), k + 1), np.inf)
    nearest_rows = np.zeros(nearest.shape, np.int64)
    _measure(rows, owners, x, queries, scale, squared, nearest, nearest_rows)
    needs = np.empty(len(rows), np.int64)
    _judge(squared, owners, nearest, 4 * summing_error(x.shape[1]), needs)
    tied = np.flatnonzero(needs == _TIED)
    if not len(tied):
        return nearest_rows[:, :k]
    # A row that stands apart keeps its place whichever way its distance is rounded.
    distances = distance.of_squares(squared, scale)
    distances[needs == _TOO_FAR] = np.inf
    distances[tied] = distance.of_pairs(x, queries, Pairs(owners[tied], rows[tied]), squared[tied])
    chosen = np.zeros((len(queries), k), np.int64)
    _choose(distances, owners, rows, np.full(chosen.shape, np.inf), chosen)
    return chosen
