"""R's "L'Ecuyer-CMRG": the generator MRG32k3a of L'Ecuyer (1999), Operations Research 47.

Its state is the last three values of each of two recurrences, oldest first.
"""

import functools

import numpy as np

from pyport.base.random.generators import Generator, scrambled
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import Words
from pyport.semantics.types import Array

M1 = 4294967087
M2 = 4294944443
# Each recurrence's multipliers of its last three values, and its modulus.
_RECURRENCES = ((-810728, 1403580, 0), M1), ((-1370589, 0, 527612), M2)
# Streams start 2^127 steps apart (L'Ecuyer, Simard, Chen and Kelton, 2002).
_STREAM_BITS = 127


@kernel
def _advance(words: Words, state: Words) -> None:
    x0, x1, x2 = int(state[0]), int(state[1]), int(state[2])
    y0, y1, y2 = int(state[3]), int(state[4]), int(state[5])
    for i in range(len(words)):
        x0, x1, x2 = x1, x2, (1403580 * x1 - 810728 * x0) % M1
        y0, y1, y2 = y1, y2, (527612 * y2 - 1370589 * y0) % M2
        words[i] = x2 - y2 if x2 > y2 else x2 - y2 + M1
    state[0], state[1], state[2] = x0, x1, x2
    state[3], state[4], state[5] = y0, y1, y2


def _generate(state: Words, count: int) -> tuple[Words, Words]:
    words = np.empty(count, np.uint32)
    after = state.copy()
    _advance(words, after)
    return words, after


def _seeded(seed: int) -> Words:
    candidates = scrambled(seed)
    return candidates[candidates < M2][:6]


@functools.cache
def _leap(multipliers: tuple[int, ...], modulus: int) -> Array:
    """Return the matrix that takes a recurrence from one stream to the next."""
    matrix = np.array([[0, 1, 0], [0, 0, 1], multipliers], object)
    for _ in range(_STREAM_BITS):
        matrix = matrix @ matrix % modulus
    return matrix


def next_stream(state: Words) -> Words:
    halves = state.astype(object).reshape(2, 3)
    pairs = zip(_RECURRENCES, halves, strict=True)
    leapt = [_leap(*recurrence) @ half % recurrence[1] for recurrence, half in pairs]
    return np.concatenate(leapt).astype(np.uint32)


LECUYER = Generator("L'Ecuyer-CMRG", 7, 6, 2.328306549295727688e-10, _seeded, _generate)
