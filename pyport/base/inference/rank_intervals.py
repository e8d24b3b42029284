"""Hodges-Lehmann estimates, and the intervals that come of inverting Wilcoxon's tests.

See Bauer (1972), Journal of the American Statistical Association 67, 687-690.
"""

import math
import sys
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyport.base.inference.rank_statistics import RankSum, SignedRank
from pyport.base.optimizers.roots import uniroot
from pyport.base.random.normal import normal_quantile
from pyport.semantics.types import Floats

_QUANTILE_FUZZ = 10 * sys.float_info.epsilon
# From this area on, R's `qnorm` finds an upper quantile from the complement and not by symmetry.
_CENTRAL_AREA = 0.075


class Location(NamedTuple):
    """An estimate and its interval, whose level is lower than was asked if the sample is small."""

    estimate: float
    lower: float
    upper: float
    level: float
    is_midrange: bool = False


@dataclass(frozen=True)
class Inversion:
    """A test to be inverted."""

    statistic: SignedRank | RankSum
    alternative: str
    conf_level: float
    correct: bool
    tol: float

    @property
    def tails(self) -> int:
        return 2 if self.alternative == "two.sided" else 1

    def exact(self, cdf: Floats) -> Location:
        steps = self.statistic.steps()
        alpha = 1 - self.conf_level
        left_out = max(int(cdf.searchsorted(alpha / self.tails - _QUANTILE_FUZZ)) - 1, 0)
        achieved = self.tails * float(cdf[left_out])
        level = self.conf_level
        if achieved - alpha > alpha / 2:
            is_rounded = isinstance(self.statistic, SignedRank)
            level = 1 - (float(f"{achieved:.2g}") if is_rounded else achieved)
        lower = -math.inf if self.alternative == "less" else steps[left_out]
        upper = math.inf if self.alternative == "greater" else steps[-1 - left_out]
        return Location(float(np.median(steps)), lower, upper, level)

    def approximate(self) -> Location:
        low, high = self.statistic.span()
        if math.isinf(low) or math.isinf(high):
            raise ValueError("The samples must be finite for an approximate confidence interval.")
        if isinstance(self.statistic, SignedRank):
            return self._of_one_sample(self.statistic.x, low, high)
        if not low < high:
            raise ValueError("x or y must vary for an approximate confidence interval.")
        return self._at(1 - self.conf_level, self.conf_level)

    def _of_one_sample(self, x: Floats, low: float, high: float) -> Location:
        if not low < high:
            return self._without_width(low, math.nan, 0)._replace(is_midrange=len(x) > 0)
        # R doubles alpha until the sample reaches the quantiles. For "less" it asks for more.
        alpha = 1 - self.conf_level
        reach_below = self._z(low) if self.alternative != "less" else math.inf
        reach_above = -self._z(high) if self.alternative != "greater" else math.inf
        share = 1 if self.alternative == "greater" else 0.5
        while alpha < 1 and min(reach_below, reach_above) < -normal_quantile(alpha * share):
            alpha *= 2
        if alpha >= 1:
            return self._without_width(self._root(0, False), float(np.median(x)), 0)
        return self._at(alpha, self.conf_level if alpha == 1 - self.conf_level else 1 - alpha)

    def _without_width(self, estimate: float, end: float, level: float) -> Location:
        lower = -math.inf if self.alternative == "less" else end
        upper = math.inf if self.alternative == "greater" else end
        return Location(estimate, lower, upper, level)

    def _at(self, alpha: float, level: float) -> Location:
        # On a step function, the last bit of the quantile can change where the search ends.
        area = alpha / self.tails
        z = normal_quantile(area)
        upper_z = normal_quantile(0.5 - area + 0.5) if area >= _CENTRAL_AREA else -z
        lower = -math.inf if self.alternative == "less" else self._root(upper_z, self.correct)
        upper = math.inf if self.alternative == "greater" else self._root(z, self.correct)
        return Location(self._root(0, False), lower, upper, level)

    def _z(self, location: float) -> float:
        return self.statistic.score(location).z(self.alternative, self.correct)

    def _root(self, z: float, correct: bool) -> float:
        """Find the location that gives this z, or else the end of the data that comes nearest."""

        def excess(location: float) -> float:
            return self.statistic.score(location).z(self.alternative, correct) - z

        low, high = self.statistic.span()
        if excess(low) <= 0:
            return low
        if excess(high) >= 0:
            return high
        return uniroot(excess, (low, high), tol=self.tol).root
