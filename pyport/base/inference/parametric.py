"""The tests of means and of variances in normal samples."""

import math
import sys
from typing import NamedTuple

import numpy as np
from scipy import special

from pyport.base.inference.result import HTest
from pyport.base.inference.samples import (
    Samples,
    as_alternative,
    as_conf_level,
    complete_pairs,
    drop_na,
    read_samples,
    t_p_value,
    tail_areas,
    tail_p_value,
)
from pyport.base.models.design import Table
from pyport.base.models.fits import Fit
from pyport.base.models.frame import Column
from pyport.semantics.long_double.sums import average, covariance
from pyport.semantics.types import Data, Floats
from pyport.validation.scalars import as_flag, as_number

# A standard error that is a smaller share of the mean than this is only rounding.
_ROUNDING = 10 * sys.float_info.epsilon


class _Comparison(NamedTuple):
    """What a t-test estimates: `value` is a mean or a difference of two, and R calls it `name`."""

    method: str
    name: str
    value: float
    means: dict[str, float]
    stderr: float
    df: float


def t_test(
    x: Data | str,
    y: Data | Table | None = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    data: Table | None = None,
    subset: Column = None,
) -> HTest:
    """Test a mean or a difference of means, as R's `t.test` does.

    Parameters
    ----------
    x, y : array_like
        One sample or two, from which missing values are dropped. Or else a formula, `"y ~ g"` or
        `"y ~ 1"`, and its data.
    alternative : {"two.sided", "less", "greater"}
    mu : float
        The mean, or the difference, under the null hypothesis.
    paired : bool
        Whether to test the differences `x - y`.
    var_equal : bool
        Whether to pool the variances. The default is Welch's test, unlike SciPy's.
    conf_level : float
    data, subset : optional
        The data of a formula, and the rows to use, as for `lm`.

    Returns
    -------
    HTest

    Examples
    --------
    >>> from pyport import base
    >>> round(base.t_test([1, 2, 4], [3, 9, 20]).p_value, 4)
    0.2337
    """
    alternative = as_alternative(alternative)
    mu = as_number("mu", mu)
    conf_level = as_conf_level(conf_level)
    paired = as_flag("paired", paired)
    var_equal = as_flag("var_equal", var_equal)
    if paired and isinstance(x, str):
        raise ValueError("paired must be False with a formula; give the two samples as x and y.")
    samples = read_samples(x, y, data, subset, keeps_na=True)
    with np.errstate(all="ignore"):
        found = _compare(samples, paired, var_equal)
        if found.stderr < _ROUNDING * max(map(abs, found.means.values())):
            raise ValueError("The data must vary, but they are essentially constant.")
        t = (found.value - mu) / found.stderr
        below, above = tail_areas(alternative, conf_level)
        # An interval has one end, or two that are equally far from t.
        reach = -special.stdtrit(found.df, max(below, above))
        low = mu + (t - reach if below else -math.inf) * found.stderr
        high = mu + (t + reach if above else math.inf) * found.stderr
    return HTest.of(
        statistic={"t": t},
        parameter={"df": float(found.df)},
        p_value=t_p_value(alternative, t, found.df),
        conf_int=[low, high],
        conf_level=conf_level,
        estimate=found.means,
        null_value={found.name: mu},
        stderr=float(found.stderr),
        alternative=alternative,
        method=found.method,
        data_name=samples.data_name,
    )


def _compare(samples: Samples, paired: bool, var_equal: bool) -> _Comparison:
    if paired:
        x, y = complete_pairs(samples.x, samples.y)
        return _one_mean(x - y, "Paired t-test", "mean difference", "mean difference")
    if samples.y is None:
        return _one_mean(drop_na(samples.x), "One Sample t-test", "mean", "mean of x")
    x, y = drop_na(samples.x), drop_na(samples.y)
    name = "difference in means"
    labels = ["mean of x", "mean of y"]
    if samples.groups:
        name += " between group " + " and group ".join(samples.groups)
        labels = [f"mean in group {group}" for group in samples.groups]
    mean_x, mean_y = average(x), average(y)
    means: dict[str, float] = dict(zip(labels, [mean_x, mean_y], strict=True))
    stderr, df = _pooled_error(x, y) if var_equal else _welch_error(x, y)
    # The pooled test's name starts with a space in R.
    method = " Two Sample t-test" if var_equal else "Welch Two Sample t-test"
    return _Comparison(method, name, mean_x - mean_y, means, stderr, df)


def _one_mean(x: Floats, method: str, name: str, label: str) -> _Comparison:
    _check_sizes(2, x=x)
    centre = average(x)
    stderr = np.sqrt(covariance(x, x) / len(x))
    return _Comparison(method, name, centre, {label: centre}, stderr, len(x) - 1)


def _pooled_error(x: Floats, y: Floats) -> tuple[float, float]:
    """Return the standard error of the difference, and its degrees of freedom."""
    _check_sizes(1, x=x, y=y)
    df = len(x) + len(y) - 2
    if not df:
        raise ValueError("x and y must have at least 3 values between them, not 2.")
    squares = sum((len(each) - 1) * covariance(each, each) for each in (x, y) if len(each) > 1)
    return np.sqrt(squares / df * (1 / len(x) + 1 / len(y))), df


def _welch_error(x: Floats, y: Floats) -> tuple[float, float]:
    """Return the standard error of the difference, and Satterthwaite's degrees of freedom."""
    _check_sizes(2, x=x, y=y)
    of_x, of_y = covariance(x, x) / len(x), covariance(y, y) / len(y)
    total = of_x + of_y
    df = 1 / ((of_x / total) ** 2 / (len(x) - 1) + (of_y / total) ** 2 / (len(y) - 1))
    return np.sqrt(total), df


def _check_sizes(least: int, **samples: Floats) -> None:
    for name, sample in samples.items():
        if len(sample) < least:
            raise ValueError(f"{name} must have {least} or more usable values, not {len(sample)}.")


def var_test(
    x: Data | str,
    y: Data | Table | None = None,
    ratio: float = 1,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    *,
    data: Table | None = None,
    subset: Column = None,
) -> HTest:
    """Compare two variances by the F test, as R's `var.test` does.

    Parameters
    ----------
    x, y : array_like
        Two samples, from which missing and infinite values are dropped. Or else the formula
        `"y ~ g"` and its data.
    ratio : float
        The ratio of the variances under the null hypothesis.
    alternative : {"two.sided", "less", "greater"}
    conf_level : float
    data, subset : optional
        The data of a formula, and the rows to use, as for `lm`.

    Returns
    -------
    HTest

    Notes
    -----
    R also takes two `lm` fits, which are refused here. Past 400,000 degrees of freedom R's
    interval rests on an approximation that is too narrow, and this one does not.

    Examples
    --------
    >>> from pyport import base
    >>> round(base.var_test([1, 2, 4], [3, 9, 20]).p_value, 4)
    0.0609
    """
    if isinstance(x, Fit):
        raise ValueError("x and y must be samples, since a test of two fits is not supported.")
    ratio = as_number("ratio", ratio)
    if ratio <= 0:
        raise ValueError(f"ratio must be positive, not {ratio:g}.")
    alternative = as_alternative(alternative)
    conf_level = as_conf_level(conf_level)
    samples = read_samples(x, y, data, subset)
    if samples.y is None:
        raise ValueError("y must be given, or a formula of two groups, to compare two variances.")
    first, second = (sample[np.isfinite(sample)] for sample in (samples.x, samples.y))
    _check_sizes(2, x=first, y=second)
    df_x, df_y = len(first) - 1, len(second) - 1
    below, above = tail_areas(alternative, conf_level)
    with np.errstate(all="ignore"):
        estimate = float(covariance(first, first) / covariance(second, second))
        low = estimate / special.fdtri(df_x, df_y, 1 - below) if below else 0
        high = estimate / special.fdtri(df_x, df_y, above) if above else np.inf
    # SciPy 1.14 has NaN for an infinite F.
    lower_tail = 1.0 if estimate == np.inf else special.fdtr(df_x, df_y, estimate / ratio)
    return HTest.of(
        statistic={"F": estimate / ratio},
        parameter={"num df": df_x, "denom df": df_y},
        # R subtracts too, so that a p-value below 1e-16 is 0.
        p_value=tail_p_value(alternative, lower_tail, 1 - lower_tail),
        conf_int=[low, high],
        conf_level=conf_level,
        estimate={"ratio of variances": estimate},
        null_value={"ratio of variances": ratio},
        alternative=alternative,
        method="F test to compare two variances",
        data_name=samples.data_name,
    )
