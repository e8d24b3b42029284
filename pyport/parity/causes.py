"""Names for the patterns that common porting mistakes leave in numbers."""

import math

import numpy as np

from pyport.validation.types import Floats

NA_AGAINST_NAN = "NA against NaN: return pyport.parity.NA, or pass nan_is_na=True"


def numeric_cause(r: Floats, python: Floats, dim: list[int]) -> str:
    """The likely reason why two equally long vectors differ; empty when none is recognised."""
    if len(dim) == 2 and dim[0] == dim[1] and _equal(r, python.reshape(dim).ravel("F")):
        return "transposed"
    if len(dim) == 2 and _equal(r, python.reshape(dim, order="F").ravel()):
        return "filled by row: R fills a matrix column by column"
    if _equal(np.sort(r), np.sort(python)):
        return "the same values in another order: check tie rules and level order"
    finite = np.isfinite(r) & np.isfinite(python)
    if not (finite.any() and np.array_equal(finite, np.isfinite(r) | np.isfinite(python))):
        return ""
    r, python = r[finite], python[finite]
    with np.errstate(all="ignore"):
        if (np.abs(r - python) <= 1e-12 * np.abs(r).max()).all():
            return "rounding error: add up with pyport.base, or allow for it with rtol"
        if (r == np.round(r)).all() and abs(r[0] - python[0]) == 1 and np.ptp(r - python) == 0:
            return "off by one: R counts from 1; mark positions with Positions or positions=True"
        return _denominator_cause(r, python)


def _equal(r: Floats, python: Floats) -> bool:
    return np.array_equal(r, python, equal_nan=True)


def _denominator_cause(r: Floats, python: Floats) -> str:
    ratios = (python / r)[(r != 0) | (python != 0)]
    if 0 < ratios[0] < math.inf and np.allclose(ratios, ratios[0], rtol=1e-9, atol=0):
        # A variance is off by (n - 1) / n and a standard deviation by the root of that.
        for ratio in (ratios[0], ratios[0] ** 2):
            n = 1 / (1 - min(ratio, 1 / ratio))
            if n < 1e5 and abs(n - round(n)) < 1e-6:
                return f"n against n - 1, if n is {round(n)}: R's var and sd use ddof=1"
    return ""
