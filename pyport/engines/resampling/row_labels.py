"""Makes sure that pandas takes a resample's positions for positions.

R's `x[i]` picks rows by position. pandas' `x[i]` and `x.loc[i]` pick them by label, which is the
same only while the labels are 0, 1, 2 ... Dropping the labels would mend such a statistic, but
break one that reads them. So the statistic is rehearsed to find out which kind it is.
"""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyport.base.random.rng import rehearsal
from pyport.validation.arrays import as_floats
from pyport.validation.frames import has_row_labels
from pyport.validation.types import Ints

Call = Callable[[Any, Ints], Any]

_ADVICE = "pick rows with .iloc[index], or renumber them first with reset_index(drop=True)"


def rehearse(call: Call, data: Any, index: Ints) -> Any:
    """Return the statistic's value, or the exception that it raises, without moving any stream."""
    try:
        with rehearsal(), warnings.catch_warnings(action="ignore"):
            return call(data, index.copy())
    except Exception as error:
        return error


def _agree(first: Any, second: Any) -> bool:
    try:
        ours = as_floats("value", first)
        theirs = as_floats("value", second)
    except (TypeError, ValueError):  # An exception is not numeric.
        return False
    if np.isnan(ours).all():  # As `reindex` gives for labels that it does not find.
        return False
    # Sorting by label may change the order of a sum.
    return ours.shape == theirs.shape and np.allclose(ours, theirs, 1e-12, 0, equal_nan=True)


def with_usable_labels(name: str, call: Call, data: Any, index: Ints) -> Any:
    """Return `data` with the row labels under which the statistic gives R's answer."""
    if not has_row_labels(data):
        return data
    n = len(data)
    as_given = rehearse(call, data, index)
    # A position counted from the end picks the same row, but is another label.
    if _agree(as_given, rehearse(call, data, index - n)):
        return data

    numbered = data.reset_index(drop=True)
    as_numbered = rehearse(call, numbered, index)
    # These aliases work both as positions and as labels, so only reading the labels can tell.
    aliases = np.arange(n)
    aliases[::2] -= n
    if _agree(as_numbered, rehearse(call, data.set_axis(aliases), aliases[index])):
        return numbered

    out_of_reach = data.set_axis(pd.RangeIndex(n, 2 * n))
    looks_up_labels = isinstance(rehearse(call, out_of_reach, index), KeyError)
    fails_regardless = isinstance(as_given, Exception) and repr(as_given) == repr(as_numbered)
    if looks_up_labels and not fails_regardless:
        raise ValueError(
            f"{name} looks up index among the data's row labels, which are not the positions "
            f"0 to {n - 1}; {_ADVICE}."
        )
    return data


class _WatchedIndex(np.ndarray):
    """Positions that see which pandas objects they index, since pandas calls a callable key."""

    on_use: Callable[[Ints, Any], Ints]

    def __array_finalize__(self, source: Any) -> None:
        if isinstance(source, _WatchedIndex):
            self.on_use = source.on_use

    def __call__(self, indexed: Any) -> Ints:
        positions = np.asarray(self)
        if positions.dtype.kind == "i" and has_row_labels(indexed):
            return self.on_use(positions, indexed)
        return positions


def _watching(call: Call, on_use: Callable[[Ints, Any], Ints]) -> Call:
    def watched_call(data: Any, index: Ints) -> Any:
        watched = index.view(_WatchedIndex)
        watched.on_use = on_use
        return call(data, watched)

    return watched_call


def call_watched(name: str, call: Call, data: Any, index: Ints) -> Any:
    """Call the statistic, and refuse it if it takes positions for the labels of other data.

    Only the data itself can be relabelled, not a further argument or a global variable.
    """
    was_used = False

    def note(positions: Ints, indexed: Any) -> Ints:
        nonlocal was_used
        was_used = True
        return positions

    def count_from_the_end(positions: Ints, indexed: Any) -> Ints:
        return positions - len(indexed)

    try:
        value = _watching(call, note)(data, index.copy())
    except KeyError as error:
        if was_used and "index" in str(error):
            raise _labels_elsewhere(name) from error
        raise
    if was_used and isinstance(
        rehearse(_watching(call, count_from_the_end), data, index), KeyError
    ):
        raise _labels_elsewhere(name)
    return value


def _labels_elsewhere(name: str) -> ValueError:
    return ValueError(
        f"{name} looks up index among the row labels of a pandas object other than its data, "
        f"and those are not the positions 0, 1, 2 ...; {_ADVICE}."
    )
