"""ISLR, chapter 4: kNN on the stock market

Does the market rise, given the last two days' returns? class::knn settles tied distances and
votes with random draws, so only R's rules and R's stream give R's 135 correct days for k = 3.
"""

from pprint import pprint

import matplotlib.pyplot as plt
import numpy as np

from pyport import cran, datasets, plots
from pyport.base import seq, set_seed, table

smarket, lags = datasets.smarket(), ["Lag1", "Lag2"]
train, test = smarket[smarket.Year < 2005], smarket[smarket.Year == 2005]

set_seed(1)
values = {}
for k in (1, 3):
    predicted = cran.knn(train[lags], test[lags], train.Direction, k)
    values[f"k = {k}: predicted by true"] = table(predicted, test.Direction)
    values[f"k = {k}: days right"] = (predicted == test.Direction).sum()

axis = seq(-2, 2, 0.04)
grid = cran.knn(train[lags], [(p, q) for p in axis for q in axis], train.Direction, 3)
ax = plots.decision_regions(axis, axis, np.reshape(grid, (101, 101)), test[lags], test.Direction)
ax.set(title="k = 3: regions from 2001 to 2004, days from 2005", aspect=1)

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
