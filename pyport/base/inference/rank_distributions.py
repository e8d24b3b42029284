"""The distributions of Kendall's and Spearman's statistics under independence, without ties."""

import functools
import itertools
import math

import numpy as np
from numpy.polynomial.polynomial import polyval2d
from scipy import special

from pyport.semantics.types import Floats

# The factorial of one more is beyond a double.
MAX_KENDALL = 170
# R takes Student's t for more pairs than this.
MAX_SPEARMAN = 1290
_MAX_COUNTED = 9
# The series of AS 89, with a row for each power of z squared and a column for each of 1 / n.
_EDGEWORTH = [
    [0.2274, 0.2531, 0.1745],
    [-0.0758, 0.1033, 0.3932],
    [0, -0.0879, -0.0151],
    [0, 0.0072, -0.0831],
    [0, 0, 0.0131],
    [0, 0, -0.00046],
]


def kendall_cdf(concordant: int, n: int) -> float:
    """Return the probability of at most so many concordant pairs among `n` observations."""
    if concordant < 0:
        return 0
    return min(float(_kendall_cdfs(n)[concordant]), 1)


@functools.lru_cache(maxsize=64)
def _kendall_cdfs(n: int) -> Floats:
    counts = np.ones(1)
    for size in range(2, n + 1):
        # One more observation is concordant with any number of those before it.
        grown = np.zeros(len(counts) + size - 1)
        for added in range(size):
            grown[added : added + len(counts)] += counts
        counts = grown
    return np.cumsum(counts) / math.prod(map(float, range(1, n + 1)))


def spearman_tails(s: int, n: int) -> tuple[float, float]:
    """Return P(S <= s) and P(S >= s), for the sum S of squared differences between ranks.

    They are counted for up to 9 pairs, and then follow Best and Roberts (1975), Algorithm AS 89.
    """
    if n <= _MAX_COUNTED:
        counts = _spearman_counts(n)
        return counts[: s + 1].sum() / counts.sum(), counts[s:].sum() / counts.sum()
    # S is even, so each tail ends halfway to the next value. The distribution is symmetric.
    largest = (n**3 - n) // 3
    return _edgeworth_upper_tail(largest - s, n), _edgeworth_upper_tail(s, n)


def _edgeworth_upper_tail(s: int, n: int) -> float:
    if s <= 0:
        return 1
    z = (6 * (s - 1) / (n**3 - n) - 1) * math.sqrt(n - 1)
    correction = z / n * polyval2d(z * z, 1 / n, _EDGEWORTH) * math.exp(-z * z / 2)
    return float(np.clip(special.ndtr(-z) + correction, 0, 1))


@functools.cache
def _spearman_counts(n: int) -> Floats:
    """Count the permutations with each value of S, by the set of ranks that their start uses."""
    size = (n**3 - n) // 3 + 1
    counts = {frozenset[int](): np.eye(1, size)[0]}
    for place in range(n):
        for ranks in map(frozenset, itertools.combinations(range(n), place + 1)):
            endings = [np.roll(counts[ranks - {last}], (last - place) ** 2) for last in ranks]
            counts[ranks] = np.sum(endings, axis=0)
    every_rank: Floats = counts[frozenset(range(n))]
    return every_rank
