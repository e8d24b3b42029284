"""The published examples and `pyport.cran`, against R itself."""

from typing import Any

import numpy as np
import pandas as pd

import pyport
from benchmarks.in_r import in_r, session
from benchmarks.timing import Contest, Race
from pyport import base, cran, datasets
from pyport.examples.manifest import EXAMPLES


def _grid() -> Contest:
    df, axis = datasets.knn_article(), base.seq(-5, 5, 0.1)
    code = "outer(a, a, Vectorize(function(p, q) CountK(df, p, q, 3)$result))"
    return Contest(lambda: pyport.count_k_grid(df, axis, axis, 3), {"R": in_r(code, df=df, a=axis)})


def _example_41() -> Contest:
    iris = datasets.iris()

    def ours() -> Any:
        df = iris.iloc[base.sample(range(150), rng=base.RNG(1))]
        return pyport.cv_knn(df.iloc[:, :4], df.Species, range(1, 11), 10)

    return Contest(ours, {"R": in_r("example()[[1]]", EXAMPLES["41"].driver)})


def _class_knn(train: Any, test: Any, cl: Any, k: int) -> Contest:
    code = "set.seed(1); class::knn(train, test, cl, k)"
    peer = {"R": in_r(code, train=train, test=test, cl=cl, k=k)}
    return Contest(lambda: cran.knn(train, test, cl, k, rng=base.RNG(1)), peer, np.array_equal)


def _caravan() -> Contest:
    caravan = session().eval("ISLR::Caravan")
    x, y = base.scale(caravan.iloc[:, :85].to_numpy()), caravan.Purchase.array
    return _class_knn(x[1000:], x[:1000], y[1000:], 3)


def _plane(digits: int = 15) -> Contest:
    random = np.random.default_rng(0)
    x = random.normal(size=(25_000, 2)).round(digits)
    return _class_knn(x[:20_000], x[20_000:], base.factor(random.choice(["a", "b"], 20_000)), 5)


def _cv_glm(family: str, K: int) -> Contest:
    data = datasets.auto().assign(high=lambda auto: (auto.mpg > 25).astype(float))
    formula = f"{'mpg' if family == 'gaussian' else 'high'} ~ horsepower"
    code = f"set.seed(1); boot::cv.glm(d, glm({formula}, {family}, d), K = {K})$delta"

    def ours() -> Any:
        return cran.cv_glm(data, base.glm(formula, family, data), K=K, rng=base.RNG(1)).delta

    return Contest(ours, {"R": in_r(code, d=data)})


def _boot_of_lm() -> Contest:
    data = datasets.auto()

    def coefficients(d: Any, i: Any) -> Any:
        return base.lm("mpg ~ horsepower", d.iloc[i]).coefficients

    code = "set.seed(1); boot::boot(d, function(d, i) coef(lm(mpg ~ horsepower, d[i, ])), 1000)$t"
    return Contest(
        lambda: cran.boot(data, coefficients, 1000, rng=base.RNG(1)).t, {"R": in_r(code, d=data)}
    )


def _train() -> Contest:
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(5000, 4)), columns=["a", "b", "c", "d"])
    data["y"] = base.factor(np.where(data.a + data.b > random.normal(size=5000), "yes", "no"))

    def ours() -> Any:
        base.set_seed(1)
        control = cran.train_control("repeatedcv", number=10, repeats=3)
        fit = cran.train("y ~ .", data, method="knn", tr_control=control, tune_length=10)
        return fit.results.Accuracy

    code = """set.seed(1)
      control <- trainControl("repeatedcv", number = 10, repeats = 3)
      train(y ~ ., d, method = "knn", trControl = control, tuneLength = 10)$results$Accuracy"""
    return Contest(ours, {"caret": in_r(code, packages=("caret",), d=data)})


def _boot(with_intervals: bool, vectorized: bool) -> Contest:
    """Both sides index a matrix, which is quicker than a data frame in either language."""
    data = datasets.portfolio().to_numpy()

    def weight(data: Any, index: Any) -> Any:
        X, Y = data[:, 0][index], data[:, 1][index]
        X, Y = X - X.sum(-1, keepdims=True) / 100, Y - Y.sum(-1, keepdims=True) / 100
        xx, yy, xy = np.vecdot(X, X), np.vecdot(Y, Y), np.vecdot(X, Y)
        return (yy - xy) / (xx + yy - 2 * xy)

    def ours() -> Any:
        b = cran.boot(data, weight, 1000, vectorized=vectorized, rng=base.RNG(1))
        return cran.boot_ci(b).bca if with_intervals else b.t

    code = """set.seed(1)
      b <- boot::boot(m, R = 1000, function(m, i) {
        X <- m[i, 1]; Y <- m[i, 2]; xx <- var(X); yy <- var(Y); xy <- cov(X, Y)
        (yy - xy) / (xx + yy - 2 * xy)
      })
    """ + (
        "boot::boot.ci(b, type = c('norm', 'basic', 'perc', 'bca'))$bca[4:5]"
        if with_intervals
        else "b$t"
    )
    return Contest(ours, {"R": in_r(code, m=data)})


TARGETS = [
    Race("A decision grid of the article", 300, _grid),
    Race("Example 41", 1000, _example_41),
    Race("`cran.knn`, Caravan", 5, _caravan),
    Race("`cran.knn` (20,000, 5,000; 2; 5)", 20, _plane),
    Race("`cran.train`, knn, 10 values of k, 10-fold × 3, 5,000 rows", 50, _train),
    Race("`cran.cv_glm`, Auto, Gaussian, leave-one-out", 50, _cv_glm, ("gaussian", 392)),
    Race("`cran.boot` of `lm` on Auto, R = 1,000", 2, _boot_of_lm),
    Race("`cran.boot`, Portfolio", 2, _boot, (False, False)),
    Race("`cran.boot`, Portfolio, vectorized", 2, _boot, (False, True)),
    Race("`cran.boot` and `boot_ci`, Portfolio", 2, _boot, (True, False)),
]
OTHERS = [
    Race("`cran.knn` (20,000, 5,000; 2; 5), rounded to 0.1", 2, _plane, (1,)),
    Race("`cran.cv_glm`, Auto, binomial, leave-one-out", 2, _cv_glm, ("binomial", 392)),
]
