"""What the searches along an interval share."""

import math
import sys
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

from pyport.semantics.types import Data
from pyport.validation.arrays import as_finite_vector, as_floats
from pyport.validation.scalars import as_number

DEFAULT_TOL: float = sys.float_info.epsilon**0.25


class Point(NamedTuple):
    """A place, and the function's value there."""

    x: float
    f: float


def as_ends(interval: Data | None, lower: float | None, upper: float | None) -> tuple[float, float]:
    if interval is not None:
        ends = as_finite_vector("interval", interval)
        if len(ends) != 2:
            raise ValueError(f"interval must hold two numbers, not {len(ends)}.")
        lower = ends.min() if lower is None else lower
        upper = ends.max() if upper is None else upper
    if lower is None or upper is None:
        raise ValueError("Give interval, or both lower and upper.")
    lower, upper = as_number("lower", lower), as_number("upper", upper)
    if lower >= upper:
        raise ValueError(f"lower must be less than upper, not {lower:g} against {upper:g}.")
    if math.isinf(2 * max(-lower, upper)):
        raise ValueError(f"The interval from {lower:g} to {upper:g} is too wide to halve.")
    return lower, upper


def as_tolerance(tol: float) -> float:
    tol = as_number("tol", tol)
    if tol <= 0:
        raise ValueError(f"tol must be positive, not {tol:g}.")
    return tol


def one_number(name: str, function: Callable[[Any], Any]) -> Callable[[Any], float]:
    """Wrap the user's function so that it gives a plain float."""

    def checked(x: Any) -> float:
        value = function(x)
        if isinstance(value, float):
            return float(value)
        if value is None:
            raise ValueError(f"{name} must return one number, not None.")
        values = as_floats(f"The value of {name}", value)
        if values.size != 1:
            raise ValueError(f"{name} must return one number, not {values.size}.")
        return float(values.item())

    return checked


def finite_valued(f: Callable[[float], float]) -> Callable[[float], float]:
    """Wrap `f` so that the largest double stands for NaN and Inf, and its negative for -Inf."""

    def finite(x: float) -> float:
        value = f(x)
        if math.isfinite(value):
            return value
        stand_in = -sys.float_info.max if value < 0 else sys.float_info.max
        warnings.warn(f"f is {value} at {x:g}, which counts as {stand_in:g}.", stacklevel=4)
        return stand_in

    return finite
