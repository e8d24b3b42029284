"""How the random draws of `class::knn` pick the winner."""

from typing import NamedTuple

import numpy as np

from pyport.base.random.source import Source, uniform
from pyport.base.random.stream import Stream
from pyport.cran.class_package.voters import NO_ROW, Voters
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatVector, IntMatrix, IntVector, Words
from pyport.semantics.types import Floats, Ints


class VoteRules(NamedTuple):
    k: int
    # The votes that a class needs, which is R's `l`.
    least: int
    use_all: bool


class VoteResult(NamedTuple):
    """Each query's class, or -1, that class's share of the votes, and the votes of every class."""

    winners: Ints
    shares: Floats
    tallies: Ints


def _draw_seats(seats: IntVector, k: int, certain: int, extras: int, source: Source) -> None:
    """Let each extra voter, whose class follows the first k in `seats`, draw for a tied seat."""
    open_seats = k - certain
    if open_seats <= 1:
        return
    for extra in range(extras):
        if (open_seats + extra + 1) * uniform(source) < open_seats:
            # R offsets the seat by `certain` twice, and loses the draws that then overshoot.
            seat = certain + int(uniform(source) * open_seats)
            if seat < open_seats:
                seats[certain + seat] = seats[k + extra]


def _leader(counts: IntVector, to_beat: int, least: int, source: Source) -> tuple[int, int]:
    """Return the winning class, or -1, and its votes. Each tie on the way draws, even at 0."""
    leader = -1
    best = to_beat
    level_with_leader = 1
    for level in range(len(counts)):
        if counts[level] > best:
            leader = level
            best = counts[level]
            level_with_leader = 1
        elif counts[level] == best and best >= least:
            level_with_leader += 1
            if level_with_leader * uniform(source) < 1:
                leader = level
    return leader, best


@kernel
def _elect(
    rows: IntVector, starts: IntVector, sizes: IntVector, certain: IntVector, own_rows: IntVector,
    twins: IntVector, classes: IntVector, k: int, least: int, use_all: bool, seats: IntVector,
    tallies: IntMatrix, words: Words, scale: float, used: IntVector, winners: IntVector,
    shares: FloatVector,
) -> None:  # fmt: skip
    """`twins` has for each query the first one with the same list of voters."""
    source = Source(words, scale, used)
    for query in range(len(starts)):
        counts = tallies[query]
        twin = twins[query]
        total = 0
        if use_all and twin < query:
            for level in range(len(counts)):
                counts[level] = tallies[twin, level]
                total += counts[level]
            if own_rows[query] != NO_ROW:
                counts[classes[own_rows[twin]]] += 1
                counts[classes[own_rows[query]]] -= 1
        else:
            for row in rows[starts[query] : starts[query] + sizes[query]]:
                seats[total] = classes[row]
                total += int(row != own_rows[query])
            if not use_all:
                _draw_seats(seats, k, certain[query], total - k, source)
                total = k
            for seat in range(total):
                counts[seats[seat]] += 1
        to_beat = least - 1 + total - k if least > 0 else 0
        winners[query], votes = _leader(counts, to_beat, least, source)
        shares[query] = votes / total


def elect(
    voters: Voters, own_rows: Ints, classes: Ints, levels: int, rules: VoteRules, stream: Stream
) -> VoteResult:
    """Count the votes of each query in turn, and draw where they tie."""
    count = len(voters.starts)
    most_draws = count * levels
    if not rules.use_all:
        most_draws += 2 * int(np.sum(voters.counts - rules.k))
    winners = np.empty(count, np.int64)
    shares = np.empty(count)
    tallies = np.zeros((count, levels), np.int64)
    used = np.zeros(1, np.int64)
    _, firsts, lists = np.unique(voters.starts, return_index=True, return_inverse=True)
    _elect(
        voters.rows, voters.starts, voters.counts, voters.certain, own_rows, firsts[lists], classes,
        *rules, np.empty(voters.counts.max(), np.int64), tallies,
        stream.peek(most_draws), stream.generator.scale, used, winners, shares,
    )  # fmt: skip
    stream.skip(used.item())
    return VoteResult(winners, shares, tallies)
