"""Uniform draws for kernels, and the loop that fills an array with draws of any distribution.

A rejection sampler cannot say how many uniforms it needs. So a kernel gets words that the stream has
only peeked at, stops before the draw that would run past them, and says how many it has used.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyport.base.random.stream import LEAST_UNIFORM, Stream
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntVector, Words

# Long draws go in pieces that stay in the processor's cache.
PIECE = 2**15
# A draw that runs past the words starts at the first again, so there must be enough to end it.
_SPARE_WORDS = 200

# It takes `out`, `parameters`, and the fields of a `Source`, and calls `fill`.
Filler = Callable[[FloatVector, FloatMatrix, Words, float, IntVector], int]


class Source(NamedTuple):
    """Words of any generator. `used` has one element, which counts those that have been taken."""

    words: Words
    scale: float
    used: IntVector


def uniform(source: Source) -> float:
    """Draw a double strictly between 0 and 1."""
    place = int(source.used[0])
    source.used[0] = place + 1
    if place >= len(source.words):
        place %= len(source.words)
    return max(float(source.words[np.uint64(place)]) * source.scale, LEAST_UNIFORM)


def fill(
    out: FloatVector,
    parameters: FloatMatrix,
    source: Source,
    prepare: Callable[[FloatVector], Any],
    draw: Callable[[Source, Any], float],
) -> int:
    """Draw until `out` is full or the words run out, and return how many draws that made.

    `parameters` has one row, or a row for each draw. `prepare` turns a row into what `draw` needs.
    """
    setup = prepare(parameters[0])
    for i in range(len(out)):
        if len(parameters) > 1:
            setup = prepare(parameters[i])
        start = source.used[0]
        out[i] = draw(source, setup)
        if source.used[0] > len(source.words):
            source.used[0] = start
            return i
    return len(out)


def first(row: FloatVector) -> float:
    return row[0]  # type: ignore[no-any-return]


def first_two(row: FloatVector) -> tuple[float, float]:
    return row[0], row[1]


def draw_many(filler: Filler, count: int, parameters: FloatMatrix, stream: Stream) -> FloatVector:
    out = np.empty(count)
    used = np.zeros(1, np.int64)
    words_a_draw = 2
    done = 0
    while done < count:
        end = min(done + PIECE, count)
        rows = parameters[done:end] if len(parameters) > 1 else parameters
        words = stream.peek(words_a_draw * (end - done) + _SPARE_WORDS)
        used[0] = 0
        made = filler(out[done:end], rows, words, stream.generator.scale, used)
        stream.skip(used.item())
        done += made
        if done < end:
            words_a_draw += 1
    return out
