"""`FNN::knn.reg`."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pyport.base import mean, sum
from pyport.cran.fnn_package.kd_tree import nearest_by_tree
from pyport.engines.neighbours.distances import Distance
from pyport.engines.neighbours.index import search
from pyport.semantics.long_double.sums import average
from pyport.semantics.types import Array, Bools, Data, Floats, Ints
from pyport.validation.arrays import as_matrix, as_numeric, as_vector, check_length
from pyport.validation.frames import to_pandas
from pyport.validation.points import as_queries, check_reach, column_names
from pyport.validation.scalars import as_count, check_choice

# Distances that differ by more than this share are in the same order for any search. The tree's
# own err by an ulp or two at each level.
_NEAR_TIE = 1e-10


@dataclass(frozen=True, eq=False, repr=False)
class KnnReg:
    """The result of `knn_reg`.

    Attributes
    ----------
    k, n : int
        The number of neighbours, and of predictions.
    pred : ndarray of shape (n,)
        The predictions.
    residuals : ndarray of shape (n,), or None
        The response less `pred`. This and the next two are None if `test` was given.
    press : float or None
        The sum of the squared residuals, R's `PRESS`.
    r2_pred : float or None
        The share of the response's variation that was predicted, R's `R2Pred`.

    Examples
    --------
    >>> cran.knn_reg([0, 1, 3, 7], y=[1, 2, 4, 8], k=1).residuals
    array([-1.,  1.,  2.,  4.])
    """

    k: int
    n: int
    pred: Floats
    residuals: Floats | None = None
    press: float | None = None
    r2_pred: float | None = None

    def __repr__(self) -> str:
        if self.residuals is None:
            return f"Predictions with k = {self.k}\n{self.pred}"
        scores = f"PRESS = {self.press:.7g}, predicted R-squared = {self.r2_pred:.7g}"
        return f"Leave-one-out predictions of {self.n} rows with k = {self.k}\n{scores}"


def knn_reg(
    train: Data,
    test: Data | None = None,
    y: Data | None = None,
    k: int = 3,
    algorithm: Literal["kd_tree", "brute"] = "kd_tree",
) -> KnnReg:
    """Predict by the mean response of the nearest training rows, as R's `FNN::knn.reg` does.

    Parameters
    ----------
    train : array_like of shape (n, p)
        The training points.
    test : array_like of shape (m, p), optional
        The points to predict for. Without them, each training row is predicted from the others.
    y : array_like of shape (n,)
        The response of the training points, which must be given.
    k : int, default 3
        The number of neighbours.
    algorithm : {"kd_tree", "brute"}, default "kd_tree"
        Which of FNN's searches to follow where rows tie for the kth place. Its tree keeps those
        that it meets first, and "brute" the earliest rows. "cover_tree" is refused.

    Returns
    -------
    KnnReg
        The predictions in `.pred` and, without `test`, `.residuals`, `.press` and `.r2_pred`.

    Notes
    -----
    Unlike R's, it matches the columns of data frames by name. Without `test` it always leaves out
    the row itself, where R may leave out a duplicate and predict a row from its own response.

    Examples
    --------
    >>> auto = datasets.auto()
    >>> cran.knn_reg(auto[["horsepower"]], [[100], [150]], auto.mpg, k=5)
    Predictions with k = 5
    [18.2 14.2]
    """
    if y is None:
        raise TypeError("knn_reg needs the response y.")
    if str(algorithm) == "cover_tree":
        raise NotImplementedError("knn_reg does not support R's option algorithm='cover_tree'.")
    check_choice("algorithm", algorithm, ["kd_tree", "brute"])
    train = to_pandas(train)
    x = as_matrix("train", train)
    response = as_vector("y", as_numeric("y", y))
    check_length("y", response, len(x), "train")
    if test is None:
        return _leave_one_out(x, response, k, algorithm)

    is_point = np.ndim(test) == 0 or (np.ndim(test) == 1 and x.shape[1] > 1)
    z = as_queries("test", test, column_names(train), x.shape[1], is_point)
    k = as_count("k", k, 1, len(x), "the rows of train")
    return KnnReg(k, len(z), _row_means(response[_nearest(x, z, k, algorithm)]))


def _leave_one_out(x: Floats, response: Floats, k: int, algorithm: str) -> KnnReg:
    n = len(x)
    k = as_count("k", k, 1, n - 1, "the other rows of train")
    rows = _nearest(x, x, k + 1, algorithm)
    is_left_out = rows == np.arange(n)[:, None]
    # Duplicates can crowd a row out of its own list, which then has one too many.
    is_left_out[~is_left_out.any(axis=1), -1] = True
    pred = _row_means(response[rows[~is_left_out].reshape(n, k)])
    residuals = response - pred
    press = sum(residuals**2)
    with np.errstate(invalid="ignore", divide="ignore"):
        r2_pred = 1 - press / sum((response - mean(response)) ** 2)
    return KnnReg(k, n, pred, residuals, float(press), float(r2_pred))


def _row_means(values: Floats) -> Floats:
    """R's `rowMeans` adds and divides in long double, without the second pass of `mean`."""
    return np.asarray(average(values, is_refined=False))


def _nearest(x: Floats, z: Floats, k: int, algorithm: str) -> Ints:
    """Return a row for each query, of its k nearest rows of x in FNN's order."""
    check_reach(x, z, squares=True)
    nearest = np.empty((len(z), k), np.int64)
    is_tied = np.zeros(len(z), bool)

    def keep(queries: Array, rows: Ints) -> None:
        nearest[queries] = rows[:k].T
        if algorithm == "kd_tree":
            is_tied[queries] = _has_near_tie(x, z[queries], rows)

    # One row more shows whether the kth is tied.
    search(x, z, min(k + 1, len(x)), Distance.SQUARED, keep)
    if is_tied.any():
        nearest[is_tied] = nearest_by_tree(x, z[is_tied], k)
    return nearest


def _has_near_tie(x: Floats, queries: Floats, rows: Ints) -> Bools:
    """`rows` has a column for each query, of its neighbours from the nearest on."""
    distances = np.empty(rows.shape)
    for place, neighbours in enumerate(rows):
        differences = x.take(neighbours, axis=0) - queries
        distances[place] = np.einsum("ij,ij->i", differences, differences)
    return np.asarray((np.diff(distances, axis=0) <= _NEAR_TIE * distances[1:]).any(axis=0))
