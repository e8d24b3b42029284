"""R's rules for the bandwidth of a kernel density estimate.

They are from Silverman (1986), Density Estimation; Scott (1992), Multivariate Density Estimation;
and Sheather and Jones (1991), Journal of the Royal Statistical Society B 53.
"""

import math
import warnings
from collections.abc import Callable

import numpy as np
from numpy.polynomial.hermite_e import HermiteE

from pyport.base.covariances import sd
from pyport.base.optimizers.golden_section import local_minimum
from pyport.base.optimizers.roots import uniroot
from pyport.base.quantiles import quantile
from pyport.semantics.types import Floats

_BINS = 1000
_ROOT_PI = math.sqrt(math.pi)
_TOO_SPARSE = "x has too few distinct values for this bandwidth rule; give bw as a number."


def quantile_range(x: Floats, tail: float = 0.25) -> float:
    low, high = quantile(x, [tail, 1 - tail])
    return float(high - low)


def _spread(x: Floats, normal_iqr: float) -> float:
    return min(float(sd(x)), quantile_range(x) / normal_iqr)


def _silverman(x: Floats) -> float:
    spread = _spread(x, 1.34) or sd(x) or abs(x[0]) or 1
    return float(0.9 * spread * len(x) ** -0.2)


def _scott(x: Floats) -> float:
    return float(1.06 * _spread(x, 1.34) * len(x) ** -0.2)


class _Pairs:
    """How many pairs of values lie each whole number of bins apart."""

    def __init__(self, x: Floats) -> None:
        self.n = len(x)
        width = np.ptp(x) * 1.01 / _BINS
        if not width:
            raise ValueError(_TOO_SPARSE)
        bins = np.trunc(x / width)
        sizes = np.bincount((bins - bins.min()).astype(int))
        self.counts = np.correlate(sizes, sizes, "full")[len(sizes) - 1 :]
        self.counts[0] = (self.counts[0] - self.n) // 2
        self.distances = np.arange(len(sizes)) * width

    def unbiased_risk(self, h: float) -> float:
        squares = (self.distances / h) ** 2
        terms = np.exp(-squares / 4) - math.sqrt(8) * np.exp(-squares / 2)
        return float((0.5 + terms @ self.counts / self.n) / (self.n * h * _ROOT_PI))

    def biased_risk(self, h: float) -> float:
        squares = (self.distances / h) ** 2
        terms = np.exp(-squares / 4) * (squares**2 - 12 * squares + 12)
        return float((1 + terms @ self.counts / (32 * self.n)) / (2 * self.n * h * _ROOT_PI))

    def roughness(self, derivative: int, h: float) -> float:
        """Estimate the integral of the square of a derivative of the density."""
        hermite = HermiteE.basis(2 * derivative)
        z = self.distances / h
        total = 2 * (np.exp(-(z**2) / 2) * hermite(z)) @ self.counts + self.n * hermite(0)
        scale = self.n * (self.n - 1) * h ** (2 * derivative + 1) * math.sqrt(2 * math.pi)
        roughness = float((-1) ** derivative * total / scale)
        if not 0 < roughness < math.inf:
            raise ValueError(_TOO_SPARSE)
        return roughness


def _oversmoothed(spread: float, n: int) -> float:
    return float(1.144 * spread * n**-0.2)


def _cross_validated(x: Floats, risk: Callable[[float], float]) -> float:
    upper = _oversmoothed(float(sd(x)), len(x))
    lower = 0.1 * upper
    tol = 0.1 * lower
    h = local_minimum(risk, lower, upper, tol)
    if not lower + tol <= h <= upper - tol:
        warnings.warn("The best bandwidth lies at an end of the range searched.", stacklevel=5)
    return h


def _sheather_jones(x: Floats, is_direct: bool) -> float:
    n = len(x)
    spread = _spread(x, 1.349)
    if not spread:
        raise ValueError(_TOO_SPARSE)
    pairs = _Pairs(x)
    third = pairs.roughness(3, 1.23 * spread * n ** (-1 / 9))

    def best_given(pilot: float) -> float:
        return float((1 / (2 * _ROOT_PI * n) / pairs.roughness(2, pilot)) ** 0.2)

    if is_direct:
        return best_given((2.394 / (n * third)) ** (1 / 7))
    factor = 1.357 * (pairs.roughness(2, 1.24 * spread * n ** (-1 / 7)) / third) ** (1 / 7)

    def excess(h: float) -> float:
        return best_given(factor * h ** (5 / 7)) - h

    upper = _oversmoothed(spread, n)
    lower = 0.1 * upper
    for attempt in range(100):
        if excess(lower) * excess(upper) <= 0:
            return uniroot(excess, [lower, upper], tol=0.1 * lower).root
        if attempt % 2:
            lower /= 1.2
        else:
            upper *= 1.2
    raise ValueError(_TOO_SPARSE)


RULES: dict[str, Callable[[Floats], float]] = {
    "nrd0": _silverman,
    "nrd": _scott,
    "ucv": lambda x: _cross_validated(x, _Pairs(x).unbiased_risk),
    "bcv": lambda x: _cross_validated(x, _Pairs(x).biased_risk),
    "sj": lambda x: _sheather_jones(x, is_direct=False),
    "sj-ste": lambda x: _sheather_jones(x, is_direct=False),
    "sj-dpi": lambda x: _sheather_jones(x, is_direct=True),
}
