"""How well predictions do, as caret's `postResample` measures it, and the mean over resamples."""

import numpy as np
import pandas as pd

from pyport import base
from pyport.cran.caret_package.confusion_statistics import agreement
from pyport.semantics.long_double.sums import average
from pyport.semantics.missing import NA
from pyport.semantics.types import Factor, Floats

# The first is the default.
CLASS_METRICS = ["Accuracy", "Kappa"]
NUMBER_METRICS = ["RMSE", "Rsquared", "MAE"]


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
