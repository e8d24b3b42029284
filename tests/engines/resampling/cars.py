"""One small frame of cars, under several kinds of row labels."""

import numpy as np

from pyport import datasets

CARS = datasets.auto()[::12].reset_index(drop=True)[["mpg", "weight", "cylinders"]]
SORTED = CARS.sort_values("weight", kind="stable")
NUMBERED = SORTED.reset_index(drop=True)
N = len(CARS)
LABELLINGS = {
    "sorted": SORTED,
    "filtered": SORTED.set_axis(np.arange(N) * 2),
    "named": SORTED.set_axis([f"car {i}" for i in range(N)]),
}
WEIGHT = SORTED.weight
