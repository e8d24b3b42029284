"""`boot::boot`: the ordinary nonparametric bootstrap, with strata."""

import copy
import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import factor, mean, sd
from pyport.base.arguments import Data, Floats, Ints, whole
from pyport.base.random.draws import RNG, chosen
from pyport.base.random.stream import twist
from pyport.engines.resampling.replicates import BLOCK_CELLS, Draw, Evaluator, replicate
from pyport.fast.bootstrap import resampler
from pyport.runtime.threads import slices
from pyport.shared import checks, inputs
from pyport.validation.options import refuse_unsupported

MAX_INDEX_BYTES = 2**31
_UNSUPPORTED = {
    "sim": "ordinary", "stype": "i", "L": None, "m": 0, "weights": None, "ran_gen": None,
    "mle": None, "parallel": "no", "ncpus": 1, "cl": None,
}  # fmt: skip


@dataclass(frozen=True)
class Plan:
    """How the resamples are drawn. `strata` holds each stratum's rows, in level order."""

    n: int
    R: int
    strata: list[Ints]
    simple: bool

    def drawer(self, rng: RNG) -> Draw:
        if self.simple and len(self.strata) == 1:
            return resampler(rng, self.n, self.R)
        twist.admits(self.n * self.R)
        if self.simple:
            return lambda numbers: np.array(
                [self._indices(rng, 1)[:, 0] for _ in range(numbers.start, numbers.stop)], np.int64
            )
        indices = self._indices(rng, self.R)
        return lambda numbers: indices[:, numbers].T.astype(np.int64, order="C")

    def _indices(self, rng: RNG, count: int) -> Ints:
        """A column for each resample. R draws every resample's first row before any second row."""
        dtype = np.min_scalar_type(self.n - 1)
        if (size := self.n * count * dtype.itemsize) > MAX_INDEX_BYTES:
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


@dataclass(frozen=True, eq=False, repr=False)
class Boot:
    """`t0` has an element, and `t` a column, for each value of the statistic."""

    t0: Floats
    t: Floats
    _statistic: Evaluator
    _plan: Plan
    # The stream before the resamples, from which `boot_ci` draws them again, and the draws taken.
    _start: RNG
    _draws: int

    def _present(self) -> list[Floats]:
        return [column[~np.isnan(column)] for column in self.t.T]

    @property
    def bias(self) -> Floats:
        """As R prints it, without missing replicates."""
        return np.asarray([mean(column) for column in self._present()] - self.t0)

    @property
    def stderr(self) -> Floats:
        """As R prints it, without missing replicates."""
        return np.array([sd(column) for column in self._present()])

    def __repr__(self) -> str:
        columns = {"original": self.t0, "bias": self.bias, "std. error": self.stderr}
        table = pd.DataFrame(columns, [f"t{i + 1}*" for i in range(len(self.t0))])
        kind = "Stratified" if len(self._plan.strata) > 1 else "Ordinary nonparametric"
        return (
            f"{kind} bootstrap, R = {len(self.t)}\n{table.to_string(float_format='{:.7g}'.format)}"
        )


def boot(
    data: Any,
    statistic: inputs.Statistic,
    R: int,
    strata: Data | None = None,
    simple: bool = False,
    *,
    vectorized: bool = False,
    n_jobs: int | None = None,
    rng: RNG | None = None,
    **arguments: Any,
) -> Boot:
    """R replicates of `statistic(data, index, **arguments)`, on the resamples that R draws.

    `vectorized` and `n_jobs` are those of `pyport.bt`. Unless `simple`, all R x n indices are
    drawn first, as in R, and may take up to 2 GiB.
    """
    refuse_unsupported("boot", arguments, _UNSUPPORTED)
    inputs.function("statistic", statistic)
    data, rng = inputs.resampled("data", data), chosen(rng)
    n = data.shape[0]
    groups = [np.arange(n)]
    if strata is not None:
        codes = factor(checks.labels("strata", strata, n, "data")).codes
        groups = np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()[:-1])
    plan, start = Plan(n, whole("R", R, 1), groups, bool(simple)), copy.deepcopy(rng)
    evaluator = Evaluator("statistic", functools.partial(statistic, **arguments), data, vectorized)
    t0, t = replicate(evaluator, plan.R, plan.drawer(rng), rng, n_jobs)
    # R flattens a matrix of values column by column.
    t0, t = t0.ravel("F"), t.reshape(plan.R, -1, order="F")
    return Boot(t0, t, evaluator, plan, start, rng.stream.position - start.stream.position)
