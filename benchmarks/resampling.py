"""Linear cross-validation and the bootstrap."""

from typing import TYPE_CHECKING, Any

import numpy as np

import pyport
from benchmarks.timing import Contest, Race
from pyport import base, cran

if TYPE_CHECKING:
    from pyport.engines.resampling.named import Name


def design(n: int, p: int, offset: float = 0) -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    X = random.normal(offset, size=(n, p))
    X[:, 0] = 1
    return X, X @ random.normal(size=p) + random.normal(size=n)


def _k_fold(n: int, p: int, offset: float = 0) -> Contest:
    X, y = design(n, p, offset)

    def scikit_learn() -> Any:
        from sklearn.linear_model import LinearRegression
        from sklearn.model_selection import cross_val_predict

        predicted = cross_val_predict(LinearRegression(fit_intercept=False), X, y, cv=10)
        return np.mean((y - predicted) ** 2)

    def cvmatrix() -> Any:
        from cvmatrix.cvmatrix import CVMatrix

        products = CVMatrix(False, False, False, False, copy=False)
        products.fit(X, y)
        total = 0
        for fold in np.arange(n).reshape(10, -1):
            (gram, moments), _ = products.training_XTX_XTY(fold)
            rows = slice(fold[0], fold[-1] + 1)
            residuals = y[rows] - X[rows] @ np.linalg.solve(gram, moments)[:, 0]
            total += residuals @ residuals
        return total / n

    peers = {"scikit-learn": scikit_learn, "cvmatrix": cvmatrix}
    return Contest(lambda: pyport.cv_linear(X, y, 10), peers)


def _leave_one_out(n: int, p: int, offset: float = 0) -> Contest:
    X, y = design(n, p, offset)

    def ridge() -> Any:
        from sklearn.linear_model import RidgeCV

        return -RidgeCV([1e-9], fit_intercept=False).fit(X, y).best_score_

    return Contest(lambda: pyport.cv_fast(X, y, n), {"`RidgeCV`": ridge})


def func_1(X: Any, Y: Any, axis: int = -1) -> Any:
    X, Y = X - X.mean(axis, keepdims=True), Y - Y.mean(axis, keepdims=True)
    xx, yy, xy = (np.einsum("...i,...i", a, b) for a, b in ((X, X), (Y, Y), (X, Y)))
    return (yy - xx) / (xx + yy - 2 * xy)


def _agree_roughly(ours: Any, theirs: Any) -> Any:
    """Standard errors from other resamples can agree only so far."""
    return np.allclose(ours, theirs, rtol=0.15)


def _bootstrap(n: int, r: int, vectorized: bool = True) -> Contest:
    data = np.random.default_rng(0).normal(size=(n, 2))
    X, Y = data.T.copy()

    def scipy() -> Any:
        from scipy.stats import bootstrap

        # SciPy is fastest with batches that stay in the processor's cache.
        options = {"paired": True, "vectorized": vectorized, "batch": 2**16 // n}
        result = bootstrap((X, Y), func_1, n_resamples=r, method="percentile", **options)
        return result.standard_error

    def arch() -> Any:
        from arch.bootstrap import IIDBootstrap

        return IIDBootstrap(X, Y, seed=0).apply(func_1, r).std()

    return Contest(
        lambda: pyport.bt(data, lambda _, i: func_1(X[i], Y[i]), r, vectorized=vectorized).stderr,
        {"`scipy.stats.bootstrap`": scipy, "arch": arch},
        _agree_roughly,
    )


def _regression_bootstrap(n: int, p: int, r: int) -> Contest:
    X, y = design(n, p)

    def loop() -> Any:
        resamples = base.RNG(1).positions(n, n * r).reshape(r, n)
        return [np.linalg.lstsq(X[index], y[index])[0] for index in resamples]

    peer = {"`lstsq` loop": loop}
    return Contest(lambda: pyport.bt_ols(X, y, r, rng=base.RNG(1)).replicates, peer)


def _by_name(name: "Name", n: int, r: int) -> Contest:
    x = np.random.default_rng(0).normal(size=n)

    def foostrap() -> Any:
        from foostrap import foostrap

        statistic = "quantile" if name == "median" else name
        result = foostrap(x, statistic=statistic, boot_samples=r, ci_method="percentile")
        return result.boot_samples

    def arch() -> Any:
        from arch.bootstrap import IIDBootstrap

        return IIDBootstrap(x, seed=0).apply(getattr(np, name), r)

    def scipy() -> Any:
        from scipy.stats import bootstrap

        result = bootstrap([x], getattr(np, name), n_resamples=r, batch=6, method="percentile")
        return result.bootstrap_distribution

    return Contest(
        lambda: pyport.bt(x, name, r).replicates,
        {"foostrap": foostrap, "arch": arch, "`scipy.stats.bootstrap`": scipy},
        # The peers draw other resamples.
        lambda ours, theirs: np.isclose(np.std(ours), np.std(theirs), rtol=0.15),
    )


def _resamples_alone(n: int, r: int) -> Contest:
    """No statistic on R's resamples can take less time than drawing them does."""
    contest = _by_name("mean", n, r)

    def ours() -> None:
        rng = base.RNG(1)
        for _ in range(r // 4):
            rng.positions(n, 4 * n)

    return Contest(ours, {"foostrap": contest.peers["foostrap"]}, lambda *_: True)


def _boot_against_bt(n: int, r: int) -> Contest:
    data = np.random.default_rng(0).normal(size=(n, 2))
    X, Y = data.T.copy()

    def statistic(_: Any, index: Any) -> Any:
        return func_1(X[index], Y[index])

    return Contest(
        lambda: cran.boot(data, statistic, r, vectorized=True).stderr,
        {"`pyport.bt`": lambda: pyport.bt(data, statistic, r, vectorized=True).stderr},
        _agree_roughly,
    )


_SIZE = "n = 10,000, r = 2,000"
TARGETS = [
    Race("`cv_linear`, 1,000,000 × 20, 10 folds", 2, _k_fold, (10**6, 20)),
    Race("`cv_fast`, 1,000,000 × 20, leave-one-out", 2, _leave_one_out, (10**6, 20)),
    Race(f"`bt`, vectorized, {_SIZE}", 2, _bootstrap, (10_000, 2000)),
    Race(f'`bt` of `"median"`, {_SIZE}', 2, _by_name, ("median", 10_000, 2000)),
    Race(f'`bt` of `"mean"`, {_SIZE}', 0, _by_name, ("mean", 10_000, 2000)),
    Race("Drawing those resamples alone", 0, _resamples_alone, (10_000, 2000)),
    Race(f"`cran.boot`, vectorized, {_SIZE}", 0.77, _boot_against_bt, (10_000, 2000)),
    Race("`bt_ols`, 10,000 × 10, r = 1,000", 10, _regression_bootstrap, (10_000, 10, 1000)),
]
OTHERS = [
    Race("`cv_linear`, 300,000 × 30, columns far from 0", 2, _k_fold, (300_000, 30, 100)),
    Race("`cv_linear`, 100 × 6", 2, _k_fold, (100, 6)),
    Race("`cv_fast`, 300,000 × 30, columns far from 0", 2, _leave_one_out, (300_000, 30, 100)),
    Race("`cv_fast`, 20,000 × 300", 2, _leave_one_out, (20_000, 300)),
    Race("`cv_fast`, 100 × 6", 2, _leave_one_out, (100, 6)),
    Race("`bt`, vectorized, n = 100, r = 1,000", 2, _bootstrap, (100, 1000)),
    Race("`bt`, one resample a call, n = 100, r = 1,000", 2, _bootstrap, (100, 1000, False)),
    Race('`bt` of `"median"`, n = 300, r = 10,000', 2, _by_name, ("median", 300, 10_000)),
    Race("`bt_ols`, 50 × 3, r = 1,000", 2, _regression_bootstrap, (50, 3, 1000)),
    Race("`bt_ols`, 5,000 × 100, r = 200", 2, _regression_bootstrap, (5000, 100, 200)),
]
