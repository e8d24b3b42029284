"""Upper tails of the Kolmogorov-Smirnov statistics."""

import itertools
import math

import numpy as np

from pyport.semantics.types import Bools, Floats

MOST_EXACT_VALUES = 10**5
MOST_EXACT_PAIRS = 10**8
# R ends the limiting series at a term this small.
_SERIES_TOLERANCE = 1e-6


def limiting_tail(x: float, is_two_sided: bool) -> float:
    """Return the tail of the statistic times the root of the size, with as many terms as R has."""
    if x <= 0:
        return 1.0
    if not is_two_sided:
        return math.exp(-2 * x * x)
    if x < 1:
        return 1 - math.sqrt(2 * math.pi) / x * math.exp(-(math.pi**2) / (8 * x * x))
    tail = 0.0
    for k in itertools.count(1):
        term = 2 * math.exp(-2 * x * x * k * k)
        tail += term if k % 2 else -term
        if term <= _SERIES_TOLERANCE:
            break
    return tail


def one_sample_tail(d: float, n: int, is_two_sided: bool) -> float:
    """Return the exact tail. SciPy's two-sided one is an approximation past 140 values."""
    from scipy import special

    if n > MOST_EXACT_VALUES:
        raise ValueError(f"exact=True takes at most {MOST_EXACT_VALUES} values, not {n}.")
    if not is_two_sided:
        return float(special.smirnov(n, d))
    if d >= 0.5 or n * d * d > 4:
        # The chance of crossing both bounds is nil, or lost in rounding.
        return 2 * float(special.smirnov(n, d))
    return 1 - _within_band(d, n)


def _within_band(d: float, n: int) -> float:
    """Use Durbin's matrix, as in Marsaglia, Tsang and Wang (2003), J. Stat. Software 8(18)."""
    from scipy import special

    k = int(n * d) + 1
    size = 2 * k - 1
    h = k - n * d
    jumps = np.subtract.outer(np.arange(size), np.arange(size)) + 1
    powers = h ** np.arange(1, size + 1)
    shares = np.ones((size, size))
    shares[:, 0] -= powers
    shares[-1] -= powers[::-1]
    shares[-1, 0] += max(2 * h - 1, 0) ** size
    # As Poisson probabilities, the entries have powers that cannot overflow.
    step: Floats = shares * special.rgamma(jumps + 1) / math.e
    staying = np.linalg.matrix_power(step, n)[k - 1, k - 1]
    return float(staying * math.exp(np.log(np.arange(1, n + 1) * (math.e / n)).sum()))


def two_sample_tail(d: float, m: int, n: int, ends_tie: Bools, is_two_sided: bool) -> float:
    """Return the chance that a random split of the pooled values puts the first `m` ahead by `d`.

    The gap counts only after the last of equal values, as in Schröer and Trenkler (1995),
    Computational Statistics & Data Analysis 20, 185-202.
    """
    if m * n > MOST_EXACT_PAIRS or m + n > MOST_EXACT_VALUES:
        raise ValueError(
            f"exact=True takes at most {MOST_EXACT_VALUES} values and {MOST_EXACT_PAIRS} pairs, "
            f"not samples of {m} and {n}."
        )
    observed = round(d * m * n)
    # The state is how many values of the smaller sample have been passed.
    smaller = min(m, n)
    sign = 1 if m <= n else -1
    passed = np.arange(smaller + 1)
    chances = np.zeros(smaller + 1)
    chances[0] = 1
    tail = 0.0
    for place, counts in enumerate(ends_tie):
        moving = chances * ((smaller - passed) / (m + n - place))
        chances -= moving
        chances[1:] += moving[:-1]
        if counts:
            gaps = sign * (passed * (m + n) - (place + 1) * smaller)
            has_reached = (np.abs(gaps) if is_two_sided else gaps) >= observed
            tail += chances[has_reached].sum()
            chances[has_reached] = 0
    return tail
