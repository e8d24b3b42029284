import numpy as np
import pandas as pd

from pyport import base

cars = pd.read_csv("cars.csv")
manual = cars.loc[cars["am"] == 1, "mpg"].to_numpy()
automatic = cars.loc[cars["am"] == 0, "mpg"].to_numpy()


def ratio(a, b):
    return a.mean() / b.mean()


observed = ratio(manual, automatic)

base.set_seed(99)
draws = np.zeros(200)
for b in range(len(draws)):
    first = base.sample(manual, replace=True)
    second = base.sample(automatic, replace=True)
    draws[b] = ratio(first, second)

bias = draws.mean() - observed
se = draws.std(ddof=1)
limits = np.quantile(draws, [0.025, 0.975])

print("Ratio:", observed)
print("Bias:", bias)
print("Standard error:", se)
print(f"Interval: {limits[0]:.3f} to {limits[1]:.3f}")
table = pd.DataFrame({"draw": np.arange(1, len(draws) + 1), "ratio": draws})
table.to_csv("draws.csv", index=False)
