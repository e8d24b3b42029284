"""The vote of `knn.1`.

R drops the farthest neighbour until one label leads. That label is always the first to reach the
highest count, so one pass from the nearest neighbour outwards gives the winner for every k.
"""

import numpy as np
import pandas as pd

from pyport.base.arguments import Array, Data, Ints
from pyport.base.jit import kernel


@kernel(large=20_000)
def _tally(codes: Ints, counts: Ints, leaders: Ints, is_clear: Array) -> None:
    for query in range(codes.shape[1]):
        leader = most = rivals = 0
        for place in range(len(codes)):
            code = codes[place, query]
            counts[code] = count = counts[code] + 1
            leader = place if count > most else leader
            rivals = 0 if count > most else rivals + (count == most)
            most = max(most, count)
            leaders[place, query], is_clear[place, query] = leader, rivals == 0
        for place in range(len(codes)):
            counts[codes[place, query]] = 0


class Ballot:
    """The training labels as integer `codes`, ready for about `votes` votes."""

    def __init__(self, labels: Data, votes: int) -> None:
        self.codes, classes = pd.factorize(labels)  # type: ignore[call-overload]
        self._classes = len(classes)
        _tally.admits(votes)

    def count(self, rows: Ints) -> tuple[Ints, Array]:
        """For each k and query: the place of a neighbour with the winning label, and whether that
        label leads without R having to shrink k."""
        leaders, is_clear = np.empty(rows.shape, np.int64), np.empty(rows.shape, bool)
        codes = np.ascontiguousarray(self.codes.take(rows))
        _tally(codes, np.zeros(self._classes, np.int64), leaders, is_clear)
        return leaders, is_clear

    def winners(self, rows: Ints, ks: Ints) -> Ints:
        """For each k in `ks` and each query, a training row that has the winning label."""
        places = self.count(rows)[0][ks - 1]
        return rows.take(places * rows.shape[1] + np.arange(rows.shape[1]))
