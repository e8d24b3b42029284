"""A stable sort by several keys, which are integers.

NumPy sorts integers several times as fast as it finds their order. So each row becomes one
integer, with as many leading bits of its keys as fit above its position, and those are sorted.
Rows that are still tied go round again with the bits that are left.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport.semantics.types import Bools, Floats, Ints

_WORD = 64
# Packing does not repay its cost on fewer rows, nor copying in each round on more keys.
_LEAST_ROWS = 1000
_MOST_KEYS = 24


class _Packing(NamedTuple):
    """`words` hold `whole_keys` of the keys, and the next one but for its last `left_over` bits."""

    words: NDArray[np.uint64]
    whole_keys: int
    left_over: int


def as_sortable(x: Floats) -> Ints:
    """Return integers that are ordered, and equal, as these doubles are. None may be NaN."""
    integers = np.abs(x).view(np.int64)
    integers *= 1 - 2 * (x < 0).view(np.int8)
    return integers


def stable_order(keys: Sequence[Ints]) -> Ints:
    """Return the positions that sort by the first key, then by the next, and last by position."""
    count = len(keys[0])
    if count < _LEAST_ROWS or len(keys) > _MOST_KEYS:
        return np.lexsort(keys[::-1])
    position_width = count.bit_length()
    words, whole_keys, left_over = _pack(keys, _WORD - position_width)
    positions = np.arange(count)
    words <<= position_width
    words |= positions.view(np.uint64)
    words.sort()
    np.bitwise_and(words.view(np.int64), 2**position_width - 1, out=positions)
    if whole_keys == len(keys):
        return positions

    words >>= position_width
    is_first = starts_run(words)
    is_last = np.append(is_first[1:], True)
    is_tied = ~(is_first & is_last)
    rows = positions[is_tied]
    runs = is_first[is_tied].cumsum()
    split_key, *later_keys = keys[whole_keys:]
    offsets = (split_key[rows] - split_key.min()).view(np.uint64)
    # Up to all 64 bits are left, so they are shifted into the range of signed integers.
    last_bits = ((offsets & (2**left_over - 1)) ^ 2**63).view(np.int64)
    positions[is_tied] = rows[stable_order([runs, last_bits, *(key[rows] for key in later_keys)])]
    return positions


def order_of_codes(codes: Ints) -> Ints:
    """Do as `stable_order` for one key of small integers from 0, which NumPy sorts by radix."""
    narrow = codes.astype(np.min_scalar_type(codes.max(initial=0)))
    return narrow.argsort(kind="stable")


def starts_run(ordered: NDArray[np.integer]) -> Bools:
    """Say which elements differ from the one before."""
    is_first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return is_first


def _pack(keys: Sequence[Ints], room: int) -> _Packing:
    words = np.zeros(len(keys[0]), np.uint64)
    offsets = np.empty_like(words)
    for place, key in enumerate(keys):
        # Where a difference overflows, it is right again without a sign.
        np.subtract(key, key.min(), out=offsets.view(np.int64))
        # Zeros that all rows have at either end take no room. Whole doubles end in many.
        digits = f"{np.bitwise_or.reduce(offsets):b}"
        needed = len(digits.rstrip("0"))
        taken = min(needed, room)
        left_over = len(digits) - taken
        offsets >>= left_over
        words <<= taken
        words |= offsets
        room -= taken
        if taken < needed:
            return _Packing(words, place, left_over)
    return _Packing(words, len(keys), 0)
