"""A k-d tree that sixteen neighbouring queries walk together, one in each vector lane."""

import numpy as np

from pyport.engines.neighbours.packets import (
    Kept,
    as_packets,
    collected_pairs,
    for_collecting,
    for_listing,
    keep,
    limit_of,
    listed_keys,
)
from pyport.engines.neighbours.screen import (
    LEAST,
    Pairs,
    Shortlist,
    row_mask,
    summing_error,
    tagging_error,
)
from pyport.runtime.kernels import kernel
from pyport.runtime.lanes import LANES, Lanes, any_below, greater, lesser, load, spread
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntMatrix, IntVector, Words
from pyport.semantics.types import Floats

LEAF_ROWS = 48
# A node is a row of integers. Its second child follows its first; a leaf has no child, so 0.
START, STOP, CHILD, COLUMN = range(4)
# With fewer queries than one for this many rows, those of a packet would lie far apart.
_SPARSE = 400
# A kernel's arguments for a walk: points, order, nodes, cuts, lows, highs and an empty stack.
Walked = tuple[FloatMatrix, Words, IntMatrix, FloatVector, FloatMatrix, FloatMatrix, IntVector]


def _widest(points: FloatMatrix, order: Words, start: int, stop: int) -> tuple[int, float]:
    """Return the widest column of a small sample of a node's rows, and the sample's mean in it."""
    sampled = min(8 if stop - start < 256 else 64, stop - start)
    step = (stop - start) // sampled
    widest = -1.0
    column = 0
    mean = 0.0
    for j in range(points.shape[1]):
        low = np.inf
        high = -np.inf
        total = 0.0
        for i in range(sampled):
            value = points[order[np.uint64(start + i * step)], j]
            low = min(low, value)
            high = max(high, value)
            total += value
        if high - low > widest:
            widest = high - low
            column = j
            mean = total / sampled
    return column, mean


def _split(
    points: FloatMatrix, order: Words, start: int, stop: int, column: int, cut: float
) -> int:
    """Move the rows below the cut to the front, and return where the others start."""
    # Unsigned subscripts spare numba's test for negative ones.
    middle = np.uint64(start)
    for place in range(np.uint64(start), np.uint64(stop)):
        row = order[place]
        order[place] = order[middle]
        order[middle] = row
        middle += np.uint64(points[row, np.uint64(column)] < cut)
    # Any split is sound, since the boxes are measured afterwards.
    return int(np.int64(middle)) if start < np.int64(middle) < stop else (start + stop) // 2


@kernel
def _partition(
    points: FloatMatrix, leaf_rows: int, order: Words, nodes: IntMatrix, cuts: FloatVector
) -> int:
    """Reorder the rows so that every node is a run of them, and count the nodes."""
    nodes[0, START] = 0
    nodes[0, STOP] = len(points)
    node = 0
    count = 1
    while node < count:
        start = nodes[node, START]
        stop = nodes[node, STOP]
        nodes[node, CHILD] = 0
        if stop - start > leaf_rows:
            column, cut = _widest(points, order, start, stop)
            middle = _split(points, order, start, stop, column, cut)
            nodes[node, CHILD] = count
            nodes[node, COLUMN] = column
            cuts[node] = cut
            nodes[count, START] = start
            nodes[count, STOP] = middle
            nodes[count + 1, START] = middle
            nodes[count + 1, STOP] = stop
            count += 2
        node += 1
    return count


@kernel
def _measure(points: FloatMatrix, nodes: IntMatrix, lows: FloatMatrix, highs: FloatMatrix) -> None:
    """Find the box around each node's rows, from the leaves up."""
    for node in range(len(nodes) - 1, -1, -1):
        child = nodes[node, CHILD]
        for j in range(points.shape[1]):
            low = np.inf
            high = -np.inf
            if child:
                low = min(lows[child, j], lows[child + 1, j])
                high = max(highs[child, j], highs[child + 1, j])
            else:
                for i in range(nodes[node, START], nodes[node, STOP]):
                    low = min(low, points[i, j])
                    high = max(high, points[i, j])
            lows[node, j] = low
            highs[node, j] = high


def _to_box(packets: FloatMatrix, first: int, lows: FloatVector, highs: FloatVector) -> Lanes:
    squared = spread(LEAST)
    for j in range(len(lows)):
        query = load(packets, first + j)
        gap = query - lesser(greater(query, spread(lows[j])), spread(highs[j]))
        squared = squared + gap * gap
    return squared


def _to_two_points(
    packets: FloatMatrix, first: int, one: FloatVector, other: FloatVector
) -> tuple[Lanes, Lanes]:
    """Two sums at once keep the processor busy while each waits for its last addition."""
    to_one = spread(LEAST)
    to_other = spread(LEAST)
    for j in range(len(one)):
        query = load(packets, first + j)
        gap = query - spread(one[j])
        to_one = to_one + gap * gap
        gap = query - spread(other[j])
        to_other = to_other + gap * gap
    return to_one, to_other


@kernel
def walk(
    packets: FloatMatrix, points: FloatMatrix, order: Words, nodes: IntMatrix, cuts: FloatVector,
    lows: FloatMatrix, highs: FloatMatrix, stack: IntVector,
    lanes: FloatMatrix, pairs: IntMatrix, width: int, mask: int,
) -> int:  # fmt: skip
    """Visit every leaf whose box is within some query's limit, and count the rows in them."""
    kept = Kept(lanes, pairs, width, mask)
    visited = 0
    for packet in range(len(packets) // points.shape[1]):
        first = packet * points.shape[1]
        limit = limit_of(kept, packet)
        stack[0] = 0
        depth = 1
        while depth:
            depth -= 1
            node = np.uint64(stack[depth])
            if not any_below(_to_box(packets, first, lows[node], highs[node]), limit):
                continue
            child = nodes[node, CHILD]
            if child:
                # The side of the middle query comes first, so that the limits fall soon.
                is_right = int(packets[first + nodes[node, COLUMN], LANES // 2] >= cuts[node])
                stack[depth] = child + 1 - is_right
                stack[depth + 1] = child + is_right
                depth += 2
                continue
            stop = nodes[node, STOP]
            visited += stop - nodes[node, START]
            for i in range(nodes[node, START], stop, 2):
                one = np.uint64(i)
                other = np.uint64(min(i + 1, stop - 1))
                to_one, to_other = _to_two_points(packets, first, points[one], points[other])
                if any_below(to_one, limit):
                    limit = keep(kept, packet, to_one, order[one])
                if any_below(to_other, limit) and other != one:
                    limit = keep(kept, packet, to_other, order[other])
    return visited


def _partitioned(points: Floats, leaf_rows: int) -> tuple[Words, IntMatrix, FloatVector]:
    order = np.arange(len(points), dtype=np.uint32)
    # There is room for the worst case, and pages that are never touched cost nothing.
    nodes = np.empty((2 * len(points), 4), np.int64)
    cuts = np.empty(len(nodes))
    count = _partition(np.ascontiguousarray(points), leaf_rows, order, nodes, cuts)
    return order, nodes[:count].copy(), cuts[:count].copy()


def spatial_order(points: Floats) -> Words:
    """Return an order of the rows in which neighbours are near each other."""
    return _partitioned(points, LANES)[0]


class Tree:
    """Like `DirectScan` it subtracts and squares, and a box is never farther than a point in it."""

    def __init__(self, x: Floats) -> None:
        # With more columns a second walk costs more, and a longer list hardly anything.
        self.spare = min(1 + x.shape[1] // 5, 6)
        self._order, self._nodes, self._cuts = _partitioned(x, LEAF_ROWS)
        self._points = np.ascontiguousarray(x.take(self._order, axis=0))
        self._lows = np.empty((len(self._nodes), x.shape[1]))
        self._highs = np.empty_like(self._lows)
        _measure(self._points, self._nodes, self._lows, self._highs)

    def block_size(self, width: int) -> int:
        n, p = self._points.shape
        steps_a_query = min(n, 16 * width * 2**p) * p + 8 * width * width
        return LANES * max(min(2**26 // steps_a_query, 2**16 // width) // LANES, 1)

    def shortlist(self, queries: Floats, width: int) -> Shortlist:
        n, p = self._points.shape
        kept = for_listing(len(queries), width, row_mask(n))
        self._walk(queries, kept)
        return Shortlist(
            listed_keys(kept, len(queries)), summing_error(p), tagging_error(n), 2 * LEAST
        )

    def within(self, queries: Floats, limits: Floats, most: int) -> Pairs | None:
        kept = for_collecting(limits, most)
        self._walk(queries, kept)
        return collected_pairs(kept)

    def share_visited(self, queries: Floats, width: int) -> float:
        """Say with what share of the rows a packet of these queries is compared, on average."""
        n = len(self._points)
        visited = self._walk(queries, for_listing(len(queries), width, row_mask(n)))
        return visited / n / -(-len(queries) // LANES)

    def for_walking(self) -> Walked:
        stack = np.empty(len(self._nodes) + 1, np.int64)
        return self._points, self._order, self._nodes, self._cuts, self._lows, self._highs, stack

    def _walk(self, queries: Floats, kept: Kept) -> int:
        return walk(as_packets(queries, np.float64), *self.for_walking(), *kept)


class SparseWalk:
    """Walks a tree with a packet for each query, for queries that have no others near them."""

    def __init__(self, tree: Tree) -> None:
        self.spare = tree.spare
        self.within = tree.within
        self._tree = tree

    @staticmethod
    def suits(rows: int, queries: int) -> bool:
        return 1 < queries < rows / _SPARSE

    def block_size(self, width: int) -> int:
        return self._tree.block_size(width) // LANES

    def shortlist(self, queries: Floats, width: int) -> Shortlist:
        listed = self._tree.shortlist(queries.repeat(LANES, axis=0), width)
        return listed._replace(keys=listed.keys[:, ::LANES])
