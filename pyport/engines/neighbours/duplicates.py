"""Finding equal rows, so that tied data costs little more than its distinct rows."""

import functools
import math

import numpy as np
import pandas as pd

from pyport.base.sorting import order_of_codes
from pyport.runtime.threads import slices
from pyport.semantics.types import Array, Floats, Ints

_BLOCK_CELLS = 2**16


@functools.lru_cache(4)
def _multipliers(columns: int) -> Array:
    return np.random.default_rng(0).integers(2**63, size=columns, dtype=np.uint64) * 2 + 1


def _hashes(rows: Floats) -> Array:
    bits = np.ascontiguousarray(rows).view(np.uint64)
    return np.asarray((bits ^ (bits >> 32)) @ _multipliers(rows.shape[1]))


def distinct(rows: Floats) -> tuple[Ints, Ints]:
    """Return positions `kept` and `copies` such that `rows[kept][copies]` equals `rows`."""
    blocks = slices(0, len(rows), max(_BLOCK_CELLS // rows.shape[1], 1))
    copies, hashes = pd.factorize(np.concatenate([_hashes(rows[block]) for block in blocks]))
    kept = np.empty(len(hashes), np.int64)
    kept[copies] = np.arange(len(rows))
    if all(np.array_equal(rows.take(kept[copies[block]], axis=0), rows[block]) for block in blocks):
        return kept, copies
    return np.arange(len(rows)), np.arange(len(rows))  # Two different rows share a hash.


def needed_rows(x: Floats, k: int) -> Ints | None:
    """Return the rows that can be among k nearest, which a (k + 1)th copy cannot; None for all.

    Only a sample is probed. Copies too rare to show up in it are too rare to slow a search.
    """
    probed = np.unique(np.random.default_rng(0).integers(len(x), size=4 * math.isqrt(len(x))))
    counts = np.unique(_hashes(x.take(probed, axis=0)), return_counts=True)[1]
    copies_of_typical_row = counts @ (counts - 1) * len(x) / len(probed) ** 2
    if copies_of_typical_row < k / 2:
        return None
    _, copies = distinct(x)
    order = order_of_codes(copies)
    # With copies side by side, a row is a (k + 1)th copy if it equals the one k places before it.
    ranked = copies[order]
    is_surplus = ranked[k:] == ranked[:-k]
    is_needed = np.ones(len(x), bool)
    is_needed[order[k:][is_surplus]] = False
    return np.flatnonzero(is_needed)
