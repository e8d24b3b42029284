"""A difference between R and Python, and how values are shown in one."""

import enum
from typing import NamedTuple

import numpy as np

from pyport.parity.compare.paths import Path, render
from pyport.parity.values.r_code import r_code
from pyport.parity.values.rvalue import RType, RValue, row_count

LISTED = 10


class Kind(enum.Enum):
    VALUE = enum.auto()
    SHAPE = enum.auto()
    LABELS = enum.auto()
    CLASS = enum.auto()
    MISSING = enum.auto()
    EXTRA = enum.auto()
    # A part that cannot be compared.
    OPAQUE = enum.auto()
    RAISED = enum.auto()
    STREAM = enum.auto()
    INPUT_CHANGED = enum.auto()
    ARGUMENT_SWALLOWED = enum.auto()

    @property
    def is_of_values(self) -> bool:
        """Whether both sides gave a value, and those differ."""
        return self in (Kind.VALUE, Kind.SHAPE, Kind.LABELS, Kind.CLASS, Kind.MISSING, Kind.EXTRA)


class Difference(NamedTuple):
    """`r` and `python` say what each side has at `path`."""

    kind: Kind
    path: Path
    r: str
    python: str
    cause: str = ""

    def __str__(self) -> str:
        return f"{render(self.path)}: R {self.r}, Python {self.python}"


def show_element(vector: RValue, position: int) -> str:
    element = vector.elements[position]
    alone = RValue.of(vector.type, [element])
    if alone.missing[0]:
        return "NA"
    if vector.type in (RType.INTEGER, RType.DOUBLE, RType.COMPLEX) and np.isfinite(element):
        return repr(element.item())
    return r_code(alone)


def show(value: RValue) -> str:
    """Write a short vector out, and describe anything else."""
    if value.type is RType.OPAQUE:
        return f"has a {value.data.kind} that cannot be compared"
    if value.is_frame:
        return f"a data frame of {row_count(value)} x {value.size}"
    if value.type is RType.LIST or value.size > LISTED:
        return f"a {value.type} of length {value.size}"
    return r_code(value, keep_notes=False)
