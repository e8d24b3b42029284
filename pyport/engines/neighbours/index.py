"""Chooses a screen, and turns its shortlists into exact neighbours."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pyport.engines.neighbours.distances import Distance
from pyport.engines.neighbours.duplicates import distinct, needed_rows
from pyport.engines.neighbours.scan import DirectScan, ProductScan
from pyport.engines.neighbours.screen import Screen
from pyport.runtime.jit import Gate
from pyport.runtime.threads import run, slices
from pyport.validation.arrays import magnitude
from pyport.validation.points import SAFE_SIZE
from pyport.validation.types import Array, Floats, Ints

Result = TypeVar("Result")

# Sizes are in pairs of a query and a row.
tree_gate = Gate(large=2e6, repaying=4e8)
_TREE_COLUMNS = 32
_FEW_QUERIES = 8
_SMALL_PAIRS = 2**15
_SETTLED_CELLS = 2**19


def search(
    x: Floats,
    z: Floats,
    k: int,
    distance: Distance,
    use: Callable[[Array, Ints], Result],
    is_decided: Callable[[Ints, Ints], Array] | None = None,
) -> list[Result]:
    """Call `use(queries, rows)` for blocks of z, on any thread, and return what it returns.

    Column j of `rows` holds the k rows of x nearest to `z[queries[j]]`: by `distance`, and among
    equals by position. Near-ties are left unsettled where `is_decided(rows, sure)` says that it is
    enough to know that the first `sure` rows, in some order, are among the k.
    """
    is_small = len(z) <= _FEW_QUERIES or len(x) * len(z) <= _SMALL_PAIRS
    needed = None if is_small else needed_rows(x, k)
    if needed is not None:
        x = x.take(needed, axis=0)

    def in_x(rows: Ints) -> Ints:
        return rows if needed is None else needed[rows]

    # Screens square, so huge coordinates are scaled for them, exactly, by a power of two.
    scale = 1.0 if max(magnitude(x), magnitude(z)) < SAFE_SIZE else 2.0**-530
    screen, order = choose_screen(x if scale == 1 else x * scale, z, k)
    decided = is_decided and (lambda rows, sure: is_decided(in_x(rows), sure))
    finder, width = _Finder(x, k, distance, scale, decided), min(k + screen.spare, len(x))

    def work(block: slice) -> Result:
        queries = order[block]
        return use(queries, in_x(finder.nearest(screen, z.take(queries, axis=0), width)))

    return run(work, slices(0, len(z), screen.block_size(width)), "neighbours")


def choose_screen(x: Floats, z: Floats, k: int) -> tuple[Screen, Array]:
    """The quickest screen, and the order in which to give it the queries."""
    (n, p), count = x.shape, len(z)
    if count <= _FEW_QUERIES or n * count * p <= _SMALL_PAIRS:
        return DirectScan(x), np.arange(count)
    # The tree's insertions cost k * k a query, where a scan costs n.
    if p <= _TREE_COLUMNS and k * k <= 4 * n and tree_gate.admits(n * count):
        return tree_screen(x, z)
    return DirectScan(x) if p <= 2 and n < 1000 else ProductScan(x), np.arange(count)


def tree_screen(x: Floats, z: Floats) -> tuple[Screen, Array]:
    from pyport.engines.neighbours.tree import Tree, spatial_order

    steps: list[Callable[[], Any]] = [lambda: Tree(x), lambda: spatial_order(z)]
    is_large = min(len(x), len(z)) > 5000
    tree, order = (
        run(lambda step: step(), steps, "tree") if is_large else [step() for step in steps]
    )
    return tree, order


@dataclass
class _Finder:
    x: Floats
    k: int
    distance: Distance
    scale: float
    is_decided: Callable[[Ints, Ints], Array] | None

    def nearest(self, screen: Screen, queries: Floats, width: int) -> Ints:
        k, n = self.k, len(self.x)
        listed = screen.shortlist(queries if self.scale == 1 else queries * self.scale, width)
        rows, ties = listed.rows(n), listed.ties()
        unsure = np.flatnonzero(ties[:k].any(axis=0))
        if unsure.size and self.is_decided:
            gaps = ~ties[:k, unsure]
            sure = (
                (gaps * np.arange(1, len(gaps) + 1)[:, None]).max(axis=0)
                if k < n
                else np.full(len(unsure), k)
            )
            unsure = unsure[~self.is_decided(rows[:k, unsure], sure)]
        if not unsure.size:
            return rows[:k]
        kept, copies = distinct(queries.take(unsure, axis=0))
        chosen = unsure[kept]
        # When the tie at the kth place runs to the end of the list, unlisted rows may share it.
        is_open = ties[k - 1 :, chosen].all(axis=0) & (width < n)
        if (closed := chosen[~is_open]).size:
            rows[:, closed] = self._settled(queries[closed], rows[:, closed], ties[:, closed])
        if (reopened := chosen[is_open]).size:
            if listed.is_blurred(reopened):
                screen = screen.finer()
            wider = min(2 * width + 8, n)
            for block in slices(0, len(reopened), screen.block_size(wider)):
                rows[:k, reopened[block]] = self.nearest(screen, queries[reopened[block]], wider)
        if len(chosen) < len(unsure):
            rows[:k, unsure] = rows[:k, chosen[copies]]
        return rows[:k]

    def _settled(self, queries: Floats, rows: Ints, ties: Array) -> Ints:
        """Reorder the near-ties that reach into the first k by the exact distance."""
        is_tied = np.zeros(rows.shape, bool)
        is_tied[1:] = ties
        is_tied[:-1] |= ties
        is_tied[self.k :] &= np.logical_and.accumulate(ties[self.k - 1 :])
        owners, places = is_tied.T.nonzero()
        tied_rows, exact = rows[places, owners], np.empty(len(places))
        for block in slices(0, len(places), max(_SETTLED_CELLS // self.x.shape[1], 1)):
            differences = queries.take(owners[block], 0) - self.x.take(tied_rows[block], 0)
            # On a grid, few differences are distinct, and signs do not change a distance.
            kept, copies = distinct(np.abs(differences, out=differences))
            exact[block] = self.distance(differences.take(kept, axis=0))[copies]
        # One sort of packed integers is several times quicker than `lexsort`.
        ranks, distances = pd.factorize(exact, sort=True)
        shape = len(queries), len(distances), len(self.x)
        packed = np.sort(np.ravel_multi_index((owners, ranks, tied_rows), shape))
        rows[places, owners] = packed % len(self.x)
        return rows
