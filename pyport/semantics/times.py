"""How R counts dates, times and durations."""

from typing import Any

import dateutil.tz
import numpy as np

DAY = 86_400
SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": DAY, "weeks": 7 * DAY}


def zone_named(name: str | None) -> Any:
    """Return the zone that R means by this `tzone`; with none, R means the local one."""
    if not name:
        return dateutil.tz.tzlocal()
    if name.startswith(("UTC+", "UTC-")):
        return dateutil.tz.tzstr(name, posix_offset=True)
    return name


def as_microseconds(seconds: Any, kind: str) -> Any:
    """Return an array of datetime64 or timedelta64. A double holds no finer times than these."""
    seconds = np.ma.filled(np.ma.masked_invalid(seconds), np.nan)
    is_known = np.isfinite(seconds)
    whole, fraction = np.divmod(np.where(is_known, seconds, 0), 1)
    ticks = whole.astype(np.int64) * 10**6 + np.round(fraction * 1e6).astype(np.int64)
    return np.where(is_known, ticks, np.iinfo(np.int64).min).view(f"{kind}[us]")
