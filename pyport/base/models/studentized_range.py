"""The distribution of the studentized range, by Copenhaver and Holland's (1988) quadrature.

SciPy's is more exact, but takes milliseconds a value and differs from R's in the printed digits.
"""

import math

import numpy as np
from numpy.polynomial.legendre import leggauss
from numpy.polynomial.polynomial import polyval

from pyport.semantics.types import Floats

# The normal density is taken for 0 beyond this.
_FAR = 8
# Terms whose logarithm is below this are left out.
_NEGLIGIBLE = -30
# With more degrees of freedom than this, the variance counts as known.
_KNOWN = 25_000
# The half width of the pieces of the outer integral, up to each number of degrees of freedom.
_HALF_WIDTHS = {100: 1, 800: 0.5, 5000: 0.25, _KNOWN: 0.125}
_PIECES = 50
_MOST_ITERATIONS = 50
_INNER_NODES, _INNER_WEIGHTS = leggauss(12)
_OUTER_NODES, _OUTER_WEIGHTS = leggauss(16)
# Odeh and Evans's (1974) approximation to the normal quantile. R has the first sign reversed, and
# where its search starts decides the eighth digit of where it stops.
_NUMERATOR = (0.322232421088, -1, -0.342242088547, -0.204231210125, -0.453642210148e-4)
_DENOMINATOR = (0.099348462606, 0.588581570495, 0.531103462366, 0.10353775285, 0.38560700634e-2)


def ptukey(q: float, means: int, df: int) -> float:
    """Return the chance that the studentized range of so many means is below `q`."""
    if math.isnan(q) or df < 2:
        return math.nan
    if df > _KNOWN or math.isinf(q):
        return float(_range_below(np.array([q]), means)[0])
    half = next(width for limit, width in _HALF_WIDTHS.items() if df <= limit)
    constant = df / 2 * math.log(df / 4) - math.lgamma(df / 2) + math.log(half)
    # The variable is twice the ratio of the estimated variance to the true one.
    u = half * (2 * np.arange(_PIECES)[:, None] + 1 + _OUTER_NODES)
    logs = constant + (df / 2 - 1) * np.log(u) - u * df / 4
    is_counted = logs >= _NEGLIGIBLE
    weights = (_OUTER_WEIGHTS * np.exp(logs))[is_counted]
    return min(float(weights @ _range_below(q * np.sqrt(u[is_counted] / 2), means)), 1)


def _range_below(ranges: Floats, means: int) -> Floats:
    """Return the chance that standard normals span less than each range, in Hartley's form."""
    from scipy.special import ndtr

    w = np.minimum(ranges, 2 * _FAR)[:, None, None]
    pieces = np.where(w > 3, 2, 3)
    half = (_FAR - w / 2) / pieces / 2
    piece = np.arange(3)[:, None]
    z = w / 2 + half * (2 * piece + 1 + _INNER_NODES)
    others = (ndtr(z) - ndtr(z - w)) ** (means - 1)
    is_counted = (piece < pieces) & (z * z <= 60) & (others >= math.exp(_NEGLIGIBLE))
    terms = half * _INNER_WEIGHTS * np.exp(-z * z / 2) * others * is_counted
    tails = 2 * means / math.sqrt(2 * math.pi) * terms.sum(axis=(1, 2))
    return np.asarray(np.minimum((2 * ndtr(ranges / 2) - 1) ** means + tails, 1))


def qtukey(p: float, means: int, df: int) -> float:
    """Invert `ptukey` by the secant method, which R stops at a step of 0.0001."""
    if df < 2:
        return math.nan
    previous = _first_guess(p, means, df)
    previous_miss = ptukey(previous, means, df) - p
    current = previous - 1 if previous_miss > 0 and previous > 1 else previous + 1
    for _ in range(_MOST_ITERATIONS):
        miss = ptukey(current, means, df) - p
        if miss == previous_miss:
            break
        following = max(current - miss * (current - previous) / (miss - previous_miss), 0)
        if abs(following - current) < 1e-4:
            return following
        previous, previous_miss, current = current, miss, following
    raise ValueError(f"No range of {means} means was found for a confidence level of {p}.")


def _first_guess(p: float, means: int, df: int) -> float:
    """This is the start of algorithm AS 190 (Lund and Lund, 1983)."""
    y = math.sqrt(-2 * math.log((1 - p) / 2))
    t = y + float(polyval(y, _NUMERATOR) / polyval(y, _DENOMINATOR))
    inverse_df = 1 / df if df < 120 else 0
    t += (t + t**3) / 4 * inverse_df
    slope = 0.8832 - 0.2368 * t + (1.208 * t - 1.214) * inverse_df
    return t * (slope * math.log(means - 1) + 1.4142)
