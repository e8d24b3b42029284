"""Makes a long run of identically distributed draws on several threads, exactly as R does.

Where a draw starts depends on every draw before it. But two runs through the same words that start
at different places soon start a draw at the same word, and from there on they are one. So each
thread takes a stretch of the words, and its run is spliced on where the true run meets it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyport.runtime.signatures import FloatVector, IntVector, Words
from pyport.runtime.threads import run

# An even number, since some distributions always take their words in pairs.
STRETCH = 2**17
# Two runs that have not met after this many draws are given up.
_MOST_STEPS = 200

# It fills an array from some words, starting at `used[0]`, and returns how many draws that made.
FillFrom = Callable[[FloatVector, Words, IntVector], int]


class _Run(NamedTuple):
    draws: FloatVector
    # The word at which its next draw would start.
    end: int


def _run(fill: FillFrom, words: Words, start: int, most: int) -> _Run:
    draws = np.empty(most)
    used = np.array([start])
    return _Run(draws[: fill(draws, words, used)], used.item())


def _continuation(fill: FillFrom, words: Words, true: int, guess: int, later: _Run) -> list[_Run]:
    """Return the true draws from the word `true` to the end of a run that started at `guess`."""
    steps: list[_Run] = []
    dropped = 0
    while true != guess:
        step = _run(fill, words, min(true, guess), 1)
        if not len(step.draws) or dropped >= min(len(later.draws), _MOST_STEPS):
            return []
        if true < guess:
            steps.append(step)
            true = step.end
        else:
            dropped += 1
            guess = step.end
    return [*steps, _Run(later.draws[dropped:], later.end)]


def fill_in_stretches(fill: FillFrom, out: FloatVector, words: Words) -> tuple[int, int]:
    """Fill the start of `out`, and return how many draws that made and how many words they took.

    Every draw must take at least one word.
    """

    def run_stretch(start: int) -> _Run:
        return _run(fill, words[: start + STRETCH], start, STRETCH)

    starts = range(0, len(words) - STRETCH + 1, STRETCH)
    made = 0
    used = 0
    for start, later in zip(
        starts, run(run_stretch, starts, "draws", uses_blas=False), strict=True
    ):
        parts = _continuation(fill, words, used, start, later)
        if not parts or made + sum(len(part.draws) for part in parts) > len(out):
            break
        for part in parts:
            out[made : made + len(part.draws)] = part.draws
            made += len(part.draws)
        used = later.end
    return made, used
