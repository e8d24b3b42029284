"""Checks of data that several functions take. Each returns the data in the form that they use."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.base.arguments import Array, Data, Floats, floats, vector

# Below this size, no sum of squared differences can overflow.
SAFE_SIZE = 1e150

Distance = Callable[[Floats], Floats]


def magnitude(values: Floats) -> float:
    """At least the largest absolute value, from one pass; not finite if any value is not."""
    flat = values.ravel("K")
    return math.sqrt(np.einsum("i,i", flat, flat))


def finite(name: str, values: Data) -> Floats:
    array = floats(name, values)
    if not (math.isfinite(magnitude(array)) or np.isfinite(array).all()):
        position = tuple(np.argwhere(~np.isfinite(array))[0])
        where = f"row {position[0]} holds" if position else "it is"
        raise ValueError(f"{name} must be finite, but {where} {array[position]}.")
    return array


def number(name: str, value: Data) -> float:
    if (array := finite(name, value)).size != 1:
        raise ValueError(f"{name} must be one number, not {array.size}.")
    return float(array.item())


def matrix(name: str, values: Data, least_rows: int = 1) -> Floats:
    """A finite matrix; as in R's `as.matrix`, a vector is one column."""
    array = finite(name, pd.DataFrame(values) if isinstance(values, Mapping) else values)
    if array.ndim > 2 or 0 in array.shape[1:] or array.size < least_rows:
        raise ValueError(
            f"{name} must be a matrix with values, not an array of shape {array.shape}."
        )
    return array if array.ndim == 2 else array.reshape(-1, 1)


def one_for_each_row(name: str, values: Any, rows: int, of: str) -> None:
    if len(values) != rows:
        raise ValueError(
            f"{name} must have one value for each of the {rows} rows of {of}, not {len(values)}."
        )


def labels(name: str, values: Data, rows: int, of: str) -> Any:
    """An array or a Categorical with a label for each row."""
    is_factor = isinstance(getattr(values, "dtype", None), pd.CategoricalDtype)
    array: Any = getattr(values, "array", values) if is_factor else vector(name, values)
    one_for_each_row(name, array, rows, of)
    if (missing := pd.isna(array)).any():
        raise ValueError(
            f"{name} must have no missing labels, but row {missing.argmax()} is missing."
        )
    return array


def _column_names(values: Any) -> list[Any]:
    if isinstance(values, (pd.DataFrame, pd.Series, Mapping)):
        return list(values.keys())
    return []


def queries(name: str, z: Data, x: Data, columns: int, is_point: bool = False) -> Floats:
    """`z` as a matrix whose columns are those of `x`: by name where both have names."""
    theirs, ours = _column_names(x), _column_names(z) if is_point or np.ndim(z) != 1 else []
    if is_point:
        points = finite(name, pd.Series(z) if isinstance(z, Mapping) else z)
        if points.ndim > 1 and len(points) != 1 and points.shape != (columns, 1):
            raise ValueError(f"{name} must be one point, not an array of shape {points.shape}.")
        points = points.reshape(1, -1)
    else:
        points = matrix(name, z, least_rows=0)
    if points.shape[1] != columns:
        raise ValueError(
            f"{name} must have the {columns} columns of the training data, not {points.shape[1]}."
        )
    # A Series of one point is labelled by column only if its labels are the columns.
    is_named = not isinstance(x, pd.Series) and any(isinstance(label, str) for label in ours)
    if theirs == ours or isinstance(x, pd.Series):
        return points
    if set(theirs) == set(ours) and len(set(ours)) == columns:
        return points[:, [ours.index(label) for label in theirs]]
    if is_named and (
        moved := [a for a, b in zip(ours, theirs, strict=False) if a != b and a in theirs]
    ):
        raise ValueError(
            f"{name} has column {moved[0]!r} in another place, "
            f"and not the same columns: {ours} against {theirs}."
        )
    return points


def within_reach(x: Floats, z: Floats, distance: Distance) -> None:
    """Refuse points so far apart that a distance between them could overflow."""
    if not len(z) or max(magnitude(x), magnitude(z)) < SAFE_SIZE:
        return
    with np.errstate(over="ignore"):
        reach: Array = np.maximum(z - x.min(axis=0), x.max(axis=0) - z)
        too_far = np.asarray(~np.isfinite(reach).all(axis=1))
        too_far |= np.isinf(distance(np.where(too_far[:, None], 0, reach)))
    if too_far.any():
        row = too_far.argmax()
        raise ValueError(
            f"Distances must be finite, "
            f"but those from the point {z[row].tolist()} in row {row} overflow."
        )
