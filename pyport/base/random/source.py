"""Uniform draws for kernels, and the loop that fills an array with draws of any distribution.

A rejection sampler cannot say how many uniforms it needs. So a kernel gets words that the stream
has only peeked at, stops before the draw that would run past them, and says how many it has used.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyport.base.random import splicing
from pyport.base.random.stream import LEAST_UNIFORM, Stream
from pyport.runtime.kernels import Kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntVector, Words
from pyport.runtime.threads import thread_count

# Long draws go in pieces that stay in the processor's cache.
PIECE = 2**15
# A draw that runs past the words starts at the first again, so there must be enough to end it.
_SPARE_WORDS = 200
_FEW = 1000
_TRIAL = 4000

# It takes `out`, `parameters`, and the fields of a `Source`, and calls `fill`.
Filler = Kernel[[FloatVector, FloatMatrix, Words, float, IntVector], int]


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


def draw_in_pieces(
    fill_piece: Callable[[slice, Words, float, IntVector], int],
    count: int,
    words_a_draw: int,
    stream: Stream,
) -> None:
    """Make `count` draws. `words_a_draw` is a first guess, which grows while it is too low."""
    done = 0
    while done < count:
        end = min(done + max(2 * PIECE // words_a_draw, 1), count)
        words = stream.peek(words_a_draw * (end - done) + _SPARE_WORDS)
        used = np.zeros(1, np.int64)
        done += fill_piece(slice(done, end), words, stream.generator.scale, used)
        stream.skip(used.item())
        if done < end:
            words_a_draw += 1


def draw_many(filler: Filler, count: int, parameters: FloatMatrix, stream: Stream) -> FloatVector:
    out = np.empty(count)
    scale = stream.generator.scale
    if count <= _FEW and len(parameters) == 1:
        # Most calls are short, and end here.
        used = np.zeros(1, np.int64)
        if filler(out, parameters, stream.peek(4 * count + _SPARE_WORDS), scale, used) == count:
            stream.skip(used.item())
            return out
    rest = out
    if count > splicing.STRETCH and len(parameters) == 1:
        rest = out[_on_threads(filler, out, parameters, stream) :]

    def fill_piece(piece: slice, words: Words, scale: float, used: IntVector) -> int:
        rows = parameters[piece] if len(parameters) > 1 else parameters
        return filler(rest[piece], rows, words, scale, used)

    draw_in_pieces(fill_piece, len(rest), 2, stream)
    return out


def _on_threads(filler: Filler, out: FloatVector, parameters: FloatMatrix, stream: Stream) -> int:
    """Make most of the draws, and return how many."""

    def fill_from(draws: FloatVector, words: Words, used: IntVector) -> int:
        return filler(draws, parameters, words, stream.generator.scale, used)

    # A trial says how many words a draw takes, and its size makes the kernel load.
    used = np.zeros(1, np.int64)
    tried = fill_from(out[:_TRIAL], stream.peek(_TRIAL * 4), used)
    if not (filler.module.is_loaded and used.item() >= tried > 0 and thread_count() > 1):
        return 0
    made = 0
    while True:
        needed = int((len(out) - made) * used.item() / tried)
        stretches = min(needed // splicing.STRETCH, 8 * thread_count())
        if stretches < 2:
            return made
        words = stream.peek(stretches * splicing.STRETCH)
        more, taken = splicing.fill_in_stretches(fill_from, out[made:], words)
        stream.skip(taken)
        made += more
        if taken < len(words) // 2:
            return made
