"""A generator's words, with look-ahead, since rejection sampling cannot say how many it needs."""

from typing import NamedTuple

import numpy as np

from pyport.base.random.generators import Generator
from pyport.runtime.signatures import Words
from pyport.semantics.types import Floats

# What R makes of a word of 0, since a uniform must not be 0.
LEAST_UNIFORM = float.fromhex("0x1.00000000fffffp-33")
# A stream looks further ahead as it is used, so that seeding is cheap and so is a long loop.
_FIRST_REFILL = 128
_LARGEST_REFILL = 2**14


class _Checkpoint(NamedTuple):
    position: int
    state: Words


class Stream:
    """`position` counts the words used. Nothing changes in place, so a copy is a snapshot."""

    def __init__(self, generator: Generator, state: Words) -> None:
        self.generator = generator
        self.position = 0
        self._ahead: Words = np.empty(0, np.uint32)
        # The last is the state after the words ahead, and the first is at or before `position`.
        self._checkpoints: tuple[_Checkpoint, ...] = (_Checkpoint(0, state),)

    @property
    def state(self) -> Words:
        """The generator's state as R would have it now."""
        nearest = next(x for x in reversed(self._checkpoints) if x.position <= self.position)
        if nearest.position == self.position:
            return nearest.state
        return self.generator.generate(nearest.state, self.position - nearest.position)[1]

    def peek(self, count: int) -> Words:
        """Return the next `count` words, and leave them in the stream."""
        if count > len(self._ahead):
            usual = min(_FIRST_REFILL + 4 * self.position, _LARGEST_REFILL)
            self._refill(max(count - len(self._ahead), usual))
        return self._ahead[:count]

    def _refill(self, count: int) -> None:
        end = self._checkpoints[-1]
        fresh, state = self.generator.generate(end.state, count)
        self._ahead = np.concatenate([self._ahead, fresh]) if len(self._ahead) else fresh
        passed = sum(checkpoint.position <= self.position for checkpoint in self._checkpoints)
        self._checkpoints = (
            *self._checkpoints[passed - 1 :],
            _Checkpoint(end.position + count, state),
        )

    def skip(self, count: int) -> None:
        """Use up `count` words that were peeked at."""
        self._ahead = self._ahead[count:]
        self.position += count

    def uniform(self, count: int, out: Floats | None = None) -> Floats:
        """Draw `count` doubles strictly between 0 and 1."""
        uniform = self.peek_uniform(count, out)
        self.skip(count)
        return uniform

    def peek_uniform(self, count: int, out: Floats | None = None) -> Floats:
        uniform: Floats = np.multiply(self.peek(count), self.generator.scale, out=out)
        return np.maximum(uniform, LEAST_UNIFORM, out=uniform)

    def peek_halves(self, count: int) -> Words:
        """Return the first 16 bits of each of the next uniforms."""
        if self.generator.scale == 2.0**-32:
            return self.peek(count) >> 16  # type: ignore[return-value]
        return (self.peek_uniform(count) * 2**16).astype(np.uint32)
