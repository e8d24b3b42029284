"""Records what pandas does with the labels of any object while a statistic runs.

The object can be anywhere, and only the methods of `pd.Index` see them all. Python's profiling
hook shows calls of those without changing pandas or reaching other threads.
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


class Operation(Enum):
    LOOKUP = auto()
    ALIGNMENT = auto()
    # A join both looks rows up and pairs them.
    JOIN = auto()
    # `Series.map` looks values up in another Series.
    MAPPING = auto()
    # The statistic's own code takes the labels for values.
    READ = auto()
    # pandas labels a new object 0, 1, 2 ...
    NUMBERING = auto()
    # pandas picks or reorders rows.
    SELECTION = auto()


class LabelUse(NamedTuple):
    """`keys` is what `labels` were searched for or aligned with."""

    operation: Operation
    labels: "pd.Index[Any]"
    keys: Any = None


_LOOKUPS = {
    "get_loc", "_get_indexer_strict", "slice_indexer", "reindex", "drop", "join", "isin",
    "difference", "setdiff1d",
}  # fmt: skip
# pandas asks `equals` before it aligns two objects.
_ALIGNMENTS = {"equals", "union", "intersection"}
_CONSTRUCTORS = {
    "default_index": Operation.NUMBERING,
    "take": Operation.SELECTION,
    "__getitem__": Operation.SELECTION,
    "_getitem_slice": Operation.SELECTION,
}
# These search labels of their own making: categories, groups, or a step of another lookup.
_INTERNALS = (
    "pandas.core.arrays",
    "pandas.core.methods",
    "pandas.core.indexes.base",
    "pandas.core.indexes.range",
    "pandas.core.reshape.merge.get_join_indexers",  # It joins sorted columns as labels.
    "pandas.core.generic._take_with_is_copy",  # pandas 2 asks `equals` to warn of copies.
)
# These only carry labels from their input to their output.
_LIBRARIES = {"pandas", "numpy", "scipy", "sklearn", "statsmodels", "patsy", "formulaic", "pyport"}


def _module(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__")) if frame else ""


def _pandas_callers(frame: FrameType) -> list[str]:
    """Return the functions of pandas that led to this call, from the innermost to the outermost."""
    functions = []
    caller = frame.f_back
    while caller and _module(caller).startswith("pandas."):
        functions.append(f"{_module(caller)}.{caller.f_code.co_name}")
        caller = caller.f_back
    return functions


def _is_internal(callers: list[str]) -> bool:
    is_group_method = bool(callers) and callers[-1].startswith("pandas.core.groupby")
    return is_group_method or any(caller.startswith(_INTERNALS) for caller in callers)


def _are_integers(keys: Any) -> bool:
    listed = keys if isinstance(keys, (list, np.ndarray)) else [keys]
    return pd.api.types.infer_dtype(listed) == "integer"


def _use_in(frame: FrameType) -> LabelUse | None:
    name = frame.f_code.co_name
    if name == "groupby" and frame.f_locals.get("level") is not None:
        rows = getattr(frame.f_locals.get("self"), "index", None)
        return LabelUse(Operation.READ, rows) if isinstance(rows, pd.Index) else None
    is_search = name in _LOOKUPS or name in _ALIGNMENTS
    is_from_library = _module(frame.f_back).partition(".")[0] in _LIBRARIES
    if not is_search and (is_from_library or not _module(frame).startswith("pandas.")):
        return None
    parameters = frame.f_code.co_varnames[: frame.f_code.co_argcount]
    labels, keys, *_ = [*map(frame.f_locals.get, parameters), None, None]
    if name == "__getitem__" and isinstance(labels, pd.Series) and _are_integers(keys):
        # pandas 2 does not ask an index of text or dates for these.
        return LabelUse(Operation.LOOKUP, labels.index, keys)
    if name == "map" and isinstance(labels, pd.Series) and isinstance(keys, pd.Series):
        return LabelUse(Operation.MAPPING, keys.index, labels.to_numpy())
    if not isinstance(labels, pd.Index) or name in ("__len__", "__init__"):
        return None
    if not is_search:
        return LabelUse(Operation.READ, labels)
    callers = _pandas_callers(frame)
    if _is_internal(callers):
        return None
    if name == "slice_indexer":
        keys = [end for end in (keys, frame.f_locals.get("end")) if end is not None]
    if name in _ALIGNMENTS or (name == "reindex" and labels.equals(keys)):
        return LabelUse(Operation.ALIGNMENT, labels, keys) if callers else None
    return LabelUse(Operation.JOIN if name == "join" else Operation.LOOKUP, labels, keys)


@contextmanager
def record_label_uses() -> Iterator[list[LabelUse]]:
    """Within this block, each use of labels by this thread is added to the list."""
    uses: list[LabelUse] = []

    def record(frame: FrameType, event: str, value: Any) -> None:
        use = None
        if event == "call":
            use = _use_in(frame)
        elif event == "return" and frame.f_code.co_name in _CONSTRUCTORS:
            is_index = isinstance(value, pd.Index)
            use = LabelUse(_CONSTRUCTORS[frame.f_code.co_name], value) if is_index else None
        if use:
            uses.append(use)

    previous = sys.getprofile()
    is_cprofile = isinstance(previous, cProfile.Profile)
    if not (previous is None or callable(previous) or is_cprofile):
        yield uses  # Another profiler that is written in C could not be put back.
        return
    sys.setprofile(record)
    try:
        yield uses
    finally:
        if isinstance(previous, cProfile.Profile):
            previous.enable()
        else:
            sys.setprofile(previous)
