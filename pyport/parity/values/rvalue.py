"""R's own view of a value, which is what travels, is compared and is recorded."""

import enum
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.missing import is_na
from pyport.semantics.types import Array, Bools

NA_INTEGER = -(2**31)
MAX_DEPTH = 50
MAX_LIST_ITEMS = 100_000
MAX_ELEMENTS = 50_000_000
# R's levels are strings, so categories of another type ride along in this attribute.
CATEGORIES = "pyport.categories"
# Fits in older recordings carry this attribute. All that it holds follows from their fields.
ESTIMATES = "pyport.estimates"


class RType(enum.StrEnum):
    NULL = "NULL"
    LOGICAL = "logical"
    INTEGER = "integer"
    DOUBLE = "double"
    COMPLEX = "complex"
    RAW = "raw"
    CHARACTER = "character"
    LIST = "list"
    # Something that cannot leave its language. Its data is an `Opaque`.
    OPAQUE = "opaque"
    # Something that R is to look up or evaluate. Its data is a `Reference`.
    REFERENCE = "reference"


STORAGE: dict[RType, type] = {
    RType.LOGICAL: np.int32,
    RType.INTEGER: np.int32,
    RType.DOUBLE: np.float64,
    RType.COMPLEX: np.complex128,
    RType.RAW: np.uint8,
}
NUMBERS = {RType.INTEGER, RType.DOUBLE, RType.COMPLEX}
_CODE_KINDS = {"call", "symbol", "expression", "function", "environment", "pointer"}


@dataclass(frozen=True)
class Opaque:
    """A part of a result that cannot be converted, such as a call, a closure or an environment.

    Attributes
    ----------
    kind : str
        What it is, such as "call".
    text : str
        The start of its code, if it has any.
    """

    kind: str
    text: str = ""


class Notes(NamedTuple):
    """What Python knows about a value, and R's attributes cannot say. Only comparisons read it."""

    # The labels of a Series or a data frame, as they are.
    axes: "tuple[pd.Index[Any], ...]" = ()
    # A result object, which may have more fields than R's list.
    is_object: bool = False
    # A result of pyport's own, which leaves out R's bookkeeping.
    is_own: bool = False
    # A fitted model or a test of another library, as its adapter reads it.
    is_model: bool = False
    # The ends of such a test's confidence interval, at a given level. It can be pickled.
    interval: Callable[[float], Any] | None = None
    # Times without a zone.
    is_naive: bool = False
    # The columns of a data frame, which pair by name.
    is_unordered: bool = False
    # The row names of a data frame before keys and repeats were respelt for R. Recordings of
    # format 1 know a call by them.
    plain_rows: "RValue | None" = None
    # A factor from Arrow. Recordings before format 3 know a call by its plain values.
    is_dictionary: bool = False


class RValue(NamedTuple):
    """`data` is a buffer for numbers, and a list for strings and for lists."""

    type: RType
    data: Any
    attributes: dict[str, "RValue"]
    notes: Notes = Notes()

    @classmethod
    def of(cls, type: RType, elements: Any, **attributes: "RValue") -> "RValue":
        if type in STORAGE:
            return cls(type, np.asarray(elements, STORAGE[type]).tobytes("F"), attributes)
        return cls(type, list(elements), attributes)

    @property
    def elements(self) -> Array:
        if self.type in STORAGE:
            return np.frombuffer(self.data, STORAGE[self.type])
        return np.fromiter(self.data, object, len(self.data))

    @property
    def size(self) -> int:
        if self.type in STORAGE:
            return len(self.elements)
        return len(self.data) if isinstance(self.data, list) else 1

    @property
    def missing(self) -> Bools:
        """Which elements are NA. A plain NaN is not."""
        if self.type in (RType.DOUBLE, RType.COMPLEX):
            return is_na(np.ascontiguousarray(self.elements.real))
        if self.type in (RType.LOGICAL, RType.INTEGER):
            return np.asarray(self.elements == NA_INTEGER)
        if self.type is RType.CHARACTER:
            return np.asarray(pd.isna(self.elements))
        return np.zeros(self.size, bool)

    @property
    def is_frame(self) -> bool:
        return self.type is RType.LIST and self.inherits("data.frame")

    def attribute(self, name: str) -> list[Any]:
        """Return the elements of an attribute, or none if it is absent."""
        if name not in self.attributes or self.attributes[name].type is RType.OPAQUE:
            return []
        return list(self.attributes[name].elements.tolist())

    def inherits(self, name: str) -> bool:
        return "class" in self.attributes and name in self.attributes["class"].data

    def with_attributes(self, attributes: dict[str, "RValue"]) -> "RValue":
        return self._replace(attributes=self.attributes | attributes)

    def without_attributes(self, *names: str) -> "RValue":
        kept = {name: each for name, each in self.attributes.items() if name not in names}
        return self._replace(attributes=kept)

    def with_notes(self, **notes: Any) -> "RValue":
        return self._replace(notes=self.notes._replace(**notes))


NULL = RValue(RType.NULL, [], {})


def strings(texts: Iterable[str | None]) -> RValue:
    return RValue(RType.CHARACTER, list(texts), {})


def integers(numbers: Any) -> RValue:
    return RValue.of(RType.INTEGER, numbers)


def named_list(items: dict[str, RValue]) -> RValue:
    return RValue(RType.LIST, list(items.values()), {"names": strings(items)})


def fields(value: RValue) -> dict[str, RValue]:
    """Return the items of a list by name."""
    return dict(zip(value.attribute("names"), value.data, strict=False))


def is_code(value: RValue) -> bool:
    """Say whether a value is a call, a formula, a function or the like, or a list of only those."""
    if value.type is RType.OPAQUE:
        return value.data.kind in _CODE_KINDS
    if value.type is RType.LIST:
        return bool(value.data) and all(map(is_code, value.data))
    return value.inherits("formula")


def automatic_rows(count: int) -> RValue:
    """Return the row names 1 to `count` in the short form in which R keeps them."""
    return integers([NA_INTEGER, -count] if count else [])


def row_names(names: RValue) -> RValue:
    """Return row names in their one usual form: short, if they are 1, 2, 3 ..."""
    if names.type is not RType.INTEGER:
        return names
    numbers = names.elements
    if len(numbers) == 2 and numbers[0] == NA_INTEGER:
        return automatic_rows(abs(int(numbers[1])))
    if np.array_equal(numbers, np.arange(1, len(numbers) + 1)):
        return automatic_rows(len(numbers))
    return names


def has_automatic_rows(frame: RValue) -> bool:
    names = frame.attributes.get("row.names", NULL)
    return not names.size or (names.type is RType.INTEGER and names.elements[0] == NA_INTEGER)


def row_count(frame: RValue) -> int:
    names = frame.attributes.get("row.names", NULL)
    if names.size and has_automatic_rows(frame):
        return -int(names.elements[1])
    return names.size


def plain_name(name: str) -> str:
    """Return what a name has in common with its translation: `D.vec` and `d_vec` give `dvec`."""
    return re.sub("[._]", "", name).lower()
