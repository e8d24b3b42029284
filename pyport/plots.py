"""Figures for your own results. Each draws on `ax`, or on a new figure, and returns the axes."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from pyport.base import factor, sd
from pyport.semantics.types import Data
from pyport.validation.arrays import as_matrix, as_vector, check_length
from pyport.validation.labels import as_labels
from pyport.validation.scalars import as_integer

# Okabe and Ito's palette, which colour-blind readers can tell apart. Shapes repeat the distinction.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442"]
MARKERS = ["o", "^", "s", "D", "v", "P", "X", "*"]
_MOST_TICKS = 12


def _axes(ax: Axes | None) -> Axes:
    return ax or plt.subplots(layout="constrained")[1]


def _classes(*labels: Any) -> list[Any]:
    classes = factor(np.concatenate([np.ravel(each).astype(object) for each in labels])).categories
    as_integer(
        "The number of classes", len(classes), 1, len(COLOURS), "the colours that stay distinct"
    )
    return classes.tolist()


def _draw_points(ax: Axes, points: Data, labels: Data, classes: list[Any]) -> list[Any]:
    xy = as_matrix("points", points)
    if xy.shape[1] != 2:
        raise ValueError(f"points must have 2 columns, not {xy.shape[1]}.")
    given = np.asarray(as_labels("labels", labels, len(xy), "points"))
    if isinstance(points, pd.DataFrame):
        ax.set(xlabel=points.columns[0], ylabel=points.columns[1])
    return [
        ax.scatter(
            xy[given == name, 0],
            xy[given == name, 1],
            c=colour,
            marker=marker,
            edgecolors="white",
            linewidths=0.6,
            label=str(name),
        )
        for name, colour, marker in zip(classes, COLOURS, MARKERS, strict=False)
    ]


def _legend(ax: Axes, handles: list[Any]) -> Axes:
    ax.legend(
        handles=handles, title="Class", loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )
    return ax


def scatter(points: Data, labels: Data, *, ax: Axes | None = None) -> Axes:
    """Plot points by their class, as R's `plot(points, col = labels)` does.

    Parameters
    ----------
    points : array_like of shape (n, 2)
        The points.
    labels : array_like of shape (n,)
        Their classes, of which there may be up to 8.
    ax : Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    Axes
        What was drawn on.

    Examples
    --------
    >>> from pyport import plots
    >>> iris = datasets.iris()
    >>> plots.scatter(iris.iloc[:, :2], iris.Species).get_xlabel()
    'Sepal.Length'
    """
    ax = _axes(ax)
    ax.set(xlabel="x1", ylabel="x2")
    return _legend(ax, _draw_points(ax, points, labels, _classes(labels)))


def decision_regions(
    p: Data, q: Data, grid: Data, points: Data | None = None, labels: Data | None = None,
    *, ax: Axes | None = None,
) -> Axes:  # fmt: skip
    """Shade the plane by the class that is predicted at each point of a grid.

    Parameters
    ----------
    p, q : array_like
        The grid's values across and up.
    grid : array_like of shape (len(p), len(q))
        The class at each point, as `count_k_grid` gives it. There may be up to 8 classes.
    points, labels : array_like, optional
        Points to draw on top, as for `scatter`.
    ax : Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    Axes
        What was drawn on.

    Examples
    --------
    >>> from pyport import plots
    >>> axis = base.seq(-5, 5, 0.5)
    >>> grid = pyport.count_k_grid(datasets.knn_article(), axis, axis, 3)
    >>> ax = plots.decision_regions(axis, axis, grid)
    """
    across = as_vector("p", p)
    up = as_vector("q", q)
    cells = np.asarray(grid)
    if cells.shape != (len(across), len(up)):
        raise ValueError(f"grid must have shape {(len(across), len(up))}, not {cells.shape}.")
    if (points is None) != (labels is None):
        raise ValueError("points and labels must be given together.")
    ax = _axes(ax)
    classes = _classes(cells, [] if labels is None else labels)
    codes = factor(cells.ravel(), np.array(classes, object)).codes.reshape(cells.shape).T
    palette = ListedColormap(COLOURS[: len(classes)])
    ax.pcolormesh(across, up, codes, cmap=palette, vmin=-0.5, vmax=len(classes) - 0.5, alpha=0.25)
    for code in np.unique(codes)[1:]:
        ax.contour(across, up, codes == code, [0.5], colors="0.25", linewidths=0.7)
    ax.set(xlabel="x1", ylabel="x2")
    if points is not None and labels is not None:
        return _legend(ax, _draw_points(ax, points, labels, classes))
    pairs = zip(classes, COLOURS, strict=False)
    return _legend(ax, [Patch(color=colour, alpha=0.25, label=str(name)) for name, colour in pairs])


def error_curve(
    ks: Data, errors: Data, *, label: str = "Error rate", ax: Axes | None = None
) -> Axes:
    """Plot error rates against k. Each further curve on the same axes gets its own style.

    Parameters
    ----------
    ks, errors : array_like of shape (m,)
        The values of k and their error rates, as `cv_knn` gives them.
    label : str, default "Error rate"
        The name of the curve in the legend.
    ax : Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    Axes
        What was drawn on.

    Examples
    --------
    >>> from pyport import plots
    >>> len(plots.error_curve([1, 3, 5], [0.2, 0.1, 0.15]).lines)
    1
    """
    ax = _axes(ax)
    ks = as_vector("ks", ks)
    check_length("errors", as_vector("errors", errors), len(ks), "ks")
    rounds, turn = divmod(len(ax.lines), len(COLOURS))
    style = "--" if rounds else "-"
    ax.plot(ks, errors, style, color=COLOURS[turn], marker=MARKERS[turn], label=label)
    ax.set(xlabel="k", ylabel="Error rate")
    if len(ks) <= _MOST_TICKS:
        ax.set_xticks(ks)
    ax.legend(frameon=False)
    return ax


def bootstrap(result: Any, *, index: int = 0, ax: Axes | None = None) -> Axes:
    """Draw a histogram of bootstrap replicates, as R's `plot` of a `boot` object does.

    Parameters
    ----------
    result : result of `boot`, `bt` or `bt_ols`
        The bootstrap.
    index : int, default 0
        The element of the statistic, counted from 0.
    ax : Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    Axes
        What was drawn on.

    Examples
    --------
    >>> from pyport import plots
    >>> ax = plots.bootstrap(pyport.bt(datasets.portfolio(), faithful.func_1, 200))
    """
    if hasattr(result, "t0"):
        original = np.ravel(result.t0)
        every_replicate = np.reshape(result.t, (-1, len(original)))
    else:
        original = np.ravel(result.original)
        every_replicate = np.reshape(result.replicates, (-1, len(original)))
    index = as_integer("index", index, 0, len(original) - 1, "the statistic's last element")
    replicates = every_replicate[:, index]
    replicates = replicates[np.isfinite(replicates)]
    centre = original[index]
    error = sd(replicates)
    ax = _axes(ax)
    ax.hist(
        replicates,
        bins=30,
        color=COLOURS[0],
        edgecolor="white",
        label=f"{len(replicates)} replicates",
    )
    ax.axvline(centre, color=COLOURS[1], linewidth=2, label=f"Original: {centre:.4g}")
    ax.axvspan(
        centre - error,
        centre + error,
        color="0.88",
        zorder=0,
        label=f"± standard error: {error:.4g}",
    )
    ax.set(xlabel="Statistic", ylabel="Resamples", ymargin=0.35)
    ax.legend(loc="upper right", fontsize="small", framealpha=1)
    return ax
