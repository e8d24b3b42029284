"""The argument of a summary: one vector, or a block with a vector in each row."""

from typing import Any, Literal, TypeAlias

from pyport.validation.arrays import as_numeric
from pyport.validation.types import Floats

Axis: TypeAlias = Literal[-1] | None


def as_rows(name: str, values: Any, axis: Axis) -> Floats:
    """Return doubles to summarise along their last axis. Without `axis`, they are all one row."""
    doubles = as_numeric(name, values)
    if axis is None:
        return doubles.ravel("F")
    if axis != -1:
        raise ValueError(f"axis must be None or -1, not {axis!r}.")
    return doubles if doubles.ndim else doubles.ravel()
