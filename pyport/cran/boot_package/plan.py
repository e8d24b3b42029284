"""How `boot::boot` draws its resamples."""

import enum
import functools
from dataclasses import dataclass

import numpy as np

from pyport.base import factor
from pyport.base.random.rng import RNG
from pyport.cran.boot_package.parametric import draw_nothing
from pyport.cran.rows import rows_by_code
from pyport.engines.resampling.replicates import BLOCK_CELLS, Draw, draw_in_turn
from pyport.runtime.threads import slices
from pyport.semantics.types import Array, Data, Ints
from pyport.validation.labels import as_labels

MAX_INDEX_BYTES = 2**31


class Sim(enum.StrEnum):
    """The kinds of simulation, by the names that R's `sim` gives them."""

    ORDINARY = enum.auto()
    PERMUTATION = enum.auto()
    PARAMETRIC = enum.auto()


def split_by_stratum(strata: Data | None, n: int) -> list[Ints]:
    """Return each stratum's rows, in level order."""
    if strata is None:
        return [np.arange(n)]
    codes = factor(as_labels("strata", strata, n, "data")).codes
    return rows_by_code(codes)


@dataclass(frozen=True)
class Plan:
    """R resamples of n rows. `strata` holds each stratum's rows, in level order."""

    n: int
    R: int
    strata: list[Ints]
    sim: Sim
    simple: bool

    def drawer(self, rng: RNG) -> Draw:
        """Unless the plan is simple, this draws all the resamples from `rng` at once."""
        if self.sim is Sim.PARAMETRIC:
            return draw_nothing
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
        """Draw a column for each resample. R finishes a stratum in all of them before the next."""
        dtype = np.min_scalar_type(self.n - 1)
        size = self.n * count * dtype.itemsize
        if size > MAX_INDEX_BYTES:
            advice = "simple=True draws them one at a time"
            if self.sim is Sim.PERMUTATION:
                advice = "take them in several calls"
            raise ValueError(
                f"R = {count} resamples of {self.n} rows need {size / 2**30:.1f} GiB of indices, "
                f"past the limit of {MAX_INDEX_BYTES / 2**30:g} GiB; {advice}."
            )
        indices = np.empty((self.n, count), dtype)
        for rows in self.strata:
            if self.sim is Sim.PERMUTATION:
                self._permute(rng, rows, indices)
            else:
                self._resample(rng, rows, indices)
        return indices

    def _permute(self, rng: RNG, rows: Ints, indices: Array) -> None:
        if len(rows) == 1:
            indices[rows] = rows
            return
        for resample in indices.T:
            resample[rows] = rows[rng.positions(len(rows), len(rows), replace=False)]

    def _resample(self, rng: RNG, rows: Ints, indices: Array) -> None:
        """R draws the first row of every resample before any second row."""
        is_stratified = len(self.strata) > 1
        if is_stratified and len(rows) == 1:
            indices[rows] = rows
            return
        count = indices.shape[1]
        for block in slices(0, len(rows), max(BLOCK_CELLS // count, 1)):
            drawn = rng.positions(len(rows), count * len(rows[block])).reshape(-1, count)
            if is_stratified:
                drawn = rows[drawn]
            indices[rows[block]] = drawn
