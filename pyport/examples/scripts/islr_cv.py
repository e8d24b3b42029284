"""ISLR, chapter 5: validation and cross-validation

Fuel use as a polynomial in horsepower. Every method finds a large gain from the square and little
after it.
"""

from pprint import pprint
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import statsmodels.formula.api as smf

from pyport import cran, datasets, plots
from pyport.base import mean, poly, sample, set_seed, without  # noqa: F401 - the formula calls poly

auto = datasets.auto()


def fit(degree: int, data: pd.DataFrame = auto) -> Any:
    return smf.ols(f"mpg ~ poly(horsepower, {degree})", data).fit()


values: dict[str, object] = {}
_, ax = plt.subplots(layout="constrained")
for seed in (1, 2):
    set_seed(seed)
    train = sample(range(392), 196)
    test = without(auto, train)
    errors = [mean((test.mpg - fit(d, auto.iloc[train]).predict(test)) ** 2) for d in (1, 2, 3)]
    values[f"validation set, seed {seed}"] = errors
    plots.error_curve([1, 2, 3], errors, label=f"Validation set, seed {seed}", ax=ax)

line = smf.glm("mpg ~ horsepower", auto).fit()
values["coefficients"] = list(line.params)
values["leave-one-out delta"] = cran.cv_glm(auto, line).delta
values["leave-one-out"] = errors = [cran.cv_glm(auto, fit(d)).delta[0] for d in range(1, 6)]
plots.error_curve(range(1, 6), errors, label="Leave-one-out", ax=ax)

set_seed(17)
values["10-fold"] = errors = [cran.cv_glm(auto, fit(d), K=10).delta[0] for d in range(1, 11)]
plots.error_curve(range(1, 11), errors, label="10-fold", ax=ax)
ax.set(xlabel="Degree", ylabel="Mean squared error")

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
