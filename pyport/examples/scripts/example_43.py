"""Example 43: bootstrapping a portfolio's weight

The book's func.1 has var(X) where ISLR's minimum-variance weight has cov(X, Y), so it estimates
something else. Both are shown. The book sets no seed, so only its original value can match.
"""

from pprint import pprint

import matplotlib.pyplot as plt
import pandas as pd

from pyport import bt, datasets, plots
from pyport.base import cov, set_seed, var
from pyport.faithful import func_1
from pyport.semantics.types import Ints


def islr_weight(data: pd.DataFrame, index: Ints) -> float:
    X, Y = data.X.to_numpy()[index], data.Y.to_numpy()[index]
    return float((var(Y) - cov(X, Y)) / (var(X) + var(Y) - 2 * cov(X, Y)))


values = {}
_, panels = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
for name, statistic, ax in zip(
    ("func.1", "ISLR's weight"), (func_1, islr_weight), panels, strict=True
):
    set_seed(1)
    result = bt(datasets.portfolio(), statistic, 1000)
    values[f"{name}: original, bias, stderr"] = [result.original, result.bias, result.stderr]
    plots.bootstrap(result, ax=ax).set(xlabel=name)

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
