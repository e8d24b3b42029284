"""Dates, times and durations in both directions.

pandas has no type for dates, so times without a zone that all fall on midnight are R's `Date`.
"""

import datetime
from typing import Any

import dateutil.tz
import numpy as np
import pandas as pd

from pyport.parity.values.converters import register_converter
from pyport.parity.values.wrappers import Attributed, Noted
from pyport.semantics.missing import NA
from pyport.semantics.times import DAY, SECONDS_IN, as_microseconds, zone_named
from pyport.semantics.types import Floats

_TICKS_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def _seconds(times: Any) -> Floats:
    whole, ticks = np.divmod(times.asi8, _TICKS_A_SECOND[times.unit])
    return np.where(times.isna(), NA, whole + ticks / _TICKS_A_SECOND[times.unit])


def _are_whole_days(seconds: Floats) -> bool:
    return bool((seconds[~np.isnan(seconds)] % DAY == 0).all())


def dates_to_r(dates: Any) -> Attributed:
    days = np.array([None if pd.isna(date) else date for date in dates], "datetime64[D]")
    return Attributed(np.where(np.isnat(days), NA, days.astype(float)), {"class": "Date"})


def times_to_r(times: Any) -> Any:
    """Convert pandas' index or array of times or of durations."""
    seconds = _seconds(times)
    if times.dtype.kind == "m":
        units = "days" if _are_whole_days(seconds) else "secs"
        return Attributed(seconds / SECONDS_IN[units], {"class": "difftime", "units": units})
    if times.tz is not None:
        return Attributed(seconds, {"class": ["POSIXct", "POSIXt"], "tzone": _zone_name(times.tz)})
    if _are_whole_days(seconds):
        return Noted(Attributed(seconds / DAY, {"class": "Date"}), {"is_naive": True})
    in_utc = Attributed(seconds, {"class": ["POSIXct", "POSIXt"], "tzone": "UTC"})
    return Noted(in_utc, {"is_naive": True})


def _zone_name(zone: datetime.tzinfo) -> str:
    if isinstance(zone, dateutil.tz.tzlocal):
        return ""
    offset = zone.utcoffset(None)
    if offset is None:
        return str(zone)
    if not offset:
        return "UTC"
    # POSIX counts a fixed offset westwards.
    hours, minutes = divmod(int(abs(offset).total_seconds()) // 60, 60)
    return f"UTC{'-' if offset.days >= 0 else '+'}{hours}:{minutes:02}"


def _doubles(value: Attributed) -> Floats:
    return np.asarray(pd.array(value.value).to_numpy(float, na_value=np.nan))


def _leftover(value: Attributed, converted: Any, *used: str) -> Attributed:
    others = {name: each for name, each in value.attributes.items() if name not in used}
    return Attributed(converted, others)


def _date_from_r(value: Attributed) -> Attributed:
    dates = as_microseconds(np.floor(_doubles(value)) * DAY, "datetime64")
    return _leftover(value, pd.array(dates), "class")


def _time_from_r(value: Attributed) -> Attributed:
    zone = zone_named(np.ravel(value.attributes.get("tzone", ""))[0])
    times = pd.DatetimeIndex(as_microseconds(_doubles(value), "datetime64"), tz="UTC")
    return _leftover(value, times.tz_convert(zone).array, "class", "tzone")


def _duration_from_r(value: Attributed) -> Attributed:
    seconds = _doubles(value) * SECONDS_IN[value.attributes["units"]]
    return _leftover(value, pd.array(as_microseconds(seconds, "timedelta64")), "class", "units")


register_converter(datetime.date, lambda date: [date], r_class="Date", from_r=_date_from_r)
register_converter(pd.arrays.DatetimeArray, times_to_r, r_class="POSIXct", from_r=_time_from_r)
register_converter(
    pd.arrays.TimedeltaArray, times_to_r, r_class="difftime", from_r=_duration_from_r
)
register_converter(datetime.timedelta, lambda duration: [duration])
register_converter(type(pd.NaT), lambda _: np.array(["NaT"], "datetime64[s]"))
