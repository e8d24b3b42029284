"""What R's `summary` gives for a linear and a generalized linear model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyport.base.models import printing
from pyport.base.models.design import as_r_matrix
from pyport.base.models.families import Family
from pyport.base.models.fits import Numbers
from pyport.base.quantiles import quantile
from pyport.semantics.numbers import format_numbers, format_pval, format_signif, zapsmall
from pyport.semantics.printing import format_named_vector

# With more residual degrees of freedom than this, R prints the residuals' quartiles.
_MOST_LISTED = 5


def coefficient_table(estimates: Numbers, vcov: pd.DataFrame, df: int | None) -> pd.DataFrame:
    """Test each estimate against t with `df` degrees of freedom, or else against the normal."""
    from scipy.special import ndtr, stdtr

    is_kept = estimates.notna().to_numpy()
    kept = estimates.to_numpy()[is_kept]
    errors = np.sqrt(np.diagonal(vcov)[is_kept])
    with np.errstate(divide="ignore", invalid="ignore"):
        statistics = kept / errors
    if df is None:
        letter = "z"
        tails = ndtr(-np.abs(statistics))
    else:
        letter = "t"
        tails = stdtr(df, -np.abs(statistics))
    headings = ["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"]
    cells = np.column_stack([kept, errors, statistics, 2 * tails])
    return as_r_matrix(cells, estimates.index[is_kept], headings)


@dataclass(frozen=True, eq=False, repr=False)
class LmSummary:
    """The summary of an `lm`, under R's names. It prints as R's does.

    Attributes
    ----------
    call : str
        The formula and the options.
    residuals : Series
        The residuals, times the roots of any weights.
    coefficients : DataFrame of shape (rank, 4)
        The columns "Estimate", "Std. Error", "t value" and "Pr(>|t|)", without aliased rows.
    aliased : Series of bool
        Which coefficients could not be estimated.
    sigma, r_squared, adj_r_squared : float
        The residual standard error, and the share of the variance that is explained.
    df : tuple of int
        The rank, the residual degrees of freedom, and the number of coefficients.
    fstatistic : Series or None
        "value", "numdf" and "dendf", unless there is nothing but an intercept to test.
    cov_unscaled : DataFrame of shape (rank, rank)
        The covariances of the estimates, over sigma squared.
    omitted : int
        The number of rows that were dropped for a missing value.
    is_weighted : bool
        Whether the rows' weights differ.

    Examples
    --------
    >>> summary = base.lm("mpg ~ horsepower", datasets.auto()).summary()
    >>> round(summary.r_squared, 4), round(summary.sigma, 3)
    (0.6059, 4.906)
    """

    call: str
    residuals: Numbers
    coefficients: pd.DataFrame
    aliased: "pd.Series[bool]"
    sigma: float
    df: tuple[int, int, int]
    r_squared: float
    adj_r_squared: float
    fstatistic: "Numbers | None"
    cov_unscaled: pd.DataFrame
    omitted: int
    is_weighted: bool

    def __repr__(self) -> str:
        sigma = format_signif(self.sigma, 4)
        lines = [
            "Call:",
            self.call,
            "",
            "Weighted Residuals:" if self.is_weighted else "Residuals:",
            self._residuals_text(),
            "",
            printing.coefficient_table(self.coefficients, self.aliased),
            "",
            f"Residual standard error: {sigma} on {self.df[1]} degrees of freedom",
            *printing.omissions(self.omitted),
            *self._fit_lines(),
        ]
        return "\n".join(lines)

    def _residuals_text(self) -> str:
        if self.df[1] == 0:
            return f"ALL {self.df[0]} residuals are 0: no residual degrees of freedom!"
        if self.df[1] <= _MOST_LISTED:
            return format_named_vector(self.residuals.index, self.residuals, 4, gap=1)
        quartiles = zapsmall(quantile(self.residuals), 5)
        labels = ["Min", "1Q", "Median", "3Q", "Max"]
        return format_named_vector(labels, quartiles, 4, gap=1)

    def _fit_lines(self) -> list[str]:
        from scipy.special import fdtrc

        if self.fstatistic is None:
            return []
        value, numdf, dendf = self.fstatistic
        [p] = format_pval([fdtrc(numdf, dendf, value)], 4)
        return [
            f"Multiple R-squared:  {self.r_squared:.4g},  "
            f"Adjusted R-squared:  {self.adj_r_squared:.4g}",
            f"F-statistic: {value:.4g} on {numdf:.0f} and {dendf:.0f} DF,  p-value: {p}",
        ]


@dataclass(frozen=True, eq=False, repr=False)
class GlmSummary:
    """The summary of a `glm`, under R's names. It prints as R's does.

    Attributes
    ----------
    call : str
        The formula and the options.
    family, deviance, aic, df_residual, null_deviance, df_null, iter
        Those of the fit.
    deviance_resid : Series
        The deviance residuals.
    coefficients : DataFrame of shape (rank, 4)
        The columns "Estimate", "Std. Error", "z value" and "Pr(>|z|)", without aliased rows.
        Where the dispersion is estimated, t stands for z.
    aliased : Series of bool
        Which coefficients could not be estimated.
    dispersion : float
        1 for the binomial and Poisson families, and otherwise Pearson's estimate.
    df : tuple of int
        The rank, the residual degrees of freedom, and the number of coefficients.
    cov_unscaled, cov_scaled : DataFrame of shape (rank, rank)
        The covariances of the estimates, without the dispersion and with it.
    omitted : int
        The number of rows that were dropped for a missing value.

    Examples
    --------
    >>> fit = base.glm("Direction ~ Lag1", "binomial", datasets.smarket())
    >>> fit.summary().coefficients.round(4)
                 Estimate  Std. Error  z value  Pr(>|z|)
    (Intercept)    0.0740      0.0567   1.3064    0.1914
    Lag1          -0.0702      0.0500  -1.4037    0.1604
    """

    call: str
    family: Family
    deviance: float
    aic: float
    df_residual: int
    null_deviance: float
    df_null: int
    iter: int
    deviance_resid: Numbers
    coefficients: pd.DataFrame
    aliased: "pd.Series[bool]"
    dispersion: float
    df: tuple[int, int, int]
    cov_unscaled: pd.DataFrame
    cov_scaled: pd.DataFrame
    omitted: int

    def __repr__(self) -> str:
        [dispersion] = format_numbers([self.dispersion], 7)
        null, residual = format_numbers([self.null_deviance, self.deviance], 5)
        df_null, df_residual = format_numbers([self.df_null, self.df_residual], 15)
        [aic] = format_numbers([self.aic], 5)
        lines = [
            "Call:",
            self.call,
            "",
            printing.coefficient_table(self.coefficients, self.aliased),
            "",
            f"(Dispersion parameter for {self.family.name} family taken to be {dispersion})",
            "",
            f"    Null deviance: {null}  on {df_null}  degrees of freedom",
            f"Residual deviance: {residual}  on {df_residual}  degrees of freedom",
            *printing.omissions(self.omitted),
            f"AIC: {aic}",
            "",
            f"Number of Fisher Scoring iterations: {self.iter}",
        ]
        return "\n".join(lines)
