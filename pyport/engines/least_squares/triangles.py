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

from pyport.base.linalg import qr_triangle
from pyport.runtime.threads import run, slices
from pyport.semantics.types import Floats

BLOCK_CELLS = 2**17
# Below this condition number, Cholesky keeps twelve digits.
_ONCE_ACCURATE = 100
# Below this, the first pass still leaves a well-conditioned problem for the second.
_TWICE_ACCURATE = 1e6


class Span(NamedTuple):
    """Some rows of X and y. They are multiplied by `to_basis` first, if there is one."""

    X: Floats
    y: Floats
    to_basis: Floats | None = None

    def blocks(self) -> list["Span"]:
        parts = slices(0, len(self.X), block_rows(self.X))
        return [Span(self.X[rows], self.y[rows], self.to_basis) for rows in parts]


def block_rows(X: Floats) -> int:
    """Return how many rows make one short job."""
    return int(max(BLOCK_CELLS // X.shape[1], 4 * X.shape[1]))


def triangles(spans: list[Span]) -> list[Floats]:
    """Return the square R of each span."""
    is_large = sum(span.X.size for span in spans) > BLOCK_CELLS
    found = _by_cholesky(spans) if is_large else {}
    return [found[i] if i in found else _by_householder(span) for i, span in enumerate(spans)]


def _by_cholesky(spans: list[Span]) -> dict[int, Floats]:
    """Return the triangles of those spans, by number, for which Cholesky is accurate."""
    found = {}
    rough = {}
    for number, products in enumerate(_summed_cross_products(spans)):
        condition = _condition(products)
        if condition < _ONCE_ACCURATE:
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
    X, y, to_basis = block
    if to_basis is not None:
        y = X @ to_basis[:-1, -1] + y * to_basis[-1, -1]
        X = X @ to_basis[:-1, :-1]
    products = np.empty((X.shape[1] + 1, X.shape[1] + 1))
    with np.errstate(all="ignore"):  # `_condition` notices an overflow.
        products[:-1, :-1] = X.T @ X
        products[-1] = np.append(y @ X, y @ y)
    products[:, -1] = products[-1]
    return products


def _by_householder(span: Span) -> Floats:
    triangle = qr_triangle(span.X, span.y)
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
