"""R's `factor` and `table`. Levels keep their Python type, where R's become strings."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.base.arguments import Array, Data, Ints, vector
from pyport.base.collation import collation_key


def _coded(x: Data) -> tuple[Ints, Array]:
    """Each element's position among the levels (-1 when missing), and the levels in R's order."""
    if isinstance(getattr(x, "dtype", None), pd.CategoricalDtype):
        given = pd.Categorical(x)  # type: ignore[arg-type]
        return given.codes.astype(np.int64), given.categories.to_numpy()
    codes, found = pd.factorize(vector("x", x))
    if found.dtype.kind in "OU" and any(isinstance(level, str) for level in found):
        keys = [collation_key(str(level)) for level in found]
        by_level = np.array(sorted(range(len(found)), key=keys.__getitem__))
    else:
        by_level = found.argsort()
    return np.append(by_level.argsort(), -1)[codes], found[by_level]


def factor(x: Data, levels: Data | None = None, labels: Data | None = None) -> pd.Categorical:
    """`x` as a Categorical: numbers by value, strings as R collates them (a, A, b, B).

    Values outside `levels` become missing. Levels given the same label merge.
    """
    codes, found = _coded(x)
    used = np.bincount(codes + 1, minlength=len(found) + 1)[1:] > 0
    names = pd.Index(found[used] if levels is None else vector("levels", levels))
    if not names.is_unique:
        raise ValueError(f"levels must differ, but {names[names.duplicated()][0]!r} is repeated.")
    places = np.cumsum(used) - 1 if levels is None else names.get_indexer(pd.Index(found))
    codes = np.append(places, -1)[codes]
    if labels is not None:
        if len(given := vector("labels", labels)) != len(names):
            raise ValueError(f"labels must name all {len(names)} levels, not {len(given)}.")
        merged, names = pd.Index(given).factorize()  # type: ignore[assignment]
        codes = np.append(merged, -1)[codes]
    return pd.Categorical.from_codes(codes, names)  # type: ignore[arg-type, return-value]


def table(x: Data, y: Data | None = None) -> Any:
    """Counts by level: a Series for one vector, a DataFrame for two. Missing values are dropped."""
    rows, row_levels = _coded(x)
    if y is None:
        return pd.Series(np.bincount(rows[rows >= 0], minlength=len(row_levels)), row_levels)
    columns, column_levels = _coded(y)
    if len(rows) != len(columns):
        raise ValueError(f"x and y must be equally long, not {len(rows)} and {len(columns)}.")
    cells = (rows * len(column_levels) + columns)[(rows >= 0) & (columns >= 0)]
    shape = len(row_levels), len(column_levels)
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    return pd.DataFrame(counts, row_levels, column_levels)
