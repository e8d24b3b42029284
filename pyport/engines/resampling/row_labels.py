"""Holds a statistic to one rule: row labels may not pick or pair other rows than positions would.

R's `x[i]` and `x * y` go by position, and pandas' by label. Calls are watched for as long as they
could do something new. One that breaks the rule is made again on renumbered rows if that is the
cure, and refused otherwise.
"""

import copy
import functools
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyport.base.random.rng import DrawAttempted, resolve_rng
from pyport.engines.resampling.label_uses import LabelUse, Operation, record_label_uses
from pyport.semantics.types import Ints
from pyport.validation.frames import has_row_labels

Call = Callable[[Any, Ints], Any]
Labels: TypeAlias = "pd.Index[Any]"

# A watched call takes several times as long, so code without a branch is trusted after these.
_LEAST_WATCHED_CALLS = 6

_POSITIONS = (
    "takes positions for row labels that are not 0, 1, 2 ...; pick rows with .iloc[index], "
    "renumber them first with reset_index(drop=True), or give true labels as a pd.Index"
)
_ALIGNED = (
    "has pandas pair rows by their row labels and not by position, which undoes the resampling; "
    "take the values with .to_numpy() or .reset_index(drop=True) after .iloc[index]"
)
_REPEATED = (
    "picks rows by row labels, which repeat; pick them with .iloc[index], or renumber them first "
    "with reset_index(drop=True)"
)
_HANDED_OUT = (
    "gets row labels that are not positions from idxmax(), a loop or the like; use argmax() or "
    "reset_index(drop=True) first for positions, or .index.to_numpy() for true labels"
)


class LabelGuard:
    """Calls a statistic on `data`, the first time with the rows as given."""

    def __init__(self, name: str, data: Any) -> None:
        self.data = data
        self._name = name
        self._given = data
        self._clean_calls = 0
        self._is_trusted = False
        self._uses_pandas = isinstance(data, (pd.DataFrame, pd.Series))
        self._reads_labels = False
        # What the first call does with labels owes nothing to a resample.
        self._baseline: list[LabelUse] = []

    def call(self, statistic: Call, index: Ints) -> Any:
        data = self.data
        if self._is_trusted:
            return statistic(data, index)
        rewind = _checkpoint()
        error = None
        with record_label_uses() as record:
            try:
                value = statistic(data, index.copy())
            except Exception as raised:
                error = raised
        uses = record.uses
        if record.may_get_dropped_labels:
            uses = [_handed_out_if_dropped(use) for use in uses]
        audit = _Audit(data, index, uses, self._baseline if self._clean_calls else uses)
        # New labels lack the attributes of the old ones, such as the year of a date.
        self._reads_labels |= audit.reads_labels or isinstance(getattr(error, "obj", 0), pd.Index)
        fault = audit.fault
        if self._reads_labels and data is not self._given:
            fault = _POSITIONS
        is_curable = has_row_labels(data) and not self._reads_labels
        if fault == _POSITIONS and is_curable and (error or not audit.has_fixed_keys()):
            self.data = data.reset_index(drop=True)
            rewind()
            return self.call(statistic, index)
        if fault:
            raise ValueError(f"{self._name} {fault}.") from error
        if error:
            raise error
        if not self._clean_calls:
            self._baseline = [use for use in uses if isinstance(use.keys, pd.Index)]
        self._clean_calls += 1
        self._uses_pandas |= bool(uses)
        if self._clean_calls >= _LEAST_WATCHED_CALLS:
            self._is_trusted = not (self._uses_pandas and record.has_branches)
        return value


def _handed_out_if_dropped(use: LabelUse) -> LabelUse:
    is_dropped = use.operation is Operation.DROPPED
    return use._replace(operation=Operation.HANDOUT) if is_dropped else use


def _checkpoint() -> Callable[[], None]:
    """Return a function that takes back the default stream's draws from here on."""
    with suppress(DrawAttempted):
        rng = resolve_rng(None)
        with rng.lock:
            saved = copy.copy(rng)
        return lambda: setattr(rng, "stream", saved.stream)
    return lambda: None  # A frozen stream cannot move.


class _Audit:
    """Finds any `fault` in the uses of labels by one call."""

    def __init__(
        self, data: Any, index: Ints, uses: list[LabelUse], baseline: list[LabelUse]
    ) -> None:
        is_pandas = isinstance(data, (pd.DataFrame, pd.Series))
        self._rows: Labels = data.index if is_pandas else pd.RangeIndex(data.shape[0])
        self._index = index.ravel()
        self._data = data
        self._baseline = baseline
        self._uses = uses
        self._python_keys: set[int] = set()
        self.reads_labels = False
        faults = [self._fault_in(use) for use in uses]
        # Renumbering may cure the other faults along with this one.
        self.fault = _POSITIONS if _POSITIONS in faults else next(filter(None, faults), None)

    @functools.cached_property
    def _drawn_labels(self) -> "Labels | None":
        return self._rows[self._index] if has_row_labels(self._data) else None

    def has_fixed_keys(self) -> bool:
        """Keys that are not NumPy's, as in `d.drop([3, 7])`, may well be meant as labels."""
        drawn = set(self._index.tolist())
        left_out = set(range(len(self._rows))) - drawn
        return self._python_keys not in (set(), drawn, left_out)

    def _fault_in(self, use: LabelUse) -> str | None:
        if use.operation is Operation.READ:
            self.reads_labels |= self._are_rows(use.labels)
        elif use.operation is Operation.HANDOUT and self._are_rows(use.labels):
            self.reads_labels |= not _are_positions(use.labels)
            if use.labels.dtype.kind in "iu" and not _are_positions(use.labels):
                return _HANDED_OUT
        elif use.operation is Operation.JOIN:
            as_lookup = self._fault_in(use._replace(operation=Operation.LOOKUP))
            return as_lookup or self._fault_in(use._replace(operation=Operation.ALIGNMENT))
        elif use.operation is Operation.MAPPING:
            # Most maps recode values, which may well be small integers.
            if use.labels.is_(self._rows) or np.array_equal(use.keys, self._index):
                return self._fault_in_lookup(use.labels, use.keys)
        elif isinstance(use.keys, pd.Index):
            return self._fault_in_match(use)
        elif use.operation is Operation.LOOKUP:
            return self._fault_in_lookup(use.labels, use.keys)
        return None

    def _are_rows(self, labels: Labels) -> bool:
        """Tell row labels from the names of columns, coefficients and groups."""
        if labels.dtype.kind in "iu" and labels.name is None:
            return True
        is_alike = labels.names == self._rows.names and labels.dtype == self._rows.dtype
        return is_alike and bool(labels[:1].isin(self._rows).any())

    def _fault_in_lookup(self, labels: Labels, keys: Any) -> str | None:
        """Integers that could be positions must find the rows at those positions."""
        if isinstance(keys, str) and (labels.is_unique or not self._are_rows(labels)):
            return None  # Most lookups are of a column, and text is no position.
        listed = keys if pd.api.types.is_list_like(keys) else [keys]
        if isinstance(listed, set):
            listed = list(listed)
        found = pd.Index(listed if np.ndim(listed) == 1 else [], tupleize_cols=False)
        if found.empty or not (self._are_rows(labels) or np.array_equal(found, self._index)):
            return None
        are_positions = found.dtype.kind in "iu" and 0 <= found.min() <= found.max() < len(labels)
        are_labels = self.reads_labels and found.equals(self._drawn_labels)
        if are_positions and not are_labels and not labels[found].equals(found):
            self._python_keys.update(key for key in listed if type(key) is int)
            return _POSITIONS
        return _REPEATED if _repeat(labels, found) else None

    def _fault_in_match(self, use: LabelUse) -> str | None:
        """Rows may be matched in another order only if the statistic has not moved them."""
        labels, keys = use.labels, use.keys
        is_lookup = use.operation is Operation.LOOKUP
        if not (self._are_rows(labels) or len(labels) == len(keys) == len(self._rows)):
            return None
        if is_lookup and _repeat(labels, keys):
            return _REPEATED
        if labels.equals(keys) or _is_subsequence(keys, labels) or _is_subsequence(labels, keys):
            return None
        # Looking rows up is pairing them if all the data's rows are asked for.
        paired = [keys] if is_lookup and not keys.equals(self._rows) else [labels, keys]
        if self._made_by(Operation.NUMBERING, paired):
            return _POSITIONS
        if is_lookup and labels.equals(self._rows):
            return None
        if not is_lookup and self._made_by(Operation.SELECTION, paired):
            return _ALIGNED
        for first in self._baseline:
            if first.labels.equals(labels) and (is_lookup or keys.equals(first.keys)):
                self.reads_labels = True
                return None
        return None if is_lookup and self._made_by(Operation.NUMBERING, [labels]) else _ALIGNED

    def _made_by(self, operation: Operation, candidates: list[Labels]) -> bool:
        made = (use.labels for use in self._uses if use.operation is operation)
        return any(labels.is_(each) for labels in made for each in candidates)


def _are_positions(labels: Labels) -> bool:
    return labels.equals(pd.RangeIndex(len(labels)))


def _repeat(labels: Labels, keys: Labels) -> bool:
    return labels.has_duplicates and bool(labels[labels.duplicated()].isin(keys).any())


def _is_subsequence(part: Labels, whole: Labels) -> bool:
    """Say whether `part` is what a filter leaves of `whole`."""
    return whole[whole.isin(part)].equals(part)
