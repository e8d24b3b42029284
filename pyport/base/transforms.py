"""R's `scale` and `poly`. Inside a formula they remember the training data, as R's do."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.base.models.memory import remembering
from pyport.base.summaries import sum
from pyport.validation.arrays import as_numeric, as_vector
from pyport.validation.frames import to_pandas
from pyport.validation.labels import by_key
from pyport.validation.scalars import as_integer
from pyport.validation.types import Data, Floats


@remembering
def scale(
    x: Data, center: "bool | Data" = True, scale: "bool | Data" = True, *, _state: Any = None
) -> Any:
    """Centre each column and divide it by its standard deviation, or by the values given.

    The result is shaped like `x`, where R turns a vector into a matrix.
    """
    state = {} if _state is None else _state
    # Values that were given are remembered too, since they may have come from the data.
    center = state.get("center", center)
    scale = state.get("scale", scale)
    x = to_pandas(x)
    values = as_numeric("x", x)
    columns = values.reshape(len(values), -1).T
    present = ~np.isnan(columns)
    counts = present.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        if center is True:
            totals = np.where(present, columns, 0).cumsum(axis=1, dtype=np.longdouble)[:, -1]
            center = (totals / counts).astype(np.float64)
        if center is not False:
            columns = columns - _for_each_column("center", center, x, len(columns))
        if scale is True:
            squares = sum(np.where(present, columns * columns, 0), axis=-1)
            scale = np.sqrt(squares / np.maximum(counts - 1, 1))
        if scale is not False:
            columns = columns / _for_each_column("scale", scale, x, len(columns))
    state.update(center=center, scale=scale)
    scaled = np.array(columns.T.reshape(values.shape))
    if isinstance(x, pd.DataFrame):
        return pd.DataFrame(scaled, x.index, x.columns)
    return pd.Series(scaled, x.index, name=x.name) if isinstance(x, pd.Series) else scaled


def _for_each_column(name: str, values: Any, x: Any, count: int) -> Floats:
    if isinstance(x, pd.DataFrame):
        values = by_key(name, values, x.columns, "column of x")
    is_named = isinstance(values, pd.Series) and isinstance(x, pd.DataFrame)
    if is_named and values.index.is_unique and set(values.index) == set(x.columns):
        values = values.loc[x.columns]
    column = as_numeric(name, values).reshape(-1, 1)
    if len(column) != count:
        raise ValueError(f"{name} must have a value for all {count} columns, not {len(column)}.")
    return column


@remembering
def poly(x: Data, degree: int = 1, *, raw: bool = False, _state: Any = None) -> Floats:
    """Orthonormal polynomials of one vector, of degrees 1 to `degree`; plain powers if `raw`."""
    from formulaic.transforms import poly as polynomials

    values = as_vector("x", as_numeric("x", x))
    degree = as_integer("degree", degree, 1)
    if not (raw or _state):
        if (bad := np.flatnonzero(~np.isfinite(values))).size:
            raise ValueError(f"x must be finite, but row {bad[0]} is {values[bad[0]]}.")
        as_integer(
            "degree", degree, 1, len(np.unique(values)) - 1, "one less than x's distinct values"
        )
    columns = polynomials(values, degree, raw, _state=_state)
    # formulaic predicts with its own `poly`, so in a formula the columns keep that one's names.
    return np.asarray(columns) if _state is None else columns
