"""R's `uniroot`. SciPy's `brentq` is another variant of the method, and stops at other points."""

import math
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_EPSILON = sys.float_info.epsilon


@dataclass(frozen=True)
class Root:
    """What `uniroot` found. `init_it` is None unless the interval was extended."""

    root: float
    f_root: float
    iter: int
    init_it: int | None
    estim_prec: float


class _Point(NamedTuple):
    x: float
    f: float


def uniroot(
    f: Callable[[float], float],
    interval: Sequence[float],
    *,
    tol: float = _EPSILON**0.25,
    maxiter: int = 1000,
) -> Root:
    """Find where a function is zero, as R's `uniroot` does."""
    low, high = (_Point(float(x), float(f(x))) for x in (min(interval), max(interval)))
    if not low.f * high.f <= 0:
        raise ValueError("f must have opposite signs at the ends of the interval.")
    root, steps, precision = _zeroin(lambda x: float(f(x)), low, high, tol, maxiter)
    if steps is None:
        warnings.warn(f"uniroot did not converge in {maxiter} iterations.", stacklevel=2)
    return Root(root, float(f(root)), maxiter if steps is None else steps, None, precision)


def _zeroin(
    f: Callable[[float], float], last: _Point, best: _Point, tol: float, maxiter: int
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
        last, best = best, _Point(x, f(x))
        if min(best.f, across.f) > 0 or max(best.f, across.f) < 0:
            across = last
    return best.x, None, -1.0


def _interpolate(last: _Point, best: _Point, across: _Point) -> tuple[float, float]:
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
