"""ISLR, chapter 6: subset selection

The best set of predictors of each size, for fuel use. BIC keeps weight, year and origin. Forward
and backward selection, and `step` by AIC, search fewer models.
"""

import matplotlib.pyplot as plt
import pandas as pd

from pyport import base, cran, datasets, plots

auto = datasets.auto().drop(columns="name")

best = cran.regsubsets("mpg ~ .", auto, nvmax=7)
scores = best.summary()
print(scores.which)
criteria = pd.DataFrame({"adjr2": scores.adjr2, "cp": scores.cp, "bic": scores.bic})
print(criteria)
size = int(scores.bic.argmin()) + 1
print("BIC chooses", size, "predictors")
print(best.coef(size))
plots.error_curve(range(1, 8), scores.bic).set(xlabel="Predictors", ylabel="BIC")

forward = cran.regsubsets("mpg ~ .", auto, nvmax=7, method="forward")
print(forward.coef(4))
backward = cran.regsubsets("mpg ~ .", auto, nvmax=7, method="backward")
print(backward.coef(4))

chosen = base.step(base.lm("mpg ~ .", auto), trace=0)
print(chosen.coefficients)

if __name__ == "__main__":
    plt.show()
