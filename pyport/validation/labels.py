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
