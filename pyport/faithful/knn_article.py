"""The kNN article's functions: a check of the arguments, and then R's statements one for one."""

import numpy as np
import pandas as pd

from pyport.base import NA, mean, order, round, sum, without
from pyport.engines.results import CountKResult
from pyport.faithful.guards import check_count_k, check_k_fold, check_two_by_two
from pyport.semantics.types import Data, Floats
from pyport.validation.plane import as_coordinates


def calc_ed(x: Data, y: Data, p: Data, q: Data) -> float | Floats:
    """Measure the straight-line distance from (x, y) to (p, q), as R's `Calc_ED` does.

    Parameters
    ----------
    x, y, p, q : float or array_like
        The coordinates. Those that are arrays must have one shape.

    Returns
    -------
    float or ndarray
        One distance, or one for each element.

    Notes
    -----
    R's `^2` multiplies, and Python's `**2` can differ from that in the last bit.

    Examples
    --------
    >>> print(pyport.calc_ed(0, 0, 3, 4))
    5.0
    """
    x, y, p, q = as_coordinates(x, y, p, q)
    return np.sqrt((x - p) * (x - p) + (y - q) * (y - q))


def count_k(df: pd.DataFrame, p: float, q: float, k: int) -> CountKResult:
    """Find the k rows nearest to (p, q) and their vote, as R's `CountK` does.

    Parameters
    ----------
    df : DataFrame
        The points in columns x1 and x2, and their labels, 0 or 1, in column y.
    p, q : float
        The point to classify.
    k : int
        How many neighbours vote.

    Returns
    -------
    CountKResult
        The neighbours in `.df` and their vote in `.result`. An even split gives 1.

    Notes
    -----
    Unlike R's, it replaces a column `ED` that `df` already has.

    Examples
    --------
    >>> faithful.count_k(datasets.knn_article(), -3.5, -0.75, 3).result
    1
    """
    df, p, q, k = check_count_k(df, p, q, k)
    d_vec = np.full(len(df), NA)
    for i in range(len(df)):
        d_vec[i] = calc_ed(df.x1.iloc[i], df.x2.iloc[i], p, q)
    df = df.assign(ED=d_vec)
    df = df.iloc[order(df.ED)]
    df = df.iloc[:k]
    return CountKResult(df=df, result=1 if mean(df.y.to_numpy()) >= 0.5 else 0)


@np.errstate(invalid="ignore", divide="ignore")
def calc_kappa(tab: Data) -> float:
    """Compute Cohen's kappa of a 2 x 2 table to 3 places, as R's `Calc_Kappa` does.

    Parameters
    ----------
    tab : array_like of shape (2, 2)
        The counts, with the same classes in the same order along both sides.

    Returns
    -------
    float
        Kappa, or NaN when chance alone would agree every time.

    Notes
    -----
    It refuses the other tables, which R gets wrong. `pyport.calc_kappa` takes them.

    Examples
    --------
    >>> faithful.calc_kappa([[30, 5], [8, 57]])
    0.72
    """
    tab = check_two_by_two(tab)
    p0 = sum(np.diag(tab)) / sum(tab)
    pe1 = (sum(tab[:, 1]) / sum(tab)) * (sum(tab[1, :]) / sum(tab))
    pe2 = (sum(tab[:, 0]) / sum(tab)) * (sum(tab[0, :]) / sum(tab))
    pe = pe1 + pe2
    k = (p0 - pe) / (1 - pe)
    return round(k, 3)


def k_fold(df: pd.DataFrame, k: int, index: Data) -> float:
    """Compute the error rate on one held-out fold, as R's `kFold` is meant to.

    Parameters
    ----------
    df : DataFrame
        The points in columns x1 and x2, and their labels, 0 or 1, in column y.
    k : int
        How many neighbours vote.
    index : array_like of int
        The 0-based positions of the held-out rows.

    Returns
    -------
    float
        The share of those rows that the other rows misclassify.

    Notes
    -----
    Unlike R's, the loop runs over `index`, not over all of `df`.

    Examples
    --------
    >>> round(faithful.k_fold(datasets.knn_article(), 5, range(25)), 2)
    0.12
    """
    df, k, index = check_k_fold(df, k, index)
    temp_pred = np.full(len(index), NA)
    for i in range(len(index)):
        temp_pred[i] = count_k(
            without(df, index), df.x1.iloc[index].iloc[i], df.x2.iloc[index].iloc[i], k=k
        ).result
    temp_error = 1 - mean(temp_pred == df.y.iloc[index])
    return float(temp_error)
