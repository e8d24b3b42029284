"""R's `optimize`. SciPy's `fminbound` has other constants, and stops at other points."""

import functools
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pyport.base.optimizers.univariate import (
    DEFAULT_TOL,
    Point,
    as_ends,
    as_tolerance,
    finite_valued,
    one_number,
)
from pyport.semantics.lists import format_list
from pyport.semantics.types import Data
from pyport.validation.scalars import as_flag, check_function

_GOLDEN = (3 - math.sqrt(5)) / 2
_ROOT_EPSILON = math.sqrt(sys.float_info.epsilon)


@dataclass(frozen=True, repr=False)
class Extremum:
    """What `optimize` found. Of `minimum` and `maximum`, the one not sought is None."""

    minimum: float | None
    maximum: float | None
    objective: float

    def __repr__(self) -> str:
        return format_list({name: part for name, part in vars(self).items() if part is not None})


def optimize(
    f: Callable[..., float],
    interval: Data | None = None,
    *,
    lower: float | None = None,
    upper: float | None = None,
    maximum: bool = False,
    tol: float = DEFAULT_TOL,
    **arguments: Any,
) -> Extremum:
    """Find a local minimum or maximum in an interval, as R's `optimize` does.

    The method is localmin, from Brent (1973), Algorithms for Minimization without Derivatives.

    Parameters
    ----------
    f : callable
        It takes a number and returns one.
    interval : array_like, optional
        The two ends of the search.
    lower, upper : float, optional
        The ends, given one by one.
    maximum : bool, default False
        Whether to seek a maximum.
    tol : float, default 0.000122
        How close to it to come.
    **arguments
        Further arguments of `f`.

    Returns
    -------
    Extremum
        It has R's parts `minimum` or `maximum`, and `objective`.

    Examples
    --------
    >>> print(round(base.optimize(lambda x: (x - 1 / 3) ** 2, [0, 1]).minimum, 7))
    0.3333333
    """
    check_function("f", f)
    lower, upper = as_ends(interval, lower, upper)
    tol = as_tolerance(tol)
    function = one_number("f", functools.partial(f, **arguments))
    if as_flag("maximum", maximum):
        x = local_minimum(finite_valued(lambda x: -function(x)), lower, upper, tol)
        return Extremum(None, x, function(x))
    x = local_minimum(finite_valued(function), lower, upper, tol)
    return Extremum(x, None, function(x))


def local_minimum(f: Callable[[float], float], lower: float, upper: float, tol: float) -> float:
    """Step to the vertex of a parabola where that is safe, and by a golden section otherwise."""
    x = lower + _GOLDEN * (upper - lower)
    best = second = third = Point(x, f(x))
    step = earlier_step = 0.0
    while True:
        middle = (lower + upper) / 2
        least_step = _ROOT_EPSILON * abs(best.x) + tol / 3
        if abs(best.x - middle) <= 2 * least_step - (upper - lower) / 2:
            return best.x
        p, q = _vertex(best, second, third)
        is_shrinking = abs(earlier_step) > least_step and abs(p) < abs(q * 0.5 * earlier_step)
        if is_shrinking and q * (lower - best.x) < p < q * (upper - best.x):
            earlier_step, step = step, p / q
            if min(best.x + step - lower, upper - (best.x + step)) < 2 * least_step:
                step = least_step if best.x < middle else -least_step
        else:
            earlier_step = (upper if best.x < middle else lower) - best.x
            step = _GOLDEN * earlier_step
        length = max(abs(step), least_step)
        x = best.x + length if step > 0 else best.x - length
        trial = Point(x, f(x))
        if trial.f <= best.f:
            lower, upper = (lower, best.x) if x < best.x else (best.x, upper)
            best, second, third = trial, best, second
            continue
        lower, upper = (x, upper) if x < best.x else (lower, x)
        if trial.f <= second.f or second.x == best.x:
            second, third = trial, second
        elif trial.f <= third.f or third.x in (best.x, second.x):
            third = trial


def _vertex(best: Point, second: Point, third: Point) -> tuple[float, float]:
    """Give the step to the vertex of the parabola through these as p / q, with q not negative."""
    by_second = (best.x - second.x) * (best.f - third.f)
    by_third = (best.x - third.x) * (best.f - second.f)
    p = (best.x - third.x) * by_third - (best.x - second.x) * by_second
    q = 2 * (by_third - by_second)
    return (-p, q) if q > 0 else (p, -q)
