"""The groups of rows within which caret draws."""

from typing import Any

import numpy as np
import pandas as pd

from pyport import base
from pyport.semantics.coercion import as_text
from pyport.semantics.collation import collation_ranks
from pyport.semantics.factors import codes_and_levels, is_factor
from pyport.semantics.types import Ints
from pyport.validation.arrays import as_finite_vector, as_vector


def is_numeric(y: Any) -> bool:
    """Say what R's `is.numeric` would of a vector."""
    if is_factor(y):
        return False
    return pd.api.types.infer_dtype(y) in ("integer", "floating", "mixed-integer-float")


def by_quantile(y: Any, breaks: int) -> pd.Categorical:
    """Cut numbers at `breaks` evenly spaced quantiles, from the least to the greatest."""
    values = as_finite_vector("y", y)
    edges = pd.unique(base.quantile(values, np.linspace(0, 1, breaks)))
    if len(edges) == 1:
        return base.factor(values)
    return base.cut(values, edges, include_lowest=True)


class Strata:
    """The rows of each class of a vector, in the order of its levels, and those that have none."""

    def __init__(self, y: Any) -> None:
        codes, self.levels = codes_and_levels(as_vector("y", y))
        sizes = np.bincount(codes + 1, minlength=len(self.levels) + 1)
        self.missing, *self.members = np.split(codes.argsort(kind="stable"), sizes.cumsum()[:-1])
        self.sizes: Ints = sizes[1:]

    def in_level_order(self) -> list[Ints]:
        """List the groups that have rows. Missing values are the last group."""
        return [rows for rows in [*self.members, self.missing] if len(rows)]

    def in_text_order(self) -> list[Ints]:
        """Do the same, for levels that have been turned into text and sorted again."""
        ranks = collation_ranks(map(as_text, self.levels))
        ordered = [self.members[i] for i in ranks.argsort(kind="stable")]
        return [rows for rows in [*ordered, self.missing] if len(rows)]
