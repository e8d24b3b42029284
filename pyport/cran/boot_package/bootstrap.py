"""`boot::boot`: the ordinary nonparametric bootstrap, with strata."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import mean, sd
from pyport.base.random.rng import RNG, resolve_rng
from pyport.cran.boot_package.plan import Plan, split_by_stratum
from pyport.engines.resampling.replicates import replicate
from pyport.engines.resampling.statistic import Statistic
from pyport.validation.options import refuse_unsupported
from pyport.validation.resampled import as_resampled
from pyport.validation.scalars import as_integer
from pyport.validation.types import Data, Floats, StatisticFunction

_UNSUPPORTED = {
    "sim": "ordinary", "stype": "i", "L": None, "m": 0, "weights": None, "ran_gen": None,
    "mle": None, "parallel": "no", "ncpus": 1, "cl": None,
}  # fmt: skip


@dataclass(frozen=True, eq=False, repr=False)
class Boot:
    """The result of `boot`.

    Attributes
    ----------
    t0 : ndarray or Series
        The statistic on the data as given, with its labels if it has any.
    t : ndarray of shape (R, len(t0))
        The statistic on each resample.
    """

    t0: "Floats | pd.Series[float]"
    t: Floats
    _statistic: Statistic
    _plan: Plan
    # The stream before the resamples, from which `boot_ci` draws them again, and the draws taken.
    _start: RNG
    _draws: int

    def _of_each_element(self, summary: Callable[[Floats], Any]) -> Any:
        values = np.array([summary(column[~np.isnan(column)]) for column in self.t.T])
        return self._statistic.layout.flattened().labelled(values)

    @property
    def bias(self) -> "Floats | pd.Series[float]":
        """The bias as R prints it, without missing replicates."""
        return self._of_each_element(mean) - self.t0  # type: ignore[no-any-return]

    @property
    def stderr(self) -> "Floats | pd.Series[float]":
        """The standard error as R prints it, without missing replicates."""
        return self._of_each_element(sd)  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        table = pd.DataFrame({"original": self.t0, "bias": self.bias, "std. error": self.stderr})
        if not isinstance(self.t0, pd.Series):
            table.index = pd.Index([f"t{i + 1}*" for i in range(len(table))])
        kind = "Stratified" if len(self._plan.strata) > 1 else "Ordinary nonparametric"
        rows = table.to_string(float_format="{:.7g}".format)
        return f"{kind} bootstrap, R = {len(self.t)}\n{rows}"


def boot(
    data: Data,
    statistic: StatisticFunction,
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
    evaluator = Statistic("statistic", statistic, as_resampled("data", data), vectorized, arguments)
    n = evaluator.n
    plan = Plan(n, as_integer("R", R, 1), split_by_stratum(strata, n), bool(simple))
    rng = resolve_rng(rng)
    with rng.lock:
        start = copy.copy(rng)
        draw = plan.drawer(rng)
    original, replicates = replicate(evaluator, plan.R, draw, rng, n_jobs)
    # R flattens a matrix of values column by column.
    t0 = evaluator.layout.flattened().labelled(original.ravel("F"))
    t = replicates.reshape(plan.R, -1, order="F")
    return Boot(t0, t, evaluator, plan, start, rng.stream.position - start.stream.position)
