"""The families of `glm`: how a response varies about its mean."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from pyport.base.models.links import LINKS
from pyport.semantics.missing import NA
from pyport.semantics.types import Bools, Floats
from pyport.validation.scalars import check_choice

# R's densities take a number for a count if it is this close to one.
_WHOLE = 1e-9


def _times_log_ratio(y: Floats, mu: Floats) -> Floats:
    """Return y log(y / mu), which is 0 where y is."""
    return y * np.log(np.where(y == 0, 1, y / mu))


class Response(NamedTuple):
    """What a likelihood is taken of. `trials` is as in a `Problem`."""

    y: Floats
    mu: Floats
    weights: Floats
    trials: Floats | None
    deviance: float


class Family(ABC):
    """A distribution of the response, with a link from its mean to the linear predictor."""

    name: ClassVar[str]
    default_link: ClassVar[str]
    # What the response must be, in words, and the open range of its mean.
    support: ClassVar[str]
    mean_range: ClassVar[tuple[float, float]] = (0, math.inf)
    # Whether the dispersion is estimated from the residuals, or else is 1.
    has_dispersion: ClassVar[bool] = True

    def __init__(self, link: str | None = None) -> None:
        link = self.default_link if link is None else link
        check_choice("link", link, LINKS)
        self.link = LINKS[link]

    def __repr__(self) -> str:
        return f"{self.name}(link={self.link.name!r})"

    def check_response(self, y: Floats) -> None:
        is_valid = self.supports(y)
        if not is_valid.all():
            row = is_valid.argmin()
            raise ValueError(
                f"The response of a {self.name} model must be {self.support}, "
                f"but row {row} holds {y[row]:g}."
            )

    def is_valid(self, eta: Floats, mu: Floats) -> bool:
        low, high = self.mean_range
        return self.link.is_valid(eta) and bool(((mu > low) & (mu < high)).all())

    def start(self, y: Floats, weights: Floats) -> Floats:
        """Return the means from which R starts iterating."""
        return y

    def deviance(self, y: Floats, mu: Floats, weights: Floats) -> float:
        return float(weights @ self.unit_deviance(y, mu))

    @abstractmethod
    def supports(self, y: Floats) -> Bools: ...

    @abstractmethod
    def variance(self, mu: Floats) -> Floats: ...

    @abstractmethod
    def unit_deviance(self, y: Floats, mu: Floats) -> Floats: ...

    @abstractmethod
    def log_likelihood(self, outcome: Response) -> float:
        """Return the value that R's AIC rests on."""


class Gaussian(Family):
    name = "gaussian"
    default_link = "identity"
    support = "finite"
    mean_range = (-math.inf, math.inf)

    def supports(self, y: Floats) -> Bools:
        return np.isfinite(y)

    def variance(self, mu: Floats) -> Floats:
        return np.ones_like(mu)

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return np.square(y - mu)

    def log_likelihood(self, outcome: Response) -> float:
        n = len(outcome.y)
        log_variance = np.log(2 * math.pi * outcome.deviance / n)
        return float(np.log(outcome.weights).sum() - n * (log_variance + 1)) / 2


class Binomial(Family):
    name = "binomial"
    default_link = "logit"
    support = "a factor, or from 0 to 1"
    mean_range = (0, 1)
    has_dispersion = False

    def supports(self, y: Floats) -> Bools:
        return (y >= 0) & (y <= 1)

    def start(self, y: Floats, weights: Floats) -> Floats:
        return (weights * y + 0.5) / (weights + 1)

    def variance(self, mu: Floats) -> Floats:
        return mu * (1 - mu)

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        failures = 1.0 - y
        if np.dot(y, failures):
            return 2 * (_times_log_ratio(y, mu) + _times_log_ratio(failures, 1 - mu))
        # Where each y is 0 or 1, one term is 0 and the other has the chance of what happened.
        return 2.0 * np.log((y - failures) / (mu - failures))

    def log_likelihood(self, outcome: Response) -> float:
        from scipy.special import gammaln

        y, mu, weights, trials, deviance = outcome
        if trials is None or not (trials > 1).any():
            trials = weights
        size = np.round(trials)
        if not np.dot(y, 1 - y) and (size == trials).all():
            # The saturated model then gives each row a chance of 1.
            return -deviance / 2
        hits = np.round(trials * y)
        misses = size - hits
        log_ways = gammaln(size + 1) - gammaln(hits + 1) - gammaln(misses + 1)
        log_chances = log_ways + hits * np.log(mu) + misses * np.log1p(-mu)
        return float(np.where(trials > 0, weights / trials, 0) @ log_chances)


class Poisson(Family):
    name = "poisson"
    default_link = "log"
    support = "at least 0"
    has_dispersion = False

    def supports(self, y: Floats) -> Bools:
        return y >= 0

    def start(self, y: Floats, weights: Floats) -> Floats:
        return y + 0.1

    def variance(self, mu: Floats) -> Floats:
        return mu

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (_times_log_ratio(y, mu) - (y - mu))

    def log_likelihood(self, outcome: Response) -> float:
        from scipy.special import gammaln

        y, mu, weights, *_ = outcome
        if (np.abs(y - np.round(y)) > _WHOLE * np.maximum(y, 1)).any():
            return -math.inf
        return float(weights @ (y * np.log(mu) - mu - gammaln(y + 1)))


class GammaFamily(Family):
    name = "Gamma"
    default_link = "inverse"
    support = "above 0"

    def supports(self, y: Floats) -> Bools:
        return y > 0

    def variance(self, mu: Floats) -> Floats:
        return mu * mu

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return 2 * ((y - mu) / mu - np.log(y / mu))

    def log_likelihood(self, outcome: Response) -> float:
        from scipy.special import gammaln

        y, mu, weights, _, deviance = outcome
        shape = weights.sum() / deviance
        scaled = shape * y / mu
        return float(weights @ (shape * np.log(scaled) - scaled - np.log(y) - gammaln(shape)))


class InverseGaussian(Family):
    name = "inverse.gaussian"
    default_link = "1/mu^2"
    support = "above 0"
    mean_range = (-math.inf, math.inf)

    def supports(self, y: Floats) -> Bools:
        return y > 0

    def variance(self, mu: Floats) -> Floats:
        return mu**3

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return np.square(y - mu) / (y * mu * mu)

    def log_likelihood(self, outcome: Response) -> float:
        total = outcome.weights.sum()
        log_dispersion = np.log(2 * math.pi * outcome.deviance / total)
        return -float(total * (log_dispersion + 1) + 3 * outcome.weights @ np.log(outcome.y)) / 2


class QuasiBinomial(Binomial):
    name = "quasibinomial"
    has_dispersion = True

    def log_likelihood(self, outcome: Response) -> float:
        return NA


class QuasiPoisson(Poisson):
    name = "quasipoisson"
    has_dispersion = True

    def log_likelihood(self, outcome: Response) -> float:
        return NA
