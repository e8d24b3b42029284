"""Checks of the training points and the queries of a search for neighbours."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.types import Floats
from pyport.validation.arrays import as_finite, as_matrix, magnitude
from pyport.validation.frames import to_pandas
from pyport.validation.labels import as_labels
from pyport.validation.scalars import as_integer

# Below this size, no sum of squared differences can overflow.
SAFE_SIZE = 1e150


class Classification(NamedTuple):
    """The arguments of `knn`, checked."""

    x: Floats
    y: Any
    z: Floats
    k: int


def as_classification(x: Any, y: Any, z: Any, k: int, is_point: bool = False) -> Classification:
    x = to_pandas(x)
    training = as_matrix("x", x)
    queries = as_queries("z", z, column_names(x), training.shape[1], is_point)
    check_reach(training, queries, squares=False)
    labels = as_labels("y", y, len(training), "x")
    k = as_integer("k", k, 1, len(training), "the rows of x")
    return Classification(training, labels, queries, k)


def column_names(values: Any) -> list[Any]:
    if isinstance(values, (pd.DataFrame, Mapping)):
        return list(values.keys())
    return []


def as_queries(name: str, z: Any, names: list[Any], columns: int, is_point: bool) -> Floats:
    """Return `z` as a matrix with the training data's columns, by name where both have names."""
    z = to_pandas(z)
    own_names = column_names(z)
    if is_point:
        points = _as_point(name, z, columns)
        is_upright = isinstance(z, pd.DataFrame) and len(z) > 1
        if is_upright or isinstance(z, pd.Series):
            own_names = list(z.index)
    else:
        points = as_matrix(name, z, least_rows=0)
    if points.shape[1] != columns:
        raise ValueError(
            f"{name} must have the {columns} columns of the training data, not {points.shape[1]}."
        )
    return _in_order_of(names, name, points, own_names)


def _as_point(name: str, z: Any, columns: int) -> Floats:
    point = as_finite(name, z)
    if point.ndim > 1 and len(point) != 1 and point.shape != (columns, 1):
        raise ValueError(f"{name} must be one point, not an array of shape {point.shape}.")
    return point.reshape(1, -1)


def _in_order_of(names: list[Any], name: str, points: Floats, own_names: list[Any]) -> Floats:
    if own_names == names:
        return points
    if set(own_names) == set(names) and len(set(names)) == points.shape[1]:
        return points[:, [own_names.index(label) for label in names]]
    for ours, theirs in zip(own_names, names, strict=False):
        if isinstance(ours, str) and ours != theirs and ours in names:
            raise ValueError(
                f"{name} has column {ours!r} in another place, "
                f"and not the same columns: {own_names} against {names}."
            )
    return points


def check_reach(x: Floats, z: Floats, *, squares: bool) -> None:
    """Refuse points so far apart that a distance overflows, or with `squares` its square."""
    if not len(z) or max(magnitude(x), magnitude(z)) < SAFE_SIZE:
        return
    with np.errstate(over="ignore"):
        reach = np.maximum(z - x.min(axis=0), x.max(axis=0) - z)
        farthest = np.square(reach).sum(axis=1) if squares else np.hypot.reduce(reach, axis=1)
    if np.isinf(farthest).any():
        row = np.isinf(farthest).argmax()
        raise ValueError(
            f"Distances must be finite, "
            f"but those from the point {z[row].tolist()} in row {row} overflow."
        )
