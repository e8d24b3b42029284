"""The numbers of R's `hist`."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.base.covariances import sd
from pyport.base.descriptive.bandwidths import quantile_range
from pyport.base.descriptive.breaks import MOST_INTERVALS, pretty
from pyport.semantics.lists import format_list
from pyport.semantics.numbers import signif
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.arrays import as_numeric, refuse_frame
from pyport.validation.scalars import as_count, as_flag, as_number, match_choice

_DRAWING_OPTIONS = {
    *("freq", "probability", "density", "angle", "col", "border", "labels", "axes"),
    *("main", "sub", "xlab", "ylab", "xlim", "ylim", "xaxt", "yaxt"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Histogram:
    """The cells of a histogram. `breaks` is one longer than the other arrays."""

    breaks: Floats
    counts: Ints
    density: Floats
    mids: Floats
    xname: str
    equidist: bool

    def __repr__(self) -> str:
        return format_list(vars(self)) + '\nattr(,"class")\n[1] "histogram"'


def hist(
    x: Data,
    breaks: Data | Callable[[Floats], Data] = "Sturges",
    *,
    include_lowest: bool = True,
    right: bool = True,
    fuzz: float = 1e-7,
    plot: bool = False,
    xname: str = "x",
    **drawing: Any,
) -> Histogram:
    """Count the values in each cell of a histogram, as R's `graphics::hist` does.

    Parameters
    ----------
    x : array_like
        Numbers. Those that are not finite are left out.
    breaks : str, int, array_like or callable, default "Sturges"
        The edges of the cells, or about how many cells to make, or a function of `x` that gives
        either. The rules "Sturges", "Scott" and "FD" choose a number.
    include_lowest : bool, default True
        Whether the outermost open edge counts as closed, when the edges are given.
    right : bool, default True
        Whether a value on an edge belongs to the cell on its left. NumPy does the opposite.
    fuzz : float, default 1e-7
        A value within this share of a cell's width of an edge counts as on it.
    plot : bool, default False
        Nothing is drawn, so True is refused.
    xname : str, default "x"
        The name of the data, which R takes from the call.
    **drawing
        R's options for drawing, such as `col`, change no number. As in R with `plot = FALSE`, a
        warning names them. Any other option is refused.

    Returns
    -------
    Histogram
        It has R's parts `breaks`, `counts`, `density`, `mids`, `xname` and `equidist`.

    Examples
    --------
    >>> cells = base.hist([1, 2, 2, 3, 5, 8])
    >>> print(cells.breaks, cells.counts)
    [0. 2. 4. 6. 8.] [3 1 1 1]
    """
    if as_flag("plot", plot):
        raise NotImplementedError("hist draws nothing, and does not support R's option plot=True.")
    for option in drawing:
        if option not in _DRAWING_OPTIONS:
            raise NotImplementedError(f"hist does not support the option {option}.")
        warnings.warn(f"hist draws nothing, and makes no use of {option}.", stacklevel=2)
    refuse_frame("x", x)
    values = as_numeric("x", x)
    values = values[np.isfinite(values)]
    if not len(values):
        raise ValueError("x must hold at least one finite number.")
    include_lowest = as_flag("include_lowest", include_lowest)
    if as_number("fuzz", fuzz) < 0:
        raise ValueError(f"fuzz must be at least 0, not {fuzz:g}.")
    if isinstance(breaks, str):
        breaks = _RULES[match_choice("breaks", breaks.lower(), _RULES)]
    chosen = as_numeric("breaks", breaks(values) if callable(breaks) else breaks).ravel()
    if len(chosen) == 1:
        cells = as_count("breaks", chosen.item(), 1, MOST_INTERVALS)
        edges = pretty(np.array([values.min(), values.max()]), cells, min_n=1)
    else:
        edges = np.sort(chosen)
    widths = np.diff(edges)
    if not (len(widths) and np.isfinite(edges).all() and widths.all()):
        raise ValueError(f"breaks must be finite and distinct, not {edges}.")
    include_lowest = include_lowest or callable(breaks) or len(chosen) == 1
    slack = fuzz * _typical_width(widths, values)
    counts = _count(values, edges, slack, as_flag("right", right), include_lowest)
    return Histogram(
        breaks=edges,
        counts=counts,
        density=counts / (len(values) * widths),
        mids=(edges[1:] + edges[:-1]) / 2,
        xname=xname,
        equidist=len(chosen) == 1 or bool(np.ptp(widths) < 1e-7 * widths.mean()),
    )


def _typical_width(widths: Floats, values: Floats) -> float:
    if len(widths) <= 2:
        return float(np.ptp(values))
    return float(widths.min() if len(widths) <= 4 else np.median(widths))


def _count(values: Floats, edges: Floats, slack: float, right: bool, include_lowest: bool) -> Ints:
    # Each edge moves away from the cell that it closes.
    is_moved_up = np.full(len(edges), right)
    if include_lowest:
        is_moved_up[[0, -1]] = False, True
    moved = np.where(is_moved_up, edges + slack, edges - slack)
    ordered = np.sort(values)
    up_to = ordered.searchsorted(moved, "right")
    before = ordered.searchsorted(moved, "left")
    counts = np.diff(np.where(is_moved_up, up_to, before))
    if counts.sum() < len(values):
        raise ValueError(
            f"breaks from {edges[0]:g} to {edges[-1]:g} must take in all of x, "
            f"which runs from {ordered[0]:g} to {ordered[-1]:g}."
        )
    return counts


def _sturges(x: Floats) -> int:
    return math.ceil(math.log2(len(x)) + 1)


def _scott(x: Floats) -> int:
    width = 3.5 * sd(x) * len(x) ** (-1 / 3)
    return max(math.ceil(np.ptp(x) / width), 1) if width > 0 else 1


def _freedman_diaconis(x: Floats) -> int:
    # Five digits keep rounding error from passing for spread.
    rounded = signif(x, 5)
    spread = 2 * quantile_range(rounded)
    # Where the quartiles tie, quantiles further out stand in, and at last the deviation.
    for tail in 0.5 ** np.arange(3, 10):
        spread = spread or quantile_range(rounded, tail) / (1 - 2 * tail)
    spread = spread or 3.5 * float(sd(x))
    return math.ceil(np.ptp(x) / spread * len(x) ** (1 / 3)) if spread > 0 else 1


_RULES = {
    "sturges": _sturges,
    "scott": _scott,
    "fd": _freedman_diaconis,
    "freedman-diaconis": _freedman_diaconis,
}
