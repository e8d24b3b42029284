"""Cohen's kappa for any number of classes."""

import functools
import operator
from typing import Any

import numpy as np

from pyport.base import round, sum
from pyport.shared import inputs


def calc_kappa(tab: Any) -> float:
    """Cohen's kappa of a confusion table, rounded to 3 places as R rounds.

    Unlike `Calc_Kappa`, it takes any number of classes, and aligns a data frame's rows and columns
    by label. It is NaN when chance alone would agree every time.
    """
    counts, _ = inputs.confusion(tab)
    total = sum(counts)
    with np.errstate(invalid="ignore", divide="ignore"):
        by_class = (sum(counts, axis=-1) / total) * (sum(counts.T, axis=-1) / total)
        chance = functools.reduce(operator.add, by_class)
        return float(round((sum(counts.diagonal()) / total - chance) / (1 - chance), 3))
