"""Refuses a statistic that takes positions for the labels of something other than its data.

Only the data itself can be renumbered, not a further argument or a global variable.
"""

import itertools
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from pyport.engines.resampling.label_uses import LabelUse, Purpose, watching_labels
from pyport.engines.resampling.rehearsals import Call, pilots, rehearse
from pyport.engines.resampling.row_labels import ADVICE
from pyport.semantics.types import Ints

# Keys of another origin can follow one resample by chance, but not so many.
_PILOTS = 24
# Keys that have not changed after this many are constants.
_PILOTS_TO_VARY = 3
# A loop over rows or groups repeats itself, so only this many objects, and lookups in each, count.
_MOST_FOLLOWED = 8


def check_other_labels(name: str, call: Call, data: Any, uses: list[LabelUse]) -> None:
    """`uses` come from one call. Only a lookup of integers among other labels leads to more."""
    searched = {}
    for use in uses:
        is_new = use.purpose is Purpose.LOOK_UP and id(use.labels) not in searched
        if is_new and len(use.integer_keys()):
            searched[id(use.labels)] = use.labels
    suspects = [each for each in searched.values() if not each.equals(pd.RangeIndex(len(each)))]
    if suspects and _looks_up_positions(call, data, suspects[:_MOST_FOLLOWED]):
        raise ValueError(
            f"{name} looks up positions among the row labels of a pandas object other than its "
            f"data, and those are not 0, 1, 2 ...; {ADVICE}."
        )


@dataclass
class _Lookup:
    """The statistic's first lookup among some labels, or a later one, over several resamples."""

    labels: "pd.Index[Any]"
    turn: int
    are_drawn: bool = True
    are_left_out: bool = True
    seen: set[frozenset[int]] = field(default_factory=set)

    def keys_in(self, uses: list[LabelUse]) -> frozenset[int]:
        lookups = (use for use in uses if use.purpose is Purpose.LOOK_UP)
        among_ours = (use for use in lookups if use.labels.equals(self.labels))
        use = next(itertools.islice(among_ours, self.turn, None), None)
        return frozenset() if use is None else frozenset(use.integer_keys().tolist())

    def add(self, uses: list[LabelUse], drawn: set[int], left_out: set[int]) -> None:
        keys = self.keys_in(uses)
        self.are_drawn &= keys <= drawn
        self.are_left_out &= keys <= left_out
        if keys:
            self.seen.add(keys)


def _looks_up_positions(call: Call, data: Any, suspects: "list[pd.Index[Any]]") -> bool:
    def backwards(data: Any, index: Ints) -> Any:
        """Keys that are the data's own values or labels no longer pass for positions this way."""
        is_pandas = isinstance(data, (pd.DataFrame, pd.Series))
        return call(data.iloc[::-1] if is_pandas else data[::-1], index)

    n = data.shape[0]
    remaining = [_Lookup(labels, turn) for labels in suspects for turn in range(_MOST_FOLLOWED)]
    for number, index in enumerate(pilots(n, _PILOTS), 1):
        uses = rehearsed_uses(backwards, data, index)
        drawn = set(index.tolist())
        left_out = set(range(n)) - drawn
        for each in remaining:
            each.add(uses, drawn, left_out)
        remaining = [each for each in remaining if each.are_drawn or each.are_left_out]
        if number >= _PILOTS_TO_VARY:
            remaining = [each for each in remaining if len(each.seen) > 1]
        if not remaining:
            return False
    # Labels that were picked from another array stay the same when counted from its end.
    from_the_end = rehearsed_uses(backwards, data, index - n)
    return any(
        each.are_left_out or each.keys_in(uses) != each.keys_in(from_the_end) for each in remaining
    )


def rehearsed_uses(call: Call, data: Any, index: Ints) -> list[LabelUse]:
    with watching_labels() as uses:
        rehearse(call, data, index)
    return uses
