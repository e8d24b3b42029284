"""ISLR, chapter 5: the bootstrap

The standard error of a portfolio's minimum-variance weight, and of regression coefficients.
"""

import functools
from pprint import pprint

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm

from pyport import cran, datasets, plots
from pyport.base import cov, lm_coef, sample, set_seed, var
from pyport.semantics.types import Floats, Ints

portfolio, auto = datasets.portfolio(), datasets.auto()


def alpha(data: pd.DataFrame, index: Ints) -> float:
    X, Y = data.X.to_numpy()[index], data.Y.to_numpy()[index]
    return float((var(Y) - cov(X, Y)) / (var(X) + var(Y) - 2 * cov(X, Y)))


def powers(data: pd.DataFrame, degree: int) -> Floats:
    return np.vander(data.horsepower, degree + 1, increasing=True)


def coefficients(data: pd.DataFrame, index: Ints, degree: int) -> Floats:
    return lm_coef(powers(data, degree)[index], data.mpg.to_numpy()[index])


values: dict[str, object] = {}
set_seed(1)
values["weight on one resample"] = alpha(portfolio, sample(range(100), replace=True))
set_seed(1)
b = cran.boot(portfolio, alpha, 1000)
print(b)
values["weight: original, bias, std. error"] = np.r_[b.t0, b.bias, b.stderr]
values["weight: 95% BCa interval"] = cran.boot_ci(b, type="bca").bca
plots.bootstrap(b).set(xlabel="Minimum-variance weight")

set_seed(1)
values["line on two resamples"] = np.array(
    [coefficients(auto, sample(range(392), replace=True), 1) for _ in range(2)]
)
for degree in (1, 2):
    set_seed(1)
    b = cran.boot(auto, functools.partial(coefficients, degree=degree), 1000)
    values[f"degree {degree}: coefficients"] = b.t0
    values[f"degree {degree}: bootstrap errors"] = b.stderr
    values[f"degree {degree}: formula errors"] = (
        sm.OLS(auto.mpg.to_numpy(), powers(auto, degree)).fit().bse
    )

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
