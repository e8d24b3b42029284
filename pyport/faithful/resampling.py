"""The resampling chapter's functions: a check of the arguments, and then R's statements."""

from collections.abc import Hashable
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
from pyport.engines.results import BtResult
from pyport.faithful.guards import check_bt, check_equal_folds, check_knn_1
from pyport.semantics.types import Data, Floats, Ints, StatisticFunction, Vector
from pyport.validation.arrays import as_numeric
from pyport.validation.points import as_classification


def knn_1(x: Data, y: Data, z: Data, k: int) -> Hashable:
    """Classify one point by its k nearest rows, as R's `knn.1` does.

    Parameters
    ----------
    x : array_like of shape (n, p)
        The training points.
    y : array_like of shape (n,)
        Their labels.
    z : array_like of shape (p,)
        The point to classify.
    k : int
        How many neighbours vote. While their vote is tied, k shrinks.

    Returns
    -------
    label
        The commonest label. It has the type of `y`, where R's is a string.

    Examples
    --------
    >>> faithful.knn_1([[0, 0], [1, 5], [4, 2]], ["a", "b", "c"], [1, 4], 1)
    'b'
    """
    x, y, z, k = check_knn_1(x, y, z, k)
    x = np.asarray(x)
    n = x.shape[0]
    p = x.shape[1]  # noqa: F841 - unused in the R too
    dis = np.full(n, NA)
    for i in range(n):
        dis[i] = norm(z - x[i, :], "2")
    S = order(dis)[:k]
    u = table(y[S]).sort_values(ascending=False, kind="stable")
    while len(u) > 1 and u.iloc[0] == u.iloc[1]:
        k = k - 1
        S = order(dis)[:k]
        u = table(y[S]).sort_values(ascending=False, kind="stable")
    return u.index[0]


def knn(x: Data, y: Data, z: Data, k: int) -> Vector:
    """Classify each row of `z` with `knn_1`, as R's `knn` does.

    Parameters
    ----------
    x : array_like of shape (n, p)
        The training points.
    y : array_like of shape (n,)
        Their labels.
    z : array_like of shape (m, p)
        The points to classify.
    k : int
        How many neighbours vote.

    Returns
    -------
    ndarray or Categorical of shape (m,)
        The labels, of the type of `y`.

    Notes
    -----
    Unlike R's, it matches the columns of data frames by name.

    Examples
    --------
    >>> faithful.knn([1, 5, 9], ["a", "b", "c"], [4, 10], 1).tolist()
    ['b', 'c']
    """
    x, y, z, k = as_classification(x, y, z, k)
    n = z.shape[0]
    w = y[np.zeros(n, int)]
    for i in range(n):
        w[i] = knn_1(x, y, z[i, :], k)
    return w


def cv_linear(X: Data, y: Data, k: int) -> float:
    """Cross-validate least squares by refitting it k times, as R's `cv.linear` does.

    Parameters
    ----------
    X : array_like of shape (n, p)
        The design matrix, with a column of ones if there is to be an intercept.
    y : array_like of shape (n,)
        The response.
    k : int
        The number of contiguous folds.

    Returns
    -------
    float
        The mean squared error on the held-out rows.

    Notes
    -----
    It refuses a k that does not divide n, for which R skips rows.

    Examples
    --------
    >>> round(faithful.cv_linear([[1, 1], [1, 2], [1, 3], [1, 4]], [1, 3, 2, 5], 4), 4)
    2.2166
    """
    X, y, k = check_equal_folds(X, y, k)
    n = len(y)
    m = n // k
    S = 0.0
    for j in range(k):
        test = np.arange(j * m, (j + 1) * m)
        beta = solve(without(X, test).T @ without(X, test)) @ without(X, test).T @ without(y, test)
        e = y[test] - X[test, :] @ beta
        S = S + float(e.T @ e)
    return S / n


def cv_fast(X: Data, y: Data, k: int) -> float:
    """Cross-validate least squares through the n x n hat matrix, as R's `cv.fast` does.

    Parameters
    ----------
    X : array_like of shape (n, p)
        The design matrix, with a column of ones if there is to be an intercept.
    y : array_like of shape (n,)
        The response.
    k : int
        The number of contiguous folds.

    Returns
    -------
    float
        The mean squared error on the held-out rows.

    Notes
    -----
    It refuses a k that does not divide n, and a fold that leaves `X` singular.

    Examples
    --------
    >>> round(faithful.cv_fast([[1, 1], [1, 2], [1, 3], [1, 4]], [1, 3, 2, 5], 4), 4)
    2.2166
    """
    X, y, k = check_equal_folds(X, y, k)
    n = len(y)
    m = n // k
    H = X @ solve(X.T @ X) @ X.T
    I = np.diag(np.ones(n))
    e = (I - H) @ y
    I = np.diag(np.ones(m))
    S = 0.0
    for j in range(k):
        test = np.arange(j * m, (j + 1) * m)
        S = S + norm(solve(I - H[np.ix_(test, test)]) @ e[test], "2") ** 2
    return S / n


def bt(df: Data, f: StatisticFunction, r: int, rng: RNG | None = None) -> BtResult:
    """Bootstrap a statistic, as R's `bt` does.

    Parameters
    ----------
    df : DataFrame or array_like
        The data, whose rows are resampled.
    f : callable
        `f(df, index)` returns one number for the rows at the 0-based positions `index`.
    r : int
        The number of resamples.
    rng : RNG, optional
        The stream to draw from, in place of the one that `set_seed` seeds.

    Returns
    -------
    BtResult
        The statistic in `.original`, with its `.bias` and `.stderr`.

    Notes
    -----
    It refuses a statistic of several values, of which R keeps only the first.

    Examples
    --------
    >>> base.set_seed(1)
    >>> round(faithful.bt(datasets.portfolio(), faithful.func_1, 100).stderr, 4)
    0.179
    """
    df, f, r = check_bt(df, f, r)
    m = np.shape(df)[0]
    org = f(df, np.arange(m))
    u = np.full(r, NA)
    for j in range(r):
        index = sample(range(m), m, replace=True, rng=rng)
        u[j] = f(df, index)
    return BtResult(original=org, bias=float(mean(u)) - org, stderr=float(sd(u)), replicates=u)


def func_1(data: pd.DataFrame, index: Ints) -> float:
    """Compute the chapter's statistic of two returns, as R's `func.1` does.

    Parameters
    ----------
    data : DataFrame
        The returns, in columns X and Y.
    index : array_like of int
        The 0-based positions of the rows to use.

    Returns
    -------
    float
        The statistic. It is not ISLR's minimum-variance weight.

    Examples
    --------
    >>> print(faithful.func_1(datasets.portfolio(), np.arange(100)))
    0.15166414918565926
    """
    X = np.asarray(data["X"])[index]
    Y = np.asarray(data["Y"])[index]
    return float((var(Y) - var(X)) / (var(X) + var(Y) - 2 * cov(X, Y)))


def func_2(data: pd.DataFrame, index: Ints, *, j: int = 0) -> float:
    """Compute one coefficient of the regression of V1 on V3 and V4, as R's `func.2` does.

    Parameters
    ----------
    data : DataFrame
        The data, with columns V1, V3 and V4. Rows that lack any of them are dropped.
    index : array_like of int
        The 0-based positions of the rows to use.
    j : int, default 0
        Which coefficient, with 0 for the intercept. R reads it from a global variable.

    Returns
    -------
    float
        The coefficient, or NA if these rows cannot estimate it.

    Examples
    --------
    >>> data = pd.DataFrame({"V1": [1, 3, 2, 5], "V3": [1, 2, 3, 4], "V4": [1, 0, 0, 1]})
    >>> round(faithful.func_2(data, np.arange(4), j=1), 4)
    1.1
    """
    return float(_coef_of_lm(data[["V1", "V3", "V4"]], subset=index)[j])


def _coef_of_lm(columns: Any, subset: Ints) -> Floats:
    rows = as_numeric("data", columns)[subset]
    rows = rows[~np.isnan(rows).any(axis=1)]
    return lm_coef(np.column_stack([np.ones(len(rows)), rows[:, 1:]]), rows[:, 0])
