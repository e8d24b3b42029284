"""k-nearest-neighbour classification and its cross-validation."""

from collections.abc import Hashable

import numpy as np

from pyport.engines.neighbours.distances import Distance
from pyport.engines.neighbours.folds import search_other_folds
from pyport.engines.neighbours.votes import Ballot, classify
from pyport.semantics.types import Array, Data, Floats, Ints, Vector
from pyport.validation.arrays import as_matrix, as_vector
from pyport.validation.folds import as_fold_numbers
from pyport.validation.labels import as_labels
from pyport.validation.points import as_classification, check_reach
from pyport.validation.scalars import as_integer


def knn(x: Data, y: Data, z: Data, k: int) -> Vector:
    """Classify each row of `z` by its k nearest rows of `x`, as the book's `knn` does in R.

    For R's `class::knn`, which breaks ties at random, call `pyport.cran.knn`.

    Parameters
    ----------
    x : array_like of shape (n, p)
        The training points.
    y : array_like of shape (n,)
        Their labels.
    z : array_like of shape (m, p)
        The points to classify.
    k : int
        How many neighbours vote. Equally distant rows count in their order, and while the vote
        is tied, k shrinks.

    Returns
    -------
    ndarray or Categorical of shape (m,)
        The commonest label among each point's neighbours.

    Notes
    -----
    Unlike R's, the labels have the type of `y`, and the columns of data frames are matched by name.

    Examples
    --------
    >>> iris = datasets.iris()
    >>> pyport.knn(iris.iloc[:, :4], iris.Species, [[6.0, 2.9, 4.5, 1.5]], k=5).tolist()
    ['versicolor']
    """
    problem = as_classification(x, y, z, k)
    labels: Vector = problem.y[classify(*problem)]
    return labels


def knn_1(x: Data, y: Data, z: Data, k: int) -> Hashable:
    """Classify one point by its k nearest rows of `x`, as the book's `knn.1` does in R.

    Parameters
    ----------
    x : array_like of shape (n, p)
        The training points.
    y : array_like of shape (n,)
        Their labels.
    z : array_like of shape (p,)
        The point to classify. A Series or a dict is matched to the columns of `x` by name.
    k : int
        How many neighbours vote, by the rules of `knn`.

    Returns
    -------
    label
        The commonest label. It has the type of `y`, where R's is a string.

    Examples
    --------
    >>> iris = datasets.iris()
    >>> pyport.knn_1(iris.iloc[:, :4], iris.Species, [6.0, 2.9, 4.5, 1.5], k=5)
    'versicolor'
    """
    problem = as_classification(x, y, z, k, is_point=True)
    label: Hashable = problem.y[classify(*problem)[0]]
    return label


def cv_knn(x: Data, y: Data, ks: Data, folds: Data) -> Floats:
    """Cross-validate `knn` for several values of k at once.

    It gives what a loop over the book's `knn` gives in R, from one search for each fold.

    Parameters
    ----------
    x : array_like of shape (n, p)
        The points.
    y : array_like of shape (n,)
        Their labels.
    ks : array_like of int
        The values of k to try.
    folds : int or array_like of shape (n,)
        A count of contiguous folds, of which the first n mod `folds` are one longer, or each row's
        fold.

    Returns
    -------
    ndarray of shape (len(ks),)
        For each k, the share of rows that the other folds misclassify.

    Examples
    --------
    >>> iris = datasets.iris()
    >>> pyport.cv_knn(iris.iloc[:, :4], iris.Species, [1, 5], folds=iris.index % 10).round(3)
    array([0.04 , 0.033])
    """
    points = as_matrix("x", x)
    check_reach(points, points, squares=False)
    n = len(points)
    labels = as_labels("y", y, n, "x")
    fold_of = as_fold_numbers(folds, n)
    counts = _as_counts(ks, available=n - int(np.bincount(fold_of).max()))
    most = int(counts.max())
    ballot = Ballot(labels)

    def count_mistakes(queries: Array, rows: Ints) -> Array:
        predicted = ballot.codes.take(ballot.winners(rows, counts))
        return np.asarray(np.count_nonzero(predicted != ballot.codes[queries], axis=1))

    mistakes = search_other_folds(points, fold_of, most, Distance.BY_SVD, count_mistakes)
    return np.asarray(np.sum(mistakes, axis=0) / n)


def _as_counts(ks: Data, available: int) -> Ints:
    given = as_vector("ks", ks).tolist()
    if not given:
        raise ValueError("ks must hold at least one k, not none.")
    of = "the rows outside the largest fold"
    return np.array([as_integer("each of ks", k, 1, available, of) for k in given])
