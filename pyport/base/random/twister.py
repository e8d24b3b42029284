"""R's default generator, the Mersenne Twister of Matsumoto and Nishimura (1998).

Its state is a position, and a block of 624 words of which that many have been used.
"""

import threading

import numpy as np

from pyport.base.random.generators import Generator, scrambled
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import Words

BLOCK = 624
_NUMPY_SECONDS_A_WORD = 4e-9
_own = threading.local()


@kernel
def twist(words: Words) -> None:
    """Continue the block at the start of `words` to their end."""
    for i in range(len(words) - BLOCK):
        joined = np.uint32((words[i] & 0x80000000) | (words[i + 1] & 0x7FFFFFFF))
        odd = np.uint32(0x9908B0DF) if joined & 1 else np.uint32(0)
        words[i + BLOCK] = words[i + 397] ^ (joined >> 1) ^ odd


@kernel
def temper(words: Words) -> None:
    for i in range(len(words)):
        word = np.uint32(words[i] ^ (words[i] >> 11))
        word = np.uint32(word ^ ((word << 7) & 0x9D2C5680))
        word = np.uint32(word ^ ((word << 15) & 0xEFC60000))
        words[i] = word ^ (word >> 18)


def _seeded(seed: int) -> Words:
    state = scrambled(seed)[: BLOCK + 1]
    state[0] = BLOCK
    return state


def _generate(state: Words, count: int) -> tuple[Words, Words]:
    # NumPy has this generator too, so these kernels never run as plain Python.
    if not twist.module.load_for(count * _NUMPY_SECONDS_A_WORD):
        return _generate_with_numpy(state, count)
    start = int(state[0])
    last_block = max(start + count - 1, 0) // BLOCK * BLOCK
    words = np.empty(last_block + BLOCK, np.uint32)
    words[:BLOCK] = state[1:]
    twist(words)
    after = np.append(np.uint32(start + count - last_block), words[last_block:])
    temper(words)
    return words[start : start + count], after


def _generate_with_numpy(state: Words, count: int) -> tuple[Words, Words]:
    if not hasattr(_own, "twister"):
        _own.twister = np.random.MT19937(0)  # Making one takes longer than a short draw.
    twister = _own.twister
    key = state[1:].tolist()
    twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": int(state[0])}}
    words = twister.random_raw(count).astype(np.uint32)
    after = twister.state["state"]
    return words, np.append(np.uint32(after["pos"]), after["key"])


MERSENNE_TWISTER = Generator("Mersenne-Twister", 3, BLOCK + 1, 2.0**-32, _seeded, _generate)
