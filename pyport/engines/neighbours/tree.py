"""A k-d tree that sixteen neighbouring queries walk together, one in each vector lane.

Importing this module loads numba.
"""

from typing import Any

import numpy as np

from pyport.engines.neighbours.lanes import (
    LANES,
    any_below,
    greater,
    lesser,
    load,
    spread,
    store,
    tagged,
)
from pyport.engines.neighbours.screen import LEAST, Screen, Shortlist, rounding_error, row_mask
from pyport.runtime.jit import compiled
from pyport.validation.types import Array, Floats, Ints

LEAF_ROWS = 48
_SAMPLED = 8
# A node is a row of integers. Its second child follows its first; a leaf has no child, so 0.
_START, _STOP, _CHILD, _COLUMN = range(4)


@compiled
def _partition(points: Floats, leaf_rows: int) -> tuple[Array, Ints, Floats]:
    """An order of the rows in which every node is a run, the nodes, and where each was cut."""
    n, p = points.shape
    order = np.empty(n, np.uint32)
    for i in range(n):
        order[i] = i
    # Room for the worst case; pages that are never touched cost nothing.
    nodes, cuts = np.empty((2 * n, 4), np.int64), np.empty(2 * n)
    nodes[0, _START], nodes[0, _STOP] = 0, n
    node, count = 0, 1
    while node < count:
        start, stop = nodes[node, _START], nodes[node, _STOP]
        nodes[node, _CHILD] = 0
        if stop - start > leaf_rows:
            # Cut the widest column of a small sample at the sample's mean.
            sampled = min(_SAMPLED if stop - start < 256 else 8 * _SAMPLED, stop - start)
            step = (stop - start) // sampled
            widest, column, cut = -1.0, 0, 0.0
            for j in range(p):
                low, high, total = np.inf, -np.inf, 0.0
                for i in range(sampled):
                    value = points[order[np.uint64(start + i * step)], j]
                    low, high, total = min(low, value), max(high, value), total + value
                if high - low > widest:
                    widest, column, cut = high - low, j, total / sampled
            middle = np.uint64(start)
            for place in range(np.uint64(start), np.uint64(stop)):
                row = order[place]
                order[place], order[middle] = order[middle], row
                middle += np.uint64(points[row, np.uint64(column)] < cut)
            # Any split is sound, since the boxes are measured afterwards.
            split = np.int64(middle) if start < np.int64(middle) < stop else (start + stop) // 2
            nodes[node, _CHILD], nodes[node, _COLUMN], cuts[node] = count, column, cut
            nodes[count, _START], nodes[count, _STOP] = start, split
            nodes[count + 1, _START], nodes[count + 1, _STOP] = split, stop
            count += 2
        node += 1
    return order, nodes[:count], cuts[:count]


@compiled
def _measure(points: Floats, nodes: Ints, boxes: Floats) -> None:
    for node in range(len(nodes) - 1, -1, -1):
        child = nodes[node, _CHILD]
        for j in range(points.shape[1]):
            low, high = np.inf, -np.inf
            if child:
                low = min(boxes[child, j, 0], boxes[child + 1, j, 0])
                high = max(boxes[child, j, 1], boxes[child + 1, j, 1])
            else:
                for i in range(nodes[node, _START], nodes[node, _STOP]):
                    low, high = min(low, points[i, j]), max(high, points[i, j])
            boxes[node, j, 0], boxes[node, j, 1] = low, high


@compiled
def _aligned(rows: int) -> Floats:
    """Rows of lanes that start on a cache line; a load across two lines costs double."""
    space = np.empty(rows * LANES + 8)
    start = -(np.int64(space.ctypes.data) // 8) % 8
    return space[start : start + rows * LANES].reshape(rows, LANES)


@compiled
def _walk(
    points: Floats, order: Array, nodes: Ints, cuts: Floats, boxes: Floats,
    queries: Floats, mask: int, keys: Floats,
) -> None:  # fmt: skip
    (width, count), p = keys.shape, points.shape[1]
    packet, best = _aligned(p), _aligned(width)
    stack = np.empty(len(nodes) + 1, np.uint64)
    for first in range(0, count, LANES):
        for lane in range(LANES):
            for j in range(p):
                packet[j, lane] = queries[min(first + lane, count - 1), j]
        for slot in range(width):
            store(best, slot, spread(np.inf))
        limit = spread(np.inf)
        stack[0], depth = 0, 1
        while depth:
            depth -= 1
            node = stack[depth]
            to_box = spread(LEAST)
            for j in range(p):
                query = load(packet, j)
                inside = lesser(
                    greater(query, spread(boxes[node, j, 0])), spread(boxes[node, j, 1])
                )
                to_box = to_box + (query - inside) * (query - inside)
            if not any_below(to_box, limit):
                continue
            child = nodes[node, _CHILD]
            if child:
                is_right = packet[nodes[node, _COLUMN], LANES // 2] >= cuts[node]
                stack[depth], stack[depth + 1] = child + 1 - is_right, child + is_right
                depth += 2
                continue
            for i in range(np.uint64(nodes[node, _START]), np.uint64(nodes[node, _STOP])):
                squared = spread(LEAST)
                for j in range(p):
                    difference = load(packet, j) - spread(points[i, j])
                    squared = squared + difference * difference
                if any_below(squared, limit):
                    # Insertion without branches: each slot keeps the middle one of three keys.
                    key, before = tagged(squared, mask, order[i]), spread(0.0)
                    for slot in range(width):
                        held = load(best, slot)
                        limit = lesser(held, greater(before, key))
                        store(best, slot, limit)
                        before = held
                    # Without its position, so that equal distances do not count as nearer.
                    limit = tagged(limit, mask, 0)
        for slot in range(width):
            for lane in range(min(LANES, count - first)):
                keys[slot, first + lane] = best[slot, lane]


def _readable(array: Array) -> Any:
    """One array type for numba, so that each kernel is compiled once."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def spatial_order(points: Floats) -> Array:
    """An order of the rows in which neighbours are near each other."""
    return _partition(_readable(points), LANES)[0]  # type: ignore[no-any-return]


class Tree:
    """Like `DirectScan` it subtracts and squares; a box is never farther than a point in it."""

    def __init__(self, x: Floats) -> None:
        x = _readable(x)
        # With more columns a second walk costs more, and a longer list hardly anything.
        self.spare = 1 + x.shape[1] // 5
        self._order, self._nodes, self._cuts = _partition(x, LEAF_ROWS)
        self._points = x.take(self._order, axis=0)
        self._boxes = np.empty((len(self._nodes), x.shape[1], 2))
        _measure(self._points, self._nodes, self._boxes)

    def block_size(self, width: int) -> int:
        n, p = self._points.shape
        steps_per_query = min(n, 16 * width * 2**p) * p + 8 * width * width
        return LANES * max(min(2**26 // steps_per_query, 2**16 // width) // LANES, 1)

    def shortlist(self, queries: Floats, width: int) -> Shortlist:
        n, p = self._points.shape
        keys = np.empty((width, len(queries)))
        tree = self._points, self._order, self._nodes, self._cuts, self._boxes
        _walk(*tree, _readable(queries), row_mask(n), keys)
        return Shortlist(keys, rounding_error(n, p), 2 * LEAST)

    def finer(self) -> Screen:
        return self
