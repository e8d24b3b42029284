"""Lets folds and splits serve as scikit-learn's `cv=`."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sized

import numpy as np

from pyport.semantics.types import Ints


def other_rows(rows: Ints, n_rows: int) -> Ints:
    """Return, in order, the positions below `n_rows` that `rows` leaves out."""
    is_left_out = np.ones(n_rows, bool)
    is_left_out[rows] = False
    return np.flatnonzero(is_left_out)


class Splitter(ABC):
    """A mixin that gives resamples the two methods of a scikit-learn cross-validator.

    A subclass sets the attributes and defines `_listed_rows`, which for a dict of positions
    returns its `values()`. The other side of each split is whatever rows are not listed.

    Attributes
    ----------
    n_rows : int
        The number of rows that were split.
    lists_training : bool
        Whether the listed rows are those to train on, or else those held out.
    """

    n_rows: int
    lists_training: bool

    @abstractmethod
    def _listed_rows(self) -> Collection[Ints]:
        """Return the 0-based positions that each split lists."""

    def split(
        self, X: Sized | None = None, y: object = None, groups: object = None
    ) -> Iterator[tuple[Ints, Ints]]:
        """Give the positions of the training rows and of the held-out rows, for each split.

        Parameters
        ----------
        X : array_like of n_rows rows, optional
            The data, which must have the rows that were split, in the same order.
        y, groups
            Ignored. scikit-learn passes them to every cross-validator.

        Returns
        -------
        iterator of (ndarray, ndarray)
            The training and the held-out positions, counted from 0.
        """
        if X is not None:
            self._check_rows(X)
        return map(self._both_sides, self._listed_rows())

    def get_n_splits(self, X: object = None, y: object = None, groups: object = None) -> int:
        """Return the number of splits. The arguments are scikit-learn's, and are ignored."""
        return len(self._listed_rows())

    def _check_rows(self, X: Sized) -> None:
        # A sparse matrix has a shape but no length.
        count = X.shape[0] if hasattr(X, "shape") else len(X)
        if count != self.n_rows:
            raise ValueError(f"X must have the {self.n_rows} rows that were split, not {count}.")

    def _both_sides(self, listed: Ints) -> tuple[Ints, Ints]:
        others = other_rows(listed, self.n_rows)
        if self.lists_training:
            return np.array(listed), others
        return others, np.array(listed)
