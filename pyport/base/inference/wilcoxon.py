"""R's `wilcox.test`."""

import math
import warnings
from typing import Any

import numpy as np

from pyport.base.inference.rank_intervals import Inversion
from pyport.base.inference.rank_statistics import RankSum, SignedRank
from pyport.base.inference.result import HTest
from pyport.base.inference.samples import (
    as_alternative,
    as_conf_level,
    complete_pairs,
    nonmissing,
    read_samples,
    tail_p_value,
    z_p_value,
)
from pyport.base.models.design import Table
from pyport.base.models.frame import Column
from pyport.semantics.types import Data, Floats
from pyport.validation.scalars import as_flag, as_integer, as_number

_EXACT_BELOW = 50


def wilcox_test(
    x: Data | str,
    y: Data | Table | None = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    exact: bool | None = None,
    correct: bool = True,
    conf_int: bool = False,
    conf_level: float = 0.95,
    tol_root: float = 1e-4,
    digits_rank: float = math.inf,
    *,
    data: Table | None = None,
    subset: Column = None,
) -> HTest:
    """Run Wilcoxon's signed rank test or rank sum (Mann-Whitney) test, as R's `wilcox.test` does.

    Parameters
    ----------
    x, y : array_like
        One sample or two, whose missing values are dropped. `x` may be the formula ``"y ~ g"`` or
        ``"y ~ 1"``.
    alternative : {"two.sided", "less", "greater"}
    mu : float
        The location, or the shift, under the null hypothesis.
    paired : bool
        Whether to test the differences of `x` and `y`.
    exact : bool, optional
        By default the test is exact for samples of fewer than 50. With ties, or with values equal
        to `mu`, it is never exact, and warns if it would have been.
    correct : bool
        Whether the normal approximation has a continuity correction.
    conf_int : bool
        Whether to add the Hodges-Lehmann estimate and its interval.
    conf_level : float
        If the sample is too small for this level, the result has the level that was reached.
    tol_root : float
        How closely an approximate interval and its estimate are found.
    digits_rank : int
        Values that agree to this many significant digits are ties.
    data : DataFrame, optional
        The variables of a formula.
    subset : array_like or str, optional
        The rows of `data` to use.

    Returns
    -------
    HTest

    Notes
    -----
    This follows R 4.5. ``exact=True`` takes at most 1,000 values in one sample, or 100,000 pairs
    from two.

    Examples
    --------
    >>> result = base.wilcox_test([1.1, 2.2, 3.3, 4.4], [0.5, 1.5, 0.7], conf_int=True,
    ...                           conf_level=0.8)
    >>> result.method, result.statistic, round(result.p_value, 4)
    ('Wilcoxon rank sum exact test', 11.0, 0.1143)
    """
    alternative = as_alternative(alternative)
    mu = as_number("mu", mu)
    paired = as_flag("paired", paired)
    correct = as_flag("correct", correct)
    if digits_rank != math.inf:
        digits_rank = as_integer("digits_rank", digits_rank, 1)
    if paired and isinstance(x, str):
        raise ValueError("paired cannot be used with a formula; give the two samples as x and y.")
    samples = read_samples(x, y, data, subset, keeps_na=True)

    statistic: SignedRank | RankSum
    if paired or samples.y is None:
        values = nonmissing("x", _differences(samples.x, samples.y) if paired else samples.x)
        # R leaves the values equal to mu out of the interval too, and adds mu back to the rest.
        shifted = values[values != mu] - mu
        score = SignedRank(shifted, digits_rank).score(0)
        statistic = SignedRank(shifted + mu, digits_rank)
        has_zeroes = len(shifted) < len(values)
        size = len(shifted)
        test, symbol, estimated = "signed rank", "V", "(pseudo)median"
    else:
        statistic = RankSum(nonmissing("x", samples.x), nonmissing("y", samples.y), digits_rank)
        score = statistic.score(mu)
        has_zeroes = False
        size = max(len(statistic.x), len(statistic.y))
        test, symbol, estimated = "rank sum", "W", "difference in location"

    exact = size < _EXACT_BELOW if exact is None else as_flag("exact", exact)
    if exact and (score.has_ties or has_zeroes):
        cause = "ties" if score.has_ties else "zeroes"
        warnings.warn(f"The test cannot be exact with {cause}, so is approximate.", stacklevel=2)
        exact = False
    if exact:
        cdf = statistic.cdf()
        # The distribution is symmetric.
        p_value = tail_p_value(alternative, cdf[int(score.value)], cdf[-1 - int(score.value)])
        method = f"Wilcoxon {test} exact test"
    else:
        p_value = z_p_value(alternative, score.z(alternative, correct))
        method = f"Wilcoxon {test} test" + (" with continuity correction" if correct else "")

    interval: dict[str, Any] = {}
    if as_flag("conf_int", conf_int):
        level = as_conf_level(conf_level)
        inversion = Inversion(
            statistic, alternative, level, correct, as_number("tol_root", tol_root)
        )
        location = inversion.exact(cdf) if exact else inversion.approximate()
        if location.level != level:
            warnings.warn(f"conf_level={level} cannot be reached with these data.", stacklevel=2)
        interval = {
            "conf_int": [location.lower, location.upper],
            "conf_level": float(location.level),
            "estimate": {"midrange" if location.is_midrange else estimated: location.estimate},
        }
    return HTest.of(
        statistic={symbol: float(score.value)},
        p_value=p_value,
        null_value={"location" if samples.y is None else "location shift": mu},
        alternative=alternative,
        method=method,
        data_name=samples.data_name,
        **interval,
    )


def _differences(x: Floats, y: Floats | None) -> Floats:
    first, second = complete_pairs(x, y)
    with np.errstate(invalid="ignore"):
        return first - second
