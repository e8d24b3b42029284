"""The one fitter of generalized linear models: iteratively reweighted least squares.

It starts and stops where R does, which gives R's digits even when the fit does not converge.
"""

import math
import warnings
from typing import NamedTuple

import numpy as np

from pyport.base.linalg import LM_TOLERANCE, LeastSquaresFit, least_squares
from pyport.base.models.families import Family
from pyport.semantics.types import Floats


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
    iterations = 0
    converged = False
    while not converged and iterations < control.maxit:
        slope = family.link.slope(estimate.eta)
        working_weights = problem.weights * slope * slope / family.variance(estimate.mu)
        working_response = estimate.eta - problem.offset + (problem.y - estimate.mu) / slope
        tolerance = control.aliasing_tolerance
        step = least_squares(problem.X, working_response, tolerance, working_weights)
        previous = estimate
        estimate = _stepped(problem, family, previous, np.nan_to_num(step.coefficients), control)
        change = abs(estimate.deviance - previous.deviance)
        converged = change < control.epsilon * (abs(estimate.deviance) + 0.1)
        iterations += 1
    if not converged:
        message = f"A fit did not converge in {control.maxit} iterations."
        warnings.warn(message, RuntimeWarning, stacklevel=4)
    return GlmFit(estimate, step, working_weights, iterations, converged)


def _start(problem: Problem, family: Family, control: Control, means: Floats | None) -> Estimate:
    if control.start is not None:
        eta = problem.X @ control.start + problem.offset
    elif means is not None:
        eta = family.link.predictor(means)
    else:
        counts = problem.weights if problem.trials is None else problem.trials
        eta = family.link.predictor(family.start(problem.y, counts))
    estimate = _estimate(problem, family, control.start, eta)
    if not _is_valid(family, estimate):
        source = "The response" if control.start is None else "start"
        raise ValueError(f"{source} gives no valid start for the family {family}.")
    return estimate


def _estimate(
    problem: Problem, family: Family, coefficients: Floats | None, eta: Floats
) -> Estimate:
    mu = family.link.mean(eta)
    return Estimate(coefficients, eta, mu, family.deviance(problem.y, mu, problem.weights))


def _is_valid(family: Family, estimate: Estimate) -> bool:
    return math.isfinite(estimate.deviance) and family.is_valid(estimate.eta, estimate.mu)


def _stepped(
    problem: Problem, family: Family, previous: Estimate, proposed: Floats, control: Control
) -> Estimate:
    """Move to the proposed coefficients, halving the step until the means are possible."""
    for _ in range(control.maxit + 1):
        estimate = _estimate(problem, family, proposed, problem.X @ proposed + problem.offset)
        if _is_valid(family, estimate):
            return estimate
        if previous.coefficients is None:
            break
        proposed = (proposed + previous.coefficients) / 2
    raise ValueError(
        f"No coefficients were found that give means in the range of {family}; give start."
    )
