import numpy as np
import pandas as pd
from scipy import stats

cars = pd.read_csv("cars.csv")
x = cars[["mpg", "hp", "wt"]]

print(x.mean())
correlations = x.corr()
print(correlations.round(3))

variances = np.linalg.eigvalsh(correlations)[::-1]
explained = variances / variances.sum()
print(explained)

needed = np.sum(np.cumsum(explained) < 0.95) + 1
print("Components needed:", needed)

centred = (x - x.mean()).to_numpy()
distance = np.sum(centred @ np.linalg.inv(x.cov()) * centred, axis=1)
farthest = cars["model"][distance.argmax()]
print("Most unusual car:", farthest)
print("Its distance:", round(distance.max(), 2))

if distance.max() > stats.chi2.ppf(0.99, df=3):
    print("It is an outlier")
else:
    print("It is not an outlier")
