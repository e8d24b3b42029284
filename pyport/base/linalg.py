"""R's `norm(, "2")`, `solve` and the coefficients of `lm`."""

import sys
from typing import NamedTuple

import numpy as np

from pyport.validation.arrays import as_numeric, as_regression
from pyport.validation.missing import NA
from pyport.validation.types import Data, Floats

# `lm` drops a column when less than this share of its length is new.
LM_TOLERANCE = 1e-7
# A block of a design of this size stays in the processor's cache while it is decomposed.
_BLOCK_CELLS = 2**15


def spectral_norms(matrices: Floats) -> Floats:
    """The largest singular value of each matrix in a stack."""
    return np.linalg.svd(matrices, compute_uv=False)[..., 0]  # type: ignore[return-value]


def norm(x: Data, type: str = "2") -> float:
    """R's `norm(x, "2")`, the only type offered. It is an SVD, so not `sqrt(sum(x * x))`."""
    if type != "2":
        raise ValueError(f"type must be '2', the only norm offered, not {type!r}.")
    values = as_numeric("x", x)
    return float(spectral_norms(values if values.ndim == 2 else values.reshape(-1, 1)))


def solve(a: Data, b: Data | None = None) -> Floats:
    """The inverse of `a`, or the solution of `a @ x = b`, refused wherever R refuses."""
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

    def inverse_triangle(self) -> Floats:
        return np.asarray(np.linalg.inv(self.triangle))


def _triangle(X: Floats, y: Floats, weights: Floats | None) -> Floats:
    """Return the R of [X y]. That of the stacked R's of blocks of rows is the same."""
    width = X.shape[1] + 1
    size = max(_BLOCK_CELLS // width, 16 * width)
    triangles = []
    for start in range(0, max(len(X), 1), size):
        rows = slice(start, start + size)
        block = np.empty((len(y[rows]), width), order="F")
        block[:, :-1] = X[rows]
        block[:, -1] = y[rows]
        if weights is not None:
            block *= np.sqrt(weights[rows, None])
        triangles.append(np.asarray(np.linalg.qr(block, mode="r")))
    if len(triangles) == 1:
        return triangles[0]
    stacked = np.vstack(triangles)
    return _triangle(stacked[:, :-1], stacked[:, -1], None)


def least_squares(
    X: Floats, y: Floats, tolerance: float = LM_TOLERANCE, weights: Floats | None = None
) -> LeastSquaresFit:
    """Fit as `lm` does: from the left, a column that depends on earlier ones is dropped."""
    triangle = _triangle(X, y, weights)
    lengths = np.hypot.reduce(triangle, axis=0)
    kept = list(range(X.shape[1]))
    while kept:
        # The diagonal holds the length of the part of each column that is new.
        new = np.zeros(len(kept))
        new[: len(triangle)] = np.abs(triangle.diagonal()[: len(kept)])
        is_aliased = new <= tolerance * lengths[kept]
        if not is_aliased.any():
            break
        first = int(is_aliased.argmax())
        del kept[first]
        triangle = np.asarray(np.linalg.qr(np.delete(triangle, first, axis=1), mode="r"))
    triangle = triangle[: len(kept)]
    coefficients = np.full(X.shape[1], NA)
    coefficients[kept] = np.linalg.solve(triangle[:, :-1], triangle[:, -1])
    return LeastSquaresFit(coefficients, kept, triangle[:, :-1])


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
