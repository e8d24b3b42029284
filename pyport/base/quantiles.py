"""R's nine sample quantiles, after Hyndman and Fan (1996), The American Statistician 50.

NumPy has the same nine, but rounds otherwise, and so lands on the other side of the jumps.
"""

import sys
from typing import Any

import numpy as np

from pyport.validation.arrays import as_numeric, refuse_frame
from pyport.validation.missing import NA
from pyport.validation.scalars import as_integer
from pyport.validation.types import Data

_FUZZ = 4 * sys.float_info.epsilon
# The continuous types put the kth of n values at probability (k - a) / (n + 1 - a - b).
_A_AND_B = {4: (0, 1), 5: (0.5, 0.5), 6: (0, 0), 7: (1, 1), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}


def quantile(
    x: Data, probs: Data = (0, 0.25, 0.5, 0.75, 1), na_rm: bool = False, *, type: int = 7
) -> Any:
    """The quantiles of `x` at `probs`, without R's names."""
    type = as_integer("type", type, 1, 9)
    refuse_frame("x", x)
    values, p = np.sort(as_numeric("x", x), axis=None), as_numeric("probs", probs)
    if not ((p >= 0) & (p <= 1)).all():
        raise ValueError(f"probs must be from 0 to 1, not {probs!r}.")
    if (missing := np.count_nonzero(np.isnan(values))) and not na_rm:
        raise ValueError(f"x must have no missing values unless na_rm is set, but has {missing}.")
    if (n := len(values) - missing) == 0:
        return np.full(p.shape, NA)[()]
    if type <= 3:
        rank = n * p - 0.5 * (type == 3)
        lower = np.floor(rank * (1 + _FUZZ))
        on_jump: Any = {1: 0.0, 2: 0.5, 3: lower % 2}[type]
        weight = np.where(rank != lower if type == 3 else rank > lower, 1.0, on_jump)
    else:
        a, b = _A_AND_B[type]
        fuzz = 0 if type == 7 else _FUZZ
        rank = a + p * (n + 1 - a - b)
        lower = np.floor(rank * (1 + fuzz))
        weight = np.where(np.abs(rank - lower) < fuzz, 0, rank - lower)
    below, above = (values[np.clip(k, 1, n).astype(np.int64) - 1] for k in (lower, lower + 1))
    with np.errstate(invalid="ignore"):
        between = (1 - weight) * below + weight * above
    return np.select([(weight <= 0) | (below == above), weight == 1], [below, above], between)[()]
