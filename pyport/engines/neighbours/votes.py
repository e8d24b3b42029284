"""The vote of `knn.1`.

R drops the farthest neighbour until one label leads. That label is always the first to reach the
highest count, so one pass from the nearest neighbour outwards gives the winner for every k.
"""

import numpy as np

from pyport.engines.neighbours.distances import by_svd
from pyport.engines.neighbours.exact import search
from pyport.runtime.jit import kernel
from pyport.validation.labels import code_labels
from pyport.validation.types import Array, Floats, Ints, Vector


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

    def __init__(self, labels: Vector, votes: int) -> None:
        self.codes, classes = code_labels(labels)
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


def classify(x: Floats, y: Vector, z: Floats, k: int) -> Ints:
    """Return, for each row of z, a row of x that has the winning label."""
    winners = np.empty(len(z), np.int64)
    ks = np.array([k])

    def vote_among_few(queries: Array, rows: Ints) -> None:
        seen = np.arange(rows.size).reshape(rows.shape)
        winners[queries] = rows.take(Ballot(y[rows.ravel()], rows.size).winners(seen, ks)[0])

    def vote(queries: Array, rows: Ints) -> None:
        winners[queries] = ballot.winners(rows, ks)[0]

    if len(z) * k * 10 <= len(y):
        # Few queries see few of the labels, so only those are coded.
        search(x, z, k, by_svd, vote_among_few)
    else:
        ballot = Ballot(y, len(z) * k)
        search(x, z, k, by_svd, vote, ballot.is_decided)
    return winners
