"""The kNN article: training error and kappa

Judged on its own training data, k = 1 looks perfect, since each point is its own neighbour.
"""

from pprint import pprint

import matplotlib.pyplot as plt
import numpy as np

from pyport import calc_kappa, count_k, datasets, plots
from pyport.base import table

df = datasets.knn_article()
ks = [1, 3, 5, 7, 9]
tables = [
    table(df.y, [count_k(df, p, q, k).result for p, q in zip(df.x1, df.x2, strict=True)])
    for k in ks
]
errors = [1 - np.trace(counts) / len(df) for counts in tables]
kappas = [calc_kappa(counts) for counts in tables]

by_k = {f"k = {k}: true by predicted": counts for k, counts in zip(ks, tables, strict=True)}
values = {**by_k, "error rates": errors, "kappas": kappas}
_, (left, right) = plt.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
plots.error_curve(ks, errors, label="Training error", ax=left)
plots.error_curve(ks, kappas, label="Cohen's kappa", ax=right).set(ylabel="Kappa")

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
