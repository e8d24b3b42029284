"""The order statistics of resamples. The data are sorted once, and each resample only counted."""

import numpy as np

from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import IntMatrix, IntVector, Words
from pyport.semantics.types import Array, Floats, Ints

# About how long NumPy takes to sort.
_SECONDS_AN_ELEMENT = 2e-8


@kernel
def _select(
    block: IntMatrix, order: IntVector, wanted: IntVector, counts: Words, out: IntMatrix
) -> None:
    """Find the row at each of the ascending places `wanted` in each resample, were it sorted."""
    for resample in range(len(block)):
        counts[:] = 0
        for row in block[resample]:
            counts[np.uint64(row)] += 1
        rank = 0
        passed = 0
        for j in range(len(wanted)):
            while passed <= wanted[j]:
                passed += int(counts[np.uint64(order[np.uint64(rank)])])
                rank += 1
            out[resample, j] = order[rank - 1]


class Ranking:
    def __init__(self, values: Array) -> None:
        self._values = values.astype(np.float64)
        self._order = np.argsort(self._values)

    def at(self, block: Ints, places: Ints) -> Floats:
        """Return `np.sort(values[block])[:, places]`."""
        if not _select.module.load_for(block.size * _SECONDS_AN_ELEMENT):
            return np.sort(self._values[block])[:, places]
        wanted, back = np.unique(places, return_inverse=True)
        rows = np.empty((len(block), len(wanted)), np.int64)
        _select(block, self._order, wanted, np.empty(len(self._order), np.uint32), rows)
        return self._values[rows[:, back]]
