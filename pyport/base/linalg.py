"""R's `norm(, "2")`, `solve` and the coefficients of `lm`."""

import sys
from typing import Any

import numpy as np

from pyport.base.arguments import Data, Floats, floats, vector
from pyport.validation.missing import NA

# `lm` drops a column when less than this share of its length is new.
LM_TOLERANCE = 1e-7


def spectral_norms(matrices: Floats) -> Floats:
    """The largest singular value of each matrix in a stack."""
    return np.linalg.svd(matrices, compute_uv=False)[..., 0]  # type: ignore[return-value]


def norm(x: Data, type: str = "2") -> float:
    """R's `norm(x, "2")`, the only type offered. It is an SVD, so not `sqrt(sum(x * x))`."""
    if type != "2":
        raise ValueError(f"type must be '2', the only norm offered, not {type!r}.")
    values = floats("x", x)
    return float(spectral_norms(values if values.ndim == 2 else values.reshape(-1, 1)))


def solve(a: Data, b: Data | None = None) -> Floats:
    """The inverse of `a`, or the solution of `a @ x = b`, refused wherever R refuses."""
    import scipy.linalg.lapack as lapack

    matrix = floats("a", a)
    if matrix.size == 1:
        matrix = matrix.reshape(1, 1)
    if matrix.ndim != 2 or len(matrix) != matrix.shape[1]:
        raise ValueError(f"a must be a square matrix, not an array of shape {matrix.shape}.")
    right = np.eye(len(matrix)) if b is None else floats("b", b)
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


def lm_coef(X: Data, y: Data, *, tolerance: float = LM_TOLERANCE) -> Floats:
    """`coef(lm(y ~ X - 1))`. A column that depends on earlier ones gets NA."""
    both = np.column_stack([floats("X", X), vector("y", floats("y", y))])
    if not np.isfinite(both).all():
        row = np.flatnonzero(~np.isfinite(both).all(axis=1))[0]
        raise ValueError(f"X and y must be finite, but row {row} is not.")
    triangle: Any = np.linalg.qr(both, mode="r")
    lengths = np.hypot.reduce(triangle, axis=0)
    kept = list(range(both.shape[1] - 1))
    while kept:
        new = np.zeros(len(kept))
        new[: len(triangle)] = np.abs(triangle.diagonal()[: len(kept)])
        if not (aliased := np.flatnonzero(new <= tolerance * lengths[kept])).size:
            break
        del kept[aliased[0]]
        triangle = np.linalg.qr(np.delete(triangle, aliased[0], axis=1), mode="r")
    coefficients = np.full(both.shape[1] - 1, NA)
    coefficients[kept] = np.linalg.solve(triangle[: len(kept), :-1], triangle[: len(kept), -1])
    return coefficients
