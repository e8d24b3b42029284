"""Checks of the kNN article's data: points (x1, x2) in a plane, with labels y of 0 and 1."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.types import Floats, Ints
from pyport.validation.arrays import as_finite, as_matrix, as_vector, refuse_factors
from pyport.validation.frames import as_frame, to_pandas
from pyport.validation.points import SAFE_SIZE, check_reach
from pyport.validation.scalars import as_integer, as_number

_COLUMNS = ["x1", "x2", "y"]


class Plane(NamedTuple):
    frame: pd.DataFrame
    points: Floats
    labels: Floats


class PlaneQuery(NamedTuple):
    """The arguments of `CountK`, checked."""

    plane: Plane
    point: Floats
    k: int


class PlaneFold(NamedTuple):
    """The arguments of `kFold`, checked."""

    plane: Plane
    k: int
    rows: Ints


def as_coordinates(x: Any, y: Any, p: Any, q: Any) -> tuple[Any, ...]:
    """Check the arguments of `Calc_ED`."""
    # CountK comes here once for each row, so plain numbers go straight through.
    are_plain = type(x) is type(y) is type(p) is type(q) is float
    if are_plain and abs(x) + abs(y) + abs(p) + abs(q) < SAFE_SIZE:
        return x, y, p, q
    x, y, p, q = map(as_finite, "xypq", (x, y, p, q))
    shapes = {array.shape for array in (x, y, p, q) if array.size != 1}
    if len(shapes) > 1:
        raise ValueError(
            f"x, y, p and q must be single numbers or of one shape, not {sorted(shapes)}."
        )
    with np.errstate(over="ignore"):
        differences = np.stack(np.broadcast_arrays(x - p, y - q), axis=-1)
    check_reach(np.zeros((1, 2)), differences.reshape(-1, 2), squares=True)
    return x, y, p, q


def as_plane(df: Any) -> Plane:
    """Take a data frame with the columns x1, x2 and y, or a matrix of them in that order."""
    df = to_pandas(df)
    if isinstance(df, (pd.DataFrame, Mapping)):
        frame = as_frame("df", df)
    else:
        values = as_matrix("df", df)
        if values.shape[1] != len(_COLUMNS):
            raise ValueError(f"df must have the 3 columns x1, x2 and y, not {values.shape[1]}.")
        frame = pd.DataFrame(values, columns=_COLUMNS)
    names = frame.columns.tolist()
    if any(names.count(name) != 1 for name in _COLUMNS):
        raise ValueError(f"df must have the columns x1, x2 and y once each, not {names}.")
    # The class may be a factor, but not a coordinate.
    refuse_factors("column x1 of df", frame["x1"])
    refuse_factors("column x2 of df", frame["x2"])
    x1, x2, y = (as_finite(f"column {name} of df", frame[name].to_numpy()) for name in _COLUMNS)
    is_other = (y != 0) & (y != 1)
    if is_other.any():
        row = is_other.argmax()
        raise ValueError(f"column y of df must be 0 or 1, but row {row} holds {y[row]:g}.")
    return Plane(frame, np.array([x1, x2]).T, y)


def as_plane_query(df: Any, p: Any, q: Any, k: int) -> PlaneQuery:
    plane = as_plane(df)
    point = np.array([as_number("p", p), as_number("q", q)])
    check_reach(plane.points, point[None], squares=True)
    return PlaneQuery(plane, point, as_integer("k", k, 1, len(plane.points), "the rows of df"))


def as_plane_fold(df: Any, k: int, index: Any) -> PlaneFold:
    plane = as_plane(df)
    n = len(plane.points)
    given = np.asarray(as_vector("index", index))
    if given.dtype.kind not in "iuf" or not len(given):
        raise ValueError(
            f"index must hold at least one 0-based position, "
            f"not {len(given)} of type {given.dtype}."
        )
    is_valid = (given >= 0) & (given < n) & (given == np.floor(given))
    if not is_valid.all():
        row = is_valid.argmin()
        raise ValueError(
            f"row {row} of index must be a whole number from 0 to {n - 1}, not {given[row]}."
        )
    rows = given.astype(np.int64)
    check_reach(plane.points, plane.points[rows], squares=True)
    k = as_integer("k", k, 1, n - len(np.unique(rows)), "the rows outside index")
    return PlaneFold(plane, k, rows)
