"""R's `factor` and `table`. Levels keep their Python type, where R's become strings."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.base.collation import collation_key
from pyport.validation.arrays import as_vector, is_factor
from pyport.validation.frames import IS_MATRIX
from pyport.validation.labels import as_text, by_key, code_labels, match_labels
from pyport.validation.types import Data, Ints


def _recoded(codes: Ints, new_codes: Any) -> Ints:
    """Replace each code by `new_codes[code]`, leaving -1 for what is missing."""
    return np.append(new_codes, -1).astype(np.int64)[codes]


def coded(name: str, x: Data) -> tuple[Ints, "pd.Index[Any]"]:
    """Return each element's position among the levels, or -1, and the levels in R's order."""
    values = as_vector(name, x)
    if is_factor(values):
        merged, levels = code_labels(as_vector(name, values.categories))
        return _recoded(values.codes, merged), pd.Index(levels)
    codes, found = code_labels(values)
    if found.dtype.kind in "OUT" and any(isinstance(level, str) for level in found):
        keys = [collation_key(as_text(level)) for level in found]
        by_level = np.array(sorted(range(len(found)), key=keys.__getitem__))
    else:
        by_level = found.argsort()
    return _recoded(codes, by_level.argsort()), pd.Index(as_vector(name, found[by_level]))


def factor(
    x: Data, levels: Data | None = None, labels: Data | None = None, *, ordered: bool | None = None
) -> pd.Categorical:
    """Encode a vector as a factor, with its levels in R's order.

    Parameters
    ----------
    x : array_like
        The values. As in R they are compared as text, in which a number has 15 digits.
        True and False match the levels 1 and 0, and the other way round.
    levels : array_like, optional
        The levels, in order. Other values become missing. By default they are the values of `x`:
        numbers by size, and strings as R collates them (a, A, b, B).
    labels : array_like or dict, optional
        A new name for each level, in order or keyed by level. Levels with the same name merge.
    ordered : bool, optional
        Whether the levels have an order. By default they do if those of `x` do.

    Returns
    -------
    Categorical
        The factor. Its levels keep their Python type, where R's become strings.

    Examples
    --------
    >>> base.factor(["b", "B", "a"]).categories.tolist()
    ['a', 'b', 'B']
    """
    if isinstance(levels, Mapping):
        raise ValueError("levels must be a vector, not a dict; labels takes a dict keyed by level.")
    values = as_vector("x", x)
    codes, found = coded("x", values)
    if levels is None:
        is_used = np.bincount(codes + 1, minlength=len(found) + 1)[1:] > 0
        names = found[is_used]
        codes = _recoded(codes, np.cumsum(is_used) - 1)
    else:
        names = pd.Index(as_vector("levels", levels)).dropna()
        codes = _recoded(codes, _places_among(names, found))
    if labels is not None:
        given = as_vector("labels", by_key("labels", labels, names, "level"))
        if len(given) != len(names):
            raise ValueError(f"labels must name all {len(names)} levels, not {len(given)}.")
        merged, distinct = code_labels(given)
        names = pd.Index(distinct)
        codes = _recoded(codes, merged)
    if ordered is None:
        ordered = is_factor(values) and values.ordered
    return pd.Categorical.from_codes(codes, names, ordered)


def _places_among(levels: "pd.Index[Any]", found: "pd.Index[Any]") -> Any:
    is_repeated = match_labels(levels, levels) != np.arange(len(levels))
    if is_repeated.any():
        repeated = levels[is_repeated].tolist()[0]
        raise ValueError(f"levels must differ, but {repeated!r} is repeated.")
    return match_labels(found, levels)


def table(x: Data, y: Data | None = None) -> Any:
    """Counts by level: a Series for one vector, a DataFrame for two. Missing values are dropped."""
    rows, row_levels = coded("x", x)
    if y is None:
        return pd.Series(np.bincount(rows[rows >= 0], minlength=len(row_levels)), row_levels)
    columns, column_levels = coded("y", y)
    if len(rows) != len(columns):
        raise ValueError(f"x and y must be equally long, not {len(rows)} and {len(columns)}.")
    cells = (rows * len(column_levels) + columns)[(rows >= 0) & (columns >= 0)]
    shape = len(row_levels), len(column_levels)
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    crossed = pd.DataFrame(counts, row_levels, column_levels)
    crossed.attrs[IS_MATRIX] = True
    return crossed
