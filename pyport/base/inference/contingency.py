"""Reading the counts that the tests of tables take."""

from typing import Any

import pandas as pd

from pyport.base.inference.samples import name_of
from pyport.base.tables import table
from pyport.semantics.types import Floats
from pyport.validation.arrays import as_finite, as_vector, check_at_most_matrix, check_length


def cross_table(x: Any, y: Any, drops_unused: bool) -> pd.DataFrame:
    """Count the complete pairs of two vectors, which must each have two levels or more."""
    first, second = as_vector("x", x), as_vector("y", y)
    check_length("y", second, len(first), "x")
    is_complete = ~(pd.isna(first) | pd.isna(second))
    if not is_complete.all():
        first, second = first[is_complete], second[is_complete]
    counts = table(first, second, dnn=[name_of(x=x), name_of(y=y)])
    cells = counts.to_numpy()
    if drops_unused and not cells.all():
        counts = counts.iloc[cells.any(axis=1), cells.any(axis=0)]
    for name, levels in zip("xy", counts.shape, strict=True):
        if levels < 2:
            raise ValueError(f"{name} must have at least 2 levels, not {levels}.")
    return counts


def as_counts(x: Any) -> Floats:
    if isinstance(x, pd.Series) and x.index.nlevels == 2:
        raise ValueError("x must be laid out as a table, as by x.unstack(fill_value=0).")
    if isinstance(x, pd.DataFrame) and x.size and [x.index[-1], x.columns[-1]] == ["All", "All"]:
        raise ValueError("x must be a table without its margins, but it ends with 'All'.")
    counts = as_finite("x", x)
    check_at_most_matrix("x", counts)
    if (counts < 0).any():
        raise ValueError(f"x must have no negative counts, but has {counts.min():g}.")
    return counts
