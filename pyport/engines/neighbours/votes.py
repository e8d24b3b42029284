"""The vote of `knn.1`.

R drops the farthest neighbour until one label leads. That label is always the first to reach the
highest count, so one pass from the nearest neighbour outwards gives the winner for every k.
"""

from typing import NamedTuple

import numpy as np

from pyport.engines.neighbours.distances import Distance
from pyport.engines.neighbours.index import Index
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import IntMatrix, IntVector
from pyport.semantics.factors import code_labels
from pyport.semantics.types import Array, Bools, Floats, Ints, Vector


@kernel
def _tally(codes: IntMatrix, counts: IntVector, leaders: IntMatrix, leads: IntMatrix) -> None:
    for query in range(codes.shape[1]):
        leader = 0
        most = 0
        second = 0
        for place in range(len(codes)):
            code = np.uint64(codes[place, query])
            count = counts[code] + 1
            counts[code] = count
            # Choosing values, where an `if` would jump, keeps this quick on mixed labels.
            leader = place if count > most else leader
            second = second if count > most else max(second, count)
            most = max(most, count)
            leaders[place, query] = leader
            leads[place, query] = most - second
        for place in range(len(codes)):
            counts[codes[place, query]] = 0


class Tally(NamedTuple):
    """A row for each k, and a column for each query."""

    # The place of a neighbour that has the winning label.
    leaders: Ints
    # By how many votes that label leads.
    leads: Ints


class Ballot:
    """The training labels as integer `codes`."""

    def __init__(self, labels: Vector) -> None:
        codes, classes = code_labels(labels)
        self.codes = np.asarray(codes, np.int64)
        self._classes = len(classes)

    def count(self, rows: Ints) -> Tally:
        tally = Tally(np.empty(rows.shape, np.int64), np.empty(rows.shape, np.int64))
        _tally(self.codes.take(rows), np.zeros(self._classes, np.int64), *tally)
        return tally

    def winners(self, rows: Ints, ks: Ints) -> Ints:
        """Return, for each k in `ks` and each query, a training row that has the winning label."""
        places = self.count(rows).leaders[ks - 1]
        return np.asarray(rows.take(places * rows.shape[1] + np.arange(rows.shape[1])))

    def is_decided(self, rows: Ints, sure: Ints) -> Bools:
        """Say whether the first `sure` neighbours give a lead that no others could make up."""
        lead = self.count(rows).leads[sure - 1, np.arange(len(sure))]
        return np.asarray((sure > 0) & (lead > len(rows) - sure))


def classify(x: Floats, y: Vector, z: Floats, k: int) -> Ints:
    """Return, for each row of z, a row of x that has the winning label."""
    index = Index(x, k)
    winners = np.empty(len(z), np.int64)
    ks = np.array([k])

    def vote_among_few(queries: Array, rows: Ints) -> None:
        seen = np.arange(rows.size).reshape(rows.shape)
        winners[queries] = rows.take(Ballot(y[rows.ravel()]).winners(seen, ks)[0])

    def vote(queries: Array, rows: Ints) -> None:
        winners[queries] = ballot.winners(rows, ks)[0]

    if len(z) * k * 10 <= len(y):
        # Few queries see few of the labels, so only those are coded.
        index.search(z, k, Distance.BY_SVD, vote_among_few)
    else:
        ballot = Ballot(y)
        index.search(z, k, Distance.BY_SVD, vote, ballot.is_decided)
    return winners
