"""r_reference/knn_article.R, one Python statement for each R statement."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.base import NA, mean, order, round, sum, without
from pyport.base.arguments import Floats, Ints
from pyport.engines.results import CountKResult
from pyport.faithful.guards import checked, two_by_two
from pyport.shared import inputs


@checked(inputs.calc_ed)
def calc_ed(x: Any, y: Any, p: Any, q: Any) -> Any:
    """The distance from (x, y) to (p, q). R's `^2` multiplies; Python's `**2` may be an ulp off."""
    return np.sqrt((x - p) * (x - p) + (y - q) * (y - q))


@checked(inputs.count_k)
def count_k(df: pd.DataFrame, p: float, q: float, k: int) -> CountKResult:
    """The k rows nearest to (p, q) and their vote. Unlike R, it replaces an old column `ED`."""
    d_vec = np.full(len(df), NA)
    for i, (x1, x2) in enumerate(zip(df["x1"], df["x2"], strict=True)):
        d_vec[i] = calc_ed(x1, x2, p, q)
    df = df.assign(ED=d_vec)
    df = df.take(order(df["ED"]))
    df = df.iloc[:k]
    return CountKResult(df=df, result=int(mean(df["y"]) >= 0.5))


@checked(two_by_two)
@np.errstate(invalid="ignore", divide="ignore")
def calc_kappa(tab: Floats) -> float:
    """Cohen's kappa to 3 places. It refuses the tables that R gets wrong: all but aligned 2 x 2."""
    p0 = sum(tab.diagonal()) / sum(tab)
    pe1 = sum(tab[1, :]) / sum(tab) * (sum(tab[:, 1]) / sum(tab))
    pe2 = sum(tab[0, :]) / sum(tab) * (sum(tab[:, 0]) / sum(tab))
    pe = pe2 + pe1
    k = (p0 - pe) / (1 - pe)
    return float(round(k, digits=3))


@checked(inputs.k_fold)
def k_fold(df: pd.DataFrame, k: int, index: Ints) -> float:
    """The error on the rows at `index`. Unlike R's, the loop runs over `index`, not over `df`."""
    temp_pred = np.full(len(index), NA)
    for i in range(len(index)):
        temp_pred[i] = count_k(
            without(df, index), df.x1.iloc[index[i]], df.x2.iloc[index[i]], k
        ).result
    temp_error = 1 - mean(df.y.iloc[index] == temp_pred)
    return float(temp_error)
