"""R values as they travel, and the wrappers that say what plain Python values cannot."""

import math
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pyport.validation.missing import is_na
from pyport.validation.types import Array

NA_INTEGER = -(2**31)
MAX_DEPTH, MAX_LIST_ITEMS, MAX_ELEMENTS = 50, 100_000, 50_000_000
_STORAGE = {"logical": np.int32, "integer": np.int32, "double": np.float64}


@dataclass(frozen=True)
class Attributed:
    """An R value with attributes that its Python type cannot hold, such as `dimnames`."""

    value: Any
    attributes: dict[str, Any]


@dataclass(frozen=True)
class Positions:
    """0-based positions. Python gets `value`; R gets it plus one."""

    value: Any


@dataclass(frozen=True)
class Pair:
    """An argument with a form for each side, such as a callback."""

    r: Any
    python: Any


class RValue(NamedTuple):
    """R's own view of a value. `data` is bytes for numbers, and a list for strings and lists."""

    type: str
    data: Any
    attributes: dict[str, "RValue"]

    def __reduce_ex__(self, protocol: Any) -> Any:
        # The worker reads plain tuples, so that it need not import pyport.
        return tuple, (tuple(self),)

    @classmethod
    def received(cls, plain: Any) -> "RValue":
        type, data, attributes = plain
        data = [cls.received(item) for item in data] if type == "list" else data
        return cls(type, data, {name: cls.received(each) for name, each in attributes.items()})

    @classmethod
    def of(cls, type: str, elements: Any, **attributes: "RValue") -> "RValue":
        if type in _STORAGE:
            return cls(type, np.asarray(elements, _STORAGE[type]).tobytes("F"), attributes)
        return cls(type, list(elements), attributes)

    @property
    def elements(self) -> Array:
        if self.type in _STORAGE:
            return np.frombuffer(self.data, _STORAGE[self.type])
        return np.fromiter(self.data, object, len(self.data))

    @property
    def missing(self) -> Array:
        """Which elements are NA; a plain NaN is not."""
        if self.type == "double":
            return is_na(self.elements)
        if self.type in _STORAGE:
            return np.asarray(self.elements == NA_INTEGER)
        return np.array([item is None for item in self.data], bool)

    def attribute(self, name: str) -> list[Any]:
        """The elements of an attribute; empty when it is absent."""
        return list(self.attributes[name].elements.tolist()) if name in self.attributes else []

    def inherits(self, name: str) -> bool:
        return name in self.attribute("class")


NULL = RValue("NULL", [], {})


def plain_name(name: str) -> str:
    """What a name has in common with its translation: `D.vec` and `d_vec` give `dvec`."""
    return re.sub("[._]", "", name).lower()


def as_character(value: Any) -> str | None:
    """A label as R would write it."""
    if isinstance(value, (bool, np.bool_)):
        return str(value).upper()
    if isinstance(value, float):
        return None if math.isnan(value) else f"{value:.15g}"
    return None if value is None else str(value)
