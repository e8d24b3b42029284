"""Queries in packets of sixteen, one in each vector lane, and what a kernel keeps for them.

A kernel compares a row with a whole packet at once, and calls `keep` only if the row is below some
query's limit. That either lists the nearest rows, and lowers the limits as it goes, or collects
every row below limits that stay.
"""

from typing import Any, NamedTuple

import numpy as np

from pyport.engines.neighbours.screen import Pairs
from pyport.runtime.lanes import (
    LANES,
    Lanes,
    aligned_rows,
    greater,
    lesser,
    load,
    spread,
    store,
    tagged,
)
from pyport.runtime.signatures import FloatMatrix, IntMatrix
from pyport.semantics.types import Array, Floats

# The rows of a packet's part of `Kept.lanes`. Its list of keys takes the rest.
LIMIT = 0
_SCRATCH = 1
_LIST = 2


class Kept(NamedTuple):
    """When listing, `width` is the length of each list. When collecting, it is 0."""

    lanes: FloatMatrix
    # The first row counts the pairs of a query and a row, which follow while there is room.
    pairs: IntMatrix
    width: int
    mask: int


def as_packets(queries: Array, dtype: type) -> Array:
    """Return a row of lanes for each column of each packet. The last query fills any gap."""
    count, columns = queries.shape
    packets = -(-count // LANES)
    if count % LANES:
        queries = queries.take(np.arange(packets * LANES), axis=0, mode="clip")
    rows = aligned_rows(packets * columns, dtype)
    rows.reshape(packets, columns, LANES)[:] = queries.reshape(packets, LANES, columns).swapaxes(
        1, 2
    )
    return rows


def for_listing(count: int, width: int, mask: int) -> Kept:
    lanes = aligned_rows(-(-count // LANES) * (_LIST + width))
    lanes[:] = np.inf
    return Kept(lanes, np.zeros((1, 2), np.int64), width, mask)


def for_collecting(limits: Floats, most: int) -> Kept:
    # No distance is below the limit of the lanes that are left over.
    padded = np.full(-(-len(limits) // LANES) * LANES, -np.inf)
    padded[: len(limits)] = np.nextafter(limits, np.inf)
    lanes = aligned_rows(len(padded) // LANES * _LIST)
    lanes[LIMIT::_LIST] = padded.reshape(-1, LANES)
    pairs = np.empty((most + 1, 2), np.int64)
    pairs[0] = 0
    return Kept(lanes, pairs, 0, 0)


def listed_keys(kept: Kept, count: int) -> Floats:
    """Return the keys, in a column for each query."""
    lists = kept.lanes.reshape(-1, _LIST + kept.width, LANES)[:, _LIST:]
    return lists.swapaxes(0, 1).reshape(kept.width, -1)[:, :count]


def collected_pairs(kept: Kept) -> Pairs | None:
    count = kept.pairs[0, 0]
    return Pairs(*kept.pairs[1 : count + 1].T) if count < len(kept.pairs) else None


def limit_of(kept: Kept, packet: int) -> Lanes:
    return load(kept.lanes, packet * (_LIST + kept.width) + LIMIT)


def keep(kept: Kept, packet: int, squared: Lanes, row: Any) -> Lanes:
    """Take note of a row, and return the packet's limits as they now are."""
    first = packet * (_LIST + kept.width)
    if kept.width:
        _insert(kept, first, tagged(squared, kept.mask, row))
    else:
        store(kept.lanes, first + _SCRATCH, squared)
        _collect(kept, first, packet * LANES, row)
    return load(kept.lanes, first + LIMIT)


def _insert(kept: Kept, first: int, key: Lanes) -> None:
    """Insert without branches: each slot keeps the middle one of three keys."""
    before = spread(0.0)
    last = key
    for slot in range(first + _LIST, first + _LIST + kept.width):
        held = load(kept.lanes, slot)
        last = lesser(held, greater(before, key))
        store(kept.lanes, slot, last)
        before = held
    # The limit has no position, so that an equal distance does not count as nearer.
    store(kept.lanes, first + LIMIT, tagged(last, kept.mask, 0))


def _collect(kept: Kept, first: int, first_query: int, row: Any) -> None:
    count = kept.pairs[0, 0]
    for lane in range(LANES):
        if kept.lanes[first + _SCRATCH, lane] < kept.lanes[first + LIMIT, lane]:
            count += 1
            if count < len(kept.pairs):
                kept.pairs[count, 0] = first_query + lane
                kept.pairs[count, 1] = row
    kept.pairs[0, 0] = count
