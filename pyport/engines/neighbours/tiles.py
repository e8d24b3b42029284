"""Picks from tiles of cheap distances in NumPy. A tile has a row for each query."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pyport.engines.neighbours.screen import LEAST, Pairs
from pyport.semantics.types import Array, Floats, Ints

_SORTED_WHOLE = 256
_SMALLEST_POOL = 4


class Tile(NamedTuple):
    squared: Array
    # The training row that each column stands for.
    rows: Ints


def _smallest(keys: Floats, width: int) -> Floats:
    if keys.shape[1] > max(_SORTED_WHOLE, width):
        keys.partition(width - 1, axis=1)
        keys = keys[:, :width]
    keys.sort(axis=1)
    return keys[:, :width]


def narrowed(tile: Array, width: int) -> tuple[Array, Ints]:
    """Return fewer columns that still hold each row's `width` smallest values, and their places."""
    count, size = tile.shape
    # With pools of this size, picking among pools and then within them costs least.
    pool = int(math.sqrt(size / width) / 2)
    if pool < _SMALLEST_POOL:
        return tile, np.arange(size)[None]
    # The smallest values all lie in the pools with the smallest minima, or after the pools.
    pools = size // pool
    pooled = pool * pools
    minima, places = narrowed(tile[:, :pooled].reshape(count, pool, -1).min(axis=1), width)
    best = np.take_along_axis(places, minima.argpartition(width - 1, axis=1)[:, :width], axis=1)
    members = best[:, :, None] + pools * np.arange(pool)
    rest = np.broadcast_to(np.arange(pooled, size), (count, size - pooled))
    places = np.hstack([members.reshape(count, -1), rest])
    return tile.take(places + size * np.arange(count)[:, None]), places


def smallest_keys(tiles: Iterable[Tile], mask: int, width: int) -> Floats:
    """Return the smallest keys, in a column for each query."""
    parts = []
    for tile in tiles:
        squared, places = narrowed(tile.squared, width)
        keys = np.maximum(squared, LEAST, dtype=np.float64)
        bits = keys.view(np.int64)
        bits &= ~mask
        bits |= tile.rows[places]
        parts.append(_smallest(keys, width))
    merged = parts[0] if len(parts) == 1 else _smallest(np.hstack(parts), width)
    return np.ascontiguousarray(merged.T)


def pairs_within(tiles: Iterable[Tile], limits: Floats, most: int) -> Pairs | None:
    queries = []
    rows = []
    for tile in tiles:
        owners, places = np.nonzero(tile.squared <= limits[:, None])
        queries.append(owners)
        rows.append(tile.rows[places])
        if sum(map(len, rows)) > most:
            return None
    return Pairs(np.concatenate(queries), np.concatenate(rows))
