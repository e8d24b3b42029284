"""R's `jitter`."""

import math

import numpy as np
import pandas as pd

from pyport import base
from pyport.base.random.continuous import runif
from pyport.base.random.rng import RNG
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_numeric, refuse_frame
from pyport.validation.frames import to_pandas
from pyport.validation.scalars import as_number


def jitter(
    x: Data, factor: float = 1, amount: float | None = None, *, rng: RNG | None = None
) -> "Floats | pd.Series[float] | pd.DataFrame":
    """Add a little uniform noise to numbers, as R's `jitter` does.

    Parameters
    ----------
    x : array_like
        The numbers. A Series keeps its labels.
    factor : float, default 1
        It scales the default amount.
    amount : float, optional
        The most that is added or taken away. The default is a fifth of the smallest gap between
        two values, and 0 stands for a fiftieth of their range.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray or Series
        The numbers with their noise.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.jitter([1, 1, 2])
    array([0.90620347, 0.94884956, 2.02914135])
    """
    x = to_pandas(x)
    refuse_frame("x", x)
    values = as_numeric("x", x)
    if not values.size:
        return values.copy()
    reach = _reach(values, as_number("factor", factor), amount)
    noisy = values + runif(values.size, -reach, reach, rng=rng).reshape(values.shape, order="F")
    if isinstance(x, pd.Series):
        return pd.Series(noisy, x.index, name=x.name)
    return pd.DataFrame(noisy, x.index, x.columns) if isinstance(x, pd.DataFrame) else noisy


def _reach(values: Floats, factor: float, amount: float | None) -> float:
    if amount is not None and as_number("amount", amount) != 0:
        return float(amount)
    finite = values[np.isfinite(values)]
    if not finite.size:
        raise ValueError("x must have a finite value, but it has none.")
    span = float(np.ptp(finite) or abs(finite[0]) or 1)
    if amount is not None:
        return factor * (span / 50)
    # Values that differ only far down do not count as a gap.
    digits = 3 - math.floor(math.log10(span))
    distinct = np.unique(base.round(values[~np.isnan(values)], digits))
    gap = np.diff(distinct).min() if len(distinct) > 1 else (distinct[0] or span) / 10
    return factor / 5 * abs(float(gap))
