"""The exact distances of R's functions. They agree to a few ulps, and those ulps decide ties."""

import enum

import numpy as np

from pyport.base.linalg import spectral_norms
from pyport.engines.neighbours.duplicates import distinct
from pyport.engines.neighbours.screen import Pairs
from pyport.runtime.threads import slices
from pyport.semantics.types import Floats

BLOCK_CELLS = 2**18
# Beside a square this many times larger, all the other squares of a sum are rounded away.
_DOMINANT = 2.0**60


class Distance(enum.Enum):
    # `norm(z - x[i, ], "2")`, as in `knn.1`.
    BY_SVD = enum.auto()
    # The root of the next, as in `Calc_ED`.
    IN_PLANE = enum.auto()
    # Squares added from left to right, as in `class::knn`.
    SQUARED = enum.auto()

    def of(self, differences: Floats) -> Floats:
        """Measure each row of a matrix."""
        if self is Distance.BY_SVD:
            return spectral_norms(differences[:, :, None])
        total = np.zeros(len(differences))
        for column in differences.T:
            total += column * column
        return total if self is Distance.SQUARED else np.sqrt(total)

    def of_squares(self, squared: Floats, scale: float) -> Floats:
        """Come within a few ulps, from the sums of squares of differences times `scale`."""
        with np.errstate(over="ignore"):
            return squared / scale / scale if self is Distance.SQUARED else np.sqrt(squared) / scale

    def of_pairs(self, x: Floats, queries: Floats, pairs: Pairs, squared: Floats) -> Floats:
        distances = np.empty(len(pairs.rows))
        for block in slices(0, len(distances), max(BLOCK_CELLS // x.shape[1], 1)):
            differences = queries.take(pairs.queries[block], axis=0)
            differences -= x.take(pairs.rows[block], axis=0)
            if self is Distance.BY_SVD:
                distances[block] = _by_few_svds(
                    np.abs(differences, out=differences), squared[block]
                )
            else:
                distances[block] = self.of(differences)
        return distances


def _by_few_svds(differences: Floats, squared: Floats) -> Floats:
    """An SVD takes a microsecond or two, so it is spared wherever its answer is known."""
    are_whole = np.array_equal(squared, np.rint(squared)) and 1e-3 < squared.max() < 2**52
    if are_whole and np.array_equal(differences, np.rint(differences)):
        # LAPACK joins the first element to the norm of the rest, and these sums are exact.
        kept, copies = distinct(np.column_stack([differences[:, 0], squared]))
    else:
        # On a grid, few differences are distinct.
        kept, copies = distinct(_without_dominated(differences))
    return Distance.BY_SVD.of(differences.take(kept, axis=0))[copies]


def _without_dominated(differences: Floats) -> Floats:
    """Seen from a far outlier, every row has one huge difference, and the others do not count."""
    totals = np.einsum("ij->i", differences)[:, None]
    is_negligible = differences < totals / (differences.shape[1] * _DOMINANT**0.5)
    if not differences.any(where=is_negligible):
        return differences
    is_dominated = np.count_nonzero(is_negligible, axis=1) == differences.shape[1] - 1
    return np.where(is_negligible & is_dominated[:, None], 0, differences)
