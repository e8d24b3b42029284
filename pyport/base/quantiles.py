"""R's nine sample quantiles, after Hyndman and Fan (1996), The American Statistician 50.

NumPy has the same nine, but rounds otherwise, and so lands on the other side of the jumps.
"""

import sys
from collections.abc import Callable
from typing import Literal, NamedTuple, overload

import numpy as np
import pandas as pd

from pyport.semantics.missing import NA
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.arrays import as_numeric, refuse_frame
from pyport.validation.scalars import as_flag, as_integer

# A rank that falls this little short of a whole number is taken to reach it.
_FUZZ = 4 * sys.float_info.epsilon
# A probability may stray this far outside 0 to 1.
_SLACK = 100 * sys.float_info.epsilon
# The continuous types put the kth of n values at probability (k - a) / (n + 1 - a - b).
_A_AND_B = {4: (0, 1), 5: (0.5, 0.5), 6: (0, 0), 7: (1, 1), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}
# From this many probabilities on, R writes them all with the same number of decimals.
_MANY_NAMES = 100


class _Places(NamedTuple):
    """Each quantile lies a share `weight` of the way from the value of rank `lower` to the next."""

    lower: Floats
    weight: Floats


@overload
def quantile(
    x: Data, probs: Data = ..., na_rm: bool = ..., *, names: Literal[True], type: int = ...
) -> "pd.Series[float]": ...
@overload
def quantile(
    x: Data, probs: float, na_rm: bool = ..., names: Literal[False] = ..., type: int = ...
) -> np.float64: ...
@overload
def quantile(
    x: Data, probs: Data = ..., na_rm: bool = ..., names: Literal[False] = ..., type: int = ...
) -> Floats: ...
def quantile(
    x: Data,
    probs: Data = (0, 0.25, 0.5, 0.75, 1),
    na_rm: bool = False,
    names: bool = False,
    type: int = 7,
) -> "np.float64 | Floats | pd.Series[float]":
    """Return sample quantiles, as R's `quantile` does.

    Parameters
    ----------
    x : array_like
        Numbers, as a vector or a matrix.
    probs : float or array_like, default (0, 0.25, 0.5, 0.75, 1)
        The probabilities, from 0 to 1. A missing one gives a missing quantile.
    na_rm : bool, default False
        Whether to leave out missing values. Otherwise they are refused, as in R.
    names : bool, default False
        Whether to return a Series with R's labels, such as "25%". R does so by default.
    type : int, default 7
        Which of the nine definitions to use. Types 1 to 3 jump from value to value, and the others
        interpolate.

    Returns
    -------
    float, ndarray or Series
        A quantile for each probability. Those of no values are NA.

    Examples
    --------
    >>> print(base.quantile([1, 2, 4, 8], 0.25, type=6))
    1.25
    >>> base.quantile([1, 2, 4, 8], [0.025, 0.5], names=True).to_dict()
    {'2.5%': 1.075, '50%': 3.0}
    """
    type = as_integer("type", type, 1, 9)
    values = _sorted_values(x, as_flag("na_rm", na_rm))
    shares = as_probabilities(probs)
    is_known = ~np.isnan(shares)
    quantiles = np.where(is_known, NA, shares)
    if len(values):
        quantiles[is_known] = quantiles_by_rank(values.take, len(values), shares[is_known], type)
    if as_flag("names", names):
        return pd.Series(quantiles.ravel(), _percentages(shares.ravel()))
    return quantiles[()]


def _sorted_values(x: Data, na_rm: bool) -> Floats:
    refuse_frame("x", x)
    values = np.sort(as_numeric("x", x), axis=None)
    missing = np.count_nonzero(np.isnan(values))
    if missing and not na_rm:
        raise ValueError(f"x must have no missing values unless na_rm is set, but has {missing}.")
    return values[: len(values) - missing]


def as_probabilities(probs: Data) -> Floats:
    shares = as_numeric("probs", probs)
    is_outside = (shares < -_SLACK) | (shares > 1 + _SLACK)
    if is_outside.any():
        raise ValueError(f"probs must be from 0 to 1, not {shares[is_outside][0]}.")
    return np.asarray(np.clip(shares, 0, 1))


def _jumping(count: int, shares: Floats, type: int) -> _Places:
    rank = count * shares
    if type == 3:
        rank -= 0.5
    lower = np.floor(rank * (1 + _FUZZ))
    # On a jump itself, type 1 takes the lower value, 2 the mean of both, and 3 that of even rank.
    if type == 1:
        return _Places(lower, np.where(rank > lower, 1.0, 0.0))
    if type == 2:
        return _Places(lower, np.where(rank > lower, 1.0, 0.5))
    return _Places(lower, np.where(rank != lower, 1.0, lower % 2))


def _interpolating(count: int, shares: Floats, type: int) -> _Places:
    a, b = _A_AND_B[type]
    fuzz = 0 if type == 7 else _FUZZ
    rank = a + shares * (count + 1 - a - b)
    lower = np.floor(rank * (1 + fuzz))
    weight = rank - lower
    weight[np.abs(weight) < fuzz] = 0
    return _Places(lower, weight)


def quantiles_by_rank(
    at: Callable[[Ints], Floats], count: int, shares: Floats, type: int = 7
) -> Floats:
    """`at` gives the values that some places would hold if all `count` were sorted."""
    locate = _jumping if type <= 3 else _interpolating
    lower, weight = locate(count, shares, type)
    places = np.concatenate([lower - 1, lower]).clip(0, count - 1)
    found = at(places.astype(np.int64))
    below = found[..., : len(shares)]
    above = found[..., len(shares) :]
    with np.errstate(invalid="ignore"):
        between = (1 - weight) * below + weight * above
    # Where nothing is to be mixed, mixing would round, or make NaN of an infinity.
    between = np.where(weight == 1, above, between)
    return np.where((weight <= 0) | (below == above), below, between)


def _percentages(shares: Floats) -> list[str]:
    percents = 100 * shares
    texts = [
        np.format_float_positional(percent, precision=7, unique=False, fractional=False, trim="-")
        for percent in percents
    ]
    if len(texts) >= _MANY_NAMES:
        decimals = max(len(text.partition(".")[2]) for text in texts)
        texts = [f"{percent:.{decimals}f}" for percent in percents]
    return ["" if text == "nan" else f"{text}%" for text in texts]
