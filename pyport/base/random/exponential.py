"""Exponential draws, by algorithm SA of Ahrens and Dieter (1972), Communications of the ACM 15."""

import itertools
import math

from pyport.base.random.source import Source, fill, first, uniform
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntVector, Words

_LOG_2 = math.log(2)
# The partial sums of log(2)^k / k!, which approach 1.
_SUMS = (*itertools.accumulate(_LOG_2**k / math.factorial(k) for k in range(1, 16)), 1.0)


def exponential(source: Source) -> float:
    """Draw an exponential of mean 1."""
    # Each leading zero bit of a uniform is worth log(2).
    whole = 0.0
    rest = 2 * uniform(source)
    while rest <= 1:
        whole += _LOG_2
        rest *= 2
    rest -= 1
    if rest <= _LOG_2:
        return whole + rest
    least = uniform(source)
    k = 0
    while rest > _SUMS[k]:
        least = min(least, uniform(source))
        k += 1
    return whole + least * _LOG_2


def _scaled_exponential(source: Source, mean: float) -> float:
    return 0.0 if mean == 0 else mean * exponential(source)


@kernel
def exponentials(
    out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    return fill(out, rows, Source(words, scale, used), first, _scaled_exponential)
