"""The exact p-value of a binomial count, without `scipy.stats`, which is slow to import."""

import bisect
import math

from scipy import special

# Counts whose probabilities are within this ratio count as equally likely.
_TIE = 1 + 1e-7


def binomial_p_value(alternative: str, x: int, n: int, p: float) -> float:
    """Two-sided, it adds the counts beyond the mean that are no likelier than `x`, as R does."""
    if alternative != "two.sided":
        return _at_most(x, n, p) if alternative == "less" else _at_least(x, n, p)
    if x == n * p:
        return 1
    limit = _density(x, n, p) * _TIE

    def is_likelier(count: int) -> bool:
        return _density(count, n, p) > limit

    # On the other side of the mean, the probabilities rise from the end inwards.
    if x < n * p:
        rare = bisect.bisect_left(range(n, math.ceil(n * p) - 1, -1), True, key=is_likelier)
        return min(_at_most(x, n, p) + _at_least(n - rare + 1, n, p), 1)
    rare = bisect.bisect_left(range(math.floor(n * p) + 1), True, key=is_likelier)
    return min(_at_most(rare - 1, n, p) + _at_least(x, n, p), 1)


def _at_most(x: int, n: int, p: float) -> float:
    return float(special.betaincc(x + 1, n - x, p) if 0 <= x < n else x >= n)


def _at_least(x: int, n: int, p: float) -> float:
    return float(special.betainc(x, n - x + 1, p) if 0 < x <= n else x <= 0)


def _density(x: int, n: int, p: float) -> float:
    """A step of the nearer tail keeps more digits than logarithms of large factorials do."""
    if x < n * p:
        return _at_most(x, n, p) - _at_most(x - 1, n, p)
    return _at_least(x, n, p) - _at_least(x + 1, n, p)
