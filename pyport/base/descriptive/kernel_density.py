"""R's `density`: the data are binned, and the bins are convolved with a kernel."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, overload

import numpy as np
import pandas as pd

from pyport.base.blocks import BLOCK
from pyport.base.descriptive.bandwidths import RULES
from pyport.base.descriptive.summary import summary
from pyport.runtime.threads import slices
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_finite_vector, as_numeric, check_length, refuse_frame
from pyport.validation.options import refuse_options
from pyport.validation.scalars import as_count, as_flag, as_number, check_choice, match_choice

_LEAST_BINS = 512
_MOST_POINTS = 2**24
_UNSUPPORTED = {"window": None}


class _Kernel(NamedTuple):
    """A density on -1 to 1, how many of its standard deviations reach to 1, and its roughness."""

    shape: Callable[[Floats], Floats]
    reach: float
    # The integral of the square of `shape`.
    roughness: float


_BOUNDED_KERNELS = {
    "epanechnikov": _Kernel(lambda u: 3 / 4 * (1 - u**2), math.sqrt(5), 3 / 5),
    "rectangular": _Kernel(lambda u: np.full_like(u, 0.5), math.sqrt(3), 1 / 2),
    "triangular": _Kernel(lambda u: 1 - u, math.sqrt(6), 2 / 3),
    "biweight": _Kernel(lambda u: 15 / 16 * (1 - u**2) ** 2, math.sqrt(7), 5 / 7),
    "cosine": _Kernel(lambda u: (1 + np.cos(np.pi * u)) / 2, (1 / 3 - 2 / np.pi**2) ** -0.5, 3 / 4),
    "optcosine": _Kernel(
        lambda u: np.pi / 4 * np.cos(np.pi * u / 2), (1 - 8 / np.pi**2) ** -0.5, np.pi**2 / 16
    ),
}


@dataclass(frozen=True, eq=False, repr=False)
class Density:
    """The estimate `y` at the points `x`, from `n` values with the bandwidth `bw`."""

    x: Floats
    y: Floats
    bw: float
    n: int
    data_name: str

    def __repr__(self) -> str:
        call = f"Call:\n\tdensity.default(x = {self.data_name})"
        data = f"Data: {self.data_name} ({self.n} obs.);\tBandwidth 'bw' = {self.bw:.4g}"
        return f"\n{call}\n\n{data}\n\n{summary(pd.DataFrame({'x': self.x, 'y': self.y}))}"


@overload
def density(x: Data | None = ..., *, kernel: str = ..., give_rkern: Literal[True]) -> float: ...
@overload
def density(
    x: Data, bw: float | str = ..., adjust: float = ..., kernel: str = ...,
    weights: Data | None = ..., *, width: float | None = ..., give_rkern: Literal[False] = ...,
    subdensity: bool = ..., n: int = ..., start: float | None = ..., to: float | None = ...,
    cut: float = ..., ext: float = ..., old_coords: bool = ..., na_rm: bool = ...,
    data_name: str = ...,
) -> Density: ...  # fmt: skip
def density(
    x: Data | None = None,
    bw: float | str = "nrd0",
    adjust: float = 1,
    kernel: str = "gaussian",
    weights: Data | None = None,
    *,
    width: float | None = None,
    give_rkern: bool = False,
    subdensity: bool = False,
    n: int = 512,
    start: float | None = None,
    to: float | None = None,
    cut: float = 3,
    ext: float = 4,
    old_coords: bool = False,
    na_rm: bool = False,
    data_name: str = "x",
    **options: Any,
) -> Density | float:
    """Estimate a density with a kernel, as R's `density` does from R 4.4 on.

    Parameters
    ----------
    x : array_like
        Numbers. Infinite ones take their share of the mass with them.
    bw : float or str, default "nrd0"
        The kernel's standard deviation, or a rule for it: "nrd0", "nrd", "ucv", "bcv", "SJ" or
        "SJ-dpi". The rules take no notice of `weights`.
    adjust : float, default 1
        A factor for the bandwidth.
    kernel : str, default "gaussian"
        Or "epanechnikov", "rectangular", "triangular", "biweight", "cosine" or "optcosine".
    weights : array_like, optional
        The mass of each value. They should sum to 1.
    width : float, optional
        The full width of the kernel, as in S. It takes the place of the default `bw`.
    give_rkern : bool, default False
        Whether to return only the integral of the squared kernel at a bandwidth of 1, by which
        bandwidths are made equivalent between kernels. It needs no `x`.
    subdensity : bool, default False
        Whether weights with another sum are meant, and need no warning.
    n : int, default 512
        At how many points to estimate.
    start, to : float, optional
        The first and last of these points. R calls the first `from`.
    cut : float, default 3
        How many bandwidths beyond the data those lie by default.
    ext : float, default 4
        How many bandwidths beyond those the bins reach.
    old_coords : bool, default False
        Whether to give the slightly larger values of R before 4.4.
    na_rm : bool, default False
        Whether to leave out missing values. Otherwise they are refused.
    data_name : str, default "x"
        The name to print, which R takes from the call.
    **options
        R's `window` is refused by name.

    Returns
    -------
    Density or float
        An estimate has R's parts `x`, `y`, `bw`, `n` and `data_name`.

    Notes
    -----
    Given weights, R takes away the mass of infinite values twice, and pyport once.

    Examples
    --------
    >>> print(base.density([1, 2, 2, 3, 5, 8], bw=1, n=3, start=0, to=4).y.round(4))
    [0.0591 0.2144 0.0994]
    """
    refuse_options("density", options, _UNSUPPORTED)
    kernel = match_choice("kernel", kernel, ["gaussian", *_BOUNDED_KERNELS])
    if as_flag("give_rkern", give_rkern):
        return _roughness(kernel)
    if x is None:
        raise TypeError("density needs x, unless give_rkern is True.")
    if width is not None and bw == "nrd0":
        radius = 2 if kernel == "gaussian" else _BOUNDED_KERNELS[kernel].reach
        bw = as_number("width", width) / (2 * radius)
    n = as_count("n", n, 1, _MOST_POINTS)
    values, masses = _weighted(x, weights, as_flag("na_rm", na_rm))
    if not as_flag("subdensity", subdensity) and not _sum_to_one(masses):
        warnings.warn(
            f"The weights sum to {masses.sum():g}, and so will the density.", stacklevel=2
        )
    is_finite = np.isfinite(values)
    if not is_finite.all():
        values, masses = values[is_finite], masses[is_finite]
    if not len(values):
        raise ValueError("x must hold at least one finite number.")
    if isinstance(bw, str) and weights is not None and np.ptp(masses):
        warnings.warn(f"The rule bw={bw!r} takes no notice of the weights.", stacklevel=2)
    bw = as_number("adjust", adjust) * _bandwidth(values, bw)
    if bw <= 0:
        raise ValueError(f"The bandwidth must be positive, not {bw:g}.")
    margin = as_number("cut", cut) * bw
    first = values.min() - margin if start is None else as_number("start", start)
    last = values.max() + margin if to is None else as_number("to", to)
    reach = as_number("ext", ext) * bw
    if first > last or reach < 0 or not first - reach < last + reach:
        raise ValueError(f"start={first:g}, to={last:g} and ext={ext:g} must span some range.")
    bins = max(_LEAST_BINS, 2 ** math.ceil(math.log2(n)))
    grid, spacing = np.linspace(first - reach, last + reach, bins, retstep=True)
    binned = np.zeros(bins)
    for block in slices(0, len(values), max(BLOCK, bins)):
        binned += _bin_linearly((values[block] - grid[0]) / spacing, masses[block], bins)
    if as_flag("old_coords", old_coords):
        spacing *= (bins - 1) / (bins - 0.5)
    smoothed = _convolve(binned, _heights(kernel, np.arange(bins + 1) * spacing, bw))
    points = np.linspace(first, last, n)
    return Density(points, np.interp(points, grid, smoothed), bw, len(is_finite), data_name)


def _sum_to_one(masses: Floats) -> bool:
    return bool(abs(masses.sum() - 1) <= 1.5e-8)


def _weighted(x: Data, weights: Data | None, na_rm: bool) -> tuple[Floats, Floats]:
    """Return the values that are not missing, and the mass of each."""
    refuse_frame("x", x)
    values = as_numeric("x", x).ravel("F")
    is_kept = ~np.isnan(values)
    if not na_rm and not is_kept.all():
        raise ValueError(
            f"x is missing in row {is_kept.argmin()}; pass na_rm=True to leave it out."
        )
    if not is_kept.any():
        raise ValueError("x must hold at least one finite number.")
    if weights is None:
        present = values if is_kept.all() else values[is_kept]
        return present, np.broadcast_to(1 / len(present), len(present))
    masses = as_finite_vector("weights", weights)
    check_length("weights", masses, len(values), "x")
    if masses.min() < 0:
        raise ValueError(f"weights must not be negative, as it is in row {(masses < 0).argmax()}.")
    kept = masses[is_kept]
    if not kept.any():
        raise ValueError("weights must be positive for some value of x.")
    if _sum_to_one(masses) and not is_kept.all():
        kept = kept / kept.sum()
    return values[is_kept], kept


def _bandwidth(values: Floats, bw: float | str) -> float:
    if not isinstance(bw, str):
        return as_number("bw", bw)
    check_choice("bw", bw.lower(), RULES)
    if len(values) < 2:
        raise ValueError(f"x must hold at least 2 finite numbers for the rule bw={bw!r}.")
    return RULES[bw.lower()](values)


def _bin_linearly(positions: Floats, masses: Floats, bins: int) -> Floats:
    """Share each mass between the two nearest bins. What falls beyond the grid is lost."""
    shifted = positions.clip(-1, bins)
    floors = np.floor(shifted)
    shares = shifted - floors
    places = floors.astype(int) + 1
    padded = np.bincount(places, masses * (1 - shares), bins + 3)
    padded += np.bincount(places + 1, masses * shares, bins + 3)
    return np.asarray(padded[1 : bins + 1], float)


def _heights(kernel: str, distances: Floats, bw: float) -> Floats:
    if kernel == "gaussian":
        return np.exp(-((distances / bw) ** 2) / 2) / (bw * math.sqrt(2 * math.pi))
    bounded = _BOUNDED_KERNELS[kernel]
    radius = bw * bounded.reach
    return np.where(distances < radius, bounded.shape(distances / radius) / radius, 0)


def _roughness(kernel: str) -> float:
    if kernel == "gaussian":
        return 1 / (2 * math.sqrt(math.pi))
    bounded = _BOUNDED_KERNELS[kernel]
    return bounded.roughness / bounded.reach


def _convolve(binned: Floats, heights: Floats) -> Floats:
    """Convolve round a circle of twice the length, so that neither end reaches the other."""
    around = np.concatenate([heights, heights[-2:0:-1]])
    smoothed = np.fft.irfft(np.fft.rfft(binned, len(around)) * np.fft.rfft(around))
    return np.maximum(smoothed[: len(binned)], 0)
