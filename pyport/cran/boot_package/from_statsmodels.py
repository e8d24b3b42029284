"""A fitted statsmodels formula model, as the model that R's `glm` would have fitted."""

import functools
import re
import warnings
from collections import ChainMap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import factor
from pyport.base.models.families import Binomial, Family, Gaussian, Poisson
from pyport.base.models.formula.reach import is_fixed_predictor, is_row_by_row
from pyport.base.models.irls import Problem, fit_glm
from pyport.base.models.splines import bs
from pyport.cran.boot_package.refits import (
    FoldDesign,
    RefittableModel,
    Rows,
    check_row_counts,
    check_same_columns,
)
from pyport.cran.boot_package.terms import check_remembered, r_counterpart
from pyport.semantics.types import Bools, Floats

_FAMILIES: dict[str, type[Family]] = {
    "Gaussian": Gaussian,
    "Binomial": Binomial,
    "Poisson": Poisson,
}
# statsmodels has each link under two spellings, so these are in lower case.
_LINKS = {
    "identity": "identity", "log": "log", "logit": "logit", "probit": "probit",
    "cauchy": "cauchit", "cloglog": "cloglog", "sqrt": "sqrt", "inversepower": "inverse",
    "inverse_power": "inverse",
}  # fmt: skip
_NEUTRAL = {"offset": 0, "exposure": 0, "freq_weights": 1, "var_weights": 1, "n_trials": 1}


def from_statsmodels(fit: Any, data: pd.DataFrame, names: Mapping[str, Any]) -> RefittableModel:
    """`names` resolves the variables and functions of the formula that are not in `data`."""
    _check_supported(fit)
    model = fit.model
    family = _family(model)
    formula = _FormulaEngine(model, names)
    response, design = formula.matrices(data)
    check_row_counts(len(data), len(design), len(model.endog))
    check_same_columns(
        np.column_stack([response.iloc[:, 0], design]),
        np.column_stack([model.endog, model.exog]),
        [response.columns[0], *model.exog_names],
    )
    X = np.asarray(design, float)
    _check_plain_fit(fit, Problem.unweighted(X, np.asarray(model.endog, float)), family)
    problem = Problem.unweighted(X, _as_r_codes_it(response, data))
    factors = formula.factors(design, data)
    if formula.is_patsy:
        check_remembered(factors, formula.names)
    has_fixed_response = all(
        is_row_by_row(r_counterpart(code, formula.names))
        for code in formula.factors(response, data)
    )
    has_fixed_design = all(
        is_fixed_predictor(r_counterpart(code, formula.names), _is_main_effect(code, design))
        for code in factors
    )
    if has_fixed_response and has_fixed_design:
        return RefittableModel(problem, family, relearn=None)
    y = problem.y if has_fixed_response else None
    return RefittableModel(problem, family, functools.partial(formula.relearn, data, y))


def _is_main_effect(code: str, design: pd.DataFrame) -> bool:
    is_in_interaction = any(code in column and ":" in column for column in design.columns)
    return "Intercept" in design.columns and not is_in_interaction


def _check_supported(fit: Any) -> None:
    from statsmodels.genmod.generalized_linear_model import GLM
    from statsmodels.regression.linear_model import OLS

    model: Any = getattr(fit, "model", None)
    if type(model) not in (OLS, GLM) or not isinstance(getattr(model, "formula", None), str):
        raise NotImplementedError(
            f"glmfit must be a fit of base.lm or base.glm, or a fitted formula model from "
            f"statsmodels' ols or glm, not {type(model or fit).__name__}."
        )
    for option, neutral in _NEUTRAL.items():
        value = getattr(model, option, None)
        if value is not None and np.any(value != neutral):
            raise NotImplementedError(f"cv_glm does not support a model with {option}.")
    if "Regularized" in type(fit).__name__ or hasattr(fit, "regularized"):
        raise NotImplementedError("cv_glm does not support a model from fit_regularized.")
    if hasattr(fit, "constraints"):
        raise NotImplementedError("cv_glm does not support a model from fit_constrained.")


def _family(model: Any) -> Family:
    if not hasattr(model, "family"):
        return Gaussian()
    name = type(model.family).__name__
    link = type(model.family.link).__name__
    if name not in _FAMILIES:
        raise NotImplementedError(f"cv_glm does not support the family {name}.")
    if link.lower() not in _LINKS:
        raise NotImplementedError(f"cv_glm does not support the link {link}.")
    return _FAMILIES[name](_LINKS[link.lower()])


class _FormulaEngine:
    """Evaluates a model's formula with the engine that statsmodels used: patsy or formulaic."""

    def __init__(self, model: Any, names: Mapping[str, Any]) -> None:
        self._text = model.formula
        # statsmodels 0.14 calls it `design_info`.
        spec = getattr(model.data, "model_spec", None) or model.data.design_info
        self.is_patsy = hasattr(spec, "factor_infos")
        # patsy keeps what each name meant at the time of the fit.
        factors = spec.factor_infos.values() if self.is_patsy else []
        remembered = [info.state["eval_env"].namespace for info in factors]
        self.names: Mapping[str, Any] = ChainMap({"bs": bs}, *remembered, dict(names))

    def matrices(self, data: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the response and the design, learning whatever the formula learns from `data`."""
        import formulaic
        import patsy

        try:
            if self.is_patsy:
                environment = patsy.EvalEnvironment([self.names])
                return patsy.dmatrices(self._text, data, environment, return_type="dataframe")  # type: ignore[no-any-return]
            matrices = formulaic.model_matrix(self._text, data, context=self.names)
        except (patsy.PatsyError, formulaic.errors.FormulaicError) as error:
            cause = str(error).splitlines()[0]
            raise ValueError(
                f"The formula must work on data and on each fold of it, but: {cause}"
            ) from error
        return matrices.lhs, matrices.rhs

    def factors(self, matrix: Any, data: pd.DataFrame) -> list[str]:
        """Return the Python expressions in a matrix's terms, other than plain columns."""
        if self.is_patsy:
            codes = [each.code for each in matrix.design_info.factor_infos]
        else:
            codes = [each.expr for term in matrix.model_spec.terms for each in term.factors]
        return [code for code in codes if code not in data.columns]

    def relearn(self, data: pd.DataFrame, y: Floats | None, left_out: Bools) -> FoldDesign:
        """`y` is the response, or None if that too must be learnt from the training rows."""
        response, training = self.matrices(data[~left_out])
        if len(response) != np.count_nonzero(~left_out):
            raise ValueError("The formula must give no missing values on a fold, but it does.")
        held_out = self._design_like(training, data[left_out])
        everywhere = self._design_like(training, data)
        training_y = _as_r_codes_it(response, data[~left_out]) if y is None else y[~left_out]
        problem = Problem.unweighted(np.asarray(training, float), training_y)
        return FoldDesign(problem, Rows(held_out), Rows(everywhere))

    def _design_like(self, training: Any, data: pd.DataFrame) -> Floats:
        import formulaic
        import patsy

        try:
            if self.is_patsy:
                [design] = patsy.build_design_matrices([training.design_info], data, "raise")
            else:
                with warnings.catch_warnings():
                    warnings.simplefilter("error", formulaic.errors.DataMismatchWarning)
                    spec = training.model_spec
                    design = spec.get_model_matrix(data, context=self.names, na_action="raise")
        except (patsy.PatsyError, formulaic.errors.DataMismatchWarning) as error:
            cause = str(error).splitlines()[0]
            raise ValueError(
                f"The formula must work on rows that it has not learnt from, but: {cause}"
            ) from error
        return np.asarray(design, float)


def _check_plain_fit(fit: Any, problem: Problem, family: Family) -> None:
    """Refuse coefficients that fit worse than ours, as those of any restricted fit do."""

    def deviance_of(result: Any) -> float:
        mu = family.link.mean(problem.X @ np.asarray(result.params))
        return family.deviance(problem.y, mu, problem.weights)

    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        ours = fit_glm(problem, family)
        best = ours.estimate.deviance
        deviance = deviance_of(fit)
        null_mu = np.full_like(problem.y, problem.y.mean())
        tolerance = 1e-6 * family.deviance(problem.y, null_mu, problem.weights)
        if not deviance > best + tolerance:
            return
        # statsmodels' plain fit also falls short where columns differ vastly in size, as raw
        # powers do. The model is still the one that R fits.
        is_plain = abs(deviance - deviance_of(_plain_fit(fit.model))) <= tolerance
    if not is_plain:
        raise NotImplementedError(
            f"glmfit must come from a plain, converged fit(), not fit_regularized or "
            f"fit_constrained, but its deviance is {deviance:.7g} where {best:.7g} is possible."
        )
    # Rounding error would decide which folds drop the column, in R as well.
    for column, name in enumerate(fit.model.exog_names):
        if column not in ours.last_step.kept:
            raise ValueError(
                f"glmfit's column {name!r} is too nearly a combination of the others to be "
                f"fitted; centre the variable, or use poly without raw=True."
            )


def _plain_fit(model: Any) -> Any:
    """Fit a new model, since fitting changes the one that it is called on."""
    if hasattr(model, "family"):
        return type(model)(model.endog, model.exog, family=model.family).fit()
    return type(model)(model.endog, model.exog).fit()


def _as_r_codes_it(response: pd.DataFrame, data: pd.DataFrame) -> Floats:
    """statsmodels models a factor's first level. R models its second."""
    indicators = np.asarray(response, float)
    if indicators.shape[1] == 1:
        return indicators[:, 0]
    parts = [re.fullmatch(r"(.*?)\[(?:T\.)?(.*)\]", name) for name in response.columns]
    if not all(parts):  # Successes and failures, of one trial each.
        return indicators[:, 0]
    variable = parts[0][1]  # type: ignore[index]
    level_of_row = indicators.argmax(axis=1)
    for name in data.columns:
        if variable in (name, f"C({name})", f"Q('{name}')", f'Q("{name}")'):
            level_of_row = factor(data[name]).codes
    return np.asarray(level_of_row, float)
