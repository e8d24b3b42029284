"""How rsample turns a column into strata."""

import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.base import factor, quantile
from pyport.base.random.rng import RNG
from pyport.cran.rows import column_or_values, rows_by_code
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import is_factor, recode
from pyport.semantics.types import Data, Ints
from pyport.validation.arrays import as_numeric
from pyport.validation.scalars import as_integer, as_number

# Numbers with no more distinct values than this are taken for classes.
_MOST_CLASSES = 5
# Numbers get no more bins than can have this many rows each.
_ROWS_A_BIN = 20
# A warning passes through the helper that gives it, `Strata.of` and the public function.
_USERS_FRAME = 4


class _Coding(NamedTuple):
    """Each row's stratum out of `size`, or -1 if it is to get one at random."""

    codes: Ints
    size: int


@dataclass(frozen=True)
class Strata:
    """The strata of some rows. Without a `coding`, none were asked for."""

    n_rows: int
    coding: _Coding | None

    @classmethod
    def of(cls, data: Any, strata: Data | None, breaks: int, pool: float) -> "Strata":
        n = data.shape[0]
        if strata is None:
            return cls(n, None)
        values = column_or_values("strata", strata, data)
        breaks = as_integer("breaks", breaks, 0)
        pool = as_number("pool", pool)
        if _are_classes(values):
            return cls(n, _by_class(values, pool))
        return cls(n, _by_quantile(values, breaks))

    @property
    def is_stratified(self) -> bool:
        return self.coding is not None

    def draw(self, rng: RNG) -> list[Ints]:
        """Return each stratum's rows, after dealing out those that are rare or missing."""
        if self.coding is None:
            return [np.arange(self.n_rows)]
        codes = self.coding.codes.copy()
        is_open = codes < 0
        codes[is_open] = rng.positions(self.coding.size, int(is_open.sum()))
        return rows_by_code(codes)


def _are_classes(values: Any) -> bool:
    present = values[~pd.isna(values)]
    if is_factor(values) or pd.api.types.infer_dtype(present) == "string":
        return True
    return len(pd.unique(present)) <= _MOST_CLASSES


def _by_class(values: Any, pool: float) -> _Coding:
    classes = factor(values)
    shares = np.bincount(classes.codes[classes.codes >= 0]) / len(values)
    if (shares < pool).all():
        message = f"No class of strata has pool = {pool:g} of the rows, so they are one stratum."
        warnings.warn(message, stacklevel=_USERS_FRAME)
        return _one_stratum(len(values))
    # rsample sorts the classes as text, whatever order their numbers or their levels have.
    names = np.array([as_text(level) for level in classes.categories], object)
    names[shares < pool] = None
    kept = factor(names)
    return _Coding(recode(classes.codes, kept.codes), len(kept.categories))


def _by_quantile(values: Any, breaks: int) -> _Coding:
    numbers = as_numeric("strata", values)
    bins = min(breaks, len(numbers) // _ROWS_A_BIN)
    if bins < breaks:
        message = (
            f"{len(numbers)} rows are too few for breaks = {breaks} bins of {_ROWS_A_BIN}, "
            f"so strata gets {max(bins, 1)}."
        )
        warnings.warn(message, stacklevel=_USERS_FRAME)
    if bins < 2:
        return _one_stratum(len(numbers))
    edges = np.unique(quantile(numbers, np.arange(bins + 1) / bins, na_rm=True))
    # A bin includes its upper edge, and the first its lower edge too.
    codes = np.searchsorted(edges[1:-1], numbers)
    codes[np.isnan(numbers)] = -1
    return _Coding(codes, len(edges) - 1)


def _one_stratum(n: int) -> _Coding:
    return _Coding(np.zeros(n, np.int64), 1)
