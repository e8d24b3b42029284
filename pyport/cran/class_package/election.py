"""Who votes in `class::knn`, and how its random draws pick the winner."""

import numpy as np

from pyport.runtime.jit import kernel
from pyport.validation.types import Floats, Ints

# Squared distances this close to the kth count as tied with it.
ABOVE, BELOW = 1 + 1e-4, 1 - 1e-4


@kernel(large=100_000)
def shortlist(squared: Floats, k: int) -> Ints:
    """The rows that R still holds, nearest first, after scanning `squared` in order.

    The list has room for 2k - 1, and grows only for a row exactly as far as the kth, so which
    near-ties survive depends on every row before them.
    """
    held = np.empty(len(squared), np.int64)
    size, room, admits = 0, 2 * k - 1, np.inf
    for row in range(len(squared)):
        if squared[row] > admits:
            continue
        place = size
        while place and squared[held[place - 1]] > squared[row]:
            held[place] = held[place - 1]
            place -= 1
        held[place] = row
        size += 1
        if size > room:
            room += int(squared[held[room]] == squared[held[k - 1]])
            size = room
        if size >= k:
            admits = squared[held[k - 1]] * ABOVE
    return held[:size]


@kernel(large=10_000)
def elect(
    classes: Ints, extras: Ints, certain: Ints, k: int, least: int, use_all: bool,
    counts: Ints, uniforms: Floats, winners: Ints, shares: Floats,
) -> int:  # fmt: skip
    """Decide each query, a row of its neighbours' `classes`, and return the draws that took.

    `extras` neighbours after the kth tie with it; the first `certain` are clearly nearer.
    """
    drawn = 0
    for query in range(len(classes)):
        voters, sure = classes[query], certain[query]
        total = k + extras[query] if use_all else k
        open_slots = k - sure
        if not use_all and open_slots > 1:
            for extra in range(extras[query]):
                drawn += 1
                if (open_slots + extra + 1) * uniforms[drawn - 1] < open_slots:
                    # R offsets the slot by `sure` twice, and loses the draws that then overshoot.
                    slot = sure + int(uniforms[drawn] * open_slots)
                    drawn += 1
                    if slot < open_slots:
                        voters[sure + slot] = voters[k + extra]
        for place in range(total):
            counts[voters[place]] += 1
        leader, level_with_leader = -1, 1
        best = least - 1 + total - k if least > 0 else 0
        for level in range(len(counts)):
            if counts[level] > best:
                leader, best, level_with_leader = level, counts[level], 1
            elif counts[level] == best and best >= least:
                level_with_leader += 1
                drawn += 1
                if level_with_leader * uniforms[drawn - 1] < 1:
                    leader = level
            counts[level] = 0
        winners[query], shares[query] = leader, best / total
    return drawn
