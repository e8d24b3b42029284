"""Hypergeometric draws, by algorithms HIN and H2PE of Kachitvichyanukul and Schmeiser (1985).

They are in the Journal of Statistical Computation and Simulation 22, whose letters and constants
these are. Both count the rarer colour, in the smaller of the sample and what it leaves.
"""

import math
from typing import NamedTuple

from pyport.base.random.binomial import BY_QUANTILE_FROM, binomial, prepare_binomial
from pyport.base.random.maths import log
from pyport.base.random.source import Source, fill, uniform
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntVector, Words

_LOG_FACTORIALS = tuple(math.log(math.factorial(k)) for k in range(8))
_LOG_ROOT_2_PI = 0.918938533204672741780329736406
# Inversion works with probabilities times this, so that they do not underflow.
_SCALE = 1e25
_LOG_SCALE = 57.5646273248511421


class _Urn(NamedTuple):
    """k balls are drawn from n1 of the rarer colour and n2 of the other."""

    n1: int
    n2: int
    k: int
    mode: int
    least: int
    most: int


class _Hat(NamedTuple):
    """A rectangle and two exponential tails. p1 to p3 add up their areas."""

    left: float
    right: float
    left_rate: float
    right_rate: float
    p1: float
    p2: float
    p3: float


class _Hypergeometric(NamedTuple):
    white: float
    black: float
    drawn: float
    urn: _Urn
    # The scaled probability of the least count, for inversion.
    of_least: float
    hat: _Hat


def _log_factorial(i: int) -> float:
    if i < len(_LOG_FACTORIALS):
        return _LOG_FACTORIALS[i]
    x = float(i)
    series = (0.0833333333333333 - 0.00277777777777778 / (x * x)) / x
    return _LOG_ROOT_2_PI + (x + 0.5) * math.log(x) - x + series


def _log_ways(urn: _Urn, x: float) -> float:
    """Return minus the log of the probability of x, up to a constant."""
    total = _log_factorial(int(x)) + _log_factorial(int(urn.n1 - x))
    return total + _log_factorial(int(urn.k - x)) + _log_factorial(int(urn.n2 - urn.k + x))


def _is_inverted(urn: _Urn) -> bool:
    return urn.mode - urn.least < 10


def _of_least(urn: _Urn) -> float:
    n1, n2, k = urn.n1, urn.n2, urn.k
    if k < n2:
        ways = _log_factorial(n2) + _log_factorial(n1 + n2 - k) - _log_factorial(n2 - k)
    else:
        ways = _log_factorial(n1) + _log_factorial(k) - _log_factorial(k - n2)
    return math.exp(ways - _log_factorial(n1 + n2) + _LOG_SCALE)


def _hat(urn: _Urn) -> _Hat:
    n1, n2, k = urn.n1, urn.n2, urn.k
    total = float(n1 + n2)
    sd = math.sqrt((total - k) * k * n1 * n2 / (total - 1) / total / total)
    half_width = int(1.5 * sd) + 0.5
    left = urn.mode - half_width + 0.5
    right = urn.mode + half_width + 0.5
    at_mode = _log_ways(urn, urn.mode)
    left_rate = -log(left * (n2 - k + left) / (n1 - left + 1) / (k - left + 1))
    right_rate = -log((n1 - right + 1) * (k - right + 1) / right / (n2 - k + right))
    p1 = half_width + half_width
    p2 = p1 + math.exp(at_mode - _log_ways(urn, left)) / left_rate
    p3 = p2 + math.exp(at_mode - _log_ways(urn, right - 1)) / right_rate
    return _Hat(left, right, left_rate, right_rate, p1, p2, p3)


def _prepare(row: FloatVector) -> _Hypergeometric:
    white, black, drawn = row[0], row[1], row[2]
    n1 = int(min(white, black))
    n2 = int(max(white, black))
    k = int(min(drawn, white + black - drawn))
    mode = int((k + 1.0) * (n1 + 1.0) / (white + black + 2))
    urn = _Urn(n1, n2, k, mode, max(0, k - n2), min(n1, k))
    if _is_inverted(urn):
        no_hat = _Hat(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        return _Hypergeometric(white, black, drawn, urn, _of_least(urn), no_hat)
    return _Hypergeometric(white, black, drawn, urn, 0.0, _hat(urn))


def _by_inversion(source: Source, urn: _Urn, of_least: float) -> int:
    while True:
        u = uniform(source) * _SCALE
        probability = of_least
        count = urn.least
        while u > probability and probability != 0 and count <= urn.most:
            u -= probability
            probability *= float(urn.n1 - count) * (urn.k - count)
            count += 1
            probability = probability / count / (urn.n2 - urn.k + count)
        if probability != 0 and count <= urn.most:
            return count


def _by_rejection(source: Source, urn: _Urn, hat: _Hat) -> int:
    while True:
        u = uniform(source) * hat.p3
        v = uniform(source)
        if u < hat.p1:
            count = int(hat.left + u)
        elif u <= hat.p2:
            count = int(hat.left + math.log(v) / hat.left_rate)
            v = v * (u - hat.p1) * hat.left_rate
        else:
            count = int(hat.right - math.log(v) / hat.right_rate)
            v = v * (u - hat.p2) * hat.right_rate
        if urn.least <= count <= urn.most and _is_accepted(count, v, urn):
            return count


def _is_accepted(count: int, v: float, urn: _Urn) -> bool:
    """Say whether v is at most the probability of `count` over that of the mode."""
    n1, n2, k = urn.n1, urn.n2, urn.k
    if urn.mode >= 100 and count > 50:
        upper, lower = _log_ratio_bounds(float(count), urn)
        if log(v) > upper:
            return False
        return log(v) < lower or log(v) <= _log_ways(urn, urn.mode) - _log_ways(urn, count)
    ratio = 1.0
    for i in range(urn.mode + 1, count + 1):
        ratio = ratio * (n1 - i + 1) * (k - i + 1) / (n2 - k + i) / i
    for i in range(count + 1, urn.mode + 1):
        ratio = ratio * i * (n2 - k + i) / (n1 - i + 1) / (k - i + 1)
    return v <= ratio


def _log_series(weight: float, x: float) -> tuple[float, float]:
    """Return three terms of weight * log(1 + x), and four times a bound on the rest."""
    rest = weight * (x * x * x * x)
    return weight * x * (1 + x * (-0.5 + x / 3)), rest / (1 + min(x, 0.0))


def _log_ratio_bounds(y: float, urn: _Urn) -> tuple[float, float]:
    m = urn.mode
    rarer_left = urn.n1 - y + 1
    others_drawn = urn.k - y + 1
    others_left = urn.n2 - urn.k + y + 1
    g = rarer_left * others_drawn / ((y + 1) * others_left) - 1
    g_upper, g_rest = _log_series(1.0, g)
    g_lower = g_upper - 0.25 * g_rest
    upper = y * g_upper - m * g_lower + 0.0034
    slack = 0.0
    for weight, x in (
        (m + 0.5, (m - y) / (y + 1)),
        (urn.n1 - m + 0.5, (y - m) / rarer_left),
        (urn.k - m + 0.5, (y - m) / others_drawn),
        (urn.n2 - urn.k + m + 0.5, (m - y) / others_left),
    ):
        terms, rest = _log_series(weight, x)
        upper += terms
        slack += rest
    return upper, upper - 0.25 * slack + (y + m) * (g_lower - g_upper) - 0.0078


def _hypergeometric(source: Source, setup: _Hypergeometric) -> float:
    white, black, drawn = setup.white, setup.black, setup.drawn
    if max(white, black, drawn) >= BY_QUANTILE_FROM:
        if drawn == 1:
            return binomial(source, prepare_binomial(1.0, white / (white + black)))
        return -uniform(source)
    urn = setup.urn
    if urn.least == urn.most:
        count = urn.most
    elif _is_inverted(urn):
        count = _by_inversion(source, urn, setup.of_least)
    else:
        count = _by_rejection(source, urn, setup.hat)
    if 2 * drawn >= white + black:
        count = urn.n1 - count
    return drawn - count if white > black else float(count)


@kernel
def hypergeometrics(
    out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    return fill(out, rows, Source(words, scale, used), _prepare, _hypergeometric)
