"""What an expression in a formula can be worth: numbers, logicals, text, a factor or a matrix.

Each has a value for every row, or just one if it is a constant.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.arrays import BooleanArray, IntegerArray

from pyport.base.factors import factor
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import is_binned_by_pandas
from pyport.semantics.types import Array, Bools, Floats
from pyport.validation.arrays import as_floats, as_numeric, as_vector
from pyport.validation.frames import to_pandas


@dataclass(frozen=True, eq=False)
class Matrix:
    """Numbers in several columns, whose `names` go after the name of the term."""

    columns: Floats
    names: tuple[str, ...]

    @classmethod
    def numbered(cls, columns: Floats) -> "Matrix":
        return cls(columns, tuple(str(place + 1) for place in range(columns.shape[1])))

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, rows: Array) -> "Matrix":
        return Matrix(self.columns[rows], self.names)


# Integers stay integers, since R names the level 100000 otherwise for a double.
Value: TypeAlias = Array | IntegerArray | BooleanArray | pd.Categorical | Matrix


class ValueKind(StrEnum):
    NUMBERS = "numeric"
    LOGICAL = "logical"
    TEXT = "text"
    FACTOR = "a factor"
    MATRIX = "a matrix"


def kind_of(value: Value) -> ValueKind:
    if isinstance(value, np.ndarray):
        return ValueKind.TEXT if value.dtype.kind == "O" else ValueKind.NUMBERS
    if isinstance(value, Matrix):
        return ValueKind.MATRIX
    if isinstance(value, BooleanArray):
        return ValueKind.LOGICAL
    return ValueKind.FACTOR if isinstance(value, pd.Categorical) else ValueKind.NUMBERS


def has_labels(value: Value) -> bool:
    return kind_of(value) in (ValueKind.TEXT, ValueKind.FACTOR)


def as_value(name: str, column: Any) -> Value:
    """Convert a column of the user's, which may be a matrix."""
    value = _converted(name, column)
    # pandas holds integers with NA as doubles, and R's readers as integers.
    if isinstance(value, pd.Categorical):
        is_whole = value.categories.dtype.kind == "f" and _are_whole(value.categories.to_numpy())
        return value.rename_categories(int) if is_whole and value.isna().any() else value
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        is_missing = np.isnan(value)
        if is_missing.any() and _are_whole(value[~is_missing]):
            return IntegerArray(np.where(is_missing, 0, value).astype(np.int64), is_missing)
    return value


def _are_whole(numbers: Floats) -> bool:
    """Say whether they are R's integers, and large enough for R to write a double otherwise."""
    largest = np.abs(numbers).max(initial=0)
    return bool(1e5 <= largest < 2**31 and (numbers == np.round(numbers)).all())


def _converted(name: str, column: Any) -> Value:
    if type(column) is np.ndarray and column.ndim == 1 and column.dtype in (np.float64, np.int64):
        return column
    column = to_pandas(column)
    if np.ndim(column) == 2 and np.shape(column)[1] > 1:
        numbers = as_numeric(name, column)
        if isinstance(column, pd.DataFrame):
            return Matrix(numbers, tuple(map(str, column.columns)))
        return Matrix.numbered(numbers)
    vector = as_vector(name, column)
    if isinstance(vector, pd.Categorical):
        return vector.as_unordered() if is_binned_by_pandas(vector) else vector
    match pd.api.types.infer_dtype(vector):
        case "boolean":
            return pd.array(vector, "boolean")
        case "integer" if vector.dtype.kind in "iu":
            return vector  # type: ignore[no-any-return]
        case "integer" if all(abs(each) < 2**63 for each in vector[~pd.isna(vector)]):
            return pd.array(vector, "Int64")
        case "integer" | "floating" | "mixed-integer-float" | "empty":
            return as_floats(name, vector)
        case "string" | "mixed" | "mixed-integer" | "interval":
            return np.asarray(vector, object)
        case other:
            raise ValueError(
                f"{name} must hold numbers, logicals, text or a factor, not {other} values."
            )


def missing(value: Value) -> Bools:
    """Say which rows are NA or NaN, in any column."""
    if isinstance(value, Matrix):
        return np.asarray(np.isnan(value.columns).any(axis=1))
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return np.asarray(np.isnan(value))
    return np.asarray(pd.isna(value))


def numbers(value: Value, name: str = "its argument") -> Floats:
    """Return a vector of doubles, in which TRUE is 1."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return value
    if isinstance(value, Matrix) and len(value.names) == 1:
        return value.columns[:, 0]
    kind = kind_of(value)
    if kind not in (ValueKind.NUMBERS, ValueKind.LOGICAL):
        raise ValueError(f"{name} must be a numeric vector, not {kind}.")
    return as_floats(name, value)


def logicals(value: Value) -> BooleanArray:
    if isinstance(value, BooleanArray):
        return value
    doubles = numbers(value)
    return BooleanArray(doubles != 0, np.isnan(doubles))


def vector(value: Value) -> Any:
    """Return the value as the other functions of `pyport.base` take it."""
    return numbers(value) if isinstance(value, Matrix) else value


def as_factor(value: Value) -> pd.Categorical:
    """Do as R's `as.factor`, which leaves a factor its unused levels."""
    return value if isinstance(value, pd.Categorical) else factor(vector(value))


def texts(value: Value) -> Array:
    """Do as R's `as.character`."""
    coded = as_factor(value)
    labels = np.array([*map(as_text, coded.categories), None], object)
    return labels.take(coded.codes)


def single(name: str, value: Value) -> Any:
    """Return an option, such as a degree, as a Python value."""
    if len(value) != 1 or missing(value).any():
        raise ValueError(f"{name} must be one value that is not missing.")
    return np.asarray(vector(value)).item()


def flag(name: str, value: Value | None, default: bool = False) -> bool:
    return default if value is None else bool(single(name, logicals(value)))


def recycled(*values: Value) -> list[Any]:
    """Repeat each constant to the length of the others. R would recycle any length."""
    lengths = sorted({len(value) for value in values} - {1})
    if len(lengths) > 1:
        raise ValueError(f"its operands must be equally long, not {lengths[0]} and {lengths[1]}.")
    return [repeated(value, max(lengths, default=1)) for value in values]


def repeated(value: Value, length: int) -> Value:
    if len(value) == 1 != length:
        return value[np.zeros(length, int)]
    return value
