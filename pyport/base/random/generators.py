"""What a uniform generator is. Each of R's makes 32-bit words, which a scale turns into doubles."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyport.runtime.signatures import Words


class Generator(NamedTuple):
    """A state is R's `.Random.seed` without its first element. States are never changed."""

    name: str
    # Its number among R's kinds of generator.
    code: int
    state_size: int
    scale: float
    seeded: Callable[[int], Words]
    # It returns the given number of words that follow a state, and the state after them.
    generate: Callable[[Words, int], tuple[Words, Words]]


# R scrambles a seed with the steps of x -> 69069x + 1. Step i is POWERS[i] x + OFFSETS[i].
_POWERS = np.cumprod(np.array([1] + [69069] * 700, np.uint32), dtype=np.uint32)
_OFFSETS = np.cumsum(_POWERS, dtype=np.uint32) - _POWERS


def scrambled(seed: int) -> Words:
    """Return the words from which R fills a state: those after the first 50 steps."""
    return (_POWERS * np.uint32(seed % 2**32) + _OFFSETS)[51:]
