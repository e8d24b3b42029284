"""R's `factor`. Levels keep their Python type, where R's become strings."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.collation import collation_key
from pyport.semantics.missing import NA
from pyport.semantics.types import Bools, Data, Factor, Ints
from pyport.validation.arrays import as_vector, is_factor
from pyport.validation.labels import as_text, by_key, code_labels, match_labels


def _recoded(codes: Ints, new_codes: Any) -> Ints:
    """Replace each code by `new_codes[code]`, leaving -1 for what is missing."""
    return np.append(new_codes, -1).astype(np.int64)[codes]


def coded(name: str, x: Data) -> tuple[Ints, "pd.Index[Any]"]:
    """Return each element's position among the levels, or -1, and the levels in R's order."""
    values = as_vector(name, x)
    if is_factor(values):
        merged, levels = code_labels(as_vector(name, values.categories))
        return _recoded(values.codes, merged), pd.Index(levels)
    codes, found = code_labels(values)
    if found.dtype.kind in "OUT" and any(isinstance(level, str) for level in found):
        keys = [collation_key(as_text(level)) for level in found]
        by_level = np.array(sorted(range(len(found)), key=keys.__getitem__))
    else:
        by_level = found.argsort()
    return _recoded(codes, by_level.argsort()), pd.Index(as_vector(name, found[by_level]))


def without_levels(
    codes: Ints, levels: "pd.Index[Any]", is_dropped: Bools
) -> tuple[Ints, "pd.Index[Any]"]:
    """Drop some levels, so that their elements become missing."""
    places = np.where(is_dropped, -1, np.cumsum(~is_dropped) - 1)
    return _recoded(codes, places), levels[~is_dropped]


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
        Whether the levels have an order. By default they do if those of `x` do.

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
    values = as_vector("x", x)
    exclusion = as_exclusion(exclude)
    codes, names = coded("x", values)
    if levels is None:
        _refuse_missing_level("x", values, exclusion)
        is_unused = np.bincount(codes + 1, minlength=len(names) + 1)[1:] == 0
        codes, names = without_levels(codes, names, is_unused | exclusion.is_among(names))
    else:
        chosen = _as_levels(levels, exclusion)
        codes = _recoded(codes, match_labels(names, chosen))
        names = chosen
    if labels is not None:
        merged, distinct = code_labels(_as_labels(labels, names))
        codes = _recoded(codes, merged)
        names = pd.Index(distinct)
    if ordered is None:
        ordered = is_factor(values) and values.ordered
    return pd.Categorical.from_codes(codes, names, ordered)


def _refuse_missing_level(name: str, values: Any, exclusion: Exclusion) -> None:
    if exclusion.has_missing:
        return
    is_missing = pd.isna(values)
    if is_missing.any():
        raise ValueError(
            f"exclude must hold NA, since row {is_missing.argmax()} of {name} is missing "
            f"and pandas cannot make a level of that."
        )


def _as_levels(levels: Data, exclusion: Exclusion) -> "pd.Index[Any]":
    if isinstance(levels, Mapping):
        raise ValueError("levels must be a vector, not a dict; labels takes a dict keyed by level.")
    given = as_vector("levels", levels)
    _refuse_missing_level("levels", given, exclusion)
    names: pd.Index[Any] = pd.Index(given).dropna()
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
