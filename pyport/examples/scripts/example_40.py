"""Example 40: the error against the number of folds

Ten data sets, each cross-validated with every k that divides 100. From about ten folds on, the
estimate hardly moves.
"""

from pprint import pprint

import matplotlib.pyplot as plt
import numpy as np

from pyport import cv_linear, plots
from pyport.base import rnorm, set_seed

set_seed(1)
n, p = 100, 5
ks = [k for k in range(2, n + 1) if n % k == 0]

values = {}
_, ax = plt.subplots(figsize=(8, 4.5), layout="constrained")
for j in range(1, 11):
    X = np.c_[np.ones(n), rnorm(n * p).reshape(n, p, order="F")]
    y = X @ rnorm(p + 1) + rnorm(n)
    values[f"data set {j}"] = errors = [cv_linear(X, y, k) for k in ks]
    plots.error_curve(ks, errors, label=f"Data set {j}", ax=ax)
ax.set(xscale="log", xlabel="Number of folds", ylabel="CV error")
ax.set_xticks(ks, map(str, ks))
ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
