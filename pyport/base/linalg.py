"""R's `norm`, `solve` and the coefficients of `lm`."""

import math
import sys
from typing import NamedTuple

import numpy as np

from pyport.base.triangles import qr_triangle, quick_triangle
from pyport.semantics.missing import NA
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_numeric, as_regression
from pyport.validation.scalars import check_choice

# `lm` drops a column when less than this share of its length is new.
LM_TOLERANCE = 1e-7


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


def _without_column(triangle: Floats, column: int) -> Floats:
    from scipy.linalg import qr_delete

    return np.asarray(qr_delete(np.eye(len(triangle)), triangle, column, which="col")[1])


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
        triangle = qr_triangle(triangle[:, kept], triangle[:, -1])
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
