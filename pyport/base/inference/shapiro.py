"""The Shapiro-Wilk test. That of SciPy 1.14 has only six of R's digits, though 1.18's has all."""

import math

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

from pyport.base.inference.result import HTest
from pyport.base.inference.samples import as_sample, drop_na, name_of
from pyport.semantics.types import Data, Floats

_MAX_SIZE = 5000
# Royston's polynomials, from the constant up. These correct the two largest weights.
_WEIGHT_CORRECTIONS = (
    (0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)
# These make W normal: in n for a small sample, and in log(n) for a large one.
_MAX_SMALL = 11
_SMALL_BOUND = -2.273, 0.459
_SMALL_MEAN = 0.544, -0.39978, 0.025054, -0.0006714
_SMALL_LOG_SD = 1.3822, -0.77857, 0.062767, -0.0020322
_LARGE_MEAN = -1.5861, -0.31082, -0.083751, 0.0038915
_LARGE_LOG_SD = -0.4803, -0.082676, 0.0030302


def shapiro_test(x: Data) -> HTest:
    """Test whether a sample is normal, as R's `shapiro.test` does.

    The weights and the p-value are those of Royston (1995), Remark AS R94.

    Parameters
    ----------
    x : array_like
        From 3 to 5000 values, besides missing ones.

    Returns
    -------
    HTest

    Examples
    --------
    >>> from pyport import base
    >>> round(base.shapiro_test([1, 2, 4, 3, 9, 20]).statistic, 4)
    0.7908
    """
    sample = np.sort(drop_na(as_sample("x", x)))
    n = len(sample)
    if not 3 <= n <= _MAX_SIZE:
        raise ValueError(f"x must have from 3 to {_MAX_SIZE} values that are not missing, not {n}.")
    if sample[0] == sample[-1]:
        raise ValueError(f"x must vary, but all its values are {sample[0]:g}.")
    with np.errstate(all="ignore"):
        scaled = (sample - sample[0]) / np.ptp(sample)
        centred = scaled - scaled.mean()
        weights = _weights(n)
        # Taken from the residuals, 1 - W keeps its digits when W is near 1.
        residuals = centred - (weights @ centred) * weights
        shortfall = (residuals @ residuals) / (centred @ centred)
        p_value = _p_value(shortfall, n)
    return HTest.of(
        statistic={"W": 1 - shortfall},
        p_value=p_value,
        method="Shapiro-Wilk normality test",
        data_name=name_of(x=x),
    )


def _weights(n: int) -> Floats:
    """Return the weights of the sorted values, whose squares add up to 1."""
    if n == 3:
        return np.array([-math.sqrt(0.5), 0, math.sqrt(0.5)])
    # The normal scores of the upper half, from the largest down.
    scores = -special.ndtri((np.arange(1, n // 2 + 1) - 0.375) / (n + 0.25))
    count = 2 if n > 5 else 1
    corrections = [polyval(n**-0.5, each) for each in _WEIGHT_CORRECTIONS[:count]]
    outer = scores[:count] / math.sqrt(2 * scores @ scores) + corrections
    inner = scores[count:]
    half = np.append(outer, inner * math.sqrt((0.5 - outer @ outer) / (inner @ inner)))
    return np.concatenate([-half, np.zeros(n % 2), half[::-1]])


def _p_value(shortfall: float, n: int) -> float:
    if n == 3:
        # Here the distribution is known exactly.
        return float(np.maximum(1 - 6 / np.pi * np.arcsin(np.sqrt(shortfall)), 0))
    if n <= _MAX_SMALL:
        normal = -np.log(polyval(n, _SMALL_BOUND) - np.log(shortfall))
        mean, log_sd = polyval(n, _SMALL_MEAN), polyval(n, _SMALL_LOG_SD)
    else:
        normal = np.log(shortfall)
        mean, log_sd = polyval(math.log(n), _LARGE_MEAN), polyval(math.log(n), _LARGE_LOG_SD)
    return float(special.ndtr((mean - normal) / math.exp(log_sd)))
