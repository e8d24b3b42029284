"""R's `factor`. Levels keep their Python type, where R's become strings."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.coercion import as_text
from pyport.semantics.factors import (
    Coded,
    as_levels,
    code_labels,
    codes_and_levels,
    is_binned_by_pandas,
    is_factor,
    match_labels,
    recode,
)
from pyport.semantics.missing import NA
from pyport.semantics.types import Bools, Data, Factor, Ints
from pyport.validation.arrays import as_vector
from pyport.validation.labels import by_key


class Exclusion(NamedTuple):
    """The argument `exclude`: the values that it holds, and whether it holds a missing one."""

    values: Any
    has_missing: bool

    def is_among(self, levels: "pd.Index[Any]") -> Bools:
        if not len(self.values):
            return np.zeros(len(levels), bool)
        return match_labels(levels, self.values) >= 0


def as_exclusion(exclude: Data | None) -> Exclusion:
    values = as_vector("exclude", [] if exclude is None else exclude)
    is_missing = pd.isna(values)
    return Exclusion(values[~is_missing], bool(is_missing.any()))


def factor(
    x: Data,
    levels: Data | None = None,
    labels: Data | Mapping[Any, Any] | None = None,
    exclude: Data | None = NA,
    ordered: bool | None = None,
) -> Factor:
    """Encode a vector as a factor with its levels in R's order, as R's `factor` does.

    Parameters
    ----------
    x : array_like of shape (n,)
        The values. As in R they are compared as text, in which a number has 15 digits.
        True and False match the levels 1 and 0, and the other way round.
    levels : array_like, optional
        The levels, in order. Other values become missing. By default they are the values of `x`:
        numbers by size, and strings as R collates them (a, A, b, B).
    labels : array_like or dict, optional
        A new name for each level, in order or keyed by level. Levels with the same name merge.
        One name for several levels is numbered: "dose" gives dose1, dose2 and so on.
    exclude : array_like or None, default NA
        The values that are to be no levels, and so become missing.
    ordered : bool, optional
        Whether the levels have an order. By default they do if those of `x` do. True turns the
        intervals of `pd.cut` into R's text, since a model takes intervals for unordered.

    Returns
    -------
    Categorical of shape (n,)
        The factor. Its levels keep their Python type, where R's become strings.

    Notes
    -----
    pandas cannot hold a level that is NA, so an `exclude` that would make one is refused. NaN
    counts as NA, where R makes a level of it.

    Examples
    --------
    >>> base.factor(["b", "B", "a"]).categories.tolist()
    ['a', 'b', 'B']
    >>> base.factor([1, 0, 1], labels=["no", "yes"]).tolist()
    ['yes', 'no', 'yes']
    """
    values = as_vector("x", x, keeps_text=True)
    exclusion = as_exclusion(exclude)
    if levels is None:
        coded = codes_and_levels(values)
        _refuse_missing_level("x", values, exclusion)
        is_dropped = exclusion.is_among(coded.levels)
        if is_factor(values):
            is_dropped |= coded.is_unused
        codes, names = coded.without(is_dropped)
    else:
        names = _given_levels(levels, exclusion)
        codes, found = codes_and_levels(values) if is_factor(values) else code_labels(values)
        codes = recode(codes, match_labels(found, names))
    if labels is not None:
        codes, names = labelled(codes, _as_labels(labels, names))
    if ordered is None:
        return pd.Categorical.from_codes(codes, names, is_factor(values) and values.ordered)
    return as_factor(Coded(codes, names), ordered)


def labelled(codes: Ints, labels: Any) -> Coded:
    """Give each code its label, so that codes with the same label merge."""
    merged, distinct = code_labels(labels)
    if len(distinct) < len(labels):
        codes = recode(codes, merged)
    return Coded(codes, pd.Index(distinct))


def as_factor(coded: Coded, ordered: bool) -> Factor:
    result = pd.Categorical.from_codes(coded.codes, coded.levels, ordered)
    if ordered and is_binned_by_pandas(result):
        # A model would take this order for the one that `pd.cut` gives unasked.
        return result.rename_categories(as_text)
    return result


def _refuse_missing_level(name: str, values: Any, exclusion: Exclusion) -> None:
    if exclusion.has_missing:
        return
    is_missing = pd.isna(values)
    if is_missing.any():
        raise ValueError(
            f"exclude must hold NA, since row {is_missing.argmax()} of {name} is missing "
            f"and pandas cannot make a level of that."
        )


def _given_levels(levels: Data, exclusion: Exclusion) -> "pd.Index[Any]":
    if isinstance(levels, Mapping):
        raise ValueError("levels must be a vector, not a dict; labels takes a dict keyed by level.")
    given = as_vector("levels", levels)
    _refuse_missing_level("levels", given, exclusion)
    names = as_levels(given).dropna()
    names = names[~exclusion.is_among(names)]
    is_repeated = match_labels(names, names) != np.arange(len(names))
    if is_repeated.any():
        repeated = names[is_repeated].tolist()[0]
        raise ValueError(f"levels must differ, but {repeated!r} is repeated.")
    return names


def _as_labels(labels: Any, levels: "pd.Index[Any]") -> Any:
    given = as_vector("labels", by_key("labels", labels, levels, "level"))
    if len(given) == len(levels):
        return given
    if len(given) != 1:
        raise ValueError(f"labels must name all {len(levels)} levels, not {len(given)}.")
    if not len(levels):
        return given
    stem = as_text(given[0])
    return np.array([f"{stem}{number}" for number in range(1, len(levels) + 1)], object)
