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
    in_r = [name for name in r.attribute("class") if name not in _CONTAINERS]
    in_python = [name for name in python.attribute("class") if name not in _CONTAINERS]
    # `pd.cut` orders its factor, and R's `cut` does not.
    if is_lenient and in_r == ["factor"] and in_python == ["ordered", "factor"]:
        in_python = in_r
    if in_r and in_python and in_r != in_python:
        where = (*path, Aspect("class({})"))
        differences.append(
            Difference(Kind.CLASS, where, show(strings(in_r)), show(strings(in_python)))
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
    in_r, in_python = ((side.attribute("tzone") or [""])[0] for side in (r, python))
    is_known = in_r and in_python and not python.notes.is_naive
    if not is_known or in_r == in_python or {in_r, in_python} <= _UTC:
        return []
    return [
        Difference(Kind.CLASS, (*path, Aspect("attr({}, 'tzone')")), repr(in_r), repr(in_python))
    ]


def _level_differences(r: RValue, python: RValue, path: Path) -> list[Difference]:
    their_keys = level_keys(r)
    our_keys = level_keys(python)
    if their_keys == our_keys:
        return []
    cause = "level order: R sorts a, A, b, B" if set(their_keys) == set(our_keys) else ""
    in_r = r.attribute("levels")
    in_python = python.attribute("levels")
    if len(in_r) == len(in_python) > LISTED:
        first = next(i for i, key in enumerate(their_keys) if key != our_keys[i])
        in_r = [in_r[first]]
        in_python = [in_python[first]]
        path = (*path, Cell((first,)))
    return [Difference(Kind.LABELS, path, show(strings(in_r)), show(strings(in_python)), cause)]
