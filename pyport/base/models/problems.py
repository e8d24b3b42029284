"""The numbers that a fitter gets from a model frame, checked."""

import math
import warnings

import numpy as np
import pandas as pd

from pyport.base.factors import factor
from pyport.base.models.design import Training
from pyport.base.models.families import Binomial, Family
from pyport.base.models.formula import values
from pyport.base.models.formula.values import Matrix
from pyport.base.models.irls import Problem
from pyport.semantics.types import Bools, Floats
from pyport.validation.arrays import magnitude

# R warns of a count of successes that is further than this from a whole number.
_WHOLE = 1e-3


def _check_rows(name: str, numbers: Floats, is_valid: Bools, bound: str, of: Training) -> None:
    if not is_valid.all():
        row = int(is_valid.argmin())
        [label] = of.frame.labels[[row]].tolist()
        raise ValueError(f"{name} must be {bound}, but row {label!r} holds {numbers[row]:g}.")


def _check_finite(name: str, numbers: Floats, training: Training) -> None:
    if not math.isfinite(magnitude(numbers)):
        _check_rows(name, numbers, np.isfinite(numbers), "finite", training)


def check_predictors(training: Training) -> None:
    """Check the design, the weights and the offset."""
    if not math.isfinite(magnitude(training.X)):
        for name, column in zip(training.names, training.X.T, strict=True):
            _check_finite(name, column, training)
    _, _, weights, offset = training.frame
    if offset is not None:
        _check_finite("offset", offset, training)
    if weights is not None:
        is_valid = np.isfinite(weights) & (weights >= 0)
        _check_rows("weights", weights, is_valid, "finite and at least 0", training)
        if not weights.any():
            raise ValueError("weights must not all be 0.")


def numeric_response(training: Training) -> Floats:
    """Return a copy of the response."""
    response = training.response
    if isinstance(response, Matrix) and len(response.names) > 1:
        raise NotImplementedError(
            f"The response must be one column, not {len(response.names)}, unless it holds a "
            f"binomial model's successes and failures."
        )
    y = values.numbers(response, "The response").copy()
    _check_finite("The response", y, training)
    return y


def glm_problem(training: Training, family: Family) -> Problem:
    check_predictors(training)
    n = len(training.X)
    _, _, weights, offset = training.frame
    weights = np.ones(n) if weights is None else weights
    offset = np.zeros(n) if offset is None else offset
    response = training.response
    if not isinstance(family, Binomial):
        problem = Problem(training.X, numeric_response(training), weights, offset)
    elif isinstance(response, Matrix) and len(response.names) == 2:
        y, trials = _share_of_successes(response.columns, training)
        problem = Problem(training.X, y, weights * trials, offset, trials)
    else:
        y = np.where(weights == 0, 0, _binary_response(training))
        problem = Problem(training.X, y, weights, offset)
    name = f"The response of a {family.name} model"
    _check_rows(name, problem.y, family.supports(problem.y), family.support, training)
    return problem


def _binary_response(training: Training) -> Floats:
    """A factor's first level is a failure, and every other a success."""
    response = training.response
    if not values.has_labels(response):
        return numeric_response(training)
    # The first level among the rows that are used.
    coded: pd.Categorical = factor(values.vector(response))
    return (coded.codes > 0).astype(float)


def _share_of_successes(counts: Floats, training: Training) -> tuple[Floats, Floats]:
    for name, column in zip(("The successes", "The failures"), counts.T, strict=True):
        is_valid = np.isfinite(column) & (column >= 0)
        _check_rows(name, column, is_valid, "finite and at least 0", training)
    trials = counts.sum(axis=1)
    return counts[:, 0] / np.where(trials == 0, 1, trials), trials


def warn_of_fractions(problem: Problem, family: Family) -> None:
    """Proportions without their numbers of trials give standard errors that mean little."""
    if type(family) is not Binomial:
        return
    successes = problem.y * (problem.weights if problem.trials is None else problem.trials)
    if (np.abs(successes - np.round(successes)) > _WHOLE).any():
        warnings.warn(
            "The numbers of successes are not all whole; give the numbers of trials as weights.",
            stacklevel=3,
        )
