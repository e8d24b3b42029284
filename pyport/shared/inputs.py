"""The arguments of each published function, checked and converted the same way in both layers."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.base.arguments import Data, Floats, Ints, floats, vector, whole
from pyport.engines.neighbours import distances
from pyport.shared import checks

Statistic = Callable[[Any, Ints], Any]
_PLANE_COLUMNS = ["x1", "x2", "y"]
_MARGINS = {"All", "Sum", "Total"}


def calc_ed(x: Data, y: Data, p: Data, q: Data) -> tuple[Any, ...]:
    # CountK comes here once for each row, so plain numbers go straight through.
    if (
        type(x) is type(y) is type(p) is type(q) is float
        and abs(x) + abs(y) + abs(p) + abs(q) < checks.SAFE_SIZE
    ):
        return x, y, p, q
    arrays = [checks.finite(name, each) for name, each in zip("xypq", (x, y, p, q), strict=True)]
    if len(shapes := {array.shape for array in arrays if array.size != 1}) > 1:
        raise ValueError(
            f"x, y, p and q must be single numbers or of one shape, not {sorted(shapes)}."
        )
    with np.errstate(over="ignore"):
        differences = np.broadcast_arrays(arrays[0] - arrays[2], arrays[1] - arrays[3])
    checks.within_reach(
        np.zeros((1, 2)), np.stack(differences, -1).reshape(-1, 2), distances.in_plane
    )
    return tuple(arrays)


def plane(df: Any) -> tuple[pd.DataFrame, Floats, Floats]:
    """The article's data frame, its points and their labels. A matrix has x1, x2 and y in order."""
    if isinstance(df, Mapping):
        df = pd.DataFrame(df)
    elif not isinstance(df, pd.DataFrame):
        if (values := checks.matrix("df", df)).shape[1] != len(_PLANE_COLUMNS):
            raise ValueError(f"df must have the 3 columns x1, x2 and y, not {values.shape[1]}.")
        df = pd.DataFrame(values, columns=_PLANE_COLUMNS)
    names = df.columns.tolist()
    if any(names.count(name) != 1 for name in _PLANE_COLUMNS):
        raise ValueError(f"df must have the columns x1, x2 and y once each, not {names}.")
    x1, x2, y = (checks.finite(f"column {x} of df", df[x].to_numpy()) for x in _PLANE_COLUMNS)
    if (other := (y != 0) & (y != 1)).any():
        raise ValueError(
            f"column y of df must be 0 or 1, but row {other.argmax()} holds {y[other.argmax()]:g}."
        )
    return df, np.array([x1, x2]).T, y


def plane_query(
    df: Any, p: Data, q: Data, k: int
) -> tuple[pd.DataFrame, Floats, Floats, Floats, int]:
    df, points, labels = plane(df)
    point = np.array([checks.number("p", p), checks.number("q", q)])
    checks.within_reach(points, point[None], distances.in_plane)
    return df, points, labels, point, whole("k", k, 1, len(df), "the rows of df")


def count_k(df: Any, p: Data, q: Data, k: int) -> tuple[pd.DataFrame, float, float, int]:
    df, _, _, point, k = plane_query(df, p, q, k)
    return df, point.item(0), point.item(1), k


def k_fold(df: Any, k: int, index: Data) -> tuple[pd.DataFrame, int, Ints]:
    df, points, _ = plane(df)
    given = vector("index", index)
    if given.dtype.kind not in "iuf" or not len(given):
        raise ValueError(
            f"index must hold at least one 0-based position, "
            f"not {len(given)} of type {given.dtype}."
        )
    if (bad := ~((given >= 0) & (given < len(df)) & (given == np.floor(given)))).any():
        whole(f"row {bad.argmax()} of index", given[bad.argmax()], 0, len(df) - 1)
    positions = given.astype(np.int64)
    checks.within_reach(points, points[positions], distances.in_plane)
    return (
        df,
        whole("k", k, 1, len(df) - len(np.unique(positions)), "the rows outside index"),
        positions,
    )


def confusion(tab: Any) -> tuple[Floats, bool]:
    """A square table of counts, and whether it had to be aligned by label to become one."""
    counts = checks.matrix("tab", tab)
    if (negative := (counts < 0).any(axis=1)).any():
        raise ValueError(
            f"tab must hold counts of at least 0, but row {negative.argmax()} does not."
        )
    rows, columns = (
        (axis.tolist() for axis in tab.axes) if isinstance(tab, pd.DataFrame) else ([], [])
    )
    if rows and rows[-1] in _MARGINS and np.allclose(counts[-1], counts[:-1].sum(axis=0)):
        raise ValueError(f"tab must come without its margins, but its last row is {rows[-1]!r}.")
    is_square = len(counts) == counts.shape[1]
    # Labels such as "true 0" and "predicted 0" say nothing about alignment.
    if rows == columns or (is_square and len(rows) > 1 and set(rows).isdisjoint(columns)):
        if not is_square:
            raise ValueError(f"tab must be square or have labels, but its shape is {counts.shape}.")
        return counts, False
    place = {label: i for i, label in enumerate(dict.fromkeys(rows + columns))}
    if len(place) == len(rows) + len(columns) > max(len(rows), len(columns)) + 1:
        raise ValueError(
            f"tab must be square or share labels, not have rows {rows} and columns {columns}."
        )
    aligned = np.zeros((len(place), len(place)))
    np.add.at(aligned, np.ix_([place[x] for x in rows], [place[x] for x in columns]), counts)
    return aligned, True


def knn(
    x: Data, y: Data, z: Data, k: int, is_point: bool = False
) -> tuple[Floats, Any, Floats, int]:
    training = checks.matrix("x", x)
    points = checks.queries("z", z, x, training.shape[1], is_point)
    checks.within_reach(training, points, distances.by_svd)
    labels = checks.labels("y", y, len(training), "x")
    return training, labels, points, whole("k", k, 1, len(training), "the rows of x")


def regression(X: Data, y: Data) -> tuple[Floats, Floats]:
    design, response = checks.matrix("X", X), vector("y", checks.finite("y", y))
    checks.one_for_each_row("y", response, len(design), "X")
    return design, response


def cv(X: Data, y: Data, k: int) -> tuple[Floats, Floats, int]:
    design, response = regression(X, y)
    return design, response, whole("k", k, 2, len(design), "the rows of X")


def resampled(name: str, data: Any) -> Any:
    """Data whose rows can be picked by an array of positions."""
    if isinstance(data, Mapping):
        data = pd.DataFrame(data)
    elif isinstance(data, (list, tuple, range)):
        data = np.asarray(data)
    if not (getattr(data, "shape", None) and data.shape[0]):
        raise ValueError(f"{name} must be a data frame, matrix or vector with rows, not {data!r}.")
    return data


def function(name: str, value: Any) -> None:
    if not callable(value):
        raise TypeError(f"{name} must be a function, not {value!r}.")


def statistic_values(name: str, values: Any) -> Floats:
    """What a statistic returned, as doubles."""
    if values is None:
        raise ValueError(f"{name} must return numbers, but it returned None.")
    return floats(f"The result of {name}", values)
