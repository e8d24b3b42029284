"""How much each row weighs on a fit. As in R, rows of weight 0 are left out."""

import sys
from typing import Literal

import numpy as np

from pyport.base.models.fits import Fit, Numbers, check_fit
from pyport.base.models.generalized import Glm
from pyport.base.models.linear import Lm
from pyport.base.triangles import quick_triangle
from pyport.semantics.types import Floats
from pyport.validation.scalars import match_choice

# R takes a leverage this near to 1 for 1.
_ROUNDING = 10 * sys.float_info.epsilon


def hatvalues(model: Fit) -> Numbers:
    """Give the leverage of each row, as R's `hatvalues` does.

    Parameters
    ----------
    model : Lm or Glm
        The fit.

    Returns
    -------
    Series
        The diagonal of the hat matrix, under the labels of the rows whose weight is above 0.

    Examples
    --------
    >>> base.hatvalues(base.lm("y ~ x", {"x": [1, 2, 3, 6], "y": [1, 3, 2, 5]})).round(3).tolist()
    [0.536, 0.321, 0.25, 0.893]
    """
    return _by_used_row(model, _leverages(model))


@np.errstate(all="ignore")
def rstandard(model: Fit, *, type: str | None = None) -> Numbers:
    """Scale each residual to a variance of 1, as R's `rstandard` does.

    Parameters
    ----------
    model : Lm or Glm
        The fit.
    type : str, optional
        For an `lm`, "sd.1" (the default), or "predictive" for the errors of leaving one row out.
        For a `glm`, "deviance" (the default) or "pearson".

    Returns
    -------
    Series
        A value for each row, as for `hatvalues`. It is NaN where the leverage is 1.

    Examples
    --------
    >>> base.rstandard(base.lm("y ~ x", {"x": [1, 2, 3, 6], "y": [1, 3, 2, 5]})).round(3).tolist()
    [-0.526, 1.306, -0.966, 0.365]
    """
    room = _room(_leverages(model))
    choices = ["deviance", "pearson"] if isinstance(model, Glm) else ["sd.1", "predictive"]
    kind = match_choice("type", choices[0] if type is None else type, choices)
    residuals = _residuals(model, "pearson" if kind == "pearson" else "deviance")
    if kind == "predictive":
        return _by_used_row(model, residuals / room)
    return _by_used_row(model, _finite(residuals / np.sqrt(model._dispersion * room)))


@np.errstate(all="ignore")
def rstudent(model: Fit) -> Numbers:
    """Scale each residual by a fit that leaves its row out, as R's `rstudent` does.

    Parameters
    ----------
    model : Lm or Glm
        The fit. For a `glm`, the result is Williams's (1987) approximation.

    Returns
    -------
    Series
        A value for each row, as for `hatvalues`. It is NaN where the leverage is 1.

    Examples
    --------
    >>> base.rstudent(base.lm("y ~ x", {"x": [1, 2, 3, 6], "y": [1, 3, 2, 5]})).round(3).tolist()
    [-0.401, 2.405, -0.935, 0.267]
    """
    leverages = _leverages(model)
    room = _room(leverages)
    residuals = _residuals(model, "deviance")
    squares = np.square(residuals)
    pearson = _residuals(model, "pearson") if isinstance(model, Glm) else residuals
    deleted = np.copysign(np.sqrt(squares + leverages * np.square(pearson) / room), residuals)
    if isinstance(model, Glm) and not model.family.has_dispersion:
        return _by_used_row(model, deleted)
    if model.df_residual <= 1:
        # Without the row, nothing is left to estimate the dispersion from.
        return _by_used_row(model, deleted * np.nan)
    dispersions = (squares.sum() - squares / room) / (model.df_residual - 1)
    return _by_used_row(model, _finite(deleted / np.sqrt(dispersions)))


@np.errstate(all="ignore")
def cooks_distance(model: Fit) -> Numbers:
    """Measure how far the fit moves without each row, as R's `cooks.distance` does.

    Parameters
    ----------
    model : Lm or Glm
        The fit.

    Returns
    -------
    Series
        Cook's (1977) distance for each row, as for `hatvalues`. It is NaN where the leverage is 1.

    Examples
    --------
    >>> fit = base.lm("y ~ x", {"x": [1, 2, 3, 6], "y": [1, 3, 2, 5]})
    >>> base.cooks_distance(fit).round(3).tolist()
    [0.16, 0.404, 0.156, 0.556]
    """
    leverages = _leverages(model)
    errors = _residuals(model, "pearson") / _room(leverages)
    return _by_used_row(model, _finite(errors**2 * leverages / (model._dispersion * model.rank)))


def _leverages(model: Fit) -> Floats:
    check_fit(model)
    problem = model._specification().problem
    if not model.rank:
        return np.zeros(len(problem.y))
    weights = model._result.working_weights if isinstance(model, Glm) else problem.weights
    to_basis = np.zeros((problem.X.shape[1], model.rank))
    to_basis[model._solution.kept] = model._solution.inverse_triangle()
    rough = to_basis.T @ problem.X.T
    rough *= np.sqrt(weights)
    # Those rows are orthonormal only as far as the design's condition allows, so do it again.
    basis = np.linalg.inv(quick_triangle(rough[:-1].T, rough[-1])).T @ rough
    leverages: Floats = np.einsum("ij,ij->j", basis, basis)
    leverages[leverages > 1 - _ROUNDING] = 1
    return leverages


def _residuals(model: Fit, kind: Literal["deviance", "pearson"]) -> Floats:
    """For an `lm` the two kinds are one. A row of weight 0 gets 0."""
    if isinstance(model, Glm):
        return np.asarray(model.resid(kind), float)
    assert isinstance(model, Lm)
    return np.sqrt(model._weights) * (model._y - model._fitted)


def _room(leverages: Floats) -> Floats:
    """Return the share of a row's variance that is left to its residual, unless none is."""
    return np.where(leverages < 1, 1 - leverages, np.nan)


def _finite(numbers: Floats) -> Floats:
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _by_used_row(model: Fit, numbers: Floats) -> Numbers:
    is_used = model._specification().problem.weights > 0
    labelled = model._by_row(numbers)
    return labelled if is_used.all() else labelled[is_used]
