"""R's contrasts: the columns that stand for the levels of a factor."""

from collections.abc import Callable, Sequence

import numpy as np

from pyport.base.models.formula.values import Matrix

# It takes the levels, and gives a row for each.
Contrast = Callable[[Sequence[str]], Matrix]
_POLYNOMIAL_NAMES = {1: ".L", 2: ".Q", 3: ".C"}


def indicators(levels: Sequence[str]) -> Matrix:
    return Matrix(np.eye(len(levels)), tuple(levels))


def treatment(levels: Sequence[str]) -> Matrix:
    return Matrix(np.eye(len(levels))[:, 1:], tuple(levels[1:]))


def _last_as_baseline(levels: Sequence[str]) -> Matrix:
    return Matrix(np.eye(len(levels))[:, :-1], tuple(levels[:-1]))


def _sum_to_zero(levels: Sequence[str]) -> Matrix:
    columns = np.eye(len(levels))[:, :-1]
    columns[-1] = -1
    return Matrix.numbered(columns)


def _helmert(levels: Sequence[str]) -> Matrix:
    count = len(levels)
    columns = np.diag(np.arange(count)) - np.triu(np.ones((count, count)), 1)
    return Matrix.numbered(columns[:, 1:])


def polynomial(levels: Sequence[str]) -> Matrix:
    """Orthonormal polynomials in the levels' ranks."""
    count = len(levels)
    ranks = np.arange(count) - (count - 1) / 2
    columns = np.full((count, count), count**-0.5)
    for degree in range(1, count):
        lower = columns[:, :degree]
        column = ranks * lower[:, -1]
        column -= lower @ (column @ lower)
        columns[:, degree] = column / np.linalg.norm(column)
    names = [_POLYNOMIAL_NAMES.get(degree, f"^{degree}") for degree in range(1, count)]
    return Matrix(columns[:, 1:], tuple(names))


CONTRASTS: dict[str, Contrast] = {
    "contr.treatment": treatment,
    "contr.poly": polynomial,
    "contr.sum": _sum_to_zero,
    "contr.helmert": _helmert,
    "contr.SAS": _last_as_baseline,
}
