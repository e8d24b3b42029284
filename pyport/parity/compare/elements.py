"""Which elements of two equally long vectors agree.

Integers equal doubles, but NA is not NaN, and neither TRUE nor "1" is 1.
"""

import datetime
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.parity.compare.differences import show_element
from pyport.parity.compare.labels import spelling
from pyport.parity.compare.shapes import unfactored
from pyport.parity.values.from_r import from_r
from pyport.parity.values.rvalue import CATEGORIES, NUMBERS, RType, RValue
from pyport.parity.values.to_r import NA_INTEGER64, for_comparison
from pyport.semantics.factors import label_key
from pyport.semantics.missing import NA
from pyport.semantics.times import DAY, SECONDS_IN, as_microseconds, zone_named
from pyport.semantics.types import Array, Bools, Floats

_TIME_CLASSES = ("Date", "POSIXct", "difftime")
# A double holds a time of this century to about a quarter of a microsecond.
_TIME_RESOLUTION = 1e-6
# How far Python's number may lie from one of R's that is zero but for rounding.
FLOOR = 1e-13


@dataclass(frozen=True)
class Rules:
    """Numbers agree when |python - r| <= atol + rtol * |r|."""

    rtol: float = 0
    atol: float = 0
    nan_is_na: bool = False
    # Whether columns pair in any order and by like name, and a factor may stand for its numbers.
    is_lenient: bool = False
    # R's numbers that are zero but for rounding.
    zeros: frozenset[float] = frozenset()

    def __post_init__(self) -> None:
        if not (0 <= self.rtol < math.inf and 0 <= self.atol < math.inf):
            raise ValueError(
                f"rtol and atol must be finite and at least 0, not {self.rtol} and {self.atol}."
            )


class Agreement(NamedTuple):
    """`r` and `python` are the vectors as they were compared."""

    same: Bools
    r: RValue
    python: RValue
    # Where one side has NA and the other NaN.
    unlike_nan: Bools
    # The largest difference between finite numbers, on the scale of `rtol`.
    largest: float


def time_class(vector: RValue) -> str | None:
    return next((name for name in _TIME_CLASSES if vector.inherits(name)), None)


def class_mismatch(r: RValue, python: RValue) -> bool:
    """Say whether the elements are of kinds that no tolerance can reconcile."""
    kinds = time_class(r), time_class(python)
    if kinds[0] == kinds[1] or (r.missing.all() and python.missing.all()):
        return False
    if kinds == ("POSIXct", "Date"):  # Times without a zone that all fall on midnight.
        return not python.notes.is_naive
    return True


def _doubles(vector: RValue) -> Floats:
    if vector.inherits("integer64"):
        numbers = vector.elements.view(np.int64)
        return np.where(numbers == NA_INTEGER64, NA, numbers)
    if vector.type is RType.DOUBLE:
        return vector.elements
    return np.where(vector.missing, NA, vector.elements)


def _seconds(vector: RValue) -> Floats:
    seconds = _doubles(vector)
    if vector.inherits("difftime"):
        unit = SECONDS_IN[vector.attribute("units")[0]]
    else:
        unit = DAY if vector.inherits("Date") else 1
    return np.where(np.isnan(seconds), NA, seconds * unit)


def _on_the_clock(times: RValue) -> Floats:
    """Return what a clock in the times' own zone shows, as seconds since 1970."""
    zone = zone_named((times.attribute("tzone") or [""])[0])
    in_utc = pd.DatetimeIndex(as_microseconds(_seconds(times), "datetime64"), tz="UTC")
    offsets = in_utc.tz_convert(zone).tz_localize(None) - in_utc.tz_localize(None)
    return np.where(in_utc.isna(), NA, _seconds(times) + offsets.total_seconds())


@np.errstate(all="ignore")
def compare_elements(r: RValue, python: RValue, rules: Rules) -> Agreement:
    if (
        r.data is python.data
        and r.attribute("levels") == python.attribute("levels")
        and not time_class(r)
    ):
        return Agreement(np.ones(1, bool), r, python, np.zeros(1, bool), 0)
    if time_class(r) and time_class(python):
        is_local = r.inherits("POSIXct") and python.notes.is_naive
        in_r = RValue.of(RType.DOUBLE, _on_the_clock(r) if is_local else _seconds(r))
        in_python = RValue.of(RType.DOUBLE, _seconds(python))
        # The size of a date depends on the year from which it is counted, so rtol means nothing.
        rtol = rules.rtol if r.inherits("difftime") else 0
        agreement = _compare_plain(in_r, in_python, Rules(rtol, rules.atol + _TIME_RESOLUTION))
        classes = {"class": r.attributes["class"]}
        return agreement._replace(
            r=in_r.with_attributes(classes), python=in_python.with_attributes(classes)
        )
    if r.inherits("factor") or python.inherits("factor"):
        return _compare_factors(r, python, rules)
    if r.inherits("formula") and python.type is RType.CHARACTER:
        r, python = (RValue.of(x.type, ["".join(x.data[0].split())]) for x in (r, python))
    agreement = _compare_plain(r, python, rules)
    if "integer64" in r.attribute("class") + python.attribute("class") and not rules.rtol:
        gaps = np.abs(_exact(r) - _exact(python))
        is_apart = np.array([gap > rules.atol for gap in gaps], bool)
        return agreement._replace(same=agreement.same & ~is_apart, r=r, python=python)
    return agreement


def _exact(vector: RValue) -> Array:
    """Return Python's own numbers, whose differences are exact, with 0 for what is missing."""
    if vector.type not in NUMBERS:
        return np.zeros(vector.size, object)
    is_known = np.isfinite(_doubles(vector))
    numbers = vector.elements.view(np.int64) if vector.inherits("integer64") else vector.elements
    whole = [int(x) if x == int(x) else x for x in np.where(is_known, numbers, 0).tolist()]
    return np.array(whole, object)


def level_keys(factor: RValue) -> list[str | None]:
    return [spelling(level) for level in factor.attribute("levels")]


def _compare_factors(r: RValue, python: RValue, rules: Rules) -> Agreement:
    if r.inherits("factor") and python.inherits("factor"):
        places = {key: i for i, key in enumerate(level_keys(r), 1)}
        as_in_r = np.array([0, *(places.get(key, -1) for key in level_keys(python))])
        in_python = as_in_r[np.where(python.missing, 0, python.elements)]
        same = np.where(r.missing, 0, r.elements) == in_python
        if not same.all():
            r = unfactored(r)
            python = unfactored(python)
        return Agreement(same, r, python, np.zeros(r.size, bool), 0)
    if rules.is_lenient and r.inherits("factor") and python.type in (*NUMBERS, RType.LOGICAL):
        as_factor = for_comparison(
            pd.Categorical(pd.Series(from_r(RValue(python.type, python.data, {}))))
        )
        return _compare_factors(r, as_factor, rules)
    if r.inherits("factor") and python.type is RType.CHARACTER:
        # A level that is a number may be written in full or as 1e+05.
        r = unfactored(r)
        agreement = _compare_plain(r, python, rules)
        for i in np.flatnonzero(~(agreement.same | r.missing | python.missing)):
            agreement.same[i] = label_key(r.elements[i]) == label_key(python.elements[i])
        return agreement
    if CATEGORIES in python.attributes and r.type is not RType.CHARACTER:
        categories = python.attributes[CATEGORIES]
        values = categories.elements[np.where(python.missing, 1, python.elements) - 1]
        na = NA if categories.type is RType.DOUBLE else python.elements
        python = RValue.of(categories.type, np.where(python.missing, na, values))
    return _compare_plain(unfactored(r), unfactored(python), rules)


def _compare_plain(r: RValue, python: RValue, rules: Rules) -> Agreement:
    largest = 0.0
    if {r.type, python.type} <= NUMBERS:
        r, python = (x if x.type is RType.COMPLEX else _as_doubles(x) for x in (r, python))
        same, largest = _are_close(r.elements, python.elements, rules)
    elif r.type is python.type:
        same = np.asarray(r.elements == python.elements)
    else:
        same = np.zeros(r.size, bool)
    if same.all():
        return Agreement(same, r, python, ~same, largest)
    both_nan = _is_nan(r) & _is_nan(python)
    unlike_nan = both_nan & (r.missing != python.missing) & (not rules.nan_is_na)
    return Agreement((same | both_nan) & ~unlike_nan, r, python, unlike_nan, largest)


def _as_doubles(vector: RValue) -> RValue:
    if vector.type is RType.DOUBLE and not vector.inherits("integer64"):
        return vector
    # Integers still print as integers.
    return RValue.of(RType.DOUBLE, _doubles(vector), whole=vector)


def _is_nan(vector: RValue) -> Bools:
    if vector.type in (RType.DOUBLE, RType.COMPLEX):
        return np.isnan(vector.elements)
    return vector.missing


def _are_close(in_r: Array, in_python: Array, rules: Rules) -> tuple[Bools, float]:
    same = np.asarray(in_r == in_python)
    if same.all():
        return same, 0
    inexact = ~same & np.isfinite(in_r) & np.isfinite(in_python)
    gaps = np.abs(in_r - in_python)
    same |= inexact & (gaps <= rules.atol + rules.rtol * np.abs(in_r))
    if rules.zeros:
        same |= inexact & (gaps <= FLOOR) & np.isin(in_r, list(rules.zeros))
    floor = rules.atol / rules.rtol if rules.rtol else 0
    relative = gaps[inexact] / (np.abs(in_r[inexact]) + floor)
    if rules.rtol and not floor:
        # Where a zero has been allowed for, the relative difference says nothing.
        relative = np.where(same[inexact] & (relative > rules.rtol), gaps[inexact], relative)
    return same, float(relative.max(initial=0))


def show_compared(vector: RValue, position: int) -> str:
    """Show an element of one of an `Agreement`'s vectors."""
    vector = vector.attributes.get("whole", vector)
    if vector.inherits("integer64"):
        number = vector.elements.view(np.int64)[position]
        return "NA" if number == NA_INTEGER64 else str(number)
    kind = time_class(vector)
    seconds: Any = vector.elements[position]
    if kind is None or not abs(seconds) < 2e11:
        return show_element(vector, position)
    if kind == "difftime":
        return f"{seconds:g} secs"
    time = datetime.datetime(1970, 1, 1) + datetime.timedelta(seconds=seconds)
    return str(time).removesuffix(" 00:00:00")
