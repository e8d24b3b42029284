"""`boot::boot.ci`, after Davison and Hinkley (1997), Bootstrap Methods and their Application."""

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from pyport.base import NA, mean, sd, sum
from pyport.base.random.normal import qnorm
from pyport.cran.boot_package.bootstrap import Boot, check_boot
from pyport.cran.boot_package.influence import influence_values
from pyport.cran.boot_package.plan import Sim
from pyport.semantics.printing import format_table
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_finite_vector
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_integer, check_choice

Interval: TypeAlias = tuple[float, float]
# One interval, one for each of several levels, or none.
Intervals: TypeAlias = Interval | tuple[Interval, ...] | None

_TITLES = {
    "norm": "Normal", "basic": "Basic", "stud": "Studentized", "perc": "Percentile", "bca": "BCa",
}  # fmt: skip
_UNSUPPORTED = dict.fromkeys(["var_t0", "var_t", "t0", "t", "L", "h", "hdot", "hinv"])


@dataclass(frozen=True, repr=False)
class BootCI:
    """The result of `boot_ci`.

    Attributes
    ----------
    conf : float, or tuple of float
        The level, or the levels.
    R : int
        The number of finite replicates.
    t0 : float
        The estimate.
    norm, basic, stud, perc, bca : tuple or None
        Each interval as (low, high), which are the last two columns of R's matrix. For several
        levels, a tuple with such a pair for each. None for a type that was not computed.

    Examples
    --------
    >>> b = cran.boot(np.arange(10.0), lambda x, i: x[i].mean(), 999, rng=base.RNG(1))
    >>> cran.boot_ci(b, conf=[0.5, 0.9]).perc
    ((4.0, 5.2), (3.1, 6.0))
    """

    conf: float | tuple[float, ...]
    R: int
    t0: float
    norm: Intervals = None
    basic: Intervals = None
    stud: Intervals = None
    perc: Intervals = None
    bca: Intervals = None

    def __repr__(self) -> str:
        types = [name for name in _TITLES if getattr(self, name) is not None]
        levels = [f"{100 * level:.7g}%" for level in np.ravel(self.conf)]
        labels = pd.MultiIndex.from_product([[_TITLES[name] for name in types], levels])
        ends = np.reshape([getattr(self, name) for name in types], (-1, 2))
        table = format_table(pd.DataFrame(ends, labels, ["low", "high"]))
        return f"Bootstrap intervals for {self.t0:.7g}, from {self.R} replicates\n{table}"


def boot_ci(
    b: Boot,
    conf: float | Data = 0.95,
    type: str | Iterable[str] = "all",
    index: int | str | Sequence[int | str] | None = None,
    **options: object,
) -> BootCI:
    """Compute confidence intervals from a bootstrap, as R's `boot::boot.ci` does.

    Parameters
    ----------
    b : Boot
        The result of `boot`. Replicates that are not finite are left out.
    conf : float or array_like, default 0.95
        The level, or several.
    type : str or list of str, default "all"
        Which of "norm", "basic", "stud", "perc" and "bca" to compute. "all" is every one that
        applies: "stud" needs a variance, and "bca" a bootstrap that is not parametric.
    index : int, str or a pair of them, optional
        The element of the statistic, by 0-based position or by name. A pair adds the element
        that holds its variance. As in R, the default is the first, with the second as its variance.
    **options
        R's `var_t0`, `var_t`, `t0`, `t`, `L`, `h`, `hdot` and `hinv`, which are refused.

    Returns
    -------
    BootCI
        The intervals in `.norm`, `.basic`, `.stud`, `.perc` and `.bca`, each as (low, high).

    Notes
    -----
    Unlike R's, BCa after `simple=True` uses the resamples that were really drawn, and an element
    that is ever negative is not taken for a variance.

    Examples
    --------
    >>> def mean_and_variance(x, index):
    ...     return base.mean(x[index]), base.var(x[index]) / len(index)
    >>> base.set_seed(1)
    >>> cran.boot_ci(cran.boot(datasets.portfolio().X.to_numpy(), mean_and_variance, 1000))
    Bootstrap intervals for -0.07713211, from 1000 replicates
                           low      high
    Normal      95% -0.2871472 0.1305825
    Basic       95% -0.2884085 0.1325568
    Studentized 95% -0.2779331 0.1473595
    Percentile  95%  -0.286821 0.1341443
    BCa         95% -0.2884793 0.1324957
    """
    refuse_unsupported("boot_ci", options, _UNSUPPORTED)
    if options:
        raise TypeError(f"boot_ci has no argument {next(iter(options))!r}.")
    check_boot("b", b)
    levels = _as_levels(conf)
    estimate = _Estimate(b, *_as_elements(b, index))
    estimate.check_varies()

    # A row for each level, with the probabilities below its two ends.
    tails = (1 + np.outer(levels, [-1, 1])) / 2
    is_single = np.ndim(conf) == 0
    found: dict[str, Intervals] = {}
    for name in _as_types(type, estimate):
        ends = getattr(estimate, name)(tails)
        intervals = tuple(map(tuple, ends.tolist()))
        found[name] = intervals[0] if is_single else intervals
    return BootCI(levels[0] if is_single else levels, len(estimate.paired), estimate.t0, **found)


def _as_levels(conf: float | Data) -> tuple[float, ...]:
    levels = tuple(as_finite_vector("conf", conf).tolist())
    if not levels or not all(0 < level < 1 for level in levels):
        raise ValueError(f"conf must be between 0 and 1, not {conf!s}.")
    return levels


class _Elements(NamedTuple):
    """Positions in the statistic."""

    estimate: int
    variance: int | None = None


def _as_elements(b: Boot, index: int | str | Sequence[int | str] | None) -> _Elements:
    if index is None:
        has_second = np.isfinite(b.t[:, 1:2]).any()
        return _Elements(0, 1) if has_second else _Elements(0)
    keys = np.ravel(np.array(index, object))
    if len(keys) not in (1, 2):
        raise ValueError(f"index must be one element, or that and its variance, not {index!r}.")
    return _Elements(*[_position(b, key) for key in keys])


def _position(b: Boot, key: int | str) -> int:
    if not (isinstance(key, str) and isinstance(b.t0, pd.Series)):
        return as_integer("index", key, 0, len(b.t0) - 1, "the statistic's last element")
    names = b.t0.index.tolist()
    check_choice("index", key, names)
    return names.index(key)


def _as_types(asked: str | Iterable[str], estimate: "_Estimate") -> list[str]:
    names = [asked] if isinstance(asked, str) else list(asked)
    obstacles = estimate.obstacles()
    for name in names:
        check_choice("type", name, ["all", *_TITLES])
        if name in obstacles:
            raise ValueError(f"type={name!r} needs {obstacles[name]}.")
    if "all" in names:
        return [name for name in _TITLES if name not in obstacles]
    return names


class _Estimate:
    """One element of a bootstrap, with a method for each type of interval.

    Each takes the tail probabilities, and returns the two ends in a row for each level.
    """

    def __init__(self, b: Boot, element: int, variance: int | None) -> None:
        self._b = b
        self._element = element
        self._variance = variance
        self.t0 = float(np.asarray(b.t0)[element])
        self._is_paired = np.isfinite(b.t[:, element])
        self.finite = b.t[self._is_paired, element]
        # R drops a replicate without a variance from every interval but the normal and BCa.
        if variance is not None:
            self._is_paired &= np.isfinite(b.t[:, variance])
        self.paired = b.t[self._is_paired, element]

    def check_varies(self) -> None:
        t = self.paired
        if len(t) < 2 or np.ptp(t) == 0 or np.abs(t - mean(t)).max() < min(1e-8, mean(t) / 1e6):
            raise ValueError(
                f"The {len(t)} finite replicates must vary to give an interval, but do not."
            )

    def obstacles(self) -> dict[str, str]:
        """Say what is lacking, for each type of interval that does not apply."""
        lacking = {}
        if self._variance is None:
            lacking["stud"] = "an element that holds the variance, given as in index=(0, 1)"
        elif self._variances().min() < 0 or not self._original_variance() >= 0:
            lacking["stud"] = f"a variance in element {self._variance}, which can be below 0"
        elif not self._variances().any():
            lacking["stud"] = f"a variance in element {self._variance}, which is always 0"
        if self._b._plan.sim is Sim.PARAMETRIC:
            lacking["bca"] = "resampled rows, which sim='parametric' does not have"
        return lacking

    def _variances(self) -> Floats:
        return self._b.t[self._is_paired, self._variance]

    def _original_variance(self) -> float:
        return float(np.asarray(self._b.t0)[self._variance])

    def norm(self, tails: Floats) -> Floats:
        centre = self.t0 - (float(mean(self.finite)) - self.t0)
        margins = sd(self.finite) * qnorm(tails[:, 1])
        return centre + np.outer(margins, [-1, 1])

    def basic(self, tails: Floats) -> Floats:
        return 2 * self.t0 - _quantiles(self.paired, tails[:, ::-1])

    def stud(self, tails: Floats) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            z = (self.paired - self.t0) / np.sqrt(self._variances())
        stderr = math.sqrt(self._original_variance())
        return self.t0 - stderr * _quantiles(z[np.isfinite(z)], tails[:, ::-1])

    def perc(self, tails: Floats) -> Floats:
        return _quantiles(self.paired, tails)

    def bca(self, tails: Floats) -> Floats:
        bias = self._median_bias()
        z = bias + qnorm(tails.ravel()).reshape(tails.shape)
        adjusted = bias + z / (1 - self._acceleration() * z)
        return _quantiles(self.finite, np.vectorize(_pnorm)(adjusted))

    def _median_bias(self) -> float:
        below = np.count_nonzero(self.finite < self.t0)
        if not 0 < below < len(self.finite):
            raise ValueError(
                f"BCa needs replicates on both sides of {self.t0}, "
                f"but {below} of {len(self.finite)} are below."
            )
        return float(qnorm([below / len(self.finite)])[0])

    def _acceleration(self) -> float:
        influence = influence_values(self._b, self._element)
        with np.errstate(invalid="ignore"):
            acceleration = float(sum(influence**3) / (6 * sum(influence**2) ** 1.5))
        if not math.isfinite(acceleration):
            raise ValueError(
                "BCa's acceleration cannot be estimated from these replicates; raise R."
            )
        return acceleration


def _pnorm(z: float) -> float:
    return math.erfc(-z / math.sqrt(2)) / 2


def _quantiles(t: Floats, probabilities: Floats) -> Floats:
    """Return a quantile of the replicates for each probability, in the same shape."""
    ranks = (len(t) + 1) * probabilities
    if ranks.min() <= 1 or ranks.max() >= len(t):
        warnings.warn("An extreme replicate serves as an endpoint; raise R.", stacklevel=4)
    ordered = np.sort(t)
    quantiles = [_quantile(ordered, probability) for probability in probabilities.flat]
    return np.reshape(quantiles, probabilities.shape)


def _quantile(ordered: Floats, probability: float) -> float:
    """Interpolate between two order statistics, on the scale of normal quantiles."""
    count = len(ordered)
    rank = (count + 1) * probability
    k = int(rank)
    if k > count:
        return NA  # BCa's adjustment has left no upper tail at all.
    if k == rank or not 0 < k < count:
        return float(ordered[min(max(k, 1), count) - 1])
    at, below, above = qnorm([probability, k / (count + 1), (k + 1) / (count + 1)])
    share = (at - below) / (above - below)
    return float(ordered[k - 1] + share * (ordered[k] - ordered[k - 1]))
