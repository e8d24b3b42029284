"""The k-d tree that settles FNN's ties.

Of rows at the same distance, FNN keeps those that its search meets first. So its answer depends on
the very tree: one row to a leaf, cut by the sliding midpoint rule of Maneewongvatana and Mount
(1999), and searched nearer side first with the incremental distances of Arya and Mount (1993).
Those distances round otherwise than the rows' own, which can decide a near-tie too.
"""

import math

import numpy as np

from pyport.runtime.kernels import kernel_with
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntMatrix, IntVector
from pyport.semantics.types import Floats, Ints

# Nodes are numbered depth first, so a node's lower child is the next one. Each has its range of
# the ordered rows and, unless that is one row, the column that it cuts and its upper child.
_START, _STOP, _COLUMN, _UPPER = range(4)
# Along that column it has the two ends of its cell, and the cut.
_LOW, _CUT, _HIGH = range(3)
# A side of a cell this close to the longest may be cut too.
_NEARLY_LONGEST = 1 - 0.001


def nearest_by_tree(x: Floats, queries: Floats, k: int) -> Ints:
    """Return a row for each query, of its k nearest rows of x in FNN's order."""
    x = np.require(x, requirements=["C", "W"])
    n = len(x)
    order = np.arange(n)
    nodes = np.zeros((2 * n - 1, 4), np.int64)
    cuts = np.zeros((2 * n - 1, 3))
    low = x.min(axis=0)
    high = x.max(axis=0)
    _build(x, order, nodes, cuts, np.tile(low, (n, 1)), np.tile(high, (n, 1)))

    outside = queries - queries.clip(low, high)
    to_root = np.square(outside).cumsum(axis=1)[:, -1].copy()
    found = np.zeros((len(queries), k), np.int64)
    distances = np.full(found.shape, np.inf)
    waiting = np.empty(n, np.int64)
    queries = np.require(queries, requirements=["C", "W"])
    _search(queries, found, x[order], nodes, cuts, to_root, distances, waiting, np.empty(n))
    return order[found]


# Building and searching each take about two steps for a coordinate at each level of the tree.
@kernel_with(steps=lambda x, *_: 2 * x.size * len(x).bit_length())
def _build(
    x: FloatMatrix, order: IntVector, nodes: IntMatrix, cuts: FloatMatrix,
    lows: FloatMatrix, highs: FloatMatrix,
) -> None:  # fmt: skip
    """Fill in the tree. `lows` and `highs` hold the corners of each open cell, at its start."""
    nodes[0, _STOP] = len(x)
    for node in range(len(nodes)):
        start = nodes[node, _START]
        stop = nodes[node, _STOP]
        if stop - start == 1:
            continue
        rows = order[start:stop]
        column = _column_to_cut(x, rows, lows[start], highs[start])
        low = lows[start, column]
        high = highs[start, column]
        midpoint = (low + high) / 2
        least, most = _extent(x, rows, column)
        cut = min(max(midpoint, least), most)
        lower_count = _divide(x, rows, column, cut)
        # A cut that had to slide to reach the rows takes off only one of them.
        if midpoint < least:
            lower_count = 1
        elif midpoint > most:
            lower_count = len(rows) - 1

        middle = start + lower_count
        upper = node + 2 * lower_count
        nodes[node, _COLUMN] = column
        nodes[node, _UPPER] = upper
        cuts[node, _LOW] = low
        cuts[node, _CUT] = cut
        cuts[node, _HIGH] = high
        nodes[node + 1, _START] = start
        nodes[node + 1, _STOP] = middle
        nodes[upper, _START] = middle
        nodes[upper, _STOP] = stop
        for each in range(x.shape[1]):
            lows[middle, each] = lows[start, each]
            highs[middle, each] = highs[start, each]
        highs[start, column] = cut
        lows[middle, column] = cut


def _extent(x: FloatMatrix, rows: IntVector, column: int) -> tuple[float, float]:
    least = math.inf
    most = -math.inf
    for row in rows:
        least = min(least, x[row, column])
        most = max(most, x[row, column])
    return least, most


def _column_to_cut(x: FloatMatrix, rows: IntVector, low: FloatVector, high: FloatVector) -> int:
    """Among the cell's longest sides, take the first along which the rows spread most."""
    longest = 0.0
    for column in range(len(low)):
        longest = max(longest, high[column] - low[column])
    chosen = 0
    widest = -1.0
    for column in range(len(low)):
        if high[column] - low[column] >= _NEARLY_LONGEST * longest:
            least, most = _extent(x, rows, column)
            if most - least > widest:
                widest = most - least
                chosen = column
    return chosen


def _divide(x: FloatMatrix, rows: IntVector, column: int, cut: float) -> int:
    """Order the rows about the cut, and count the lower side. Rows on the cut even the sides."""
    below = _move_forward(x, rows, column, cut, False)
    on = _move_forward(x, rows[below:], column, cut, True)
    return min(max(len(rows) // 2, below), below + on)


def _move_forward(x: FloatMatrix, rows: IntVector, column: int, cut: float, or_on: bool) -> int:
    """Bring the rows below the cut to the front by Hoare's exchanges, and count them."""
    left = 0
    right = len(rows) - 1
    while left <= right:
        if _is_below(x[rows[left], column], cut, or_on):
            left += 1
        elif not _is_below(x[rows[right], column], cut, or_on):
            right -= 1
        else:
            rows[left], rows[right] = rows[right], rows[left]
    return left


def _is_below(value: float, cut: float, or_on: bool) -> bool:
    return value <= cut if or_on else value < cut


@kernel_with(steps=lambda queries, found, x, *_: 2 * found.size * x.shape[1] * len(x).bit_length())
def _search(
    queries: FloatMatrix, found: IntMatrix, ordered: FloatMatrix, nodes: IntMatrix,
    cuts: FloatMatrix, to_root: FloatVector, distances: FloatMatrix, waiting: IntVector,
    to_waiting: FloatVector,
) -> None:  # fmt: skip
    """Fill in `found` and `distances`. `waiting` is a stack of the cells that were passed by."""
    for i in range(len(queries)):
        query = queries[i]
        waiting[0] = 0
        to_waiting[0] = to_root[i]
        depth = 1
        while depth > 0:
            depth -= 1
            node = waiting[depth]
            to_cell = to_waiting[depth]
            if to_cell >= distances[i, -1]:
                continue
            while nodes[node, _UPPER] > 0:
                value = query[nodes[node, _COLUMN]]
                to_cut = value - cuts[node, _CUT]
                if to_cut < 0:
                    to_side = max(cuts[node, _LOW] - value, 0.0)
                    waiting[depth] = nodes[node, _UPPER]
                    node += 1
                else:
                    to_side = max(value - cuts[node, _HIGH], 0.0)
                    waiting[depth] = node + 1
                    node = nodes[node, _UPPER]
                to_waiting[depth] = to_cell + (to_cut * to_cut - to_side * to_side)
                depth += 1
            place = nodes[node, _START]
            _offer(place, _squared_distance(query, ordered[place]), found[i], distances[i])


def _squared_distance(a: FloatVector, b: FloatVector) -> float:
    total = 0.0
    for column in range(len(a)):
        difference = a[column] - b[column]
        total += difference * difference
    return total


def _offer(row: int, distance: float, found: IntVector, distances: FloatVector) -> None:
    """Insert a row behind all those that are as near, if that leaves it a place."""
    place = len(found) - 1
    if distance >= distances[place]:
        return
    while place > 0 and distances[place - 1] > distance:
        found[place] = found[place - 1]
        distances[place] = distances[place - 1]
        place -= 1
    found[place] = row
    distances[place] = distance
