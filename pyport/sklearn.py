"""`knn` as a scikit-learn estimator. It needs the `sklearn` extra."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pyport.engines.neighbours.distances import Distance
from pyport.engines.neighbours.folds import first_allowed
from pyport.engines.neighbours.index import Index
from pyport.engines.neighbours.votes import Ballot
from pyport.semantics.types import Array, Data, Floats, Ints
from pyport.validation.arrays import magnitude, refuse_factors
from pyport.validation.frames import to_pandas
from pyport.validation.points import SAFE_SIZE, check_reach
from pyport.validation.scalars import as_integer


class KNNClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classify by the k nearest neighbours, as `pyport.knn` does, in scikit-learn's way.

    `fit` builds the search's index, which a pickled estimator keeps.

    Parameters
    ----------
    n_neighbors : int, default 5
        How many neighbours vote. Equally distant rows count in their order, and while the vote
        is tied, the number shrinks. This is the rule of the book's `knn` in R.

    Attributes
    ----------
    classes_ : ndarray
        The classes, in the order of the columns of `predict_proba`.

    Examples
    --------
    >>> from pyport.sklearn import KNNClassifier
    >>> model = KNNClassifier(3).fit([[0], [1], [2], [9]], ["a", "a", "b", "b"])
    >>> model.predict([[1.2]]).tolist()
    ['a']
    >>> model.kneighbors([[1.2]], return_distance=False)
    array([[1, 2, 0]])
    """

    def __init__(self, n_neighbors: int = 5) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, X: Data, y: Data) -> Self:
        """Learn the points `X`, of shape (n, p), and their classes `y`."""
        k = as_integer("n_neighbors", self.n_neighbors, 1)
        refuse_factors("X", to_pandas(X))
        self.X_, y = validate_data(self, X, y, dtype=np.float64, order="C", copy=True)
        check_classification_targets(y)
        self.classes_, self.codes_ = np.unique(y, return_inverse=True)
        self._ballot = Ballot(self.codes_)
        self._index = Index(self.X_, min(k, len(self.X_)), is_reused=True)
        self._index.prepare()
        return self

    def predict(self, X: Data) -> Array:
        """Return the class of each row of `X`."""
        z = self._as_queries(X)
        k = self._as_count(self.n_neighbors)
        winners = np.empty(len(z), np.int64)

        def vote(queries: Array, rows: Ints) -> None:
            winners[queries] = self._ballot.winners(rows, np.array([k]))[0]

        self._index.search(z, k, Distance.BY_SVD, vote, self._ballot.is_decided)
        return np.asarray(self.classes_[self.codes_[winners]])

    def predict_proba(self, X: Data) -> Floats:
        """Return each class's share of the neighbours of each row of `X`.

        Where classes tie, the one that `predict` gives is ahead by one bit, so it is the largest.
        """
        z = self._as_queries(X)
        k = self._as_count(self.n_neighbors)
        shares = np.zeros((len(z), len(self.classes_)))

        def share_out(queries: Array, rows: Ints) -> None:
            for neighbours in rows:
                shares[queries, self.codes_[neighbours]] += 1
            shares[queries] /= k
            is_tied = self._ballot.count(rows).leads[-1] == 0
            winners = self.codes_[self._ballot.winners(rows, np.array([k]))[0]]
            cells = queries[is_tied], winners[is_tied]
            shares[cells] = np.nextafter(shares[cells], 1)

        self._index.search(z, k, Distance.BY_SVD, share_out)
        return shares

    def kneighbors(
        self, X: Data | None = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Ints | tuple[Floats, Ints]:
        """Return the distances and the positions of each row's neighbours, nearest first.

        Without `X`, they are those of the fitted rows, none of which is its own neighbour. The
        order is that of R's distances, but those returned may differ from R's in the last bits.
        """
        check_is_fitted(self)
        is_own = X is None
        z = self.X_ if X is None else self._as_queries(X)
        k = self._as_count(self.n_neighbors if n_neighbors is None else n_neighbors, is_own)
        nearest = np.empty((len(z), k), np.int64)

        def note(queries: Array, rows: Ints) -> None:
            nearest[queries] = (first_allowed(rows, rows != queries, k) if is_own else rows).T

        self._index.search(z, k + is_own, Distance.BY_SVD, note)
        if not return_distance:
            return nearest
        distances = [Distance.IN_PLANE.of(z - self.X_[rows]) for rows in nearest.T]
        return np.column_stack(distances), nearest

    def _as_count(self, k: int, is_own: bool = False) -> int:
        return as_integer("n_neighbors", k, 1, len(self.X_) - is_own, "the rows fitted")

    def _as_queries(self, X: Data) -> Floats:
        check_is_fitted(self)
        refuse_factors("X", to_pandas(X))
        z: Floats = validate_data(self, X, dtype=np.float64, reset=False)
        if not max(self._index.magnitude, magnitude(z)) < SAFE_SIZE:
            check_reach(self.X_, z, squares=False)
        return z
