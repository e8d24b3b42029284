"""The kNN article: 4-fold cross-validation, as printed and as it should be

The article prints errors of 0.318 for k = 1 and 0.3 for k = 5; the true ones are 0.25 and 0.18.
Its kFold loops over all 100 rows instead of the fold's 25. The 75 extra points are NA, so the
first k training rows decide them all, and R silently recycles the 25 true labels to score them.
Its last model has k = 8, which it plots as 9. Its folds need the sampler of R before 3.6.
"""

from pprint import pprint

import matplotlib.pyplot as plt
import numpy as np

from pyport import count_k, count_k_grid, datasets, k_fold, plots
from pyport.base import RNG, mean, sample, seq, without
from pyport.semantics.types import Ints

rng = RNG(19861008, sample_kind="Rounding")
df = datasets.knn_article(rng=rng)
folds = sample(range(100), rng=rng).reshape(4, 25)
ks, axis = [1, 3, 5, 7, 9], seq(-5, 5, 0.1)


def k_fold_as_printed(k: int, index: Ints) -> float:
    train, test = without(df, index), df.iloc[index]
    predicted = [count_k(train, p, q, k).result for p, q in zip(test.x1, test.x2, strict=True)]
    predicted += [int(mean(train.y[:k]) >= 0.5)] * (len(df) - len(index))
    return float(1 - mean(predicted == np.resize(test.y, len(df))))


printed = [mean([k_fold_as_printed(k, index) for index in folds]) for k in (1, 3, 5, 7, 8)]
correct = [mean([k_fold(df, k, index) for index in folds]) for k in ks]
values: dict[str, object] = {"errors as printed": printed, "correct errors": correct}
plots.error_curve(
    ks, correct, label="Correct", ax=plots.error_curve(ks, printed, label="As printed")
)

for k in ks:
    figure, panels = plt.subplots(2, 2, figsize=(7, 6), layout="constrained")
    figure.suptitle(f"k = {k}: regions from three folds, points from the fourth")
    grids = [count_k_grid(without(df, index), axis, axis, k) for index in folds]
    values[f"k = {k}: the four grids"] = np.hstack(grids)
    for number, ax in enumerate(panels.flat):
        test = df.iloc[folds[number]]
        plots.decision_regions(axis, axis, grids[number], test[["x1", "x2"]], test.y, ax=ax)
        ax.set(title=f"Fold {number + 1}", aspect=1)

if __name__ == "__main__":
    pprint(values, sort_dicts=False)
    plt.show()
