"""The shape that every adapter has, and the few tools that they share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from pyport.parity.values.rvalue import NULL, RType, RValue, fields, integers, strings
from pyport.parity.values.wrappers import Noted
from pyport.semantics.missing import NA
from pyport.semantics.types import Floats

Parts: TypeAlias = dict[str, RValue]


def _no_parts(r: RValue) -> Parts:
    return {}


def _no_numbers(r: RValue) -> list[float]:
    return []


def _accept_any(r: RValue) -> bool:
    return True


def result_parts(r: RValue, python: RValue) -> Parts | None:
    """Return the parts of a result of pyport, statsmodels or SciPy, and None for any other."""
    return fields(python) if python.notes.is_model or python.notes.is_own else None


@dataclass(frozen=True)
class Adapter:
    """What the parts of an R class are, and where Python's libraries keep them.

    A class that pyport mirrors as a dataclass, with R's parts in snake_case, needs no adapter.
    One such as `Adapter(("prcomp",), pick("sdev", "rotation"), pick("x"))` adds what R prints.
    """

    # A subclass of these compares alike with a library's result, but prints in its own way.
    classes: tuple[str, ...]
    # What R prints, in its order, without what only repeats the call. None if it prints as a list.
    printed: Callable[[RValue], Parts] | None
    # What is compared too if Python has it. Against a library's result, one of these takes the
    # place of a printed part of the same name. Whatever is in neither is bookkeeping.
    further: Callable[[RValue], Parts] = _no_parts
    # Whether an object of the class has the form that these functions expect.
    accepts: Callable[[RValue], bool] = _accept_any
    # Printed parts that follow from others, so that Python may hold those instead.
    sources: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The parts without which even a library's result is a result of something else.
    essential: tuple[str, ...] = ()
    # The data frame that R prints, if its columns are the parts.
    table: Callable[[RValue], RValue] | None = None
    # How to read the parts from Python's types, by the full name of the type or of its package.
    readers: Mapping[str, Callable[[Any], Noted | None]] = field(default_factory=dict)
    # Python's parts under R's names, given R's value and Python's. None if it is a plain value.
    python_parts: Callable[[RValue, RValue], Parts | None] = result_parts
    # The numbers that R gets as 1 minus a probability, whose rounding error is therefore that of 1.
    complements: Callable[[RValue], list[float]] = _no_numbers


def pick(*names: str) -> Callable[[RValue], Parts]:
    """Make a function that gives those of these fields that an R list has."""

    def picked(r: RValue) -> Parts:
        own = fields(r)
        return {name: own[name] for name in names if own.get(name, NULL).size}

    return picked


def has(*names: str) -> Callable[[RValue], bool]:
    """Make a function that says whether a value is a list with all of these fields."""
    return lambda r: r.type is RType.LIST and len(pick(*names)(r)) == len(names)


def as_model(parts: dict[str, Any], **notes: Any) -> Noted:
    return Noted(parts, {"is_model": True, **notes})


def numbers(vector: RValue) -> Floats:
    """Return a vector or an array as doubles, in its own shape."""
    cells = np.where(vector.missing, NA, vector.elements)
    return cells.reshape(vector.attribute("dim") or -1, order="F")


def doubles(values: Any, names: Any = ()) -> RValue:
    vector = RValue.of(RType.DOUBLE, values)
    return vector.with_attributes({"names": strings(names)}) if len(names) else vector


def matrix(cells: Floats, rows: Any = (), columns: Any = ()) -> RValue:
    labels = [strings(names) if len(names) else NULL for names in (rows, columns)]
    dimnames = RValue.of(RType.LIST, labels)
    return RValue.of(RType.DOUBLE, cells, dim=integers(cells.shape), dimnames=dimnames)
