"""How R turns a stream into positions of unequal probability: `sample(prob = )`."""

import numpy as np

from pyport.base.random.sampling import each_with_a_uniform
from pyport.base.random.stream import Stream
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatVector, IntVector
from pyport.semantics.types import Floats, Ints

# With more likely items than this, R changes to Walker's method.
_ALIAS_ABOVE = 200


def weighted(stream: Stream, weights: Floats, size: int, replace: bool, rounding: bool) -> Ints:
    # Unlike `sum`, `cumsum` adds from left to right, as R does here.
    p = weights / weights.cumsum()[-1]
    if replace and np.count_nonzero(len(p) * p > 0.1) > _ALIAS_ABOVE:
        return _by_alias(stream, p, size, rounding)
    items = np.arange(len(p))
    _heap_sort_descending(p, items)
    if replace:
        return items[np.searchsorted(p.cumsum()[:-1], stream.uniform(size))]
    chosen = np.empty(size, np.int64)
    mass = 1.0
    for turn, uniform in enumerate(stream.uniform(size)):
        slot = np.searchsorted(p.cumsum()[:-1], mass * uniform)
        chosen[turn] = items[slot]
        mass -= p[slot]
        p = np.delete(p, slot)
        items = np.delete(items, slot)
    return chosen


def _swap(p: FloatVector, items: IntVector, i: int, j: int) -> None:
    p[i], p[j] = p[j], p[i]
    items[i], items[j] = items[j], items[i]


def _sift_down(p: FloatVector, items: IntVector, parent: int, end: int) -> None:
    while 2 * parent + 1 < end:
        child = 2 * parent + 1
        if child + 1 < end and p[child + 1] < p[child]:
            child += 1
        if p[parent] <= p[child]:
            return
        _swap(p, items, parent, child)
        parent = child


@kernel
def _heap_sort_descending(p: FloatVector, items: IntVector) -> None:
    """It has to be heapsort: the order in which it leaves equal probabilities decides the draws."""
    for root in range(len(p) // 2 - 1, -1, -1):
        _sift_down(p, items, root, len(p))
    for end in range(len(p) - 1, 0, -1):
        _swap(p, items, 0, end)
        _sift_down(p, items, 0, end)


@kernel
def _find_donors(share: FloatVector, queue: IntVector, donor: int, alias: IntVector) -> None:
    """`queue` has the items that fall short of a slot and then, from `donor` on, the others."""
    for item in queue[:-1]:
        if donor == len(queue):
            return
        alias[item] = queue[donor]
        share[queue[donor]] += share[item] - 1
        if share[queue[donor]] < 1:
            donor += 1


def _by_alias(stream: Stream, p: Floats, size: int, rounding: bool) -> Ints:
    """Walker's method has n equal slots, each shared between its own item and one donor."""
    n = len(p)
    share = p * n
    short = np.flatnonzero(share < 1)
    alias = np.arange(n)
    if len(short):
        queue = np.concatenate([short, np.flatnonzero(share >= 1)[::-1]])
        _find_donors(share, queue, len(short), alias)
    if rounding:
        point = stream.uniform(size) * n
        slot = point.astype(np.int64)
        return np.where(point < share[slot] + slot, slot, alias[slot])
    slot, uniform = each_with_a_uniform(stream, n, size)
    return np.where(uniform < share[slot], slot, alias[slot])
