"""Class labels. R compares them as text, in which a number has 15 significant digits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.semantics.numbers import number_as_text
from pyport.semantics.types import Ints
from pyport.validation.arrays import as_vector, check_length


def as_text(label: Any) -> str:
    """Write one label as R's `as.character` does."""
    if isinstance(label, (bool, np.bool_)):
        return str(label).upper()
    if isinstance(label, np.float32):
        # R would have read the digits that were stored, not the error of storing them.
        label = float(str(label))
    if isinstance(label, (float, np.floating)):
        return number_as_text(float(label))
    if isinstance(label, pd.Interval):
        opening = "[" if label.closed_left else "("
        closing = "]" if label.closed_right else ")"
        return f"{opening}{as_text(label.left)},{as_text(label.right)}{closing}"
    if isinstance(label, np.datetime64):
        label = pd.Timestamp(label)
    if isinstance(label, pd.Timestamp):
        return str(label).removesuffix(" 00:00:00")
    return str(label)


def label_key(label: Any) -> str:
    """Return text that two labels share when R takes them for the same.

    R writes the double 100000 as 1e+05 and may write the integer in full. Python's integers stand
    for either, so here they are all one label.
    """
    text = as_text(label)
    mantissa, _, exponent = text.partition("e+")
    if exponent.isdigit() and mantissa.lstrip("-").replace(".", "", 1).isdigit():
        number = float(text)
        if abs(number) < 2**53 and number_as_text(number) == text:
            return str(int(number))
    return text


def match_labels(labels: Any, table: Any) -> Ints:
    """Return the first place of each label in `table`, or -1, as R's `match` does."""
    sides = [pd.Index(labels).to_numpy(), pd.Index(table).to_numpy()]
    kinds = {pd.api.types.infer_dtype(side) for side in sides}
    # Beside numbers, TRUE is 1. Beside text, it is "TRUE".
    if "boolean" in kinds and kinds & {"integer", "floating", "mixed-integer-float"}:
        sides = [side.astype(np.float64) for side in sides]
    places: dict[str, int] = {}
    for place, label in enumerate(sides[1]):
        places.setdefault(label_key(label), place)
    return np.array([places.get(label_key(label), -1) for label in sides[0]], np.int64)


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


def code_labels(labels: Any) -> tuple[Ints, Any]:
    """Number the distinct labels of a vector as they appear, with -1 for a missing one.

    The second result holds one label for each number.
    """
    if labels.dtype == object and pd.api.types.infer_dtype(labels).startswith("mixed"):
        # pandas takes True and 1 for the same label, so it gets text.
        keys = np.array([label_key(label) for label in labels], object)
        keys[pd.isna(labels)] = None
        codes, _ = pd.factorize(keys)
        numbers, firsts = np.unique(codes, return_index=True)
        return codes, labels[firsts[numbers >= 0]]
    codes, found = pd.factorize(labels)
    if not _may_be_written_alike(found):
        return codes, found
    merged, _ = pd.factorize(np.array([label_key(label) for label in found], object))
    _, firsts = np.unique(merged, return_index=True)
    return np.append(merged, -1)[codes], found[firsts]


def _may_be_written_alike(distinct: Any) -> bool:
    """Say whether two of these are doubles that are close enough to share 15 digits."""
    if pd.api.types.infer_dtype(np.asarray(distinct)) != "floating":
        return False
    ordered = np.sort(np.asarray(distinct, np.float64))
    return bool((np.diff(ordered) <= 1e-13 * np.abs(ordered[1:])).any())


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
