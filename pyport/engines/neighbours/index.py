"""Chooses a screen for some training rows, and turns its shortlists into exact neighbours."""

import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from pyport.engines.neighbours.distances import Distance
from pyport.engines.neighbours.duplicates import distinct, needed_rows
from pyport.engines.neighbours.plane import Plane
from pyport.engines.neighbours.product import ProductScan
from pyport.engines.neighbours.refinement import refine
from pyport.engines.neighbours.scan import DirectScan
from pyport.engines.neighbours.screen import Pairs, Screen, Shortlist
from pyport.engines.neighbours.tree import SparseWalk, Tree, spatial_order, walk
from pyport.runtime.lanes import LANES
from pyport.runtime.threads import run, slices, thread_count
from pyport.semantics.types import Array, Bools, Floats, Ints
from pyport.validation.arrays import magnitude
from pyport.validation.points import SAFE_SIZE

Result = TypeVar("Result")
# Given queries' first k rows, and how many of them are surely among the k, it says for each query
# whether that is enough to know.
IsDecided = Callable[[Ints, Ints], Bools]

FEW_QUERIES = 8
SMALL_CELLS = 2**16
MOST_PAIRS = 2**19
# With up to this many columns a tree always wins, and with more than that many it hardly ever does.
_SURELY_TREE = 4
_PERHAPS_TREE = 32
# A tree compares a packet with a row at about this many times the cost of the product.
_TREE_COST = 2.5
# Building a tree costs as much as this many queries of the product.
_QUERIES_A_TREE = 500
_NUMPY_SECONDS_A_PAIR = 3e-9
_PROBED_PACKETS = 6
_LEAST_SHARED = 1500
# Listing this many rows beyond the kth holds most of the ties that rounding makes.
_SPARE_FOR_TIES = 6


class SearchPlan(NamedTuple):
    screen: Screen
    # The order in which the screen is to get the queries.
    order: Array


class Index:
    """Training rows, in which up to `most` neighbours can be found. Its screens are built once."""

    def __init__(self, x: Floats, most: int, *, is_reused: bool = False, scale: float = 1) -> None:
        self.x = x
        self.most = most
        self._is_reused = is_reused
        self._scale = scale
        self.magnitude = magnitude(x)

    def prepare(self) -> None:
        """Build what a search will need, judging by queries like the training rows."""
        if self.magnitude < SAFE_SIZE:
            queries = self.x[:: max(len(self.x) // 4096, 1)]
            self.plan(queries, self.most, magnitude(queries))

    @functools.cached_property
    def _needed(self) -> Ints | None:
        return needed_rows(self.x, self.most)

    @functools.cached_property
    def _rows(self) -> Floats:
        """The rows that can be among the nearest."""
        return np.ascontiguousarray(self.x if self._needed is None else self.x[self._needed])

    @functools.cached_property
    def _scaled(self) -> Floats:
        return self._rows if self._scale == 1 else self._rows * self._scale

    @functools.cached_property
    def _tree(self) -> Tree:
        return Tree(self._scaled)

    @functools.cached_property
    def _plane(self) -> Plane:
        return Plane(self._rows, self._tree)

    @functools.cached_property
    def _product(self) -> ProductScan:
        return ProductScan(self._scaled)

    def search(
        self,
        z: Floats,
        k: int,
        distance: Distance,
        use: Callable[[Array, Ints], Result],
        is_decided: IsDecided | None = None,
    ) -> list[Result]:
        """Call `use(queries, rows)` for blocks of z, on any thread, and return what it returns.

        Column j of `rows` holds the k rows of x nearest to `z[queries[j]]`: by `distance`, and
        among equals by position. Near-ties are left unsettled where `is_decided` says so.
        """
        largest = magnitude(z)
        if self._scale == 1 and not max(self.magnitude, largest) < SAFE_SIZE:
            # Screens square, so huge coordinates are scaled for them, exactly, by a power of two.
            return Index(self.x, k, scale=2.0**-530).search(z, k, distance, use, is_decided)
        if k > self.most:
            return Index(self.x, k).search(z, k, distance, use, is_decided)
        if not len(z):
            return []
        if self._is_small(z):
            vars(self).setdefault("_needed", None)
        screen, order = self.plan(z if self._scale == 1 else z * self._scale, k, largest)
        finder = _Finder(self._rows, self._needed, screen, k, distance, self._scale, is_decided)
        if z.shape[1] == 2 and isinstance(screen, (Tree, SparseWalk)) and self._scale == 1:
            finder.plane = self._plane
            if len(z) >= _LEAST_SHARED:
                finder.allow_for_ties(_some_packets(z, order))

        def work(block: slice) -> Result:
            queries = order[block]
            return use(queries, finder.nearest(z.take(queries, axis=0)))

        # A few thousand queries already repay several threads.
        quarter = LANES * -(-max(len(z) // 4, _LEAST_SHARED) // LANES)
        blocks = slices(0, len(z), min(screen.block_size(finder.width), quarter))
        return run(work, blocks, "neighbours", uses_blas=isinstance(screen, ProductScan))

    def _is_small(self, z: Floats) -> bool:
        is_few = len(z) <= FEW_QUERIES and not self._is_reused
        return is_few or self.x.size * len(z) <= SMALL_CELLS

    def plan(self, z: Floats, k: int, largest: float) -> SearchPlan:
        """Choose the quickest screen. `largest` bounds the length of a query."""
        n, p = self._rows.shape
        as_given = np.arange(len(z))
        if self._is_small(z):
            return SearchPlan(DirectScan(self._scaled), as_given)
        # The tree's insertions cost k * k a query, where a scan costs n.
        may_walk = k * k <= 4 * n and walk.module.load_for(n * len(z) * _NUMPY_SECONDS_A_PAIR)
        is_repaid = self._is_reused or len(z) >= _QUERIES_A_TREE or p <= _SURELY_TREE
        if may_walk and is_repaid and p <= _PERHAPS_TREE:
            by_tree = self._by_tree(z)
            if p <= _SURELY_TREE or self._prunes_enough(z, k, by_tree):
                return by_tree
        if (p > 2 or n > 1000) and self._product.can_hold(largest) and not self._is_blurred(z, k):
            return SearchPlan(self._product, as_given)
        return self._by_tree(z) if may_walk else SearchPlan(DirectScan(self._scaled), as_given)

    def _by_tree(self, z: Floats) -> SearchPlan:
        if len(z) == 1 or SparseWalk.suits(len(self._rows), len(z)):
            return SearchPlan(
                self._tree if len(z) == 1 else SparseWalk(self._tree), np.arange(len(z))
            )
        if min(len(z), len(self._rows)) < 5000 or thread_count() == 1:
            return SearchPlan(self._tree, spatial_order(z))
        with ThreadPoolExecutor(1) as helper:
            order = helper.submit(spatial_order, z)
            return SearchPlan(self._tree, order.result())

    def _prunes_enough(self, z: Floats, k: int, plan: SearchPlan) -> bool:
        """Try a few packets. A lone query meets only a few rows' worth of the product's work."""
        if len(z) <= FEW_QUERIES and "_product" not in vars(self):
            return True
        if isinstance(plan.screen, SparseWalk):
            probe = z[:: max(len(z) // 2, 1)].repeat(LANES, axis=0)
            return self._tree.share_visited(probe, k) * _TREE_COST * min(len(z), LANES) < 1
        return self._tree.share_visited(_some_packets(z, plan.order), k) * _TREE_COST < 1

    def _is_blurred(self, z: Floats, k: int) -> bool:
        """Say whether singles hide the gaps between neighbours, as in tight clusters far apart."""
        if len(z) <= FEW_QUERIES:
            return False
        # Even steps could fall in time with rows that alternate between groups.
        probe = z[(np.sqrt(np.arange(LANES) + 0.3) % 1 * len(z)).astype(int)]
        listed = self._product.shortlist(probe, min(k + self._product.spare, len(self._rows)))
        return bool(np.mean(listed.absolute > 0.02 * listed.keys[-1]) > 0.2)


def _some_packets(z: Floats, order: Array) -> Floats:
    packets = max(len(z) // LANES, 1)
    count = min(_PROBED_PACKETS, max(packets // 16, 1))
    starts = (2 * np.arange(count) + 1) * packets // (2 * count) * LANES
    return z.take(order.take(np.add.outer(starts, np.arange(LANES)).ravel(), mode="clip"), axis=0)


def search(
    x: Floats,
    z: Floats,
    k: int,
    distance: Distance,
    use: Callable[[Array, Ints], Result],
    is_decided: IsDecided | None = None,
) -> list[Result]:
    """Do as `Index.search`, for rows that are searched only once."""
    return Index(x, k).search(z, k, distance, use, is_decided)


@dataclass
class _Finder:
    """`x` has the rows that the screen knows, and `needed` their positions unless it has all."""

    x: Floats
    needed: Ints | None
    screen: Screen
    k: int
    distance: Distance
    scale: float
    is_decided: IsDecided | None
    plane: Plane | None = None
    least_spare: int = 0
    do_ties_outrun_lists: bool = False

    @property
    def width(self) -> int:
        return min(self.k + max(self.screen.spare, self.least_spare), len(self.x))

    def allow_for_ties(self, probe: Floats) -> None:
        """Lengthen the lists if the kth row is often tied, or do without if that will not help."""
        if self.k + _SPARE_FOR_TIES > len(self.x):
            return
        listed = self.screen.shortlist(probe, self.k + _SPARE_FOR_TIES)
        is_tied = listed.keys[self.k :] <= listed.reach(listed.keys[self.k - 1])
        self.least_spare = _SPARE_FOR_TIES if is_tied[0].mean() > 0.25 else 0
        self.do_ties_outrun_lists = bool(is_tied[-1].mean() > 0.5)

    def nearest(self, queries: Floats) -> Ints:
        plane, k, distance = self.plane, self.k, self.distance
        if self.do_ties_outrun_lists and plane and plane.suits(queries, len(queries), distance):
            return self._positions(plane.nearest(queries, k, distance))
        listed = self.screen.shortlist(self._scaled(queries), self.width)
        rows = listed.rows(len(self.x))
        ties = listed.ties(k)
        tied = np.flatnonzero(ties.any(axis=0))
        if len(tied) and plane and plane.suits(queries, len(tied), distance):
            rows = plane.settle(queries, rows, self._is_open(listed), k, distance)
        elif len(unsure := self._unsure(tied, ties, rows)):
            rows[:k, unsure] = self._exact(queries, listed, rows, unsure).T
        return self._positions(rows[:k])

    def _scaled(self, queries: Floats) -> Floats:
        return queries if self.scale == 1 else queries * self.scale

    def _positions(self, rows: Ints) -> Ints:
        return rows if self.needed is None else self.needed[rows]

    def _is_open(self, listed: Shortlist) -> Bools:
        """If even the last listed row may be as near as the kth, so may unlisted ones."""
        is_last_near = listed.keys[-1] <= listed.reach(listed.keys[self.k - 1])
        return np.asarray(is_last_near & (self.width < len(self.x)))

    def _unsure(self, tied: Ints, ties: Bools, rows: Ints) -> Ints:
        """Return those of the queries with a near-tie among their first k rows where it matters."""
        if not len(tied) or self.is_decided is None:
            return tied
        # The rows before the last clear gap are surely among the k, in some order.
        places = np.arange(1, len(ties) + 1)[:, None]
        sure = np.max(~ties[:, tied] * places, axis=0)
        if self.k == len(self.x):
            sure[:] = self.k
        return tied[~self.is_decided(self._positions(rows[: self.k, tied]), sure)]

    def _exact(self, queries: Floats, listed: Shortlist, rows: Ints, unsure: Ints) -> Ints:
        """Refine the unsure queries among all their rows that may be as near as the kth."""
        limits = listed.reach(listed.keys[self.k - 1])[unsure]
        is_candidate = listed.keys[:, unsure] <= limits
        queries = queries[unsure]
        is_open = self._is_open(listed)[unsure]
        owners, places = np.nonzero(is_candidate.T & ~is_open[:, None])
        pairs = Pairs(owners, rows[places, unsure[owners]])
        nearest = refine(self.x, queries, pairs, self.k, self.distance, self.scale)
        if is_open.any():
            kept, copies = distinct(queries[is_open])
            chosen = np.flatnonzero(is_open)[kept]
            farthest = self._farthest(queries[chosen], rows[: self.k, unsure[chosen]])
            limits = listed.cheap_reach(farthest, unsure[chosen], self.x.shape[1])
            nearest[is_open] = self._within(queries[chosen], limits)[copies]
        return nearest

    def _farthest(self, queries: Floats, rows: Ints) -> Floats:
        """Return the largest squared distance from each query to its column of `rows`."""
        farthest = np.zeros(len(queries))
        for row in rows:
            differences = self._scaled(queries - self.x.take(row, axis=0))
            np.maximum(farthest, np.einsum("ij,ij->i", differences, differences), out=farthest)
        return farthest

    def _within(self, queries: Floats, limits: Floats) -> Ints:
        most = len(self.x) if len(queries) == 1 else min(MOST_PAIRS, len(self.x) * len(queries))
        pairs = self.screen.within(self._scaled(queries), limits, most)
        if pairs is not None:
            return refine(self.x, queries, pairs, self.k, self.distance, self.scale)
        parts = slices(0, len(queries), -(-len(queries) // 8))
        return np.vstack([self._within(queries[part], limits[part]) for part in parts])
