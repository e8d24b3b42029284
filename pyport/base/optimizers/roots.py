"""R's `uniroot`. SciPy's `brentq` is another variant of the method, and stops at other points."""

import functools
import math
import sys
import warnings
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
from pyport.semantics.missing import NA
from pyport.semantics.types import Data
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_flag, as_integer, check_function, match_choice

_EPSILON = sys.float_info.epsilon
# The sign of the slope that each choice of `extend_int` promises.
_SLOPES = {"no": 0, "yes": 0, "downX": -1, "upX": 1}


@dataclass(frozen=True, repr=False)
class Root:
    """What `uniroot` found. `init_it` is NA unless the interval was extended."""

    root: float
    f_root: float
    iter: int
    init_it: float
    estim_prec: float

    def __repr__(self) -> str:
        return format_list({name.replace("_", "."): part for name, part in vars(self).items()})


def uniroot(
    f: Callable[..., float],
    interval: Data | None = None,
    *,
    lower: float | None = None,
    upper: float | None = None,
    f_lower: float | None = None,
    f_upper: float | None = None,
    extend_int: str = "no",
    check_conv: bool = False,
    tol: float = DEFAULT_TOL,
    maxiter: int = 1000,
    **arguments: Any,
) -> Root:
    """Find where a function of one number is zero, as R's `uniroot` does.

    The method is zeroin, from Brent (1973), Algorithms for Minimization without Derivatives.

    Parameters
    ----------
    f : callable
        It takes a number and returns one.
    interval : array_like, optional
        The two ends of the search, at which `f` has opposite signs.
    lower, upper : float, optional
        The ends, given one by one.
    f_lower, f_upper : float, optional
        The values of `f` at the ends, if they are known.
    extend_int : {"no", "yes", "downX", "upX"}, default "no"
        Whether to widen the interval until the sign changes. The last two say that `f` falls or
        rises through its root.
    check_conv : bool, default False
        Whether running out of iterations is an error. Otherwise it is a warning.
    tol : float, default 0.000122
        How close to the root to come.
    maxiter : int, default 1000
        The most iterations.
    **arguments
        Further arguments of `f`.

    Returns
    -------
    Root
        It has R's parts `root`, `f_root`, `iter`, `init_it` and `estim_prec`.

    Examples
    --------
    >>> print(round(base.uniroot(lambda x: x * x - 2, [0, 2]).root, 6))
    1.414213
    """
    refuse_unsupported("uniroot", arguments, {"trace": 0})
    check_function("f", f)
    lower, upper = as_ends(interval, lower, upper)
    extend_int = match_choice("extend_int", extend_int, _SLOPES)
    tol = as_tolerance(tol)
    maxiter = as_integer("maxiter", maxiter, 1)
    check_conv = as_flag("check_conv", check_conv)
    function = one_number("f", functools.partial(f, **arguments))
    low = Point(lower, function(lower) if f_lower is None else float(f_lower))
    high = Point(upper, function(upper) if f_upper is None else float(f_upper))
    extensions = 0
    if extend_int == "yes":
        low, high, extensions = _extend_both(function, low, high, maxiter)
    elif extend_int != "no":
        low, high, extensions = _extend_each(function, low, high, _SLOPES[extend_int], maxiter)
    if not (low.f <= 0 <= high.f or high.f <= 0 <= low.f):
        raise ValueError(
            f"f must have opposite signs at {low.x:g} and {high.x:g}, "
            f"but is {low.f:g} and {high.f:g} there."
        )
    root, steps, precision = _zeroin(finite_valued(function), low, high, tol, maxiter)
    if steps is None:
        problem = f"uniroot did not converge in maxiter={maxiter} iterations."
        if check_conv:
            raise ValueError(problem)
        warnings.warn(problem, stacklevel=2)
        steps = maxiter
    return Root(root, function(root), steps + extensions, extensions or NA, precision)


def _first_stride(end: Point) -> float:
    return 0.01 * max(1e-4, abs(end.x))


def _count_extension(count: int, maxiter: int) -> int:
    if count == maxiter:
        raise ValueError(f"f did not change sign in maxiter={maxiter} extensions of the interval.")
    return count + 1


def _extend_both(
    f: Callable[[float], float], low: Point, high: Point, maxiter: int
) -> tuple[Point, Point, int]:
    """Move both ends out by doubling strides. An end that meets NaN stays, and halves its own."""
    ends = [low, high]
    strides = [-_first_stride(low), _first_stride(high)]
    count = 0
    while low.f * high.f > 0:
        count = _count_extension(count, maxiter)
        for side, end in enumerate(ends):
            x = end.x + strides[side]
            moved = Point(x, f(x))
            if math.isnan(moved.f):
                strides[side] /= 2
            else:
                ends[side] = moved
                strides[side] *= 2
        low, high = ends
    return low, high, count


def _extend_each(
    f: Callable[[float], float], low: Point, high: Point, slope: int, maxiter: int
) -> tuple[Point, Point, int]:
    """Move out, by doubling strides, whichever end is on the wrong side of zero."""
    ends = []
    count = 0
    for end, direction in ((low, -1), (high, 1)):
        x, value = end
        stride = direction * _first_stride(end)
        while slope * direction * value < 0:
            count = _count_extension(count, maxiter)
            x += stride
            value = f(x)
            stride *= 2
        ends.append(Point(x, value))
    low, high = ends
    return low, high, count


def _zeroin(
    f: Callable[[float], float], last: Point, best: Point, tol: float, maxiter: int
) -> tuple[float, int | None, float]:
    """Give the root, the steps taken (None if too many) and the width of the last bracket."""
    for end in (last, best):
        if end.f == 0:
            return end.x, 0, 0.0
    across = last  # The root always lies between `best` and `across`.
    for steps in range(maxiter + 1):
        last_step = best.x - last.x
        if abs(across.f) < abs(best.f):
            last, best, across = best, across, best
        least_step = 2 * _EPSILON * abs(best.x) + tol / 2
        step = (across.x - best.x) / 2
        if abs(step) <= least_step or best.f == 0:
            return best.x, steps, abs(across.x - best.x)
        if abs(last_step) >= least_step and abs(last.f) > abs(best.f):
            p, q = _interpolate(last, best, across)
            is_inside = p < 0.75 * (across.x - best.x) * q - abs(least_step * q) / 2
            if is_inside and p < abs(last_step * q / 2):
                step = p / q
        if abs(step) < least_step:
            step = math.copysign(least_step, step)
        x = best.x + step
        last, best = best, Point(x, f(x))
        if min(best.f, across.f) > 0 or max(best.f, across.f) < 0:
            across = last
    return best.x, None, abs(across.x - best.x)


def _interpolate(last: Point, best: Point, across: Point) -> tuple[float, float]:
    """Give the step to the interpolated root as p / q, with p not negative."""
    width = across.x - best.x
    shrinkage = best.f / last.f
    if last.x == across.x:  # Two points make a secant, and three an inverse parabola.
        p = width * shrinkage
        q = 1 - shrinkage
    else:
        last_ratio = last.f / across.f
        best_ratio = best.f / across.f
        bend = width * last_ratio * (last_ratio - best_ratio)
        p = shrinkage * (bend - (best.x - last.x) * (best_ratio - 1))
        q = (last_ratio - 1) * (best_ratio - 1) * (shrinkage - 1)
    return (p, -q) if p > 0 else (-p, q)
