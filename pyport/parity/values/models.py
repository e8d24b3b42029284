"""The results of statsmodels, SciPy and pyport, under the names that R gives their parts."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from pyport.parity.values.converters import register_converter
from pyport.parity.values.wrappers import Noted
from pyport.validation.missing import NA


def _as_model(parts: dict[str, Any]) -> Noted:
    return Noted(parts, {"is_model": True})


def _regression(fit: Any) -> Noted:
    """Describe a fit as `estimates_of` in portable.R describes R's."""
    import statsmodels.api as sm

    # For these, `fittedvalues` is the linear predictor.
    is_discrete = isinstance(fit.model, (sm.Logit, sm.Probit, sm.Poisson))
    fitted = fit.fittedvalues
    if is_discrete:
        fitted = fit.predict()
        if isinstance(fit.fittedvalues, pd.Series):
            fitted = pd.Series(fitted, fit.fittedvalues.index)
    return _as_model(
        {
            "coefficients": fit.params,
            "std.errors": fit.bse,
            "statistics": fit.tvalues,
            "p.values": fit.pvalues,
            "fitted.values": fitted,
            "df.residual": fit.df_resid,
        }
    )


def _summary_parts(summary: Any) -> dict[str, Any]:
    """The table leaves out aliased coefficients, which count as NA here."""
    table = np.full((len(summary.aliased), 4), NA)
    table[~summary.aliased.to_numpy()] = summary.coefficients
    names = ["coefficients", "std.errors", "statistics", "p.values"]
    parts: dict[str, Any] = {"df.residual": summary.df[1]}
    for name, column in zip(names, table.T, strict=True):
        parts[name] = pd.Series(column, summary.aliased.index)
    return parts


def _own_summary(summary: Any) -> Noted:
    return _as_model(_summary_parts(summary))


def _own_fit(fit: Any) -> Noted:
    # The user has not asked for this summary, so its warnings are not theirs.
    with warnings.catch_warnings(action="ignore"):
        parts = _summary_parts(fit.summary())
    return _as_model(parts | {"fitted.values": fit.fitted_values})


def _knn_model(model: Any) -> Noted:
    return _as_model({"k": model.k, "x": model._sample.x.values, "y": model._sample.y})


def scipy_test(result: Any) -> Noted | None:
    """Describe the result of one of SciPy's tests, which share no public base class."""
    if not type(result).__module__.startswith("scipy.stats") or not hasattr(result, "pvalue"):
        return None
    parts = {"p.value": result.pvalue}
    # What `linregress` tests is its correlation.
    statistic = getattr(result, "statistic", getattr(result, "rvalue", None))
    if statistic is not None:
        parts["statistic"] = statistic
    degrees = getattr(result, "df", getattr(result, "dof", None))
    if degrees is not None:
        parts["parameter"] = np.asarray(degrees, float)
    return _as_model(parts)


for _wrapper in (
    "statsmodels.regression.linear_model.RegressionResultsWrapper",
    "statsmodels.regression.linear_model.RegressionResults",
    "statsmodels.genmod.generalized_linear_model.GLMResults",
):
    register_converter(_wrapper, _regression)
register_converter("pyport.base.models.fits.Fit", _own_fit)
register_converter("pyport.cran.caret_package.knn_learner.KnnModel", _knn_model)
register_converter("pyport.base.models.summaries.LmSummary", _own_summary)
register_converter("pyport.base.models.summaries.GlmSummary", _own_summary)
