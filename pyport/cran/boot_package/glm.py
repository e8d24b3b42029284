"""A fitted statsmodels formula model, and its refits in the manner of R's `glm`."""

import re
import sys
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import lm_coef
from pyport.base.arguments import Array, Floats
from pyport.engines.folds import require_full_rank

# R's defaults. Stopping where R stops gives R's digits, even when the fit has not converged.
_EPSILON, _ITERATIONS = 1e-8, 25
_STARTS = {
    "Gaussian": lambda y: y,
    "Binomial": lambda y: (y + 0.5) / 2,
    "Poisson": lambda y: y + 0.1,
}
_ROW_BY_ROW = {
    "I", "C", "Q", "Treatment", "abs", "exp", "log", "log10", "log1p", "log2", "power", "sqrt",
    "square", "sin", "cos",
}  # fmt: skip
# With an intercept and no interaction, these span the same space whichever rows they learn from.
_SAME_SPAN = {"poly", "scale", "center", "standardize"}


class Model:
    """What `cv_glm` needs of a fit. `names` resolves the functions that its formula calls."""

    def __init__(self, fit: Any, data: pd.DataFrame, names: Mapping[str, Any]) -> None:
        from statsmodels.genmod import families
        from statsmodels.genmod.generalized_linear_model import GLM
        from statsmodels.regression.linear_model import OLS

        model: Any = getattr(fit, "model", None)
        if type(model) not in (OLS, GLM) or not isinstance(getattr(model, "formula", None), str):
            raise NotImplementedError(
                f"glmfit must be a fitted formula model from statsmodels' ols or glm, "
                f"not {type(model or fit).__name__}."
            )
        self.family = getattr(model, "family", families.Gaussian())
        if (family := type(self.family).__name__) not in _STARTS:
            raise NotImplementedError(f"cv_glm does not support the family {family}.")
        for option in ("offset", "exposure", "freq_weights", "var_weights", "n_trials"):
            neutral = 0 if option in ("offset", "exposure") else 1
            if getattr(model, option, None) is not None and np.any(
                getattr(model, option) != neutral
            ):
                raise NotImplementedError(f"cv_glm does not support a model with {option}.")
        if "Regularized" in type(fit).__name__:
            raise NotImplementedError("cv_glm does not support a model from fit_regularized.")
        _require_fitted_to(model, data)
        self._model, self._data, self._names = model, data, names
        self.y: Floats = np.asarray(model.endog, float)
        self._estimable = ~np.isnan(lm_coef(model.exog, self.y, tolerance=_EPSILON / 1000))
        self.X: Floats = model.exog[:, self._estimable]
        self.has_fixed_design = _has_fixed_design(model.formula, model.exog_names)
        self.is_linear = family == "Gaussian" and type(self.family.link) is families.links.Identity

    def fitted(self) -> Floats:
        return self._predict(self.X, self._coefficients(self.X, self.y))

    def predictions_without(self, left_out: Array, fold: int) -> tuple[Floats, Floats]:
        """The predictions for the rows left out, and for all rows, of the fit to the others."""
        if not self.has_fixed_design:
            return self._through_formula(left_out, fold)
        require_full_rank(self.X[~left_out], fold)
        everywhere = self._predict(self.X, self._coefficients(self.X[~left_out], self.y[~left_out]))
        return everywhere[left_out], everywhere

    def _through_formula(self, left_out: Array, fold: int) -> tuple[Floats, Floats]:
        """As in R, knots, centres and the like are learnt from the training rows alone."""
        from statsmodels.regression.linear_model import OLS, RegressionResults

        formula = "response__ ~" + self._model.formula.split("~", 1)[1]
        training = self._data.assign(response__=self.y)[~left_out]
        design = OLS.from_formula(formula, training, eval_env=dict(self._names))
        is_whole = design.exog.shape[1] == len(self._estimable)
        X = design.exog[:, self._estimable] if is_whole else np.zeros_like(self.X)
        require_full_rank(X, fold)
        coefficients = np.zeros(len(self._estimable))
        coefficients[self._estimable] = self._coefficients(X, self.y[~left_out])
        linear, inverse = RegressionResults(design, coefficients).predict, self.family.link.inverse
        return inverse(np.asarray(linear(self._data[left_out]))), inverse(
            np.asarray(linear(self._data))
        )

    def _predict(self, X: Floats, coefficients: Floats) -> Floats:
        return self.family.link.inverse(X @ coefficients)  # type: ignore[no-any-return]

    def _coefficients(self, X: Floats, y: Floats) -> Floats:
        """Iteratively reweighted least squares."""
        family, link = self.family, self.family.link
        mu = _STARTS[type(family).__name__](y)
        eta, deviance = link(mu), family.deviance(y, mu)
        for _ in range(_ITERATIONS):
            slope = np.maximum(np.abs(link.inverse_deriv(eta)), sys.float_info.epsilon) * np.sign(
                link.deriv(mu)
            )
            weights = np.abs(slope) / np.sqrt(family.variance(mu))
            working = (eta + (y - mu) / slope) * weights
            coefficients = np.nan_to_num(
                lm_coef(X * weights[:, None], working, tolerance=_EPSILON / 1000)
            )
            eta = X @ coefficients
            mu = link.inverse(eta)
            previous, deviance = deviance, family.deviance(y, mu)
            if self.is_linear or abs(deviance - previous) < _EPSILON * (abs(deviance) + 0.1):
                return coefficients
        warnings.warn(
            f"A fit did not converge in {_ITERATIONS} iterations.", RuntimeWarning, stacklevel=2
        )
        return coefficients


def _require_fitted_to(model: Any, data: pd.DataFrame) -> None:
    if len(model.endog) != len(data):
        raise ValueError(
            f"data must be the {len(model.endog)} rows that glmfit used, not {len(data)}; "
            f"drop incomplete rows first."
        )
    if data is not (frame := model.data.frame) and len(frame) == len(data):
        for name in data.columns.intersection(pd.DataFrame(frame).columns):
            if str(name) in model.formula and not np.array_equal(data[name], frame[name]):
                raise ValueError(
                    f"data must be what glmfit was fitted to, but column {name!r} differs."
                )


def _has_fixed_design(formula: str, columns: list[str]) -> bool:
    """Whether rows of the full design give the same fits as a design built from those rows."""
    calls = set(re.findall(r"([\w.]+)\s*\(", re.sub(r"\b(np|numpy)\.", "", formula)))
    learning = [column for column in columns if re.search("|".join(_SAME_SPAN), column)]
    is_plain = "Intercept" in columns and all(
        column.split("(")[0] in _SAME_SPAN and ":" not in column for column in learning
    )
    return calls <= _ROW_BY_ROW | (_SAME_SPAN if is_plain else set())
