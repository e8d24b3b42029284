"""R's `glm`."""

import functools
import math
import sys
import warnings
from collections.abc import Callable, Mapping
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from pyport.base.models import printing
from pyport.base.models.design import ModelArguments, Table, Training, as_r_matrix, learn
from pyport.base.models.families import Binomial, Family, Poisson, Response
from pyport.base.models.family_functions import as_family
from pyport.base.models.fits import Coefficients, Fit, Numbers, Prediction, Specification, by_row
from pyport.base.models.frame import Column
from pyport.base.models.irls import Control, fit_glm
from pyport.base.models.options import check_options
from pyport.base.models.problems import glm_problem, warn_of_fractions
from pyport.base.models.profiles import profile_intervals
from pyport.base.models.summaries import GlmSummary, coefficient_table
from pyport.semantics.missing import NA
from pyport.semantics.numbers import format_signif
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_finite_vector
from pyport.validation.scalars import as_integer, as_number, check_choice

Scale = Literal["link", "response"]
# A fitted mean this near to the edge of its range has been held back from reaching it.
_EDGE = 10 * sys.float_info.epsilon


def glm(
    formula: str,
    family: str | Family | Callable[[], Family] = "gaussian",
    data: Table | None = None,
    weights: Column = None,
    subset: Column = None,
    *,
    start: Data | None = None,
    offset: Column = None,
    contrasts: Mapping[str, str] | None = None,
    epsilon: float = 1e-8,
    maxit: int = 25,
    **options: object,
) -> "Glm":
    """Fit a generalized linear model, as R's `glm` does. It starts and stops where R does.

    Parameters
    ----------
    formula : str
        R's formula. A binomial response is a factor, whose first level is failure; a logical; a
        proportion, with the trials as `weights`; or `cbind(successes, failures)`.
    family : str or Family, default "gaussian"
        "gaussian", "binomial", "poisson", "Gamma", "inverse.gaussian", "quasibinomial" or
        "quasipoisson"; or a family with a link, such as `base.binomial(link="probit")`.
    data : DataFrame of n rows, or dict
        The variables. Rows with a missing value in one that the formula names are dropped.
    weights, subset, offset, contrasts : optional
        As for `lm`.
    start : array_like of shape (coefficients,), optional
        The coefficients from which to start.
    epsilon : float, default 1e-8
        The iteration stops when the deviance changes by less than this share.
    maxit : int, default 25
        It stops anyway, with a warning, after this many steps.
    **options
        R's other options, which are refused unless they are at their defaults.

    Returns
    -------
    Glm
        The fit.

    Notes
    -----
    Unlike R's, it finds variables only in `data`, and takes a binomial response of text for the
    factor that it would make.

    Examples
    --------
    >>> fit = base.glm("Direction ~ Lag1 + Lag2", "binomial", datasets.smarket())
    >>> fit.predict({"Lag1": [1.2, 1.5], "Lag2": [1.1, -0.8]}, type="response").round(4).tolist()
    [0.4849, 0.5006]
    """
    check_options("glm", options)
    distribution = as_family(family)
    if data is None:
        raise TypeError("glm() needs data, since a formula finds its variables nowhere else.")
    if not as_number("epsilon", epsilon) > 0:
        raise ValueError(f"epsilon must be above 0, not {epsilon}.")
    control = Control(epsilon, as_integer("maxit", maxit, 1))
    recipe = ModelArguments(formula, subset, weights, offset, contrasts)
    training = learn(recipe, data)
    if start is not None:
        control = control._replace(start=_as_start(start, training.names))
    fit = Glm(recipe, data, training, distribution, control)
    warn_of_fractions(fit._problem, distribution)
    _warn_of_edges(fit._result.estimate.mu, distribution)
    return fit


def _as_start(start: Data, names: tuple[str, ...]) -> Floats:
    coefficients = as_finite_vector("start", start)
    if len(coefficients) != len(names):
        raise ValueError(
            f"start must have a value for each of the {len(names)} coefficients, "
            f"not {len(coefficients)}."
        )
    return coefficients.copy()


def _warn_of_edges(mu: Floats, family: Family) -> None:
    if type(family) is Binomial and (mu.min() < _EDGE or mu.max() > 1 - _EDGE):
        warnings.warn("Some fitted probabilities are all but 0 or 1.", RuntimeWarning, stacklevel=3)
    if type(family) is Poisson and mu.min() < _EDGE:
        warnings.warn("Some fitted rates are all but 0.", RuntimeWarning, stacklevel=3)


class Glm(Fit):
    """The result of `glm`. It prints as R's does.

    Attributes
    ----------
    coefficients : Series
        The estimates, under R's names. That of a column that depends on earlier ones is NA.
    fitted_values, linear_predictors, y, prior_weights : Series
        For each row that was used: its mean, the link of that, its response and its weight.
    residuals, weights : Series
        The working residuals and weights, as in R's `fit$residuals`. R's `residuals(fit)` gives
        other ones, and is `resid()` here.
    deviance, null_deviance, aic : float
        The measures of fit in R's list.
    log_lik, bic : float
        What R's `logLik` and `BIC` give.
    rank, df_residual, df_null, nobs, iter : int
        The numbers of estimates, of degrees of freedom, of rows that count, and of iterations.
    converged : bool
        Whether the deviance settled.
    formula, family : str, Family
        The model.

    Examples
    --------
    >>> fit = base.glm("cylinders ~ weight", "poisson", datasets.auto())
    >>> round(fit.deviance, 3), fit.iter
    (40.731, 4)
    """

    def __init__(
        self,
        recipe: ModelArguments,
        data: Table,
        training: Training,
        family: Family,
        control: Control,
    ) -> None:
        self.family = family
        self._control = control
        self._problem = glm_problem(training, family)
        self._result = fit_glm(self._problem, family, control)
        # A step that was shortened did not end where its regression did.
        step = self._result.last_step
        reached = np.asarray(self._result.estimate.coefficients)
        estimates = np.where(np.isnan(step.coefficients), NA, reached)
        super().__init__(recipe, data, training, step._replace(coefficients=estimates))

    def _refit(self, **changes: Any) -> "Glm":
        own = {"family": self.family, **self._control._asdict()}
        return glm(**self._arguments() | own | changes)

    @property
    def fitted_values(self) -> Numbers:
        return self._by_row(self._result.estimate.mu)

    @property
    def linear_predictors(self) -> Numbers:
        return self._by_row(self._result.estimate.eta)

    @property
    def y(self) -> Numbers:
        return self._by_row(self._problem.y)

    @property
    def prior_weights(self) -> Numbers:
        return self._by_row(self._problem.weights)

    @property
    def weights(self) -> Numbers:
        return self._by_row(self._result.working_weights)

    @property
    def residuals(self) -> Numbers:
        return self.resid("working")

    @property
    def deviance(self) -> float:
        return self._result.estimate.deviance

    @property
    def iter(self) -> int:
        return self._result.iterations if self._training.names else 0

    @property
    def converged(self) -> bool:
        return self._result.converged

    @property
    def nobs(self) -> int:
        return int(np.count_nonzero(self._problem.weights))

    @property
    def df_null(self) -> int:
        return self.nobs - self._training.design.terms.has_intercept

    @functools.cached_property
    @np.errstate(all="ignore")
    def null_deviance(self) -> float:
        problem = self._problem
        if not self._training.design.terms.has_intercept:
            mu = self.family.link.mean(problem.offset)
        elif self._training.frame.offset is None:
            mu = np.full(len(problem.y), np.average(problem.y, weights=problem.weights))
        else:
            null = problem._replace(X=problem.X[:, :1])
            control = self._control._replace(start=None)
            mu = fit_glm(null, self.family, control, self._result.estimate.mu).estimate.mu
        return self.family.deviance(problem.y, mu, problem.weights)

    @functools.cached_property
    @np.errstate(all="ignore")
    def log_lik(self) -> float:
        _, y, weights, _, trials = self._problem
        outcome = Response(y, self._result.estimate.mu, weights, trials, self.deviance)
        return self.family.log_likelihood(outcome)

    @property
    def bic(self) -> float:
        # Here R counts the rows of weight 0 too.
        return math.log(len(self._problem.y)) * self._parameters - 2 * self.log_lik

    @property
    def _parameters(self) -> int:
        return self.rank + self.family.has_dispersion

    @functools.cached_property
    def _dispersion(self) -> float:
        if not self.family.has_dispersion:
            return 1.0
        if not self.df_residual:
            return math.nan
        squares = np.square(self.residuals.to_numpy())
        return float(self._result.working_weights @ squares) / self.df_residual

    def _specification(self) -> Specification:
        names = self._training.names
        return Specification(self._recipe, names, self._problem, self.family, self._control)

    def __repr__(self) -> str:
        deviances = [format_signif(x, 4) for x in (self.null_deviance, self.deviance, self.aic)]
        lines = [
            f"Call:  {printing.call('glm', self._recipe, self.family)}",
            "",
            printing.coefficients(self.coefficients),
            "",
            f"Degrees of Freedom: {self.df_null} Total (i.e. Null);  {self.df_residual} Residual",
            *printing.omissions(self._training.omitted),
            f"Null Deviance:     {deviances[0]}",
            f"Residual Deviance: {deviances[1]}    AIC: {deviances[2]}",
        ]
        return "\n".join(lines)

    def resid(
        self, type: Literal["deviance", "pearson", "working", "response"] = "deviance"
    ) -> Numbers:
        """Give a residual for each row that was used, as R's `resid` and `residuals` do.

        Parameters
        ----------
        type : {"deviance", "pearson", "working", "response"}
            The kind of residual.

        Returns
        -------
        Series
            The residuals, under the rows' labels.
        """
        check_choice("type", type, ["deviance", "pearson", "working", "response"])
        _, y, weights, *_ = self._problem
        _, eta, mu, _ = self._result.estimate
        residuals = y - mu
        if type == "deviance":
            shares = weights * self.family.unit_deviance(y, mu) * (self.df_residual > 0)
            residuals = np.copysign(np.sqrt(np.maximum(shares, 0)), residuals)
        elif type == "pearson":
            residuals *= np.sqrt(weights / self.family.variance(mu))
        elif type == "working":
            residuals /= self.family.link.slope(eta)
        return self._by_row(residuals)

    @overload
    def predict(
        self, newdata: Table | None = ..., type: Scale = ..., se_fit: Literal[False] = ...
    ) -> Numbers: ...
    @overload
    def predict(
        self, newdata: Table | None = ..., type: Scale = ..., *, se_fit: Literal[True]
    ) -> Prediction: ...
    def predict(
        self, newdata: Table | None = None, type: Scale = "link", se_fit: bool = False
    ) -> "Numbers | Prediction":
        """Predict the linear predictor or the mean, as R's `predict.glm` does.

        Parameters
        ----------
        newdata : DataFrame of m rows, or dict, optional
            The rows to predict for, by default those of the fit. One with a missing value gets NA.
        type : {"link", "response"}
            The scale. As in R, the default gives log odds and not probabilities.
        se_fit : bool, default False
            Whether to give standard errors too.

        Returns
        -------
        Series of shape (m,), or Prediction
            The predictions, under the row labels of `newdata`.
        """
        check_choice("type", type, ["link", "response"])
        rows = self._rows(newdata)
        eta = self._linear_predictor(rows)
        link = self.family.link
        with np.errstate(all="ignore"):
            centres = eta if type == "link" else np.where(np.isnan(eta), eta, link.mean(eta))
            if not se_fit:
                return by_row(centres, rows.labels)
            errors = np.sqrt(self._dispersion * self._leverages(rows.X))
            if type == "response":
                errors *= np.abs(link.slope(eta))
        return Prediction(
            by_row(centres, rows.labels),
            by_row(errors, rows.labels),
            self.df_residual,
            math.sqrt(self._dispersion),
        )

    def confint(self, parm: Coefficients = None, level: float = 0.95) -> pd.DataFrame:
        """Give intervals by profiling the likelihood. See `base.confint`."""
        return profile_intervals(self, self._places_of(parm), level)

    def summary(self) -> GlmSummary:
        """Test the coefficients and measure the fit, as R's `summary` does."""
        estimates = self.coefficients
        df = self.df_residual if self.family.has_dispersion else None
        table = coefficient_table(estimates, self.vcov(), df)
        unscaled = self._unscaled_covariances()
        return GlmSummary(
            call=printing.call("glm", self._recipe, self.family),
            family=self.family,
            deviance=self.deviance,
            aic=self.aic,
            df_residual=self.df_residual,
            null_deviance=self.null_deviance,
            df_null=self.df_null,
            iter=self.iter,
            deviance_resid=self.resid(),
            coefficients=table,
            aliased=estimates.isna(),
            dispersion=self._dispersion,
            df=(self.rank, self.df_residual, len(estimates)),
            cov_unscaled=as_r_matrix(unscaled, table.index, table.index),
            cov_scaled=as_r_matrix(self._dispersion * unscaled, table.index, table.index),
            omitted=self._training.omitted,
        )
