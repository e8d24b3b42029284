"""The families of `glm`: how a response varies about its mean."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from pyport.base.models.links import LINKS
from pyport.validation.scalars import check_choice
from pyport.validation.types import Bools, Floats


def _times_log_ratio(y: Floats, mu: Floats) -> Floats:
    """Return y log(y / mu), which is 0 where y is."""
    return y * np.log(np.where(y == 0, 1, y / mu))


class Family(ABC):
    """A distribution of the response, with a link from its mean to the linear predictor."""

    name: ClassVar[str]
    default_link: ClassVar[str]
    # What the response must be, in words, and the open range of its mean.
    support: ClassVar[str]
    mean_range: ClassVar[tuple[float, float]] = (0, math.inf)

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


class Binomial(Family):
    name = "binomial"
    default_link = "logit"
    support = "a factor, or from 0 to 1"
    mean_range = (0, 1)

    def supports(self, y: Floats) -> Bools:
        return (y >= 0) & (y <= 1)

    def start(self, y: Floats, weights: Floats) -> Floats:
        return (weights * y + 0.5) / (weights + 1)

    def variance(self, mu: Floats) -> Floats:
        return mu * (1 - mu)

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (_times_log_ratio(y, mu) + _times_log_ratio(1 - y, 1 - mu))


class Poisson(Family):
    name = "poisson"
    default_link = "log"
    support = "at least 0"

    def supports(self, y: Floats) -> Bools:
        return y >= 0

    def start(self, y: Floats, weights: Floats) -> Floats:
        return y + 0.1

    def variance(self, mu: Floats) -> Floats:
        return mu

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (_times_log_ratio(y, mu) - (y - mu))
