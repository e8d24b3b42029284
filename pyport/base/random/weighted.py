"""How R turns a stream into positions of unequal probability: `sample(prob = )`."""

import numpy as np

from pyport.base.random.sampling import each_with_a_uniform
from pyport.base.random.stream import Stream
from pyport.runtime.jit import kernel
from pyport.validation.types import Floats, Ints

_ALIAS_ABOVE = 200


def weighted(stream: Stream, weights: Floats, size: int, replace: bool, rounding: bool) -> Ints:
    p = weights / weights.cumsum()[-1]
    if replace and np.count_nonzero(len(p) * p > 0.1) > _ALIAS_ABOVE:
        return _by_alias(stream, p, size, rounding)
    items = np.arange(len(p))
    _heap_sort_descending.admits(len(p))
    _heap_sort_descending(p, items)
    if replace:
        return items[np.searchsorted(p.cumsum()[:-1], stream.uniform(size))]
    chosen = np.empty(size, np.int64)
    mass = 1.0
    for turn, uniform in enumerate(stream.uniform(size)):
        slot = np.searchsorted(p.cumsum()[:-1], mass * uniform)
        chosen[turn] = items[slot]
        mass -= p[slot]
        p, items = np.delete(p, slot), np.delete(items, slot)
    return chosen


@kernel(large=2_000)
def _heap_sort_descending(p: Floats, items: Ints) -> None:
    """It has to be heapsort: the order in which it leaves equal probabilities decides the draws."""
    root, end = len(p) // 2, len(p)
    while end > 1:
        if root > 0:
            root -= 1
        else:
            end -= 1
            p[0], p[end], items[0], items[end] = p[end], p[0], items[end], items[0]
        parent = root
        while 2 * parent + 1 < end:
            child = 2 * parent + 1
            if child + 1 < end and p[child + 1] < p[child]:
                child += 1
            if p[parent] <= p[child]:
                break
            p[parent], p[child] = p[child], p[parent]
            items[parent], items[child] = items[child], items[parent]
            parent = child


def _by_alias(stream: Stream, p: Floats, size: int, rounding: bool) -> Ints:
    """Walker's method: n equal slots, each shared between its own item and one donor."""
    n = len(p)
    share = p * n
    short = np.flatnonzero(share < 1)
    queue = np.concatenate([short, np.flatnonzero(share >= 1)[::-1]])
    alias = np.arange(n)
    donor = len(short)
    for item in queue[:-1] if len(short) else ():
        if donor == n:
            break
        alias[item] = queue[donor]
        share[queue[donor]] += share[item] - 1
        donor += bool(share[queue[donor]] < 1)
    if rounding:
        point = stream.uniform(size) * n
        slot = point.astype(np.int64)
        return np.where(point < share[slot] + slot, slot, alias[slot])
    slot, uniform = each_with_a_uniform(stream, n, size)
    return np.where(uniform < share[slot], slot, alias[slot])
