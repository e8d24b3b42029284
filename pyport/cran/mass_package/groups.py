"""What `lda` and `qda` learn from: predictors, and the group of each row."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport import base
from pyport.base.models.design import Design, ModelArguments, learn
from pyport.base.models.formula import values
from pyport.base.models.formula.evaluation import Columns
from pyport.base.models.frame import Column, subset_rows
from pyport.base.models.problems import check_predictors
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import codes_and_levels
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.arrays import as_finite_vector, as_matrix, as_numeric
from pyport.validation.frames import formula_data, framed
from pyport.validation.labels import as_labels, by_key, check_same_order

# A prior must sum to 1 at this many decimals.
_PRIOR_DECIMALS = 5


class Rows(NamedTuple):
    values: Floats
    labels: "pd.Index[Any]"


class Groups(NamedTuple):
    """`codes` are places among `present`, which are those of the `levels` that have a row."""

    x: Rows
    names: list[str] | None
    codes: Ints
    present: "pd.Index[Any]"
    levels: "pd.Index[Any]"
    design: Design | None

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes)

    @property
    def column_names(self) -> list[str]:
        return self.names or [str(place + 1) for place in range(self.x.values.shape[1])]

    def members(self) -> list[Floats]:
        return [self.x.values[self.codes == code] for code in range(len(self.present))]

    def means(self) -> Floats:
        return np.array([base.mean(rows.T, axis=-1) for rows in self.members()])

    def prior(self, given: Data | None) -> Floats:
        """Return the prior of each group that has a row."""
        if given is None:
            return self.counts / len(self.codes)
        return as_prior(given, self.levels)[self.levels.isin(self.present)]

    def read(self, newdata: Any) -> Rows:
        """Make the same predictors of new rows. A missing value is NaN."""
        if newdata is None:
            return self.x
        if self.design is not None:
            rows = self.design.rows_of(Columns("newdata", newdata))
            return Rows(rows.X[:, int(self.design.terms.has_intercept) :], rows.labels)
        newdata = framed(newdata)
        if isinstance(newdata, pd.Series) and set(map(str, newdata.index)) & set(self.names or ()):
            # This is one row of a data frame.
            newdata = newdata.to_frame().T
        if isinstance(newdata, pd.DataFrame) and self.names:
            absent = [name for name in self.names if name not in map(str, newdata.columns)]
            if absent:
                raise ValueError(f"newdata must have the columns of x, but lacks {absent[0]!r}.")
            newdata = newdata.rename(columns=str)[self.names]
        matrix = np.atleast_2d(as_numeric("newdata", newdata))
        width = self.x.values.shape[1]
        if matrix.shape[1:] != (width,):
            raise ValueError(f"newdata must have {width} columns, not the shape {matrix.shape}.")
        return Rows(matrix, _row_labels(newdata, len(matrix)))


def as_prior(given: Data, levels: "pd.Index[Any]") -> Floats:
    check_same_order("prior", given, levels, "group")
    prior = as_finite_vector("prior", by_key("prior", given, levels, "group"))
    if len(prior) != len(levels):
        raise ValueError(
            f"prior must have a value for each of {len(levels)} groups, not {len(prior)}."
        )
    if (prior < 0).any() or round(prior.sum(), _PRIOR_DECIMALS) != 1:
        raise ValueError(f"prior must be at least 0 and sum to 1, unlike {prior.tolist()}.")
    return prior.copy()


def as_groups(x: Any, grouping: Any, data: Any, subset: Column) -> Groups:
    """Read either of R's forms: a formula and its data, or a matrix and its grouping."""
    if isinstance(x, str):
        return _from_formula(x, formula_data(x, grouping, data), subset)
    if grouping is None or data is not None:
        raise TypeError("x needs a grouping, and takes no data, unless it is a formula.")
    x = framed(x)
    matrix = as_matrix("x", x)
    labels = _row_labels(x, len(matrix))
    grouping = as_labels("grouping", grouping, len(matrix), "x")
    names = list(map(str, x.columns)) if isinstance(x, pd.DataFrame) else None
    used = np.arange(len(matrix))
    if subset is not None:
        used = subset_rows(subset, Columns("x", pd.DataFrame(matrix, columns=names)), labels)
    return _grouped(Rows(matrix[used], labels[used]), names, grouping[used], None)


def _from_formula(formula: str, data: Any, subset: Column) -> Groups:
    training = learn(ModelArguments(formula, subset), data, drops_unused=False)
    check_predictors(training)
    first = int(training.design.terms.has_intercept)
    rows = Rows(training.X[:, first:], training.frame.labels)
    grouping = values.vector(training.response)
    return _grouped(rows, list(training.names[first:]), grouping, training.design)


def _grouped(x: Rows, names: list[str] | None, grouping: Any, design: Design | None) -> Groups:
    coded = codes_and_levels(grouping)
    codes, present = coded.without(coded.is_unused)
    if len(present) < 2 or not x.values.shape[1]:
        raise ValueError(
            f"There must be at least 2 groups and 1 predictor, "
            f"not {len(present)} and {x.values.shape[1]}."
        )
    if coded.is_unused.any():
        empty = [as_text(level) for level in coded.levels[coded.is_unused]]
        warnings.warn(f"These groups are empty: {empty}.", stacklevel=4)
    return Groups(x, names, codes, present, coded.levels, design)


def _row_labels(x: Any, rows: int) -> "pd.Index[Any]":
    return x.index if isinstance(x, pd.DataFrame) else pd.RangeIndex(rows)
