"""The searches for subsets of predictors with small residual sums of squares.

Each works on the R of a QR decomposition of the free columns and the response, from which the
columns that are already in the model have been projected out.
"""

import bisect
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyport.semantics.types import Floats


class Subset(NamedTuple):
    rss: float
    columns: tuple[int, ...]


class Leaders:
    """The `nbest` best subsets so far of each size up to `nvmax`, best first."""

    def __init__(self, nbest: int, nvmax: int) -> None:
        self.nbest = nbest
        self.nvmax = nvmax
        self.by_size: list[list[Subset]] = [[] for _ in range(nvmax + 1)]
        # What a subset of each size must beat.
        self.bounds = [math.inf] * (nvmax + 1)

    def offer(self, rss: float, columns: Sequence[int]) -> None:
        size = len(columns)
        if size > self.nvmax or rss >= self.bounds[size]:
            return
        subset = Subset(rss, tuple(sorted(columns)))
        best = self.by_size[size]
        if all(subset.columns != each.columns for each in best):
            bisect.insort(best, subset)
            del best[self.nbest :]
            if len(best) == self.nbest:
                self.bounds[size] = best[-1].rss


class Ordering(NamedTuple):
    """`fixed` columns are in every subset. `triangle` is of the `free` ones and the response."""

    fixed: list[int]
    free: list[int]
    triangle: Floats

    def keeping(self, places: Sequence[int]) -> "Ordering":
        """Keep these of the free columns, in this order."""
        triangle = np.linalg.qr(self.triangle[:, [*places, -1]], mode="r")
        return Ordering(self.fixed, [self.free[place] for place in places], triangle)

    def fixing(self, count: int) -> "Ordering":
        fixed = self.fixed + self.free[:count]
        return Ordering(fixed, self.free[count:], self.triangle[count:, count:])

    def others(self, place: int) -> list[int]:
        return [other for other in range(len(self.free)) if other != place]

    def offer_prefixes(self, leaders: Leaders) -> None:
        tails = np.cumsum(self.triangle[::-1, -1] ** 2)[::-1].tolist()
        for count in range(1, len(self.free) + 1):
            leaders.offer(tails[count], self.fixed + self.free[:count])

    def rss_without_each(self) -> Floats:
        inverse = np.linalg.inv(self.triangle[:-1, :-1])
        rises = (inverse @ self.triangle[:-1, -1]) ** 2 / np.square(inverse).sum(axis=1)
        return np.asarray(self.triangle[-1, -1] ** 2 + rises)

    def rss_with_each(self) -> Floats:
        """Return the sum of squares of the fixed columns with each one of the free."""
        x = self.triangle[:, :-1]
        y = self.triangle[:, -1]
        slopes = y @ x / np.square(x).sum(axis=0)
        return np.asarray(np.square(y[:, None] - x * slopes).sum(axis=0))


def exhaustive(start: Ordering, leaders: Leaders) -> None:
    """Branch and bound, on the tree of Hofmann, Gatu and Kontoghiorghes (2007).

    A subset is a prefix of the ordering, or else has a first column that it leaves out.
    """
    without = start.rss_without_each()
    order = np.argsort(-without, kind="stable")
    ordering = start.keeping(order.tolist())
    ordering.offer_prefixes(leaders)
    fixed = len(start.fixed)
    largest = fixed + len(order) - 1
    for place in reversed(range(min(len(order) - 1, leaders.nvmax - fixed))):
        if without[order[place]] < max(leaders.bounds[fixed + place + 1 : largest + 1]):
            branch = ordering.fixing(place)
            exhaustive(branch.keeping(branch.others(0)), leaders)


def forward(ordering: Ordering, leaders: Leaders) -> None:
    if leaders.nbest > 1:
        # leaps then also counts the columns in their given order among the candidates.
        ordering.offer_prefixes(leaders)
    while len(ordering.fixed) < leaders.nvmax:
        sums = ordering.rss_with_each()
        for column, rss in zip(ordering.free, sums.tolist(), strict=True):
            leaders.offer(rss, [*ordering.fixed, column])
        best = int(sums.argmin())
        ordering = ordering.keeping([best, *ordering.others(best)]).fixing(1)


def backward(ordering: Ordering, leaders: Leaders) -> None:
    while ordering.free:
        if leaders.nbest > 1:
            # leaps takes its runners-up from the prefixes of each model on the way.
            ordering.offer_prefixes(leaders)
        leaders.offer(float(ordering.triangle[-1, -1] ** 2), ordering.fixed + ordering.free)
        worst = int(ordering.rss_without_each().argmin())
        ordering = ordering.keeping(ordering.others(worst))
