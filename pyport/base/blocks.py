"""Arithmetic on long vectors, a block at a time.

The intermediate arrays of a block stay in the processor's cache. Those of a whole vector would
each be fetched anew from the operating system, which takes longer than the arithmetic.
"""

from collections.abc import Callable

import numpy as np

from pyport.semantics.types import Array

BLOCK = 8192


def in_blocks(elementwise: Callable[[Array], Array], x: Array) -> Array:
    """Return `elementwise(x)`."""
    if x.size <= BLOCK:
        return elementwise(x)
    flat = x.ravel()
    first = elementwise(flat[:BLOCK])
    result = np.empty(x.size, first.dtype)
    result[:BLOCK] = first
    for start in range(BLOCK, x.size, BLOCK):
        result[start : start + BLOCK] = elementwise(flat[start : start + BLOCK])
    return result.reshape(x.shape)
