"""The 32-bit words of R's Mersenne Twister, with look-ahead for rejection sampling."""

import numpy as np
from numpy.typing import NDArray

from pyport.runtime.jit import kernel

Words = NDArray[np.uint32]
STATE_WORDS = 624
_LEAST_REFILL = 16 * STATE_WORDS

# R fills the state with steps 52 to 675 of x -> 69069x + 1; step i is POWERS[i]x + OFFSETS[i].
_POWERS = np.cumprod(np.array([1] + [69069] * 675, np.uint32), dtype=np.uint32)
_OFFSETS = np.cumsum(_POWERS, dtype=np.uint32) - _POWERS


@kernel(large=900_000)
def twist(words: Words) -> None:
    """Continue the state at the start of `words` to their end."""
    for i in range(len(words) - STATE_WORDS):
        joined = np.uint32((words[i] & 0x80000000) | (words[i + 1] & 0x7FFFFFFF))
        odd = np.uint32(0x9908B0DF) if joined & 1 else np.uint32(0)
        words[i + STATE_WORDS] = words[i + 397] ^ (joined >> 1) ^ odd


@kernel(large=0)
def temper(words: Words) -> None:
    for i in range(len(words)):
        word = np.uint32(words[i] ^ (words[i] >> 11))
        word = np.uint32(word ^ ((word << 7) & 0x9D2C5680))
        word = np.uint32(word ^ ((word << 15) & 0xEFC60000))
        words[i] = word ^ (word >> 18)


def _generate(state: Words, count: int) -> tuple[Words, Words]:
    """The `count` words that follow `state`, and the state after them."""
    if twist.is_open and temper.admits(count):
        words = np.empty(STATE_WORDS + count, np.uint32)
        words[:STATE_WORDS] = state
        twist(words)
        state = words[-STATE_WORDS:].copy()
        temper(words)
        return words[STATE_WORDS:], state
    twister = np.random.MT19937(0)
    twister.state = {"bit_generator": "MT19937", "state": {"key": state, "pos": STATE_WORDS}}
    return twister.random_raw(count).astype(np.uint32), twister.state["state"]["key"]


class Stream:
    """Its arrays are replaced, never changed, so `copy.copy` is a snapshot."""

    def __init__(self, seed: int) -> None:
        self.position = 0
        self._state: Words = (_POWERS * np.uint32(seed % 2**32) + _OFFSETS)[52:]
        self._ahead: Words = np.empty(0, np.uint32)

    def peek(self, count: int) -> Words:
        """The next `count` words, left in the stream."""
        if (short := count - len(self._ahead)) > 0:
            whole_states = -(-max(short, _LEAST_REFILL) // STATE_WORDS)
            fresh, self._state = _generate(self._state, whole_states * STATE_WORDS)
            self._ahead = np.concatenate([self._ahead, fresh])
        return self._ahead[:count]

    def skip(self, count: int) -> None:
        """Use up `count` words that were peeked at."""
        self._ahead = self._ahead[count:]
        self.position += count

    def uniform(self, count: int, out: NDArray[np.float64] | None = None) -> NDArray[np.float64]:
        """Draw `count` doubles strictly between 0 and 1."""
        uniform = self.peek_uniform(count, out)
        self.skip(count)
        return uniform

    def peek_uniform(
        self, count: int, out: NDArray[np.float64] | None = None
    ) -> NDArray[np.float64]:
        words = self.peek(count)
        uniform: NDArray[np.float64] = np.multiply(words, 2.0**-32, out=out)
        if count and words.min() == 0:
            uniform[words == 0] = float.fromhex("0x1.00000000fffffp-33")
        return uniform
