"""The tests of proportions: exact, and by chi-squared."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from pyport.base.inference.result import HTest
from pyport.base.inference.samples import (
    TailAreas,
    as_alternative,
    as_conf_level,
    as_sample,
    name_of,
    tail_areas,
    z_p_value,
)
from pyport.semantics.numbers import format_numbers
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_numeric, check_length
from pyport.validation.frames import framed
from pyport.validation.labels import check_same_order
from pyport.validation.scalars import as_flag, as_integer, as_number

# How far a count may be from a whole number.
_FUZZ = 1e-7
_LEAST_EXPECTED = 5


def binom_test(
    x: Data,
    n: int | None = None,
    p: float = 0.5,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
) -> HTest:
    """Test a probability of success exactly, as R's `binom.test` does.

    Parameters
    ----------
    x : int or array_like
        The number of successes, or the numbers of successes and of failures.
    n : int, optional
        The number of trials, which is not used if `x` has both numbers.
    p : float
        The probability under the null hypothesis.
    alternative : {"two.sided", "less", "greater"}
    conf_level : float
        The level of the interval of Clopper and Pearson (1934).

    Returns
    -------
    HTest

    Examples
    --------
    >>> from pyport import base
    >>> round(base.binom_test(7, 20).p_value, 4)
    0.2632
    """
    from scipy import stats

    counts = [_as_whole("x", count, 0) for count in as_sample("x", x).tolist()]
    if len(counts) != 2 and (len(counts) != 1 or n is None):
        raise ValueError("x must be the successes and the failures, or the successes with n given.")
    successes = counts[0]
    trials = _as_whole("n", sum(counts) if len(counts) == 2 else n, max(successes, 1))
    p = as_number("p", p)
    if not 0 <= p <= 1:
        raise ValueError(f"p must be from 0 to 1, not {p:g}.")
    alternative = as_alternative(alternative)
    conf_level = as_conf_level(conf_level)
    below, above = tail_areas(alternative, conf_level)
    failures = trials - successes
    low = special.betaincinv(successes, failures + 1, below) if successes else 0
    high = special.betainccinv(successes + 1, failures, above) if failures else 1
    return HTest.of(
        statistic={"number of successes": float(successes)},
        parameter={"number of trials": float(trials)},
        p_value=stats.binomtest(successes, trials, p, alternative.replace(".", "-")).pvalue,
        conf_int=[low, high],
        conf_level=conf_level,
        estimate={"probability of success": successes / trials},
        null_value={"probability of success": p},
        alternative=alternative,
        method="Exact binomial test",
        data_name=name_of(x=x, n=n),
    )


def _as_whole(name: str, value: Any, least: int) -> int:
    number = as_number(name, value)
    is_whole = abs(number - round(number)) <= _FUZZ
    return as_integer(name, round(number) if is_whole else number, least)


class _Groups(NamedTuple):
    """The complete groups, with their probabilities under the null hypothesis if it gives any."""

    successes: Floats
    trials: Floats
    null: Floats | None
    names: list[str]

    @property
    def shares(self) -> Floats:
        return self.successes / self.trials

    def named(self, numbers: Floats) -> dict[str, float]:
        return dict(zip(self.names, numbers, strict=True))


def prop_test(
    x: Data,
    n: Data | None = None,
    p: Data | None = None,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    correct: bool = True,
) -> HTest:
    """Test whether proportions are equal, or are as given, as R's `prop.test` does.

    Parameters
    ----------
    x : array_like
        The successes in each group. Without `n`, it is a table of successes and failures, with
        two columns or two entries.
    n : array_like, optional
        The trials in each group.
    p : array_like, optional
        The probabilities under the null hypothesis. For one group the default is 0.5.
    alternative : {"two.sided", "less", "greater"}
        It counts only for one proportion, or for the difference of two.
    conf_level : float
    correct : bool
        Whether to apply Yates' correction to one group or two.

    Returns
    -------
    HTest

    Examples
    --------
    >>> from pyport import base
    >>> round(base.prop_test([15, 25], [50, 50]).p_value, 4)
    0.0662
    """
    groups = _read_groups(x, n, p)
    count = len(groups.trials)
    alternative = as_alternative(alternative)
    conf_level = as_conf_level(conf_level)
    yates = 0.5 if as_flag("correct", correct) and count <= 2 else 0
    df = count - (groups.null is None)
    null = groups.successes.sum() / groups.trials.sum() if groups.null is None else groups.null
    expected = groups.trials * np.array([null, 1 - null]).reshape(2, -1)
    if (expected < _LEAST_EXPECTED).any():
        warnings.warn("The chi-squared approximation may be incorrect.", stacklevel=2)
    excess = groups.successes - expected[0]
    conf_int = None
    if df == 1:
        # The correction may not carry the counts past what is expected.
        yates = min(yates, _distance_from_null(groups))
        interval = _wilson_interval if count == 1 else _difference_interval
        conf_int = interval(groups, yates, tail_areas(alternative, conf_level))
    else:
        alternative = "two.sided"
    with np.errstate(all="ignore"):
        statistic = np.sum((np.abs(excess) - yates) ** 2 / expected)
    p_value = special.chdtrc(df, statistic)
    if alternative != "two.sided":
        z = np.sign(excess[0]) * np.sqrt(statistic)
        p_value = z_p_value(alternative, z)
    return HTest.of(
        statistic={"X-squared": statistic},
        parameter={"df": df},
        p_value=p_value,
        conf_int=conf_int,
        conf_level=None if conf_int is None else conf_level,
        estimate=groups.named(groups.shares),
        null_value=None if groups.null is None else groups.named(groups.null),
        alternative=alternative,
        method=f"{_title(groups)} {'with' if yates else 'without'} continuity correction",
        data_name=_data_name(x, n, groups.null),
    )


def _read_counts(x: Any, n: Any) -> tuple[Floats, Floats]:
    """Return the successes and the trials."""
    table = as_numeric("x", framed(x))
    if n is not None and table.ndim < 2:
        return as_sample("x", table), as_sample("n", n)
    table = np.atleast_2d(table)
    if table.shape[1:] != (2,):
        raise ValueError(
            "x must be a vector with n given, or a table of successes and failures, "
            f"not of shape {np.shape(x)}."
        )
    return table[:, 0], table.sum(axis=1)


def _read_groups(x: Any, n: Any, p: Any) -> _Groups:
    successes, trials = _read_counts(x, n)
    check_length("n", trials, len(successes), "x")
    if isinstance(x, pd.Series | pd.DataFrame):
        check_same_order("n", n, x.index, "group")
        check_same_order("p", p, x.index, "group")
    rows = np.flatnonzero(~np.isnan(successes) & ~np.isnan(trials))
    if not len(rows):
        raise ValueError("x and n must have a group that is not missing.")
    for row in rows:
        if not (0 <= successes[row] <= trials[row] and 0 < trials[row] < np.inf):
            raise ValueError(
                "n must be positive and x from 0 to n, "
                f"but row {row} has {successes[row]:g} out of {trials[row]:g}."
            )
    null = np.array([0.5]) if len(rows) == 1 else None
    if p is not None:
        given = as_sample("p", p)
        check_length("p", given, len(successes), "x")
        null = given[rows]
        is_valid = (null > 0) & (null < 1)
        if not is_valid.all():
            raise ValueError(f"p must be between 0 and 1, not {null[is_valid.argmin()]:g}.")
    names = ["p"] if len(rows) == 1 else [f"prop {row + 1}" for row in rows]
    return _Groups(successes[rows], trials[rows], null, names)


def _distance_from_null(groups: _Groups) -> float:
    """Return how far the successes are from those expected, for one degree of freedom."""
    if groups.null is not None:
        return float(np.abs(groups.successes - groups.trials * groups.null).item())
    first, second = groups.shares
    return float(abs(first - second) / np.sum(1 / groups.trials))


def _wilson_interval(groups: _Groups, yates: float, areas: TailAreas) -> list[float]:
    """Invert the score test, after Wilson (1927) and Newcombe (1998)."""
    [successes], [n] = groups.successes, groups.trials
    below, above = areas

    def lower_end(count: float, area: float) -> float:
        if count <= 0 or not area:
            return 0
        z = -special.ndtri(area)
        reach = z * np.sqrt(count * (n - count) / n + z * z / 4)
        return float(max((count + z * z / 2 - reach) / (n + z * z), 0))

    return [lower_end(successes - yates, below), 1 - lower_end(n - successes - yates, above)]


def _difference_interval(groups: _Groups, yates: float, areas: TailAreas) -> list[float]:
    first, second = groups.shares
    stderr = np.sqrt(np.sum(groups.shares * (1 - groups.shares) / groups.trials))
    correction = yates * np.sum(1 / groups.trials)
    below, above = (correction - special.ndtri(x) * stderr if x else np.inf for x in areas)
    return [max(first - second - below, -1), min(first - second + above, 1)]


def _title(groups: _Groups) -> str:
    count = len(groups.trials)
    if count == 1:
        return "1-sample proportions test"
    hypothesis = "equality of" if groups.null is None else "given"
    return f"{count}-sample test for {hypothesis} proportions"


def _data_name(x: Any, n: Any, null: Floats | None) -> str:
    counts = name_of(x=x) if n is None else f"{name_of(x=x)} out of {name_of(n=n)}"
    if null is None:
        return counts
    if len(null) == 1:
        return f"{counts}, null probability {format_numbers(null)[0]}"
    return f"{counts}, null probabilities p"
