"""The vote of `knn.1`.

R drops the farthest neighbour until one label leads. That label is always the first to reach the
highest count, so one pass from the nearest neighbour outwards gives the winner for every k.
"""

import numpy as np
import pandas as pd

from pyport.base.arguments import Array, Data, Ints
from pyport.runtime.jit import kernel


@kernel(large=20_000)
def _tally(codes: Ints, counts: Ints, leaders: Ints, leads: Ints) -> None:
    for query in range(codes.shape[1]):
        leader = most = second = 0
        for place in range(len(codes)):
            code = codes[place, query]
            counts[code] = count = counts[code] + 1
            leader = place if count > most else leader
            second = second if count > most else max(second, count)
            most = max(most, count)
            leaders[place, query], leads[place, query] = leader, most - second
        for place in range(len(codes)):
            counts[codes[place, query]] = 0


class Ballot:
    """The training labels as integer `codes`, ready for about `votes` votes."""

    def __init__(self, labels: Data, votes: int) -> None:
        self.codes, classes = pd.factorize(labels)  # type: ignore[call-overload]
        self._classes = len(classes)
        _tally.admits(votes)

    def count(self, rows: Ints) -> tuple[Ints, Ints]:
        """For each k and query: the place of a neighbour with the winning label, and its lead."""
        leaders, leads = np.empty((2, *rows.shape), np.int64)
        _tally(self.codes.take(rows), np.zeros(self._classes, np.int64), leaders, leads)
        return leaders, leads

    def winners(self, rows: Ints, ks: Ints) -> Ints:
        """For each k in `ks` and each query, a training row that has the winning label."""
        places = self.count(rows)[0][ks - 1]
        return np.asarray(rows.take(places * rows.shape[1] + np.arange(rows.shape[1])))

    def is_decided(self, rows: Ints, sure: Ints) -> Array:
        """Whether the first `sure` neighbours give a lead that no others could make up."""
        lead = self.count(rows)[1][sure - 1, np.arange(len(sure))]
        return np.asarray((sure > 0) & (lead > len(rows) - sure))
