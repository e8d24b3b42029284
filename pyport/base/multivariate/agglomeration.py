"""Joins the two nearest clusters until one is left, with a list of nearest neighbours.

SciPy finds the same trees where no distances are tied, but settles ties in another order.
"""

import math
from typing import NamedTuple

import numpy as np

from pyport.runtime.kernels import kernel_with
from pyport.runtime.signatures import FloatVector, IntMatrix, IntVector
from pyport.semantics.types import Floats, Ints

METHODS = ("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
_WARD, _WARD2, _SINGLE, _COMPLETE, _AVERAGE, _MCQUITTY, _MEDIAN, _CENTROID = range(len(METHODS))


class Joins(NamedTuple):
    merge: Ints
    height: Floats


class _Clusters(NamedTuple):
    """Each cluster is known by its first observation."""

    distances: FloatVector
    # The distance between i and a later j stands at offsets[i] + j.
    offsets: IntVector
    sizes: FloatVector
    # The nearest of the later clusters, and how far that is.
    neighbour: IntVector
    nearest: FloatVector


def agglomerate(distances: Floats, members: Floats, method: str) -> Joins:
    """Return R's `merge` and `height`, for clusters that start with so many `members` each.

    If the distances overflow, the last heights are not finite.
    """
    count = len(members)
    rows = np.arange(count)
    is_squared = method == "ward.D2"
    clusters = _Clusters(
        distances=distances**2 if is_squared else distances.copy(),
        offsets=rows * count - (rows + 1) * (rows + 2) // 2,
        sizes=members.copy(),
        neighbour=np.full(count, -1),
        nearest=np.full(count, np.inf),
    )
    merge = np.empty((count - 1, 2), np.int64)
    height = np.full(count - 1, np.inf)
    _join_all(*clusters, METHODS.index(method), rows, -1 - rows, merge, height)
    return Joins(merge, np.sqrt(height) if is_squared else height)


@kernel_with(steps=lambda distances, *_: 3 * len(distances))
def _join_all(
    distances: FloatVector,
    offsets: IntVector,
    sizes: FloatVector,
    neighbour: IntVector,
    nearest: FloatVector,
    method: int,
    remaining: IntVector,
    names: IntVector,
    merge: IntMatrix,
    height: FloatVector,
) -> None:
    clusters = _Clusters(distances, offsets, sizes, neighbour, nearest)
    for place in range(len(remaining)):
        _find_neighbour(clusters, remaining[place], remaining[place + 1 :])
    for step in range(len(merge)):
        i, least = _first_least(nearest, 0, remaining)
        if not math.isfinite(least):
            return
        j = neighbour[i]
        height[step] = least
        # Single observations come first, and then the earlier cluster.
        is_swapped = names[i] > 0 and names[j] < names[i]
        merge[step, 0] = names[j] if is_swapped else names[i]
        merge[step, 1] = names[i] if is_swapped else names[j]
        names[i] = step + 1
        _remove(remaining, j)
        remaining = remaining[:-1]
        _join(clusters, i, j, remaining, method)


def _remove(remaining: IntVector, row: int) -> None:
    """Close the gap that `row` leaves in a sorted list, whose last place is then spare."""
    for place in range(len(remaining) - 1):
        remaining[place] = remaining[place] if remaining[place] < row else remaining[place + 1]


def _first_least(values: FloatVector, offset: int, rows: IntVector) -> tuple[int, float]:
    """Return the first of the rows whose value, at `offset` + row, is least, and that value."""
    found = -1
    least = math.inf
    for row in rows:
        value = values[np.uint64(offset + row)]
        if value < least:
            found = row
            least = value
    return found, least


def _find_neighbour(clusters: _Clusters, row: int, later: IntVector) -> None:
    found, least = _first_least(clusters.distances, clusters.offsets[row], later)
    clusters.neighbour[row] = found
    clusters.nearest[row] = least


def _join(clusters: _Clusters, i: int, j: int, remaining: IntVector, method: int) -> None:
    """Put the union of i and j in the place of i."""
    distances, offsets, sizes, neighbour, nearest = clusters
    between, size_i, size_j = nearest[i], sizes[i], sizes[j]
    for k in remaining:
        if k == i:
            continue
        # An unsigned subscript is spared the test for counting from the end.
        to_i = np.uint64(offsets[min(i, k)] + max(i, k))
        to_j = np.uint64(offsets[min(j, k)] + max(j, k))
        joined = _lance_williams(
            method, distances[to_i], distances[to_j], between, size_i, size_j, sizes[k]
        )
        distances[to_i] = joined
        # A median or a centroid can come nearer than its parts were, and so can a rounded mean.
        if k < i and joined < nearest[k]:
            neighbour[k] = i
    sizes[i] += size_j
    for place, k in enumerate(remaining):
        if neighbour[k] == i or neighbour[k] == j:
            _find_neighbour(clusters, k, remaining[place + 1 :])


def _lance_williams(
    method: int, a: float, b: float, between: float, size_a: float, size_b: float, size: float
) -> float:
    """Return how far a union is from a cluster of this `size`, given how far its parts are."""
    if method == _SINGLE:
        return min(a, b)
    if method == _COMPLETE:
        return max(a, b)
    if method == _MCQUITTY:
        return (a + b) / 2
    if method == _MEDIAN:
        return (a + b - between / 2) / 2
    union = size_a + size_b
    if method == _AVERAGE:
        return (size_a * a + size_b * b) / union
    if method == _CENTROID:
        return (size_a * a + size_b * b - size_a * size_b * between / union) / union
    return ((size_a + size) * a + (size_b + size) * b - size * between) / (union + size)
