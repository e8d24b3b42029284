"""The times of R's time series, against the index of a pandas object."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.parity.compare.differences import Difference, Kind
from pyport.parity.compare.paths import Aspect, Cell, Path
from pyport.parity.values.rvalue import RValue
from pyport.semantics.types import Floats

# Smaller times are not years. They count periods or rows, from wherever each side likes.
_FIRST_YEAR = 1000
# R takes times that are this close to be equal.
_TS_EPS = 1e-5


def time_differences(r: RValue, python: RValue, path: Path) -> list[Difference]:
    if "tsp" not in r.attributes or not python.notes.axes:
        return []
    start, _, frequency = r.attribute("tsp")
    index = python.notes.axes[0]
    in_python = _years(index, frequency)
    if in_python is None or min(start, in_python[0]) < _FIRST_YEAR:
        return []
    in_r = start + np.arange(len(in_python)) / frequency
    gaps = np.abs(in_r - in_python)
    if index.dtype.kind in "iuf" or 12 % frequency == 0:
        wrong = np.flatnonzero(gaps > _TS_EPS)
    else:
        # Weeks and days drift against R's even shares of a year, so only the start says anything.
        wrong = np.flatnonzero(gaps[:1] > 2 / frequency)
    if not wrong.size:
        return []
    first = int(wrong[0])
    where = (*path, Aspect("time({})"), Cell((first,)))
    return [Difference(Kind.LABELS, where, f"{in_r[first]:.7g}", str(index[first]))]


def _years(index: "pd.Index[Any]", frequency: float) -> Floats | None:
    """Return the times as R writes them, or None if the labels are no times."""
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if not isinstance(index, pd.DatetimeIndex):
        return index.to_numpy(float) if index.dtype.kind in "iuf" else None
    if 12 % frequency == 0:
        share = (index.month - 1) // (12 / frequency) / frequency
    else:
        share = (index.dayofyear - 1) / 365.25
    return np.asarray(index.year + share, float)
