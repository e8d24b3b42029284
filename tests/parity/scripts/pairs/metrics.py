import json

import numpy as np
import pandas as pd

teeth = pd.read_csv("teeth.csv")
length = teeth["len"]

quartiles = np.quantile(length, [0.25, 0.75])
fence = quartiles[1] + 0.25 * (quartiles[1] - quartiles[0])
doses = sorted(teeth["dose"].unique())
dose_means = [length[teeth["dose"] == dose].mean() for dose in doses]

metrics = {
    "n": len(length),
    "centre": {"mean": length.mean(), "median": length.median()},
    "cv": length.std() / length.mean(),
    "above_fence": int((length > fence).sum()),
    "dose_means": dose_means,
}
with open("metrics.json", "w") as file:
    json.dump(metrics, file, indent=2)

with open("report.txt", "w") as report:
    report.write("Growth by dose\n")
    for dose, mean in zip(doses, dose_means, strict=True):
        report.write(f"{dose:.1f} mg: {mean:.3f}\n")

print("Animals above the fence:", metrics["above_fence"])
