"""The one fitter of generalized linear models: iteratively reweighted least squares.

It starts and stops where R does, which gives R's digits even when the fit does not converge.
"""

import math
import warnings
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from pyport.base.linalg import LM_TOLERANCE, LeastSquaresFit, least_squares
from pyport.base.models.families import Family
from pyport.runtime.threads import run, slices
from pyport.semantics.types import Floats

Result = TypeVar("Result")
# The arithmetic on this many rows stays in the processor's cache.
_BLOCK_ROWS = 2**15


class Control(NamedTuple):
    """R's `glm.control`, and the coefficients to start from."""

    epsilon: float = 1e-8
    maxit: int = 25
    start: Floats | None = None

    @property
    def aliasing_tolerance(self) -> float:
        # The weights can be tiny, so columns are dropped far more reluctantly than by `lm`.
        return min(LM_TOLERANCE, self.epsilon / 1000)


DEFAULT_CONTROL = Control()


class Problem(NamedTuple):
    """`trials` is for a response of successes and failures. `weights` already counts them."""

    X: Floats
    y: Floats
    weights: Floats
    offset: Floats
    trials: Floats | None = None

    @classmethod
    def unweighted(cls, X: Floats, y: Floats) -> "Problem":
        return cls(X, y, np.ones(len(y)), np.zeros(len(y)))

    def take(self, rows: np.ndarray) -> "Problem":
        trials = None if self.trials is None else self.trials[rows]
        return Problem(self.X[rows], self.y[rows], self.weights[rows], self.offset[rows], trials)


class Estimate(NamedTuple):
    """Where the iteration stands. An aliased coefficient counts as 0 here."""

    coefficients: Floats | None
    eta: Floats
    mu: Floats
    deviance: float


class _Working(NamedTuple):
    """What the next step regresses on the design, and how it weighs the rows."""

    response: Floats
    weights: Floats


class GlmFit(NamedTuple):
    """`last_step` is the final weighted regression, from which standard errors come."""

    estimate: Estimate
    last_step: LeastSquaresFit
    working_weights: Floats
    iterations: int
    converged: bool

    def predict(self, X: Floats, offset: Floats | float = 0) -> Floats:
        """Return the linear predictor."""
        assert self.estimate.coefficients is not None
        return np.asarray(X @ self.estimate.coefficients + offset)


@np.errstate(all="ignore")  # A step out of the family's range is noticed and shortened.
def fit_glm(
    problem: Problem,
    family: Family,
    control: Control = DEFAULT_CONTROL,
    means: Floats | None = None,
) -> GlmFit:
    """`means` are where to start from, unless `control` has coefficients for that."""
    family.check_response(problem.y)
    estimate = _start(problem, family, control, means)
    tolerance = control.aliasing_tolerance
    iterations = 0
    converged = False
    while not converged and iterations < control.maxit:
        working = _working_regression(problem, family, estimate)
        step = least_squares(problem.X, working.response, tolerance, working.weights)
        previous = estimate
        estimate = _stepped(problem, family, previous, step.zero_filled(), control)
        change = abs(estimate.deviance - previous.deviance)
        converged = change < control.epsilon * (abs(estimate.deviance) + 0.1)
        iterations += 1
    if not converged:
        message = f"A fit did not converge in {control.maxit} iterations."
        warnings.warn(message, RuntimeWarning, stacklevel=4)
    return GlmFit(estimate, step, working.weights, iterations, converged)


def _by_blocks(work: Callable[[slice], Result], rows: int) -> list[Result]:
    if rows <= _BLOCK_ROWS:
        return [work(slice(None))]
    # Another thread does not inherit the caller's handling of errors.
    quiet = np.errstate(all="ignore")(work)
    return run(quiet, slices(0, rows, _BLOCK_ROWS), "fitting")


def _working_regression(problem: Problem, family: Family, estimate: Estimate) -> _Working:
    working = _Working(np.empty(len(problem.y)), np.empty(len(problem.y)))

    def fill(rows: slice) -> None:
        eta = estimate.eta[rows]
        mu = estimate.mu[rows]
        slope = family.link.slope(eta)
        working.response[rows] = eta - problem.offset[rows] + (problem.y[rows] - mu) / slope
        working.weights[rows] = problem.weights[rows] * slope * slope / family.variance(mu)

    _by_blocks(fill, len(problem.y))
    return working


def _start(problem: Problem, family: Family, control: Control, means: Floats | None) -> Estimate:
    def predictor(rows: slice) -> Floats:
        if means is not None:
            return family.link.predictor(means[rows])
        counts = problem.weights if problem.trials is None else problem.trials
        return family.link.predictor(family.start(problem.y[rows], counts[rows]))

    if control.start is None:
        estimate = _estimate(problem, family, None, predictor)
    else:
        estimate = _estimate_at(problem, family, control.start)
    if not math.isfinite(estimate.deviance):
        source = "The response" if control.start is None else "start"
        raise ValueError(f"{source} gives no valid start for the family {family}.")
    return estimate


def _estimate_at(problem: Problem, family: Family, coefficients: Floats) -> Estimate:
    def predictor(rows: slice) -> Floats:
        return problem.X[rows] @ coefficients + problem.offset[rows]

    return _estimate(problem, family, coefficients, predictor)


def _estimate(
    problem: Problem,
    family: Family,
    coefficients: Floats | None,
    predictor: Callable[[slice], Floats],
) -> Estimate:
    """The deviance is NaN if the family does not allow the means."""
    etas = np.empty(len(problem.y))
    means = np.empty(len(problem.y))

    def deviance(rows: slice) -> float:
        eta = etas[rows] = predictor(rows)
        mu = means[rows] = family.link.mean(eta)
        if not family.is_valid(eta, mu):
            return math.nan
        return family.deviance(problem.y[rows], mu, problem.weights[rows])

    return Estimate(coefficients, etas, means, sum(_by_blocks(deviance, len(problem.y))))


def _stepped(
    problem: Problem, family: Family, previous: Estimate, proposed: Floats, control: Control
) -> Estimate:
    """Move to the proposed coefficients, halving the step until the means are possible."""
    for _ in range(control.maxit + 1):
        estimate = _estimate_at(problem, family, proposed)
        if math.isfinite(estimate.deviance):
            return estimate
        if previous.coefficients is None:
            break
        proposed = (proposed + previous.coefficients) / 2
    raise ValueError(
        f"No coefficients were found that give means in the range of {family}; give start."
    )
