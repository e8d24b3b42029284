"""`knn` as a scikit-learn estimator. It needs the `sklearn` extra."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pyport.engines.neighbours.distances import by_svd
from pyport.engines.neighbours.exact import search
from pyport.engines.neighbours.votes import Ballot, classify
from pyport.validation.arrays import refuse_factors
from pyport.validation.points import as_classification
from pyport.validation.scalars import as_integer
from pyport.validation.types import Array, Data, Floats, Ints


class KNNClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Exact k-nearest neighbours with R's rule for ties: a tied vote shrinks `n_neighbors`."""

    def __init__(self, n_neighbors: int = 5) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, X: Data, y: Data) -> Self:
        as_integer("n_neighbors", self.n_neighbors, 1)
        refuse_factors("X", X)
        self.X_, y = validate_data(self, X, y, dtype=np.float64, copy=True)
        check_classification_targets(y)
        self.classes_, self.codes_ = np.unique(y, return_inverse=True)
        return self

    def predict(self, X: Data) -> Any:
        problem = as_classification(*self._arguments(X))
        return self.classes_[problem.y[classify(*problem)]]

    def predict_proba(self, X: Data) -> Floats:
        """Each class's share of the k neighbours.

        Where classes tie, the one that `predict` gives is ahead by one bit, so it is the largest.
        """
        x, codes, z, k = as_classification(*self._arguments(X))
        shares = np.zeros((len(z), len(self.classes_)))
        ballot = Ballot(codes, len(z) * k)

        def share_out(queries: Array, rows: Ints) -> None:
            for neighbours in rows:
                shares[queries, codes[neighbours]] += 1
            shares[queries] /= k
            is_tied = ballot.count(rows)[1][-1] == 0
            winners = codes[ballot.winners(rows, np.array([k]))[0]]
            cells = queries[is_tied], winners[is_tied]
            shares[cells] = np.nextafter(shares[cells], 1)

        search(x, z, k, by_svd, share_out)
        return shares

    def _arguments(self, X: Data) -> tuple[Floats, Ints, Floats, int]:
        check_is_fitted(self)
        refuse_factors("X", X)
        k = as_integer("n_neighbors", self.n_neighbors, 1, len(self.X_), "the rows fitted")
        return self.X_, self.codes_, validate_data(self, X, dtype=np.float64, reset=False), k
