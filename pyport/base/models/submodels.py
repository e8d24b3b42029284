"""What the terms of a model each contribute to its fit."""

import math
from typing import NamedTuple

import numpy as np

from pyport.base.linalg import least_squares
from pyport.base.models.design import Design
from pyport.base.models.fits import Fit
from pyport.base.models.formula_edits import TermKey, term_labels
from pyport.base.models.generalized import Glm
from pyport.base.models.irls import fit_glm
from pyport.semantics.types import Bools, Floats, Ints

INTERCEPT = -1


class Submodel(NamedTuple):
    rank: int
    deviance: float


class TermSquares(NamedTuple):
    """What a term adds to those before it in a linear model."""

    label: str
    df: int
    sum_sq: float


def labels_of(fit: Fit) -> dict[TermKey, str]:
    return term_labels(fit._training.design.terms)


def column_terms(design: Design) -> Ints:
    """Return the place of each column's term, as R's `assign` does, but from 0."""
    widths = [math.prod(map(design._width, term)) for term in design._coded_terms()]
    return np.repeat(np.arange(INTERCEPT, len(widths)), [design.terms.has_intercept, *widths])


def fit_columns(fit: Fit, X: Floats, is_used: Bools) -> Submodel:
    """Fit the response of `fit` to some columns of a design for the same rows."""
    model = fit._specification()
    problem = model.problem._replace(X=X[:, is_used], trials=None)
    if isinstance(fit, Glm):
        result = fit_glm(problem, model.family, model.control._replace(start=None))
        return Submodel(len(result.last_step.kept), result.estimate.deviance)
    target = problem.y - problem.offset
    solution = least_squares(problem.X, target, weights=problem.weights)
    residuals = target - problem.X @ solution.zero_filled()
    return Submodel(len(solution.kept), float(problem.weights @ np.square(residuals)))


def effects(fit: Fit) -> Floats:
    """Return the response's coordinates along the columns, once those are made orthonormal."""
    solution = fit._solution
    return solution.triangle @ solution.coefficients[solution.kept]


def sequential_squares(fit: Fit) -> list[TermSquares]:
    """A term that adds no column of its own is left out."""
    owners = column_terms(fit._training.design)[fit._solution.kept]
    squares = np.square(effects(fit))
    return [
        TermSquares(label, int(np.sum(owners == place)), float(squares[owners == place].sum()))
        for place, label in enumerate(labels_of(fit).values())
        if place in owners
    ]
