"""`car::vif`."""

import math
import warnings

import numpy as np
import pandas as pd

from pyport.base.models.fits import Fit
from pyport.base.models.submodels import column_terms, labels_of
from pyport.semantics.types import Floats
from pyport.validation.frames import labelled_matrix
from pyport.validation.options import refuse_unsupported


def vif(mod: Fit, type: str = "terms") -> "pd.Series[float] | pd.DataFrame":
    """Measure how collinearity inflates the variance of each term, as R's `car::vif` does.

    Parameters
    ----------
    mod : Lm or Glm
        The result of `base.lm` or `base.glm`, with at least two terms.
    type : {"terms"}
        R's "predictor" is refused.

    Returns
    -------
    Series or DataFrame
        The factor of each term. If a term has several columns, as a factor or a polynomial may,
        it is a table with the columns "GVIF", "Df" and "GVIF^(1/(2*Df))".

    Notes
    -----
    The generalized factor is that of Fox and Monette (1992), Journal of the American Statistical
    Association 87.

    Examples
    --------
    >>> cran.vif(base.lm("mpg ~ horsepower + weight + year", datasets.auto())).round(3)
    horsepower    4.386
    weight        4.009
    year          1.225
    dtype: float64
    """
    refuse_unsupported("vif", {"type": type}, {"type": "terms"})
    if not isinstance(mod, Fit):
        raise TypeError(f"mod must come from lm() or glm(), not be a {mod.__class__.__name__}.")
    design = mod._training.design
    labels = list(labels_of(mod).values())
    if len(labels) < 2:
        raise ValueError(f"mod must have at least 2 terms, not {len(labels)}.")
    aliased = mod.coefficients.isna()
    if aliased.any():
        raise ValueError(f"mod must have no aliased coefficient, but has {aliased.idxmax()!r}.")
    if not design.terms.has_intercept:
        warnings.warn("mod has no intercept, so the factors may mean little.", stacklevel=2)

    first = int(design.terms.has_intercept)
    covariances = mod._unscaled_covariances()[first:, first:]
    # Below the intercept's row, the triangle is a root of the inverse of those.
    root = mod._solution.triangle[first:, first:]
    df = np.bincount(column_terms(design)[first:])
    blocks = [slice(end - width, end) for width, end in zip(df, df.cumsum(), strict=True)]
    factors = np.array([_inflation(covariances[each, each], root[:, each]) for each in blocks])
    if (df == 1).all():
        return pd.Series(factors, labels)
    table = np.column_stack([factors, df, factors ** (1 / (2 * df))])
    return labelled_matrix(table, labels, ["GVIF", "Df", "GVIF^(1/(2*Df))"])


def _inflation(covariances: Floats, columns: Floats) -> float:
    """Compare a term's covariances with those that it would have as the only term."""
    logs = [np.linalg.slogdet(each).logabsdet for each in (covariances, columns.T @ columns)]
    return math.exp(sum(logs))
