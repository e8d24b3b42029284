"""Cross-validation of least squares from one fit.

With X = QR and residuals e, the residuals of fold f under the fit to the other folds are
(I - Qf Qf')^-1 ef. Nothing here squares an ill-conditioned matrix.
"""

import itertools
import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from pyport.base import without
from pyport.base.arguments import Array, Data, Floats, Ints
from pyport.engines.folds import contiguous, require_full_rank
from pyport.runtime.threads import run, serial_blas, slices
from pyport.shared import inputs

Span = tuple[int, int]

BLOCK_CELLS = 2**17
# Cholesky loses the square of the condition number, so below this it keeps twelve digits.
_ONCE_ACCURATE = 100
# Below this, the first pass still leaves a well-conditioned problem for the second.
_TWICE_ACCURATE = 1e6
# A fold that holds all but this share of some direction is fitted afresh, to avoid cancellation.
_LEAST_REMAINING = 1e-3
_CONDENSED_ABOVE = 20


def cv_linear(X: Data, y: Data, k: int) -> float:
    """The mean squared error of least squares over k contiguous folds. X holds any intercept.

    Unlike R's, it uses every row when k does not divide n (the first n mod k folds are one
    longer), answers for ill-conditioned designs, and refuses a fold that leaves X singular.
    """
    X, y, k = inputs.cv(X, y, k)
    n, p = X.shape
    runs = contiguous(n, k)
    with serial_blas():
        if n // k > _CONDENSED_ABOVE * p and X.size > BLOCK_CELLS:
            # A fold's triangular factor gives every fit and sum of squares that its rows give.
            ends = itertools.accumulate(size for size, count in runs for _ in range(count))
            condensed = np.vstack(triangles(X, y, list(itertools.pairwise([0, *ends]))))
            X, y, runs = condensed[:, :p], condensed[:, p], [(p + 1, k)]
        residuals = LeastSquares(X, y).held_out(runs)
        return float(residuals @ residuals / n)


def cv_fast(X: Data, y: Data, k: int) -> float:
    """`cv_linear` under its other published name; k = n is leave-one-out."""
    return cv_linear(X, y, k)


def _block_rows(X: Floats) -> int:
    return int(max(BLOCK_CELLS // X.shape[1], 4 * X.shape[1]))


def triangles(X: Floats, y: Floats, spans: list[Span]) -> list[Floats]:
    """For each span of rows, the square R of a QR decomposition of [X y].

    Large data gets it by Cholesky, which is several times quicker: once where that is accurate,
    and twice, the second time in the basis that the first gives, where that is.
    """
    width = X.shape[1] + 1
    rough: dict[Span, Floats] = {}
    found: dict[Span, Floats] = {}

    def for_unfinished(work: Callable[[Span, slice], Floats], among: Iterable[Span]) -> Any:
        blocks = {span: slices(*span, _block_rows(X)) for span in among if span not in found}
        jobs = [(span, rows) for span in blocks for rows in blocks[span]]
        done = iter(run(lambda job: work(*job), jobs, "fitting"))
        return [(span, list(itertools.islice(done, len(blocks[span])))) for span in blocks]

    def gram(span: Span, rows: slice) -> Floats:
        columns, last = X[rows], y[rows]
        if (inverse := inverses.get(span)) is not None:
            columns, last = (
                columns @ inverse[:-1, :-1],
                columns @ inverse[:-1, -1] + last * inverse[-1, -1],
            )
        products = np.empty((width, width))
        with np.errstate(all="ignore"):
            products[:-1, :-1] = columns.T @ columns
            products[-1] = products[:, -1] = np.append(last @ columns, last @ last)
        return products

    def householder(span: Span, rows: slice) -> Floats:
        return _triangle(np.column_stack([X[rows], y[rows]]))

    inverses: dict[Span, Floats] = {}
    for span, grams in for_unfinished(gram, spans if X.size > BLOCK_CELLS else []):
        if (condition := _condition(total := np.sum(grams, axis=0))) < _TWICE_ACCURATE:
            (found if condition < _ONCE_ACCURATE else rough)[span] = np.linalg.cholesky(total).T
    inverses = {span: np.linalg.inv(each).astype(float) for span, each in rough.items()}
    for span, grams in for_unfinished(gram, rough):
        found[span] = np.linalg.cholesky(np.sum(grams, axis=0)).T @ rough[span]
    for span, parts in for_unfinished(householder, spans):
        found[span] = _triangle(np.vstack(parts)) if len(parts) > 1 else parts[0]
    return [found[span] for span in spans]


def _triangle(rows: Floats) -> Floats:
    square = np.zeros((rows.shape[1],) * 2)
    square[: len(rows)] = np.linalg.qr(rows, mode="r")
    return square


def _condition(gram: Floats) -> float:
    """The condition number of the columns behind `gram`, scaled to unit length."""
    lengths = np.sqrt(gram.diagonal())
    if not ((lengths > 1e-140) & (lengths < 1e140)).all():
        return math.inf
    spectrum = np.linalg.eigvalsh(gram / lengths / lengths[:, None])
    return math.sqrt(spectrum[-1] / spectrum[0]) if spectrum[0] > 0 else math.inf


class LeastSquares:
    """The fit of y on X. `X @ to_basis` has orthonormal columns."""

    def __init__(self, X: Floats, y: Floats, fold: int = 0) -> None:
        self.X, self.y = X, y
        (triangle,) = triangles(X, y, [(0, len(X))])
        require_full_rank(triangle[:-1, :-1], fold)
        self.to_basis: Array = np.linalg.inv(triangle[:-1, :-1])
        self.coefficients: Array = np.linalg.solve(triangle[:-1, :-1], triangle[:-1, -1])

    def held_out(self, runs: list[tuple[int, int]], names: Ints | None = None) -> Floats:
        """Each row's residual when its fold is left out.

        `runs` is (rows in a fold, folds); `names` numbers the folds for an error's message.
        """
        residuals = np.empty(len(self.y))
        jobs, start, fold = [], 0, 0
        for size, count in runs:
            blocks = slices(start, start + size * count, size * max(_block_rows(self.X) // size, 1))
            jobs += [(rows, size, fold + (rows.start - start) // size) for rows in blocks]
            start, fold = start + size * count, fold + count

        def work(job: tuple[slice, int, int]) -> list[tuple[int, range]]:
            rows, size, first_fold = job
            residuals[rows], unsafe = self._downdated(rows, size)
            starts = {first_fold + i: rows.start + i * size for i in unsafe}
            return [(fold, range(start, start + size)) for fold, start in starts.items()]

        for fold, rows in itertools.chain(*run(work, jobs, "folds")):
            name = fold if names is None else names[fold]
            refit = LeastSquares(without(self.X, rows), without(self.y, rows), name)
            residuals[rows] = self.y[rows] - self.X[rows] @ refit.coefficients
        return residuals

    def _downdated(self, rows: slice, size: int) -> tuple[Floats, list[int]]:
        """Held-out residuals for consecutive folds of one size, and the folds where they fail."""
        basis = self.X[rows] @ self.to_basis
        e = self.y[rows] - self.X[rows] @ self.coefficients
        if size == 1:
            remaining = 1 - np.einsum("ij,ij->i", basis, basis)
            unsafe = np.flatnonzero(remaining < _LEAST_REMAINING)
            remaining[unsafe] = 1
            return e / remaining, unsafe.tolist()
        q, e = basis.reshape(-1, size, basis.shape[1]), e.reshape(-1, size, 1)
        # Solve in the smaller space: the fold's rows or the columns.
        by_rows = size <= basis.shape[1]
        taken = q @ q.mT if by_rows else q.mT @ q
        suspect = np.flatnonzero(np.trace(taken, axis1=1, axis2=2) > 1 - _LEAST_REMAINING)
        unsafe = suspect[np.linalg.eigvalsh(taken[suspect])[:, -1] > 1 - _LEAST_REMAINING]
        taken[unsafe] = 0
        left = np.eye(taken.shape[1]) - taken
        held = np.linalg.solve(left, e) if by_rows else e + q @ np.linalg.solve(left, q.mT @ e)
        return np.asarray(held, float).ravel(), unsafe.tolist()
