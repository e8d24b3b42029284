"""How well predictions do, as caret's `postResample` measures it, and the mean over resamples."""

import numpy as np
import pandas as pd

from pyport import base
from pyport.cran.caret_package.confusion_statistics import agreement
from pyport.cran.caret_package.predictors import level_codes
from pyport.cran.caret_package.strata import is_numeric
from pyport.semantics.factors import codes_and_levels
from pyport.semantics.long_double.sums import average
from pyport.semantics.missing import NA
from pyport.semantics.types import Data, Factor, Floats
from pyport.validation.arrays import as_numeric, as_vector, check_length

# The first is the default.
CLASS_METRICS = ["Accuracy", "Kappa"]
NUMBER_METRICS = ["RMSE", "Rsquared", "MAE"]


def post_resample(pred: Data, obs: Data) -> "pd.Series[float]":
    """Score predictions, as `caret::postResample` does.

    Parameters
    ----------
    pred : array_like of shape (n,)
        The predictions. Missing ones are left out.
    obs : array_like of shape (n,)
        The outcomes: numbers, or else classes.

    Returns
    -------
    Series
        "RMSE", "Rsquared" and "MAE" for numbers, or "Accuracy" and "Kappa" for classes.
        "Rsquared" is a squared correlation, unlike scikit-learn's `r2_score`.

    Notes
    -----
    Unlike R's, it takes classes as text or logicals, and refuses a prediction that is not among
    their levels.

    Examples
    --------
    >>> cran.post_resample([1, 2, 5], [2, 2, 4]).round(4)
    RMSE        0.8165
    Rsquared    0.9423
    MAE         0.6667
    dtype: float64
    """
    outcomes = as_vector("obs", obs)
    observed: Floats | Factor
    if is_numeric(outcomes):
        observed = as_numeric("obs", outcomes)
        predicted = as_vector("pred", as_numeric("pred", pred))
    else:
        codes, levels = codes_and_levels(outcomes)
        observed = pd.Categorical.from_codes(codes, levels)
        predicted = level_codes("pred", as_vector("pred", pred), levels)
    check_length("pred", predicted, len(observed), "obs")
    is_known = ~pd.isna(observed)
    row = score(predicted[None, is_known], observed[is_known])[0]
    scores = pd.Series(row, metrics_for(observed))
    if "RMSE" in scores and not is_known[~np.isnan(predicted)].all():
        # Of the three, R's correlation alone passes over a missing outcome.
        scores = pd.Series([NA, scores["Rsquared"], NA], NUMBER_METRICS)
    return scores


def metrics_for(y: Floats | Factor) -> list[str]:
    return CLASS_METRICS if isinstance(y, pd.Categorical) else NUMBER_METRICS


def score(predicted: Floats, observed: Floats | Factor) -> Floats:
    """Return the metrics of each row of `predicted`. NaN there stands for a fit that failed."""
    known = np.flatnonzero(~np.isnan(predicted).any(axis=0))
    if not len(known):
        return np.full((len(predicted), len(metrics_for(observed))), NA)
    predicted = predicted.take(known, axis=1)
    observed = observed[known]
    if isinstance(observed, pd.Categorical):
        scores = _score_classes(predicted, observed)
    else:
        scores = _score_numbers(predicted, observed)
    return np.where(np.isnan(scores), NA, scores)


def _score_classes(predicted: Floats, observed: Factor) -> Floats:
    levels = len(observed.categories)
    tables = np.arange(len(predicted))[:, None]
    cells = (tables * levels + predicted.astype(np.int64)) * levels + observed.codes
    counts = np.bincount(cells.ravel(), minlength=len(predicted) * levels * levels)
    return np.column_stack(agreement(counts.reshape(-1, levels, levels)))


def _score_numbers(predicted: Floats, observed: Floats) -> Floats:
    errors = predicted - observed
    root_mean_square = np.sqrt(base.mean(errors * errors, axis=-1))
    correlations = np.ravel(base.cor(predicted.T, observed, use="pairwise.complete.obs"))
    both_vary = (np.ptp(predicted, axis=1) > 0) & (np.ptp(observed) > 0)
    r_squared = np.where(both_vary, correlations * correlations, NA)
    return np.column_stack([root_mean_square, r_squared, base.mean(np.abs(errors), axis=-1)])


def summarise(scores: Floats) -> tuple[Floats, Floats]:
    """Return the means and standard deviations along the first axis, without missing scores."""
    means = np.empty(scores.shape[1:])
    deviations = np.empty(scores.shape[1:])
    for place in np.ndindex(means.shape):
        values = scores[:, *place]
        values = values[~np.isnan(values)]
        # These last bits decide between candidates that are level on paper.
        means[place] = average(values, is_refined=False)
        deviations[place] = base.sd(values)
    return means, deviations
