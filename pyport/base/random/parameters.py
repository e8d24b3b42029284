"""Checks a distribution's parameters, recycles them as R does, and draws with them."""

import math
import sys
from typing import Any, NamedTuple

import numpy as np

from pyport.base.random.rng import RNG, resolve_rng
from pyport.base.random.source import Filler, draw_many
from pyport.semantics.types import Floats
from pyport.validation.arrays import as_numeric
from pyport.validation.scalars import as_count

_LARGEST = sys.float_info.max
_SMALLEST = math.ulp(0)


class Range(NamedTuple):
    """The values for which R draws. For any other it gives NaN, and pyport refuses."""

    low: float
    high: float
    words: str


ANY = Range(-math.inf, math.inf, "a number")
FINITE = Range(-_LARGEST, _LARGEST, "finite")
NOT_NEGATIVE = Range(0, _LARGEST, "at least 0 and finite")
NOT_NEGATIVE_OR_INFINITE = Range(0, math.inf, "at least 0")
POSITIVE = Range(_SMALLEST, _LARGEST, "above 0 and finite")
POSITIVE_OR_INFINITE = Range(_SMALLEST, math.inf, "above 0")
PROBABILITY = Range(0, 1, "from 0 to 1")
POSITIVE_PROBABILITY = Range(_SMALLEST, 1, "above 0 and at most 1")

Parameter = float | Floats


def as_parameter(name: str, values: Any, allowed: Range) -> Parameter:
    """Return one number as it is, and anything else as a vector."""
    if type(values) in (float, int) and allowed.low <= values <= allowed.high:
        return values  # type: ignore[no-any-return]
    vector = as_numeric(name, values).ravel(order="F")
    if not vector.size:
        raise ValueError(f"{name} must have at least one value, not none.")
    is_allowed = (vector >= allowed.low) & (vector <= allowed.high)
    if not is_allowed.all():
        row = int(is_allowed.argmin())
        culprit = f"but row {row} is {vector[row]}" if vector.size > 1 else f"not {vector[row]}"
        raise ValueError(f"{name} must be {allowed.words}, {culprit}.")
    return vector if vector.size > 1 else float(vector[0])


def as_draw_count(n: Any, name: str = "n") -> int:
    """As in R, a vector stands for its length."""
    if type(n) is int and n >= 0:
        return n
    if np.ndim(n) > 0:
        return np.size(n) if np.size(n) != 1 else as_count(name, np.asarray(n).item())
    return as_count(name, n)


def recycled(parameter: Parameter, count: int) -> Floats:
    vector = np.atleast_1d(np.asarray(parameter, float))
    return vector if len(vector) == count else np.resize(vector, count)


def draw(filler: Filler, count: int, parameters: tuple[Parameter, ...], rng: RNG | None) -> Floats:
    if np.ndarray in map(type, parameters):
        rows = np.column_stack([recycled(each, count) for each in parameters])
    else:
        rows = np.array([parameters], float)
    rng = resolve_rng(rng)
    with rng.lock:
        return draw_many(filler, count, rows, rng.stream)
