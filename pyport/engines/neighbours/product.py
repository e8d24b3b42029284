"""The screen for many columns: |x|^2 + |z|^2 - 2 x.z, in singles, about the data's centre."""

import math
from collections.abc import Iterator

import numpy as np

from pyport.engines.neighbours.packets import (
    Kept,
    as_packets,
    collected_pairs,
    for_collecting,
    for_listing,
    keep,
    limit_of,
    listed_keys,
)
from pyport.engines.neighbours.screen import (
    LEAST,
    Pairs,
    Shortlist,
    row_mask,
    summing_error,
    tagging_error,
)
from pyport.engines.neighbours.tiles import Tile, pairs_within, smallest_keys
from pyport.runtime.kernels import kernel
from pyport.runtime.lanes import (
    Lanes,
    aligned_rows,
    any_below,
    as_doubles,
    greater,
    lesser,
    load,
    spread,
    store,
)
from pyport.runtime.signatures import FloatMatrix, IntMatrix, IntVector, SingleMatrix
from pyport.runtime.threads import run, slices
from pyport.semantics.types import Array, Floats

TILE_BYTES = 24 * 2**20
# So many rows stay in the processor's cache while every packet of a job meets them.
CACHED_BYTES = 2**18
_PREPARED_CELLS = 2**15
_ROWS_AT_ONCE = 8
_SINGLE = np.finfo(np.float32)
_LARGEST_NORM = float(_SINGLE.max) / 16
_NUMPY_SECONDS_A_PAIR = 1e-9
# The kernel works on sixteen queries however few there are.
_FEW_QUERIES = 4


def _eight_products(
    packets: SingleMatrix, first: int, rows: SingleMatrix, limit: Lanes, out: SingleMatrix
) -> bool:
    """Multiply a packet by eight rows in registers. If any is below the limit, store them all."""
    # Every row ends in a 1.
    last = rows.shape[1] - 1
    s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = load(packets, first + last)
    for j in range(last):
        query = load(packets, first + j)
        s0 = s0 + query * spread(rows[0, j])
        s1 = s1 + query * spread(rows[1, j])
        s2 = s2 + query * spread(rows[2, j])
        s3 = s3 + query * spread(rows[3, j])
        s4 = s4 + query * spread(rows[4, j])
        s5 = s5 + query * spread(rows[5, j])
        s6 = s6 + query * spread(rows[6, j])
        s7 = s7 + query * spread(rows[7, j])
    least = lesser(lesser(lesser(s0, s1), lesser(s2, s3)), lesser(lesser(s4, s5), lesser(s6, s7)))
    if not any_below(as_doubles(least), limit):
        return False
    store(out, 0, s0)
    store(out, 1, s1)
    store(out, 2, s2)
    store(out, 3, s3)
    store(out, 4, s4)
    store(out, 5, s5)
    store(out, 6, s6)
    store(out, 7, s7)
    return True


@kernel
def multiply(
    packets: SingleMatrix, rows: SingleMatrix, order: IntVector, cached_rows: int,
    products: SingleMatrix, lanes: FloatMatrix, pairs: IntMatrix, width: int, mask: int,
) -> None:  # fmt: skip
    """Compare every packet with every row. `rows` is padded to a multiple of eight."""
    kept = Kept(lanes, pairs, width, mask)
    columns = rows.shape[1]
    for start in range(0, len(rows), cached_rows):
        for packet in range(len(packets) // columns):
            limit = limit_of(kept, packet)
            for i in range(start, min(start + cached_rows, len(rows)), _ROWS_AT_ONCE):
                if not _eight_products(packets, packet * columns, rows[i:], limit, products):
                    continue
                for offset in range(min(_ROWS_AT_ONCE, len(order) - i)):
                    squared = greater(as_doubles(load(products, offset)), spread(LEAST))
                    if any_below(squared, limit):
                        limit = keep(kept, packet, squared, order[i + offset])


def _scattered(n: int) -> IntVector:
    """Order the rows so that they jump about, since sorted rows would each be the nearest yet."""
    stride = int(0.618 * n) + 1
    while math.gcd(stride, n) != 1:
        stride += 1
    return np.arange(n) * stride % n


class ProductScan:
    """A row is held as (x, |x|^2, 1) and a query as (-2z, 1, |z|^2), so their product is a key."""

    spare = 4

    def __init__(self, x: Floats) -> None:
        n, p = x.shape
        self._centre = np.median(x[:: max(n // 64, 1)], axis=0)
        self._order = _scattered(n)
        self._rows = np.zeros((n + -n % _ROWS_AT_ONCE, p + 2), np.float32)
        # The tenth to spare covers the terms of second order.
        self._error = 1.1 * (p + 10) * float(_SINGLE.eps) / 2
        blocks = slices(0, n, max(16 * _PREPARED_CELLS // p, 1))
        is_held = run(lambda block: self._prepare(x, block), blocks, "preparing", uses_blas=False)
        self._is_usable = all(is_held) and self._error < 0.01

    def _prepare(self, x: Floats, block: slice) -> bool:
        """Store these rows, and say whether singles can hold them."""
        for rows in slices(block.start, block.stop, max(_PREPARED_CELLS // x.shape[1], 1)):
            centred = x[self._order[rows]]
            centred -= self._centre
            norms = np.einsum("ij,ij->i", centred, centred)
            if not norms.max() < _LARGEST_NORM:
                return False
            self._rows[rows, :-2] = centred
            self._rows[rows, -2] = norms
            self._rows[rows, -1] = 1
        return True

    def can_hold(self, largest_query: float) -> bool:
        """Say whether singles can hold the rows, and queries of up to this length."""
        reach = largest_query + float(np.abs(self._centre).sum())
        return self._is_usable and reach < math.sqrt(_LARGEST_NORM)

    def block_size(self, width: int) -> int:
        by_time = 2**34 // self._rows.size
        return max(min(by_time, 256, 2**19 // width) // 16, 1) * 16

    def shortlist(self, queries: Floats, width: int) -> Shortlist:
        n = len(self._order)
        factors = self._factors(queries)
        # The kernel's insertions cost the square of the width.
        if width * width <= 4 * n and self._uses_kernel(queries):
            kept = for_listing(len(queries), width, row_mask(n))
            self._multiply(factors, kept)
            keys = listed_keys(kept, len(queries))
        else:
            keys = smallest_keys(self._tiles(factors, width), row_mask(n), width)
        columns = queries.shape[1]
        underflow = 4 * (columns + 2) * float(_SINGLE.tiny) + 2 * LEAST
        absolute = 6 * self._error * factors[:, -1].astype(float) + underflow
        relative = 3 * self._error + summing_error(columns)
        return Shortlist(keys, relative, tagging_error(n), absolute)

    def within(self, queries: Floats, limits: Floats, most: int) -> Pairs | None:
        factors = self._factors(queries)
        if not self._uses_kernel(queries):
            return pairs_within(self._tiles(factors, 1), limits, most)
        kept = for_collecting(limits, most)
        self._multiply(factors, kept)
        return collected_pairs(kept)

    def _factors(self, queries: Floats) -> Array:
        centred = queries - self._centre
        factors = np.ones((len(queries), self._rows.shape[1]), np.float32)
        factors[:, -1] = np.einsum("ij,ij->i", centred, centred)
        np.multiply(centred, -2, out=factors[:, :-2], casting="same_kind")
        return factors

    def _uses_kernel(self, queries: Floats) -> bool:
        saved = len(queries) * len(self._order) * _NUMPY_SECONDS_A_PAIR
        return len(queries) > _FEW_QUERIES and multiply.module.load_for(saved)

    def _multiply(self, factors: Array, kept: Kept) -> None:
        groups = max(CACHED_BYTES // self._rows[:_ROWS_AT_ONCE].nbytes, 1)
        products = aligned_rows(_ROWS_AT_ONCE, np.float32)
        packets = as_packets(factors, np.float32)
        multiply(packets, self._rows, self._order, groups * _ROWS_AT_ONCE, products, *kept)

    def _tiles(self, factors: Array, width: int) -> Iterator[Tile]:
        size = max(TILE_BYTES // (len(factors) * factors.itemsize), 2 * width)
        for rows in slices(0, len(self._order), size):
            yield Tile(factors @ self._rows[rows].T, self._order[rows])
