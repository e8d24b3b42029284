"""The tests of Pearson's, Kendall's and Spearman's correlations."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from pyport.base.association import Method
from pyport.base.covariances import cor
from pyport.base.inference.rank_distributions import (
    MAX_KENDALL,
    MAX_SPEARMAN,
    kendall_cdf,
    spearman_tails,
)
from pyport.base.inference.result import HTest
from pyport.base.inference.samples import (
    Samples,
    as_alternative,
    as_conf_level,
    complete_pairs,
    formula_frame,
    is_formula,
    read_samples,
    t_p_value,
    tail_areas,
    tail_p_value,
    z_p_value,
)
from pyport.base.models.design import Table
from pyport.base.models.formula import values
from pyport.base.models.frame import Column
from pyport.base.ordering import rank
from pyport.semantics.factors import codes_and_levels
from pyport.semantics.missing import NA
from pyport.semantics.types import Data, Floats
from pyport.validation.scalars import as_flag, match_choice

# From this many pairs on, Kendall's test is approximate by default.
_KENDALL_APPROXIMATE = 50


class _Options(NamedTuple):
    alternative: str
    exact: bool | None
    conf_level: float
    continuity: bool
    data_name: str


class _Outcome(NamedTuple):
    statistic: dict[str, float]
    p_value: float


def cor_test(
    x: Data | str,
    y: Data | Table | None = None,
    alternative: str = "two.sided",
    method: str = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    continuity: bool = False,
    *,
    data: Table | None = None,
    subset: Column = None,
) -> HTest:
    """Test whether two variables are correlated, as R's `cor.test` does.

    Parameters
    ----------
    x, y : array_like
        The variables, from which incomplete pairs are dropped. Or else the formula `"~ u + v"`
        and its data.
    alternative : {"two.sided", "less", "greater"}
    method : {"pearson", "kendall", "spearman"}
    exact : bool, optional
        Whether a test of ranks is exact, which it cannot be with ties. By default Kendall's is
        below 50 pairs. Spearman's is up to 9 pairs, and up to 1290 it uses the series of Best and
        Roberts (1975), Algorithm AS 89.
    conf_level : float
        The level of Pearson's interval, which needs 4 pairs.
    continuity : bool
        Whether an approximate test of ranks is corrected for continuity.
    data, subset : optional
        The data of a formula, and the rows to use, as for `lm`.

    Returns
    -------
    HTest

    Examples
    --------
    >>> from pyport import base
    >>> round(base.cor_test([1, 2, 3, 4], [1, 3, 2, 9], method="spearman").p_value, 4)
    0.3333
    """
    chosen = Method(match_choice("method", method, [each.value for each in Method]))
    samples = _read_variables(x, y, data, subset)
    options = _Options(
        as_alternative(alternative),
        None if exact is None else as_flag("exact", exact),
        as_conf_level(conf_level),
        as_flag("continuity", continuity),
        samples.data_name,
    )
    first, second = complete_pairs(samples.x, samples.y)
    least = 3 if chosen is Method.PEARSON else 2
    if len(first) < least:
        raise ValueError(f"x and y must have at least {least} complete pairs, not {len(first)}.")
    tests = {Method.PEARSON: _pearson, Method.KENDALL: _kendall, Method.SPEARMAN: _spearman}
    with np.errstate(all="ignore"):
        return tests[chosen](first, second, options)


def _read_variables(x: Any, y: Any, data: Table | None, subset: Column) -> Samples:
    if not is_formula(x, data, subset):
        return read_samples(x, y, data, subset)
    frame = formula_frame(x, y, data, subset)
    if frame.terms.has_response or len(frame.variables) != 2:
        raise ValueError(f"formula must be of the form '~ u + v', not {x!r}.")
    first, second = (values.numbers(each, name) for name, each in frame.variables.items())
    return Samples(first, second, " and ".join(frame.variables))


def _t_statistic(r: float, n: int) -> float:
    return float(np.sqrt(n - 2) * r / np.sqrt(1 - r * r))


def _pearson(x: Floats, y: Floats, options: _Options) -> HTest:
    n = len(x)
    r = float(cor(x, y))
    t = _t_statistic(r, n)
    conf_int = None
    if n > 3:
        # Fisher's transformation of r is nearly normal.
        below, above = special.ndtri(tail_areas(options.alternative, options.conf_level))
        reach = np.array([below, -above]) / np.sqrt(n - 3)
        conf_int = np.tanh(np.where(np.isinf(reach), reach, np.arctanh(r) + reach))
    p_value = t_p_value(options.alternative, t, n - 2)
    if np.isnan(r):
        # R's functions hand on NA as it is, where SciPy's make it NaN.
        p_value = r
        conf_int = None if conf_int is None else np.where(np.isnan(conf_int), r, conf_int)
    return HTest.of(
        statistic={"t": t},
        parameter={"df": n - 2},
        p_value=p_value,
        conf_int=conf_int,
        conf_level=None if conf_int is None else options.conf_level,
        estimate={"cor": r},
        null_value={"correlation": 0},
        alternative=options.alternative,
        method="Pearson's product-moment correlation",
        data_name=options.data_name,
    )


def _kendall(x: Floats, y: Floats, options: _Options) -> HTest:
    tau = float(cor(x, y, method="kendall"))
    wants_exact = len(x) < _KENDALL_APPROXIMATE if options.exact is None else options.exact
    if np.isnan(tau):
        outcome = _Outcome({"T": NA}, NA)
    elif wants_exact and _can_be_exact(x, y):
        outcome = _kendall_exact(tau, len(x), options.alternative)
    else:
        outcome = _kendall_normal(tau, x, y, options)
    return _rank_result("Kendall", "tau", tau, outcome, options)


def _kendall_exact(tau: float, n: int, alternative: str) -> _Outcome:
    if n > MAX_KENDALL:
        raise ValueError(f"Kendall's exact test must have at most {MAX_KENDALL} pairs, not {n}.")
    concordant = round((tau + 1) * n * (n - 1) / 4)
    lower = kendall_cdf(concordant, n)
    upper = 1 - kendall_cdf(concordant - 1, n)
    return _Outcome({"T": float(concordant)}, tail_p_value(alternative, lower, upper))


class _Ties(NamedTuple):
    """The numbers of ordered pairs and of ordered triples that are tied."""

    pairs: float
    triples: float

    @classmethod
    def of(cls, sizes: Floats) -> "_Ties":
        return cls(np.sum(sizes * (sizes - 1)), np.sum(sizes * (sizes - 1) * (sizes - 2)))


def _ties_in(x: Floats) -> _Ties:
    ordered = np.sort(x)
    repeats = ordered[1:][ordered[1:] == ordered[:-1]]
    # R counts the repeats with `table`, which merges numbers that share 15 digits.
    return _Ties.of(np.bincount(codes_and_levels(repeats).codes).astype(float) + 1)


def _kendall_normal(tau: float, x: Floats, y: Floats, options: _Options) -> _Outcome:
    """The score's variance under ties is from Kendall (1970), Rank Correlation Methods."""
    every = _Ties.of(np.array([float(len(x))]))
    of_x, of_y = _ties_in(x), _ties_in(y)
    untied_pairs = (every.pairs - of_x.pairs) * (every.pairs - of_y.pairs)
    untied_triples = (every.triples - of_x.triples) * (every.triples - of_y.triples)
    variance = untied_pairs / (2 * every.pairs) + untied_triples / (9 * every.triples)
    score = tau * np.sqrt(untied_pairs) / 2
    if options.continuity:
        score -= np.sign(score)
    z = score / np.sqrt(variance)
    return _Outcome({"z": z}, z_p_value(options.alternative, z))


def _spearman(x: Floats, y: Floats, options: _Options) -> HTest:
    n = len(x)
    rho = float(cor(rank(x), rank(y)))
    s = (n**3 - n) * (1 - rho) / 6
    if np.isnan(rho):
        p_value = NA
    elif options.exact is not False and _can_be_exact(x, y) and n <= MAX_SPEARMAN:
        # A small S is a large correlation.
        greater, less = spearman_tails(round(s), n)
        p_value = tail_p_value(options.alternative, less, greater)
    else:
        p_value = _spearman_by_t(s, n, options)
    return _rank_result("Spearman", "rho", rho, _Outcome({"S": s}, p_value), options)


def _spearman_by_t(s: float, n: int, options: _Options) -> float:
    expected = (n**3 - n) / 6
    t = _t_statistic(1 - s / (expected + options.continuity), n)
    if options.alternative != "two.sided":
        return t_p_value(options.alternative, t, n - 2)
    # The tail is on the side of rho itself, although the correction may carry t across 0.
    side = "less" if s > expected else "greater"
    return float(np.minimum(2 * t_p_value(side, t, n - 2), 1))


def _can_be_exact(x: Floats, y: Floats) -> bool:
    has_ties = any(len(np.unique(each)) < len(each) for each in (x, y))
    if has_ties:
        warnings.warn("The p-value cannot be exact, since there are ties.", stacklevel=4)
    return not has_ties


def _rank_result(author: str, name: str, r: float, outcome: _Outcome, options: _Options) -> HTest:
    return HTest.of(
        statistic=outcome.statistic,
        p_value=outcome.p_value,
        estimate={name: r},
        null_value={name: 0},
        alternative=options.alternative,
        method=f"{author}'s rank correlation {name}",
        data_name=options.data_name,
    )
