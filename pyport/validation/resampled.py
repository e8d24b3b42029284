"""Checks of the data that a bootstrap resamples."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pyport.validation.frames import as_narwhals, frame_of_columns


def as_resampled(name: str, data: Any) -> Any:
    """Return data whose rows an array of positions can pick, in its own library if it has one."""
    if isinstance(data, Mapping):
        data = frame_of_columns(data)
    elif isinstance(data, (list, tuple, range)):
        data = np.asarray(data)
    wrapped = as_narwhals(data)
    if wrapped is not None:
        data = wrapped.to_native()  # A lazy frame has been collected.
    shape = getattr(data, "shape", ())
    if not (shape and shape[0]):
        raise ValueError(f"{name} must be a data frame, matrix or vector with rows, not {data!r}.")
    return data
