"""Sixteen numbers that a kernel holds in vector registers, and what it can do with them.

numba vectorises only simple loops by itself. In plain Python, lanes are an array and these
functions say what each operation means. For machine code, lanes_in_llvm.py gives each as vector
instructions. Lanes also add, subtract and multiply.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

LANES = 16
Lanes: TypeAlias = NDArray[Any]


def load(array: NDArray[Any], row: Any) -> Lanes:
    """Return a row of an array of LANES columns."""
    return np.array(array[row])


def store(array: NDArray[Any], row: Any, lanes: Lanes) -> None:
    array[row] = lanes


def spread(value: Any) -> Lanes:
    """Return `value`, a double or a single, in every lane."""
    return np.full(LANES, value)


def lesser(a: Lanes, b: Lanes) -> Lanes:
    return np.minimum(a, b)


def greater(a: Lanes, b: Lanes) -> Lanes:
    return np.maximum(a, b)


def any_below(a: Lanes, b: Lanes) -> bool:
    return bool((a < b).any())


def as_doubles(lanes: Lanes) -> Lanes:
    return lanes.astype(np.float64)


def tagged(lanes: Lanes, mask: int, tag: Any) -> Lanes:
    """Replace the bits under `mask`, in each lane of doubles, by `tag`."""
    return ((lanes.view(np.int64) & ~mask) | int(tag)).view(np.float64)


def aligned_rows(count: int, dtype: type = np.float64) -> NDArray[Any]:
    """Make rows of lanes that start on a cache line, since a load across two lines costs double."""
    size = count * LANES * np.dtype(dtype).itemsize
    space = np.empty(size + 64, np.uint8)
    start = -space.ctypes.data % 64
    return space[start : start + size].view(dtype).reshape(count, LANES)
