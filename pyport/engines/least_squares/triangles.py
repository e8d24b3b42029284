"""The triangular factor R of [X y] = QR, for spans of rows.

Large data gets it from the Cholesky factor of its cross-products, which is several times quicker
than Householder's method but loses the square of the condition number. So each span takes the
first of three routes that is accurate for it: Cholesky once; Cholesky twice, the second time in the
basis that the first gives; or Householder.
"""

import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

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
    left = [number for number in range(len(spans)) if number not in found]
    for number, parts in zip(left, _by_block(_householder, [spans[i] for i in left]), strict=True):
        found[number] = _triangle(np.vstack(parts)) if len(parts) > 1 else parts[0]
    return [found[number] for number in range(len(spans))]


def _by_cholesky(spans: list[Span]) -> dict[int, Floats]:
    """Return the triangles of those spans, by number, for which Cholesky is accurate."""
    found = {}
    rough = {}
    for number, parts in enumerate(_by_block(_cross_products, spans)):
        products = np.sum(parts, axis=0)
        condition = _condition(products)
        if condition < _ONCE_ACCURATE:
            found[number] = np.linalg.cholesky(products).T
        elif condition < _TWICE_ACCURATE:
            rough[number] = np.linalg.cholesky(products).T
    again = [spans[number]._replace(to_basis=np.linalg.inv(rough[number])) for number in rough]
    for number, parts in zip(rough, _by_block(_cross_products, again), strict=True):
        found[number] = np.linalg.cholesky(np.sum(parts, axis=0)).T @ rough[number]
    return found


def _by_block(work: Callable[[Span], Floats], spans: list[Span]) -> list[list[Floats]]:
    """Run `work` on every block of every span, on all cores, and group the results by span."""
    blocks = [span.blocks() for span in spans]
    results = iter(run(work, list(itertools.chain(*blocks)), "fitting"))
    return [list(itertools.islice(results, len(each))) for each in blocks]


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


def _householder(block: Span) -> Floats:
    return _triangle(np.column_stack([block.X, block.y]))


def _triangle(rows: Floats) -> Floats:
    square = np.zeros((rows.shape[1], rows.shape[1]))
    square[: len(rows)] = np.linalg.qr(rows, mode="r")
    return square


def _condition(products: Floats) -> float:
    """Return the condition number of the columns behind `products`, scaled to unit length."""
    lengths = np.sqrt(products.diagonal())
    if not ((lengths > 1e-140) & (lengths < 1e140)).all():
        return math.inf
    spectrum = np.linalg.eigvalsh(products / lengths / lengths[:, None])
    if spectrum[0] <= 0:
        return math.inf
    return math.sqrt(spectrum[-1] / spectrum[0])
