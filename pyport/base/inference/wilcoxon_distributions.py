"""The exact distributions of Wilcoxon's statistics, as the chance of each value or less."""

import functools
import math

import numpy as np

from pyport.semantics.types import Floats

_MOST_VALUES = 1000
_MOST_PAIRS = 10**5


# A simulation asks for the same sizes many times over.
@functools.lru_cache(maxsize=16)
def signed_rank_cdf(n: int) -> Floats:
    if n > _MOST_VALUES:
        raise ValueError(f"exact=True takes at most {_MOST_VALUES} values, not {n}.")
    ways = np.zeros(n * (n + 1) // 2 + 1)
    ways[0] = 1
    for rank in range(1, n + 1):
        most = rank * (rank + 1) // 2
        ways[rank : most + 1] += ways[: most + 1 - rank]
    return ways.cumsum() * 0.5**n


@functools.lru_cache(maxsize=16)
def rank_sum_cdf(m: int, n: int) -> Floats:
    """Expand the Gaussian binomial coefficient, in Python's integers since its terms cancel."""
    if m * n > _MOST_PAIRS:
        raise ValueError(f"exact=True takes at most {_MOST_PAIRS} pairs, not {m} by {n}.")
    smaller, larger = sorted([m, n])
    ways = np.zeros(m * n + 1, object)
    ways[0] = 1
    for i in range(1, smaller + 1):
        terms = ways[: i * larger + 1]
        # Multiply by 1 - q^(larger + i), and divide by 1 - q^i.
        terms[larger + i :] -= terms[: -(larger + i)]
        for start in range(i):
            terms[start::i] = terms[start::i].cumsum()
    cdf: Floats = (ways.cumsum() / math.comb(m + n, m)).astype(np.float64)
    return cdf
