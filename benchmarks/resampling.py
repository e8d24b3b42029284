"""Linear cross-validation, the bootstrap and the random stream."""

from typing import Any

import numpy as np

import pyport
from benchmarks.timing import Contest, Race, in_r
from pyport import base


def design(n: int, p: int, offset: float = 0) -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    X = random.normal(offset, size=(n, p))
    X[:, 0] = 1
    return X, X @ random.normal(size=p) + random.normal(size=n)


def _k_fold(n: int, p: int, offset: float = 0) -> Contest:
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_predict

    X, y = design(n, p, offset)
    model = LinearRegression(fit_intercept=False)
    peer = {
        "`cross_val_predict`": lambda: np.mean((y - cross_val_predict(model, X, y, cv=10)) ** 2)
    }
    return Contest(lambda: pyport.cv_linear(X, y, 10), peer)


def _leave_one_out(n: int, p: int, offset: float = 0) -> Contest:
    from sklearn.linear_model import RidgeCV

    X, y = design(n, p, offset)
    model = RidgeCV([1e-9], fit_intercept=False)
    return Contest(
        lambda: pyport.cv_fast(X, y, n), {"`RidgeCV`": lambda: -model.fit(X, y).best_score_}
    )


def func_1(X: Any, Y: Any, axis: int = -1) -> Any:
    X, Y = X - X.mean(axis, keepdims=True), Y - Y.mean(axis, keepdims=True)
    xx, yy, xy = (np.einsum("...i,...i", a, b) for a, b in ((X, X), (Y, Y), (X, Y)))
    return (yy - xx) / (xx + yy - 2 * xy)


def _bootstrap(n: int, r: int, vectorized: bool = True, batch: int | None = None) -> Contest:
    from scipy.stats import bootstrap

    data = np.random.default_rng(0).normal(size=(n, 2))
    X, Y = data.T.copy()
    options = {"paired": True, "vectorized": vectorized, "method": "percentile", "batch": batch}
    return Contest(
        lambda: pyport.bt(data, lambda _, i: func_1(X[i], Y[i]), r, vectorized=vectorized).stderr,
        {
            "`scipy.stats.bootstrap`": lambda: (
                bootstrap((X, Y), func_1, n_resamples=r, rng=0, **options).standard_error
            )
        },
        # SciPy draws other resamples.
        lambda ours, theirs: np.isclose(ours, theirs, rtol=0.15),
    )


def _regression_bootstrap(n: int, p: int, r: int) -> Contest:
    X, y = design(n, p)
    resamples = base.sample(range(n), n * r, True, rng=base.RNG(1)).reshape(r, n)
    peer = {"`lstsq` loop": lambda: [np.linalg.lstsq(X[index], y[index])[0] for index in resamples]}
    return Contest(lambda: pyport.bt_ols(X, y, r, rng=base.RNG(1)).replicates, peer)


def _draws(name: str, *arguments: int) -> Contest:
    from rrng import RRNG

    return Contest(
        lambda: getattr(base, name)(*arguments, rng=base.RNG(1)),
        {"rrng": lambda: getattr(RRNG(1), name)(*arguments)},
        # rrng's sample counts from 0.
        lambda ours, theirs: np.allclose(ours - (name == "sample"), theirs, rtol=1e-12, atol=0),
    )


def _permutation() -> Contest:
    return Contest(
        lambda: base.sample(10**6, rng=base.RNG(1)),
        {"R": in_r("set.seed(1); sample(1e6)")},
        np.array_equal,
    )


TARGETS = [
    Race("`cv_linear`, 1,000,000 × 20, 10 folds", 30, lambda: _k_fold(10**6, 20)),
    Race("`cv_fast`, 1,000,000 × 20, leave-one-out", 2, lambda: _leave_one_out(10**6, 20)),
    Race("`bt`, vectorized, n = 10,000, r = 2,000", 2, lambda: _bootstrap(10_000, 2000)),
    Race("`bt_ols`, 10,000 × 10, r = 1,000", 10, lambda: _regression_bootstrap(10_000, 10, 1000)),
    Race("A million of `runif`", 2, lambda: _draws("runif", 10**6)),
    Race("A million of `rnorm`", 2, lambda: _draws("rnorm", 10**6)),
    Race(
        "A million of `sample(1000)`, with replacement",
        2,
        lambda: _draws("sample", 1000, 10**6, True),
    ),
    Race(
        "A million of `sample(1e6)`, with replacement",
        2,
        lambda: _draws("sample", 10**6, 10**6, True),
    ),
    Race("A permutation of a million", 2, _permutation),
]
OTHERS = [
    Race("`cv_linear`, 300,000 × 30, columns far from 0", 2, lambda: _k_fold(300_000, 30, 100)),
    Race("`cv_linear`, 100 × 6", 2, lambda: _k_fold(100, 6)),
    Race(
        "`cv_fast`, 300,000 × 30, columns far from 0", 2, lambda: _leave_one_out(300_000, 30, 100)
    ),
    Race("`cv_fast`, 20,000 × 300", 2, lambda: _leave_one_out(20_000, 300)),
    Race("`cv_fast`, 100 × 6", 2, lambda: _leave_one_out(100, 6)),
    Race(
        "`bt`, vectorized, n = 10,000, SciPy's `batch` tuned",
        2,
        lambda: _bootstrap(10_000, 2000, batch=6),
    ),
    Race("`bt`, vectorized, n = 100, r = 1,000", 2, lambda: _bootstrap(100, 1000)),
    Race("`bt`, one resample a call, n = 100, r = 1,000", 2, lambda: _bootstrap(100, 1000, False)),
    Race("`bt_ols`, 50 × 3, r = 1,000", 2, lambda: _regression_bootstrap(50, 3, 1000)),
    Race("`bt_ols`, 5,000 × 100, r = 200", 2, lambda: _regression_bootstrap(5000, 100, 200)),
]
