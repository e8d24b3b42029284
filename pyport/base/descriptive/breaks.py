"""R's `pretty`: round values that cover a range."""

import math
import sys

import numpy as np

from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_numeric, refuse_frame
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_count, as_number

MOST_INTERVALS = 1_000_000
# An end may lie this share of a unit beyond the last round value.
_SLACK = 1e-10


def pretty(
    x: Data,
    n: float = 5,
    min_n: float | None = None,
    shrink_sml: float = 0.75,
    high_u_bias: float = 1.5,
    u5_bias: float | None = None,
    eps_correct: int = 0,
    f_min: float = 2**-20,
) -> Floats:
    """Return about `n + 1` equally spaced round values that cover `x`, as R's `pretty` does.

    Parameters
    ----------
    x : array_like
        Numbers. Those that are not finite are left out.
    n : int, default 5
        About how many intervals to make.
    min_n : int, optional
        The fewest intervals. The default is `n // 3`.
    shrink_sml : float, default 0.75
        The factor by which the unit shrinks when `x` has next to no range.
    high_u_bias : float, default 1.5
        How much to prefer larger units.
    u5_bias : float, optional
        How much to prefer 5 to 2. The default is `0.5 + 1.5 * high_u_bias`.
    eps_correct, f_min
        Only R's defaults are supported.

    Returns
    -------
    ndarray
        Multiples of 1, 2 or 5 times a power of ten.

    Examples
    --------
    >>> print(base.pretty([3, 97]))
    [  0.  20.  40.  60.  80. 100.]
    """
    options = {"eps_correct": eps_correct, "f_min": f_min}
    refuse_unsupported("pretty", options, {"eps_correct": 0, "f_min": 2**-20})
    refuse_frame("x", x)
    values = as_numeric("x", x)
    n = as_count("n", n, 0, MOST_INTERVALS)
    min_n = n // 3 if min_n is None else as_count("min_n", min_n, 0, n, "n")
    bias = _as_weight("high_u_bias", high_u_bias)
    bias_to_5 = 0.5 + 1.5 * bias if u5_bias is None else _as_weight("u5_bias", u5_bias)
    values = values[np.isfinite(values)]
    if not len(values):
        return values
    low, high = float(values.min()), float(values.max())
    size = max(abs(low), abs(high))
    margin = 1 / (1 + bias) if bias_to_5 >= 1.5 * bias + 0.5 else 1.5 / (1 + bias_to_5)
    if size and high - low >= size * ((1 + margin) * (max(n, 1) * sys.float_info.epsilon)) * 3:
        width = (high - low) / max(n, 1)
    else:  # The range is mere rounding error, so the size of the values sets the unit.
        width = 9 + size / 10 if size > 10 else size or 1
        width = width * _as_weight("shrink_sml", shrink_sml) / max(min_n, 1)
    if not (width > 1e-305 and size < 1e307):
        raise ValueError(f"x from {low:g} to {high:g} is too near the limits of a double to round.")
    return _multiples(_round_unit(width, bias, bias_to_5), low, high, min_n)


def _as_weight(name: str, value: float) -> float:
    value = as_number(name, value)
    if value < 0:
        raise ValueError(f"{name} must be at least 0, not {value:g}.")
    return value


def _round_unit(width: float, bias: float, bias_to_5: float) -> float:
    unit = power = 10.0 ** math.floor(math.log10(width))
    for multiple, preference in ((2, bias), (5, bias_to_5), (10, bias)):
        if multiple * power - width >= preference * (width - unit):
            break
        unit = multiple * power
    return unit


def _multiples(unit: float, low: float, high: float, min_n: int) -> Floats:
    first = math.floor(low / unit + 1e-7)
    last = math.ceil(high / unit - 1e-7)
    while first * unit > low + _SLACK * unit:
        first -= 1
    while last * unit < high - _SLACK * unit:
        last += 1
    # Intervals that are lacking go half to each side, and an odd one towards zero.
    lacking = max(min_n - (last - first), 0)
    if low == 0 < high:
        below = 0
    elif first >= 0:
        below = lacking - lacking // 2
    else:
        below = lacking // 2
    first -= below
    last += lacking - below
    start, end = min(first * unit, low), max(last * unit, high)
    values = np.linspace(start, end, last - first + 1)
    if last > first:
        values[np.abs(values) < 1e-14 * (end - start) / (last - first)] = 0
    return values
