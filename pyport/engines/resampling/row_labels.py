"""Makes sure that pandas takes positions in a statistic's data for positions.

R's `x[i]` picks rows by position. pandas' `x[i]` and `x.loc[i]` pick them by label, and pandas
aligns by label too. That is the same only while the labels are 0, 1, 2 ... Dropping the labels
would mend such a statistic, but break one that reads them. So it is rehearsed on real resamples
under other labels, to find out which kind it is.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyport.engines.resampling.label_uses import LabelUse, Purpose, watching_labels
from pyport.engines.resampling.rehearsals import Call, are_close, numbers_in, pilots, rehearse
from pyport.semantics.types import Ints
from pyport.validation.frames import has_row_labels

ADVICE = "pick rows with .iloc[index], or renumber them first with reset_index(drop=True)"
_PILOTS = 4


def with_usable_labels(name: str, call: Call, data: Any) -> Any:
    """Return `data` with the row labels under which the statistic gives R's answer."""
    if not has_row_labels(data):
        return data
    n = len(data)
    numbered = data.reset_index(drop=True)
    apart = _put_apart(data)
    [pilot] = pilots(n, 1)
    when_apart = [rehearse(call, apart, np.arange(n))]
    with watching_labels() as uses:
        when_apart.append(rehearse(call, apart, pilot))
    when_numbered = _Trials(call, [np.arange(n), pilot]).on(numbered)
    mixes_them = any(_meets_positions(use, data.index, pilot) for use in uses)
    if not mixes_them and _agree(when_numbered, when_apart):
        if any(_seeks_own_labels(use, n) for use in uses) and data.index.has_duplicates:
            _check_repeats(name, rehearse(call, data, pilot), when_numbered[1])
        return data

    # Fails in the same way whatever the labels, so its own error says most.
    errors = {repr(outcome) for outcome in (when_numbered[0], rehearse(call, data, np.arange(n)))}
    if isinstance(when_numbered[0], Exception) and len(errors) == 1:
        return data

    trials = _Trials(call, [np.arange(n), *pilots(n, _PILOTS)])
    if _never_reads_labels(trials, data, mixes_them):
        return numbered
    # Labels that the statistic names itself, or shares with other data, move with their rows.
    if mixes_them and not _agree(trials.on(data), trials.moved(data, lambda moved: moved)):
        raise _positions_for_labels(name, n)
    return data


def refuse_positions_for_labels(name: str, call: Call, data: Any) -> None:
    """Serve a function that draws for each row, whose value no trial on moved rows can repeat."""
    if not has_row_labels(data):
        return
    [pilot] = pilots(len(data), 1)
    with watching_labels() as uses:
        rehearse(call, _put_apart(data.copy()), pilot)
    if any(_meets_positions(use, data.index, pilot) for use in uses):
        raise _positions_for_labels(name, len(data))


def _put_apart(data: Any) -> Any:
    """No position is one of these labels, so a statistic that takes one for a label stands out."""
    return data.set_axis(pd.RangeIndex(-2 * len(data), -len(data)))


def _positions_for_labels(name: str, n: int) -> ValueError:
    return ValueError(
        f"{name} takes positions for the data's row labels, which are not 0 to {n - 1}; {ADVICE}."
    )


def _check_repeats(name: str, as_given: Any, as_numbered: Any) -> None:
    """R's row names never repeat, while `x.loc[x.index[i]]` picks every row of like label."""
    if numbers_in(as_numbered) is not None and not _agree([as_given], [as_numbered]):
        raise ValueError(f"{name} picks rows by the data's row labels, which repeat; {ADVICE}.")


@dataclass(frozen=True)
class _Trials:
    """The statistic's outcomes on a few resamples."""

    call: Call
    resamples: list[Ints]

    def on(self, data: Any) -> list[Any]:
        return [rehearse(self.call, data, index) for index in self.resamples]

    def aliased(self, data: Any) -> list[Any]:
        """Count every other row from the end, in both the labels and the resample."""
        outcomes = []
        for number, index in enumerate(self.resamples):
            aliases = np.arange(len(data))
            aliases[number % 2 :: 2] -= len(data)
            outcomes.append(rehearse(self.call, _opaque(data.set_axis(aliases)), aliases[index]))
        return outcomes

    def moved(self, data: Any, relabel: Callable[[Any], Any]) -> list[Any]:
        """Shuffle the rows, and have each resample pick the same ones in their new places."""
        order = np.random.default_rng(1).permutation(len(data))
        places = order.argsort()
        moved = relabel(data.take(order))
        return [rehearse(self.call, moved, places[index[order]]) for index in self.resamples]


def _opaque(data: Any) -> Any:
    """Make the labels categories, which can be looked up but not computed with."""
    categories = pd.Categorical.from_codes(np.arange(len(data)), data.index)
    return data.set_axis(pd.CategoricalIndex(categories))


def _never_reads_labels(trials: _Trials, data: Any, mixes_them: bool) -> bool:
    """Say whether the value stays as it is while each row's label and position change together."""
    with watching_labels() as uses:
        expected = trials.on(data.reset_index(drop=True))
    # A test for one label is false under all others, so no value would show it.
    if any(_seeks_a_lost_label(use, data.index) for use in uses):
        return False
    if _agree(expected, trials.aliased(data)):
        return True
    # Aliases fail for positions that are computed, such as those that a resample leaves out.
    return mixes_them and _agree(
        expected, trials.moved(data, lambda moved: _opaque(moved.reset_index(drop=True)))
    )


def _seeks_a_lost_label(use: LabelUse, labels: "pd.Index[Any]") -> bool:
    """Say whether numbered rows were searched for one of `labels` that is no position."""
    if use.purpose is Purpose.ALIGN or use.labels.dtype.kind != "i":
        return False
    integers = use.integer_keys()
    if len(integers):
        keys = integers[(integers < 0) | (integers >= len(labels))].tolist()
    else:
        keys = use.listed_keys()
    return any(pd.api.types.is_scalar(key) and key in labels for key in keys)


def _are_apart(labels: Any, n: int) -> bool:
    return labels.dtype.kind == "i" and len(labels) > 0 and labels.max() < -n


def _seeks_own_labels(use: LabelUse, n: int) -> bool:
    return use.purpose is Purpose.LOOK_UP and _are_apart(use.integer_keys(), n)


def _meets_positions(use: LabelUse, given: "pd.Index[Any]", index: Ints) -> bool:
    """Say whether pandas set positions against the labels that were put apart from them."""
    n = len(given)

    def are_numbered(labels: Any) -> bool:
        return len(labels) > 0 and np.array_equal(labels, np.arange(len(labels)))

    keys = use.integer_keys()
    if use.purpose is Purpose.ALIGN:
        if _are_apart(use.labels, n):
            return are_numbered(keys)
        return _are_apart(keys, n) and are_numbered(use.labels)
    if not (len(keys) and _are_apart(use.labels, n) and keys.min() >= 0 and keys.max() < n):
        return False
    # Other data may supply the `given` labels of the rows that were drawn, or of those left out.
    sides = [index, np.delete(np.arange(n), index)]
    if any(np.isin(keys, rows).all() for rows in sides):
        return True
    is_given = given.dtype.kind == "i" and np.array_equal(keys, given)
    return not (is_given or any(pd.Index(keys).isin(given[rows]).all() for rows in sides))


def _agree(first: list[Any], second: list[Any]) -> bool:
    """Say whether two runs gave the same numbers, in any order, and gave some at all."""
    pairs = []
    for ours, theirs in zip(map(numbers_in, first), map(numbers_in, second), strict=True):
        if ours is None and theirs is None:
            continue
        if ours is None or theirs is None or len(ours) != len(theirs):
            return False
        pairs.append(np.sort([ours, theirs]))
    # Taken together, so that a value near 0 is judged on the scale of the others.
    return bool(pairs) and are_close(*np.hstack(pairs))
