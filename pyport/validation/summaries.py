"""The argument of a summary: one vector, or a block with a vector in each row."""

from typing import Any, Literal, TypeAlias

import numpy as np

from pyport.semantics.types import Floats
from pyport.validation.arrays import as_numeric, refuse_frame

Axis: TypeAlias = Literal[-1] | None

_DOUBLE = np.dtype(np.float64)


def as_rows(name: str, values: Any, axis: Axis, takes_frames: bool = True) -> Floats:
    """Return doubles to summarise along their last axis. Without `axis`, they are all one row."""
    # Simulations make this call in their innermost loop.
    if axis is None and type(values) is np.ndarray and values.dtype is _DOUBLE:
        return values.ravel("F")
    if axis is None and not takes_frames:
        refuse_frame(name, values)
    doubles = as_numeric(name, values)
    if axis is None:
        return doubles.ravel("F")
    if axis != -1:
        raise ValueError(f"axis must be None or -1, not {axis!r}.")
    return doubles if doubles.ndim else doubles.ravel()
