"""The kNN article: decision regions

The vote at each of 101 × 101 grid points. With k = 1 every point lies in its own class's region.
"""

from pprint import pprint

import matplotlib.pyplot as plt

from pyport import count_k_grid, datasets, plots
from pyport.base import seq

df = datasets.knn_article()
axis = seq(-5, 5, 0.1)

values = {}
_, panels = plt.subplots(1, 3, figsize=(12, 3.7), layout="constrained")
for k, ax in zip((1, 3, 5), panels, strict=True):
    values[f"k = {k}: grid"] = grid = count_k_grid(df, axis, axis, k)
    plots.decision_regions(axis, axis, grid, df[["x1", "x2"]], df.y, ax=ax).set(
        title=f"k = {k}", aspect=1
    )

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
