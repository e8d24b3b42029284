"""How much each row weighs on a fit. As in R, rows of weight 0 are left out."""

from typing import Literal

import numpy as np

from pyport.base.models.fits import Fit, Numbers, check_fit
from pyport.base.models.generalized import Glm
from pyport.base.models.linear import Lm
from pyport.validation.scalars import match_choice

# A leverage this near to 1 is 1 but for rounding.
_ROUNDING = 1e-13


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
    check_fit(model)
    problem = model._specification().problem
    weights = model.weights.to_numpy() if isinstance(model, Glm) else problem.weights
    basis, _ = np.linalg.qr(problem.X[:, model._solution.kept] * np.sqrt(weights)[:, None])
    leverages = np.square(basis).sum(axis=1)
    leverages[leverages > 1 - _ROUNDING] = 1
    return model._by_row(leverages)[problem.weights > 0]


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
    room = _room(hatvalues(model))
    choices = ["deviance", "pearson"] if isinstance(model, Glm) else ["sd.1", "predictive"]
    kind = match_choice("type", choices[0] if type is None else type, choices)
    residuals = _residuals(model, "pearson" if kind == "pearson" else "deviance")
    if kind == "predictive":
        return residuals / room
    return _finite(residuals / (model._dispersion * room) ** 0.5)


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
    leverages = hatvalues(model)
    room = _room(leverages)
    residuals = _residuals(model, "deviance")
    pearson = _residuals(model, "pearson")
    sizes = (residuals**2 + leverages * pearson**2 / room) ** 0.5
    deleted = sizes.where(residuals >= 0, -sizes)
    if isinstance(model, Glm) and not model.family.has_dispersion:
        return deleted
    if model.df_residual <= 1:
        # Without the row, nothing is left to estimate the dispersion from.
        return deleted * np.nan
    squares = residuals**2
    dispersions = (squares.sum() - squares / room) / (model.df_residual - 1)
    return _finite(deleted / dispersions**0.5)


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
    leverages = hatvalues(model)
    errors = _residuals(model, "pearson") / _room(leverages)
    return _finite(errors**2 * leverages / (model._dispersion * model.rank))


def _residuals(model: Fit, kind: Literal["deviance", "pearson"]) -> Numbers:
    """For an `lm` the two kinds are one."""
    weights = model._specification().problem.weights
    if isinstance(model, Glm):
        return model.resid(kind)[weights > 0]
    assert isinstance(model, Lm)
    return (model.residuals * np.sqrt(weights))[weights > 0]


def _room(leverages: Numbers) -> Numbers:
    """Return the share of a row's variance that is left to its residual, unless none is."""
    return (1 - leverages).where(leverages < 1)


def _finite(numbers: Numbers) -> Numbers:
    return numbers.where(np.isfinite(numbers))
