"""The summary of a linear model."""

from typing import Any

import numpy as np

from pyport.parity.adapters import coefficients
from pyport.parity.adapters.adapter import Adapter, Parts, as_model, doubles, has, numbers, pick
from pyport.parity.values.rvalue import RValue, fields
from pyport.parity.values.wrappers import Noted

# With more residual degrees of freedom than this, R prints the residuals' quartiles.
_MOST_LISTED = 5


def _quartiles(residuals: Any) -> RValue:
    quartiles = np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1])
    return doubles(quartiles, ["Min", "1Q", "Median", "3Q", "Max"])


def _f_p_value(value: float, numdf: float, dendf: float) -> RValue:
    from scipy import stats

    return doubles([stats.f.sf(value, numdf, dendf)])


def _printed(r: RValue) -> Parts:
    own = fields(r)
    _, df_residual, _ = numbers(own["df"])
    parts = {}
    if df_residual > _MOST_LISTED:
        parts["residual.quantiles"] = _quartiles(numbers(own["residuals"]))
    elif df_residual:
        parts["residuals"] = own["residuals"]
    parts |= pick("coefficients", "sigma")(r)
    parts["df.residual"] = doubles([df_residual])
    parts |= coefficients.omitted_rows(r)
    if has("fstatistic")(r):
        parts |= pick("r.squared", "adj.r.squared", "fstatistic")(r)
        parts["f.p.value"] = _f_p_value(*numbers(own["fstatistic"]))
    return parts


def of_pyport(summary: Any) -> dict[str, Any]:
    parts = coefficients.of_pyport_summary(summary) | {
        "residuals": summary.residuals,
        "residual.quantiles": _quartiles(summary.residuals),
        "sigma": summary.sigma,
        "r.squared": summary.r_squared,
        "adj.r.squared": summary.adj_r_squared,
    }
    if summary.fstatistic is not None:
        parts["fstatistic"] = summary.fstatistic
        parts["f.p.value"] = _f_p_value(*summary.fstatistic)
    return parts


def _read_pyport(summary: Any) -> Noted:
    return as_model(of_pyport(summary) | {"omitted": summary.omitted})


def of_statsmodels(fit: Any) -> dict[str, Any]:
    """Read what a least-squares fit has beyond its coefficients."""
    parts = {
        "residuals": fit.wresid,
        "residual.quantiles": _quartiles(fit.wresid),
        "sigma": np.sqrt(fit.scale),
        "r.squared": fit.rsquared,
        "adj.r.squared": fit.rsquared_adj,
    }
    if fit.df_model:
        parts["fstatistic"] = [float(fit.fvalue), fit.df_model, fit.df_resid]
        parts["f.p.value"] = float(fit.f_pvalue)
    return parts


SUMMARY_LM = Adapter(
    classes=("summary.lm",),
    printed=_printed,
    further=coefficients.of_r_summary,
    accepts=has("coefficients", "aliased", "residuals", "df"),
    sources={
        "residual.quantiles": ("residuals",),
        "df.residual": ("df",),
        "omitted": ("na.action",),
        "f.p.value": ("fstatistic",),
    },
    essential=coefficients.COLUMNS,
    readers={"pyport.base.models.summaries.LmSummary": _read_pyport},
)
