"""R's continuous distribution functions by name, with R's parameters and defaults."""

import inspect
import math
from collections.abc import Callable
from typing import Any

from scipy import stats

from pyport.validation.scalars import check_choice


def _gamma(q: Any, shape: float, rate: float | None = None, scale: float | None = None) -> Any:
    if rate is not None and scale is not None:
        raise ValueError("pgamma takes rate or scale, not both.")
    if scale is None:
        scale = 1 if rate is None else 1 / rate
    return stats.gamma.cdf(q, shape, scale=scale)


def _lognormal(q: Any, meanlog: float = 0, sdlog: float = 1) -> Any:
    return stats.lognorm.cdf(q, sdlog, scale=math.exp(meanlog))


_CDFS: dict[str, Callable[..., Any]] = {
    "pbeta": lambda q, shape1, shape2: stats.beta.cdf(q, shape1, shape2),
    "pcauchy": lambda q, location=0, scale=1: stats.cauchy.cdf(q, location, scale),
    "pchisq": lambda q, df: stats.chi2.cdf(q, df),
    "pexp": lambda q, rate=1: stats.expon.cdf(q, scale=1 / rate),
    "pf": lambda q, df1, df2: stats.f.cdf(q, df1, df2),
    "pgamma": _gamma,
    "plnorm": _lognormal,
    "plogis": lambda q, location=0, scale=1: stats.logistic.cdf(q, location, scale),
    "pnorm": lambda q, mean=0, sd=1: stats.norm.cdf(q, mean, sd),
    "pt": lambda q, df: stats.t.cdf(q, df),
    "punif": lambda q, min=0, max=1: stats.uniform.cdf(q, min, max - min),
    "pweibull": lambda q, shape, scale=1: stats.weibull_min.cdf(q, shape, scale=scale),
}


def named_cdf(name: str, q: Any, *args: Any, **kwargs: Any) -> Any:
    check_choice("y", name, _CDFS)
    try:
        inspect.signature(_CDFS[name]).bind(q, *args, **kwargs)
    except TypeError as error:
        raise TypeError(f"The parameters do not suit {name}: {error}.") from None
    return _CDFS[name](q, *args, **kwargs)
