"""Wilcoxon's two statistics, as functions of the location that is tested."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyport.base.inference.wilcoxon_distributions import rank_sum_cdf, signed_rank_cdf
from pyport.semantics.numbers import signif
from pyport.semantics.types import Floats

_CONTINUITY = {"less": -0.5, "greater": 0.5}


class Score(NamedTuple):
    """A statistic, with its mean and variance under the null hypothesis."""

    value: float
    mean: float
    variance: float
    has_ties: bool

    def z(self, alternative: str, correct: bool) -> float:
        deviation = np.float64(self.value - self.mean)
        if correct:
            deviation -= _CONTINUITY.get(alternative, np.sign(deviation) / 2)
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(deviation / np.sqrt(self.variance))


class _Ranks(NamedTuple):
    ranks: Floats
    # The sum of t^3 - t over the sizes t of the groups of equal values.
    ties: float


def _rank(x: Floats, digits: float) -> _Ranks:
    _, group, sizes = np.unique(signif(x, digits), return_inverse=True, return_counts=True)
    midranks = sizes.cumsum() - (sizes - 1) / 2
    return _Ranks(midranks[group], float((sizes**3.0 - sizes).sum()))


@dataclass(frozen=True)
class SignedRank:
    x: Floats
    digits: float

    def score(self, location: float) -> Score:
        shifted = self.x[self.x != location] - location
        n = len(shifted)
        ranks, ties = _rank(np.abs(shifted), self.digits)
        variance = n * (n + 1) * (2 * n + 1) / 24 - ties / 48
        return Score(ranks[shifted > 0].sum(), n * (n + 1) / 4, variance, ties > 0)

    def cdf(self) -> Floats:
        return signed_rank_cdf(len(self.x))

    def steps(self) -> Floats:
        """Return the locations at which the statistic changes: the Walsh averages, sorted."""
        first, second = np.triu_indices(len(self.x))
        return np.sort(self.x[first] + self.x[second]) / 2

    def span(self) -> tuple[float, float]:
        return (self.x.min(), self.x.max()) if len(self.x) else (math.nan, math.nan)


@dataclass(frozen=True)
class RankSum:
    x: Floats
    y: Floats
    digits: float

    def score(self, location: float) -> Score:
        m, n = len(self.x), len(self.y)
        ranks, ties = _rank(np.append(self.x - location, self.y), self.digits)
        variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1)))
        return Score(ranks[:m].sum() - m * (m + 1) / 2, m * n / 2, variance, ties > 0)

    def cdf(self) -> Floats:
        return rank_sum_cdf(len(self.x), len(self.y))

    def steps(self) -> Floats:
        """Return the locations at which the statistic changes: the differences, sorted."""
        return np.sort(np.subtract.outer(self.x, self.y), axis=None)

    def span(self) -> tuple[float, float]:
        return self.x.min() - self.y.max(), self.x.max() - self.y.min()
