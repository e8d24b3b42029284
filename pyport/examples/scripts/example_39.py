"""Example 39: choosing variables by cross-validation

Two of five regressors have no effect. Leaving them out usually lowers the error; keeping them
overfits. The book sets no seed, so its numbers are of other data.
"""

from pprint import pprint

import matplotlib.pyplot as plt
import numpy as np

from pyport import cv_linear, plots
from pyport.base import rnorm, set_seed
from pyport.semantics.types import Floats

set_seed(1)
n, p, true_columns = 100, 5, [0, 3, 4, 5]


def model() -> tuple[Floats, Floats]:
    X = np.c_[np.ones(n), rnorm(n * p).reshape(n, p, order="F")]
    beta = rnorm(p + 1)
    beta[[1, 2]] = 0
    return X, beta


X, beta = model()
y = X @ beta + rnorm(n)
values: dict[str, object] = {
    "the true variables": cv_linear(X[:, true_columns], y, 10),
    "the first three variables": cv_linear(X[:, :4], y, 10),
    "all variables": cv_linear(X, y, 10),
}

X, beta = model()
responses = [X @ beta + rnorm(n) for _ in range(100)]
values["100 repeats: true"] = U = [cv_linear(X[:, true_columns], y, 10) for y in responses]
values["100 repeats: all"] = V = [cv_linear(X, y, 10) for y in responses]
_, ax = plt.subplots(layout="constrained")
ax.scatter(U, V, color=plots.COLOURS[0], s=16, label="One simulated response")
ax.axline((1, 1), slope=1, color=plots.COLOURS[1], label="Equal errors")
ax.set(xlabel="CV error with the true variables", ylabel="CV error with all variables")
ax.legend(frameon=False)

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
