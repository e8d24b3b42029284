"""Records what pandas does with the labels of any object while a statistic runs.

The object can be anywhere, and only the methods of `pd.Index` see them all. Python's profiling
hook shows calls of those without changing pandas or reaching other threads.
"""

import cProfile
import dis
import functools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy, SeriesGroupBy

from pyport.validation.frames import is_table


class Operation(Enum):
    LOOKUP = auto()
    ALIGNMENT = auto()
    # A join both looks rows up and pairs them.
    JOIN = auto()
    # `Series.map` looks values up in another Series.
    MAPPING = auto()
    # The statistic's own code takes the labels for values.
    READ = auto()
    # pandas hands it labels where R gives positions, as for `which.max` and in a loop.
    HANDOUT = auto()
    # A loop over `iterrows` drops them, though the statistic may get them another way.
    DROPPED = auto()
    # pandas labels a new object 0, 1, 2 ...
    NUMBERING = auto()
    # pandas picks or reorders rows.
    SELECTION = auto()


class LabelUse(NamedTuple):
    """`keys` is what `labels` were searched for or aligned with."""

    operation: Operation
    labels: "pd.Index[Any]"
    keys: Any = None


@dataclass
class Record:
    """The uses of labels in one call, and the code outside the libraries that it ran."""

    uses: list[LabelUse] = field(default_factory=list)
    own_code: set[CodeType] = field(default_factory=set)

    @property
    def has_branches(self) -> bool:
        """Say whether another call could run other code."""
        return any(map(_has_branches, self.own_code))

    @property
    def may_get_dropped_labels(self) -> bool:
        return any(map(_may_get_dropped_labels, self.own_code))


@functools.lru_cache(maxsize=256)
def _has_branches(code: CodeType) -> bool:
    operations = (instruction.opname for instruction in dis.get_instructions(code))
    return any("_IF_" in name or name in ("FOR_ITER", "PUSH_EXC_INFO") for name in operations)


@functools.lru_cache(maxsize=256)
def _drops_labels(code: CodeType, offset: int) -> bool:
    """Say whether this instruction steps a loop `for _, row in`, in code that never reads `_`."""
    instructions = list(dis.get_instructions(code))
    # A comprehension only sets the old value of its variable aside.
    loads = (x for x in instructions if "LOAD" in x.opname and x.opname != "LOAD_FAST_AND_CLEAR")
    if any("_" in _operands(load) for load in loads):
        return False
    place = sum(each.offset <= offset for each in instructions) - 1
    steps = instructions[place : place + 3]
    names = " ".join(step.opname for step in steps)
    return names.startswith("FOR_ITER UNPACK_SEQUENCE STORE_FAST") and _operands(steps[2])[0] == "_"


@functools.lru_cache(maxsize=256)
def _may_get_dropped_labels(code: CodeType) -> bool:
    """They are in `row.name`, and in whatever wraps `iterrows()` for a loop, as `zip` does."""
    steps = [each for each in dis.get_instructions(code) if each.opname != "PRECALL"]
    for place, step in enumerate(steps):
        following = [each.opname for each in steps[place + 1 : place + 3]]
        is_wrapped = "iterrows" in _operands(step) and following != ["CALL", "GET_ITER"]
        if is_wrapped or "name" in _operands(step):
            return True
    return False


def _operands(instruction: dis.Instruction) -> tuple[Any, ...]:
    """Python may join two loads or stores into one instruction."""
    return instruction.argval if isinstance(instruction.argval, tuple) else (instruction.argval,)


_HANDOUTS = {
    "idxmax", "idxmin", "first_valid_index", "last_valid_index", "iterrows", "items", "__iter__",
}  # fmt: skip
_LOOKUPS = {
    "get_loc", "_get_indexer_strict", "slice_indexer", "reindex", "drop", "join", "isin",
    "difference", "setdiff1d",
}  # fmt: skip
# pandas asks `equals` before it aligns two objects.
_ALIGNMENTS = {"equals", "union", "intersection"}
# Calls of any others matter only where a statistic makes them itself.
_ALWAYS_WATCHED = _LOOKUPS | _ALIGNMENTS | {"groupby"}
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
_LIBRARIES = {
    "pandas", "numpy", "scipy", "sklearn", "statsmodels", "patsy", "formulaic", "pyport", "pyarrow",
    "narwhals", "numexpr",
}  # fmt: skip


def _module(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__")) if frame else ""


@functools.cache
def _is_library(module: object) -> bool:
    return str(module).partition(".")[0] in _LIBRARIES


@functools.cache
def _is_own(module: object) -> bool:
    return not _is_library(module) and str(module).partition(".")[0] not in sys.stdlib_module_names


def _pandas_callers(frame: FrameType) -> list[str]:
    """Return the functions of pandas that led to this call, from the innermost to the outermost."""
    functions = []
    caller = frame.f_back
    while caller and (module := _module(caller)).startswith("pandas."):
        functions.append(f"{module}.{caller.f_code.co_name}")
        caller = caller.f_back
    return functions


def _is_internal(callers: list[str]) -> bool:
    is_group_method = bool(callers) and callers[-1].startswith("pandas.core.groupby")
    return is_group_method or any(caller.startswith(_INTERNALS) for caller in callers)


def _are_integers(keys: Any) -> bool:
    listed = keys if isinstance(keys, (list, np.ndarray)) else [keys]
    return pd.api.types.infer_dtype(listed) == "integer"


def _labels_handed_out(frame: FrameType) -> "pd.Index[Any] | None":
    """Return the row labels that a call of one of `_HANDOUTS` gives as plain values."""
    name = frame.f_code.co_name
    owner = frame.f_locals.get("self")
    if isinstance(owner, pd.Index):
        return owner
    if isinstance(owner, (SeriesGroupBy, DataFrameGroupBy)):
        owner = owner.obj
    is_along_columns = frame.f_locals.get("axis") in (1, "columns") or (
        name == "items" and isinstance(owner, pd.DataFrame)
    )
    if name == "__iter__" or is_along_columns or is_table(owner):
        return None
    return owner.index if isinstance(owner, (pd.Series, pd.DataFrame)) else None


def _use_in(frame: FrameType) -> LabelUse | None:
    name = frame.f_code.co_name
    if name == "groupby" and frame.f_locals.get("level") is not None:
        rows = getattr(frame.f_locals.get("self"), "index", None)
        return LabelUse(Operation.READ, rows) if isinstance(rows, pd.Index) else None
    is_search = name in _LOOKUPS or name in _ALIGNMENTS
    is_from_library = _is_library(_module(frame.f_back))
    if not is_search and (is_from_library or not _module(frame).startswith("pandas.")):
        return None
    if name in _HANDOUTS:
        handed_out = _labels_handed_out(frame)
        loop = frame.f_back
        is_dropped = name == "iterrows" and loop and _drops_labels(loop.f_code, loop.f_lasti)
        operation = Operation.DROPPED if is_dropped else Operation.HANDOUT
        return None if handed_out is None else LabelUse(operation, handed_out)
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
def record_label_uses() -> Iterator[Record]:
    """Within this block, each use of labels by this thread is added to the record."""
    found = Record()

    def record(frame: FrameType, event: str, value: Any) -> None:
        # This runs for every call and return, so it turns most of them away without a call.
        if event == "call":
            if _is_own(frame.f_globals.get("__name__")):
                found.own_code.add(frame.f_code)
            caller = frame.f_back
            is_from_library = caller and _is_library(caller.f_globals.get("__name__"))
            if is_from_library and frame.f_code.co_name not in _ALWAYS_WATCHED:
                return
            if use := _use_in(frame):
                found.uses.append(use)
            return
        is_constructed = event == "return" and frame.f_code.co_name in _CONSTRUCTORS
        if is_constructed and isinstance(value, pd.Index):
            found.uses.append(LabelUse(_CONSTRUCTORS[frame.f_code.co_name], value))

    previous = sys.getprofile()
    is_cprofile = isinstance(previous, cProfile.Profile)
    if not (previous is None or callable(previous) or is_cprofile):
        yield found  # Another profiler that is written in C could not be put back.
        return
    sys.setprofile(record)
    try:
        yield found
    finally:
        if isinstance(previous, cProfile.Profile):
            previous.enable()
        else:
            sys.setprofile(previous)
