"""Arguments that hold class labels, or are keyed by them."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from pyport.semantics.factors import match_labels
from pyport.validation.arrays import as_vector, check_length


def by_key(name: str, values: Any, labels: Any, of: str) -> Any:
    """Return the value that a dict has for each label. Anything but a dict is left as it is."""
    if not isinstance(values, Mapping):
        return values
    places = match_labels(labels, list(values))
    if (places < 0).any():
        lacking = pd.Index(labels)[places < 0].tolist()[0]
        raise ValueError(f"{name} must have a key for each {of}, but has none for {lacking!r}.")
    listed = list(values.values())
    return [listed[place] for place in places]


def check_same_order(name: str, values: Any, labels: Any, of: str) -> None:
    """Refuse a Series with these labels in another order, such as `value_counts` gives.

    R would pair them by position and pandas by label, so either answer might be the wrong one.
    """
    if not isinstance(values, pd.Series) or len(values) != len(labels):
        return
    if values.index.nlevels > 1 or pd.Index(labels).nlevels > 1 or not values.index.is_unique:
        return
    places = match_labels(labels, list(values.index)).tolist()
    in_order = list(range(len(places)))
    has_same_labels = sorted(places) == in_order
    if has_same_labels and places != in_order:
        raise ValueError(
            f"{name} has a label for each {of}, but in another order. Sort them alike, as with "
            "sort_index(), or pass to_numpy() to pair them by position."
        )


def as_labels(name: str, values: Any, rows: int, of: str) -> Any:
    """Return an array or a Categorical with a label for each row of `of`."""
    labels = as_vector(name, values)
    check_length(name, labels, rows, of)
    missing = pd.isna(labels)
    if missing.any():
        raise ValueError(
            f"{name} must have no missing labels, but row {missing.argmax()} is missing."
        )
    return labels
