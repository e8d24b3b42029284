"""Gamma draws, and the chi-square, t and F draws that R makes of them.

Below a shape of 1 this is algorithm GS of Ahrens and Dieter (1974), Computing 12, and otherwise
their algorithm GD (1982), Communications of the ACM 25. The constants are the papers'.
"""

import math
from typing import NamedTuple

from pyport.base.random.exponential import exponential
from pyport.base.random.maths import divide, exp, log, polynomial
from pyport.base.random.normal import normal
from pyport.base.random.source import Source, fill, uniform
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntVector, Words

_ONE_OVER_E = 0.36787944117144233
_Q = 2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669
_A = 0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333
# Below this, the double exponential hat of GD has nothing under it.
_HAT_FROM = -0.71874483771719


class Gamma(NamedTuple):
    """The letters are those of algorithm GD."""

    shape: float
    scale: float
    s2: float
    s: float


def prepare_gamma(shape: float, scale: float) -> Gamma:
    return Gamma(shape, scale, shape - 0.5, math.sqrt(max(shape - 0.5, 0.0)))


def gamma(source: Source, setup: Gamma) -> float:
    if setup.shape == 0 or setup.scale == 0:
        return 0.0
    if math.isinf(setup.shape) or math.isinf(setup.scale):
        return math.inf
    if setup.shape < 1:
        return setup.scale * _small_shape(source, setup.shape)
    t = normal(source)
    x = setup.s + 0.5 * t
    if t >= 0:
        return setup.scale * (x * x)
    u = uniform(source)
    if (5.656854 - 12 * setup.s) * u <= t * t * t:
        return setup.scale * (x * x)
    if x > 0 and math.log(1 - u) <= _log_quotient(t, setup):
        return setup.scale * (x * x)
    x = setup.s + 0.5 * _under_the_hat(source, setup)
    return setup.scale * x * x


def _small_shape(source: Source, shape: float) -> float:
    bound = 1 + _ONE_OVER_E * shape
    while True:
        p = bound * uniform(source)
        if p >= 1:
            x = -log((bound - p) / shape)
            needed = (1 - shape) * log(x)
        else:
            x = math.exp(math.log(p) / shape)
            needed = x
        if exponential(source) >= needed:
            return x


def _log_quotient(t: float, setup: Gamma) -> float:
    """Return the log of the gamma density over the normal one, at the deviate t."""
    r = 1 / setup.shape
    q0 = polynomial(r, _Q) * r
    v = t / (setup.s + setup.s)
    if abs(v) <= 0.25:
        return q0 + 0.5 * t * t * polynomial(v, _A) * v
    return q0 - setup.s * t + 0.25 * t * t + (setup.s2 + setup.s2) * log(1 + v)


def _hat(setup: Gamma) -> tuple[float, float, float]:
    """Return the centre, the spread and the height of the hat."""
    s = setup.s
    if setup.shape <= 3.686:
        return 0.463 + s + 0.178 * setup.s2, 1.235, 0.195 / s - 0.079 + 0.16 * s
    if setup.shape <= 13.022:
        return 1.654 + 0.0076 * setup.s2, 1.68 / s + 0.275, 0.062 / s + 0.024
    return 1.77, 0.75, 0.1515 / s


def _under_the_hat(source: Source, setup: Gamma) -> float:
    centre, spread, height = _hat(setup)
    while True:
        e = exponential(source)
        u = 2 * uniform(source) - 1
        t = centre + math.copysign(spread * e, u)
        if t < _HAT_FROM:
            continue
        q = _log_quotient(t, setup)
        if q <= 0:
            continue
        excess = math.expm1(q) if q <= 0.5 else exp(q) - 1
        if height * abs(u) <= excess * exp(e - 0.5 * t * t):
            return t


def prepare_chi_square(df: float) -> Gamma:
    return prepare_gamma(df / 2, 2.0)


def _mean_square(source: Source, setup: Gamma) -> float:
    """Draw a chi-square over its degrees of freedom, which is 1 if those are infinite."""
    return 1.0 if math.isinf(setup.shape) else gamma(source, setup) / (2 * setup.shape)


def _t(source: Source, setup: Gamma) -> float:
    numerator = normal(source)
    return divide(numerator, math.sqrt(_mean_square(source, setup)))


def _f(source: Source, setup: tuple[Gamma, Gamma]) -> float:
    numerator = _mean_square(source, setup[0])
    return divide(numerator, _mean_square(source, setup[1]))


def _for_gamma(row: FloatVector) -> Gamma:
    return prepare_gamma(row[0], row[1])


def _for_t(row: FloatVector) -> Gamma:
    return prepare_chi_square(row[0])


def _for_f(row: FloatVector) -> tuple[Gamma, Gamma]:
    return prepare_chi_square(row[0]), prepare_chi_square(row[1])


@kernel
def gammas(out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector) -> int:
    return fill(out, rows, Source(words, scale, used), _for_gamma, gamma)


@kernel
def ts(out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector) -> int:
    return fill(out, rows, Source(words, scale, used), _for_t, _t)


@kernel
def fs(out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector) -> int:
    return fill(out, rows, Source(words, scale, used), _for_f, _f)
