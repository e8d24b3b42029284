"""Finds what tells apart the rows of a value that has no row labels, such as a grouped frame.

R's `tapply` and `aggregate` sort their groups. polars gives them in any order, and pandas with
`sort=False` in order of appearance, so stacking by position would mix them.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import factor
from pyport.engines.resampling.row_labels import Call
from pyport.engines.resampling.trials import are_close, numbers_in, trial_call
from pyport.validation.frames import as_narwhals, to_pandas

_SHUFFLES = 8


def _index_of(frame: pd.DataFrame, columns: list[Hashable]) -> "pd.Index[Any]":
    return frame.set_index(columns).index


def _is_numeric(column: "pd.Series[Any]") -> bool:
    return pd.api.types.is_numeric_dtype(column.dtype)


@dataclass(frozen=True)
class Keys:
    """The columns that tell a frame's rows apart, and their values on the data as given.

    Numbers that are named after no column of the data may be ranks rather than groups.
    """

    columns: list[Hashable]
    labels: "pd.Index[Any]"
    are_groups: bool

    def labelled(self, name: str, value: Any) -> Any:
        """Return the value with its groups as row labels. Numeric keys stay among its numbers."""
        frame = to_pandas(value)
        if not (isinstance(frame, pd.DataFrame) and set(self.columns) <= set(frame.columns)):
            return value
        found = _index_of(frame, self.columns)
        if self.are_groups:
            text = [column for column in self.columns if not _is_numeric(frame[column])]
            return frame.drop(columns=text).set_axis(found)
        if not found.equals(self.labels) and set(found) == set(self.labels):
            raise ValueError(
                f"{name} must return its rows in one order, but {self.columns} held "
                f"{self.labels.tolist()} and then {found.tolist()}; sort them by that, or return "
                f".to_numpy() if the order is what matters."
            )
        return frame


def is_unlabelled(value: Any) -> bool:
    """Say whether `value` is a frame or a series of several rows that are at most numbered."""
    value = to_pandas(value)
    if not isinstance(value, (pd.DataFrame, pd.Series)):
        return False
    return len(value) > 1 and value.index.dtype.kind == "i" and value.index.name is None


def find_keys(value: Any, data: Any, elsewhere: Iterable[Any]) -> Keys | None:
    """Return the first columns that identify the rows, in the values `elsewhere` as well."""
    frame = to_pandas(value)
    if not (isinstance(frame, pd.DataFrame) and frame.columns.is_unique and frame.shape[1] > 1):
        return None
    others = [
        other
        for other in map(to_pandas, elsewhere)
        if isinstance(other, pd.DataFrame) and other.columns.equals(frame.columns)
    ]
    if not others:
        return None
    columns: list[Hashable] = []
    for column in frame.columns:
        # A resample may lack a group, but has no new one.
        if not all(other[column].isin(frame[column]).all() for other in others):
            continue
        columns.append(column)
        if all(_index_of(each, columns).is_unique for each in [frame, *others]):
            return _keys(frame, columns, others, data)
    return None


def _keys(
    frame: pd.DataFrame, columns: list[Hashable], others: list[pd.DataFrame], data: Any
) -> Keys:
    names = list(getattr(data, "columns", [getattr(data, "name", None)]))
    are_groups = all(each in names or frame[each].dtype.kind not in "iuf" for each in columns)
    labels = _index_of(frame, columns)
    if are_groups and not all(_index_of(other, columns).equals(labels) for other in others):
        # An order that varies means nothing, so take R's.
        labels = labels[np.lexsort([factor(frame[each]).codes for each in reversed(columns)])]
    return Keys(columns, labels, are_groups)


def check_order(name: str, call: Call, data: Any, value: Any) -> None:
    """Refuse unlabelled values that come in another order when only the rows' order changes."""
    n = data.shape[0]
    numbers = numbers_in(value)
    # Elsewhere, a bare array is taken at its word, so that the common case needs no trial.
    is_suspect = is_unlabelled(value) or as_narwhals(data) is not None
    if not is_suspect or numbers is None or np.shape(value)[:1] in ((), (1,), (n,)):
        return
    generator = np.random.default_rng(0)
    has_moved = False
    for _ in range(_SHUFFLES):
        shuffled = numbers_in(trial_call(call, data, generator.permutation(n)))
        if shuffled is None or not are_close(np.sort(numbers), np.sort(shuffled)):
            return
        has_moved |= not are_close(numbers, shuffled)
    if has_moved:
        raise ValueError(
            f"{name} must return its values in one order, but gave them in another for the same "
            f"rows; sort the groups, or return a data frame with the column that they go by."
        )
