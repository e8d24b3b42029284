"""ISLR, chapter 5: resampling, as a script that prints

Three estimates of the test error of a polynomial in horsepower, and the bootstrap of a line's
coefficients. Python draws R's training rows, folds and resamples.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from pyport import base, cran, datasets, plots
from pyport.semantics.types import Ints

auto = datasets.auto()
degrees = range(1, 5)

base.set_seed(1)
train = base.sample(range(392), 196)
validation, loocv, tenfold = np.zeros((3, 4))
for i, degree in enumerate(degrees):
    formula = f"mpg ~ poly(horsepower, {degree})"
    fit = base.lm(formula, auto.iloc[train])
    validation[i] = base.mean(base.without(auto.mpg - fit.predict(auto), train) ** 2)
    whole = base.glm(formula, data=auto)
    loocv[i] = cran.cv_glm(auto, whole).delta[0]
    tenfold[i] = cran.cv_glm(auto, whole, K=10).delta[0]
errors = pd.DataFrame(
    {"degree": degrees, "validation": validation, "loocv": loocv, "tenfold": tenfold}
)
print(errors)
ax = plots.error_curve(degrees, validation, label="Validation set")
plots.error_curve(degrees, loocv, label="Leave-one-out", ax=ax)
plots.error_curve(degrees, tenfold, label="10-fold", ax=ax)
ax.set(xlabel="Degree", ylabel="Mean squared error")


def coefficients(data: pd.DataFrame, index: Ints) -> "pd.Series[float]":
    return base.lm("mpg ~ horsepower", data.iloc[index]).coefficients


base.set_seed(1)
resampled = cran.boot(auto, coefficients, 500)
print(resampled)
print(cran.boot_ci(resampled, type=["norm", "perc"], index=1))

if __name__ == "__main__":
    plt.show()
