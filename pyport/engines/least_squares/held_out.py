"""Cross-validation of least squares from one fit.

With X = QR and residuals e, the residuals of fold f under the fit to the other folds are
(I - Qf Qf')^-1 ef. Nothing here squares an ill-conditioned matrix.
"""

import itertools
from typing import NamedTuple

import numpy as np

from pyport.base import triangles as factors, without
from pyport.base.triangles import Span, block_rows, triangles
from pyport.runtime.threads import run, serial_blas, slices
from pyport.semantics.types import Array, Floats, Ints
from pyport.validation.folds import check_full_rank

# A fold that holds all but this share of some direction is fitted afresh, to avoid cancellation.
_LEAST_REMAINING = 1e-3
# A fold with this many rows for each column is first condensed to its triangular factor.
_CONDENSED_ABOVE = 20


class EqualFolds(NamedTuple):
    """Consecutive folds of one size."""

    size: int
    folds: int


class _FoldBatch(NamedTuple):
    """The rows of consecutive folds of one size, which make one job."""

    rows: slice
    size: int
    first_fold: int


class _Fold(NamedTuple):
    number: int
    rows: range


class LeastSquares:
    """The fit of y on X. `X @ to_basis` has orthonormal columns.

    `fold` is the one that an error names if X lacks full rank.
    """

    def __init__(self, X: Floats, y: Floats, fold: int = 0) -> None:
        self.X = X
        self.y = y
        [triangle] = triangles([Span(X, y)])
        check_full_rank(triangle[:-1, :-1], fold)
        self.to_basis: Array = np.linalg.inv(triangle[:-1, :-1])
        self.coefficients: Array = np.linalg.solve(triangle[:-1, :-1], triangle[:-1, -1])

    def held_out(self, runs: list[EqualFolds], names: Ints | None = None) -> Floats:
        """Return each row's residual when its fold is left out. `names` numbers the folds."""
        residuals = np.empty(len(self.y))
        unsafe = run(lambda block: self._downdate(block, residuals), self._blocks(runs), "folds")
        for fold in itertools.chain(*unsafe):
            name = fold.number if names is None else names[fold.number]
            refit = LeastSquares(without(self.X, fold.rows), without(self.y, fold.rows), name)
            residuals[fold.rows] = self.y[fold.rows] - self.X[fold.rows] @ refit.coefficients
        return residuals

    def _blocks(self, runs: list[EqualFolds]) -> list[_FoldBatch]:
        blocks = []
        start = 0
        first_fold = 0
        for size, count in runs:
            for folds in slices(0, count, max(block_rows(self.X) // size, 1)):
                rows = slice(start + folds.start * size, start + folds.stop * size)
                blocks.append(_FoldBatch(rows, size, first_fold + folds.start))
            start += size * count
            first_fold += count
        return blocks

    def _downdate(self, block: _FoldBatch, out: Floats) -> list[_Fold]:
        """Store the block's held-out residuals, and return the folds for which they are unsafe."""
        basis = self.X[block.rows] @ self.to_basis
        residuals = self.y[block.rows] - self.X[block.rows] @ self.coefficients
        if block.size == 1:
            out[block.rows], unsafe = _without_each_row(basis, residuals)
        else:
            out[block.rows], unsafe = _without_each_fold(basis, residuals, block.size)
        folds = []
        for number in unsafe.tolist():
            start = block.rows.start + number * block.size
            folds.append(_Fold(block.first_fold + number, range(start, start + block.size)))
        return folds


def _without_each_row(basis: Floats, residuals: Floats) -> tuple[Floats, Ints]:
    remaining = 1 - np.einsum("ij,ij->i", basis, basis)
    unsafe = np.flatnonzero(remaining < _LEAST_REMAINING)
    remaining[unsafe] = 1
    return residuals / remaining, unsafe


def _without_each_fold(basis: Floats, residuals: Floats, size: int) -> tuple[Floats, Ints]:
    q = basis.reshape(-1, size, basis.shape[1])
    e = residuals.reshape(-1, size, 1)
    # Solve in the smaller space: the fold's rows or the columns.
    by_rows = size <= basis.shape[1]
    taken = q @ q.mT if by_rows else q.mT @ q
    # The trace bounds the largest eigenvalue, and is far cheaper.
    suspect = np.flatnonzero(np.trace(taken, axis1=1, axis2=2) > 1 - _LEAST_REMAINING)
    unsafe = suspect[np.linalg.eigvalsh(taken[suspect])[:, -1] > 1 - _LEAST_REMAINING]
    taken[unsafe] = 0
    left = np.eye(taken.shape[1]) - taken
    if by_rows:
        held_out = np.linalg.solve(left, e)
    else:
        held_out = e + q @ np.linalg.solve(left, q.mT @ e)
    return np.asarray(held_out, np.float64).ravel(), unsafe


def held_out_squares(X: Floats, y: Floats, k: int) -> float:
    """Return the sum of squared held-out residuals over k contiguous folds."""
    n, p = X.shape
    size, longer = divmod(n, k)
    runs = [EqualFolds(size + 1, longer), EqualFolds(size, k - longer)]
    with serial_blas():
        if size > _CONDENSED_ABOVE * p and X.size > factors.BLOCK_CELLS:
            # A fold's triangular factor gives every fit and sum of squares that its rows give.
            spans = list(map(Span, np.array_split(X, k), np.array_split(y, k)))
            condensed = np.vstack(triangles(spans))
            X = condensed[:, :p]
            y = condensed[:, p]
            runs = [EqualFolds(p + 1, k)]
        residuals = LeastSquares(X, y).held_out(runs)
        return float(residuals @ residuals)
