"""The results of statsmodels and SciPy, under the names that R gives their parts."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.parity.values.converters import register_converter
from pyport.parity.values.wrappers import Noted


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
