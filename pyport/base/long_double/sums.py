"""Sums, means and covariances along the last axis of an array of doubles, with R's rounding."""

from typing import Any

import numpy as np

from pyport.validation.types import Array, Floats

# Like R, these functions overflow and subtract infinities without a warning.
quietly = np.errstate(all="ignore")


def long_total(x: Array) -> Any:
    """Return the sum, still in long double."""
    # NumPy adds in pairs, but it has to subtract in order, and that rounds just as adding does.
    return 0 - np.subtract.reduce(x, axis=-1, dtype=np.longdouble, initial=0)


@quietly
def total(x: Floats) -> Any:
    return np.float64(long_total(x))


@quietly
def running_totals(x: Floats) -> Floats:
    return np.add.accumulate(x, axis=-1, dtype=np.longdouble).astype(np.float64)


@quietly
def plain_average(x: Floats) -> Any:
    """Return the sum over the count, which is R's mean of integers and its `colMeans`."""
    return np.float64(long_total(x) / x.shape[-1])


@quietly
def average(x: Floats) -> Any:
    """Return R's mean of doubles, which a second pass corrects by the mean of the residuals."""
    count = x.shape[-1]
    rough = long_total(x) / count
    refined = rough + long_total(x - rough[..., np.newaxis]) / count
    return np.float64(np.where(np.isfinite(rough), refined, rough))


@quietly
def deviations(x: Floats) -> Array:
    """Subtract the mean, which R has rounded to a double, in long double."""
    centre: Floats = average(x)[..., np.newaxis]
    return x.astype(np.longdouble) - centre


@quietly
def covariance(x: Floats, y: Floats) -> Any:
    """Return the covariance, over n - 1, of `x` and a `y` of the same shape."""
    first = deviations(x)
    second = first if y is x else deviations(y)
    # No BLAS handles long doubles, so their dot product adds in order.
    return np.float64(np.vecdot(first, second) / (x.shape[-1] - 1))
