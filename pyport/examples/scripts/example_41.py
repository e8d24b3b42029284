"""Example 41: choosing k for the irises

The 10-fold error of kNN for k = 1 to 10, on the shuffled rows.
"""

from pprint import pprint

import matplotlib.pyplot as plt

from pyport import cv_knn, datasets, plots
from pyport.base import sample, set_seed

set_seed(1)
df = datasets.iris().iloc[sample(range(150))]
ks = range(1, 11)
errors = cv_knn(df.iloc[:, :4], df.Species, ks, folds=10)

values = {"error rates": errors}
plots.error_curve(ks, errors, label="10-fold cross-validation").set(ylim=(0, 0.1))

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
