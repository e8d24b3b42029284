"""Pairs the items of two sequences in order, skipping those that have no partner."""

import itertools
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")

AGREE = 100
# Longer stretches are aligned a window at a time.
_WINDOW = 60


def align(
    theirs: Sequence[Item], ours: Sequence[Item], score: Callable[[Item, Item], float]
) -> dict[Item, Item]:
    """Return the pairs with the highest total score. A score of 0 means that two cannot pair."""
    pairs: dict[Item, Item] = {}
    i = 0
    j = 0
    while i < len(theirs) and j < len(ours):
        found = [(0, 0)]
        # Where the next two agree, there is nothing to weigh up.
        if score(theirs[i], ours[j]) < AGREE or len(theirs) - i != len(ours) - j:
            found = _best(theirs[i : i + _WINDOW], ours[j : j + _WINDOW], score)
        if max(len(theirs) - i, len(ours) - j) > _WINDOW:
            found = found[: _WINDOW // 2]
        pairs.update((theirs[i + a], ours[j + b]) for a, b in found)
        if found:
            i += found[-1][0] + 1
            j += found[-1][1] + 1
        elif len(theirs) - i > len(ours) - j:
            i += _WINDOW
        else:
            j += _WINDOW
    return pairs


def _best(
    theirs: Sequence[Item], ours: Sequence[Item], score: Callable[[Item, Item], float]
) -> list[tuple[int, int]]:
    # totals[i][j] is the best that the items from i and from j onwards can do.
    totals = [[0.0] * (len(ours) + 1) for _ in range(len(theirs) + 1)]
    for i, j in itertools.product(reversed(range(len(theirs))), reversed(range(len(ours)))):
        paired = totals[i + 1][j + 1] + score(theirs[i], ours[j])
        totals[i][j] = max(paired, totals[i + 1][j], totals[i][j + 1])
    found = []
    i = 0
    j = 0
    while i < len(theirs) and j < len(ours):
        gain = score(theirs[i], ours[j])
        if gain and totals[i][j] == totals[i + 1][j + 1] + gain:
            found.append((i, j))
            i += 1
            j += 1
        elif totals[i][j] == totals[i + 1][j]:
            i += 1
        else:
            j += 1
    return found
