"""Joins the two nearest clusters until one is left, with a list of nearest neighbours.

SciPy finds the same trees where no distances are tied, but settles ties in another order.
"""

from typing import NamedTuple

import numpy as np

from pyport.semantics.types import Floats, Ints


class Joins(NamedTuple):
    merge: Ints
    height: Floats


class _Triangle:
    """The distances between clusters, each of which is known by its first observation."""

    def __init__(self, values: Floats, size: int) -> None:
        self.values = values.copy()
        self.size = size
        rows = np.arange(size)
        # The distance between i and a later j stands at _offsets[i] + j.
        self._offsets = rows * size - (rows + 1) * (rows + 2) // 2
        self.neighbour = np.full(size, -1)
        self.nearest = np.full(size, np.inf)
        for row in range(size - 1):
            self.find_neighbour(row)

    def places(self, row: int, others: Ints) -> Ints:
        return np.where(others < row, self._offsets[others] + row, self._offsets[row] + others)

    def find_neighbour(self, row: int) -> None:
        """Note the nearest of the later clusters, and the first of them in a tie."""
        start = self._offsets[row]
        later = self.values[start + row + 1 : start + self.size]
        place = later.argmin()
        self.neighbour[row] = row + 1 + place
        self.nearest[row] = later[place]


def agglomerate(distances: Floats, members: Floats, method: str) -> Joins:
    """Return R's `merge` and `height`, for clusters that start with so many `members` each."""
    count = len(members)
    triangle = _Triangle(distances, count)
    sizes = members.copy()
    names = -np.arange(1, count + 1)
    remaining = np.arange(count)
    joins = Joins(np.empty((count - 1, 2), np.int64), np.empty(count - 1))
    for step in range(count - 1):
        i = int(triangle.nearest.argmin())
        j = int(triangle.neighbour[i])
        joins.height[step] = triangle.nearest[i]
        # Single observations come first, and then the earlier cluster.
        joins.merge[step] = sorted(names[[i, j]], key=lambda name: (name > 0, abs(name)))
        names[i] = step + 1
        remaining = remaining[remaining != j]
        _join(triangle, i, j, remaining, sizes, method)
        sizes[i] += sizes[j]
    return joins


def _join(triangle: _Triangle, i: int, j: int, remaining: Ints, sizes: Floats, method: str) -> None:
    """Put the union of i and j in the place of i."""
    others = remaining[remaining != i]
    to_i = triangle.places(i, others)
    to_j = triangle.places(j, others)
    joined = _lance_williams(
        method,
        _Side(triangle.values[to_i], sizes[i]),
        _Side(triangle.values[to_j], sizes[j]),
        triangle.nearest[i],
        sizes[others],
    )
    triangle.values[to_i] = joined
    triangle.values[triangle.places(j, remaining)] = np.inf
    triangle.nearest[j] = np.inf
    # A median or a centroid can come nearer than either of its parts was.
    is_nearer = (others < i) & (joined < triangle.nearest[others])
    triangle.neighbour[others[is_nearer]] = i
    neighbours = triangle.neighbour[remaining]
    for row in remaining[(neighbours == i) | (neighbours == j)]:
        triangle.find_neighbour(row)


class _Side(NamedTuple):
    distances: Floats
    size: float


def _lance_williams(method: str, a: _Side, b: _Side, between: float, sizes: Floats) -> Floats:
    """Return the distances from the union of a and b to clusters of these sizes."""
    if method == "single":
        return np.minimum(a.distances, b.distances)
    if method == "complete":
        return np.maximum(a.distances, b.distances)
    if method == "mcquitty":
        return (a.distances + b.distances) / 2
    if method == "median":
        return (a.distances + b.distances - between / 2) / 2
    size = a.size + b.size
    if method == "average":
        return (a.size * a.distances + b.size * b.distances) / size
    if method == "centroid":
        weighted = a.size * a.distances + b.size * b.distances
        return (weighted - a.size * b.size * between / size) / size
    weighted = (a.size + sizes) * a.distances + (b.size + sizes) * b.distances
    return (weighted - sizes * between) / (size + sizes)
