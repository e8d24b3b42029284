"""The kNN article: the data and one point's neighbours

R's seed gives R's data. The three points nearest to (-3.5, -0.75) vote 1, and the five nearest 0.
"""

from pprint import pprint

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.patches import Circle

from pyport import count_k, plots
from pyport.base import rnorm, runif, set_seed

set_seed(19861008)
x1, x2, e = runif(100, -5, 5), runif(100, -5, 5), rnorm(100, 0, 10)
ya = 1 - 0.8 * x1 + 2 * x1**2 - 3 * x2 + 0.2 * x2**2 + e
df = pd.DataFrame({"x1": x1, "x2": x2, "y": (ya >= 30).astype(int)})
plots.scatter(df[["x1", "x2"]], df.y).set(title="The simulated data", aspect=1)

values: dict[str, object] = {"data": df}
_, panels = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
for k, ax in zip((3, 5), panels, strict=True):
    near = count_k(df, p=-3.5, q=-0.75, k=k)
    values[f"k = {k}: rows, counted from 1"] = near.df.index + 1
    values[f"k = {k}: distances"] = near.df.ED.to_numpy()
    values[f"k = {k}: vote"] = near.result
    plots.scatter(df[["x1", "x2"]], df.y, ax=ax)
    ax.plot(-3.5, -0.75, "k+", markersize=12)
    ax.add_patch(Circle((-3.5, -0.75), near.df.ED.max(), fill=False, linestyle="--"))
    ax.set(
        title=f"k = {k}: (-3.5, -0.75) is {near.result}",
        xlim=(-5.5, -1.5),
        ylim=(-2.75, 1.25),
        aspect=1,
    )

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
