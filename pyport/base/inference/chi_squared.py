"""R's `chisq.test`."""

import math
import sys
import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from pyport.base.inference.contingency import as_counts, cross_table
from pyport.base.inference.random_tables import (
    MOST_COUNTED,
    monte_carlo_p_value,
    simulate_tables,
    simulated_method,
    sums_in_order,
)
from pyport.base.inference.result import HTest
from pyport.base.inference.samples import name_of
from pyport.base.random.rng import RNG
from pyport.base.random.samples import sample_int
from pyport.base.vectors import NA
from pyport.semantics.long_double.sums import total
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.arrays import as_finite_vector
from pyport.validation.frames import framed, labelled_like, labelled_matrix
from pyport.validation.labels import by_key, check_same_order
from pyport.validation.scalars import as_flag, as_integer

# A simulated statistic that falls short only by rounding counts as equal.
_ALMOST_ONE = 1 - 64 * sys.float_info.epsilon
_LEAST_EXPECTED = 5
_DRAWS_AT_ONCE = 2**20


class _Fit(NamedTuple):
    method: str
    expected: Floats
    variance: Floats
    statistic: float
    df: float
    simulated: Floats | None = None


def chisq_test(
    x: Data,
    y: Data | None = None,
    correct: bool = True,
    p: Data | None = None,
    rescale_p: bool = False,
    simulate_p_value: bool = False,
    B: int = 2000,
    *,
    rng: RNG | None = None,
) -> HTest:
    """Run Pearson's test of independence or of given probabilities, as R's `chisq.test` does.

    Parameters
    ----------
    x : array_like
        A table of counts, a vector of counts, or with `y` a vector of categories.
    y : array_like, optional
        The categories to cross with those of `x`. Incomplete pairs are dropped.
    correct : bool
        Whether a 2 by 2 table gets Yates' continuity correction. A simulated test never does.
    p : array_like, optional
        The probabilities for a vector of counts, by position, or in a dict by the counts' labels.
        By default they are equal.
    rescale_p : bool
        Whether to scale `p` to a sum of 1.
    simulate_p_value : bool
        Whether to find the p-value from `B` random tables, with R's draws.
    B : int
    rng : RNG, optional
        The stream to draw from, if not the default one.

    Returns
    -------
    HTest
        It also has `observed`, `expected`, `residuals` and `stdres`, labelled as the counts are.

    Notes
    -----
    R ignores `y` and `p` beside a table, and simulates from counts that are not whole. All three
    are refused here.

    Examples
    --------
    >>> result = base.chisq_test([[12, 5], [7, 9]])
    >>> round(result.statistic, 4), result.parameter, round(result.p_value, 4)
    (1.456, 1.0, 0.2276)
    """
    data_name = name_of(x=x, y=y)
    replicates = as_integer("B", B, 1) if as_flag("simulate_p_value", simulate_p_value) else 0
    x = framed(x) if y is None else cross_table(x, y, drops_unused=True)
    counts = as_counts(x)
    if counts.ndim == 2 and 1 in counts.shape:
        x = counts = counts.ravel()
    if not counts.any():
        raise ValueError("x must have a count above 0.")
    if replicates and (counts % 1).any():
        raise ValueError("x must have whole counts for a simulated p-value.")
    if counts.ndim == 2 and p is not None:
        raise ValueError("p is only for a vector of counts, not for a table or two vectors.")

    # An empty row or a probability of 0 gives NaN, as in R.
    with np.errstate(divide="ignore", invalid="ignore"):
        if counts.ndim == 2:
            fit = _independence(counts, as_flag("correct", correct), replicates, rng)
        else:
            labels = pd.Series(x).index
            check_same_order("p", p, labels, "count")
            p = by_key("p", p, labels, "count")
            probabilities = _as_probabilities(p, counts.size, as_flag("rescale_p", rescale_p))
            fit = _goodness_of_fit(counts, probabilities, replicates, rng)
        residuals = (counts - fit.expected) / np.sqrt(fit.expected)
        stdres = (counts - fit.expected) / np.sqrt(fit.variance)

    if fit.simulated is None:
        method, df, p_value = fit.method, fit.df, special.chdtrc(fit.df, fit.statistic)
        if (fit.expected < _LEAST_EXPECTED).any():
            message = "The chi-squared approximation may be poor, as an expected count is below 5."
            warnings.warn(message, stacklevel=2)
    else:
        method, df = simulated_method(fit.method, replicates), NA
        p_value = monte_carlo_p_value(fit.simulated >= _ALMOST_ONE * fit.statistic)
    return HTest.of(
        statistic={"X-squared": fit.statistic},
        parameter={"df": df},
        p_value=math.nan if math.isnan(fit.statistic) else p_value,
        method=method,
        data_name=data_name,
        observed=_labelled(x, counts.copy()),
        expected=_labelled(x, fit.expected),
        residuals=_labelled(x, residuals),
        stdres=_labelled(x, stdres),
    )


def _labelled(x: Any, cells: Floats) -> Any:
    if isinstance(x, pd.DataFrame):
        return labelled_matrix(cells, x.index, x.columns)
    return labelled_like(x, cells)


def _independence(counts: Floats, correct: bool, replicates: int, rng: RNG | None) -> _Fit:
    method = "Pearson's Chi-squared test"
    n = total(counts.ravel("F"))
    rows, columns = total(counts), total(counts.T)
    expected = np.outer(rows, columns) / n
    variance = np.outer(rows, columns) * (n - rows)[:, np.newaxis] * (n - columns) / n**3
    df = (len(rows) - 1) * (len(columns) - 1)
    flat = expected.ravel("F")
    deviations = np.abs(counts.ravel("F") - flat)

    def statistics(tables: Ints) -> Floats:
        return sums_in_order((tables - flat) ** 2 / flat)

    if replicates and expected.all():
        margins = rows.astype(np.int64), columns.astype(np.int64)
        simulated = simulate_tables(*margins, replicates, statistics, rng)
        statistic = total(-np.sort(-(deviations**2) / flat))
        return _Fit(method, expected, variance, statistic, df, simulated)
    if replicates:
        warnings.warn("A table with an empty row or column cannot be simulated.", stacklevel=3)
    yates = min(0.5, deviations.min()) if correct and df == 1 else 0
    if yates > 0:
        method += " with Yates' continuity correction"
    return _Fit(method, expected, variance, total((deviations - yates) ** 2 / flat), df)


def _as_probabilities(p: Data | None, size: int, rescale: bool) -> Floats:
    if size < 2:
        raise ValueError("x must have at least 2 counts.")
    if p is None:
        return np.full(size, 1 / size)
    probabilities = as_finite_vector("p", p)
    if len(probabilities) != size:
        raise ValueError(f"p must have {size} values, as x has, not {len(probabilities)}.")
    if (probabilities < 0).any() or not probabilities.any():
        raise ValueError("p must have a value above 0, and none below.")
    whole = float(total(probabilities))
    if abs(whole - 1) <= math.sqrt(sys.float_info.epsilon):
        return probabilities
    if not rescale:
        raise ValueError(f"p must add up to 1, not {whole}, unless rescale_p is True.")
    return probabilities / whole


def _goodness_of_fit(counts: Floats, p: Floats, replicates: int, rng: RNG | None) -> _Fit:
    n = total(counts)
    expected = n * p
    statistic = total((counts - expected) ** 2 / expected)
    method = "Chi-squared test for given probabilities"
    fit = _Fit(method, expected, expected * (1 - p), statistic, len(p) - 1.0)
    if not replicates:
        return fit
    n = as_integer("The sum of x", n, 1, MOST_COUNTED, "for a simulated p-value")
    at_once = max(_DRAWS_AT_ONCE // max(n, len(p)), 1)
    simulated = []
    for done in range(0, replicates, at_once):
        size = min(at_once, replicates - done)
        draws = sample_int(len(p), size * n, True, p, rng=rng).reshape(size, n) - 1
        cells = draws + len(p) * np.arange(size)[:, np.newaxis]
        tables = np.bincount(cells.ravel(), minlength=size * len(p)).reshape(size, -1)
        simulated.append(total((tables - expected) ** 2 / expected))
    return fit._replace(simulated=np.concatenate(simulated))
