"""One search among all the rows, from which every resample picks its neighbours.

A resample drops or repeats some rows, and scales the columns a little differently. So a row's
neighbours in it are nearly always on a somewhat longer list of its neighbours in the whole data.
Each use of that list is proved right, and a query for which the proof fails is searched afresh.
"""

import math
from collections.abc import Callable

import numpy as np

from pyport.cran.caret_package.learners import Holdout
from pyport.cran.caret_package.partitions import Resamples
from pyport.cran.caret_package.scaling import Scaling
from pyport.cran.class_package.voters import squared_distance
from pyport.engines.neighbours.distances import Distance
from pyport.engines.neighbours.index import search
from pyport.engines.neighbours.insertion import insert
from pyport.runtime.kernels import kernel_with
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntMatrix, IntVector
from pyport.semantics.types import Array, Floats, Ints
from pyport.validation.arrays import magnitude

_MOST_CELLS = 2**25
# The lists cost a search for each row, so they must spare about as many.
_FEWEST_SPARED = 0.9
# Scales that change from one resample to the next need lists this much longer.
_RESCALING = 1.15
# Far more than rounding can move a distance, as a share of the length of the longest point;
_ROUNDING = 1e-9
# and below this distance, squares underflow.
_TINY = 1e-150


def useful_length(resamples: Resamples, k: int, is_scaled: bool) -> int | None:
    """Return how long the lists must be to give k neighbours, or None if they would not pay."""
    n = resamples.n_rows
    kept, held = next(resamples.split())
    searches_spared = len(held) * len(resamples) / n
    if searches_spared < _FEWEST_SPARED or not len(kept):
        return None
    # Leave room for four standard deviations of the copies that a resample has of a list's rows.
    copies = np.bincount(kept, minlength=n)
    room = k + 4 * math.sqrt(k * copies.var() / copies.mean())
    if is_scaled:
        room *= _RESCALING
    length = min(math.ceil(room / copies.mean()) + 2, n)
    return length if n * length <= _MOST_CELLS else None


@kernel_with(steps=lambda listed, starts, copies, x, *_: listed.size * x.shape[1])
def _rank(
    listed: IntMatrix, starts: IntVector, copies: IntVector, x: FloatMatrix, z: FloatMatrix,
    squared: FloatVector, nearest: IntMatrix, farthest: FloatVector,
) -> None:  # fmt: skip
    """Find each query's nearest among the copies of its listed rows, by distance and then position.

    The copies of row i are the rows `copies[starts[i] : starts[i + 1]]` of x.
    """
    k = nearest.shape[1]
    for query in range(len(listed)):
        found = nearest[query]
        size = 0
        for row in listed[query]:
            for copy in copies[starts[row] : starts[row + 1]]:
                insert(squared, found, size, squared_distance(x, copy, z[query]), copy)
                size = min(size + 1, k)
        farthest[query] = squared[k - 1] if size == k else np.inf


class Shortlists:
    """The `length` nearest rows to each row of x, which has been through `scaling`."""

    def __init__(self, x: Floats, scaling: Scaling, length: int) -> None:
        self._spreads = scaling.spreads
        self._listed = np.empty((len(x), length), np.int64)

        def keep(queries: Array, rows: Ints) -> None:
            self._listed[queries] = rows.T

        search(x, x, length, Distance.SQUARED, keep)
        # No row that is not on a list is nearer than this.
        self._reach = np.sqrt(Distance.SQUARED.of(x - x[self._listed[:, -1]])) - _margin(x)
        if length == len(x):
            self._reach[:] = np.inf

    def search(
        self,
        split: Holdout,
        x: Floats,
        z: Floats,
        k: int,
        distance: Distance,
        use: Callable[[Array, Ints], None],
    ) -> None:
        """Do as the engine's `search`, for the training rows x and held-out rows z of `split`."""
        starts = np.bincount(split.kept + 1, minlength=len(self._listed) + 1).cumsum()
        copies = split.kept.argsort(kind="stable")
        nearest = np.empty((len(z), k), np.int64)
        farthest = np.empty(len(z))
        _rank(self._listed[split.held], starts, copies, x, z, np.empty(k), nearest, farthest)

        reach = self._reach[split.held] * self._least_stretch(split) - _margin(x) - _margin(z)
        is_proved = np.sqrt(farthest) < reach
        use(np.flatnonzero(is_proved), nearest[is_proved].T)
        rest = np.flatnonzero(~is_proved)
        if len(rest):
            search(x, z[rest], k, distance, lambda queries, rows: use(rest[queries], rows))

    def _least_stretch(self, split: Holdout) -> float:
        """No distance in the resample is less than this many times what it is in the whole data."""
        if self._spreads is None or split.scaling.spreads is None:
            return 1
        return float(np.min(self._spreads / split.scaling.spreads))


def _margin(points: Floats) -> float:
    return _ROUNDING * magnitude(points) + _TINY
