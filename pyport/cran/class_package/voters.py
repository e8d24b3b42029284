"""Who votes in `class::knn`: the k nearest rows, and those that R takes to tie with the kth.

caret's `knn3` and `knnreg` have the same voters.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyport.engines.neighbours.distances import Distance
from pyport.engines.neighbours.duplicates import distinct
from pyport.engines.neighbours.index import search
from pyport.engines.neighbours.insertion import insert
from pyport.engines.neighbours.packets import as_packets
from pyport.runtime.kernels import kernel, kernel_with
from pyport.runtime.lanes import LANES, any_below, load, spread
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntMatrix, IntVector
from pyport.runtime.threads import run, slices
from pyport.semantics.types import Array, Floats, Ints

# Squared distances this close to the kth count as tied with it.
_ABOVE = 1 + 1e-4
_BELOW = 1 - 1e-4
# Rows found beyond the kth. Only a query whose ties outrun them needs R's own scan.
SPARE = 8
_BLOCK_CELLS = 2**18
_SCANNED_CELLS = 2**24
NO_ROW = -1
# Noted of each query: its voters, those clearly nearer than the kth, and if it needs a scan.
_VOTERS, _CERTAIN, _SCAN = range(3)
_NO_SCAN, _OWN_SCAN, _SHARED_SCAN = range(3)

Search = Callable[[Floats, Floats, int, Distance, Callable[[Array, Ints], None]], object]


class Voters(NamedTuple):
    """Query i's voters are `rows[starts[i] : starts[i] + counts[i]]`, nearest first.

    A list that copies of one training row share still holds each one's own row.
    """

    queries: slice
    rows: Ints
    starts: Ints
    counts: Ints
    certain: Ints


def squared_distance(x: FloatMatrix, row: int, point: FloatVector) -> float:
    total = 0.0
    for j in range(len(point)):
        difference = point[j] - x[row, j]
        total += difference * difference
    return total


def _note_ties(squared: FloatVector, k: int, notes: IntVector) -> None:
    """`squared` ascends."""
    voters = k
    while voters < len(squared) and squared[voters] <= squared[k - 1] * _ABOVE:
        voters += 1
    certain = k - 1
    while certain and squared[certain - 1] >= squared[k - 1] * _BELOW:
        certain -= 1
    notes[_VOTERS] = voters
    notes[_CERTAIN] = certain


def _scan_needed(squared: FloatVector, k: int, voters: int, is_cut_short: bool) -> int:
    # R's shortlist surely holds k - 1 extras, and every exact tie.
    may_be_dropped = voters >= 2 * k and squared[voters - 1] > squared[k - 1]
    may_be_unseen = voters == len(squared) and is_cut_short
    if not (may_be_dropped or may_be_unseen):
        return _NO_SCAN
    # If copies of the point fill its k places, they all have the same voters.
    return _SHARED_SCAN if squared[k - 1] == 0 else _OWN_SCAN


@kernel_with(steps=lambda nearest, x, *_: nearest.size * x.shape[1])
def _count_ties(
    nearest: IntMatrix, x: FloatMatrix, points: FloatMatrix, own_rows: IntVector, ks: IntVector,
    is_cut_short: bool, squared: FloatVector, notes: IntMatrix,
) -> None:  # fmt: skip
    """Take each point's own row out of its nearest, and count the ties among the rest.

    `notes` has a row for each query and k, with those of one query together.
    """
    width = len(squared)
    for query in range(len(nearest)):
        skipped = 0
        for place in range(width):
            skipped |= int(nearest[query, place] == own_rows[query])
            nearest[query, place] = nearest[query, place + skipped]
            squared[place] = squared_distance(x, nearest[query, place], points[query])
        for choice in range(len(ks)):
            own_notes = notes[query * len(ks) + choice]
            _note_ties(squared, ks[choice], own_notes)
            own_notes[_SCAN] = _scan_needed(squared, ks[choice], own_notes[_VOTERS], is_cut_short)


def _may_admit(blocks: FloatMatrix, block: int, point: FloatVector, limit: float) -> bool:
    """Rule out sixteen rows at once. Lanes round differently, hence the margin."""
    squared = spread(0.0)
    for j in range(len(point)):
        difference = spread(point[j]) - load(blocks, block * len(point) + j)
        squared = squared + difference * difference
    return any_below(squared, spread(limit * (1 + 1e-9) + 1e-300))


@kernel
def _scan(
    lists: IntVector, x: FloatMatrix, blocks: FloatMatrix, points: FloatMatrix, own_rows: IntVector,
    k: int, squared: FloatVector, notes: IntMatrix,
) -> int:  # fmt: skip
    """Go through the rows in order as R does, and write each point's voters after the last one's.

    R's shortlist has room for 2k - 1, and grows only for a row exactly as far as the kth. So which
    near-ties survive depends on every row before them.
    """
    written = 0
    for query in range(len(points)):
        held = lists[written:]
        size = 0
        room = 2 * k - 1
        limit = np.inf
        for block in range(len(blocks) // x.shape[1]):
            if not _may_admit(blocks, block, points[query], limit):
                continue
            for row in range(block * LANES, min((block + 1) * LANES, len(x))):
                value = squared_distance(x, row, points[query])
                if value > limit or row == own_rows[query]:
                    continue
                insert(squared, held, size, value, row)
                size += 1
                if size > room:
                    room += int(squared[room] == squared[k - 1])
                    size = room
                if size >= k:
                    limit = squared[k - 1] * _ABOVE
        _note_ties(squared[:size], k, notes[query])
        written += notes[query, _VOTERS]
    return written


class Electorate:
    """The voters of each row of z, for each of `ks`, from one search.

    `own_rows` has the row of x that must not vote, or `NO_ROW`. A caller who knows a quicker way
    to the same neighbours may give its own `search`.
    """

    def __init__(
        self, x: Floats, z: Floats, own_rows: Ints, ks: Sequence[int], search: Search = search
    ) -> None:
        self._x = np.ascontiguousarray(x)
        self._z = z
        self._own_rows = own_rows
        is_left_out = bool((own_rows != NO_ROW).any())
        available = len(x) - is_left_out
        width = min(max(ks) + SPARE, available)
        self._nearest = np.empty((len(z), width + is_left_out), np.int64)
        all_notes = np.empty((len(ks), len(z), 3), np.int64)
        self._notes = dict(zip(ks, all_notes, strict=True))

        def note(queries: Array, rows: Ints) -> None:
            nearest = np.ascontiguousarray(rows.T)
            notes = np.empty((len(queries) * len(ks), 3), np.int64)
            points = np.ascontiguousarray(z[queries])
            is_cut_short = width < available
            _count_ties(
                nearest, self._x, points, own_rows[queries], np.array(ks, np.int64),
                is_cut_short, np.empty(width), notes,
            )  # fmt: skip
            self._nearest[queries] = nearest
            all_notes[:, queries] = notes.reshape(len(queries), len(ks), 3).swapaxes(0, 1)

        search(self._x, z, width + is_left_out, Distance.SQUARED, note)

    def in_order(self, k: int, classes: int = 1) -> Iterator[Voters]:
        """Yield the voters of as many queries at a time as leave room to count their votes."""
        edges = set(range(0, len(self._z), max(_BLOCK_CELLS // (classes + k), 1)))
        # Every row may tie, so only so many scans fit in memory. Shared lists do not overlap.
        scanned = np.flatnonzero(self._notes[k][:, _SCAN] == _OWN_SCAN)
        step = max(_SCANNED_CELLS // len(self._x), 1)
        edges.update(scanned[step::step].tolist())
        for start, stop in itertools.pairwise([*sorted(edges), len(self._z)]):
            yield self._voters(slice(start, stop), k)

    @functools.cached_property
    def _blocks(self) -> Floats:
        return as_packets(self._x, np.float64)

    def _voters(self, queries: slice, k: int) -> Voters:
        nearest = self._nearest[queries]
        notes = self._notes[k][queries].copy()
        starts = np.arange(len(nearest)) * nearest.shape[1]
        rows = nearest.ravel()
        scanned = np.flatnonzero(notes[:, _SCAN])
        if len(scanned):
            points = self._z[queries][scanned]
            is_shared = notes[scanned, _SCAN] == _SHARED_SCAN
            own_rows = np.where(is_shared, NO_ROW, self._own_rows[queries][scanned])
            kept, copies = distinct(np.column_stack([points, own_rows]))
            lists, found = self._scanned(points[kept], own_rows[kept], k)
            ends = len(rows) + found[:, _VOTERS].cumsum()
            starts[scanned] = (ends - found[:, _VOTERS])[copies]
            notes[scanned] = found[copies]
            rows = np.concatenate([rows, *lists])
        return Voters(queries, rows, starts, notes[:, _VOTERS].copy(), notes[:, _CERTAIN].copy())

    def _scanned(self, points: Floats, own_rows: Ints, k: int) -> tuple[list[Ints], Ints]:
        n = len(self._x)
        notes = np.zeros((len(points), 3), np.int64)
        points = np.ascontiguousarray(points)
        blocks = self._blocks

        def scan(part: slice) -> Ints:
            lists = np.empty((part.stop - part.start) * n + 1, np.int64)
            given = self._x, blocks, points[part], own_rows[part], k
            return lists[: _scan(lists, *given, np.empty(n + 1), notes[part])].copy()

        parts = slices(0, len(points), max(_SCANNED_CELLS // 8 // n, 1))
        return run(scan, parts, "ties", uses_blas=False), notes
