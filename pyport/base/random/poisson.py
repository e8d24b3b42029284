"""Poisson draws, and the draws that R makes of a Poisson with a random mean.

Below a mean of 10 one uniform is inverted. From there on it is algorithm PD of Ahrens and Dieter
(1982), ACM Transactions on Mathematical Software 8, whose constants these are.
"""

import math
from typing import NamedTuple

from pyport.base.random.exponential import exponential
from pyport.base.random.gamma import Gamma, gamma, prepare_chi_square, prepare_gamma
from pyport.base.random.maths import exp, floor, log, polynomial, power
from pyport.base.random.normal import normal
from pyport.base.random.source import Source, fill, first, first_two, uniform
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntVector, Words

_BY_REJECTION_FROM = 10
# Inversion gives up past this count, and draws again.
_LARGEST_INVERTED = 35
_ONE_OVER_ROOT_2_PI = 0.398942280401432677939946059934
_A = 0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5
_FACTORIALS = tuple(float(math.factorial(k)) for k in range(10))


class _Poisson(NamedTuple):
    mean: float
    # The probability of 0 for a small mean, and the standard deviation for a large one.
    start: float


class _Densities(NamedTuple):
    """The Poisson probability is `py * exp(px)`, and its normal approximation `fy * exp(fx)`."""

    px: float
    py: float
    fx: float
    fy: float


def _prepare(mean: float) -> _Poisson:
    return _Poisson(mean, math.exp(-mean) if mean < _BY_REJECTION_FROM else math.sqrt(mean))


def _poisson(source: Source, setup: _Poisson) -> float:
    if setup.mean == 0:
        return 0.0
    if setup.mean < _BY_REJECTION_FROM:
        return _by_inversion(source, setup.mean, setup.start)
    if math.isinf(setup.mean):
        return math.nan
    return _by_rejection(source, setup.mean, setup.start)


def _by_inversion(source: Source, mean: float, of_zero: float) -> float:
    while True:
        u = uniform(source)
        probability = of_zero
        total = of_zero
        count = 0
        while u > total and count <= _LARGEST_INVERTED:
            count += 1
            probability *= mean / count
            total += probability
        if count <= _LARGEST_INVERTED:
            return float(count)


def _densities(count: float, mean: float, sd: float) -> _Densities:
    shortfall = mean - count
    if count < len(_FACTORIALS):
        px = -mean
        py = power(mean, count) / _FACTORIALS[int(count)]
    else:
        correction = (1 / 12) / count
        correction -= 4.8 * correction * correction * correction
        v = shortfall / count
        if abs(v) <= 0.25:
            px = count * v * v * polynomial(v, _A) - correction
        else:
            px = count * log(1 + v) - shortfall - correction
        py = _ONE_OVER_ROOT_2_PI / math.sqrt(count)
    b1 = (1 / 24) / mean
    b2 = 0.3 * b1 * b1
    c3 = (1 / 7) * b1 * b2
    hermite = c3, b2 - 15 * c3, b1 - 6 * b2 + 45 * c3, 1 - b1 + 3 * b2 - 15 * c3
    x = (0.5 - shortfall) / sd
    return _Densities(px, py, -0.5 * (x * x), _ONE_OVER_ROOT_2_PI / sd * polynomial(x * x, hermite))


def _by_rejection(source: Source, mean: float, sd: float) -> float:
    count = floor(mean + sd * normal(source))
    if count >= floor(mean - 1.1484):
        return count
    if count >= 0:
        u = uniform(source)
        shortfall = mean - count
        if 6 * mean * mean * u >= shortfall * shortfall * shortfall:
            return count
        at = _densities(count, mean, sd)
        if at.fy - u * at.fy <= at.py * exp(at.px - at.fx):
            return count
    while True:
        e = exponential(source)
        u = 2 * uniform(source) - 1
        t = 1.8 + math.copysign(e, u)
        if t > -0.6744:
            count = floor(mean + sd * t)
            at = _densities(count, mean, sd)
            if 0.1069 / mean * abs(u) <= at.py * exp(at.px + e) - at.fy * exp(at.fx + e):
                return count


def _geometric(source: Source, prob: float) -> float:
    return _poisson(source, _prepare(exponential(source) * ((1 - prob) / prob)))


def _negative_binomial(source: Source, setup: Gamma) -> float:
    return _poisson(source, _prepare(gamma(source, setup)))


def _noncentral_chi_square(source: Source, setup: tuple[float, float]) -> float:
    df, ncp = setup
    # Twice a Poisson draw is added to the degrees of freedom.
    extra = gamma(source, prepare_chi_square(2 * _poisson(source, _prepare(0.5 * ncp))))
    return extra + gamma(source, prepare_chi_square(df))


def _for_poisson(row: FloatVector) -> _Poisson:
    return _prepare(row[0])


def _for_negative_binomial(row: FloatVector) -> Gamma:
    return prepare_gamma(row[0], row[1])


@kernel
def poissons(
    out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    return fill(out, rows, Source(words, scale, used), _for_poisson, _poisson)


@kernel
def geometrics(
    out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    return fill(out, rows, Source(words, scale, used), first, _geometric)


@kernel
def negative_binomials(
    out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    """The parameters are the shape and the scale of the gamma that gives the mean."""
    return fill(out, rows, Source(words, scale, used), _for_negative_binomial, _negative_binomial)


@kernel
def noncentral_chi_squares(
    out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    return fill(out, rows, Source(words, scale, used), first_two, _noncentral_chi_square)
