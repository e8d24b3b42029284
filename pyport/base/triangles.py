"""The triangular factor R of [X y] = QR, for spans of rows.

Large data gets it from the Cholesky factor of its cross-products, which is several times quicker
than Householder's method but loses the square of the condition number. So each span takes the
first of three routes that is accurate for it: Cholesky once; Cholesky twice, the second time in the
basis that the first gives; or Householder.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from pyport.runtime.threads import run, slices
from pyport.semantics.types import Floats

BLOCK_CELLS = 2**17
# Householder's method reads a block many times, so its blocks must stay in the processor's cache.
_HOUSEHOLDER_CELLS = 2**15
# Below this condition number, Cholesky keeps twelve digits.
_ONCE_ACCURATE = 100
# Below this it keeps fourteen, which a model needs, since the steps of `glm` can magnify rounding.
_ONCE_ACCURATE_FOR_MODELS = 10
# Below this, the first pass still leaves a well-conditioned problem for the second.
_TWICE_ACCURATE = 1e6
# With no more rows than this, just finding the condition number costs more than Cholesky saves.
_WIDE_ROWS_A_COLUMN = 16


class Span(NamedTuple):
    """Some rows of X and y, to be multiplied by `to_basis` and the roots of `weights`, if given."""

    X: Floats
    y: Floats
    to_basis: Floats | None = None
    weights: Floats | None = None

    def part(self, rows: slice) -> "Span":
        weights = None if self.weights is None else self.weights[rows]
        return Span(self.X[rows], self.y[rows], self.to_basis, weights)

    def blocks(self) -> list["Span"]:
        return [self.part(rows) for rows in slices(0, len(self.X), block_rows(self.X))]


def block_rows(X: Floats) -> int:
    """Return how many rows make one short job."""
    return int(max(BLOCK_CELLS // X.shape[1], 4 * X.shape[1]))


def triangles(spans: list[Span]) -> list[Floats]:
    """Return the square R of each span."""
    found = _by_cholesky(spans, _ONCE_ACCURATE)
    return [found[i] if i in found else _by_householder(span) for i, span in enumerate(spans)]


def quick_triangle(X: Floats, y: Floats, weights: Floats | None = None) -> Floats:
    """Do as `qr_triangle`, up to the signs of the rows."""
    if len(X) <= _WIDE_ROWS_A_COLUMN * X.shape[1]:
        return qr_triangle(X, y, weights)
    found = _by_cholesky([Span(X, y, weights=weights)], _ONCE_ACCURATE_FOR_MODELS)
    return found[0] if found else qr_triangle(X, y, weights)


def qr_triangle(X: Floats, y: Floats, weights: Floats | None = None) -> Floats:
    """Return R by Householder's method. That of the stacked R's of blocks of rows is the same."""
    span = Span(X, y, weights=weights)
    width = X.shape[1] + 1
    size = max(_HOUSEHOLDER_CELLS // width, 16 * width)
    if len(X) <= size:
        return _householder(span)
    stacked = np.vstack(run(_householder, map(span.part, slices(0, len(X), size)), "fitting"))
    return qr_triangle(stacked[:, :-1], stacked[:, -1])


def _householder(block: Span) -> Floats:
    matrix = np.empty((len(block.y), block.X.shape[1] + 1), order="F")
    matrix[:, :-1] = block.X
    matrix[:, -1] = block.y
    if block.weights is not None:
        matrix *= np.sqrt(block.weights[:, None])
    # For a small matrix, `mode="r"` takes twice as long.
    triangle = np.array(np.linalg.qr(matrix, mode="raw")[0].T[: matrix.shape[1]])
    for row in range(1, len(triangle)):
        triangle[row, :row] = 0
    return triangle


def _by_cholesky(spans: list[Span], once_accurate: float) -> dict[int, Floats]:
    """Return the triangles of those spans, by number, for which Cholesky is accurate."""
    if sum(span.X.size for span in spans) <= _HOUSEHOLDER_CELLS:
        return {}
    found = {}
    rough = {}
    for number, products in enumerate(_summed_cross_products(spans)):
        condition = _condition(products)
        if condition < once_accurate:
            found[number] = np.linalg.cholesky(products).T
        elif condition < _TWICE_ACCURATE:
            rough[number] = np.linalg.cholesky(products).T
    again = [spans[number]._replace(to_basis=np.linalg.inv(rough[number])) for number in rough]
    for number, products in zip(rough, _summed_cross_products(again), strict=True):
        found[number] = np.linalg.cholesky(products).T @ rough[number]
    return found


def _summed_cross_products(spans: list[Span]) -> list[Floats]:
    """Work on every block of every span, on all cores, and add up the results by span."""
    blocks = [span.blocks() for span in spans]
    results = iter(run(_cross_products, list(itertools.chain(*blocks)), "fitting"))
    return [np.sum(list(itertools.islice(results, len(each))), axis=0) for each in blocks]


def _cross_products(block: Span) -> Floats:
    X, y, to_basis, weights = block
    if to_basis is not None:
        y = X @ to_basis[:-1, -1] + y * to_basis[-1, -1]
        X = X @ to_basis[:-1, :-1]
    if weights is not None:
        roots = np.sqrt(weights)
        X = X * roots[:, None]
        y = y * roots
    products = np.empty((X.shape[1] + 1, X.shape[1] + 1))
    with np.errstate(all="ignore"):  # `_condition` notices an overflow.
        products[:-1, :-1] = X.T @ X
        products[-1] = np.append(y @ X, y @ y)
    products[:, -1] = products[-1]
    return products


def _by_householder(span: Span) -> Floats:
    triangle = qr_triangle(span.X, span.y, span.weights)
    width = triangle.shape[1]
    return np.vstack([triangle, np.zeros((width - len(triangle), width))])


def _condition(products: Floats) -> float:
    """Return the condition number of the columns behind `products`, scaled to unit length."""
    lengths = np.sqrt(products.diagonal())
    if not ((lengths > 1e-140) & (lengths < 1e140)).all():
        return math.inf
    spectrum = np.linalg.eigvalsh(products / lengths / lengths[:, None])
    if spectrum[0] <= 0:
        return math.inf
    return math.sqrt(spectrum[-1] / spectrum[0])
