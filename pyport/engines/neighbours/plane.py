"""Settles near-ties among points of two columns, where a kernel can compute R's own distance.

Rounded coordinates leave most queries with a tie, which would make refinement the bulk of a search.
"""

import functools
import math

import numpy as np

from pyport.engines.neighbours.distances import Distance
from pyport.engines.neighbours.duplicates import distinct
from pyport.engines.neighbours.insertion import insert
from pyport.engines.neighbours.screen import EPSILON
from pyport.engines.neighbours.tree import CHILD, COLUMN, START, STOP, Tree
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntMatrix, IntVector, Words
from pyport.semantics.types import Bools, Floats, Ints

_BY_SVD = Distance.BY_SVD.value
_SQUARED = Distance.SQUARED.value
# Within these sizes no square underflows, and LAPACK does not rescale.
_SMALLEST = 1e-100
_LARGEST = 1e100
# The square of any of the distances is within this factor of the sum of squares in doubles.
_MARGIN = 1 + 16 * EPSILON
_REFINING_SECONDS_A_QUERY = 2e-6


def _distance(across: float, up: float, kind: int) -> float:
    if kind == _BY_SVD:
        # The singular value of two numbers is LAPACK's `dlapy2` of them.
        longer = max(abs(across), abs(up))
        ratio = min(abs(across), abs(up)) / max(longer, _SMALLEST**2)
        return longer * math.sqrt(1 + ratio * ratio)
    squared = across * across + up * up
    return squared if kind == _SQUARED else math.sqrt(squared)


def _reach(distance: float, kind: int) -> float:
    """Bound the sum of squares of any row that is as near as this."""
    return (distance if kind == _SQUARED else distance * distance) * _MARGIN


@functools.cache
def _matches_lapack() -> bool:
    """A LAPACK that fuses a product with a sum rounds many of these differently."""
    probes = np.random.default_rng(0).normal(size=(500, 2))
    computed = [_distance(across, up, _BY_SVD) for across, up in probes.tolist()]
    return np.array_equal(computed, Distance.BY_SVD.of(probes))


def _is_moderate(points: Floats) -> bool:
    sizes = np.abs(points)
    return bool(sizes.max() < _LARGEST and not sizes[sizes < _SMALLEST].any())


def _exchange(nearer: FloatVector, farther: FloatVector, one: IntVector, other: IntVector) -> int:
    """Order two neighbouring places of every list, without a branch, and count the swaps."""
    swaps = 0
    for i in range(len(one)):
        first, second = nearer[i], farther[i]
        first_row, second_row = one[i], other[i]
        is_swapped = (second < first) | ((second == first) & (second_row < first_row))
        nearer[i] = second if is_swapped else first
        farther[i] = first if is_swapped else second
        one[i] = second_row if is_swapped else first_row
        other[i] = first_row if is_swapped else second_row
        swaps += is_swapped
    return swaps


@kernel
def _reorder(
    rows: IntMatrix, queries: FloatMatrix, x: FloatMatrix, kind: int, distances: FloatMatrix
) -> None:
    """Measure the rows in each query's column, and sort all the columns at once by insertion."""
    for place in range(len(rows)):
        for query in range(len(queries)):
            row = np.uint64(rows[place, query])
            across = queries[query, 0] - x[row, 0]
            up = queries[query, 1] - x[row, 1]
            distances[place, query] = _distance(across, up, kind)
        for i in range(place, 0, -1):
            if not _exchange(distances[i - 1], distances[i], rows[i - 1], rows[i]):
                break


@kernel
def _walk(
    chosen: IntVector, queries: FloatMatrix, kth: FloatVector, kind: int,
    points: FloatMatrix, order: Words, nodes: IntMatrix, cuts: FloatVector,
    lows: FloatMatrix, highs: FloatMatrix, stack: IntVector,
    distances: FloatVector, nearest: IntVector, rows: IntMatrix,
) -> None:  # fmt: skip
    """Search the tree for one query at a time. It has k rows that are no farther than `kth`."""
    k = len(nearest)
    for query in chosen:
        first = queries[query, 0]
        second = queries[query, 1]
        limit = _reach(kth[query], kind)
        found = 0
        stack[0] = 0
        depth = 1
        while depth:
            depth -= 1
            node = np.uint64(stack[depth])
            across = first - min(max(first, lows[node, 0]), highs[node, 0])
            up = second - min(max(second, lows[node, 1]), highs[node, 1])
            if across * across + up * up > limit:
                continue
            child = nodes[node, CHILD]
            if child:
                is_right = int(queries[query, nodes[node, COLUMN]] >= cuts[node])
                stack[depth] = child + 1 - is_right
                stack[depth + 1] = child + is_right
                depth += 2
                continue
            for i in range(np.uint64(nodes[node, START]), np.uint64(nodes[node, STOP])):
                across = first - points[i, 0]
                up = second - points[i, 1]
                if across * across + up * up <= limit:
                    insert(distances, nearest, found, _distance(across, up, kind), int(order[i]))
                    found = min(found + 1, k)
                    if found == k:
                        limit = min(limit, _reach(distances[k - 1], kind))
        for place in range(k):
            rows[place, query] = nearest[place]


class Plane:
    """Rows of two columns, with their tree."""

    def __init__(self, x: Floats, tree: Tree) -> None:
        self._x = x
        self._tree = tree

    @functools.cached_property
    def _has_moderate_rows(self) -> bool:
        return _is_moderate(self._x)

    def suits(self, queries: Floats, tied: int, distance: Distance) -> bool:
        """Say whether the kernels are loaded, and give this distance in every bit."""
        return (
            _walk.module.load_for(tied * _REFINING_SECONDS_A_QUERY)
            and self._has_moderate_rows
            and _is_moderate(queries)
            and (distance is not Distance.BY_SVD or _matches_lapack())
        )

    def settle(
        self, queries: Floats, listed: Ints, is_open: Bools, k: int, distance: Distance
    ) -> Ints:
        """Return the k nearest rows. They are among those listed, unless the query is open."""
        rows = np.ascontiguousarray(listed)
        distances = np.empty(rows.shape)
        _reorder(rows, queries, self._x, distance.value, distances)
        return self._walked(np.flatnonzero(is_open), queries, distances[k - 1], distance, rows[:k])

    def nearest(self, queries: Floats, k: int, distance: Distance) -> Ints:
        """Do as `settle`, with no list to start from."""
        count = len(queries)
        rows = np.empty((k, count), np.int64)
        return self._walked(np.arange(count), queries, np.full(count, np.inf), distance, rows)

    def _walked(
        self, chosen: Ints, queries: Floats, kth: Floats, distance: Distance, rows: Ints
    ) -> Ints:
        if not len(chosen):
            return rows
        # Every row may tie for a far outlier, so its copies share one walk.
        kept, copies = distinct(queries.take(chosen, axis=0))
        lists = np.empty(len(rows)), np.empty(len(rows), np.int64)
        _walk(chosen[kept], queries, kth, distance.value, *self._tree.for_walking(), *lists, rows)
        if len(kept) < len(chosen):
            rows[:, chosen] = rows.take(chosen[kept][copies], axis=1)
        return rows
