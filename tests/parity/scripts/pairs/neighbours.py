import numpy as np
import pandas as pd

from pyport import base, cran, datasets

iris = datasets.iris()
measures = iris.iloc[:, :4].to_numpy()
features = (measures - measures.mean(axis=0)) / measures.std(axis=0, ddof=1)
species = iris["Species"].array

base.set_seed(12)
rows = base.sample(np.arange(len(iris)), 90)
held_out = np.setdiff1d(np.arange(len(iris)), rows)
train_x = features[rows]
test_x = features[held_out]
train_y = species[rows]
test_y = species[held_out]

ks = [1, 5, 15, 45]
errors = []
for k in ks:
    guess = cran.knn(train_x, test_x, train_y, k=k)
    errors.append(np.mean(guess != test_y))
    print("k =", k, "error =", round(errors[-1], 4))

best_k = ks[np.argmin(errors)]
print("Best k:", best_k)

final = cran.knn(train_x, test_x, train_y, k=best_k)
print(pd.crosstab(final, test_y, rownames=["final"], colnames=["test_y"]))
