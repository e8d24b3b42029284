"""r_reference/resampling.R, one Python statement for each R statement."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.base import (
    NA,
    RNG,
    cov,
    lm_coef,
    mean,
    norm,
    order,
    sample,
    sd,
    solve,
    table,
    var,
    without,
)
from pyport.base.arguments import Floats, Ints
from pyport.engines.results import BtResult
from pyport.faithful.guards import checked, equal_folds, one_point, scalar_statistic
from pyport.shared import inputs


@checked(one_point)
def knn_1(x: Floats, y: Any, z: Floats, k: int) -> Any:
    """The commonest label among the k rows nearest to `z`, of `y`'s type rather than a string."""
    x = np.asarray(x)
    n = x.shape[0]
    p = x.shape[1]  # noqa: F841 - unused in the R too
    dis = np.full(n, NA)
    for i in range(n):
        dis[i] = norm(z - x[i, :], type="2")
    S = order(dis)[:k]
    u = table(y[S]).sort_values(ascending=False, kind="stable")
    while len(u) >= 2 and u.iloc[0] == u.iloc[1]:
        k = k - 1
        S = order(dis)[:k]
        u = table(y[S]).sort_values(ascending=False, kind="stable")
    return u.index[0]


@checked(inputs.knn)
def knn(x: Floats, y: Any, z: Floats, k: int) -> Any:
    """`knn_1` for each row of `z`. Unlike R, it matches data frames' columns by name."""
    n = z.shape[0]
    w = y[np.zeros(n, int)]
    for i in range(n):
        w[i] = knn_1(x, y, z=z[i, :], k=k)
    return w


@checked(equal_folds)
def cv_linear(X: Floats, y: Floats, k: int) -> float:
    """The mean squared error over k contiguous folds. It refuses a k that does not divide n."""
    n = len(y)
    m = n // k
    S = 0.0
    for j in range(k):
        test = np.arange(j * m, (j + 1) * m)
        beta = solve(without(X, test).T @ without(X, test)) @ without(X, test).T @ without(y, test)
        e = y[test] - X[test, :] @ beta
        S = S + e @ e
    return float(S / n)


@checked(equal_folds)
def cv_fast(X: Floats, y: Floats, k: int) -> float:
    """The same error through the n x n hat matrix. It refuses a fold that leaves X singular."""
    n = len(y)
    m = n // k
    H = X @ solve(X.T @ X) @ X.T
    I = np.eye(n)
    e = (I - H) @ y
    I = np.eye(m)
    S = 0.0
    for j in range(k):
        test = np.arange(j * m, (j + 1) * m)
        S = S + norm(solve(I - H[test[:, None], test]) @ e[test], type="2") ** 2
    return S / n


@checked(scalar_statistic)
def bt(df: Any, f: inputs.Statistic, r: int, rng: RNG | None = None) -> BtResult:
    """The bootstrap of `f(df, index)`. It refuses a vector, of which R keeps the first element."""
    m = df.shape[0]
    org = f(df, np.arange(m))
    u = np.full(r, NA)
    for j in range(r):
        index = sample(range(m), size=m, replace=True, rng=rng)
        u[j] = f(df, index)
    return BtResult(original=org, bias=float(mean(u)) - org, stderr=float(sd(u)), replicates=u)


def func_1(data: pd.DataFrame, index: Ints) -> Any:
    """The chapter's statistic of the columns X and Y. It is not ISLR's minimum-variance weight."""
    X = data["X"].to_numpy()[index]
    Y = data["Y"].to_numpy()[index]
    return (var(Y) - var(X)) / (var(X) + var(Y) - 2 * cov(X, Y))


def func_2(data: pd.DataFrame, index: Ints, *, j: int = 0) -> Any:
    """Coefficient `j` of V1 on V3 and V4. R reads `j` from outside, and drops incomplete rows."""
    return lm_coef(np.c_[np.ones(len(data)), data.V3, data.V4][index], data.V1.to_numpy()[index])[j]
