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
    # The sum of the first sample's ranks, of which equal values share the mean.
    total: float
    # The sum of t^3 - t over the sizes t of the groups of equal values.
    ties: float


def _rank(first: Floats, second: Floats, digits: float) -> _Ranks:
    """Rank two samples together. Sorting values is several times as fast as ordering them."""
    first = np.sort(signif(first, digits))
    pooled = np.concatenate([first, signif(second, digits)])
    pooled.sort()
    below = int(pooled.searchsorted(first).sum())
    repeats = pooled[1:][pooled[1:] == pooled[:-1]]
    if not len(repeats):
        return _Ranks(below + len(first), 0)
    at_most = int(pooled.searchsorted(first, "right").sum())
    sizes = np.unique_counts(repeats).counts + 1.0
    return _Ranks((below + len(first) + at_most) / 2, float((sizes**3 - sizes).sum()))


@dataclass(frozen=True)
class SignedRank:
    x: Floats
    digits: float

    def score(self, location: float) -> Score:
        shifted = self.x[self.x != location] - location
        n = len(shifted)
        total, ties = _rank(shifted[shifted > 0], -shifted[shifted < 0], self.digits)
        variance = n * (n + 1) * (2 * n + 1) / 24 - ties / 48
        return Score(total, n * (n + 1) / 4, variance, ties > 0)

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
        total, ties = _rank(self.x - location, self.y, self.digits)
        variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1)))
        return Score(total - m * (m + 1) / 2, m * n / 2, variance, ties > 0)

    def cdf(self) -> Floats:
        return rank_sum_cdf(len(self.x), len(self.y))

    def steps(self) -> Floats:
        """Return the locations at which the statistic changes: the differences, sorted."""
        return np.sort(np.subtract.outer(self.x, self.y), axis=None)

    def span(self) -> tuple[float, float]:
        return self.x.min() - self.y.max(), self.x.max() - self.y.min()
