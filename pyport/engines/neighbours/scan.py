"""Screens that look at every row, in NumPy alone."""

import functools
import math

import numpy as np

from pyport.engines.neighbours.screen import LEAST, Screen, Shortlist, rounding_error, row_mask
from pyport.runtime.threads import run, slices
from pyport.validation.types import Array, Floats, Ints

TILE_CELLS = 2**16
PRODUCT_BYTES = 24 * 2**20
_FEW_COLUMNS = 4
_SORTED_WHOLE = 256


def _groups(rows: int, width: int) -> int:
    """How many rows to pool, so that picking among pools and then within them costs least."""
    return pool if (pool := int(math.sqrt(rows / width) / 2)) >= 4 else 1


def _smallest(keys: Floats, width: int) -> Floats:
    if keys.shape[1] > max(_SORTED_WHOLE, width):
        keys.partition(width - 1, axis=1)
        keys = keys[:, :width]
    keys.sort(axis=1)
    return keys[:, :width]


def _narrowed(tile: Array, width: int) -> tuple[Array, Ints]:
    """Fewer columns that still hold each row's `width` smallest values, and where those stood."""
    count, size = tile.shape
    if (pool := _groups(size, width)) == 1:
        return tile, np.arange(size)[None]
    # The smallest values all lie in the pools with the smallest minima, or after the pools.
    pools = size // pool
    minima, places = _narrowed(tile[:, : pool * pools].reshape(count, pool, -1).min(axis=1), width)
    best = np.take_along_axis(places, minima.argpartition(width - 1, axis=1)[:, :width], axis=1)
    members = best[:, :, None] + pools * np.arange(pool)
    rest = np.broadcast_to(np.arange(pool * pools, size), (count, size - pool * pools))
    positions = np.hstack([members.reshape(count, -1), rest])
    return tile.take(positions + size * np.arange(count)[:, None]), positions


def _tile_keys(tile: Array, offsets: Floats | None, first: int, mask: int, width: int) -> Floats:
    """The smallest keys in each row of `tile + offsets`, whose columns count from `first`."""
    tile, positions = _narrowed(tile, width)
    keys = tile if offsets is None else np.maximum(tile + offsets[:, None], LEAST)
    bits = keys.view(np.int64)
    bits &= ~mask
    bits |= positions + first
    return _smallest(keys, width)


def _merged(parts: list[Floats], width: int) -> Floats:
    return np.ascontiguousarray((_smallest(np.hstack(parts), width) if parts[1:] else parts[0]).T)


class DirectScan:
    """Subtracts and squares, so its error is relative whatever the data's place and scale."""

    spare = 1

    def __init__(self, x: Floats) -> None:
        self._is_narrow = x.shape[1] <= _FEW_COLUMNS
        self._x = x

    def block_size(self, width: int) -> int:
        return max(4 * TILE_CELLS // len(self._x), 1)

    def shortlist(self, queries: Floats, width: int) -> Shortlist:
        n, p = self._x.shape
        parts = [
            _tile_keys(self._squared(queries, self._x[rows]), None, rows.start, row_mask(n), width)
            for rows in slices(0, n, max(4 * TILE_CELLS // len(queries), 4 * width))
        ]
        return Shortlist(_merged(parts, width), rounding_error(n, p), 2 * LEAST)

    def _squared(self, queries: Floats, x: Floats) -> Floats:
        squared = np.full((len(queries), len(x)), LEAST)
        if self._is_narrow:
            differences = np.empty_like(squared)
            for ours, theirs in zip(queries.T, np.ascontiguousarray(x.T), strict=True):
                np.subtract(ours[:, None], theirs, out=differences)
                squared += np.square(differences, out=differences)
        else:
            for rows in slices(0, len(x), max(TILE_CELLS // queries.size, 1)):
                differences = queries[:, None] - x[rows]
                squared[:, rows] += np.vecdot(differences, differences)
        return squared

    def finer(self) -> Screen:
        return self


class ProductScan:
    """|z|^2 - 2 z.x + |x|^2 about the data's centre, by one matrix product.

    With unit roundoff u, the sum of p + 1 products and the roundings of x, z and |x|^2 err by
    at most g(|x| + |z|)^2, where g = (p + 10)u. Since |x| <= |z| + d, that is below
    g(6|z|^2 + 3d^2). In doubles the norms err as much again.
    """

    spare = 4

    def __init__(self, x: Floats, dtype: type[np.floating] = np.float32) -> None:
        self._x, self._dtype = x, dtype
        self._centre = np.median(x[:: max(len(x) // 64, 1)], axis=0)
        self._rows = np.empty((len(x), x.shape[1] + 1), dtype)
        self._largest = math.sqrt(np.finfo(dtype).max)
        blocks = slices(0, len(x), max(8 * TILE_CELLS // x.shape[1], 1))
        self._is_usable = all(run(self._prepare, blocks, "preparing"))
        unit = float(np.finfo(dtype).eps) / 2 * (1 if dtype is np.float32 else 2)
        # The tenth to spare covers the terms of second order.
        self._error = 1.1 * (x.shape[1] + 10) * unit

    def _prepare(self, block: slice) -> bool:
        """Store these rows with their squared norms, and say whether the type can hold them."""
        for rows in slices(block.start, block.stop, max(TILE_CELLS // self._x.shape[1], 1)):
            centred = self._x[rows] - self._centre
            norms = np.vecdot(centred, centred)
            if not norms.max() < self._largest:
                return False
            self._rows[rows, :-1], self._rows[rows, -1] = centred, norms
        return True

    def block_size(self, width: int) -> int:
        by_time = 2**34 // self._rows.size
        return max(min(by_time, 256, 8 * TILE_CELLS // width), 16)

    def shortlist(self, queries: Floats, width: int) -> Shortlist:
        n, p = self._x.shape
        centred = queries - self._centre
        norms = np.vecdot(centred, centred)
        if not (self._is_usable and norms.max() < self._largest and self._error < 0.01):
            return self.finer().shortlist(queries, width)
        factors = np.ones((len(queries), p + 1), self._dtype)
        np.multiply(centred, -2, out=factors[:, :-1], casting="same_kind")
        tile_rows = max(PRODUCT_BYTES // (len(queries) * factors.itemsize), 2 * width)
        parts = [
            _tile_keys(factors @ self._rows[rows].T, norms, rows.start, row_mask(n), width)
            for rows in slices(0, n, tile_rows)
        ]
        underflow = 4 * (p + 1) * float(np.finfo(self._dtype).tiny) + 2 * LEAST
        relative = 3 * self._error + rounding_error(n, p)
        listed = Shortlist(_merged(parts, width), relative, 6 * self._error * norms + underflow)
        if self._dtype is np.float32 and len(queries) >= 16 and listed.is_blurred():
            self._is_usable = False  # Tight clusters, say: doubles are quicker from here on.
            return self.shortlist(queries, width)
        return listed

    def finer(self) -> Screen:
        return self._finer

    @functools.cached_property
    def _finer(self) -> Screen:
        return (
            ProductScan(self._x, np.float64) if self._dtype is np.float32 else DirectScan(self._x)
        )
