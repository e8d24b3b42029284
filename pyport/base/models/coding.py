"""How one variable becomes columns, in the training data and in new data alike.

Columns are held as the rows of an array here, so that each lies together in memory.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.base.models import contrasts
from pyport.base.models.contrasts import Contrast
from pyport.base.models.formula import values
from pyport.base.models.formula.values import Matrix, Value, ValueKind
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import codes_and_levels, match_labels, recode
from pyport.semantics.missing import NA
from pyport.semantics.types import Array, Floats, Ints

_LOGICAL_LEVELS = pd.Index([False, True])


class TermColumns(NamedTuple):
    """Some columns of a design, of shape (columns, rows)."""

    columns: Floats
    names: Sequence[str]

    def times(self, other: "TermColumns") -> "TermColumns":
        """Multiply every column by each of the other's, with this block's varying fastest."""
        names = [f"{ours}:{theirs}" for theirs in other.names for ours in self.names]
        products = other.columns[:, None] * self.columns
        return TermColumns(products.reshape(len(names), -1), names)


class Numeric(NamedTuple):
    """A vector or a matrix, with what follows `label` in the name of each column."""

    label: str
    suffixes: tuple[str, ...]

    def read(self, value: Value) -> Floats:
        if isinstance(value, Matrix):
            columns = value.columns.T
        elif values.kind_of(value) is ValueKind.NUMBERS:
            columns = values.numbers(value)[None]
        elif values.missing(value).all():
            columns = np.full((1, len(value)), NA)
        else:
            raise ValueError(
                f"{self.label} must be numeric, as it was in the fit, not {values.kind_of(value)}."
            )
        if len(columns) != len(self.suffixes):
            raise ValueError(
                f"{self.label} must have the {len(self.suffixes)} columns that it had in the fit, "
                f"not {len(columns)}."
            )
        return columns

    def block(self, columns: Array, has_contrasts: bool) -> TermColumns:
        return TermColumns(columns, [self.label + suffix for suffix in self.suffixes])


class Categorical(NamedTuple):
    """A factor, text or a logical."""

    label: str
    levels: "pd.Index[Any]"
    contrast: Contrast

    def read(self, value: Value) -> Ints:
        """Return each row's place among the levels, or -1 if it is missing."""
        codes, found = codes_and_levels(values.vector(value))
        places = recode(codes, match_labels(found, self.levels))
        is_new = (places < 0) & (codes >= 0)
        if is_new.any():
            row = is_new.argmax()
            raise ValueError(
                f"{self.label} must have only the levels that the fit saw, "
                f"but row {row} is {as_text(found[codes[row]])!r}."
            )
        return places

    def block(self, codes: Array, has_contrasts: bool) -> TermColumns:
        contrast = self.contrast if has_contrasts else contrasts.indicators
        table = contrast([as_text(level) for level in self.levels])
        # The code -1 picks this last row.
        padded = np.vstack([table.columns, np.full(len(table.names), NA)])
        return TermColumns(
            padded.T.take(codes, axis=1), [self.label + name for name in table.names]
        )


Coding = Numeric | Categorical


def learn_coding(
    label: str, value: Value, contrast: Contrast | None, drops_unused: bool
) -> tuple[Coding, Array]:
    """Return the coding of a variable with nothing missing, and what its `read` would give."""
    kind = values.kind_of(value)
    if kind in (ValueKind.NUMBERS, ValueKind.MATRIX):
        if contrast is not None:
            raise ValueError(f"contrasts must name only factors, but {label} is {kind}.")
        if isinstance(value, Matrix) and len(value.names) > 1:
            return Numeric(label, value.names), value.columns.T
        return Numeric(label, ("",)), values.numbers(value)[None]
    if kind is ValueKind.LOGICAL:
        coding = Categorical(label, _LOGICAL_LEVELS, contrast or contrasts.treatment)
        return coding, np.asarray(value, np.int64)
    coded = codes_and_levels(values.vector(value))
    codes, levels = coded.without(coded.is_unused) if drops_unused else coded
    if len(levels) < 2:
        raise ValueError(
            f"{label} must have at least 2 levels in the rows used, not {len(levels)}."
        )
    if contrast is None:
        is_ordered = isinstance(value, pd.Categorical) and value.ordered
        contrast = contrasts.polynomial if is_ordered else contrasts.treatment
    return Categorical(label, levels, contrast), codes
