"""R's `cut`."""

import itertools
import math
from typing import Literal, overload

import numpy as np
import pandas as pd

from pyport.base.blocks import in_blocks
from pyport.base.factors import as_factor, labelled
from pyport.semantics.types import Data, Factor, Floats, Ints, Vector
from pyport.validation.arrays import as_elements, as_numeric, as_vector
from pyport.validation.scalars import as_count, as_flag, as_integer

# R adds digits to the labels until the breaks read differently, but stops here.
_MOST_DIGITS = 12
# Up to this many, trying every end is quicker than bisecting.
_FEW_ENDS = 40


@overload
def cut(
    x: Data, breaks: Data, labels: Literal[False], include_lowest: bool = ..., right: bool = ...,
    dig_lab: int = ..., ordered_result: bool = ...,
) -> Vector: ...  # fmt: skip
@overload
def cut(
    x: Data, breaks: Data, labels: Data | None = ..., include_lowest: bool = ...,
    right: bool = ..., dig_lab: int = ..., ordered_result: bool = ...,
) -> Factor: ...  # fmt: skip
def cut(
    x: Data,
    breaks: Data,
    labels: Data | Literal[False] | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Factor | Vector:
    """Sort numbers into intervals, with the breaks and the labels of R's `cut`.

    Parameters
    ----------
    x : array_like of shape (n,)
        The numbers. Dates and times are refused.
    breaks : int or array_like
        The ends of the intervals, in any order. One number asks for that many intervals of equal
        width, which reach a thousandth of the range past the smallest and the largest value.
    labels : array_like or False, optional
        A name for each interval, in place of those such as "(0,5]". False asks for the intervals'
        numbers, which start at 1 as R's do.
    include_lowest : bool, default False
        Whether the outermost interval is closed at its open end too.
    right : bool, default True
        Whether the intervals are closed on the right, and not on the left.
    dig_lab : int, default 3
        The significant digits of a break in a label. More are used if two would read alike.
    ordered_result : bool, default False
        Whether the levels have an order.

    Returns
    -------
    Categorical of shape (n,), or an array of integers
        The interval of each value, which is missing for a value that is in none.

    Examples
    --------
    >>> base.cut([1, 5, 7], [0, 5, 10]).tolist()
    ['(0,5]', '(0,5]', '(5,10]']
    >>> base.cut(range(6), 3, labels=False)
    array([1, 1, 2, 2, 3, 3])
    """
    values = as_numeric("x", as_elements("x", x))
    ends = _as_ends(breaks, values)
    right = as_flag("right", right)
    include_lowest = as_flag("include_lowest", include_lowest)
    codes = in_blocks(lambda block: _interval_codes(block, ends, right, include_lowest), values)
    if labels is False:
        is_outside = codes < 0
        return pd.arrays.IntegerArray(codes + 1, is_outside) if is_outside.any() else codes + 1
    if labels is None:
        labels = _interval_labels(ends, right, include_lowest, as_integer("dig_lab", dig_lab, 1))
    names = as_vector("labels", labels)
    if len(names) != len(ends) - 1:
        raise ValueError(f"labels must name all {len(ends) - 1} intervals, not {len(names)}.")
    return as_factor(labelled(codes, names), as_flag("ordered_result", ordered_result))


def _as_ends(breaks: Data, values: Floats) -> Floats:
    ends = as_numeric("breaks", breaks).ravel()
    if len(ends) == 1:
        ends = _equal_widths(values, as_count("breaks", ends[0], 2))
    ends = np.sort(ends[~np.isnan(ends)])
    if len(ends) < 2:
        raise ValueError(f"breaks must hold at least 2 numbers, not {len(ends)}.")
    is_repeated = ends[1:] == ends[:-1]
    if is_repeated.any():
        raise ValueError(f"breaks must differ, but {ends[is_repeated.argmax()]} is repeated.")
    return ends


def _equal_widths(values: Floats, count: int) -> Floats:
    low = float(np.fmin.reduce(values, initial=math.inf))
    high = float(np.fmax.reduce(values, initial=-math.inf))
    if not math.isfinite(high - low):
        raise ValueError(
            f"x must have a finite range to cut into {count} intervals, not {low} to {high}."
        )
    if low == high:
        margin = (abs(low) or 1) / 1000
        return np.linspace(low - margin, high + margin, count + 1)
    margin = (high - low) / 1000
    ends = np.linspace(low, high, count + 1)
    ends[0] -= margin
    ends[-1] += margin
    return ends


def _interval_codes(values: Floats, ends: Floats, right: bool, include_lowest: bool) -> Ints:
    """Return each value's interval, counted from 0, or -1."""
    last = len(ends) - 2
    codes = _ends_passed(values, ends, np.greater if right else np.greater_equal) - 1
    if include_lowest and right:
        codes[values == ends[0]] = 0
    elif include_lowest:
        codes[values == ends[-1]] = last
    codes[codes > last] = -1
    return codes


def _ends_passed(values: Floats, ends: Floats, passes: np.ufunc) -> Ints:
    """Bisect for all the values at once. `np.searchsorted` takes several times as long."""
    if len(ends) <= _FEW_ENDS:
        is_passed = passes(values, ends[:, np.newaxis])
        return np.asarray(is_passed.view(np.uint8).sum(axis=0, dtype=np.uint8), np.int64)
    counts = np.zeros(len(values), np.int64)
    span = len(ends)
    while span > 1:
        half = span // 2
        counts += passes(values, ends[half:].take(counts)) * half
        span -= half
    counts += passes(values, ends.take(counts))
    return counts


def _interval_labels(ends: Floats, right: bool, include_lowest: bool, digits: int) -> list[str]:
    texts = _distinct_texts(ends, digits)
    if texts is None:
        return [f"Range_{number}" for number in range(1, len(ends))]
    pattern = "({},{}]" if right else "[{},{})"
    labels = [pattern.format(*pair) for pair in itertools.pairwise(texts)]
    if include_lowest and right:
        labels[0] = "[" + labels[0][1:]
    elif include_lowest:
        labels[-1] = labels[-1][:-1] + "]"
    return labels


def _distinct_texts(ends: Floats, least_digits: int) -> list[str] | None:
    """Write the breaks with as few digits as tell them apart, or return None if none do."""
    for digits in range(least_digits, max(least_digits, _MOST_DIGITS) + 1):
        # Adding 0 takes the sign off a negative zero.
        texts = [f"{end + 0:.{digits}g}".replace("inf", "Inf") for end in ends.tolist()]
        if texts[0] == "-Inf" and texts[-1] == "Inf":
            # R pads the infinities to one width.
            texts[-1] = " Inf"
        if len(set(texts)) == len(texts):
            return texts
    return None
