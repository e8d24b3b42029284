"""The one fitter of generalized linear models: iteratively reweighted least squares.

It starts and stops where R does, which gives R's digits even when the fit does not converge.
"""

import math
import warnings
from typing import NamedTuple

import numpy as np

from pyport.base.linalg import LeastSquaresFit, least_squares
from pyport.base.models.families import Family
from pyport.validation.types import Floats

_EPSILON = 1e-8
_ITERATIONS = 25
# The weights can be tiny, so columns are dropped far more reluctantly than by `lm`.
ALIASING_TOLERANCE = _EPSILON / 1000


class Problem(NamedTuple):
    X: Floats
    y: Floats
    weights: Floats
    offset: Floats

    @classmethod
    def unweighted(cls, X: Floats, y: Floats) -> "Problem":
        return cls(X, y, np.ones(len(y)), np.zeros(len(y)))

    def take(self, rows: np.ndarray) -> "Problem":
        return Problem(self.X[rows], self.y[rows], self.weights[rows], self.offset[rows])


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
        return np.asarray(X @ self.estimate.coefficients + offset)


@np.errstate(all="ignore")  # A step out of the family's range is noticed and shortened.
def fit_glm(problem: Problem, family: Family) -> GlmFit:
    family.check_response(problem.y)
    eta = family.link.predictor(family.start(problem.y, problem.weights))
    estimate = _estimate(problem, family, None, eta)
    if not _is_valid(family, estimate):
        raise ValueError(f"The response gives no valid start for the family {family}.")
    iterations = 0
    converged = False
    while not converged and iterations < _ITERATIONS:
        slope = family.link.slope(estimate.eta)
        working_weights = problem.weights * slope * slope / family.variance(estimate.mu)
        working_response = estimate.eta - problem.offset + (problem.y - estimate.mu) / slope
        roots = np.sqrt(working_weights)
        step = least_squares(
            problem.X * roots[:, None], working_response * roots, ALIASING_TOLERANCE
        )
        previous = estimate
        estimate = _stepped(problem, family, previous, np.nan_to_num(step.coefficients))
        change = abs(estimate.deviance - previous.deviance)
        converged = change < _EPSILON * (abs(estimate.deviance) + 0.1)
        iterations += 1
    if not converged:
        message = f"A fit did not converge in {_ITERATIONS} iterations."
        warnings.warn(message, RuntimeWarning, stacklevel=4)
    return GlmFit(estimate, step, working_weights, iterations, converged)


def _estimate(
    problem: Problem, family: Family, coefficients: Floats | None, eta: Floats
) -> Estimate:
    mu = family.link.mean(eta)
    return Estimate(coefficients, eta, mu, family.deviance(problem.y, mu, problem.weights))


def _is_valid(family: Family, estimate: Estimate) -> bool:
    return math.isfinite(estimate.deviance) and family.is_valid(estimate.eta, estimate.mu)


def _stepped(problem: Problem, family: Family, previous: Estimate, proposed: Floats) -> Estimate:
    """Move to the proposed coefficients, halving the step until the means are possible."""
    for _ in range(_ITERATIONS + 1):
        estimate = _estimate(problem, family, proposed, problem.X @ proposed + problem.offset)
        if _is_valid(family, estimate):
            return estimate
        if previous.coefficients is None:
            break
        proposed = (proposed + previous.coefficients) / 2
    raise ValueError(f"No coefficients were found that give means in the range of {family}.")
