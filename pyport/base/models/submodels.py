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
from pyport.base.triangles import quick_triangle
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


def fit_columns(fit: Fit, X: Floats, selections: list[Bools]) -> list[Submodel]:
    """Fit the response of `fit` to each selection of the columns of a design for the same rows."""
    if isinstance(fit, Glm):
        return [_generalized(fit, X[:, is_used]) for is_used in selections]
    problem = fit._specification().problem
    # The few rows of this triangle have the sums of squares of all the data.
    triangle = quick_triangle(X, problem.y - problem.offset, problem.weights)
    columns, response = triangle[:, :-1], triangle[:, -1]
    return [_linear(columns[:, is_used], response) for is_used in selections]


def _generalized(fit: Glm, X: Floats) -> Submodel:
    model = fit._specification()
    problem = model.problem._replace(X=X, trials=None)
    result = fit_glm(problem, model.family, model.control._replace(start=None))
    return Submodel(len(result.last_step.kept), result.estimate.deviance)


def _linear(X: Floats, y: Floats) -> Submodel:
    solution = least_squares(X, y)
    residuals = y - X @ solution.zero_filled()
    return Submodel(len(solution.kept), float(residuals @ residuals))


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
