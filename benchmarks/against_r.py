"""The published examples, the faithful ports and `pyport.cran`, against R itself."""

from collections.abc import Callable
from typing import Any

import numpy as np

import pyport
from benchmarks.resampling import design
from benchmarks.timing import Contest, Race, in_r, session
from pyport import base, cran, datasets, faithful
from pyport.catalog import PORTS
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


def _faithful(name: str, ours: Callable[..., Any], code: str, repeats: int) -> Race:
    def make() -> Contest:
        X, y = design(100, 6)
        data = {
            "df": datasets.knn_article(),
            "X": X,
            "y": y,
            "g": (y > 0).astype(int),
            "i": np.arange(100),
            "tab": np.array([[30, 5], [8, 57]]),
            "p": datasets.portfolio(),
            "v": datasets.us_arrests().set_axis(["V1", "V2", "V3", "V4"], axis=1),
        }
        used = {key: data[key] for key in ours.__code__.co_varnames[: ours.__code__.co_argcount]}
        return Contest(lambda: ours(**used), {"R": in_r(code, repeats=repeats, **used)})

    return Race(f"`faithful.{name}`", 1, make)


def _k_fold() -> Contest:
    df = datasets.knn_article()
    peer = {"R": in_r("kFold.over.index(df, 5, 1:25)", *PORTS["kFold"].scripts, df=df)}
    return Contest(lambda: faithful.k_fold(df, 5, np.arange(25)), peer)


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
    import statsmodels.api as sm

    data = datasets.auto().assign(high=lambda auto: (auto.mpg > 25).astype(float))
    formula = f"{'mpg' if family == 'gaussian' else 'high'} ~ horsepower"
    fit = sm.GLM.from_formula(formula, data, family=getattr(sm.families, family.title())()).fit()
    code = f"set.seed(1); boot::cv.glm(d, glm({formula}, {family}, d), K = {K})$delta"
    return Contest(
        lambda: cran.cv_glm(data, fit, K=K, rng=base.RNG(1)).delta, {"R": in_r(code, d=data)}
    )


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
    _faithful(
        "calc_ed", lambda: faithful.calc_ed(1.0, 2.0, 3.0, 4.0), "Calc_ED(1, 2, 3, 4)", 20000
    ),
    _faithful(
        "count_k",
        lambda df: faithful.count_k(df, -3.5, -0.75, 3).result,
        "CountK(df, -3.5, -0.75, 3)$result",
        100,
    ),
    _faithful("calc_kappa", lambda tab: faithful.calc_kappa(tab), "Calc_Kappa(tab)", 1000),
    Race("`faithful.k_fold`", 1, _k_fold),
    _faithful(
        "knn_1",
        lambda X, g: faithful.knn_1(X, g, X[0], 5),
        "as.integer(knn.1(X, g, X[1, ], 5))",
        10,
    ),
    _faithful(
        "knn", lambda X, g: faithful.knn(X, g, X[:20], 5), "as.integer(knn(X, g, X[1:20, ], 5))", 1
    ),
    _faithful("cv_linear", lambda X, y: faithful.cv_linear(X, y, 10), "cv.linear(X, y, 10)", 100),
    _faithful("cv_fast", lambda X, y: faithful.cv_fast(X, y, 10), "cv.fast(X, y, 10)", 100),
    _faithful("func_1", lambda p, i: faithful.func_1(p, i), "func.1(p, i + 1L)", 1000),
    _faithful("func_2", lambda v: faithful.func_2(v, np.arange(50)), "func.2(v, 1:50)", 50),
    _faithful(
        "bt",
        lambda p: faithful.bt(p, faithful.func_1, 1000, rng=base.RNG(1)).stderr,
        "set.seed(1); bt(p, func.1, 1000)$stderr",
        1,
    ),
    Race("`cran.knn`, Caravan", 5, _caravan),
    Race("`cran.knn` (20,000, 5,000; 2; 5)", 20, _plane),
    Race("`cran.cv_glm`, Auto, Gaussian, leave-one-out", 50, lambda: _cv_glm("gaussian", 392)),
    Race("`cran.boot`, Portfolio", 2, lambda: _boot(with_intervals=False, vectorized=False)),
    Race(
        "`cran.boot`, Portfolio, vectorized",
        2,
        lambda: _boot(with_intervals=False, vectorized=True),
    ),
    Race(
        "`cran.boot` and `boot_ci`, Portfolio",
        2,
        lambda: _boot(with_intervals=True, vectorized=False),
    ),
]
OTHERS = [
    Race("`cran.knn` (20,000, 5,000; 2; 5), rounded to 0.1", 2, lambda: _plane(digits=1)),
    Race("`cran.cv_glm`, Auto, binomial, leave-one-out", 2, lambda: _cv_glm("binomial", 392)),
]
