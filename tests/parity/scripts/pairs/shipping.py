from pathlib import Path

import pandas as pd

orders = pd.read_csv("orders.csv").drop_duplicates()
ordered = pd.to_datetime(orders["ordered"])
shipped = pd.to_datetime(orders["shipped"])
days = (shipped - ordered).dt.days

first_day = ordered.min().strftime("%d/%m/%Y")
last_day = shipped.max().strftime("%d/%m/%Y")
print(f"Orders from {first_day} to {last_day}")
print(f"Mean wait: {days.mean():.1f} days")

late = days > 5
names_late = sorted(set(orders["customer"][late].str.upper()))
print("Kept waiting:", ", ".join(names_late))

month = ordered.dt.strftime("%Y-%m")
for m in month.unique():
    print(f"{m}: {(month == m).sum()} orders, longest wait {days[month == m].max()}")

due = (ordered[late] + pd.Timedelta(days=30)).dt.strftime("%Y-%m-%d")
ids = orders["id"][late]
lines = [f"Order {order} gets a refund by {day}" for order, day in zip(ids, due, strict=True)]
Path("refunds.txt").write_text("\n".join(lines) + "\n")
