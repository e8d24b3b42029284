"""Python values as JSON, and that JSON as a value again or as Python source.

What JSON lacks is written as a call, `{"np.array": [[1, 2]], "dtype": "int64"}`, of one of the
constructors listed here. Nothing else is ever called, so decoding runs no foreign code.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyport.parity.errors import ConversionError
from pyport.parity.values import Attributed, Pair, Positions
from pyport.validation.missing import NA, is_na

_CONSTANTS = {
    "NA": NA,
    "np.nan": math.nan,
    "np.inf": math.inf,
    "-np.inf": -math.inf,
    "pd.NA": pd.NA,
}
_SCALARS = np.bool_, np.int32, np.int64, np.float32, np.float64, np.str_
_CONSTRUCTORS: dict[str, Callable[..., Any]] = {
    **{kind.__name__: kind for kind in (tuple, dict, range, set, Attributed, Pair, Positions)},
    **{f"np.{kind.__name__}": kind for kind in _SCALARS},
    "np.array": np.array,
    "np.zeros": np.zeros,
    "np.ma.masked_array": np.ma.masked_array,
    "pd.array": pd.array,
    "pd.Categorical.from_codes": pd.Categorical.from_codes,
    "pd.DataFrame": pd.DataFrame,
    "pd.DataFrame.set_axis": pd.DataFrame.set_axis,
    "pd.Index": pd.Index,
    "pd.RangeIndex": pd.RangeIndex,
    "pd.Series": pd.Series,
}


def _call(constructor: str, *args: Any, **kwargs: Any) -> dict[str, Any]:
    return {constructor: encode(list(args))} | {key: encode(each) for key, each in kwargs.items()}


def encode(value: Any) -> Any:
    """`value` as what `json.dumps` takes. Python's `repr` of a double is exact."""
    match value:
        case _ if type(value) in _SCALARS:
            return _call(f"np.{type(value).__name__}", value.item())
        case float() if math.isnan(value):
            return {"NA" if is_na(np.array(value)) else "np.nan": None}
        case float() if math.isinf(value):
            return {"np.inf" if value > 0 else "-np.inf": None}
        case None | int() | float() | str():
            return value
        case _ if value is pd.NA:
            return {"pd.NA": None}
        case list():
            return [encode(item) for item in value]
        case _ if type(value) in (tuple, set):
            return _call(type(value).__name__, list(value))
        case dict():
            return _call("dict", [list(item) for item in value.items()])
        case range() | pd.RangeIndex():
            name = "range" if isinstance(value, range) else "pd.RangeIndex"
            return _call(name, value.start, value.stop, value.step)
        case Attributed() | Pair() | Positions():
            return _call(type(value).__name__, *vars(value).values())
        case np.ma.MaskedArray():
            return _call("np.ma.masked_array", value.data, np.ma.getmaskarray(value))
        case np.ndarray():
            name, first = (
                ("np.array", value.tolist()) if value.size else ("np.zeros", [*value.shape])
            )
            return _call(name, first, dtype=str(value.dtype))
    return _encode_pandas(value)


def _encode_pandas(value: Any) -> Any:
    match value:
        case pd.Categorical():
            codes = value.codes.tolist()
            return _call("pd.Categorical.from_codes", codes, value.categories, value.ordered)
        case pd.Index():
            return _call("pd.Index", value.tolist(), dtype=str(value.dtype))
        case pd.api.extensions.ExtensionArray():
            return _call("pd.array", list(value.astype(object)), dtype=str(value.dtype))
        case pd.Series():
            dtype = {"dtype": "object"} if value.dtype == object else {}
            return _call("pd.Series", _values(value), value.index, name=value.name, **dtype)
        case pd.DataFrame() if not value.columns.is_unique:
            numbered = value.set_axis(range(value.shape[1]), axis=1)
            return _call("pd.DataFrame.set_axis", numbered, value.columns, axis=1)
        case pd.DataFrame():
            # Only a Series keeps pandas from turning objects into its own string type.
            columns = {name: x if x.dtype == object else _values(x) for name, x in value.items()}
            return _call("pd.DataFrame", columns, value.index)
    raise ConversionError(f"A {type(value).__name__} cannot be written down.")


def _values(series: "pd.Series[Any]") -> Any:
    return series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array


def decode(encoded: Any) -> Any:
    if isinstance(encoded, list):
        return [decode(item) for item in encoded]
    if not isinstance(encoded, dict):
        return encoded
    (name, args), *kwargs = encoded.items()
    if args is None:
        return _CONSTANTS[name]
    return _CONSTRUCTORS[name](*decode(args), **{key: decode(each) for key, each in kwargs})


def as_source(encoded: Any) -> str:
    """A Python expression, given `np`, `pd` and the names of `pyport.parity`."""
    if isinstance(encoded, list):
        return f"[{', '.join(map(as_source, encoded))}]"
    if not isinstance(encoded, dict):
        return repr(encoded)
    (name, args), *kwargs = encoded.items()
    if args is None:
        return str(name)
    if name == "dict":
        return "{" + ", ".join(f"{as_source(k)}: {as_source(v)}" for k, v in args[0]) + "}"
    written = [*map(as_source, args), *(f"{key}={as_source(each)}" for key, each in kwargs)]
    return f"{name}({', '.join(written)})"
