"""Fisher's exact p-value for a table of any shape, by the network of Mehta and Patel (1983).

It is in the Journal of the American Statistical Association 78, 427-434. Tables are filled a column
at a time. A node is what is left of the row totals, and a path is a way of getting there. A path is
settled as soon as none of its completions can be likelier than the observed table.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.base.inference.random_tables import log_factorials
from pyport.base.sorting import order_of_codes
from pyport.runtime.kernels import kernel_with
from pyport.runtime.signatures import FloatVector, IntMatrix, IntVector
from pyport.semantics.types import Floats, Ints

MOST_AT_ONCE = 10**7
MOST_IN_ALL = 5 * 10**7
# Tables whose log probabilities are this close count as equally likely.
_TIE = 1e-7
_MERGED_DECIMALS = 9
_VISITED, _OPEN = range(2)


class _Paths(NamedTuple):
    """Paths in order of node and probability. Equal ones are merged, and `mass` is their total."""

    # Where each node's paths start, and where the last one's end.
    starts: IntVector
    log_p: FloatVector
    mass: FloatVector


class _Edges(NamedTuple):
    """Ways to fill a column: what they leave, how probably, and the range of their open paths."""

    left: IntMatrix
    log_p: FloatVector
    open_paths: IntMatrix

    def first(self, count: int) -> "_Edges":
        return _Edges(self.left[:count], self.log_p[:count], self.open_paths[:count])


def _most_edges(nodes: Ints, column: int) -> int:
    """Bound the number of ways to fill a column. Its last row takes the rest."""
    rooms = nodes[:, :-1].max(axis=0).tolist()
    within_rows = math.prod(min(room, column) + 1 for room in rooms)
    within_column = math.comb(column + len(rooms), len(rooms))
    return min(len(nodes) * min(within_rows, within_column), MOST_IN_ALL)


def _room_for_edges(count: int, height: int) -> _Edges:
    count = min(count, MOST_AT_ONCE, MOST_IN_ALL // height)
    left = np.empty((count, height), np.int64)
    return _Edges(left, np.empty(count), np.empty((count, 2), np.int64))


def _fill_from_top(node: IntVector, counts: IntVector, cases: int, rows: int) -> None:
    for row in range(rows):
        counts[row] = min(node[row], cases)
        cases -= counts[row]


def _advance(node: IntVector, counts: IntVector) -> bool:
    """Turn `counts` into the next way to fill the column, and say whether there was one."""
    above = 0
    for row in range(len(node)):
        if above and counts[row] < node[row]:
            counts[row] += 1
            _fill_from_top(node, counts, above - 1, row)
            return True
        above += counts[row]
    return False


def _first_above(values: FloatVector, start: int, stop: int, limit: float) -> int:
    while start < stop:
        middle = (start + stop) >> 1
        if values[middle] > limit:
            stop = middle
        else:
            start = middle + 1
    return start


@kernel_with(steps=lambda nodes, column, *_: 2 * nodes.shape[1] * _most_edges(nodes, column))
def _follow_edges(
    nodes: IntMatrix,
    column: int,
    starts: IntVector,
    path_log_p: FloatVector,
    mass_so_far: FloatVector,
    logs: FloatVector,
    bounds: FloatVector,
    observed: float,
    counts: IntVector,
    left: IntMatrix,
    edge_log_p: FloatVector,
    open_paths: IntMatrix,
    tally: IntVector,
) -> float:
    """Return the probability that is settled, and note the edges with open paths while room lasts.

    `mass_so_far` comes as the paths' masses. `tally` counts all the edges, and the open ones.
    """
    settled = 0.0
    total = nodes[0].sum()
    for place in range(len(nodes)):
        node = nodes[place]
        start, stop = starts[place], starts[place + 1]
        for path in range(start + 1, stop):
            mass_so_far[path] += mass_so_far[path - 1]
        margins = logs[column] + logs[total - column] - logs[total]
        for room in node:
            margins += logs[room]
        _fill_from_top(node, counts, column, len(node))
        has_edge = True
        while has_edge and tally[_VISITED] <= MOST_IN_ALL:
            tally[_VISITED] += 1
            log_p = margins
            bound = 0.0
            for row in range(len(node)):
                rest = np.uint64(node[row] - counts[row])
                log_p -= logs[np.uint64(counts[row])] + logs[rest]
                bound += bounds[rest]
            first_open = _first_above(path_log_p, start, stop, observed - log_p - min(bound, 0))
            if first_open > start:
                settled += mass_so_far[first_open - 1] * math.exp(log_p)
            if first_open < stop:
                edge = tally[_OPEN]
                tally[_OPEN] += 1
                if edge < len(left):
                    for row in range(len(node)):
                        left[edge, row] = node[row] - counts[row]
                    edge_log_p[edge] = log_p
                    open_paths[edge, 0] = first_open
                    open_paths[edge, 1] = stop
            has_edge = _advance(node, counts)
    return settled


def _bounds(rows: Ints, columns: Ints, logs: Floats) -> Floats:
    """Return a term for each row total. Their sum bounds the log probability of any completion.

    A table is a set of Poisson counts given their margins, and none beats its own mode.
    """
    terms = np.zeros(rows[-1] + 1)
    if len(columns) == 1:
        return terms
    total = columns.sum()
    # The largest row may be huge, but it keeps whatever the others cannot hold.
    least = max(total - rows[:-1].sum(), rows[-2] + 1)
    totals = np.concatenate([np.arange(rows[-2] + 1), np.arange(least, min(rows[-1], total) + 1)])

    def at_mode(mean: Any) -> Floats:
        mode = mean.astype(np.int64)
        log_p: Floats = mode * np.log(np.maximum(mean, 1)) - mean - logs[mode]
        return log_p

    cells = at_mode(columns[:, np.newaxis] * totals / total).sum(axis=0)
    shared = at_mode(total) - at_mode(columns).sum()
    terms[totals] = cells - at_mode(totals) + shared / len(rows)
    return terms


def _check_size(is_within_limits: bool) -> None:
    if not is_within_limits:
        raise ValueError(
            f"x is too large for the exact test, which follows at most {MOST_AT_ONCE} partial "
            f"tables at once and {MOST_IN_ALL} in all; use simulate_p_value=True."
        )


def _number_rows(rows: Ints) -> Ints:
    """Number the distinct rows from 0, in order of appearance."""
    numbers = np.zeros(len(rows), np.int64)
    # The rows have one sum, so their last column tells none apart.
    for column in rows.T[:-1]:
        numbers, _ = pd.factorize(numbers * (column.max() + 1) + column)
    return numbers


def _extended(paths: _Paths, edges: _Edges, tally: Ints) -> tuple[Ints, _Paths]:
    """Lengthen the open paths by their edges. Return the nodes that they reach, and the paths."""
    edges.left.sort(axis=1)
    child = _number_rows(edges.left)
    nodes = np.empty((child.max() + 1, edges.left.shape[1]), np.int64)
    nodes[child] = edges.left

    firsts, stops = edges.open_paths.T
    lengths = stops - firsts
    count = int(lengths.sum())
    tally[_VISITED] += count
    _check_size(count <= MOST_AT_ONCE)
    path = np.arange(count) + (stops - lengths.cumsum()).repeat(lengths)
    log_p = paths.log_p[path] + edges.log_p.repeat(lengths)
    mass = paths.mass[path] * np.exp(edges.log_p).repeat(lengths)
    return nodes, _merged(child.repeat(lengths), log_p, mass)


def _merged(node: Ints, log_p: Floats, mass: Floats) -> _Paths:
    log_p = log_p.round(_MERGED_DECIMALS)
    order = log_p.argsort()
    order = order[order_of_codes(node[order])]
    node, log_p = node[order], log_p[order]
    is_first = np.ones(len(order), bool)
    is_first[1:] = (node[1:] != node[:-1]) | (log_p[1:] != log_p[:-1])
    [firsts] = is_first.nonzero()
    starts = node[firsts].searchsorted(np.arange(node[-1] + 2))
    return _Paths(starts, log_p[firsts], np.add.reduceat(mass[order], firsts))


def exact_p_value(table: Ints) -> float:
    """Return the probability of the tables with these margins that are no likelier than this."""
    margins = [np.sort(totals[totals > 0]) for totals in (table.sum(axis=1), table.sum(axis=0))]
    rows, columns = sorted(margins, key=len)
    if len(rows) < 2:
        return 1.0
    logs = log_factorials(int(rows.sum()))
    observed = logs[rows].sum() + logs[columns].sum() - logs[-1] - logs[table].sum() + _TIE

    nodes = rows[np.newaxis]
    paths = _Paths(np.array([0, 1]), np.zeros(1), np.ones(1))
    tally = np.zeros(2, np.int64)
    p_value = 0.0
    for place, column in enumerate(columns[:-1].tolist()):
        later = columns[place + 1 :]
        is_last = len(later) == 1
        edges = _room_for_edges(0 if is_last else _most_edges(nodes, column), len(rows))
        known = paths.starts, paths.log_p, paths.mass.copy(), logs, _bounds(rows, later, logs)
        tally[_OPEN] = 0
        p_value += _follow_edges(nodes, column, *known, observed, rows.copy(), *edges, tally)
        _check_size(tally[_VISITED] <= MOST_IN_ALL)
        if is_last or not tally[_OPEN]:
            break
        _check_size(tally[_OPEN] <= len(edges.left))
        nodes, paths = _extended(paths, edges.first(tally[_OPEN]), tally)
    return min(float(p_value), 1.0)
