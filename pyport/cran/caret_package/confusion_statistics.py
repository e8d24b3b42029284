"""The statistics of a table that has predicted classes in its rows and true ones in its columns."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pyport.base.summaries import sum
from pyport.semantics.missing import NA
from pyport.semantics.types import Array, Floats

_TAIL = (1 - 0.95) / 2
# R's `binom.test` takes a count this close to a whole number for one.
_FUZZ = 1e-7


class OverallStatistics(NamedTuple):
    accuracy: Floats
    kappa: Floats


def agreement(counts: Array) -> OverallStatistics:
    """Measure the table in the last two axes, or each table of a stack."""
    total = counts.sum(axis=(-2, -1))
    with np.errstate(invalid="ignore", divide="ignore"):
        accuracy = np.trace(counts, axis1=-2, axis2=-1) / total
        predicted_shares = counts.sum(axis=-1) / total[..., None]
        true_shares = counts.sum(axis=-2) / total[..., None]
        chance = sum(predicted_shares * true_shares, axis=-1)
        return OverallStatistics(accuracy, (accuracy - chance) / (1 - chance))


def overall(counts: Floats) -> "pd.Series[float]":
    accuracy, kappa = agreement(counts)
    test = _test_accuracy(counts)
    return pd.Series(
        {
            "Accuracy": accuracy,
            "Kappa": kappa,
            "AccuracyLower": test.lower,
            "AccuracyUpper": test.upper,
            "AccuracyNull": test.null,
            "AccuracyPValue": test.p_value,
            "McnemarPValue": _mcnemar_p_value(counts),
        }
    )


class _BinomialTest(NamedTuple):
    lower: float
    upper: float
    null: float
    p_value: float


def _test_accuracy(counts: Floats) -> _BinomialTest:
    """Give Clopper and Pearson's interval, and test against always naming the largest class."""
    from scipy.special import betainc, betaincinv

    right = round(counts.trace())
    total = round(counts.sum())
    if max(abs(right - counts.trace()), abs(total - counts.sum())) > _FUZZ:
        return _BinomialTest(NA, NA, NA, NA)
    wrong = total - right
    null = counts.sum(axis=0).max() / counts.sum()
    lower = betaincinv(right, wrong + 1, _TAIL) if right else 0.0
    upper = betaincinv(right + 1, wrong, 1 - _TAIL) if wrong else 1.0
    p_value = betainc(right, wrong + 1, null) if right else 1.0
    return _BinomialTest(lower, upper, null, p_value)


def _mcnemar_p_value(counts: Floats) -> float:
    """Test whether each mistake is as common as its opposite. It is NaN if a pair has neither."""
    from scipy.special import chdtrc

    pairs = np.triu_indices(len(counts), 1)
    gaps = np.abs(counts - counts.T)[pairs]
    if len(counts) == 2 and gaps.any():
        gaps -= 1  # The correction for continuity.
    with np.errstate(invalid="ignore"):
        statistic = sum(gaps * gaps / (counts + counts.T)[pairs])
    return float(chdtrc(len(gaps), statistic))


def by_class(counts: Floats, prevalence: Floats | None) -> pd.DataFrame:
    """Return a row for each class, taken as positive against all the others."""
    total = counts.sum()
    hits = counts.diagonal()
    predicted = counts.sum(axis=1)
    true = counts.sum(axis=0)
    if prevalence is None:
        prevalence = true / total
    sensitivity = _share(hits, true)
    specificity = _share(total - true - (predicted - hits), total - true)
    precision = _share(hits, predicted)
    true_positive = sensitivity * prevalence
    false_negative = (1 - sensitivity) * prevalence
    true_negative = specificity * (1 - prevalence)
    false_positive = (1 - specificity) * (1 - prevalence)
    with np.errstate(invalid="ignore"):
        return pd.DataFrame(
            {
                "Sensitivity": sensitivity,
                "Specificity": specificity,
                "Pos Pred Value": true_positive / (true_positive + false_positive),
                "Neg Pred Value": true_negative / (false_negative + true_negative),
                "Precision": precision,
                "Recall": sensitivity,
                "F1": 2 * precision * sensitivity / (precision + sensitivity),
                "Prevalence": prevalence,
                "Detection Rate": hits / total,
                "Detection Prevalence": predicted / total,
                "Balanced Accuracy": (sensitivity + specificity) / 2,
            }
        )


def _share(part: Floats, whole: Floats) -> Floats:
    shares = np.full(len(part), NA)
    np.divide(part, whole, out=shares, where=whole > 0)
    return shares
