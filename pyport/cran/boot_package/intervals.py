"""`boot::boot.ci`, after Davison and Hinkley (1997), Bootstrap Methods and their Application."""

import copy
import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.base import lm_coef, mean, sd, sum
from pyport.base.random.normal import qnorm
from pyport.cran.boot_package.bootstrap import Boot
from pyport.engines.resampling.replicates import BLOCK_CELLS
from pyport.runtime.progress import progress
from pyport.runtime.threads import serial_blas, slices
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_integer, as_number
from pyport.validation.types import Array, Floats

_TYPES = ("norm", "basic", "perc", "bca")
_UNSUPPORTED = dict.fromkeys(["var_t0", "var_t", "t0", "t", "L", "h", "hdot", "hinv"])

Interval = tuple[float, float]


@dataclass(frozen=True)
class BootCI:
    """Each interval is (low, high), or None when it was not asked for."""

    conf: float
    norm: Interval | None = None
    basic: Interval | None = None
    perc: Interval | None = None
    bca: Interval | None = None


def boot_ci(
    b: Boot, conf: float = 0.95, type: str | Iterable[str] = "all", index: int = 0, **options: Any
) -> BootCI:
    """Confidence intervals for element `index` of the statistic, from its finite replicates.

    Unlike R's, BCa after `simple=True` uses the resamples that were really drawn.
    """
    refuse_unsupported("boot_ci", options, _UNSUPPORTED)
    if options:
        raise TypeError(f"boot_ci has no argument {next(iter(options))!r}.")
    if not isinstance(b, Boot):
        raise TypeError(f"b must be a result of pyport.cran.boot, not {b!r}.")
    if not 0 < (conf := as_number("conf", conf)) < 1:
        raise ValueError(f"conf must be between 0 and 1, not {conf}.")
    index = as_integer("index", index, 0, len(b.t0) - 1, "the statistic's last element")
    t0, is_finite = float(np.asarray(b.t0)[index]), np.isfinite(b.t[:, index])
    t = b.t[is_finite, index]
    if len(t) < 2 or t.min() == t.max() or np.abs(t - mean(t)).max() < min(1e-8, mean(t) / 1e6):
        raise ValueError(
            f"The {len(t)} finite replicates must vary to give an interval, but do not."
        )
    tails = (1 + np.array([-conf, conf])) / 2
    found: dict[str, Any] = {}
    for name in _types(type):
        if name == "norm":
            ends = t0 - (mean(t) - t0) + np.array([-1, 1]) * sd(t) * qnorm(tails)[1]
        elif name == "bca":
            ends = _quantiles(t, _adjusted(tails, t0, t, _influence(b, index, is_finite)))
        else:
            ends = _quantiles(t, tails) if name == "perc" else 2 * t0 - _quantiles(t, tails)[::-1]
        found[name] = tuple(ends.tolist())
    return BootCI(conf, **found)


def _types(asked: str | Iterable[str]) -> list[str]:
    names = [asked] if isinstance(asked, str) else list(asked)
    if "stud" in names:
        raise NotImplementedError("boot_ci does not support R's option type='stud'.")
    if unknown := set(names) - {"all", *_TYPES}:
        raise ValueError(f"type must be 'all' or among {_TYPES}, not {unknown.pop()!r}.")
    return [name for name in _TYPES if name in names or "all" in names]


def _quantiles(t: Floats, probabilities: Floats) -> Floats:
    """Order statistics, interpolated on the scale of normal quantiles."""
    ordered, count = np.sort(t), len(t)
    ends = []
    for alpha in probabilities:
        if not 1 < (rank := (count + 1) * alpha) < count:
            warnings.warn("An extreme replicate serves as an endpoint; raise R.", stacklevel=3)
        if (k := int(rank)) == rank or not 0 < k < count:
            ends.append(ordered[min(max(k, 1), count) - 1])
        else:
            at, below, above = qnorm([alpha, k / (count + 1), (k + 1) / (count + 1)])
            ends.append(
                ordered[k - 1] + (at - below) / (above - below) * (ordered[k] - ordered[k - 1])
            )
    return np.array(ends)


def _adjusted(tails: Floats, t0: float, t: Floats, influence: Floats) -> Floats:
    """The tail probabilities, corrected for bias and acceleration."""
    if not 0 < (below := np.count_nonzero(t < t0)) < len(t):
        raise ValueError(
            f"BCa needs replicates on both sides of {t0}, but {below} of {len(t)} are below."
        )
    with np.errstate(invalid="ignore"):
        acceleration = sum(influence**3) / (6 * sum(influence**2) ** 1.5)
    if not math.isfinite(acceleration):
        raise ValueError("BCa's acceleration cannot be estimated from these replicates; raise R.")
    bias = qnorm([below / len(t)])[0]
    z = bias + qnorm(tails)
    return np.array([math.erfc(-x / math.sqrt(2)) / 2 for x in bias + z / (1 - acceleration * z)])


def _influence(b: Boot, index: int, is_finite: Array) -> Floats:
    """How much each row moves the statistic."""
    plan = b._plan
    sizes = np.empty(plan.n)
    for rows in plan.strata:
        sizes[rows] = len(rows)
    if plan.n > plan.R:
        return np.asarray((sizes - 1) * (np.asarray(b.t0)[index] - _jackknife(b, index)))
    # Within a stratum the counts add up to its size, so its first row is left out.
    free = np.concatenate([rows[1:] for rows in plan.strata])
    design = np.ones((np.count_nonzero(is_finite), len(free) + 1))
    design[:, 1:] = _counts(b)[is_finite][:, free] / sizes[free]
    influence = np.zeros(plan.n)
    with serial_blas():
        influence[free] = lm_coef(design, b.t[is_finite, index])[1:]
    for rows in plan.strata:
        influence[rows] -= mean(influence[rows])
    return influence


def _jackknife(b: Boot, index: int) -> Floats:
    n = b._plan.n
    values = np.empty(n)
    with progress("jackknife", n) as advance:
        for block in slices(0, n, max(BLOCK_CELLS // n, 1)):
            others = np.arange(n - 1) + (
                np.arange(n - 1) >= np.arange(block.start, block.stop)[:, None]
            )
            values[block] = b._statistic.on_block(others).reshape(len(others), -1, order="F")[
                :, index
            ]
            advance(len(others))
    return values


def _counts(b: Boot) -> Array:
    """How often each row is in each resample."""
    plan, rng = b._plan, copy.copy(b._start)
    draw = plan.drawer(rng)
    counts = np.empty((plan.R, plan.n), np.min_scalar_type(plan.n))
    for block in slices(0, plan.R, max(BLOCK_CELLS // plan.n, 1)):
        cells = draw(rng, block) + plan.n * np.arange(block.stop - block.start)[:, None]
        counts[block] = np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape)
    if plan.simple and rng.stream.position - b._start.stream.position != b._draws:
        raise ValueError("BCa needs simple=False when the statistic draws random numbers.")
    return counts
