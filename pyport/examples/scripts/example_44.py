"""Example 44: bootstrap standard errors of a regression

Each coefficient of V1 on V3 and V4 gets 1,000 resamples of its own, as in the book, beside
statsmodels' table. The book sets no seed, so its bias and stderr are of other resamples.
"""

import functools
import sys
from pprint import pprint

import matplotlib.pyplot as plt
import statsmodels.formula.api as smf

from pyport import bt, datasets, plots
from pyport.base import set_seed
from pyport.faithful import func_2

if sys.argv[1:]:
    df = datasets.crime(sys.argv[1])
else:
    df = datasets.us_arrests().rename(columns={"Murder": "V1", "UrbanPop": "V3", "Rape": "V4"})
    print(
        "This ran on USArrests: Murder (V1) on UrbanPop (V3) and Rape (V4).\n"
        "For the book's numbers, get crime.txt from https://github.com/prof-joe/SLMP\n"
        "and run: pyport examples 44 --crime crime.txt\n"
    )

set_seed(1)
values = {}
_, panels = plt.subplots(1, 3, figsize=(12, 3.6), layout="constrained")
for j, name in enumerate(["Intercept", "V3", "V4"]):
    result = bt(df, functools.partial(func_2, j=j), 1000)
    values[f"{name}: original, bias, stderr"] = [result.original, result.bias, result.stderr]
    plots.bootstrap(result, ax=panels[j]).set(xlabel=f"Coefficient: {name}")

fit = smf.ols("V1 ~ V3 + V4", df).fit()
print(fit.summary().tables[1])
values["lm: standard errors"] = list(fit.bse)
values["lm: t"] = list(fit.tvalues)
values["lm: p"] = list(fit.pvalues)
values["lm: R squared, F"] = [fit.rsquared, fit.fvalue]

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
