"""Element-by-element comparison of an R value with a Python one.

Containers are matched leniently, since R and Python hold the same answer differently. Values are
not: integers equal doubles, but NA is not NaN, and neither TRUE nor "1" is 1. Labels and other
attributes count wherever both sides have them.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pyport.parity.causes import NA_AGAINST_NAN, numeric_cause
from pyport.parity.r_code import r_code
from pyport.parity.to_r import CATEGORIES, OBJECT
from pyport.parity.values import RValue, plain_name
from pyport.validation.missing import NA
from pyport.validation.types import Array

_LISTED_PER_VECTOR = 10
_STRUCTURAL = {"dim", "class", "levels", CATEGORIES, OBJECT}
_NUMBERS = {"integer", "double"}


class Difference(NamedTuple):
    """`path` is R's way to reach the element, so it counts from 1."""

    path: str
    r: str
    python: str
    cause: str = ""

    def __str__(self) -> str:
        return f"{self.path}: R {self.r}, Python {self.python}"


@dataclass
class Comparison:
    """Numbers agree when |python - r| <= atol + rtol * |r|."""

    rtol: float = 0
    atol: float = 0
    nan_is_na: bool = False
    differences: list[Difference] = field(default_factory=list)
    # The largest difference between finite numbers, on the scale of `rtol`.
    largest: float = 0

    def __post_init__(self) -> None:
        if not (0 <= self.rtol < np.inf and 0 <= self.atol < np.inf):
            raise ValueError(
                f"rtol and atol must be finite and at least 0, not {self.rtol} and {self.atol}."
            )

    def add(self, r: RValue, python: RValue, path: str, ignore: Array | None = None) -> None:
        """Note every difference, except at the elements of a vector that `ignore` marks."""
        if "NULL" in (r.type, python.type):
            if r.type != python.type:
                self._differ(path, summary(r), summary(python))
            return
        if "dim" in r.attributes or "dim" in python.attributes:
            r, python = _frame_as_matrix(r), _frame_as_matrix(python)
        if "list" in (r.type, python.type):
            self._lists(r, python, path)
        elif self._same_shape(r, python, path):
            self._levels(r, python, path)
            self._vectors(_unfactored(r), _unfactored(python), path, ignore)
            self._attributes(r, python, path)

    def _differ(self, path: str, r: object, python: object, cause: str = "") -> None:
        self.differences.append(Difference(path, str(r), str(python), cause))

    def _same_shape(self, r: RValue, python: RValue, path: str) -> bool:
        theirs, ours = (x.attribute("dim") or [len(x.elements)] for x in (r, python))
        # A vector stands for a matrix of one row or one column.
        is_flat = min(len(theirs), len(ours)) == 1
        if theirs == ours or (is_flat and _squeezed(theirs) == _squeezed(ours)):
            return True
        cause = "transposed" if theirs == ours[::-1] else ""
        if len(theirs) == len(ours) == 1 and abs(theirs[0] - ours[0]) == 1:
            cause = "off by one: R's ranges include both ends"
        name = "length" if len(theirs) == len(ours) == 1 else "dim"
        self._differ(f"{name}({path})", "x".join(map(str, theirs)), "x".join(map(str, ours)), cause)
        return False

    def _levels(self, r: RValue, python: RValue, path: str) -> None:
        theirs, ours = r.attribute("levels"), python.attribute("levels")
        if r.inherits("factor") and python.inherits("factor") and theirs != ours:
            cause = "level order: R sorts a, A, b, B" * (set(theirs) == set(ours))
            r, python = r.attributes["levels"], python.attributes["levels"]
            if len(theirs) == len(ours) > _LISTED_PER_VECTOR:
                i = int(np.argmax(r.elements != python.elements))
                self._differ(f"levels({path})[{i + 1}]", _element(r, i), _element(python, i), cause)
            else:
                self._differ(f"levels({path})", summary(r), summary(python), cause)

    def _vectors(self, r: RValue, python: RValue, path: str, ignore: Array | None) -> None:
        their_na, our_na = r.missing, python.missing
        cause = ""
        if {r.type, python.type} <= _NUMBERS:
            theirs, ours = np.where(their_na, NA, r.elements), np.where(our_na, NA, python.elements)
            same = self._close(theirs, ours)
            if not same.all():
                cause = numeric_cause(theirs, ours, r.attribute("dim"))
        elif r.type == python.type:
            same = r.elements == python.elements
            if not same.all() and sorted(map(str, r.elements)) == sorted(map(str, python.elements)):
                cause = "the same values in another order: check tie rules and level order"
        else:
            same = np.zeros(len(their_na), bool)
        their_nan, our_nan = _nan(r) | their_na, _nan(python) | our_na
        both_nan = their_nan & our_nan
        same = np.where(
            their_nan | our_nan, both_nan & ((their_na == our_na) | self.nan_is_na), same
        )
        wrong = np.flatnonzero(~same if ignore is None else ~same & ~ignore)
        for i in wrong[:_LISTED_PER_VECTOR]:
            why = NA_AGAINST_NAN if both_nan[i] else cause
            self._differ(path + _subscript(r, i), _element(r, i), _element(python, i), why)
        if len(wrong) > _LISTED_PER_VECTOR:
            more = f"{len(wrong) - _LISTED_PER_VECTOR} more values"
            self._differ(f"{path}[...]", more, "others")

    def _close(self, theirs: Array, ours: Array) -> Array:
        same: Array = theirs == ours
        if not same.all():
            inexact = ~same & np.isfinite(theirs) & np.isfinite(ours)
            with np.errstate(all="ignore"):
                gap, size = np.abs(theirs[inexact] - ours[inexact]), np.abs(theirs[inexact])
                same[inexact] = gap <= self.atol + self.rtol * size
                floor = self.atol / self.rtol if self.rtol else 0
                self.largest = max(self.largest, float((gap / (size + floor)).max(initial=0)))
        return same

    def _lists(self, r: RValue, python: RValue, path: str) -> None:
        their_names, our_names = r.attribute("names"), python.attribute("names")
        is_frame = r.inherits("data.frame") and python.inherits("data.frame")
        if not is_frame and (keys := _keys(their_names, our_names)):
            theirs, ours = (
                dict(zip(k, _items(x), strict=True)) for k, x in zip(keys, (r, python), strict=True)
            )
            for name, key in zip(their_names, keys[0], strict=True):
                if key in ours:
                    self.add(theirs[key], ours[key], f"{path}${name}")
                else:
                    cause = "a part is left out; only=[...] compares some of R's list"
                    self._differ(f"{path}${name}", summary(theirs[key]), "absent", cause)
            for name, key in zip(our_names, keys[1], strict=True):
                if key not in theirs and OBJECT not in python.attributes:
                    self._differ(f"{path}${name}", "absent", summary(ours[key]))
        elif len(r.elements) != len(python.elements):
            self._differ(f"length({path})", len(r.elements), len(python.elements))
        else:
            for i, pair in enumerate(zip(_items(r), _items(python), strict=True)):
                name = their_names[i] if their_names else ""
                self.add(*pair, f"{path}${name}" if name else f"{path}[[{i + 1}]]")
            self._attributes(r, python, path)

    def _attributes(self, r: RValue, python: RValue, path: str) -> None:
        for name in sorted(set(r.attributes) & set(python.attributes) - _STRUCTURAL):
            theirs, ours = r.attributes[name], python.attributes[name]
            if name == "dimnames":
                for axis, pair in enumerate(zip(theirs.data, ours.data, strict=False)):
                    if "NULL" not in (pair[0].type, pair[1].type):
                        self.add(*pair, f"dimnames({path})[[{axis + 1}]]")
            elif name == "names":
                if list(map(_loose, theirs.data)) != list(map(_loose, ours.data)):
                    self.add(theirs, ours, f"names({path})")
            elif name != "row.names" or not (_is_automatic(theirs) or _is_automatic(ours)):
                self.add(theirs, ours, f"attr({path}, '{name}')")


def _loose(name: str | None) -> str | None:
    return name and name.replace("_", ".")


def _keys(theirs: list[str], ours: list[str]) -> tuple[list[str], list[str]] | None:
    """Both sides' names in a form that pairs them, unless some are empty or repeated."""
    if theirs and ours and all(theirs + ours):
        for spell in (plain_name, str):
            keys = list(map(spell, theirs)), list(map(spell, ours))
            if all(len(set(side)) == len(side) for side in keys):
                return keys
    return None


def _squeezed(dim: list[int]) -> list[int]:
    return [extent for extent in dim if extent != 1]


def _is_automatic(rows: RValue) -> bool:
    return rows.type == "integer" and np.array_equal(
        rows.elements, np.arange(len(rows.elements)) + 1
    )


def _nan(value: RValue) -> Array:
    return np.isnan(value.elements) if value.type == "double" else value.missing


def _unfactored(value: RValue) -> RValue:
    if not value.inherits("factor"):
        return value
    labels = np.array([None, *value.attribute("levels")], object)
    return RValue.of("character", labels[np.where(value.missing, 0, value.elements)])


def _items(value: RValue) -> list[RValue]:
    if value.type == "list":
        return list(value.data)
    vector = _unfactored(value)
    return [RValue.of(vector.type, [element]) for element in vector.elements]


def _frame_as_matrix(value: RValue) -> RValue:
    if not (value.inherits("data.frame") and value.data):
        return value
    columns = [_unfactored(column) for column in value.data]
    types = {column.type for column in columns}
    if "list" in types or (len(types) > 1 and types != _NUMBERS):
        return value
    cells = [np.where(x.missing, NA, x.elements) if len(types) > 1 else x.elements for x in columns]
    rows, names = value.attributes["row.names"], value.attributes["names"]
    unlabelled = RValue.of("NULL", [])
    return RValue.of(
        "double" if len(types) > 1 else types.pop(),
        np.concatenate(cells),
        dim=RValue.of("integer", [len(rows.elements), len(columns)]),
        dimnames=RValue.of("list", [rows if rows.type == "character" else unlabelled, names]),
    )


def _subscript(value: RValue, position: int) -> str:
    if len(dim := value.attribute("dim")) > 1:
        return f"[{', '.join(str(i + 1) for i in np.unravel_index(position, dim, 'F'))}]"
    return f"[{position + 1}]" if len(value.elements) > 1 else ""


def _element(value: RValue, position: int) -> str:
    element = value.elements[position]
    if value.missing[position]:
        return "NA"
    if value.type in _NUMBERS and np.isfinite(element):
        return repr(element.item())
    return r_code(RValue.of(value.type, [element]))


def summary(value: RValue) -> str:
    is_short = value.type != "list" and len(value.elements) <= _LISTED_PER_VECTOR
    return r_code(value) if is_short else f"a {value.type} of length {len(value.elements)}"
