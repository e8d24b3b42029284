"""Trial calls, which show what tells apart the parts of a value that has no names."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pyport.base.random.rng import rehearsal
from pyport.engines.resampling.row_labels import Call
from pyport.semantics.types import Floats, Ints
from pyport.validation.arrays import as_floats
from pyport.validation.frames import to_pandas


def trial_call(call: Call, data: Any, index: Ints) -> Any:
    """Return the statistic's value, or the exception that it raises."""
    try:
        with rehearsal(), warnings.catch_warnings(action="ignore"):
            return call(data, index.copy())
    except Exception as error:
        return error


def pilot_resamples(n: int, count: int) -> Iterator[Ints]:
    """Yield resamples of n rows, the same every time."""
    generator = np.random.default_rng(0)
    for _ in range(count):
        yield generator.integers(n, size=n)


def numbers_in(outcome: Any) -> Floats | None:
    """Return the numbers that a trial gave, or None if it failed or gave only NaN."""
    outcome = to_pandas(outcome)
    if isinstance(outcome, pd.DataFrame):
        outcome = outcome.select_dtypes(["number", "bool"])
    try:
        numbers = as_floats("value", outcome).ravel()
    except (TypeError, ValueError):
        return None
    return None if np.isnan(numbers).all() else numbers


def are_close(first: Floats, second: Floats) -> bool:
    """Compare two outcomes, allowing for sums that were taken in another order."""
    if first.shape != second.shape:
        return False
    size = np.abs(first[np.isfinite(first)]).max(initial=0)
    return np.allclose(first, second, 1e-9, 1e-14 * size, equal_nan=True)
