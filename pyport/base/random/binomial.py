"""Binomial and multinomial draws.

Below a mean of 30 one uniform is inverted. From there on it is algorithm BTPE of Kachitvichyanukul
and Schmeiser (1988), Communications of the ACM 31, whose letters and constants these are.
"""

import math
from typing import NamedTuple

from pyport.base.random.maths import log
from pyport.base.random.source import Source, fill, uniform
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntMatrix, IntVector, Words

# For so many trials, R takes a quantile. The kernel leaves minus the uniform for its caller.
BY_QUANTILE_FROM = 2**31 - 1
_BY_REJECTION_FROM = 30
# Inversion gives up past this count, and draws again.
_LARGEST_INVERTED = 111


class _Hat(NamedTuple):
    """A triangle, two parallelograms and two exponential tails. p1 to p4 add up their areas."""

    mode: int
    left: float
    right: float
    c: float
    left_rate: float
    right_rate: float
    p1: float
    p2: float
    p3: float
    p4: float


class Binomial(NamedTuple):
    """`p` is the probability of the rarer outcome, which is what is counted."""

    n: float
    prob: float
    p: float
    odds: float
    of_zero: float
    hat: _Hat


def _by_squaring(base: float, exponent: int) -> float:
    result = 1.0
    while exponent:
        if exponent & 1:
            result *= base
        base *= base
        exponent >>= 1
    return result


def _hat(n: float, p: float) -> _Hat:
    q = 1 - p
    peak = n * p + p
    mode = int(peak)
    p1 = int(2.195 * math.sqrt(n * p * q) - 4.6 * q) + 0.5
    left = mode + 0.5 - p1
    right = mode + 0.5 + p1
    c = 0.134 + 20.5 / (15.3 + mode)
    a = (peak - left) / (peak - left * p)
    left_rate = a * (1 + 0.5 * a)
    a = (right - peak) / (right * q)
    right_rate = a * (1 + 0.5 * a)
    p2 = p1 * (1 + c + c)
    p3 = p2 + c / left_rate
    return _Hat(mode, left, right, c, left_rate, right_rate, p1, p2, p3, p3 + c / right_rate)


def prepare_binomial(n: float, prob: float) -> Binomial:
    p = min(prob, 1 - prob)
    if n * p >= _BY_REJECTION_FROM and n < BY_QUANTILE_FROM:
        return Binomial(n, prob, p, p / (1 - p), 0.0, _hat(n, p))
    no_hat = _Hat(0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    of_zero = _by_squaring(1 - p, int(min(n, BY_QUANTILE_FROM)))
    return Binomial(n, prob, p, p / (1 - p), of_zero, no_hat)


def binomial(source: Source, setup: Binomial) -> float:
    if setup.n == 0 or setup.p == 0:
        return setup.n * setup.prob
    if setup.n >= BY_QUANTILE_FROM:
        return -uniform(source)
    is_small = setup.n * setup.p < _BY_REJECTION_FROM
    count = _by_inversion(source, setup) if is_small else _by_rejection(source, setup)
    return setup.n - count if setup.prob > 0.5 else float(count)


def _step(setup: Binomial, count: int) -> float:
    """Return the probability of `count` over that of one fewer."""
    return setup.odds * (setup.n + 1) / count - setup.odds


def _by_inversion(source: Source, setup: Binomial) -> int:
    while True:
        u = uniform(source)
        probability = setup.of_zero
        for count in range(_LARGEST_INVERTED + 1):
            if u < probability:
                return count
            u -= probability
            probability *= _step(setup, count + 1)


def _by_rejection(source: Source, setup: Binomial) -> int:
    hat = setup.hat
    centre = hat.mode + 0.5
    while True:
        u = uniform(source) * hat.p4
        v = uniform(source)
        if u <= hat.p1:
            return int(centre - hat.p1 * v + u)
        if u <= hat.p2:
            x = hat.left + (u - hat.p1) / hat.c
            count = int(x)
            v = v * hat.c + 1 - abs(centre - x) / hat.p1
            is_possible = 0 < v <= 1
        elif u <= hat.p3:
            count = int(hat.left + math.log(v) / hat.left_rate)
            v = v * (u - hat.p2) * hat.left_rate
            is_possible = count >= 0
        else:
            count = int(hat.right - math.log(v) / hat.right_rate)
            v = v * (u - hat.p3) * hat.right_rate
            is_possible = count <= setup.n
        if is_possible and _is_accepted(count, v, setup):
            return count


def _is_accepted(count: int, v: float, setup: Binomial) -> bool:
    """Say whether v is at most the probability of `count` over that of the mode."""
    mode = setup.hat.mode
    variance = setup.n * setup.p * (1 - setup.p)
    k = abs(count - mode)
    if k <= 20 or k >= variance / 2 - 1:
        ratio = 1.0
        for i in range(mode + 1, count + 1):
            ratio *= _step(setup, i)
        for i in range(count + 1, mode + 1):
            ratio /= _step(setup, i)
        return v <= ratio
    error = (k / variance) * ((k * (k / 3 + 0.625) + 0.1666666666666) / variance + 0.5)
    # R squares in 32 bits, which overflow beyond k = 46,340.
    roughly = ((2**31 - k * k) % 2**32 - 2**31) / (2 * variance)
    if log(v) < roughly - error:
        return True
    return log(v) <= roughly + error and log(v) <= _log_ratio(count, setup)


def _stirling(x: float) -> float:
    x2 = x * x
    return (13860 - (462 - (132 - (99 - 140 / x2) / x2) / x2) / x2) / x / 166320


def _log_ratio(count: int, setup: Binomial) -> float:
    n = setup.n
    mode = setup.hat.mode
    x1 = count + 1.0
    f1 = mode + 1.0
    z = n + 1 - mode
    w = n - count + 1
    ratio = (mode + 0.5) * math.log(f1 / x1) + (n - mode + 0.5) * math.log(z / w)
    ratio += (count - mode) * math.log(w * setup.p / (x1 * (1 - setup.p)))
    return ratio + _stirling(f1) + _stirling(z) + _stirling(x1) + _stirling(w)


def _for_binomial(row: FloatVector) -> Binomial:
    return prepare_binomial(row[0], row[1])


@kernel
def binomials(
    out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    return fill(out, rows, Source(words, scale, used), _for_binomial, binomial)


@kernel
def multinomials(
    out: IntMatrix, size: int, shares: FloatVector, words: Words, scale: float, used: IntVector
) -> int:
    """Fill rows as `fill` does. Each class has its `shares` of what the earlier ones have left."""
    source = Source(words, scale, used)
    for i in range(len(out)):
        start = used[0]
        left = size
        for k in range(len(shares)):
            out[i, k] = int(binomial(source, prepare_binomial(float(left), shares[k])))
            left -= out[i, k]
        if used[0] > len(words):
            used[0] = start
            return i
    return len(out)
