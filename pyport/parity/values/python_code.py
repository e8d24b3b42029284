"""Python values as JSON, and that JSON as a value again or as Python source.

What JSON lacks is written as a call, `{"np.array": [[1, 2]], "dtype": "int64"}`, of one of the
constructors listed here. Nothing else is ever called, so decoding runs no foreign code.
"""

import datetime
import importlib
import math
import zoneinfo
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyport.parity.errors import ConversionError
from pyport.parity.values.wrappers import Attributed, Pair, Positions
from pyport.semantics.factors import arrow_as_factor, is_arrow_factor
from pyport.semantics.missing import NA, is_na

_CONSTANTS = {
    "NA": NA,
    "np.nan": math.nan,
    "np.inf": math.inf,
    "-np.inf": -math.inf,
    "pd.NA": pd.NA,
    "pd.NaT": pd.NaT,
    "datetime.UTC": datetime.UTC,
}
_SCALARS = (
    np.bool_, np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.uint64,
    np.float32, np.float64, np.complex128, np.str_,
)  # fmt: skip
_PLAIN = tuple, dict, range, set, complex, bytes, Attributed, Pair, Positions
_OF_LIBRARIES = [
    "np.array", "np.zeros", "np.asfortranarray", "np.ma.masked_array", "np.datetime64",
    "np.timedelta64", "pd.array", "pd.Categorical.from_codes", "pd.DataFrame",
    "pd.DataFrame.set_axis", "pd.Index", "pd.MultiIndex.from_arrays", "pd.RangeIndex", "pd.Series",
    "pd.Timestamp", "pd.Timedelta", "pd.Interval", "pd.DatetimeIndex",
    "pd.DatetimeIndex.tz_convert",
    "pl.DataFrame", "pl.Series", "pl.Enum", "datetime.date", "datetime.time", "datetime.datetime",
    "datetime.timedelta", "datetime.timezone", "zoneinfo.ZoneInfo",
]  # fmt: skip
_POLARS_TYPES = [
    "pl.Boolean", "pl.Int8", "pl.Int16", "pl.Int32", "pl.Int64", "pl.UInt32", "pl.Float32",
    "pl.Float64", "pl.String", "pl.Date", "pl.Categorical",
]  # fmt: skip
MODULES = {
    "np": "numpy",
    "pd": "pandas",
    "pl": "polars",
    "datetime": "datetime",
    "zoneinfo": "zoneinfo",
}
_CONSTRUCTORS: dict[str, Callable[..., Any]] = {
    **{kind.__name__: kind for kind in _PLAIN},
    **{f"np.{kind.__name__}": kind for kind in _SCALARS},
}


def _call(constructor: str, *args: Any, **kwargs: Any) -> dict[str, Any]:
    """Write a call, leaving out the named arguments that are None."""
    named = {key: encode(each) for key, each in kwargs.items() if each is not None}
    return {constructor: encode(list(args))} | named


class _Encoded(dict[str, Any]):
    """A part of a call that has been encoded already."""


def encode(value: Any) -> Any:
    """Return `value` as what `json.dumps` takes. Python's `repr` of a double is exact."""
    match value:
        case _Encoded():
            return dict(value)
        case _ if type(value) in _SCALARS:
            return _call(f"np.{type(value).__name__}", value.item())
        case float() if math.isnan(value):
            return {"NA" if is_na(np.array(value)) else "np.nan": None}
        case float() if math.isinf(value):
            return {"np.inf" if value > 0 else "-np.inf": None}
        case None | int() | float() | str():
            return value
        case _ if value is pd.NA or value is pd.NaT:
            return {"pd.NA" if value is pd.NA else "pd.NaT": None}
        case complex():
            return _call("complex", value.real, value.imag)
        case list():
            return [encode(item) for item in value]
        case _ if type(value) in (tuple, set, bytes):
            return _call(type(value).__name__, list(value))
        case dict():
            return _call("dict", [list(item) for item in value.items()])
        case range():
            return _call("range", value.start, value.stop, value.step)
        case Attributed() | Pair() | Positions():
            return _call(type(value).__name__, *vars(value).values())
        case np.ndarray():
            return _encode_array(value)
    for encoder in (_encode_time, _encode_pandas, _encode_polars):
        encoded = encoder(value)
        if encoded is not None:
            return encoded
    raise ConversionError(f"A {type(value).__name__} cannot be written down.")


def _encode_array(array: np.ndarray) -> Any:
    if isinstance(array, np.ma.MaskedArray):
        return _call("np.ma.masked_array", array.data, np.ma.getmaskarray(array))
    dtype = str(array.dtype)
    if not array.size:
        return _call("np.zeros", list(array.shape), dtype=dtype)
    elements = array.astype(np.int64) if array.dtype.kind in "mM" else array
    order = None if array.flags.c_contiguous or not array.flags.f_contiguous else "F"
    return _call("np.array", elements.tolist(), dtype=dtype, order=order)


def _encode_time(value: Any) -> Any:
    match value:
        case np.datetime64() | np.timedelta64():
            unit, _ = np.datetime_data(value.dtype)
            return _call(f"np.{type(value).__name__}", int(value.astype(np.int64)), unit)
        case pd.Timestamp():
            return (
                _call("pd.Timestamp", value.to_datetime64())
                if value.tz is None
                else _call("pd.Timestamp", value.isoformat(), tz=value.tz)
            )
        case pd.Timedelta():
            return _call("pd.Timedelta", value.to_timedelta64())
        case datetime.datetime():
            parts = *value.timetuple()[:6], value.microsecond
            return _call("datetime.datetime", *parts, tzinfo=value.tzinfo, fold=value.fold or None)
        case datetime.date():
            return _call("datetime.date", value.year, value.month, value.day)
        case datetime.timedelta():
            return _call("datetime.timedelta", value.days, value.seconds, value.microseconds)
        case datetime.timezone():
            return _call("datetime.timezone", value.utcoffset(None))
        case zoneinfo.ZoneInfo():
            return _call("zoneinfo.ZoneInfo", value.key)
        case datetime.tzinfo() if hasattr(value, "zone"):  # pytz, which pandas 2 uses.
            return _call("zoneinfo.ZoneInfo", value.zone)
    return None


def _encode_pandas(value: Any) -> Any:
    match value:
        case pd.Interval():
            return _call("pd.Interval", value.left, value.right, value.closed)
        case pd.Categorical():
            codes = value.codes.tolist()
            return _call("pd.Categorical.from_codes", codes, value.categories, value.ordered)
        case pd.Index():
            return _encode_index(value)
        case pd.arrays.DatetimeArray() | pd.arrays.TimedeltaArray():
            return _call("pd.array", pd.Index(value))
        case pd.arrays.ArrowExtensionArray() if is_arrow_factor(value):
            return _encode_pandas(arrow_as_factor(value))
        case pd.api.extensions.ExtensionArray():
            return _call("pd.array", list(value.astype(object)), dtype=str(value.dtype))
        case pd.Series():
            dtype = "object" if value.dtype == object else None
            return _call("pd.Series", _values(value), value.index, name=value.name, dtype=dtype)
        case pd.DataFrame():
            return _encode_frame(value)
    return None


def _encode_index(index: "pd.Index[Any]") -> Any:
    match index:
        case pd.RangeIndex():
            return _call("pd.RangeIndex", index.start, index.stop, index.step, name=index.name)
        case pd.MultiIndex():
            levels = [index.get_level_values(level) for level in range(index.nlevels)]
            return _call("pd.MultiIndex.from_arrays", levels)
        case pd.DatetimeIndex() if index.tz is not None:
            in_utc = _call("pd.DatetimeIndex", index.tz_convert(None), tz="UTC")
            return _call("pd.DatetimeIndex.tz_convert", _Encoded(in_utc), index.tz)
        case pd.DatetimeIndex():
            return _call("pd.DatetimeIndex", index.to_numpy(), freq=index.freqstr, name=index.name)
        case pd.TimedeltaIndex():
            return _call("pd.Index", index.to_numpy(), name=index.name)
        case pd.CategoricalIndex():
            return _call("pd.Index", index.array, name=index.name)
    return _call("pd.Index", index.tolist(), dtype=str(index.dtype), name=index.name)


def _encode_frame(frame: pd.DataFrame) -> Any:
    columns = frame.columns
    is_plain = columns.is_unique and columns.name is None and columns.dtype.kind == "O"
    is_plain = is_plain and all(isinstance(name, str) for name in columns)
    if not is_plain and not columns.equals(pd.RangeIndex(len(columns))):
        numbered = frame.set_axis(range(frame.shape[1]), axis=1)
        return _call("pd.DataFrame.set_axis", numbered, columns, axis=1)
    # Only a Series keeps pandas from turning objects into its own string type.
    values = {name: x if x.dtype == object else _values(x) for name, x in frame.items()}
    return _call("pd.DataFrame", values, frame.index, columns=None if is_plain else columns)


def _values(series: "pd.Series[Any]") -> Any:
    return series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array


def _encode_polars(value: Any) -> Any:
    if type(value).__module__.partition(".")[0] != "polars":
        return None
    if type(value).__name__ == "DataFrame":
        return _call("pl.DataFrame", value.get_columns())
    if type(value).__name__ != "Series":
        return None
    type_name = f"pl.{value.dtype.base_type().__name__}"
    dtype = _Encoded({type_name: None}) if type_name in _POLARS_TYPES else None
    if type_name == "pl.Enum":
        dtype = _Encoded(_call("pl.Enum", value.dtype.categories.to_list()))
    return _call("pl.Series", value.name, value.to_list(), dtype=dtype)


def _look_up(name: str) -> Any:
    if name not in _OF_LIBRARIES and name not in _POLARS_TYPES:
        raise KeyError(name)
    alias, *parts = name.split(".")
    found = importlib.import_module(MODULES[alias])
    for part in parts:
        found = getattr(found, part)
    return found


def decode(encoded: Any) -> Any:
    if isinstance(encoded, list):
        return [decode(item) for item in encoded]
    if not isinstance(encoded, dict):
        return encoded
    (name, args), *named = encoded.items()
    if args is None:
        return _CONSTANTS[name] if name in _CONSTANTS else _look_up(name)
    kwargs = {key: decode(each) for key, each in named}
    if kwargs.get("dtype") == "str":
        # pandas 3 calls this type "str". pandas 2 has it too, but takes that name for NumPy's.
        kwargs["dtype"] = pd.StringDtype(na_value=np.nan)
    constructor = _CONSTRUCTORS.get(name) or _look_up(name)
    return constructor(*decode(args), **kwargs)


def as_source(encoded: Any) -> str:
    """Write a Python expression that needs `MODULES` and the names of `pyport.parity`."""
    if isinstance(encoded, list):
        return f"[{', '.join(map(as_source, encoded))}]"
    if not isinstance(encoded, dict):
        return repr(encoded)
    (name, args), *named = encoded.items()
    if args is None:
        return str(name)
    if name == "dict":
        [items] = args
        return "{" + ", ".join(f"{as_source(k)}: {as_source(v)}" for k, v in items) + "}"
    written = [*map(as_source, args), *(f"{key}={as_source(each)}" for key, each in named)]
    return f"{name}({', '.join(written)})"
