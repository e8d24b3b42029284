"""Checks of a confusion table, whose rows and columns are matched by label."""

import contextlib
import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.coercion import as_text
from pyport.semantics.factors import label_key
from pyport.semantics.types import Floats
from pyport.validation.arrays import as_matrix
from pyport.validation.frames import has_row_labels, to_pandas

_MARGINS = {"All", "Sum", "Total"}
_NUMBER = r"-?\d+(\.\d+)?"
_TRUTH_VALUES = {"FALSE": "0", "TRUE": "1"}


class Confusion(NamedTuple):
    """A square table of counts, and whether its labels had to be aligned to make it one."""

    counts: Floats
    was_aligned: bool


def as_confusion(tab: Any, name: str = "tab") -> Confusion:
    tab = to_pandas(tab)
    is_pivot = _has_label_column(tab)
    if is_pivot:
        tab = tab.set_index(tab.columns[0])
    counts = as_matrix(name, tab)
    is_negative = (counts < 0).any(axis=1)
    if is_negative.any():
        raise ValueError(
            f"{name} must hold counts of at least 0, but row {is_negative.argmax()} does not."
        )
    if _is_labelled(tab):
        _refuse_margins(name, tab, counts)
        rows = _classes(tab.index)
        columns = _classes(tab.columns)
        # Labels such as "true 0" and "predicted 0" say nothing about alignment.
        say_nothing = len(rows) == len(columns) > 1 and set(rows).isdisjoint(columns)
        # A pivot has its classes in order of appearance, so its positions say nothing either.
        if rows != columns and (is_pivot or not say_nothing):
            _refuse_other_codes(name, rows, columns)
            return Confusion(_aligned(name, counts, rows, columns), was_aligned=True)
    if len(counts) != counts.shape[1]:
        raise ValueError(f"{name} must be square or have labels, but its shape is {counts.shape}.")
    return Confusion(counts, was_aligned=False)


def _has_label_column(tab: Any) -> bool:
    """Say whether the first column holds the rows' classes, as in a pivot of polars."""
    if not isinstance(tab, pd.DataFrame) or has_row_labels(tab) or tab.shape[1] < 2:
        return False
    first = tab.iloc[:, 0]
    if first.dtype.kind not in "iuf":
        return pd.api.types.infer_dtype(first) in ("string", "categorical", "boolean")
    # Numbers are classes if the other columns are named after them, as 0 and 1 or X0 and X1.
    first_name, *names = _classes(tab.columns)
    stem = re.sub(_NUMBER + "$", "", names[0])
    numbers = _as_numbers([name.removeprefix(stem) for name in names])
    if np.isnan(numbers).any() or re.fullmatch(re.escape(stem) + _NUMBER, first_name):
        return False
    return first.is_unique and bool(first.isin(numbers).any())


def _is_labelled(tab: Any) -> bool:
    if not isinstance(tab, pd.DataFrame):
        return False
    # Beside named columns, pandas' own 0, 1, 2 ... are no classes.
    has_named_columns = any(isinstance(label, str) for label in tab.columns)
    is_numbered = isinstance(tab.index, pd.RangeIndex) and tab.index.name is None
    return has_row_labels(tab) or not (is_numbered and has_named_columns)


def _refuse_margins(name: str, tab: pd.DataFrame, counts: Floats) -> None:
    for side, labels, lines in (("row", tab.index, counts), ("column", tab.columns, counts.T)):
        if labels[-1] in _MARGINS and np.allclose(lines[-1], lines[:-1].sum(axis=0)):
            raise ValueError(
                f"{name} must come without its margins, but its last {side} is {labels[-1]!r}."
            )


def _classes(labels: "pd.Index[Any]") -> list[str]:
    """Spell one side's labels so that 1, 1.0, "1", "1.0" and True are one class."""
    classes = []
    for label in labels.to_numpy():
        text = as_text(label)
        text = _TRUTH_VALUES.get(text.upper(), text)
        with contextlib.suppress(ValueError):
            text = label_key(float(text))
        classes.append(text)
    # Codes such as "01" and "1" on one side are classes of their own.
    exact = [label_key(label) for label in labels.to_numpy()]
    return classes if len(set(classes)) == len(set(exact)) else exact


def _as_numbers(classes: list[str]) -> Floats:
    """Return NaN for a class that is no number."""
    return np.asarray(pd.to_numeric(classes, errors="coerce"), np.float64)


def _refuse_other_codes(name: str, rows: list[str], columns: list[str]) -> None:
    """Refuse sides such as 1, 2 and 0, 1, whose shared labels may stand for different classes."""
    if len(rows) != len(columns) or len(rows) < 2 or set(rows) == set(columns):
        return
    row_steps = np.diff(np.sort(_as_numbers(rows)))
    column_steps = np.diff(np.sort(_as_numbers(columns)))
    if np.allclose(row_steps * column_steps[0], column_steps * row_steps[0]):
        raise ValueError(
            f"{name} must code its classes alike on both sides, but has rows {rows} and columns "
            f"{columns}; pass {name}.to_numpy() to pair them by position, or tabulate factors "
            f"with the same levels to pair them by label."
        )


def _aligned(name: str, counts: Floats, rows: list[str], columns: list[str]) -> Floats:
    place = {label: i for i, label in enumerate(dict.fromkeys(rows + columns))}
    if set(rows).isdisjoint(columns) and min(len(rows), len(columns)) > 1:
        raise ValueError(
            f"{name} must share labels between its sides, "
            f"not have rows {rows} and columns {columns}."
        )
    aligned = np.zeros((len(place), len(place)))
    cells = np.ix_([place[label] for label in rows], [place[label] for label in columns])
    np.add.at(aligned, cells, counts)
    return aligned
