"""Trial calls of a statistic, which show how it behaves and leave no trace on any stream."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from pyport.base.random.rng import rehearsal
from pyport.semantics.types import Floats, Ints
from pyport.validation.arrays import as_floats
from pyport.validation.frames import to_pandas

Call = Callable[[Any, Ints], Any]


def rehearse(call: Call, data: Any, index: Ints) -> Any:
    """Return the statistic's value, or the exception that it raises."""
    try:
        with rehearsal(), warnings.catch_warnings(action="ignore"):
            return call(data, index.copy())
    except Exception as error:
        return error


def pilots(n: int, count: int) -> Iterator[Ints]:
    """Yield resamples of n rows, the same every time."""
    generator = np.random.default_rng(0)
    for _ in range(count):
        yield generator.integers(n, size=n)


def numbers_in(outcome: Any) -> Floats | None:
    """Return the numbers that a rehearsal gave, or None if it failed or gave only NaN."""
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
