"""How R turns a stream into equally likely positions from 0 to n - 1."""

import math

import numpy as np
import pandas as pd

from pyport.base.random.stream import Stream
from pyport.runtime.jit import kernel
from pyport.validation.types import Array, Floats, Ints

# Long draws go in pieces that stay in the processor's cache.
PIECE = 2**16
_REDRAW_ABOVE = 10**7


def _bits(n: int) -> int:
    return math.ceil(math.log2(n))


def _words_per_attempt(bits: int) -> int:
    return bits // 16 + 1


def _attempts(stream: Stream, bits: int, count: int, at_every_word: bool = False) -> Array:
    """The next `count` numbers of `bits` bits, each joined from the top halves of words."""
    width = _words_per_attempt(bits)
    step = 1 if at_every_word else width
    halves = stream.peek((count - 1) * step + width) >> 16
    joined: Array = halves[::step][:count].astype(np.uint32 if width <= 2 else np.int64, copy=False)
    for later in range(1, width):
        joined = joined << 16 | halves[later::step][:count]
    joined &= 2**bits - 1
    return joined


def with_replacement(stream: Stream, n: int, size: int, rounding: bool) -> Ints:
    out = np.empty(size, np.int64)
    filled = 0
    while filled < size:
        draw = _by_rounding if rounding else _by_rejection
        piece = draw(stream, n, min(size - filled, PIECE))
        out[filled : filled + len(piece)] = piece
        filled += len(piece)
    return out


def _by_rejection(stream: Stream, n: int, most: int) -> Array:
    bits = _bits(n)
    attempts = _attempts(stream, bits, int(most * 2**bits / n + 4 * math.sqrt(most)))
    accepted = (attempts <= n - 1).nonzero()[0][:most]
    used = int(accepted[-1]) + 1 if len(accepted) else len(attempts)
    stream.skip(used * _words_per_attempt(bits))
    return attempts.take(accepted)


@kernel(large=20_000)
def _walk(is_accepted: Array, width: int, starts: Ints) -> tuple[int, int]:
    """Note where accepted attempts start, skipping a word after each; count them and the words."""
    found = word = 0
    while found < len(starts) and word < len(is_accepted):
        starts[found] = word
        accepted = int(is_accepted[word])
        found, word = found + accepted, word + width + accepted
    return found, word


def each_with_a_uniform(stream: Stream, n: int, size: int) -> tuple[Ints, Floats]:
    """Positions by rejection, with a uniform drawn after each."""
    _walk.admits(size)
    positions, uniforms = np.empty(size, np.int64), np.empty(size)
    width, filled = _words_per_attempt(_bits(n)), 0
    while filled < size:
        starts = np.empty(min(size - filled, PIECE), np.int64)
        attempts = _attempts(stream, _bits(n), len(starts) * (2 * width + 1), at_every_word=True)
        found, used = _walk(attempts < n, width, starts)
        piece = slice(filled, filled := filled + found)
        positions[piece] = attempts[starts[:found]]
        uniforms[piece] = stream.uniform(used)[starts[:found] + width]
    return positions, uniforms


def _by_rounding(stream: Stream, n: int, size: int) -> Array:
    uniform = stream.uniform(size) if n < 2**31 else fine_uniform(stream, size, 25)
    return np.floor(n * uniform)


def fine_uniform(stream: Stream, size: int, bits: int) -> Floats:
    """Uniforms of more than 32 bits: `bits` from one draw, the rest from the next."""
    pairs = stream.uniform(2 * size)
    return (np.floor(2.0**bits * pairs[::2]) + pairs[1::2]) / 2.0**bits


@kernel(large=20_000)
def _deal(attempts: Array, pool: Array, left: int, stop: int) -> tuple[int, int]:
    """Swap chosen items behind the `left` that remain, down to `stop`; count the attempts used."""
    used = 0
    while left > stop and used < len(attempts):
        # A rejected attempt swaps the last item with itself, which spares a branch.
        last = left - 1
        slot = min(int(attempts[used]), last)
        pool[slot], pool[last] = pool[last], pool[slot]
        left -= int(attempts[used] <= last)
        used += 1
    return left, used


def without_replacement(stream: Stream, n: int, size: int, rounding: bool) -> Ints:
    if n > _REDRAW_ABOVE and size <= n / 2:
        return _redraw_duplicates(stream, n, size, rounding)
    _deal.admits(size)
    pool = np.arange(n, dtype=np.uint32 if n < 2**32 else np.int64)
    left, end = n, n - size
    while left > end:
        count = min(left - end, PIECE)
        if rounding:
            slots = np.arange(left, left - count, -1) * stream.uniform(count)
            left, _ = _deal(slots.astype(pool.dtype), pool, left, end)
        else:
            # An attempt has fewer bits each time the pool shrinks to a power of two.
            bits = _bits(left)
            stop = max(end, 2**bits // 2)
            left, used = _deal(_attempts(stream, bits, count + 16), pool, left, stop)
            stream.skip(used * _words_per_attempt(bits))
    return pool[end:][::-1].astype(np.int64)


def _redraw_duplicates(stream: Stream, n: int, size: int, rounding: bool) -> Ints:
    distinct = np.empty(0, np.int64)
    while (short := size - len(distinct)) > 0:
        distinct = pd.unique(np.append(distinct, with_replacement(stream, n, short, rounding)))
    return distinct
