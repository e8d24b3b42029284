"""R's `fisher.test`."""

import math
import sys
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from pyport.base.inference.contingency import as_counts, cross_table
from pyport.base.inference.network import exact_p_value
from pyport.base.inference.random_tables import (
    log_factorials,
    monte_carlo_p_value,
    simulate_tables,
    simulated_method,
    sums_in_order,
)
from pyport.base.inference.result import HTest
from pyport.base.inference.samples import as_alternative, as_conf_level, name_of, tail_areas
from pyport.base.optimizers.roots import uniroot
from pyport.base.random.rng import RNG
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_flag, as_integer, as_number

_METHOD = "Fisher's Exact Test for Count Data"
_EPSILON = sys.float_info.epsilon
# Tables whose probabilities are within this ratio count as equally likely.
_TIE = 1 + 1e-7
_LARGEST_COUNT = 2**31 - 1
_LARGEST_MARGIN = 10**7


def fisher_test(
    x: Data,
    y: Data | None = None,
    workspace: int = 200_000,
    hybrid: bool = False,
    hybrid_pars: Data | None = None,
    control: Mapping[str, int] | None = None,
    or_: float = 1,
    alternative: str = "two.sided",
    conf_int: bool = True,
    conf_level: float = 0.95,
    simulate_p_value: bool = False,
    B: int = 2000,
    *,
    rng: RNG | None = None,
) -> HTest:
    """Run Fisher's exact test of independence, as R's `fisher.test` does.

    Parameters
    ----------
    x : array_like
        A table of counts, or with `y` a vector of categories. Fractions warn, and are rounded.
    y : array_like, optional
        The categories to cross with those of `x`. Incomplete pairs are dropped.
    workspace, control
        These size R's memory and change no answer, so they have no effect.
    hybrid, hybrid_pars
        R's hybrid approximation is not supported.
    or_ : float
        The odds ratio of a 2 by 2 table under the null hypothesis. It is R's `or`.
    alternative : {"two.sided", "less", "greater"}
        A larger table has only the two-sided test.
    conf_int : bool
        Whether to give an interval for the odds ratio of a 2 by 2 table.
    conf_level : float
    simulate_p_value : bool
        Whether to find the p-value of a larger table from `B` random ones, with R's draws.
    B : int
    rng : RNG, optional
        The stream to draw from, if not the default one.

    Returns
    -------
    HTest
        For a 2 by 2 table, `estimate` is the conditional maximum likelihood estimate of the odds
        ratio, which is not the ratio of cross products.

    Notes
    -----
    The estimate and the interval stop where R's root finder does. So they are R's, but have only
    about four right digits, and fewer far from 1.

    The exact test of a larger table follows at most 10 million partial tables at once, and 50
    million in all. Past that it refuses within seconds; use ``simulate_p_value=True``.

    Examples
    --------
    >>> result = base.fisher_test([[3, 1], [1, 3]], alternative="greater")
    >>> round(result.p_value, 4), round(result.estimate, 6)
    (0.2429, 6.408309)
    """
    given = {"hybrid": hybrid, "hybrid_pars": hybrid_pars}
    refuse_unsupported("fisher_test", given, {"hybrid": False, "hybrid_pars": None})
    alternative = as_alternative(alternative)
    is_simulated = as_flag("simulate_p_value", simulate_p_value)
    table = _as_table(x if y is None else cross_table(x, y, drops_unused=False))
    shared: dict[str, Any] = {"alternative": alternative, "data_name": name_of(x=x, y=y)}

    if table.shape != (2, 2):
        if alternative != "two.sided" or or_ != 1:
            raise ValueError("alternative and or_ are only for a 2 by 2 table.")
        if not is_simulated:
            return HTest.of(p_value=exact_p_value(table), method=_METHOD, **shared)
        replicates = as_integer("B", B, 1)
        p_value = _simulated_p_value(table, replicates, rng)
        return HTest.of(p_value=p_value, method=simulated_method(_METHOD, replicates), **shared)

    odds_ratio = math.inf if or_ == math.inf else as_number("or_", or_)
    if odds_ratio < 0:
        raise ValueError(f"or_ must be at least 0, not {or_}.")
    level = as_conf_level(conf_level)
    corner = _Corner(table)
    if as_flag("conf_int", conf_int):
        shared |= {
            "conf_int": corner.interval(*tail_areas(alternative, level)),
            "conf_level": level,
        }
    return HTest.of(
        p_value=corner.p_value(alternative, odds_ratio),
        estimate={"odds ratio": corner.estimate()},
        null_value={"odds ratio": odds_ratio},
        method=_METHOD,
        **shared,
    )


def _as_table(x: Any) -> Ints:
    if np.ndim(x) < 2:
        raise ValueError("y must be given unless x is a table.")
    counts = as_counts(x)
    if min(counts.shape) < 2:
        raise ValueError(f"x must have at least 2 rows and columns, not the shape {counts.shape}.")
    if counts.max() > _LARGEST_COUNT:
        raise ValueError(f"x must have counts of at most {_LARGEST_COUNT}, not {counts.max():g}.")
    whole = np.rint(counts)
    if (counts != whole).any() and not np.allclose(counts, whole, rtol=math.sqrt(_EPSILON)):
        warnings.warn("x has been rounded to whole counts.", stacklevel=3)
    return whole.astype(np.int64)


def _simulated_p_value(table: Ints, replicates: int, rng: RNG | None) -> float:
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        raise ValueError("x must have 2 rows and 2 columns with counts for a simulated p-value.")
    logs = log_factorials(int(table.sum()))

    def rarities(tables: Ints) -> Floats:
        return sums_in_order(logs[tables])

    simulated = simulate_tables(table.sum(axis=1), table.sum(axis=0), replicates, rarities, rng)
    return monte_carlo_p_value(simulated >= logs[table].sum() / (1 + 64 * _EPSILON))


class _Corner:
    """The first count of a 2 by 2 table, which given the margins is noncentral hypergeometric."""

    def __init__(self, table: Ints) -> None:
        (a, b), (c, d) = table.tolist()
        # Counts are measured from the observed one, which is at this place among them.
        self.place = min(a, d)
        if self.place + min(b, c) > _LARGEST_MARGIN:
            raise ValueError(f"x must have a row or a column of at most {_LARGEST_MARGIN} cases.")
        self.shifts = np.arange(-self.place, min(b, c) + 1.0)
        k = self.shifts[1:]
        log_ratios = np.log((b - k + 1) * (c - k + 1) / ((a + k) * (d + k)))
        below, above = np.split(log_ratios, [self.place])
        self.log_weights = np.concatenate([-below[::-1].cumsum()[::-1], [0], above.cumsum()])
        self.is_least = self.place == 0
        self.is_most = min(b, c) == 0

    def density(self, odds_ratio: float) -> Floats:
        if odds_ratio in (0, math.inf):
            certain = self.shifts[-1 if odds_ratio else 0]
            return np.where(self.shifts == certain, 1.0, 0.0)
        logs = self.log_weights + math.log(odds_ratio) * self.shifts
        weights: Floats = np.exp(logs - logs.max())
        return weights / float(weights.sum())

    def at_most(self, odds_ratio: float) -> float:
        return float(self.density(odds_ratio)[: self.place + 1].sum())

    def at_least(self, odds_ratio: float) -> float:
        return float(self.density(odds_ratio)[self.place :].sum())

    def p_value(self, alternative: str, odds_ratio: float) -> float:
        if alternative == "less":
            return min(self.at_most(odds_ratio), 1)
        if alternative == "greater":
            return min(self.at_least(odds_ratio), 1)
        density = self.density(odds_ratio)
        return min(float(density[density <= density[self.place] * _TIE].sum()), 1)

    def estimate(self) -> float:
        if self.is_least:
            return 0
        if self.is_most:
            return math.inf
        return _solve(lambda odds_ratio: float((self.shifts * self.density(odds_ratio)).sum()))

    def interval(self, area_below: float, area_above: float) -> list[float]:
        lower, upper = 0.0, math.inf
        if area_below and not self.is_least:
            lower = _solve(lambda odds_ratio: self.at_least(odds_ratio) - area_below)
        if area_above and not self.is_most:
            upper = _solve(lambda odds_ratio: area_above - self.at_most(odds_ratio))
        return [lower, upper]


def _solve(rising: Callable[[float], float]) -> float:
    """Find the odds ratio at which a function is 0. Above 1, R searches for its reciprocal."""
    if rising(1) >= 0:
        return uniroot(rising, (0, 1)).root
    return 1 / uniroot(lambda reciprocal: rising(1 / reciprocal), (_EPSILON, 1)).root
