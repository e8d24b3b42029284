"""Example 42: the time that cv_linear and cv_fast take

The faithful cv_linear refits for each fold, and the faithful cv_fast builds the n × n hat matrix.
At the top level both names are one algorithm, which does neither.
"""

import time
from pprint import pprint

import matplotlib.pyplot as plt
import numpy as np

import pyport
from pyport import faithful, plots
from pyport.base import rnorm, set_seed

set_seed(1)
n, p = 1000, 5
beta = rnorm(p + 1)
X = np.c_[np.ones(n), rnorm(n * p).reshape(n, p, order="F")]
y = X @ beta + rnorm(n)
ks = [k for k in range(10, n + 1) if n % k == 0]

values: dict[str, list[float]] = {}
_, ax = plt.subplots(layout="constrained")
for layer in (faithful, pyport):
    for function in (layer.cv_linear, layer.cv_fast):
        name, errors, seconds = f"{layer.__name__}.{function.__name__}", [], []
        function(X, y, 10)  # The first call also imports.
        for k in ks:
            start = time.perf_counter()
            errors.append(function(X, y, k))
            seconds.append(time.perf_counter() - start)
        values[name] = errors
        print(
            f"{name}: {1000 * seconds[0]:.1f} ms for 10 folds, {1000 * seconds[-1]:.1f} ms for {n}"
        )
        plots.error_curve(ks, seconds, label=name, ax=ax)
ax.set(xscale="log", yscale="log", xlabel="Number of folds", ylabel="Seconds")

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
