import pandas as pd

cars = pd.read_csv("cars.csv")
cars["litres"] = 235.215 / cars["mpg"]
cars["power"] = cars["hp"] / cars["wt"]

by_cyl = cars.groupby("cyl", as_index=False).agg(
    n=("mpg", "size"),
    mean_litres=("litres", "mean"),
    sd_litres=("litres", "std"),
    top_power=("power", "max"),
)
by_cyl["share"] = by_cyl["n"] / by_cyl["n"].sum()
print(by_cyl)

thrifty = (
    cars[(cars["am"] == 1) & (cars["litres"] < 8)]
    .sort_values("power", ascending=False)[["model", "litres", "power"]]
    .reset_index(drop=True)
)
print(thrifty)

gap = by_cyl["mean_litres"].max() - by_cyl["mean_litres"].min()
print("Gap between groups:", round(gap, 2), "litres")

by_cyl.to_csv("by_cyl.csv", index=False)
