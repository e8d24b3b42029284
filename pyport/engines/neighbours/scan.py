"""The screen for small jobs. It subtracts every row from every query, in NumPy alone."""

from collections.abc import Iterator

import numpy as np

from pyport.engines.neighbours.screen import (
    LEAST,
    Pairs,
    Shortlist,
    row_mask,
    summing_error,
    tagging_error,
)
from pyport.engines.neighbours.tiles import Tile, pairs_within, smallest_keys
from pyport.runtime.threads import slices
from pyport.semantics.types import Floats

TILE_CELLS = 2**18
_FEW_COLUMNS = 4


class DirectScan:
    """Its error is relative, whatever the data's place and scale."""

    spare = 2

    def __init__(self, x: Floats) -> None:
        self._x = x

    def block_size(self, width: int) -> int:
        return max(TILE_CELLS // max(len(self._x), 8 * width), 1)

    def shortlist(self, queries: Floats, width: int) -> Shortlist:
        n, p = self._x.shape
        keys = smallest_keys(self._tiles(queries, width), row_mask(n), width)
        return Shortlist(keys, summing_error(p), tagging_error(n), 2 * LEAST)

    def within(self, queries: Floats, limits: Floats, most: int) -> Pairs | None:
        return pairs_within(self._tiles(queries, 1), limits, most)

    def _tiles(self, queries: Floats, width: int) -> Iterator[Tile]:
        for rows in slices(0, len(self._x), max(TILE_CELLS // len(queries), 4 * width)):
            yield Tile(_squared(queries, self._x[rows]), np.arange(rows.start, rows.stop))


def _squared(queries: Floats, x: Floats) -> Floats:
    squared = np.zeros((len(queries), len(x)))
    if x.shape[1] <= _FEW_COLUMNS:
        differences = np.empty_like(squared)
        for query_column, column in zip(queries.T, np.ascontiguousarray(x.T), strict=True):
            np.subtract(query_column[:, None], column, out=differences)
            squared += np.square(differences, out=differences)
        return squared
    for rows in slices(0, len(x), max(TILE_CELLS // 4 // queries.size, 1)):
        differences = queries[:, None] - x[rows]
        squared[:, rows] = np.vecdot(differences, differences)
    return squared
