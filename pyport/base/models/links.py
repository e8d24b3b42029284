"""The link functions of `glm`. Like R's, they keep a mean from reaching the edge of its range."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pyport.semantics.types import Floats

_EPSILON = sys.float_info.epsilon
# Beyond this linear predictor, R's logit holds the odds at epsilon or its reciprocal.
_LOGIT_LIMIT = 30.0

Curve = Callable[[Floats], Floats]


def _always(eta: Floats) -> bool:
    return True


def _is_positive(eta: Floats) -> bool:
    return bool(((eta > 0) & np.isfinite(eta)).all())


def _is_nonzero(eta: Floats) -> bool:
    return _is_positive(np.abs(eta))


@dataclass(frozen=True)
class Link:
    """`predictor` maps a mean to the linear scale. `mean` maps back, with the given `slope`."""

    name: str
    predictor: Curve
    mean: Curve
    slope: Curve
    is_valid: Callable[[Floats], bool] = _always

    def __reduce__(self) -> tuple[Callable[[str], "Link"], tuple[str]]:
        return _named, (self.name,)


def _named(name: str) -> Link:
    return LINKS[name]


def _logit_mean(eta: Floats) -> Floats:
    odds = np.exp(np.minimum(eta, _LOGIT_LIMIT))
    odds[eta < -_LOGIT_LIMIT] = _EPSILON
    odds[eta > _LOGIT_LIMIT] = 1 / _EPSILON
    return np.asarray(odds / (1.0 + odds))


def _logit_slope(eta: Floats) -> Floats:
    odds = np.exp(np.minimum(eta, _LOGIT_LIMIT))
    slope: Floats = odds / np.square(1.0 + odds)
    slope[np.abs(eta) > _LOGIT_LIMIT] = _EPSILON
    return slope


def _probit(mu: Floats) -> Floats:
    from scipy.special import ndtri

    return np.asarray(ndtri(mu))


def _probit_mean(eta: Floats) -> Floats:
    from scipy.special import ndtr, ndtri

    limit = -ndtri(_EPSILON)
    return np.asarray(ndtr(np.clip(eta, -limit, limit)))


def _probit_slope(eta: Floats) -> Floats:
    return np.maximum(np.exp(-eta * eta / 2) / math.sqrt(2 * math.pi), _EPSILON)


def _cauchit_mean(eta: Floats) -> Floats:
    limit = 1 / math.tan(math.pi * _EPSILON)
    return np.arctan2(1, -np.clip(eta, -limit, limit)) / math.pi


def _cloglog_mean(eta: Floats) -> Floats:
    return np.clip(-np.expm1(-np.exp(eta)), _EPSILON, 1 - _EPSILON)


def _cloglog_slope(eta: Floats) -> Floats:
    hazard = np.exp(np.minimum(eta, 700))
    return np.asarray(np.maximum(hazard * np.exp(-hazard), _EPSILON))


def _positive_exp(eta: Floats) -> Floats:
    return np.maximum(np.exp(eta), _EPSILON)


_ALL = [
    Link("identity", np.asarray, np.asarray, np.ones_like),
    Link("log", np.log, _positive_exp, _positive_exp),
    Link("logit", lambda mu: np.log(mu / (1 - mu)), _logit_mean, _logit_slope),
    Link("probit", _probit, _probit_mean, _probit_slope),
    Link(
        "cauchit",
        lambda mu: np.tan(math.pi * (mu - 0.5)),
        _cauchit_mean,
        lambda eta: np.maximum(1 / (math.pi * (1 + eta * eta)), _EPSILON),
    ),
    Link("cloglog", lambda mu: np.log(-np.log(1 - mu)), _cloglog_mean, _cloglog_slope),
    Link("sqrt", np.sqrt, np.square, lambda eta: 2 * eta, _is_positive),
    Link("inverse", np.reciprocal, np.reciprocal, lambda eta: -1 / (eta * eta), _is_nonzero),
    Link(
        "1/mu^2",
        lambda mu: 1 / (mu * mu),
        lambda eta: 1 / np.sqrt(eta),
        lambda eta: -1 / (2 * eta**1.5),
        _is_positive,
    ),
]
LINKS = {link.name: link for link in _ALL}
