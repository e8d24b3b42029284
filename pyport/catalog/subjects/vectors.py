"""`pyport.base` against R's ways of making, subsetting and rounding vectors."""

import datetime
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import base
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Port,
    Tolerance,
    base_port,
    constant,
    example,
    refused,
)
from pyport.catalog.inputs import Generator, pick
from pyport.catalog.machines import Arithmetic
from pyport.parity import Positions, strategies


def _any_three(draw: Generator, start: Any, to: Any, by: Any, length: float) -> Example:
    """Leave out one of the four arguments that describe a sequence."""
    sized = pick(draw, {"length_out": length}, {"along_with": np.zeros(int(length))})
    chosen: Example = pick(
        draw,
        example(start, to, by),
        example(start, to, by),
        example(start, to, **sized),
        example(start, by=by, **sized),
        example(to=to, by=by, **sized),
    )
    return chosen


@st.composite
def _sequences(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    start = draw(strategies.numbers(-9, 9) | st.integers(-9, 9))
    step = pick(generator, 0.1, -0.1, 0.3, 1 / 3, -2.5, 1.0, 2, -3)
    count = int(generator.integers(1, 30))
    end = float(np.round(start + step * count, generator.integers(1, 16)))
    length = pick(generator, 0, 1, 2, count, count, count + 0.2)
    if generator.random() < 0.6:
        return _any_three(generator, start, end, step, length)
    almost = start + count - 10.0 ** -generator.integers(5, 12)
    fewer: Example = pick(
        generator,
        example(start, end),
        example(start, almost),
        example(start),
        example(np.zeros(count + 1)),
        example(pd.DataFrame(np.zeros((3, count)))),
        example(to=end),
        example(start, length_out=length),
        example(to=end, length_out=length),
        example(length_out=length),
        example(along_with=np.zeros((2, count))),
    )
    return fewer


def _time_sequences(draw: Generator) -> Example:
    month = pd.Timestamp(f"{draw.integers(1980, 2035)}-{draw.integers(1, 13):02}")
    day = month + pd.Timedelta(days=pick(draw, 0, 14, 27, 28, 29, 30))
    count = pick(draw, 1, 1, 2, 7, -1, -3)
    units = ["day", "weeks", "month", "mo", "quarter", "years"]
    start: Any = day.date()
    if draw.random() < 0.5:
        zone = pick(draw, "UTC", "America/New_York", "Europe/Berlin", "Australia/Sydney")
        start = (day + pd.Timedelta(minutes=draw.integers(4 * 60, 24 * 60))).tz_localize(zone)
        units += ["hours", "DSTday", "DSTday"]
    unit = pick(draw, *units)
    reach = {"hours": 3, "day": 40, "weeks": 200, "DSTday": 200}.get(unit, 1500)
    to = start + datetime.timedelta(days=int(np.sign(count) * draw.integers(1, reach)))
    by = unit if count == 1 else f"{count} {unit}"
    if unit == "day":
        in_numbers = count * 86_400 if isinstance(start, pd.Timestamp) else count
        by = pick(draw, by, in_numbers, datetime.timedelta(days=count))
    return _any_three(draw, start, to, by, int(draw.integers(1, 15)))


def _seq_in_seconds(*args: Any, **kwargs: Any) -> Any:
    times = base.seq(*args, **kwargs)
    since_1970 = times - pd.Timestamp(0, tz=times.tz)
    return np.asarray(since_1970.total_seconds())


@st.composite
def _repeats(draw: st.DrawFn) -> Example:
    x = draw(strategies.numeric((1, 4)) | strategies.factors((1, 4), na=True))
    options = {
        "times": st.integers(0, 3) | st.just(2.9),
        "each": st.integers(1, 3),
        "length_out": st.integers(0, 9) | st.just(2.9),
    }
    own_counts = st.fixed_dictionaries({"times": strategies.integer(len(x), low=0, high=3)})
    return example(x, **draw(st.fixed_dictionaries({}, optional=options) | own_counts))


@st.composite
def _roundings(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    columns = {"x": strategies.numeric, "n": strategies.integer}
    frame = inputs.relabelled(generator, draw(strategies.data_frames(columns, na=True)))
    x = draw(strategies.numeric(na=True, nan=True, inf=True) | strategies.matrices())
    named = pd.Series(frame["x"].to_numpy(), [f"row {i}" for i in range(len(frame))])
    digits = draw(st.integers(0, 3) | st.integers(-3, 16))
    return example(pick(generator, x, x, x, frame, named), digits)


_DROPS = st.builds(
    example,
    strategies.numeric() | strategies.factors(na=True) | strategies.logical(na=True),
    strategies.integer((1, 4), low=0, high=9).map(Positions),
)

# R's dates may have a fraction of a day, which only a comparison of seconds sees.
_SEQ_IN_SECONDS = "function(...) as.double(as.POSIXct(base::seq(...)))"
# pyport's times are whole microseconds.
_MICROSECOND = Tolerance(atol=1e-6)

PORTS = [
    base_port("seq", _sequences(), "base::seq", rests_on=Arithmetic.C_LIBRARY),
    Port(
        "seq of times",
        _SEQ_IN_SECONDS,
        {"base": _seq_in_seconds},
        inputs.generators.map(_time_sequences),
        tolerance=lambda *args, **kwargs: _MICROSECOND,
        # Before this version, R needs `from`.
        requires="getRversion() >= '4.5'",
    ),
    base_port("rep", _repeats(), "base::rep"),
    base_port("without", _DROPS, "function(x, index) x[-index]"),
    base_port("round", _roundings(), "base::round"),
]

_BEFORE_THE_CHANGE = pd.Timestamp("2027-03-27 02:30", tz="Europe/Berlin")

DECLARED = [
    Declared(
        "`seq` of a vector that holds one number",
        "It counts up to that number",
        "It counts the elements, as for any other vector",
        [Demonstration("seq", lambda: example([3]), r=constant("1:3"), python=constant("1L"))],
    ),
    Declared(
        "`seq` by months or `DSTday` that meets a time which the clocks skip or repeat",
        "The result depends on the operating system",
        "It refuses",
        [
            refused(
                "seq of times",
                lambda: example(_BEFORE_THE_CHANGE, by="DSTday", length_out=2),
                "they change at 2027-03-28 02:30",
            )
        ],
    ),
]
