"""The result of a test, such as `t.test`."""

import functools
from typing import Any

import numpy as np

from pyport.parity.adapters.adapter import (
    Adapter,
    Parts,
    as_model,
    doubles,
    has,
    pick,
    result_parts,
)
from pyport.parity.values.rvalue import NULL, RValue, fields
from pyport.parity.values.wrappers import Noted
from pyport.semantics.types import Floats

# For these, SciPy's statistic is what R calls the estimate.
_TESTED_ESTIMATES = {"cor", "rho", "tau", "odds ratio"}
_USUAL_LEVEL = 0.95


def _t_interval(estimate: float, usual: Floats, df: float, level: float) -> Floats:
    """Bring SciPy's interval to another level. Its own result cannot leave its process."""
    from scipy import stats

    is_bounded = ~np.isinf(usual)
    tails = np.array([1 - level, 1 - _USUAL_LEVEL]) / np.count_nonzero(is_bounded)
    reach, usual_reach = stats.t.isf(tails, df)
    return np.where(is_bounded, estimate + (usual - estimate) * reach / usual_reach, usual)


def _binomial_interval(k: int, n: int, alternative: str, level: float) -> Any:
    from scipy import stats

    return stats.binomtest(k, n, alternative=alternative).proportion_ci(level)


def _read_t_test(result: Any, parts: dict[str, Any]) -> Noted:
    usual = np.array(result.confidence_interval(_USUAL_LEVEL), float)
    # At this level the interval's finite ends are the estimate itself.
    ends = np.array(result.confidence_interval(0 if np.isfinite(usual).all() else 0.5))
    estimate = float(ends[np.isfinite(ends).argmax()])
    interval = functools.partial(_t_interval, estimate, usual, float(result.df))
    return as_model(parts | {"estimate": estimate}, interval=interval)


def _read_scipy(result: Any) -> Noted | None:
    """SciPy's results share no public base class."""
    if not hasattr(result, "pvalue"):
        return None
    parts = {"p.value": result.pvalue}
    if hasattr(result, "proportion_ci"):
        parts |= {"statistic": result.k, "parameter": result.n, "estimate": result.statistic}
        interval = functools.partial(_binomial_interval, result.k, result.n, result.alternative)
        return as_model(parts, interval=interval)
    # What `linregress` tests is its correlation.
    statistic = getattr(result, "statistic", getattr(result, "rvalue", None))
    if statistic is not None:
        parts["statistic"] = statistic
    degrees = getattr(result, "df", getattr(result, "dof", None))
    if degrees is not None:
        parts["parameter"] = np.asarray(degrees, float)
    if np.ndim(result.pvalue) or not hasattr(result, "confidence_interval"):
        return as_model(parts)
    if degrees is None:
        return as_model(parts, interval=result.confidence_interval)
    return _read_t_test(result, parts)


def _python_parts(r: RValue, python: RValue) -> Parts | None:
    parts = result_parts(r, python)
    if parts is None or python.notes.is_own:
        return parts
    own = fields(r)
    estimates = own.get("estimate", NULL).attribute("names")
    if _TESTED_ESTIMATES.intersection(estimates) and "statistic" in parts:
        parts["estimate"] = parts.pop("statistic")
    elif _is_defined_otherwise(own, parts.get("statistic", NULL)):
        del parts["statistic"]
    # Of two samples R gives each mean, and SciPy only their difference.
    if len(estimates) > 1:
        parts.pop("estimate", None)
    levels = own.get("conf.int", NULL).attribute("conf.level")
    if levels and python.notes.interval is not None:
        parts["conf.int"] = doubles(python.notes.interval(*levels))
    return parts


def _is_defined_otherwise(own: Parts, statistic: RValue) -> bool:
    if statistic.size != 1:
        return False
    # Fisher's test of a larger table has no statistic in R.
    if not own.get("statistic", NULL).size:
        return True
    # In a two-sided signed rank test, SciPy gives the smaller of the two sums of ranks.
    is_signed_rank = own["statistic"].attribute("names") == ["V"]
    is_two_sided = own.get("alternative", NULL).data == ["two.sided"]
    is_smaller = statistic.elements[0] < own["statistic"].elements[0]
    return is_signed_rank and is_two_sided and bool(is_smaller)


def _further(r: RValue) -> Parts:
    """`data.name` is the text of the call's arguments."""
    return {name: part for name, part in fields(r).items() if name != "data.name"}


HTEST = Adapter(
    classes=("htest",),
    printed=pick("statistic", "parameter", "p.value", "conf.int", "estimate"),
    further=_further,
    accepts=has("p.value"),
    essential=("p.value",),
    readers={"scipy.stats": _read_scipy},
    python_parts=_python_parts,
)
