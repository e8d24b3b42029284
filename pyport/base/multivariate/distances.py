"""R's `dist` and `as.dist`."""

import math
import sys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyport.base.multivariate.labels import Labels, column_labels, row_labels
from pyport.runtime.kernels import kernel_with
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntVector
from pyport.runtime.threads import run, slices
from pyport.semantics.missing import NA
from pyport.semantics.numbers import format_numbers
from pyport.semantics.printing import format_matrix
from pyport.semantics.types import Array, Data, Floats
from pyport.validation.arrays import as_numeric, check_at_most_matrix
from pyport.validation.frames import framed, labelled_matrix
from pyport.validation.scalars import as_flag, as_number, match_choice

_METHODS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
_EUCLIDEAN, _MAXIMUM, _MANHATTAN, _CANBERRA, _BINARY, _MINKOWSKI = range(len(_METHODS))
_TINY = sys.float_info.min
_TERMS_A_JOB = 2**23


@dataclass(frozen=True, eq=False, repr=False)
class Dist:
    """The distances between `size` observations.

    `values` is the lower triangle by columns, which is the order of both R and SciPy's `pdist`.
    NumPy and SciPy take a `Dist` for that vector.
    """

    values: Floats
    size: int
    labels: Labels = None
    method: str | None = None
    diag: bool = False
    upper: bool = False

    def as_matrix(self) -> pd.DataFrame:
        """Return the square matrix, as R's `as.matrix` does."""
        from scipy.spatial.distance import squareform

        return labelled_matrix(squareform(self.values), self.labels, self.labels)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        if not len(self):
            return "dist(0)"
        texts = format_numbers(self.as_matrix().to_numpy().ravel())
        cells = np.array(texts, object).reshape(self.size, self.size)
        if not self.upper:
            cells[np.triu_indices(self.size, 1)] = ""
        if not self.diag:
            np.fill_diagonal(cells, "")
        names = list(range(1, self.size + 1) if self.labels is None else self.labels)
        table = pd.DataFrame(cells, names, names)
        return format_matrix(table if self.diag or self.upper else table.iloc[1:, :-1])


def dist(
    x: Data, method: str = "euclidean", diag: bool = False, upper: bool = False, p: float = 2
) -> Dist:
    """Return the distances between the rows of a matrix, as R's `dist` does.

    Parameters
    ----------
    x : array_like of shape (n,) or (n, p)
        The observations. A column that is missing in either of two rows is left out of their
        distance, and a sum is scaled up to make up for it. With no column left it is NA.
    method : str, default "euclidean"
        Or "maximum", "manhattan", "canberra", "binary" or "minkowski".
    diag, upper : bool, default False
        Whether the diagonal and the upper triangle are printed.
    p : float, default 2
        The power of Minkowski's distance.

    Returns
    -------
    Dist
        It has `values`, `size`, `labels` and `method`. `as_matrix()` gives the square matrix.

    Examples
    --------
    >>> base.dist([[0, 0], [3, 4], [6, 8]])
       1  2
    2  5
    3 10  5
    """
    method = match_choice("method", method, _METHODS)
    power = as_number("p", p)
    if method == "minkowski" and power <= 0:
        raise ValueError(f"p must be above 0, not {p}.")
    points = as_numeric("x", framed(x))
    check_at_most_matrix("x", points)
    if not points.size:
        raise ValueError(f"x must be a matrix with values, not an array of shape {points.shape}.")
    points = points if points.ndim == 2 else points.reshape(-1, 1)
    values = _all_distances(points, method, power)
    flags = as_flag("diag", diag), as_flag("upper", upper)
    return Dist(values, len(points), row_labels(x), method, *flags)


def as_dist(m: Data | Dist, diag: bool | None = None, upper: bool | None = None) -> Dist:
    """Take the lower triangle of a square matrix for distances, as R's `as.dist` does.

    Parameters
    ----------
    m : array_like of shape (n, n) or Dist
        The dissimilarities. The diagonal and the upper triangle are not read.
    diag, upper : bool, optional
        Whether the diagonal and the upper triangle are printed.

    Returns
    -------
    Dist
        As for `dist`.

    Examples
    --------
    >>> base.as_dist([[0, 9, 9], [1, 0, 9], [2, 3, 0]]).values
    array([1., 2., 3.])
    """
    d = m if isinstance(m, Dist) else _lower_triangle(m)
    return replace(
        d,
        diag=d.diag if diag is None else as_flag("diag", diag),
        upper=d.upper if upper is None else as_flag("upper", upper),
    )


def _lower_triangle(m: Data) -> Dist:
    square = as_numeric("m", framed(m))
    if square.ndim != 2 or square.shape[0] != square.shape[1]:
        raise ValueError(f"m must be a square matrix, not an array of shape {square.shape}.")
    labels = row_labels(m)
    if labels is None:
        labels = column_labels(m)
    return Dist(square.T[~np.tri(len(square), dtype=bool)], len(square), labels)


def _all_distances(points: Floats, method: str, p: float) -> Floats:
    count = len(points)
    columns = np.ascontiguousarray(points.T)
    is_finite = np.isfinite(columns).all(axis=1).astype(np.int64)
    values = np.empty(math.comb(count, 2))

    def fill(rows: slice) -> None:
        start, stop = (len(values) - math.comb(count - row, 2) for row in (rows.start, rows.stop))
        out = values[start:stop]
        used = np.empty(count)
        _fill_distances(
            columns, is_finite, rows.start, rows.stop, _METHODS.index(method), p, used, out
        )
        out[np.isnan(out)] = NA

    jobs = slices(0, count, math.ceil(_TERMS_A_JOB / points.size))
    run(fill, jobs, "distances", uses_blas=False)
    return values


# SciPy knows no missing values, and the ties of `hclust` turn on the last bit of each sum.
@kernel_with(steps=lambda columns, *others: len(columns) * len(others[-1]))
def _fill_distances(
    columns: FloatMatrix,
    is_finite: IntVector,
    start: int,
    stop: int,
    method: int,
    p: float,
    used: FloatVector,
    out: FloatVector,
) -> None:
    """Fill `out` with the distances from each of these rows to all later ones."""
    for row in range(start, stop):
        later = columns.shape[1] - row - 1
        if method == _BINARY:
            for j in range(later):
                out[j] = _share_unmatched(columns, row, row + 1 + j)
        else:
            _distances_from(columns, is_finite, row, method, p, used, out[:later])
        out = out[later:]


def _distances_from(
    columns: FloatMatrix,
    is_finite: IntVector,
    row: int,
    method: int,
    p: float,
    used: FloatVector,
    totals: FloatVector,
) -> None:
    """Add a column to all the totals at a time, so that no sum waits for its own last step."""
    for j in range(len(totals)):
        totals[j] = 0
        used[j] = len(columns)
    for column in range(len(columns)):
        own = columns[column, row]
        others = columns[column][row + 1 :]
        # With a constant method, and nothing to leave out, a loop becomes vector instructions.
        if method == _EUCLIDEAN and is_finite[column]:
            for j in range(len(totals)):
                totals[j] += _term(own, others[j], _EUCLIDEAN, p)
        elif method == _MANHATTAN and is_finite[column]:
            for j in range(len(totals)):
                totals[j] += _term(own, others[j], _MANHATTAN, p)
        else:
            for j in range(len(totals)):
                term = _term(own, others[j], method, p)
                if math.isnan(term):
                    used[j] -= 1
                else:
                    totals[j] = max(totals[j], term) if method == _MAXIMUM else totals[j] + term
    _finish(totals, used, len(columns), method, p)


def _finish(totals: FloatVector, used: FloatVector, width: int, method: int, p: float) -> None:
    """Scale up the totals that lack some columns, and take the root."""
    for j in range(len(totals)):
        if not used[j]:
            totals[j] = math.nan
        elif used[j] < width and method != _MAXIMUM:
            totals[j] /= used[j] / width
    if method == _EUCLIDEAN:
        for j in range(len(totals)):
            totals[j] = math.sqrt(totals[j])
    elif method == _MINKOWSKI:
        for j in range(len(totals)):
            totals[j] = _power(totals[j], 1 / p)


def _term(a: float, b: float, method: int, p: float) -> float:
    """Return what one column adds to a distance, or NaN if it is left out."""
    gap = abs(a - b)
    if method == _EUCLIDEAN:
        return gap * gap
    if method == _MINKOWSKI:
        return _power(gap, p)
    if method != _CANBERRA:
        return gap
    if math.isinf(gap):
        return 1.0
    size = abs(a) + abs(b)
    return gap / size if size > _TINY else math.nan


def _power(base: float, exponent: float) -> float:
    power: float = base * base if exponent == 2 else base**exponent
    return power


def _share_unmatched(columns: FloatMatrix, i: int, j: int) -> float:
    """Of the columns in which either row is not 0, return the share in which only one is."""
    used = either = only_one = 0
    for column in range(len(columns)):
        a = columns[column, i]
        b = columns[column, j]
        if math.isfinite(a) and math.isfinite(b):
            used += 1
            either += int(a != 0 or b != 0)
            only_one += int((a != 0) != (b != 0))
    return only_one / max(either, 1) if used else math.nan
