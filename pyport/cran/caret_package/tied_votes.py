"""How caret's `knn3` picks a winner: by R's `sample(leaders, 1)`, where several classes lead."""

import numpy as np

from pyport.base.random.rng import RNG
from pyport.base.random.source import Source, draw_many, fill, first, uniform
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntMatrix, IntVector, Words
from pyport.semantics.types import Floats, Ints

# R takes 16 bits from a uniform, which is enough for as many classes as can tie in practice.
_HALF_WORD = 2**16


@kernel
def _list_leaders(tallies: IntMatrix, leaders: IntMatrix, counts: IntVector) -> None:
    """Put the classes with the most votes at the start of each row of `leaders`, and count them."""
    for query in range(len(tallies)):
        most = -1
        found = 0
        for level in range(tallies.shape[1]):
            if tallies[query, level] > most:
                most = tallies[query, level]
                found = 0
            if tallies[query, level] == most:
                leaders[query, found] = level
                found += 1
        counts[query] = found


def _place(source: Source, size: float) -> float:
    """Draw as `RNG.positions` does by rejection. That draws many, but all from one size."""
    span = 1
    while span < size:
        span *= 2
    while True:
        attempt = int(uniform(source) * _HALF_WORD) % span
        if attempt < size:
            return attempt


@kernel
def _places(
    out: FloatVector, sizes: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    return fill(out, sizes, Source(words, scale, used), first, _place)


def choose_winners(tallies: Ints, rng: RNG) -> Floats:
    leaders = np.empty_like(tallies)
    counts = np.empty(len(tallies), np.int64)
    _list_leaders(tallies, leaders, counts)
    winners = leaders[:, 0].astype(np.float64)
    tied = np.flatnonzero(counts > 1)
    if not len(tied):
        return winners
    sizes = counts[tied].astype(np.float64)
    if rng.sample_kind == "Rounding":
        places = sizes * rng.stream.uniform(len(tied))
    else:
        places = draw_many(_places, len(tied), sizes.reshape(-1, 1), rng.stream)
    winners[tied] = leaders[tied, places.astype(np.int64)]
    return winners
