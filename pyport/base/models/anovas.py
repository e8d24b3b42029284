"""R's `anova`, of one fit or of several."""

import math
import warnings
from collections.abc import Sequence
from typing import Literal

import numpy as np

from pyport.base.models.anova_table import (
    AnovaTable,
    anova_table,
    chisq_tail,
    f_test,
    match_test,
    warn_if_dispersion_is_fixed,
)
from pyport.base.models.fits import Fit, check_fit
from pyport.base.models.formula_edits import deparse, response_label
from pyport.base.models.generalized import Glm
from pyport.base.models.submodels import (
    column_terms,
    effects,
    fit_columns,
    labels_of,
    sequential_squares,
)
from pyport.semantics.missing import NA
from pyport.semantics.types import Floats
from pyport.validation.scalars import as_number

# A residual sum of squares below this share of the fitted one is rounding error.
_PERFECT = 1e-10


def anova(
    object: Fit,
    *others: Fit,
    test: str | Literal[False] | None = None,
    scale: float = 0,
    dispersion: float | None = None,
) -> AnovaTable:
    """Test the terms of a fit in turn, or each fit against the last, as R's `anova` does.

    Parameters
    ----------
    object, *others : Lm or Glm
        One fit, or several of the same kind to the same response and rows.
    test : {"F", "Chisq", "LRT", "Cp"} or False, optional
        By default it is "Chisq" for a `glm` whose dispersion is known, and otherwise "F". False
        gives no test. One `lm` always gets "F". R's "Rao" is refused.
    scale : float, default 0
        The variance of the noise, for several `lm` fits. With 0, the largest one estimates it.
    dispersion : float, optional
        The same for `glm` fits.

    Returns
    -------
    AnovaTable
        A data frame with R's columns. Its rows are the terms, or the models, numbered from 1.

    Notes
    -----
    It refuses fits of different responses, where R warns and leaves some out.

    Examples
    --------
    >>> line = base.lm("mpg ~ horsepower", datasets.auto())
    >>> base.anova(line, base.update(line, ". ~ . + I(horsepower^2)"))["F"].round(2).tolist()
    [nan, 101.61]
    """
    fits = [object, *others]
    _check_comparable(fits)
    is_glm = isinstance(object, Glm)
    known = _known_dispersion(is_glm, scale, dispersion)
    if test:
        test = match_test("anova", test, ["F", "Chisq", "LRT", "Cp"])
    if others:
        table = _of_models(fits)
    elif isinstance(object, Glm):
        table = _of_glm_terms(object)
    else:
        return of_linear_terms(object)
    largest = min(fits, key=lambda fit: fit.df_residual)
    if test is None:
        is_estimated = largest._specification().family.has_dispersion and dispersion is None
        test = "F" if is_estimated else "Chisq"
    if test:
        _add_test(table, test, largest, known)
    return table


def _check_comparable(fits: Sequence[Fit]) -> None:
    for fit in fits:
        check_fit(fit)
    aspects = {
        "kind": ["glm" if isinstance(fit, Glm) else "lm" for fit in fits],
        "response": [_response(fit) for fit in fits],
        "number of rows": [str(len(fit._training.X)) for fit in fits],
    }
    for aspect, values in aspects.items():
        if len(set(values)) > 1:
            raise ValueError(f"The fits must have the same {aspect}, not {', '.join(values)}.")


def _known_dispersion(is_glm: bool, scale: float, dispersion: float | None) -> float | None:
    if (is_glm and scale != 0) or (not is_glm and dispersion is not None):
        raise TypeError("anova() takes scale only for lm fits, and dispersion only for glm fits.")
    name, given = ("dispersion", dispersion) if is_glm else ("scale", scale or None)
    if given is not None and as_number(name, given) <= 0:
        raise ValueError(f"{name} must be above 0, not {given}.")
    return given


def _response(fit: Fit) -> str:
    return response_label(fit._training.design.terms)


def _falls(numbers: Floats) -> Floats:
    return np.append(NA, numbers[:-1] - numbers[1:])


@np.errstate(divide="ignore", invalid="ignore")
def of_linear_terms(fit: Fit) -> AnovaTable:
    if fit.deviance < _PERFECT * np.square(effects(fit)).sum():
        warnings.warn("The fit is all but perfect, so its F tests mean little.", stacklevel=4)
    terms = sequential_squares(fit)
    df = np.array([*(term.df for term in terms), fit.df_residual], float)
    squares = np.array([*(term.sum_sq for term in terms), fit.deviance])
    statistics, p = f_test(squares, df, fit._dispersion, fit.df_residual)
    statistics[-1] = p[-1] = NA
    columns = {"Df": df, "Sum Sq": squares, "Mean Sq": squares / df}
    return anova_table(
        columns | {"F value": statistics, "Pr(>F)": p},
        [*(term.label for term in terms), "Residuals"],
        f"Analysis of Variance Table\n\nResponse: {_response(fit)}",
    )


def _of_glm_terms(fit: Glm) -> AnovaTable:
    labels = list(labels_of(fit).values())
    owners = column_terms(fit._training.design)
    models = fit_columns(fit, fit._training.X, [owners < end for end in range(1, len(labels))])
    df = np.array([fit.df_null, *(fit.nobs - model.rank for model in models)], float)
    deviances = np.array([fit.null_deviance, *(model.deviance for model in models)])
    if labels:
        df = np.append(df, fit.df_residual)
        deviances = np.append(deviances, fit.deviance)
    changes = _falls(deviances)
    changes[changes < 0] = 0
    heading = (
        f"Analysis of Deviance Table\n\nModel: {fit.family.name}, link: {fit.family.link.name}\n\n"
        f"Response: {_response(fit)}\n\nTerms added sequentially (first to last)\n\n"
    )
    columns = {"Df": _falls(df), "Deviance": changes, "Resid. Df": df, "Resid. Dev": deviances}
    return anova_table(columns, ["NULL", *labels], heading)


def _of_models(fits: Sequence[Fit]) -> AnovaTable:
    df = np.array([fit.df_residual for fit in fits], float)
    deviances = np.array([fit.deviance for fit in fits])
    if isinstance(fits[0], Glm):
        title = "Analysis of Deviance Table"
        names = ["Resid. Df", "Resid. Dev", "Df", "Deviance"]
    else:
        title = "Analysis of Variance Table"
        names = ["Res.Df", "RSS", "Df", "Sum of Sq"]
    columns = dict(zip(names, [df, deviances, _falls(df), _falls(deviances)], strict=True))
    numbers = [str(number) for number in range(1, len(fits) + 1)]
    models = [
        f"Model {number:>{len(numbers[-1])}}: {deparse(fit.formula)}"
        for number, fit in zip(numbers, fits, strict=True)
    ]
    return anova_table(columns, numbers, "\n".join([title, "", *models]))


@np.errstate(divide="ignore", invalid="ignore")
def _add_test(table: AnovaTable, test: str, largest: Fit, known: float | None) -> None:
    is_glm = isinstance(largest, Glm)
    names = ["Deviance", "Resid. Dev", "Resid. Df"] if is_glm else ["Sum of Sq", "RSS", "Res.Df"]
    df, changes, deviances, df_residual = table[["Df", *names]].to_numpy().T
    scale = largest._dispersion if known is None else known
    if test == "Cp":
        table["Cp"] = deviances + 2 * scale * (len(largest._training.X) - df_residual)
    elif test == "Chisq":
        table["Pr(>Chi)"] = chisq_tail(np.sign(df) * changes / scale, np.abs(df))
    else:
        warn_if_dispersion_is_fixed(largest)
        is_estimated = largest._specification().family.has_dispersion
        df_scale = largest.df_residual if is_estimated else math.inf
        if df_scale or not is_glm:
            table["F"], table["Pr(>F)"] = f_test(changes, df, scale, df_scale)
