import numpy as np
import pandas as pd

orders = pd.read_csv("orders.csv")
print("Rows read:", len(orders))

orders = orders.drop_duplicates(subset="id")
orders["region"] = orders["region"].str.lower()
print("Distinct orders:", len(orders))

typical_price = orders["price"].median()
orders["price"] = orders["price"].fillna(typical_price)
print("Price used for gaps:", typical_price)

usable = orders["units"].notna() & (orders["units"] > 0)
rejected = orders.loc[~usable, ["id", "customer"]]
clean = orders.loc[usable, ["id", "region", "units", "price"]].copy()

clean["total"] = clean["units"] * clean["price"]
clean["size"] = np.where(clean["total"] >= 150, "large", "small")
clean = clean.sort_values("total", ascending=False)

print("Rejected:", len(rejected))
print(f"Revenue: {clean['total'].sum():.2f}")

clean.to_csv("clean.csv", index=False)
rejected.to_csv("rejected.csv", index=False)
