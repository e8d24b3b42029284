"""A linear model. Python's fits are read whole, since they also stand for R's summaries."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.parity.adapters import coefficients, summary_glm, summary_lm
from pyport.parity.adapters.adapter import Adapter, Parts, as_model, has, pick
from pyport.parity.values.rvalue import RValue
from pyport.parity.values.wrappers import Noted

is_fit = has("coefficients", "residuals", "rank", "df.residual")


def _accepts(r: RValue) -> bool:
    return is_fit(r) and not r.inherits("mlm")


def _further(r: RValue) -> Parts:
    table = coefficients.of_r_fit(r, coefficients.estimated_dispersion(r))
    return table | pick("df.residual", "fitted.values")(r)


def of_pyport(fit: Any) -> dict[str, Any]:
    from pyport.base.models.linear import Lm

    # The summary of an `aov` is by term.
    summary = Lm.summary(fit)
    as_glm = {"dispersion": summary.sigma**2, "deviance": fit.deviance, "aic": fit.aic}
    return summary_lm.of_pyport(summary) | as_glm | {"fitted.values": fit.fitted_values}


def _read_statsmodels(fit: Any) -> Noted:
    import statsmodels.api as sm

    parts = coefficients.of_statsmodels(fit) | {"fitted.values": fit.fittedvalues}
    if isinstance(fit.model, sm.WLS):
        parts |= summary_lm.of_statsmodels(fit) | summary_glm.of_statsmodels_least_squares(fit)
    elif isinstance(fit.model, sm.GEE):
        return as_model(parts)
    elif isinstance(fit.model, sm.GLM):
        parts |= summary_glm.of_statsmodels_glm(fit) | {"sigma": np.sqrt(fit.scale)}
    elif isinstance(fit.model, (sm.Logit, sm.Probit, sm.Poisson)):
        is_count = isinstance(fit.model, sm.Poisson)
        family = sm.families.Poisson() if is_count else sm.families.Binomial()
        parts |= summary_glm.of_statsmodels_discrete(fit, family)
        # For these, `fittedvalues` is the linear predictor.
        parts["fitted.values"] = pd.Series(fit.predict(), getattr(fit.fittedvalues, "index", None))
    return as_model(parts)


LM = Adapter(
    classes=("lm",),
    printed=pick("coefficients"),
    further=_further,
    accepts=_accepts,
    essential=("coefficients",),
    readers={
        "pyport.base.models.linear.Lm": lambda fit: as_model(of_pyport(fit)),
        "statsmodels.regression.linear_model.RegressionResultsWrapper": _read_statsmodels,
        "statsmodels.regression.linear_model.RegressionResults": _read_statsmodels,
        "statsmodels.genmod.generalized_linear_model.GLMResults": _read_statsmodels,
    },
)
