"""The variable metric method, after algorithm 21 of Nash (1990), Compact Numerical Methods."""

import math
from typing import NamedTuple

import numpy as np

from pyport.base.optimizers.problem import Convergence, Problem, Stop, ordered_sum
from pyport.semantics.types import Floats

_STEP_REDUCTION = 0.2
# A step must bring this share of the fall that the slope promises.
_SUFFICIENT_FALL = 1e-4
# A change that vanishes when added to this is no change.
_YARDSTICK = 10.0


class _LineSearch(NamedTuple):
    """`value` is the last one tried, and so not that of `par` if no step was accepted."""

    par: Floats
    step: Floats
    value: float
    evaluations: int
    is_accepted: bool


def bfgs(problem: Problem, par: Floats) -> Stop:
    control = problem.control
    if control.maxit == 0:
        return Stop(par, problem.value(par), 1, 1, Convergence.CONVERGED)
    lowest = problem.first_value(par)
    gradient = problem.gradient(par)
    function_count = gradient_count = 1
    updates = 0  # Without any, the search goes down the steepest slope.
    while True:
        if not updates:
            inverse_hessian = np.eye(len(par))
        direction = -ordered_sum(inverse_hessian * gradient)
        slope = float(ordered_sum(direction * gradient))
        has_progressed = False
        if slope < 0:
            search = _backtrack(problem, par, direction, lowest, slope)
            par = search.par
            function_count += search.evaluations
            least_change = control.reltol * (abs(lowest) + control.reltol)
            matters = search.value > control.abstol and abs(search.value - lowest) > least_change
            has_progressed = search.is_accepted and matters
            if search.is_accepted or (not matters and math.isfinite(search.value)):
                lowest = search.value
        is_finished = not has_progressed and not updates
        if has_progressed:
            earlier_gradient, gradient = gradient, problem.gradient(par)
            gradient_count += 1
            change = gradient - earlier_gradient
            if ordered_sum(search.step * change) > 0 and updates < 2 * len(par):
                inverse_hessian = _updated(inverse_hessian, search.step, change)
                updates += 1
            else:
                updates = 0
        else:
            updates = 0
        if gradient_count >= control.maxit:
            return Stop(par, lowest, function_count, gradient_count, Convergence.REACHED_MAXIT)
        if is_finished:
            return Stop(par, lowest, function_count, gradient_count, Convergence.CONVERGED)


def _backtrack(
    problem: Problem, start: Floats, direction: Floats, lowest: float, slope: float
) -> _LineSearch:
    """Shorten the step until the function falls enough, or the step is too short to tell."""
    if not np.isfinite(direction).all():
        raise ValueError("The search overflowed, so fn may have no minimum.")
    length = 1.0
    value = lowest
    evaluations = 0
    while True:
        step = length * direction
        par = start + step
        if (_YARDSTICK + par == _YARDSTICK + start).all():
            return _LineSearch(par, step, value, evaluations, is_accepted=False)
        value = problem.value(par)
        evaluations += 1
        if math.isfinite(value) and value <= lowest + slope * length * _SUFFICIENT_FALL:
            return _LineSearch(par, step, value, evaluations, is_accepted=True)
        length *= _STEP_REDUCTION


def _updated(inverse_hessian: Floats, step: Floats, change: Floats) -> Floats:
    """Apply the BFGS formula for a step and the change that it made to the gradient."""
    curvature = ordered_sum(step * change)
    predicted = ordered_sum(inverse_hessian * change)
    factor = 1 + ordered_sum(predicted * change) / curvature
    correction = np.outer(factor * step, step) - np.outer(predicted, step)
    correction -= np.outer(step, predicted)
    # Rounding leaves the two triangles unequal, and R keeps the lower.
    updated = inverse_hessian + correction / curvature
    symmetric: Floats = np.where(np.tri(len(step), dtype=bool), updated, updated.T)
    return symmetric
