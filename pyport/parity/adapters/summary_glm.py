"""The summary of a generalized linear model."""

from typing import Any

import numpy as np

from pyport.parity.adapters import coefficients
from pyport.parity.adapters.adapter import Adapter, Parts, as_model, has, pick
from pyport.parity.values.rvalue import RValue
from pyport.parity.values.wrappers import Noted


def aic(r: RValue) -> Parts:
    """A quasi-likelihood has none."""
    return {name: part for name, part in pick("aic")(r).items() if not part.missing.all()}


def _printed(r: RValue) -> Parts:
    deviances = pick("null.deviance", "df.null", "deviance", "df.residual")
    parts = pick("coefficients", "dispersion")(r) | deviances(r)
    return parts | coefficients.omitted_rows(r) | aic(r) | pick("iter")(r)


def of_pyport(summary: Any) -> dict[str, Any]:
    names = "dispersion", "null_deviance", "df_null", "deviance", "aic", "iter"
    return coefficients.of_pyport_summary(summary) | {x: getattr(summary, x) for x in names}


def _read_pyport(summary: Any) -> Noted:
    return as_model(of_pyport(summary) | {"omitted": summary.omitted})


def _null_model(fit: Any, deviance: float) -> dict[str, Any]:
    """statsmodels' null model always has an intercept, and R's only if the fit has one."""
    if not (fit.model.exog == 1).all(axis=0).any():
        return {}
    return {"null.deviance": deviance, "df.null": fit.df_resid + fit.df_model}


def of_statsmodels_glm(fit: Any) -> dict[str, Any]:
    """The count of iterations is left out, since statsmodels stops by another rule."""
    from statsmodels.genmod import families

    parts = {"dispersion": fit.scale, "deviance": fit.deviance}
    # R counts an estimated dispersion as a parameter, and takes binomial weights for trials.
    is_binomial = isinstance(fit.family, families.Binomial) and (fit.model.var_weights == 1).all()
    if is_binomial or isinstance(fit.family, families.Poisson):
        parts["aic"] = fit.aic
    return parts | _null_model(fit, fit.null_deviance)


def of_statsmodels_discrete(fit: Any, family: Any) -> dict[str, Any]:
    model = fit.model
    y = model.endog
    parts = {"dispersion": 1, "deviance": family.deviance(y, fit.predict()), "aic": fit.aic}
    if any(getattr(model, name, None) is not None for name in ("offset", "exposure")):
        return parts
    return parts | _null_model(fit, family.deviance(y, np.full(len(y), y.mean())))


def of_statsmodels_least_squares(fit: Any) -> dict[str, Any]:
    return {"dispersion": fit.scale, "deviance": fit.ssr} | _null_model(fit, fit.centered_tss)


SUMMARY_GLM = Adapter(
    classes=("summary.glm",),
    printed=_printed,
    further=coefficients.of_r_summary,
    accepts=has("coefficients", "aliased"),
    sources={"omitted": ("na.action",)},
    essential=coefficients.COLUMNS,
    readers={"pyport.base.models.summaries.GlmSummary": _read_pyport},
)
