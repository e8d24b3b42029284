"""R's `update`."""

import warnings
from typing import Any, TypeVar, overload

import numpy as np
import pandas as pd

from pyport.base.models.design import learn
from pyport.base.models.fits import Fit, check_fit
from pyport.base.models.formula_edits import updated
from pyport.base.models.problems import glm_problem
from pyport.validation.options import refuse_unsupported

AnyFit = TypeVar("AnyFit", bound=Fit)


@overload
def update(object: str, formula: str) -> str: ...
@overload
def update(object: AnyFit, formula: str | None = ..., **changes: Any) -> AnyFit: ...
def update(object: Fit | str, formula: str | None = None, **changes: Any) -> Fit | str:
    """Fit a model again with some changes, or change a formula, as R's `update` does.

    Parameters
    ----------
    object : Lm, Glm, Aov or str
        The fit, or a formula.
    formula : str, optional
        The new formula, in which `.` stands for that side of the old one.
    **changes
        Other arguments of the function that made the fit, such as `data` or `subset`. None takes
        an argument away.

    Returns
    -------
    Lm, Glm, Aov or str
        The new fit, or the new formula.

    Notes
    -----
    It sees columns that were added to the fit's data frame. If the values that the fit used have
    changed, it needs `data` again, where R silently fits the new ones.

    Examples
    --------
    >>> fit = base.lm("mpg ~ weight * year", datasets.auto())
    >>> base.update(fit, "log(.) ~ . - weight:year + origin").formula
    'log(mpg) ~ weight + year + origin'
    """
    refuse_unsupported("update", changes, {"evaluate": True})
    if isinstance(object, str):
        if formula is None or changes:
            raise TypeError("update() of a formula takes a new formula and nothing else.")
        return updated(object, formula)
    check_fit(object)
    if "data" in changes:
        _check_no_vector_is_kept(object, changes)
    else:
        check_data_unchanged(object)
    if formula is not None:
        changes["formula"] = updated(object.formula, formula)
    return object._refit(**changes)


def check_data_unchanged(fit: Fit) -> None:
    """A fit only refers to its data. Models of edited data cannot be compared with it."""
    refusal = ValueError(
        "The data has changed since the model was fitted; fit it again, or give update the data."
    )
    then = fit._specification()
    try:
        with warnings.catch_warnings(action="ignore"):
            training = learn(then.recipe._replace(formula=fit.formula), fit._data)
            now = glm_problem(training, then.family)
    except ValueError as error:
        raise refusal from error
    for part in ("X", "y", "weights", "offset"):
        if not np.array_equal(getattr(then.problem, part), getattr(now, part)):
            raise refusal


def _check_no_vector_is_kept(fit: Fit, changes: dict[str, Any]) -> None:
    """R would evaluate `weights = w` in the new data, but a vector belongs to the old rows."""
    kept = fit._arguments() | dict.fromkeys(changes)
    for name in ("subset", "weights", "offset"):
        if not isinstance(kept[name], str | pd.Index | None):
            raise ValueError(
                f"{name} must be given again with new data, since the fit had it as a vector."
            )
