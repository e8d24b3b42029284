"""R's `lm`."""

import functools
import math
import warnings
from collections.abc import Mapping
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from pyport.base.linalg import least_squares
from pyport.base.models import printing
from pyport.base.models.design import ModelArguments, NewRows, Table, Training, as_r_matrix, learn
from pyport.base.models.families import Gaussian, Response
from pyport.base.models.fits import (
    Coefficients,
    Fit,
    Numbers,
    Prediction,
    Specification,
    as_level,
    by_row,
)
from pyport.base.models.formula.evaluation import Columns
from pyport.base.models.frame import Column, numeric_column
from pyport.base.models.irls import DEFAULT_CONTROL, Problem
from pyport.base.models.options import check_options
from pyport.base.models.problems import check_predictors, numeric_response
from pyport.base.models.summaries import LmSummary, coefficient_table
from pyport.semantics.numbers import format_numbers
from pyport.semantics.types import Floats
from pyport.validation.scalars import as_number, check_choice, match_choice

Interval = Literal["none", "confidence", "prediction"]
# Residuals whose variance is below this share of the fitted values' squares are rounding error.
_PERFECT = 1e-30


def lm(
    formula: str,
    data: Table,
    subset: Column = None,
    weights: Column = None,
    offset: Column = None,
    *,
    contrasts: Mapping[str, str] | None = None,
    **options: object,
) -> "Lm":
    """Fit a linear model, as R's `lm` does.

    Parameters
    ----------
    formula : str
        R's formula, such as "log(y) ~ . + poly(x, 2) * g". It is never run as Python.
    data : DataFrame of n rows, or dict
        The variables. Rows with a missing value in one that the formula names are dropped.
    subset : array_like or str, optional
        The rows to use: positions from 0, a mask of shape (n,), R's code for a mask, or a pandas
        Index of row labels.
    weights, offset : array_like of shape (n,) or str, optional
        A vector, which goes by position, or R's code in terms of the columns, such as "1 / x".
    contrasts : dict, optional
        For some factors, "contr.treatment", "contr.poly", "contr.sum", "contr.helmert" or
        "contr.SAS". By default an ordered factor gets the second, and any other the first.
    **options
        R's other options, which are refused unless they are at their defaults.

    Returns
    -------
    Lm
        The fit.

    Notes
    -----
    Unlike R's, it finds variables only in `data`, and refuses a response that is a factor or has
    several columns.

    Examples
    --------
    >>> fit = base.lm("mpg ~ horsepower + I(horsepower^2)", datasets.auto())
    >>> fit.coefficients.round(4)
    (Intercept)        56.9001
    horsepower         -0.4662
    I(horsepower^2)     0.0012
    dtype: float64
    """
    check_options("lm", options)
    recipe = ModelArguments(formula, subset, weights, offset, contrasts)
    return Lm(recipe, data, learn(recipe, data))


class Lm(Fit):
    """The result of `lm`. It prints as R's does.

    Attributes
    ----------
    coefficients : Series
        The estimates, under R's names. That of a column that depends on earlier ones is NA.
    fitted_values, residuals : Series
        A value for each row that was used, under its label.
    rank, df_residual, nobs : int
        The numbers of estimates, of residual degrees of freedom, and of rows that count.
    deviance, sigma, log_lik, aic, bic : float
        What R's `deviance`, `sigma`, `logLik`, `AIC` and `BIC` give.
    formula : str
        The formula.

    Examples
    --------
    >>> fit = base.lm("mpg ~ horsepower", datasets.auto())
    >>> fit.predict({"horsepower": [98]}, interval="prediction").round(3)
          fit     lwr     upr
    0  24.467  14.809  34.125
    """

    def __init__(self, recipe: ModelArguments, data: Table, training: Training) -> None:
        self._y = numeric_response(training)
        check_predictors(training)
        _, _, weights, offset = training.frame
        target = self._y if offset is None else self._y - offset
        solution = least_squares(training.X, target, weights=weights)
        super().__init__(recipe, data, training, solution)

    def _refit(self, **changes: Any) -> "Lm":
        return lm(**self._arguments() | changes)

    @functools.cached_property
    def _weights(self) -> Floats:
        weights = self._training.frame.weights
        return np.ones(len(self._y)) if weights is None else weights

    @functools.cached_property
    def _fitted(self) -> Floats:
        fitted = self._linear_predictor(self._rows(None))
        if self.df_residual == 0:
            return np.where(self._weights > 0, self._y, fitted)
        return fitted

    @property
    def fitted_values(self) -> Numbers:
        return self._by_row(self._fitted)

    @property
    def residuals(self) -> Numbers:
        return self._by_row(self._y - self._fitted)

    def resid(self) -> Numbers:
        """Return `residuals`, as R's `resid` does."""
        return self.residuals

    @property
    def nobs(self) -> int:
        return int(np.count_nonzero(self._weights))

    @functools.cached_property
    def deviance(self) -> float:
        return Gaussian().deviance(self._y, self._fitted, self._weights)

    @property
    def _dispersion(self) -> float:
        return self.deviance / self.df_residual if self.df_residual else math.nan

    @property
    def sigma(self) -> float:
        return math.sqrt(self._dispersion)

    @property
    def _parameters(self) -> int:
        return self.rank + 1

    @property
    def log_lik(self) -> float:
        used = self._weights > 0
        outcome = Response(
            self._y[used], self._fitted[used], self._weights[used], None, self.deviance
        )
        with np.errstate(divide="ignore"):
            return Gaussian().log_likelihood(outcome)

    def _specification(self) -> Specification:
        training = self._training
        offset = np.zeros(len(self._y)) if training.frame.offset is None else training.frame.offset
        problem = Problem(training.X, self._y, self._weights, offset)
        return Specification(self._recipe, training.names, problem, Gaussian(), DEFAULT_CONTROL)

    def __repr__(self) -> str:
        call = printing.call("lm", self._recipe)
        return f"Call:\n{call}\n\n{printing.coefficients(self.coefficients)}"

    @overload
    def predict(
        self, newdata: Table | None = ..., se_fit: Literal[False] = ..., *,
        interval: Literal["none"] = ..., level: float = ..., type: str = ..., weights: Column = ...,
    ) -> Numbers: ...  # fmt: skip
    @overload
    def predict(
        self, newdata: Table | None = ..., se_fit: Literal[False] = ..., *,
        interval: Literal["confidence", "prediction"], level: float = ..., type: str = ...,
        weights: Column = ...,
    ) -> pd.DataFrame: ...  # fmt: skip
    @overload
    def predict(
        self, newdata: Table | None = ..., *, se_fit: Literal[True], interval: Interval = ...,
        level: float = ..., type: str = ..., weights: Column = ...,
    ) -> Prediction: ...  # fmt: skip
    def predict(
        self, newdata: Table | None = None, se_fit: bool = False, *, interval: Interval = "none",
        level: float = 0.95, type: str = "response", weights: Column = None,
    ) -> "Numbers | pd.DataFrame | Prediction":  # fmt: skip
        """Predict the response, as R's `predict.lm` does.

        Parameters
        ----------
        newdata : DataFrame of m rows, or dict, optional
            The rows to predict for, by default those of the fit. One with a missing value gets NA.
        se_fit : bool, default False
            Whether to give standard errors too.
        interval : {"none", "confidence", "prediction"}
            An interval for the mean response, or for a new one.
        level : float, default 0.95
            The interval's coverage.
        type : {"response"}
            R's "terms" is not offered.
        weights : float, array_like of shape (m,) or str, optional
            The weights of the new responses, for a prediction interval. By default they are 1, or
            the fit's own without `newdata`.

        Returns
        -------
        Series of shape (m,), DataFrame of shape (m, 3), or Prediction
            The predictions, under the row labels of `newdata`. With an interval, the columns
            `fit`, `lwr` and `upr`. With `se_fit`, a `Prediction` that holds either.
        """
        check_choice("type", type, ["response"])
        check_choice("se_fit", se_fit, [False, True])
        kind = match_choice("interval", interval, ["none", "confidence", "prediction"])
        rows = self._rows(newdata)
        centres = self._linear_predictor(rows)
        if kind == "none" and not se_fit:
            return by_row(centres, rows.labels)
        variances = self._dispersion * self._leverages(rows.X)
        errors = by_row(np.sqrt(variances), rows.labels)
        fit: Numbers | pd.DataFrame = by_row(centres, rows.labels)
        with np.errstate(divide="ignore", invalid="ignore"):
            if kind == "prediction":
                variances += self._dispersion / self._new_weights(weights, newdata, rows)
            if kind != "none":
                reach = self._t_quantile(level) * np.sqrt(variances)
                ends = np.column_stack([centres, centres - reach, centres + reach])
                fit = as_r_matrix(ends, rows.labels, ["fit", "lwr", "upr"])
        return Prediction(fit, errors, self.df_residual, self.sigma) if se_fit else fit

    def _new_weights(self, weights: Column, newdata: Table | None, rows: NewRows) -> Floats | float:
        if weights is None and newdata is None:
            return self._weights
        if weights is None:
            if self._recipe.weights is not None:
                message = "The fit is weighted, but without weights each new response gets 1."
                warnings.warn(message, stacklevel=3)
            return 1
        if not isinstance(weights, str) and np.size(weights) == 1:
            weights = np.full(len(rows.X), as_number("weights", weights))
        columns = Columns("newdata", {} if newdata is None else newdata)
        given = numeric_column("weights", weights, columns, len(rows.X))
        if (given < 0).any():
            raise ValueError(f"weights must be at least 0, not {np.nanmin(given):g}.")
        return given

    def _t_quantile(self, level: float) -> float:
        """Return how many standard errors an interval reaches to either side."""
        from scipy.special import stdtrit

        return -float(stdtrit(self.df_residual, (1 - as_level("level", level)) / 2))

    def confint(self, parm: Coefficients = None, level: float = 0.95) -> pd.DataFrame:
        """Give confidence intervals for the coefficients, as R's `confint` does.

        Parameters
        ----------
        parm : str, int or a list of them, optional
            The coefficients, by name or by position from 0. The default is all.
        level : float, default 0.95
            The coverage.

        Returns
        -------
        DataFrame of shape (coefficients, 2)
            The ends, in columns such as "2.5 %" and "97.5 %".
        """
        reach = self._t_quantile(level) * np.sqrt(np.diagonal(self.vcov()))
        estimates = self._solution.coefficients
        ends = np.column_stack([estimates - reach, estimates + reach])
        tail = 50 * (1 - level)
        shares = format_numbers([tail, 100 - tail], 3, scientific=False)
        headings = [f"{share.strip()} %" for share in shares]
        places = self._places_of(parm)
        return as_r_matrix(ends[places], self.coefficients.index[places], headings)

    def summary(self) -> LmSummary:
        """Test the coefficients and measure the fit, as R's `summary` does."""
        training = self._training
        has_intercept = training.design.terms.has_intercept
        offset = training.frame.offset
        fitted = self._fitted if offset is None else self._fitted - offset
        if self._dispersion < _PERFECT * np.mean(np.square(fitted)):
            warnings.warn("The fit is all but perfect, so its summary means little.", stacklevel=2)
        if has_intercept:
            fitted = fitted - np.average(fitted, weights=self._weights)
        explained = self._weights @ np.square(fitted)
        slopes = self.rank - has_intercept
        r_squared = adj_r_squared = 0.0
        fstatistic = None
        if slopes:
            with np.errstate(divide="ignore", invalid="ignore"):
                r_squared = float(explained / (explained + self.deviance))
                inflation = np.divide(self.nobs - has_intercept, self.df_residual)
                adj_r_squared = float(1 - (1 - r_squared) * inflation)
                parts = [explained / slopes / self._dispersion, slopes, self.df_residual]
            fstatistic = pd.Series(parts, ["value", "numdf", "dendf"], float)
        estimates = self.coefficients
        table = coefficient_table(estimates, self.vcov(), self.df_residual)
        return LmSummary(
            call=printing.call("lm", self._recipe),
            residuals=self._by_row(np.sqrt(self._weights) * (self._y - self._fitted)),
            coefficients=table,
            aliased=estimates.isna(),
            sigma=self.sigma,
            df=(self.rank, self.df_residual, len(estimates)),
            r_squared=r_squared,
            adj_r_squared=adj_r_squared,
            fstatistic=fstatistic,
            cov_unscaled=as_r_matrix(self._unscaled_covariances(), table.index, table.index),
            omitted=training.omitted,
            is_weighted=bool(np.ptp(self._weights)),
        )
