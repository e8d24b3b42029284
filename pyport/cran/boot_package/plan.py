"""How `boot::boot` draws its resamples."""

import functools
from dataclasses import dataclass

import numpy as np

from pyport.base import factor
from pyport.base.random.rng import RNG
from pyport.engines.resampling.replicates import BLOCK_CELLS, Draw, draw_in_turn
from pyport.runtime.threads import slices
from pyport.validation.labels import as_labels
from pyport.validation.types import Data, Ints

MAX_INDEX_BYTES = 2**31


def split_by_stratum(strata: Data | None, n: int) -> list[Ints]:
    """Return each stratum's rows, in level order."""
    if strata is None:
        return [np.arange(n)]
    codes = factor(as_labels("strata", strata, n, "data")).codes
    return np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()[:-1])


@dataclass(frozen=True)
class Plan:
    """R resamples of n rows. `strata` holds each stratum's rows, in level order."""

    n: int
    R: int
    strata: list[Ints]
    simple: bool

    def drawer(self, rng: RNG) -> Draw:
        """Unless the plan is simple, this draws all the resamples from `rng` at once."""
        if self.simple and len(self.strata) == 1:
            return functools.partial(draw_in_turn, self.n)
        if self.simple:
            return self._draw_one_by_one
        indices = self._indices(rng, self.R)
        return lambda rng, numbers: indices[:, numbers].T.astype(np.int64, order="C")

    def _draw_one_by_one(self, rng: RNG, numbers: slice) -> Ints:
        resamples = [self._indices(rng, 1)[:, 0] for _ in range(numbers.start, numbers.stop)]
        return np.array(resamples, np.int64)

    def _indices(self, rng: RNG, count: int) -> Ints:
        """Draw a column for each resample. R draws all their first rows before any second row."""
        dtype = np.min_scalar_type(self.n - 1)
        size = self.n * count * dtype.itemsize
        if size > MAX_INDEX_BYTES:
            raise ValueError(
                f"R = {count} resamples of {self.n} rows need {size / 2**30:.1f} GiB of indices, "
                f"past the limit of {MAX_INDEX_BYTES / 2**30:g} GiB; "
                "simple=True draws them one at a time."
            )
        indices = np.empty((self.n, count), dtype)
        for rows in self.strata:
            if len(rows) == 1 and len(self.strata) > 1:
                indices[rows] = rows
                continue
            for block in slices(0, len(rows), max(BLOCK_CELLS // count, 1)):
                drawn = rng.positions(len(rows), count * len(rows[block])).reshape(-1, count)
                indices[rows[block]] = drawn if len(self.strata) == 1 else rows[drawn]
        return indices
