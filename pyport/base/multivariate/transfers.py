"""The passes over the data that the algorithms of k-means make. Clusters count from 0 here."""

import math

import numpy as np

from pyport.runtime.kernels import kernel, kernel_with
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntVector

# R gives up on a quick-transfer stage after so many passes, since rounding can make it cycle.
_QUICK_PASSES = 50


def _one_pass(x: FloatMatrix, centers: FloatMatrix, *others: object) -> int:
    return x.size * len(centers)


def _squared_distance(x: FloatMatrix, row: int, centers: FloatMatrix, cluster: int) -> float:
    # An unsigned subscript is spared the test for counting from the end.
    point = x[np.uint64(row)]
    center = centers[np.uint64(cluster)]
    total = 0.0
    for column in range(len(point)):
        gap = point[column] - center[column]
        total += gap * gap
    return total


def _nearest(x: FloatMatrix, row: int, centers: FloatMatrix, excluded: int) -> int:
    nearest = 0
    least = math.inf
    for cluster in range(len(centers)):
        distance = _squared_distance(x, row, centers, cluster)
        if distance < least and cluster != excluded:
            nearest = cluster
            least = distance
    return nearest


@kernel_with(steps=_one_pass)
def assign(x: FloatMatrix, centers: FloatMatrix, excluded: IntVector, out: IntVector) -> None:
    """Find each row's nearest centre other than its `excluded` one, and the first in a tie."""
    for row in range(len(x)):
        out[row] = _nearest(x, row, centers, excluded[row])


@kernel
def add_rows(x: FloatMatrix, cluster: IntVector, sums: FloatMatrix) -> None:
    for row in range(len(x)):
        for column in range(x.shape[1]):
            sums[cluster[row], column] += x[row, column]


@kernel
def add_squares(
    x: FloatMatrix, centers: FloatMatrix, cluster: IntVector, by_column: bool, sums: FloatVector
) -> None:
    """The order of the terms decides between starts that reach the same clusters."""
    rows, columns = x.shape
    for outer in range(columns if by_column else rows):
        for inner in range(rows if by_column else columns):
            row, column = (inner, outer) if by_column else (outer, inner)
            gap = x[row, column] - centers[cluster[row], column]
            sums[cluster[row]] += gap * gap


@kernel_with(steps=_one_pass)
def macqueen_pass(
    x: FloatMatrix, centers: FloatMatrix, sizes: IntVector, cluster: IntVector
) -> bool:
    """Move each row to its nearest centre, which follows at once. Say whether any row moved."""
    has_moved = False
    for row in range(len(x)):
        old = cluster[row]
        new = _nearest(x, row, centers, -1)
        if new == old:
            continue
        has_moved = True
        cluster[row] = new
        sizes[old] -= 1
        sizes[new] += 1
        for column in range(x.shape[1]):
            centers[old, column] += (centers[old, column] - x[row, column]) / sizes[old]
            centers[new, column] += (x[row, column] - centers[new, column]) / sizes[new]
    return has_moved


def _saving(x: FloatMatrix, row: int, centers: FloatMatrix, own: int, size: int) -> float:
    """Return how much the sum of squares falls when a row leaves its cluster."""
    return _squared_distance(x, row, centers, own) * (size / (size - 1))


def _transfer(
    x: FloatMatrix, row: int, centers: FloatMatrix, sizes: IntVector, old: int, new: int
) -> None:
    for column in range(x.shape[1]):
        value = x[row, column]
        centers[old, column] = (centers[old, column] * sizes[old] - value) / (sizes[old] - 1)
        centers[new, column] = (centers[new, column] * sizes[new] + value) / (sizes[new] + 1)
    sizes[old] -= 1
    sizes[new] += 1


@kernel_with(steps=_one_pass)
def optimal_transfer(
    x: FloatMatrix,
    centers: FloatMatrix,
    sizes: IntVector,
    cluster: IntVector,
    runner_up: IntVector,
    live_until: IntVector,
    changed_until: IntVector,
    settled: int,
) -> int:
    """Move each row to the cluster that lowers the sum of squares most.

    A cluster is live, and so worth trying, before the step `live_until`. `settled` counts the
    steps since a row last moved, and is returned. The pass ends when it reaches all the rows.
    """
    for row in range(len(x)):
        step = row + 1
        settled += 1
        own = cluster[row]
        if sizes[own] > 1:
            best = runner_up[row]
            cost = _squared_distance(x, row, centers, best) * (sizes[best] / (sizes[best] + 1))
            for other in range(len(centers)):
                is_live = step < live_until[own] or step < live_until[other]
                if not is_live or other == own or other == runner_up[row]:
                    continue
                weight = sizes[other] / (sizes[other] + 1)
                distance = _squared_distance(x, row, centers, other)
                if distance < cost / weight:
                    best = other
                    cost = distance * weight
            runner_up[row] = best
            if cost < _saving(x, row, centers, own, sizes[own]):
                _transfer(x, row, centers, sizes, own, best)
                cluster[row] = best
                runner_up[row] = own
                live_until[own] = live_until[best] = len(x) + step
                changed_until[own] = changed_until[best] = step
                settled = 0
        if settled == len(x):
            break
    return settled


@kernel_with(steps=_one_pass)
def quick_transfer(
    x: FloatMatrix,
    centers: FloatMatrix,
    sizes: IntVector,
    cluster: IntVector,
    runner_up: IntVector,
    changed_until: IntVector,
) -> bool:
    """Swap rows between their two nearest clusters until none gains. Say whether that ended.

    A row is tried only if one of the two has changed since its last turn, which holds before the
    step `changed_until`.
    """
    settled = 0
    row = -1
    for step in range(1, _QUICK_PASSES * len(x)):
        row = row + 1 if row + 1 < len(x) else 0
        settled += 1
        own = cluster[row]
        other = runner_up[row]
        if sizes[own] > 1 and (step < changed_until[own] or step < changed_until[other]):
            limit = _saving(x, row, centers, own, sizes[own]) / (sizes[other] / (sizes[other] + 1))
            if _squared_distance(x, row, centers, other) < limit:
                _transfer(x, row, centers, sizes, own, other)
                cluster[row] = other
                runner_up[row] = own
                changed_until[own] = changed_until[other] = len(x) + step
                settled = 0
        if settled == len(x):
            return True
    return False
