"""Fisher's exact p-value for a table of any shape, by the network of Mehta and Patel (1983).

It is in the Journal of the American Statistical Association 78, 427-434. Tables are filled a column
at a time. A node is what is left of the row totals, and a path is a way of getting there. A path is
settled as soon as none of its completions can be likelier than the observed table.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.base.inference.random_tables import log_factorials
from pyport.semantics.types import Array, Floats, Ints

MOST_AT_ONCE = 10**7
MOST_IN_ALL = 5 * 10**7
# Tables whose log probabilities are this close count as equally likely.
_TIE = 1e-7
_MERGED_DECIMALS = 9


class _Paths(NamedTuple):
    """Paths in order of node and probability. Equal ones are merged, and `mass` is their total."""

    node: Ints
    log_p: Floats
    mass: Floats


class _Edges(NamedTuple):
    """The ways to fill one column: from which node, how probably, and what is then left."""

    parent: Ints
    log_p: Floats
    left: Array


class _Ranges(NamedTuple):
    owner: Ints
    value: Ints


class _Network:
    def __init__(self, total: int) -> None:
        self.logs = log_factorials(total)
        self.visited = 0

    def ranges(self, starts: Ints, stops: Ints) -> _Ranges:
        """Lay ranges end to end. All growth happens here, so this is where the limit is held."""
        lengths = stops - starts
        size = int(lengths.sum())
        self.visited += size
        if size > MOST_AT_ONCE or self.visited > MOST_IN_ALL:
            raise ValueError(
                f"x is too large for the exact test, which follows at most {MOST_AT_ONCE} partial "
                f"tables at once and {MOST_IN_ALL} in all; use simulate_p_value=True."
            )
        owner = np.repeat(np.arange(len(lengths)), lengths)
        return _Ranges(owner, np.arange(size) + (stops - lengths.cumsum())[owner])

    def log_choose(self, n: Any, k: Any) -> Any:
        return self.logs.take(n) - self.logs.take(k) - self.logs.take(n - k)

    def edges(self, nodes: Ints, column: int) -> _Edges:
        parent = np.arange(len(nodes))
        log_p = np.full(len(nodes), -self.log_choose(nodes[0].sum(), column))
        unplaced = np.full(len(nodes), column)
        left = nodes.astype(np.int32)
        for row in range(nodes.shape[1] - 1):
            room_below = nodes[:, row + 1 :].sum(axis=1)[parent]
            least = np.maximum(unplaced - room_below, 0)
            owner, count = self.ranges(least, np.minimum(left[:, row], unplaced) + 1)
            parent, left = parent[owner], left.take(owner, axis=0)
            log_p = log_p[owner] + self.log_choose(left[:, row], count)
            unplaced = unplaced[owner] - count
            left[:, row] -= count
        # The last row takes the rest.
        log_p += self.log_choose(left[:, -1], unplaced)
        left[:, -1] -= unplaced
        return _Edges(parent, log_p, left)

    def likeliest(self, nodes: Ints, columns: Ints) -> Floats:
        """Bound the log probability of the likeliest completion of each node.

        A table is a set of Poisson counts given their margins, and none beats its own mode.
        """
        total = columns.sum()

        def at_mode(mean: Any) -> Any:
            mode = np.floor(mean).astype(np.int64)
            return mode * np.log(np.where(mode > 0, mean, 1)) - mean - self.logs[mode]

        cells = sum(at_mode(nodes * column / total).sum(axis=1) for column in columns)
        margins = at_mode(nodes).sum(axis=1) + at_mode(columns).sum() - at_mode(total)
        bound: Floats = np.minimum(cells - margins, 0)
        return bound


def _number_rows(rows: Ints) -> Ints:
    """Number the distinct rows from 0, in order of appearance."""
    numbers = np.zeros(len(rows), np.int64)
    # The rows have one sum, so their last column tells none apart.
    for column in rows.T[:-1]:
        numbers, _ = pd.factorize(numbers * (column.max() + 1) + column)
    return numbers


def _one_of_each(rows: Ints, numbers: Ints) -> Ints:
    distinct = np.empty((numbers.max() + 1, rows.shape[1]), np.int64)
    distinct[numbers] = rows
    return distinct


def _merged(paths: _Paths) -> _Paths:
    places, log_p = pd.factorize(paths.log_p.round(_MERGED_DECIMALS), sort=True)
    numbers, keys = pd.factorize(paths.node * len(log_p) + places, sort=True)
    node, place = np.divmod(keys, len(log_p))
    return _Paths(node, log_p[place], np.bincount(numbers, paths.mass))


def _masses_so_far(paths: _Paths) -> Floats:
    """Cumulate within each node, by doubling. One `cumsum` over all would lose the tiny masses."""
    totals = paths.mass.copy()
    span = 1
    while (is_same_node := paths.node[span:] == paths.node[:-span]).any():
        totals[span:] += totals[:-span] * is_same_node
        span *= 2
    return totals


def exact_p_value(table: Ints) -> float:
    """Return the probability of the tables with these margins that are no likelier than this."""
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return 1.0
    rows, columns = sorted([np.sort(table.sum(axis=1)), np.sort(table.sum(axis=0))], key=len)
    network = _Network(int(rows.sum()))
    logs = network.logs
    observed = logs[rows].sum() + logs[columns].sum() - logs[-1] - logs[table].sum() + _TIE

    nodes = rows[np.newaxis]
    paths = _Paths(np.zeros(1, np.int64), np.zeros(1), np.ones(1))
    p_value = 0.0
    for place, column in enumerate(columns[:-1]):
        later = columns[place + 1 :]
        edges = network.edges(nodes, column)
        best = edges.log_p
        if len(later) > 1:
            edges.left.sort(axis=1)
            child = _number_rows(edges.left)
            children = _one_of_each(edges.left, child)
            best = best + network.likeliest(children, later)[child]

        # Along each edge, its node's paths are settled up to some point and open from there on.
        starts = paths.node.searchsorted(np.arange(len(nodes) + 1))
        # NumPy orders complex numbers by one part and then by the other.
        keys = paths.node + 1j * paths.log_p
        first_open = keys.searchsorted(edges.parent + 1j * (observed - best), "right")
        settled = _masses_so_far(paths)[first_open - 1] * np.exp(edges.log_p)
        p_value += settled[first_open > starts[edges.parent]].sum()
        if len(later) == 1:
            break

        edge, path = network.ranges(first_open, starts[edges.parent + 1])
        if not len(edge):
            break
        node, kept = pd.factorize(child[edge])
        nodes = children[kept]
        step = edges.log_p[edge]
        paths = _merged(_Paths(node, paths.log_p[path] + step, paths.mass[path] * np.exp(step)))
    return min(float(p_value), 1.0)
