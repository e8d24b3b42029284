"""Classes, levels and zones, which count where both sides have them."""

import numpy as np

from pyport.parity.compare.differences import LISTED, Difference, Kind, show
from pyport.parity.compare.elements import level_keys, time_class
from pyport.parity.compare.paths import Aspect, Cell, Path
from pyport.parity.values.rvalue import CATEGORIES, ESTIMATES, RValue, strings

# These are compared in ways of their own.
_STRUCTURAL = {
    "names", "dim", "dimnames", "row.names", "class", "levels", "tzone", CATEGORIES, ESTIMATES,
}  # fmt: skip
# Python has no way to say these, or does not need to.
_CONTAINERS = {
    "data.frame", "tbl_df", "tbl", "spec_tbl_df", "grouped_df", "rowwise_df", "data.table", "AsIs",
    "table", "xtabs", "matrix", "array", "integer64",
}  # fmt: skip
_UTC = {"UTC", "GMT", "Etc/UTC", "Etc/GMT"}


def shared_attributes(r: RValue, python: RValue) -> list[str]:
    """Name the attributes that are compared as ordinary values."""
    shared = r.attributes.keys() & python.attributes.keys() - _STRUCTURAL
    return sorted(shared - {"units"} if r.inherits("difftime") else shared)


def attribute_differences(
    r: RValue, python: RValue, path: Path, is_lenient: bool
) -> list[Difference]:
    if time_class(r):
        return _zone_differences(r, python, path)
    differences = []
    theirs = [name for name in r.attribute("class") if name not in _CONTAINERS]
    ours = [name for name in python.attribute("class") if name not in _CONTAINERS]
    # `pd.cut` orders its factor, and R's `cut` does not.
    if is_lenient and theirs == ["factor"] and ours == ["ordered", "factor"]:
        ours = theirs
    if theirs and ours and theirs != ours:
        where = (*path, Aspect("class({})"))
        differences.append(
            Difference(Kind.CLASS, where, show(strings(theirs)), show(strings(ours)))
        )
    if r.inherits("factor") and python.inherits("factor"):
        if is_lenient and level_keys(r) != level_keys(python):
            r = _with_used_levels(r)
            python = _with_used_levels(python)
        differences += _level_differences(r, python, (*path, Aspect("levels({})")))
    return differences


def _with_used_levels(factor: RValue) -> RValue:
    levels = factor.attribute("levels")
    used = np.unique(factor.elements[~factor.missing])
    return factor.with_attributes({"levels": strings(levels[code - 1] for code in used)})


def _zone_differences(r: RValue, python: RValue, path: Path) -> list[Difference]:
    theirs, ours = ((side.attribute("tzone") or [""])[0] for side in (r, python))
    is_known = theirs and ours and not python.notes.is_naive
    if not is_known or theirs == ours or {theirs, ours} <= _UTC:
        return []
    return [Difference(Kind.CLASS, (*path, Aspect("attr({}, 'tzone')")), repr(theirs), repr(ours))]


def _level_differences(r: RValue, python: RValue, path: Path) -> list[Difference]:
    their_keys = level_keys(r)
    our_keys = level_keys(python)
    if their_keys == our_keys:
        return []
    cause = "level order: R sorts a, A, b, B" if set(their_keys) == set(our_keys) else ""
    theirs = r.attribute("levels")
    ours = python.attribute("levels")
    if len(theirs) == len(ours) > LISTED:
        first = next(i for i, key in enumerate(their_keys) if key != our_keys[i])
        theirs = [theirs[first]]
        ours = [ours[first]]
        path = (*path, Cell((first,)))
    return [Difference(Kind.LABELS, path, show(strings(theirs)), show(strings(ours)), cause)]
