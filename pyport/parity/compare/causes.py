"""Names for the patterns that common porting mistakes leave in numbers.

A cause that is named wrongly sends people the wrong way, so each needs the whole pattern.
"""

import math
from collections.abc import Collection

import numpy as np

from pyport.parity.values.rvalue import NUMBERS, RType, RValue
from pyport.semantics.types import Floats

# These name no option, since the options that help differ from one caller to the next.
NA_AGAINST_NAN = "NA against NaN: R's NA is pyport.parity.NA"
ONE_LOWER = "one lower; if this is a position, R counts it from 1"
OFF_BY_ONE = "off by one: R counts from 1"
ROUNDING = "rounding error: pyport.base adds up as R does"
LEFT_OUT = "a part is left out"

OTHER_ORDER = "the same values in another order: check tie rules and level order"
NA_GROUP = "a dropped NA group: R keeps it, and pandas does only with dropna=False"


def numeric_cause(r: Floats, python: Floats, dim: list[int], lengths: Collection[int]) -> str:
    """Say why two equally long vectors differ. `lengths` are those of the inputs, if known."""
    if len(dim) == 2 and dim[0] == dim[1] and _equal(r, python.reshape(dim).ravel("F")):
        return "transposed"
    if len(dim) == 2 and _equal(r, python.reshape(dim, order="F").ravel()):
        return "filled by row: R fills a matrix column by column"
    if (
        len(r) > 2
        and np.allclose(np.abs(r), np.abs(python), 1e-7, 0)
        and not np.allclose(r, python)
    ):
        return "signs: an eigenvector or a component may point either way, so flip it to match"
    if _equal(np.sort(r), np.sort(python)):
        return OTHER_ORDER
    finite = np.isfinite(r) & np.isfinite(python)
    if not (finite.any() and np.array_equal(finite, np.isfinite(r) | np.isfinite(python))):
        return ""
    r = r[finite]
    python = python[finite]
    with np.errstate(all="ignore"):
        if (np.abs(r - python) <= 1e-12 * np.abs(r).max()).all():
            return ROUNDING
        if (r == np.round(r)).all() and (python == np.round(python)).all():
            return _position_cause(r, python)
        return _denominator_cause(r, python, lengths)


def _equal(r: Floats, python: Floats) -> bool:
    return np.array_equal(r, python, equal_nan=True)


def _position_cause(r: Floats, python: Floats) -> str:
    if not ((r - python == 1).all() and (r >= 1).all()):
        return ""
    if len(np.unique(r)) == 1:  # This may as well be a count that missed something.
        return ONE_LOWER
    return OFF_BY_ONE


def _denominator_cause(r: Floats, python: Floats, lengths: Collection[int]) -> str:
    ratios = (python / r)[(r != 0) | (python != 0)]
    if not (0 < ratios[0] < math.inf and np.allclose(ratios, ratios[0], rtol=1e-9, atol=0)):
        return ""
    # A variance is off by (n - 1) / n, and a standard deviation by the root of that.
    for ratio in (ratios[0], ratios[0] ** 2):
        n = 1 / (1 - min(ratio, 1 / ratio))
        # A plain factor of 2 has likelier causes.
        if n < 1e5 and abs(n - round(n)) < 1e-6 and ratios[0] not in (0.5, 2):
            is_plausible = round(n) in lengths if lengths else round(n) > 2
            if is_plausible:
                return f"n against n - 1, if n is {round(n)}: R's var and sd use ddof=1"
    return ""


def length_cause(r: RValue, python: RValue) -> str:
    """Say why two vectors differ in length."""
    if RType.LIST in (r.type, python.type):
        return ""
    if r.size - python.size == np.count_nonzero(r.missing) and not python.missing.any():
        return "missing values were dropped, where R keeps them"
    if {r.type, python.type} <= NUMBERS and r.size == python.size + 1 > 2:
        is_range = np.allclose(np.diff(r.elements), r.elements[1] - r.elements[0])
        if is_range and np.allclose(r.elements[:-1], python.elements) and np.ptp(r.elements):
            return "off by one: R's ranges include both ends"
    return ""
