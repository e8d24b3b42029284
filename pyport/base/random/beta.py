"""Beta draws, by algorithms BB and BC of Cheng (1978), Communications of the ACM 21."""

import math
import sys
from typing import NamedTuple

from pyport.base.random.maths import exp, log
from pyport.base.random.source import Source, fill, uniform
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntVector, Words

_LARGEST = sys.float_info.max
# The paper's log(4) and 1 + log(5).
_LOG_4 = 1.3862944
_ONE_PLUS_LOG_5 = 2.609438


class _Beta(NamedTuple):
    """`a` is the smaller shape and `b` the larger. The other letters are the paper's."""

    first: float
    second: float
    a: float
    b: float
    beta: float
    gamma: float
    k1: float
    k2: float


def _prepare(row: FloatVector) -> _Beta:
    a = min(row[0], row[1])
    b = max(row[0], row[1])
    if a > 1:
        beta = math.sqrt((a + b - 2) / (2 * a * b - (a + b)))
        return _Beta(row[0], row[1], a, b, beta, a + 1 / beta, 0.0, 0.0)
    beta = 1 / a
    delta = 1 + b - a
    k1 = delta * (0.0138889 + 0.0416667 * a) / (b * beta - 0.777778)
    k2 = 0.25 + (0.5 + 0.25 / delta) * a
    return _Beta(row[0], row[1], a, b, beta, 0.0, k1, k2)


def _candidate(u: float, shape: float, beta: float) -> tuple[float, float]:
    v = beta * math.log(u / (1 - u))
    return v, min(shape * exp(v), _LARGEST)


def _both_above_one(source: Source, setup: _Beta) -> float:
    alpha = setup.a + setup.b
    while True:
        u = uniform(source)
        z = u * u * uniform(source)
        v, w = _candidate(u, setup.a, setup.beta)
        r = setup.gamma * v - _LOG_4
        s = setup.a + r - w
        if s + _ONE_PLUS_LOG_5 >= 5 * z:
            return w
        t = math.log(z)
        if s > t or not r + alpha * log(alpha / (setup.b + w)) < t:
            return w


def _one_at_most_one(source: Source, setup: _Beta) -> float:
    alpha = setup.a + setup.b
    while True:
        u1 = uniform(source)
        u2 = uniform(source)
        if u1 < 0.5:
            z = u1 * (u1 * u2)
            is_rejected = 0.25 * u2 + z - u1 * u2 >= setup.k1
        else:
            z = u1 * u1 * u2
            is_rejected = z > 0.25 and z >= setup.k2
        if is_rejected:
            continue
        v, w = _candidate(u1, setup.b, setup.beta)
        if u1 >= 0.5 and z <= 0.25:
            return w
        if alpha * (log(alpha / (setup.a + w)) + v) - _LOG_4 >= math.log(z):
            return w


def _degenerate(source: Source, first: float, second: float) -> float:
    if math.isinf(first) and math.isinf(second):
        return 0.5
    if first == 0 and second == 0:
        return 0.0 if uniform(source) < 0.5 else 1.0
    return 1.0 if math.isinf(first) or second == 0 else 0.0


def _beta(source: Source, setup: _Beta) -> float:
    if setup.a == 0 or math.isinf(setup.b):
        return _degenerate(source, setup.first, setup.second)
    is_in_order = setup.first == setup.a
    if setup.a > 1:
        w = _both_above_one(source, setup)
        return (w if is_in_order else setup.b) / (setup.b + w)
    w = _one_at_most_one(source, setup)
    return (setup.a if is_in_order else w) / (setup.a + w)


@kernel
def betas(out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector) -> int:
    return fill(out, rows, Source(words, scale, used), _prepare, _beta)
