"""Cohen's kappa for any number of classes."""

import numpy as np

from pyport.base import round, sum
from pyport.semantics.types import Data
from pyport.validation.confusion import as_confusion


def calc_kappa(tab: Data) -> float:
    """Compute Cohen's kappa of a confusion table to 3 places, as the article's `Calc_Kappa` does.

    Parameters
    ----------
    tab : array_like of shape (classes, classes)
        The counts, as from `base.table`, `pd.crosstab` or a `pivot` of polars.

    Returns
    -------
    float
        Kappa, or NaN when chance alone would agree every time.

    Notes
    -----
    Unlike R's, it takes any number of classes, and aligns a data frame's rows and columns by label.

    Examples
    --------
    >>> pyport.calc_kappa(base.table(["a", "a", "b", "c"], ["a", "b", "b", "c"]))
    0.636
    """
    counts = as_confusion(tab).counts
    total = sum(counts)
    with np.errstate(invalid="ignore", divide="ignore"):
        observed = sum(counts.diagonal()) / total
        row_shares = sum(counts, axis=-1) / total
        column_shares = sum(counts.T, axis=-1) / total
        # R adds these with `+`, from left to right in double.
        chance = np.cumsum(row_shares * column_shares)[-1]
        return float(round((observed - chance) / (1 - chance), 3))
