"""The functions whose terms R remembers for `predict`: `poly`, `scale`, `bs` and `ns`.

Each is first called with an empty `memory`, which it fills.
"""

import warnings
from typing import Any

import numpy as np

from pyport import base
from pyport.base.models import splines
from pyport.base.models.formula.limits import check_shape
from pyport.base.models.formula.values import (
    Matrix,
    Value,
    ValueKind,
    flag,
    kind_of,
    numbers,
    single,
)
from pyport.semantics.types import Floats
from pyport.validation.scalars import as_integer

Memory = dict[str, Any]
_CUBIC = 3


def poly(
    memory: Memory, /, x: Value, degree: Value | None = None, *, raw: Value | None = None
) -> Matrix:
    if "degree" not in memory:
        memory["degree"] = _whole("degree", degree, default=1)
    check_shape("its basis", len(x), memory["degree"])
    is_raw = flag("raw", raw)
    columns = base.poly(
        numbers(x), memory["degree"], raw=is_raw, _state=memory.setdefault("fit", {})
    )
    return Matrix.numbered(np.asarray(columns))


def scale(
    memory: Memory, /, x: Value, center: Value | None = None, scale: Value | None = None
) -> Value:
    options = [_flag_or_numbers("center", center), _flag_or_numbers("scale", scale)]
    if isinstance(x, Matrix):
        return Matrix(base.scale(x.columns, *options, _state=memory), x.names)
    return np.asarray(base.scale(numbers(x), *options, _state=memory))


def _flag_or_numbers(name: str, value: Value | None) -> bool | Floats:
    if value is None or kind_of(value) is ValueKind.LOGICAL:
        return flag(name, value, default=True)
    return numbers(value)


def _whole(name: str, value: Value | None, default: int) -> int:
    return default if value is None else as_integer(name, single(name, value), 1)


def bs(
    memory: Memory,
    /,
    x: Value,
    df: Value | None = None,
    knots: Value | None = None,
    degree: Value | None = None,
    intercept: Value | None = None,
    Boundary_knots: Value | None = None,
) -> Matrix:
    has_intercept = flag("intercept", intercept)
    if not memory:
        memory["degree"] = _whole("degree", degree, default=_CUBIC)
        least = memory["degree"] + has_intercept
        memory["knots"] = _knots(numbers(x), df, least, knots, Boundary_knots)
    columns = splines.b_splines(numbers(x), memory["knots"], memory["degree"], has_intercept)
    return Matrix.numbered(columns)


def ns(
    memory: Memory,
    /,
    x: Value,
    df: Value | None = None,
    knots: Value | None = None,
    intercept: Value | None = None,
    Boundary_knots: Value | None = None,
) -> Matrix:
    has_intercept = flag("intercept", intercept)
    if not memory:
        memory["knots"] = _knots(numbers(x), df, 1 + has_intercept, knots, Boundary_knots)
    return Matrix.numbered(splines.natural_splines(numbers(x), memory["knots"], has_intercept))


def _knots(
    x: Floats, df: Value | None, least_df: int, inner: Value | None, bounds: Value | None
) -> splines.Knots:
    """Place what knots were not given. `least_df` is the size of a basis without inner ones."""
    present = x[~np.isnan(x)]
    ends = present if bounds is None else numbers(bounds)
    if not (len(ends) and -np.inf < ends.min() < ends.max() < np.inf):
        raise ValueError("its boundary knots must be finite and must differ.")
    low = float(ends.min())
    high = float(ends.max())
    if inner is not None:
        given = numbers(inner)
        check_shape("its basis", len(x), least_df + len(given))
        if not ((given > low) & (given < high)).all():
            raise ValueError(f"knots must lie between the boundary knots, {low:g} and {high:g}.")
        return splines.Knots(low, given, high)
    wanted = _whole("df", df, default=least_df)
    check_shape("its basis", len(x), max(wanted, least_df))
    if wanted < least_df:
        warnings.warn(f"A spline's df has been raised from {wanted} to {least_df}.", stacklevel=2)
    return splines.Knots.at_quantiles(present, max(wanted - least_df, 0), low, high)
