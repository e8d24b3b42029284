"""R's `prcomp`."""

import math
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from pyport.base import rounding
from pyport.base.multivariate.labels import Labels, column_labels, row_labels
from pyport.base.summaries import cumsum
from pyport.base.transforms import ForColumns, State, for_each_column, scale
from pyport.semantics.long_double.sums import average, total
from pyport.semantics.printing import format_matrix, format_r_matrix, format_vector
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_matrix, as_numeric
from pyport.validation.frames import as_frame, framed, labelled_matrix
from pyport.validation.scalars import as_count, as_flag, as_number

Adjustment: TypeAlias = "Floats | pd.Series[float] | Literal[False]"
# Below this, a second call of LAPACK costs more than it saves.
_MANY_CELLS = 5000
_IMPORTANCE = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]


@dataclass(frozen=True, eq=False, repr=False)
class Prcomp:
    """Principal components: their standard deviations, loadings (`rotation`) and scores (`x`)."""

    sdev: Floats
    rotation: pd.DataFrame
    center: Adjustment
    scale: Adjustment
    x: pd.DataFrame | None

    def predict(self, newdata: Data | None = None) -> pd.DataFrame:
        """Return the scores of new rows, whose columns are found by name if both have names."""
        if newdata is None:
            if self.x is None:
                raise ValueError("newdata must be given, since retx=False kept no scores.")
            return self.x
        points = _columns_for(newdata, row_labels(self.rotation))
        if points.ndim != 2 or points.shape[1] != len(self.rotation):
            raise ValueError(
                f"newdata must be a matrix of {len(self.rotation)} columns, "
                f"not an array of shape {points.shape}."
            )
        scores = scale(points, self.center, self.scale) @ self.rotation.to_numpy()
        return labelled_matrix(scores, row_labels(newdata), self.rotation.columns)

    def summary(self) -> "PrcompSummary":
        """Add `importance`, the share of the variance that each component has."""
        variances = self.sdev**2
        with np.errstate(invalid="ignore"):
            shares = variances / total(variances)
        rows = [self.sdev, rounding.round(shares, 5), rounding.round(cumsum(shares), 5)]
        unnamed = [""] * (len(self.sdev) - self.rotation.shape[1])
        importance = labelled_matrix(np.array(rows), _IMPORTANCE, [*self.rotation, *unnamed])
        return PrcompSummary(self.sdev, self.rotation, self.center, self.scale, self.x, importance)

    def __repr__(self) -> str:
        rows, columns = self.rotation.shape
        return (
            f"Standard deviations (1, .., p={len(self.sdev)}):\n"
            f"{format_vector(self.sdev)}\n\n"
            f"Rotation (n x k) = ({rows} x {columns}):\n{format_r_matrix(self.rotation)}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class PrcompSummary(Prcomp):
    """Principal components with the table of their importance."""

    importance: pd.DataFrame

    def __repr__(self) -> str:
        kept = self.rotation.shape[1]
        which = f"first k={kept} (out of {len(self.sdev)}) " if kept < len(self.sdev) else ""
        return (
            f"Importance of {which}components:\n{format_matrix(self.importance.iloc[:, :kept], 4)}"
        )


def prcomp(
    x: Data,
    retx: bool = True,
    center: ForColumns = True,
    scale_: ForColumns = False,
    tol: float | None = None,
    rank_: int | None = None,
) -> Prcomp:
    """Find the principal components of a matrix, as R's `prcomp` does, with R's signs.

    Parameters
    ----------
    x : array_like of shape (n, p)
        The observations, none of which may be missing. R's formula form is not supported.
    retx : bool, default True
        Whether to keep the scores.
    center, scale_ : bool, array_like of shape (p,) or dict
        As `center` and `scale` are for `scale`. By default the columns are only centred.
    tol : float, optional
        Leave out the components whose standard deviation is at most `tol` times the first's.
    rank_ : int, optional
        The most components to keep.

    Returns
    -------
    Prcomp
        It has `sdev`, `rotation`, `center`, `scale` and `x`, and the methods `predict` and
        `summary`.

    Notes
    -----
    The signs are those of LAPACK's `dgesdd`, which R calls too. Where components have equal
    variances, or none, rounding decides their directions, and R's own vary between machines.

    Examples
    --------
    >>> base.prcomp([[1, 2], [2, 1], [4, 6]]).sdev.round(4)
    array([2.9788, 0.6784])
    """
    if isinstance(x, str):
        raise NotImplementedError("prcomp does not support R's formula; pass the columns as x.")
    names = column_labels(x)
    points = np.array(as_matrix("x", x), order="F")
    centres = _subtract_centres(points, _in_order("center", center, points, names))
    scales = _in_order("scale", scale_, points, names)
    if scales is not False:
        used: State = {}
        points = scale(points, False, scales, _state=used)
        scales = used["scale"]
    _check_scaled(points, names)
    _, singular, directions = np.linalg.svd(_shortened(points), full_matrices=False)
    sdev = singular / math.sqrt(max(len(points) - 1, 1))
    kept = len(sdev)
    if rank_ is not None:
        kept = min(kept, as_count("rank_", rank_, 1))
    if tol is not None:
        kept = min(kept, int(np.count_nonzero(sdev > sdev[0] * as_number("tol", tol))))
    if not kept:
        raise ValueError(f"tol must leave at least one component, and {tol} leaves none.")
    loadings = directions[:kept].T
    components = pd.Index([f"PC{number}" for number in range(1, kept + 1)])
    scores = None
    if as_flag("retx", retx):
        # By columns, as pandas keeps them, the scores need no copy.
        frame = pd.DataFrame((loadings.T @ points.T).T, row_labels(x), components, copy=False)
        scores = labelled_matrix(frame, None, None)
    return Prcomp(
        sdev=sdev,
        rotation=labelled_matrix(loadings, names, components),
        center=_adjustment(centres, names),
        scale=_adjustment(scales, names),
        x=scores,
    )


def _shortened(points: Floats) -> Floats:
    """Take the first step of `dgesdd` on a tall matrix, which spares it the left singular vectors.

    Cross-products are faster, but their rounding turns a sign in about one table in a hundred.
    """
    if points.size < _MANY_CELLS or len(points) < 2 * points.shape[1]:
        return points
    return np.asarray(np.linalg.qr(points, mode="r"))


def _in_order(name: str, given: ForColumns, x: Floats, names: Labels) -> Floats | bool:
    """Return a flag, or a value for each column. Those may be given by the columns' names."""
    if isinstance(given, (bool, np.bool_)):
        return bool(given)
    return for_each_column(name, given, labelled_matrix(x[:0], None, names), x.shape[1]).ravel()


def _subtract_centres(points: Floats, center: Floats | bool) -> Floats | bool:
    """Centre in place, which saves the copies that `scale` makes."""
    if center is True:
        center = average(points.T, is_refined=False)
    with np.errstate(over="ignore"):
        points -= center
    return center


def _check_scaled(points: Floats, names: Labels) -> None:
    is_finite = np.isfinite(points).all(axis=0)
    if is_finite.all():
        return
    place = int(is_finite.argmin())
    column = place if names is None else names.tolist()[place]
    raise ValueError(
        f"column {column!r} of x cannot be scaled: "
        "it is constant, or its center or scale_ is missing or 0."
    )


def _adjustment(used: Floats | bool, names: Labels) -> Adjustment:
    if isinstance(used, bool):
        return False
    return used.copy() if names is None else pd.Series(used, names, copy=True)


def _columns_for(newdata: Any, names: Labels) -> Floats:
    given = column_labels(newdata)
    if names is None or given is None:
        return as_numeric("newdata", framed(newdata))
    for name in names:
        if name not in given:
            raise ValueError(f"newdata must have the column {name!r}.")
    return as_numeric("newdata", as_frame("newdata", newdata)[names])
