"""How R turns a stream into equally likely positions from 0 to n - 1.

Its usual sampler makes attempts of just enough bits for n, and rejects those of n or more. Before
R 3.6 it rounded n times a uniform down.
"""

import math

import numpy as np
import pandas as pd

from pyport.base.random.stream import Stream
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import IntVector, Words
from pyport.semantics.types import Array, Floats, Ints

# Long draws go in pieces that stay in the processor's cache.
_PIECE = 2**16
# From a larger population, R draws a small sample with replacement and redraws the duplicates.
_REDRAW_ABOVE = 10**7
# R takes this many bits from each uniform.
_BITS_A_WORD = 16
# A population of this size needs more bits than one uniform has.
_TWO_UNIFORMS_FROM = 2**31
_NUMPY_SECONDS_AN_ATTEMPT = 2e-9


def _bits_for(n: int) -> int:
    return math.ceil(math.log2(n))


def _words_an_attempt(bits: int) -> int:
    return bits // _BITS_A_WORD + 1


def _attempts(stream: Stream, bits: int, count: int, step: int) -> Array:
    """Peek at `count` numbers of `bits` bits, of which one starts at every `step` words."""
    width = _words_an_attempt(bits)
    halves = stream.peek_halves((count - 1) * step + width)
    dtype = np.uint32 if width <= 2 else np.int64
    joined: Array = halves[::step][:count].astype(dtype, copy=False)
    for later in range(1, width):
        joined = (joined << _BITS_A_WORD) | halves[later::step][:count]
    joined &= 2**bits - 1
    return joined


def with_replacement(stream: Stream, n: int, size: int, rounding: bool) -> Ints:
    draw = _by_rounding if rounding else _by_rejection
    out = np.empty(size, np.int64)
    filled = 0
    while filled < size:
        filled += draw(stream, n, out[filled : filled + _PIECE])
    return out


@kernel
def _keep_below(attempts: Words, n: int, out: IntVector, used: IntVector) -> int:
    """Fill `out` with the attempts that are accepted, and return how many it got."""
    found = np.uint64(0)
    tried = np.uint64(0)
    while True:
        # This many can neither overrun `out` nor the attempts, so the loop needs no test.
        safe = min(np.uint64(len(out)) - found, np.uint64(len(attempts)) - tried)
        if not safe:
            break
        for place in range(tried, tried + safe):
            out[found] = attempts[place]
            found += np.uint64(attempts[place] < n)
        tried += safe
    used[0] = tried
    return int(found)


def _by_rejection(stream: Stream, n: int, out: Ints) -> int:
    """Fill `out`, or rarely only its start, and return how many positions that made."""
    most = len(out)
    bits = _bits_for(n)
    width = _words_an_attempt(bits)
    expected = most * 2**bits / n
    attempts = _attempts(stream, bits, int(expected + 4 * math.sqrt(most)), width)
    if width <= 2 and _keep_below.module.load_for(len(attempts) * _NUMPY_SECONDS_AN_ATTEMPT):
        tried = np.zeros(1, np.int64)
        found = _keep_below(np.ascontiguousarray(attempts), n, out, tried)
        stream.skip(tried.item() * width)
        return found
    accepted = (attempts <= n - 1).nonzero()[0][:most]
    used = int(accepted[-1]) + 1 if len(accepted) else len(attempts)
    stream.skip(used * width)
    out[: len(accepted)] = attempts.take(accepted)
    return len(accepted)


def _by_rounding(stream: Stream, n: int, out: Ints) -> int:
    if n < _TWO_UNIFORMS_FROM:
        uniforms = stream.uniform(len(out))
    else:
        pairs = stream.uniform(2 * len(out))
        uniforms = (np.floor(2.0**25 * pairs[::2]) + pairs[1::2]) / 2.0**25
    out[:] = np.floor(n * uniforms)
    return len(out)


@kernel
def _find_accepted(starts: IntVector, attempts: IntVector, n: int, width: int) -> int:
    """Note the words at which accepted attempts start, skipping a word after each. Count them."""
    found = 0
    word = 0
    while found < len(starts) and word < len(attempts):
        starts[found] = word
        is_accepted = int(attempts[word] < n)
        found += is_accepted
        word += width + is_accepted
    return found


def each_with_a_uniform(stream: Stream, n: int, size: int) -> tuple[Ints, Floats]:
    """Draw positions by rejection, with a uniform after each."""
    positions = np.empty(size, np.int64)
    uniforms = np.empty(size)
    bits = _bits_for(n)
    width = _words_an_attempt(bits)
    filled = 0
    while filled < size:
        starts = np.empty(min(size - filled, _PIECE), np.int64)
        # So many attempts are as good as certain to hold one that is accepted.
        count = (len(starts) + 100) * (2 * width + 1)
        attempts = _attempts(stream, bits, count, step=1).astype(np.int64)
        starts = starts[: _find_accepted(starts, attempts, n, width)]
        piece = slice(filled, filled + len(starts))
        positions[piece] = attempts[starts]
        uniforms[piece] = stream.uniform(int(starts[-1]) + width + 1)[starts + width]
        filled += len(starts)
    return positions, uniforms


@kernel
def _deal(attempts: IntVector, pool: IntVector, left: IntVector, stop: int) -> int:
    """Swap chosen items behind the `left[0]` that remain, down to `stop`. Count the attempts."""
    remaining = int(left[0])
    used = 0
    while remaining > stop and used < len(attempts):
        last = remaining - 1
        # A rejected attempt swaps the last item with itself, which spares a branch.
        slot = min(int(attempts[used]), last)
        pool[slot], pool[last] = pool[last], pool[slot]
        remaining -= int(attempts[used] <= last)
        used += 1
    left[0] = remaining
    return used


def without_replacement(stream: Stream, n: int, size: int, rounding: bool) -> Ints:
    if n > _REDRAW_ABOVE and size <= n / 2:
        return _redraw_duplicates(stream, n, size, rounding)
    pool = np.arange(n)
    left = np.array([n])
    end = n - size
    while left.item() > end:
        remaining = left.item()
        count = min(remaining - end, _PIECE)
        if rounding:
            slots = np.arange(remaining, remaining - count, -1) * stream.uniform(count)
            _deal(slots.astype(np.int64), pool, left, end)
            continue
        # An attempt has fewer bits each time the pool shrinks to a power of two.
        bits = _bits_for(remaining)
        width = _words_an_attempt(bits)
        attempts = _attempts(stream, bits, count + 16, width).astype(np.int64)
        used = _deal(attempts, pool, left, max(end, 2**bits // 2))
        stream.skip(used * width)
    return pool[end:][::-1].copy()


def _redraw_duplicates(stream: Stream, n: int, size: int, rounding: bool) -> Ints:
    distinct = np.empty(0, np.int64)
    while len(distinct) < size:
        more = with_replacement(stream, n, size - len(distinct), rounding)
        distinct = pd.unique(np.append(distinct, more))
    return distinct
