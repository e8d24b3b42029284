"""The arithmetic of R's `seq`, for numbers and for dates and times."""

import datetime
import math
import re
import sys
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.types import Array
from pyport.validation.scalars import as_number, match_choice

# How far `to` may fall short of the last value, in steps: for R's `:`, and with a `by`.
_COLON_SLACK = float(np.finfo(np.float32).eps)
_STEP_SLACK = 1e-10
_MOST_STEPS = 2**31 - 1

_DAY = 86_400
_SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": _DAY, "weeks": 7 * _DAY}
_MONTHS_IN = {"months": 1, "quarters": 3, "years": 12}
_DATE_UNITS = "days", "weeks", *_MONTHS_IN
_TIME_UNITS = *_SECONDS_IN, *_MONTHS_IN, "DSTdays"


def of_numbers(
    start: float | None, to: float | None, by: float | None, length: int | None
) -> Array:
    """Return the sequence that up to three of these describe."""
    if start is None and (to is None or length is None):
        start = 1
    if length is None:
        assert start is not None
        return _up_to(start, 1 if to is None else to, by)
    if by is None:
        return _evenly(start, to, length)
    steps = np.arange(length) * by
    if start is not None and to is None:
        return start + steps
    if start is None and to is not None:
        return to - steps[::-1]
    raise ValueError("start, to, by and length_out must not all be given; any three fix the rest.")


def _up_to(start: float, to: float, by: float | None) -> Array:
    if start == to:
        return np.array([start])
    distance = to - start
    direction = 1 if distance > 0 else -1
    step = direction if by is None else by
    if step == 0 or not 0 <= distance / step <= _MOST_STEPS:
        raise ValueError(
            f"by must lead from {start} to {to} in at most {_MOST_STEPS:,} steps, "
            f"which {step} does not."
        )
    if by is None:
        return start + np.arange(int(abs(distance) + 1 + _COLON_SLACK)) * step
    if abs(distance) / max(abs(to), abs(start)) < 100 * sys.float_info.epsilon:
        return np.array([start])
    values = start + np.arange(int(distance / by + _STEP_SLACK) + 1) * by
    return np.minimum(values, to) if by > 0 else np.maximum(values, to)


def _evenly(start: Any, to: Any, length: int) -> Array:
    """Space the values evenly. Where only one end is given, they are about 1 apart."""
    has_one_end = start is None or to is None
    if to is None:
        to = start + (length - 1)
    if start is None:
        start = to - (length - 1)
    if has_one_end and isinstance(start, int):
        return np.arange(start, to + 1)
    if not math.isfinite(to - start):
        raise ValueError(f"start and to must be a finite distance apart, not {start} and {to}.")
    return np.asarray(np.linspace(start, to, length))


class _Step(NamedTuple):
    multiple: float
    unit: str


def is_time(value: Any) -> bool:
    return isinstance(value, (datetime.date, np.datetime64))


def of_times(start: Any, to: Any, by: Any, length: int | None) -> pd.DatetimeIndex:
    """Do as `of_numbers` for dates or times. Times without a zone at midnight count as dates."""
    ends = [_as_time(name, end) for name, end in (("start", start), ("to", to)) if end is not None]
    if len({end.tz is None for end in ends}) > 1:
        raise ValueError(f"start and to must both have a time zone or neither, not {start}, {to}.")
    if len(ends) == 1 and length is None:
        raise ValueError("length_out must be given, unless both start and to are.")
    are_dates = all(end.tz is None and end == end.normalize() for end in ends)
    anchor = ends[0]
    last = ends[-1].tz_convert(anchor.tz) if anchor.tz else ends[-1]
    step = _as_step(by, are_dates, is_implied=len(ends) == 2 and length is not None)

    def offsets(distance: float, size: float | None) -> Array:
        """Count from the end that was given first."""
        origin = None if start is None else 0
        return of_numbers(origin, None if to is None else distance, size, length)

    if step is None or step.unit in _SECONDS_IN:
        size = None if step is None else step.multiple * _SECONDS_IN[step.unit]
        seconds = offsets((last - anchor).total_seconds(), size)
        return anchor + pd.TimedeltaIndex(np.round(seconds * 1e6).astype("timedelta64[us]"))
    # These steps go by the calendar, and keep the time that the clock shows.
    first_day = np.datetime64(anchor.date())
    if step.unit in _MONTHS_IN:
        distance = 12 * (last.year - anchor.year) + last.month - anchor.month
        stride = step.multiple * _MONTHS_IN[step.unit]
        months = first_day.astype("datetime64[M]") + offsets(distance, stride).astype("m8[M]")
        # As in R, a day that a month lacks spills over into the next.
        days = months.astype("datetime64[D]") + np.timedelta64(anchor.day - 1, "D")
    else:
        distance = (last.date() - anchor.date()).days
        days = first_day + offsets(distance, step.multiple).astype("m8[D]")
    times = _at_the_same_hour(days, anchor)
    if length is not None:
        return times
    return times[times <= last] if step.multiple > 0 else times[times >= last]


def _as_time(name: str, value: Any) -> pd.Timestamp:
    if not is_time(value) or pd.isna(value):
        raise ValueError(f"{name} must be a date or a time, not {value!r}.")
    time: pd.Timestamp = pd.Timestamp(value).as_unit("us")
    return time


def _as_step(by: Any, are_dates: bool, is_implied: bool) -> _Step | None:
    """Read `by`. It is implied by two ends and a length, and then there is no step to return."""
    if by is None and is_implied:
        return None
    if by is None and are_dates:
        return _Step(1, "days")
    if isinstance(by, (datetime.timedelta, np.timedelta64)):
        return _Step(as_number("by", pd.Timedelta(by).total_seconds()), "secs")
    if by is not None and not isinstance(by, str):
        return _Step(as_number("by", by), "days" if are_dates else "secs")
    parts = re.fullmatch(r"(?:([-+]?\d+) )?(\w+)", by or "")
    if parts is None:
        raise ValueError(f"by must be a step such as 'day' or '3 months', not {by!r}.")
    count, unit = parts.groups("1")
    # For dates, "m" can only be months.
    is_date_unit = are_dates and any(each.startswith(unit) for each in _DATE_UNITS)
    units = _DATE_UNITS if is_date_unit else _TIME_UNITS
    return _Step(int(count), match_choice("The unit of by", unit, units))


def _at_the_same_hour(days: Array, anchor: pd.Timestamp) -> pd.DatetimeIndex:
    clock = anchor.tz_localize(None)
    shown = pd.DatetimeIndex(days).as_unit("us") + (clock - clock.normalize())
    times = shown.tz_localize(anchor.tz, ambiguous="NaT", nonexistent="NaT")
    if times.hasnans:
        raise ValueError(
            f"by must lead to times that the clocks show just once, "
            f"but they change at {shown[times.isna()][0]}."
        )
    return times
