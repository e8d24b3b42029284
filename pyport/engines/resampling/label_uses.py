"""Records what pandas does with the labels of any object while a statistic runs.

A key can be a list, a single number or an array that was computed from a resample, and the object
can be anywhere. Only the methods of `pd.Index` see them all, and Python's profiling hook shows
calls of those without changing pandas or reaching other threads.
"""

import cProfile
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.types import Ints


class Purpose(Enum):
    LOOK_UP = auto()
    ALIGN = auto()
    COMPARE = auto()


_PURPOSES = {
    "get_loc": Purpose.LOOK_UP,
    "get_indexer": Purpose.LOOK_UP,
    "get_indexer_non_unique": Purpose.LOOK_UP,
    # pandas asks this before it aligns two objects.
    "equals": Purpose.ALIGN,
    "join": Purpose.ALIGN,
    "union": Purpose.ALIGN,
    "isin": Purpose.COMPARE,
    "__eq__": Purpose.COMPARE,
    "__ne__": Purpose.COMPARE,
}


class LabelUse(NamedTuple):
    """`keys` is what `labels` were searched for, aligned with or compared with."""

    purpose: Purpose
    labels: "pd.Index[Any]"
    keys: Any

    def listed_keys(self) -> list[Any]:
        return list(self.keys) if pd.api.types.is_list_like(self.keys) else [self.keys]

    def integer_keys(self) -> Ints:
        """Return the keys, or none of them unless they are integers."""
        keys = self.keys
        if not isinstance(keys, (np.ndarray, pd.Index)):
            keys = pd.Index(self.listed_keys(), tupleize_cols=False)
        if not (isinstance(keys.dtype, np.dtype) and keys.dtype.kind in "iu"):
            return np.empty(0, np.int64)
        return np.asarray(keys, np.int64).ravel()


def _is_a_step_of_another(frame: FrameType) -> bool:
    """A lookup asks `equals` as a shortcut, for example, and a join looks labels up."""
    caller = frame.f_back
    while caller and caller.f_globals.get("__name__", "").startswith("pandas.core.indexes."):
        if caller.f_code.co_name in _PURPOSES:
            return True
        caller = caller.f_back
    return False


@contextmanager
def watching_labels() -> Iterator[list[LabelUse]]:
    """Within this block, each use of labels by this thread is added to the list."""
    uses: list[LabelUse] = []

    def note(frame: FrameType, event: str, _: Any) -> None:
        code = frame.f_code
        if event != "call" or code.co_name not in _PURPOSES or code.co_argcount < 2:
            return
        labels, keys = map(frame.f_locals.get, code.co_varnames[:2])
        if isinstance(labels, pd.Index) and not _is_a_step_of_another(frame):
            uses.append(LabelUse(_PURPOSES[code.co_name], labels, keys))

    previous = sys.getprofile()
    is_cprofile = isinstance(previous, cProfile.Profile)
    if not (previous is None or callable(previous) or is_cprofile):
        yield uses  # Another profiler that is written in C could not be put back.
        return
    sys.setprofile(note)
    try:
        yield uses
    finally:
        if isinstance(previous, cProfile.Profile):
            previous.enable()
        else:
            sys.setprofile(previous)
