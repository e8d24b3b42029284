"""The adjustment of p-values for multiple tests. statsmodels' has neither R's `n` nor NA."""

from typing import Any, overload

import numpy as np
import pandas as pd

from pyport.base.inference.samples import as_sample
from pyport.semantics.types import Data, Floats
from pyport.validation.scalars import as_integer, match_choice

_METHODS = "holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none"


@overload
def p_adjust(p: "pd.Series[Any]", method: str = ..., n: int | None = ...) -> "pd.Series[Any]": ...
@overload
def p_adjust(p: Data, method: str = ..., n: int | None = ...) -> Floats: ...
def p_adjust(p: Data, method: str = "holm", n: int | None = None) -> "Floats | pd.Series[Any]":
    """Adjust p-values for the number of tests, as R's `p.adjust` does.

    Parameters
    ----------
    p : array_like
        The p-values. A missing one stays missing, and does not count as a test.
    method : {"holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none"}
    n : int, optional
        The number of tests, if there were more than `p` holds.

    Returns
    -------
    ndarray or Series
        A Series keeps its labels.

    Examples
    --------
    >>> from pyport import base
    >>> base.p_adjust([0.01, 0.04, 0.03], "BH")
    array([0.03, 0.04, 0.04])
    """
    method = match_choice("method", method, _METHODS)
    adjusted = as_sample("p", p).copy()
    is_outside = (adjusted < 0) | (adjusted > 1)
    if is_outside.any():
        row = is_outside.argmax()
        raise ValueError(f"p must be from 0 to 1, but row {row} holds {adjusted[row]}.")
    present = np.flatnonzero(~np.isnan(adjusted))
    n = len(present) if n is None else as_integer("n", n, len(present))
    ascending = present[np.argsort(adjusted[present])]
    adjusted[ascending] = np.minimum(_adjust_sorted(adjusted[ascending], method, n), 1)
    if isinstance(p, pd.Series):
        return pd.Series(adjusted, p.index, name=p.name)
    return adjusted


def _adjust_sorted(p: Floats, method: str, n: int) -> Floats:
    ranks = np.arange(1, len(p) + 1)
    match method:
        case "bonferroni":
            return n * p
        case "holm":
            return np.maximum.accumulate((n + 1 - ranks) * p)
        case "hochberg":
            return _step_up((n + 1 - ranks) * p)
        case "BH" | "fdr":
            return _step_up(n / ranks * p)
        case "BY":
            return _step_up(np.sum(1 / np.arange(1, n + 1)) * n / ranks * p)
        case "hommel":
            return _hommel(np.append(p, np.ones(n - len(p))))[: len(p)]
    return p


def _step_up(bounds: Floats) -> Floats:
    return np.minimum.accumulate(bounds[::-1])[::-1]


def _hommel(p: Floats) -> Floats:
    """Take the largest p-value of Simes' test over the sets that hold each test (Wright, 1992)."""
    adjusted = p.copy()
    for size in range(2, len(p) + 1):
        # Of one size, the set that is hardest to reject has the largest of the other p-values.
        simes = np.min(size * p[-size:] / np.arange(1, size + 1))
        others = np.min(size * p[1 - size :] / np.arange(2, size + 1))
        adjusted[:-size] = np.maximum(adjusted[:-size], np.minimum(size * p[:-size], others))
        adjusted[-size:] = np.maximum(adjusted[-size:], simes)
    return adjusted
