"""The three algorithms of k-means, each from given centres. Clusters count from 0 here."""

import enum
from typing import NamedTuple

import numpy as np

from pyport.base.multivariate import transfers
from pyport.semantics.types import Floats, Ints

EMPTY_CLUSTER = "A cluster is empty; try other initial centers."


class Fault(enum.IntEnum):
    """R's values of `ifault`."""

    NONE = 0
    UNCONVERGED = 2
    CYCLING = 4


class Partition(NamedTuple):
    cluster: Ints
    centers: Floats
    withinss: Floats
    iterations: int
    fault: Fault | None


def hartigan_wong(x: Floats, start: Floats, iter_max: int) -> Partition:
    rows = len(x)
    k = len(start)
    cluster = _assigned(x, start)
    runner_up = _assigned(x, start, excluded=cluster)
    sizes = np.bincount(cluster, minlength=k)
    if not sizes.all():
        raise ValueError(EMPTY_CLUSTER)
    centers = _means(x, cluster, k)
    live_until = np.full(k, rows + 1)
    state = x, centers, sizes, cluster, runner_up
    settled = 0
    iterations = 1
    fault = Fault.UNCONVERGED
    while iterations <= iter_max:
        changed_until = np.zeros(k, np.int64)
        settled = transfers.optimal_transfer(*state, live_until, changed_until, settled)
        if settled == rows:
            fault = Fault.NONE
            break
        if not transfers.quick_transfer(*state, changed_until):
            fault = Fault.CYCLING
            break
        # With two clusters, the quick stage has tried every move that there is.
        if k == 2:
            fault = Fault.NONE
            break
        was_swapped = changed_until > rows
        live_until = np.where(was_swapped, rows + 1, live_until - rows)
        if was_swapped.any():
            settled = 0
        iterations += 1
    return _finished(x, cluster, _means(x, cluster, k), iterations, fault, by_column=True)


def lloyd(x: Floats, start: Floats, iter_max: int) -> Partition:
    centers = start
    cluster = np.full(len(x), -1)
    for iteration in range(1, iter_max + 1):
        previous = cluster
        cluster = _assigned(x, centers)
        if np.array_equal(cluster, previous):
            return _finished(x, cluster, centers, iteration, None)
        centers = _means(x, cluster, len(start))
    return _finished(x, cluster, centers, iter_max + 1, Fault.UNCONVERGED)


def macqueen(x: Floats, start: Floats, iter_max: int) -> Partition:
    cluster = _assigned(x, start)
    centers = _means(x, cluster, len(start))
    sizes = np.bincount(cluster, minlength=len(start))
    for iteration in range(1, iter_max + 1):
        if not transfers.macqueen_pass(x, centers, sizes, cluster):
            return _finished(x, cluster, centers, iteration, None)
    return _finished(x, cluster, centers, iter_max + 1, Fault.UNCONVERGED)


def _finished(
    x: Floats,
    cluster: Ints,
    centers: Floats,
    iterations: int,
    fault: Fault | None,
    by_column: bool = False,
) -> Partition:
    withinss = np.zeros(len(centers))
    transfers.add_squares(x, centers, cluster, by_column, withinss)
    return Partition(cluster, centers, withinss, iterations, fault)


def _assigned(x: Floats, centers: Floats, excluded: Ints | None = None) -> Ints:
    cluster = np.empty(len(x), np.int64)
    transfers.assign(x, centers, np.full(len(x), -1) if excluded is None else excluded, cluster)
    return cluster


def _means(x: Floats, cluster: Ints, k: int) -> Floats:
    sums = np.zeros((k, x.shape[1]))
    transfers.add_rows(x, cluster, sums)
    return sums / np.bincount(cluster, minlength=k)[:, np.newaxis]
