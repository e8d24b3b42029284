"""A generalized linear model. statsmodels' fits of every kind are read in `lm.py`."""

from typing import Any

from pyport.parity.adapters import coefficients, summary_glm
from pyport.parity.adapters.adapter import Adapter, Parts, as_model, has, pick
from pyport.parity.adapters.lm import is_fit
from pyport.parity.values.rvalue import RValue, fields
from pyport.parity.values.wrappers import Noted


def _accepts(r: RValue) -> bool:
    return is_fit(r) and has("family")(r)


def _printed(r: RValue) -> Parts:
    parts = pick("coefficients", "df.null", "df.residual")(r) | coefficients.omitted_rows(r)
    return parts | pick("null.deviance", "deviance")(r) | summary_glm.aic(r)


def _further(r: RValue) -> Parts:
    [family] = fields(fields(r)["family"])["family"].data
    is_known = family in ("binomial", "poisson") or r.inherits("negbin")
    dispersion = None if is_known else coefficients.estimated_dispersion(r)
    return coefficients.of_r_fit(r, dispersion) | pick("fitted.values")(r)


def _read_pyport(fit: Any) -> Noted:
    return as_model(summary_glm.of_pyport(fit.summary()) | {"fitted.values": fit.fitted_values})


GLM = Adapter(
    classes=("glm",),
    printed=_printed,
    further=_further,
    accepts=_accepts,
    sources={"omitted": ("na.action",)},
    essential=("coefficients",),
    readers={"pyport.base.models.generalized.Glm": _read_pyport},
)
