"""The simplex method, after algorithm 19 of Nash (1990), Compact Numerical Methods."""

import math

import numpy as np

from pyport.base.optimizers.problem import Convergence, Problem, Stop, ordered_sum
from pyport.semantics.types import Floats

# This stands for a value that is not finite.
_HUGE = 1e35


class _Simplex:
    """The vertices, one a row, and the function's value at each."""

    def __init__(self, problem: Problem, start: Floats) -> None:
        self.problem = problem
        self.vertices = np.tile(start, (len(start) + 1, 1))
        self.values = np.full(len(start) + 1, problem.first_value(start))
        self.count = 1
        self.best = 0
        step = 0.1 * np.abs(start).max() or 0.1
        self.vertices[1:] += step * np.eye(len(start))
        # The first size is generous, so that the first shrinkage always counts as progress.
        self.size = ordered_sum(np.full(len(start), 10 * step))

    def evaluate(self, point: Floats) -> float:
        self.count += 1
        value = self.problem.value(point)
        return value if math.isfinite(value) else _HUGE

    def evaluate_vertices(self) -> None:
        for i, vertex in enumerate(self.vertices):
            if i != self.best:
                self.values[i] = self.evaluate(vertex)

    def rank(self) -> int:
        """Update `best`, and return the worst vertex. The earlier best wins a tie for either."""
        earlier = self.best
        if self.values.min() < self.values[earlier]:
            self.best = int(self.values.argmin())
        return int(self.values.argmax()) if self.values.max() > self.values[earlier] else earlier

    def improve(self, worst: int) -> bool:
        """Reflect the worst vertex, then expand or contract. Say whether that improved it."""
        control = self.problem.control
        highest = self.values[worst]
        terms = np.vstack([-self.vertices[worst], self.vertices])
        centroid = ordered_sum(terms.T) / (len(self.vertices) - 1)
        reflected = (1 + control.alpha) * centroid - control.alpha * self.vertices[worst]
        value = self.evaluate(reflected)
        is_new_best = value < self.values[self.best]
        self._offer(worst, reflected, value)
        if is_new_best:
            trial = control.gamma * reflected + (1 - control.gamma) * centroid
        else:
            trial = (1 - control.beta) * self.vertices[worst] + control.beta * centroid
        self._offer(worst, trial, self.evaluate(trial))
        return bool(self.values[worst] < highest)

    def _offer(self, vertex: int, point: Floats, value: float) -> None:
        if value < self.values[vertex]:
            self.vertices[vertex] = point
            self.values[vertex] = value

    def shrink(self) -> bool:
        """Draw the vertices towards the best. Say whether that made the smallest simplex yet."""
        best = self.vertices[self.best]
        self.vertices = self.problem.control.beta * (self.vertices - best) + best
        earlier_size = self.size
        self.size = ordered_sum(np.abs(self.vertices - best).ravel())
        return bool(self.size < earlier_size)


def nelder_mead(problem: Problem, start: Floats) -> Stop:
    control = problem.control
    if control.maxit == 0:
        return Stop(start, problem.value(start), 0, None, Convergence.CONVERGED)
    simplex = _Simplex(problem, start)
    tolerance = control.reltol * (abs(simplex.values[0]) + control.reltol)
    convergence = Convergence.CONVERGED
    are_values_stale = True
    while simplex.count <= control.maxit:
        if are_values_stale:
            simplex.evaluate_vertices()
        worst = simplex.rank()
        lowest = simplex.values[simplex.best]
        if simplex.values[worst] <= lowest + tolerance or lowest <= control.abstol:
            break
        are_values_stale = not simplex.improve(worst)
        if are_values_stale and not simplex.shrink():
            convergence = Convergence.DEGENERATE_SIMPLEX
            break
    if simplex.count > control.maxit:
        convergence = Convergence.REACHED_MAXIT
    value = float(simplex.values[simplex.best])
    return Stop(simplex.vertices[simplex.best], value, simplex.count, None, convergence)
