"""R's `ks.test`."""

import dataclasses
import math
import sys
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np

from pyport.base.inference.kolmogorov_tails import limiting_tail, one_sample_tail, two_sample_tail
from pyport.base.inference.random_tables import monte_carlo_p_value, simulate_tables
from pyport.base.inference.result import HTest
from pyport.base.inference.samples import as_alternative, nonmissing, read_samples
from pyport.base.models.design import Table
from pyport.base.models.frame import Column
from pyport.base.random.rng import RNG
from pyport.semantics.long_double.sums import running_totals
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.arrays import as_floats
from pyport.validation.scalars import as_flag, as_integer

_EXACT_BELOW_VALUES = 100
_EXACT_BELOW_PAIRS = 10_000
_SYMBOLS = {"two.sided": "D", "greater": "D^+", "less": "D^-"}
_SIDES = {"greater": "above", "less": "below"}


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KSTest(HTest):
    """An `HTest` that also has `exact`, and the `response` and `groups` of a formula."""

    exact: bool
    response: str | None = None
    groups: tuple[str, ...] | None = None


class _Finding(NamedTuple):
    d: float
    p_value: float
    exact: bool
    is_simulated: bool = False


def ks_test(
    x: Data | str,
    y: Data | Table | str | Callable[..., Any] | None = None,
    *args: object,
    alternative: str = "two.sided",
    exact: bool | None = None,
    simulate_p_value: bool = False,
    B: int = 2000,
    data: Table | None = None,
    subset: Column = None,
    rng: RNG | None = None,
    **kwargs: object,
) -> KSTest:
    """Run the Kolmogorov-Smirnov test of one sample or two, as R's `ks.test` does.

    Parameters
    ----------
    x : array_like or str
        A sample, whose missing values are dropped, or the formula ``"y ~ g"`` or ``"y ~ 1"``.
    y : array_like, str or callable
        A second sample, or a continuous distribution function that takes an array. Of R's names
        it knows "pbeta", "pcauchy", "pchisq", "pexp", "pf", "pgamma", "plnorm", "plogis", "pnorm",
        "pt", "punif" and "pweibull", without `ncp`.
    *args, **kwargs
        The distribution's parameters, as in ``ks_test(x, "pnorm", mean=1, sd=2)``.
    alternative : {"two.sided", "less", "greater"}
        Where the distribution function of `x` lies. So "greater" means smaller values.
    exact : bool, optional
        By default the test is exact for one sample of fewer than 100 without ties, and for two
        whose sizes multiply to less than 10,000, with ties or without.
    simulate_p_value : bool
        Whether to find the p-value of two samples from `B` random splits, with R's draws.
    B : int
    data : DataFrame, optional
        The variables of a formula.
    subset : array_like or str, optional
        The rows of `data` to use.
    rng : RNG, optional
        The stream to draw from, if not the default one.

    Returns
    -------
    HTest
        It also has `exact`.

    Notes
    -----
    R finds some p-values as 1 less a probability, so those below about 1e-13 are rounding error
    there. Here they keep their digits. ``exact=True`` takes at most 100,000 values, and two samples
    whose sizes multiply to at most 100 million.

    Examples
    --------
    >>> result = base.ks_test([0.1, 0.4, 0.7, 1.9], "pexp", rate=2)
    >>> round(result.statistic, 4), result.exact
    (0.3007, True)
    """
    alternative = as_alternative(alternative)
    exact = None if exact is None else as_flag("exact", exact)
    replicates = as_integer("B", B, 1) if as_flag("simulate_p_value", simulate_p_value) else 0
    distribution = y if isinstance(y, str) or callable(y) else None
    samples = read_samples(x, y if distribution is None else None, data, subset)
    first = nonmissing("x", samples.x)
    if (distribution is None) == (samples.y is None):
        raise ValueError("ks_test needs either a second sample or a distribution function as y.")

    if samples.y is None:
        probabilities = _probabilities(distribution, np.sort(first), args, kwargs)
        has_ties = len(np.unique(first)) < len(first)
        finding = _one_sample(probabilities, has_ties, alternative, exact)
        kind, other = "one-sample", "the null hypothesis"
        name = samples.data_name if isinstance(x, str) else "x"
    else:
        if args or kwargs:
            raise TypeError(f"Two samples take no parameters, such as {[*kwargs, *args][0]!r}.")
        finding = _two_samples(
            first, nonmissing("y", samples.y), alternative, exact, replicates, rng
        )
        name, second_name = samples.groups or ("x", "y")
        kind, other = "two-sample", f"that of {second_name}"

    way = "Exact" if finding.exact else "Asymptotic"
    side = _SIDES.get(alternative)
    result = KSTest.of(
        statistic={_SYMBOLS[alternative]: finding.d},
        p_value=np.clip(finding.p_value, 0, 1),
        alternative=f"the CDF of {name} lies {side} {other}" if side else "two-sided",
        method=f"{'Monte-Carlo' if finding.is_simulated else way} {kind} Kolmogorov-Smirnov test",
        data_name=samples.data_name,
        exact=finding.exact,
        response=samples.data_name.partition(" by ")[0] if samples.groups else None,
        groups=samples.groups or None,
    )
    return cast(KSTest, result)


def _probabilities(cdf: Any, x: Floats, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Floats:
    # This loads SciPy's distributions, which takes most of a second.
    from pyport.base.inference.named_cdfs import named_cdf

    given = named_cdf(cdf, x, *args, **kwargs) if isinstance(cdf, str) else cdf(x, *args, **kwargs)
    probabilities = as_floats("The result of y", given)
    if probabilities.shape != x.shape or not ((probabilities >= 0) & (probabilities <= 1)).all():
        raise ValueError("y must give a probability for each value of x; check its parameters.")
    return probabilities


def _largest(alternative: str, above: Floats, below: Floats) -> float:
    sides = {"greater": [above], "less": [below], "two.sided": [above, below]}
    return float(np.max(sides[alternative])) + 0.0


def _one_sample(
    probabilities: Floats, has_ties: bool, alternative: str, exact: bool | None
) -> _Finding:
    n = len(probabilities)
    if has_ties:
        warnings.warn("x has ties, which a continuous distribution does not give.", stacklevel=3)
    if exact is None:
        exact = n < _EXACT_BELOW_VALUES and not has_ties
    below = probabilities - np.arange(n) / n
    d = _largest(alternative, 1 / n - below, below)
    is_two_sided = alternative == "two.sided"
    if exact:
        return _Finding(d, one_sample_tail(max(d, 0), n, is_two_sided), exact)
    return _Finding(d, limiting_tail(math.sqrt(n) * d, is_two_sided), exact)


def _two_samples(
    x: Floats, y: Floats, alternative: str, exact: bool | None, replicates: int, rng: RNG | None
) -> _Finding:
    m, n = len(x), len(y)
    if exact is None:
        exact = m * n < _EXACT_BELOW_PAIRS
    # A stable sort merges two sorted runs in one pass.
    pooled = np.append(np.sort(x), np.sort(y))
    order = pooled.argsort(kind="stable")
    pooled = pooled[order]
    ends_tie = np.append(pooled[1:] != pooled[:-1], True)
    gaps = running_totals(np.where(order < m, 1 / m, -1 / n))[ends_tie]
    d = _largest(alternative, gaps, -gaps)

    is_two_sided = alternative == "two.sided"
    if alternative == "less":
        m, n = n, m
    if replicates:
        ties = np.diff(np.flatnonzero(ends_tie), prepend=-1)
        p_value = _simulated_tail(d, m, n, ties, is_two_sided, replicates, rng)
        return _Finding(d, p_value, exact, is_simulated=True)
    if exact:
        return _Finding(d, two_sample_tail(d, m, n, ends_tie, is_two_sided), exact)
    if not ends_tie.all():
        warnings.warn("With ties, the asymptotic p-value is only approximate.", stacklevel=3)
    return _Finding(d, limiting_tail(math.sqrt(m * n / (m + n)) * d, is_two_sided), exact)


def _simulated_tail(
    d: float, m: int, n: int, ties: Ints, is_two_sided: bool, replicates: int, rng: RNG | None
) -> float:
    """A split is a table with a row for each distinct value and a column for each sample."""
    if d <= 0 or d > 1:
        # R draws nothing here.
        return monte_carlo_p_value(np.full(replicates, d <= 0))

    def largest_gaps(tables: Ints) -> Floats:
        first, second = np.hsplit(tables, 2)
        gaps = first.cumsum(axis=1) / m - second.cumsum(axis=1) / n
        largest: Floats = (np.abs(gaps) if is_two_sided else gaps).max(axis=1)
        return largest

    simulated = simulate_tables(ties, np.array([m, n]), replicates, largest_gaps, rng)
    return monte_carlo_p_value(simulated > d - math.sqrt(sys.float_info.epsilon))
