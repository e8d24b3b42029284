"""R's `norm`, `solve` and the coefficients of `lm`."""

import functools
import math
import sys
from typing import NamedTuple

import numpy as np

from pyport.runtime.threads import run, slices
from pyport.semantics.missing import NA
from pyport.semantics.types import Bools, Data, Floats
from pyport.validation.arrays import as_numeric, as_regression
from pyport.validation.scalars import check_choice

# `lm` drops a column when less than this share of its length is new.
LM_TOLERANCE = 1e-7
# A block of a design of this size stays in the processor's cache while it is decomposed.
_BLOCK_CELLS = 2**15
# Cross-products read a block only once, so theirs can be larger.
_PRODUCT_CELLS = 2**17
# Below this condition number, Cholesky's method keeps twelve digits.
_ONCE_ACCURATE = 100
# Below this, it does so when it is repeated in the basis that it first gave.
_TWICE_ACCURATE = 1e5


def spectral_norms(matrices: Floats) -> Floats:
    """The largest singular value of each matrix in a stack."""
    return np.asarray(np.linalg.svd(matrices, compute_uv=False)[..., 0])


def norm(x: Data, type: str = "O") -> float:
    """Return a norm of a matrix, as R's `norm` does.

    Parameters
    ----------
    x : array_like of shape (n, p)
        The matrix. As in R, only type "2" takes a vector.
    type : {"O", "I", "F", "M", "2"}, default "O"
        The largest sum of absolute values in a column, or in a row; the root of the sum of
        squares; the largest absolute value; or the largest singular value. "1" is "O", and "E"
        is "F".

    Returns
    -------
    float
        The norm.

    Notes
    -----
    For a vector, type "2" may differ from `sqrt(sum(x * x))` in the last bit, as it does in R.

    Examples
    --------
    >>> base.norm([3, 4], "2")
    5.0
    >>> base.norm([[1, -2], [3, 4]])
    6.0
    """
    values = as_numeric("x", x)
    if type != "2":
        return _entrywise_norm(values, type)
    if np.isnan(values).any():
        return NA
    return float(spectral_norms(values if values.ndim == 2 else values.reshape(-1, 1)))


def _entrywise_norm(values: Floats, type: str) -> float:
    from scipy.linalg.lapack import dlange

    letter = str(type).upper()
    check_choice("type", letter, ["O", "1", "I", "F", "E", "M", "2"])
    if values.ndim != 2:
        raise ValueError(f"x must be a matrix unless type is '2', not of shape {values.shape}.")
    return float(dlange(letter, values))


def solve(a: Data, b: Data | None = None) -> Floats:
    """Solve a linear system, or invert a matrix, as R's `solve` does.

    Parameters
    ----------
    a : array_like of shape (n, n)
        The coefficients.
    b : array_like of shape (n,) or (n, m), optional
        The right-hand sides. Without them, the result is the inverse of `a`.

    Returns
    -------
    ndarray
        The `x` for which `a @ x` is `b`.

    Notes
    -----
    As in R, a nearly singular `a` is refused, where `np.linalg.solve` would return noise.

    Examples
    --------
    >>> base.solve([[2, 0], [0, 4]], [1, 1])
    array([0.5 , 0.25])
    """
    import scipy.linalg.lapack as lapack

    matrix = as_numeric("a", a)
    if matrix.size == 1:
        matrix = matrix.reshape(1, 1)
    if matrix.ndim != 2 or len(matrix) != matrix.shape[1]:
        raise ValueError(f"a must be a square matrix, not an array of shape {matrix.shape}.")
    right = np.eye(len(matrix)) if b is None else as_numeric("b", b)
    if right.shape[:1] != matrix.shape[:1]:
        raise ValueError(f"b must have the {len(matrix)} rows of a, not shape {right.shape}.")
    factors, _, solution, zero_pivot = lapack.dgesv(matrix, right)
    condition = 0.0 if zero_pivot else lapack.dgecon(factors, lapack.dlange("1", matrix))[0]
    if not condition >= sys.float_info.epsilon:
        raise np.linalg.LinAlgError(
            f"The system is computationally singular: its reciprocal condition number is "
            f"{condition:.3g}, below {sys.float_info.epsilon:.3g}."
        )
    return solution  # type: ignore[no-any-return]


class LeastSquaresFit(NamedTuple):
    """`triangle` is the R of a QR decomposition of the columns that were `kept`."""

    coefficients: Floats
    kept: list[int]
    triangle: Floats

    def zero_filled(self) -> Floats:
        """Return the coefficients, with 0 for the aliased ones."""
        return np.where(np.isnan(self.coefficients), 0, self.coefficients)

    def inverse_triangle(self) -> Floats:
        return np.asarray(np.linalg.inv(self.triangle))


@functools.lru_cache(maxsize=16)
def _below_diagonal(shape: tuple[int, int]) -> Bools:
    return np.tri(*shape, -1, dtype=bool)


def _householder(matrix: Floats) -> Floats:
    """Return the R of a QR decomposition. For a small one, `mode="r"` takes twice as long."""
    triangle = np.array(np.linalg.qr(matrix, mode="raw")[0].T[: matrix.shape[1]])
    triangle[_below_diagonal(triangle.shape)] = 0
    return triangle


def _without_column(triangle: Floats, column: int) -> Floats:
    from scipy.linalg import qr_delete

    return np.asarray(qr_delete(np.eye(len(triangle)), triangle, column, which="col")[1])


def _block(X: Floats, y: Floats, weights: Floats | None, rows: slice) -> Floats:
    """Return some rows of [X y], times the roots of their weights."""
    response = y[rows]
    block = np.empty((len(response), X.shape[1] + 1), order="F")
    block[:, :-1] = X[rows]
    block[:, -1] = response
    if weights is not None:
        block *= np.sqrt(weights[rows, None])
    return block


def _block_rows(X: Floats, cells: int) -> int:
    width: int = X.shape[1] + 1
    return max(cells // width, 16 * width)


def qr_triangle(X: Floats, y: Floats, weights: Floats | None = None) -> Floats:
    """Return the R of [X y]. That of the stacked R's of blocks of rows is the same."""
    size = _block_rows(X, _BLOCK_CELLS)

    def of_block(rows: slice) -> Floats:
        return _householder(_block(X, y, weights, rows))

    if len(X) <= size:
        return of_block(slice(None))
    stacked = np.vstack(run(of_block, slices(0, len(X), size), "fitting"))
    return qr_triangle(stacked[:, :-1], stacked[:, -1])


def quick_triangle(X: Floats, y: Floats, weights: Floats | None = None) -> Floats:
    """Do as `qr_triangle`, up to the signs of the rows, by Cholesky's method where it is accurate.

    That takes a quarter of the time and runs on every core, but it loses the square of the
    condition number.
    """
    if len(X) > _block_rows(X, _BLOCK_CELLS):
        products = _cross_products(X, y, weights)
        condition = scaled_condition(products)
        if condition < _ONCE_ACCURATE:
            return np.linalg.cholesky(products).T
        if condition < _TWICE_ACCURATE:
            rough = np.linalg.cholesky(products).T
            products = _cross_products(X, y, weights, np.linalg.inv(rough))
            return np.linalg.cholesky(products).T @ rough
    return qr_triangle(X, y, weights)


def matrix_triangle(matrix: Floats) -> Floats:
    """Return the R of a matrix that has a column, as `quick_triangle` does."""
    return quick_triangle(matrix[:, :-1], matrix[:, -1])


def _cross_products(
    X: Floats, y: Floats, weights: Floats | None, to_basis: Floats | None = None
) -> Floats:
    @np.errstate(all="ignore")  # `scaled_condition` notices an overflow.
    def of_block(rows: slice) -> Floats:
        columns = _block(X, y, weights, rows).T
        if to_basis is not None:
            columns = to_basis.T @ columns
        return np.asarray(np.dot(columns, columns.T))

    blocks = slices(0, len(X), _block_rows(X, _PRODUCT_CELLS))
    with np.errstate(all="ignore"):
        return np.asarray(sum(run(of_block, blocks, "fitting")))


def scaled_condition(products: Floats) -> float:
    """Return the condition number of the columns behind `products`, scaled to unit length."""
    lengths = np.sqrt(products.diagonal())
    if not ((lengths > 1e-140) & (lengths < 1e140)).all():
        return math.inf
    spectrum = np.linalg.eigvalsh(products / lengths / lengths[:, None])
    return math.sqrt(spectrum[-1] / spectrum[0]) if spectrum[0] > 0 else math.inf


def _first_aliased(triangle: Floats, start: int, tolerance: float) -> int | None:
    """The diagonal holds the length of the part of each column that is new."""
    for place in range(start, triangle.shape[1] - 1):
        column = triangle[: place + 1, place].tolist()
        if place >= len(triangle) or abs(column[-1]) <= tolerance * math.hypot(*column):
            return place
    return None


def least_squares(
    X: Floats, y: Floats, tolerance: float = LM_TOLERANCE, weights: Floats | None = None
) -> LeastSquaresFit:
    """Fit as `lm` does: from the left, a column that depends on earlier ones is dropped."""
    triangle = quick_triangle(X, y, weights)
    kept = list(range(X.shape[1]))
    aliased = _first_aliased(triangle, 0, tolerance)
    if aliased is not None:
        # An interaction may have thousands of empty cells, whose columns can all go at once.
        kept = np.flatnonzero(triangle[:, :-1].any(axis=0)).tolist()
        triangle = _householder(triangle[:, [*kept, -1]])
        aliased = _first_aliased(triangle, 0, tolerance)
    while aliased is not None:
        if aliased == len(triangle):
            # The rows are used up, so no later column can add anything.
            del kept[aliased:]
            triangle = triangle[:, [*range(aliased), -1]]
            break
        del kept[aliased]
        triangle = _without_column(triangle, aliased)
        aliased = _first_aliased(triangle, aliased, tolerance)
    square = triangle[: len(kept), :-1]
    estimates = np.asarray(np.linalg.solve(square, triangle[: len(kept), -1]))
    if len(kept) == X.shape[1]:
        return LeastSquaresFit(estimates, kept, square)
    coefficients = np.full(X.shape[1], NA)
    coefficients[kept] = estimates
    return LeastSquaresFit(coefficients, kept, square)


def lm_coef(X: Data, y: Data, *, tolerance: float = LM_TOLERANCE) -> Floats:
    """Fit least squares to a design matrix, as R's `coef(lm(y ~ X - 1))` does.

    Parameters
    ----------
    X : array_like of shape (n, p)
        The design matrix, with a column of ones if there is to be an intercept.
    y : array_like of shape (n,)
        The response.
    tolerance : float, default 1e-7
        A column is dropped when less than this share of its length is new.

    Returns
    -------
    ndarray of shape (p,)
        The coefficients. That of a column that depends on earlier ones is NA.

    Examples
    --------
    >>> base.lm_coef([[1, 1, 2], [1, 2, 4], [1, 3, 6]], [2, 3, 7]).round(3)
    array([-1. ,  2.5,  nan])
    """
    design, response = as_regression(X, y)
    return least_squares(design, response, tolerance).coefficients
