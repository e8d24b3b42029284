"""Draws that are the quantile of one uniform: logistic, Weibull and Cauchy."""

import math

from pyport.base.random.maths import power
from pyport.base.random.source import Source, fill, first_two, uniform
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntVector, Words


def _logistic(source: Source, setup: tuple[float, float]) -> float:
    location, scale = setup
    if scale == 0 or math.isinf(location):
        return location
    u = uniform(source)
    return location + scale * math.log(u / (1 - u))


def _cauchy(source: Source, setup: tuple[float, float]) -> float:
    location, scale = setup
    if scale == 0 or math.isinf(location):
        return location
    return location + scale * math.tan(math.pi * uniform(source))


def _weibull(source: Source, setup: tuple[float, float]) -> float:
    shape, scale = setup
    if scale == 0:
        return 0.0
    return scale * power(-math.log(uniform(source)), 1 / shape)


@kernel
def logistics(
    out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    return fill(out, rows, Source(words, scale, used), first_two, _logistic)


@kernel
def cauchys(
    out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    return fill(out, rows, Source(words, scale, used), first_two, _cauchy)


@kernel
def weibulls(
    out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    return fill(out, rows, Source(words, scale, used), first_two, _weibull)
