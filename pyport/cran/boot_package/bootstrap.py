"""`boot::boot`: the ordinary and the parametric bootstrap, and permutations."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from pyport.base import mean, sd
from pyport.base.random.rng import RNG, resolve_rng
from pyport.cran.boot_package.parametric import simulated_statistic
from pyport.cran.boot_package.plan import Plan, Sim, split_by_stratum
from pyport.engines.resampling.named import Name, NamedStatistic
from pyport.engines.resampling.replicates import replicate
from pyport.engines.resampling.statistic import Evaluator, Statistic
from pyport.engines.results import bootstrap_table
from pyport.semantics.printing import format_table
from pyport.semantics.types import Data, Floats, StatisticFunction
from pyport.validation.options import refuse_unsupported
from pyport.validation.resampled import as_resampled
from pyport.validation.scalars import as_integer, check_choice

# A number for each element of the statistic, with its labels if it has any.
Elements: TypeAlias = "Floats | pd.Series[float]"

_UNSUPPORTED = {
    "stype": "i", "L": None, "m": 0, "weights": None, "parallel": "no", "ncpus": 1, "cl": None,
}  # fmt: skip
_UNSUPPORTED_SIMS = ("balanced", "antithetic")


@dataclass(frozen=True, eq=False, repr=False)
class Boot:
    """The result of `boot`.

    Attributes
    ----------
    t0 : ndarray or Series of shape (k,)
        The statistic on the data as given, with its labels if it has any. A matrix is taken
        column by column.
    t : ndarray of shape (R, k)
        The statistic on each resample.
    R : int
        The number of replicates.
    sim : str
        The kind of simulation.
    bias, stderr : ndarray or Series of shape (k,)
        The estimates that R prints, which leave out missing replicates.

    Examples
    --------
    >>> b = cran.boot(np.arange(9.0), lambda x, i: x[i].mean(), 200, rng=base.RNG(1))
    >>> b.t0, b.t.shape
    (array([4.]), (200, 1))
    """

    t0: Elements
    t: Floats
    R: int
    sim: str
    _statistic: Evaluator
    _plan: Plan
    # The stream before the resamples, from which they can be drawn again, and the draws taken.
    _start: RNG
    _draws: int

    @property
    def bias(self) -> Elements:
        """The mean of the replicates, less `t0`."""
        return self._of_each_element(mean) - np.asarray(self.t0)

    @property
    def stderr(self) -> Elements:
        """The standard deviation of the replicates."""
        return self._of_each_element(sd)

    def _of_each_element(self, summary: Callable[[Floats], float]) -> Elements:
        values = np.array([summary(column[~np.isnan(column)]) for column in self.t.T])
        labelled: Elements = self._statistic.layout.flattened().labelled(values)
        return labelled

    def __repr__(self) -> str:
        table = bootstrap_table(self.t0, self.bias, self.stderr)
        table = table.rename(columns={"stderr": "std. error"})
        if not isinstance(self.t0, pd.Series):
            table.index = pd.Index([f"t{i + 1}*" for i in range(len(table))])
        return f"{_title(self._plan)}, R = {self.R}\n{format_table(table)}"


def _title(plan: Plan) -> str:
    is_stratified = len(plan.strata) > 1
    if plan.sim is Sim.PARAMETRIC:
        return "Parametric bootstrap"
    if plan.sim is Sim.PERMUTATION:
        return "Permutations within strata" if is_stratified else "Permutations"
    return "Stratified bootstrap" if is_stratified else "Ordinary nonparametric bootstrap"


def check_boot(name: str, value: object) -> None:
    if not isinstance(value, Boot):
        raise TypeError(f"{name} must be a result of pyport.cran.boot, not {value!r}.")


def boot(
    data: Data | object,
    statistic: StatisticFunction | Name,
    R: int,
    strata: Data | None = None,
    simple: bool = False,
    *,
    sim: Literal["ordinary", "permutation", "parametric"] = "ordinary",
    ran_gen: Callable[..., object] | None = None,
    mle: object = None,
    vectorized: bool = False,
    n_jobs: int | None = None,
    rng: RNG | None = None,
    **arguments: object,
) -> Boot:
    """Replicate a statistic on resampled, permuted or simulated data, as R's `boot::boot` does.

    Parameters
    ----------
    data : DataFrame or array_like of n rows
        The data. A parametric bootstrap takes any object that `ran_gen` and `statistic` do.
    statistic : callable or {"mean", "median", "sd", "var", "cor", "quantile"}
        `statistic(data, index)` returns a number, or several, for the rows at the 0-based
        positions `index`. In a parametric bootstrap it is called as `statistic(data)`. In an
        ordinary one, a name stands for that function of `pyport.base`, and is much faster. It
        needs data of one column, or of two for "cor", and "quantile" needs `probs=`.
    R : int
        The number of replicates.
    strata : array_like of shape (n,), optional
        Rows are resampled or permuted within these. A parametric bootstrap ignores them.
    simple : bool, default False
        Whether an ordinary bootstrap draws each resample as it is needed, which gives other
        numbers. Otherwise all R × n positions are drawn first, and may take up to 2 GiB.
    sim : {"ordinary", "permutation", "parametric"}, default "ordinary"
        Whether to draw rows with replacement, to shuffle them, or to call `ran_gen`.
    ran_gen : callable, optional
        `ran_gen(data, mle)` returns simulated data. It gets R's numbers by drawing with
        `pyport.base`. The default returns the data as it is.
    mle : object, optional
        The parameters to simulate from.
    vectorized : bool, default False
        Whether `statistic` takes a matrix `index` with a resample in each row, and returns a
        value or a row for each.
    n_jobs : int, optional
        How many joblib workers run `statistic`. Whatever draws random numbers runs here instead.
    rng : RNG, optional
        The stream to draw resamples from, in place of the default one. It is not passed on to
        `ran_gen` or `statistic`, so a parametric bootstrap does not take it.
    **arguments
        Passed to `statistic`. As in R they are matched first, so `formula=` suits
        `statistic(formula, data, indices)`.

    Returns
    -------
    Boot
        The statistic in `.t0` and its replicates in `.t`, with `.bias` and `.stderr`.

    Notes
    -----
    The elements of a Series, a data frame or a dict are matched by label. R's `stype`, `weights`,
    `m`, `L` and `parallel`, and its balanced and antithetic simulations, are refused.

    Examples
    --------
    >>> def mean_of(column, data, indices):
    ...     return data[column].iloc[indices].mean()
    >>> base.set_seed(1)
    >>> cran.boot(datasets.portfolio(), mean_of, 1000, column="X")
    Ordinary nonparametric bootstrap, R = 1000
           original        bias  std. error
    t1* -0.07713211 0.001150284   0.1065657
    """
    refuse_unsupported("boot", arguments, _UNSUPPORTED)
    kind = _as_sim(sim)
    R = as_integer("R", R, 1)
    evaluator: Evaluator
    if isinstance(statistic, str):
        _refuse_with(kind, ran_gen=ran_gen)
        evaluator = _named(statistic, data, kind, arguments)
    elif kind is Sim.PARAMETRIC:
        _refuse_with(kind, vectorized=vectorized, rng=rng)
        evaluator = simulated_statistic(data, statistic, ran_gen, mle, arguments)
        strata = None
    else:
        _refuse_with(kind, ran_gen=ran_gen)
        rows = as_resampled("data", data)
        evaluator = Statistic("statistic", statistic, rows, vectorized, arguments)
    is_simple = bool(simple) and kind is Sim.ORDINARY
    plan = Plan(evaluator.n, R, split_by_stratum(strata, evaluator.n), kind, is_simple)

    rng = resolve_rng(rng)
    with rng.lock:
        start = copy.copy(rng)
        draw = plan.drawer(rng)
    original, replicates = replicate(evaluator, R, draw, rng, n_jobs)
    draws = rng.stream.position - start.stream.position

    # R flattens a matrix of values column by column.
    t0 = evaluator.layout.flattened().labelled(original.ravel("F"))
    t = replicates.reshape(R, -1, order="F")
    return Boot(t0, t, R, kind.value, evaluator, plan, start, draws)


def _named(name: str, data: Any, sim: Sim, arguments: dict[str, Any]) -> Evaluator:
    if sim is not Sim.ORDINARY:
        raise ValueError(f"statistic must be a function when sim is {sim.value!r}, not {name!r}.")
    for each in arguments:
        if each != "probs":
            raise ValueError(f"{each} must be left out, since statistic={name!r} would not use it.")
    return NamedStatistic("statistic", name, as_resampled("data", data), arguments.get("probs"))


def _as_sim(sim: str) -> Sim:
    if sim in _UNSUPPORTED_SIMS:
        raise NotImplementedError(f"boot does not support R's option sim={sim!r}.")
    check_choice("sim", sim, [each.value for each in Sim])
    return Sim(sim)


def _refuse_with(sim: Sim, **unused: object) -> None:
    for name, value in unused.items():
        if value:
            raise ValueError(f"{name} must be left out, since sim={sim.value!r} would not use it.")
