"""R's model frame: the variables of a formula, on the rows that a fit uses."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.base.models.formula import values
from pyport.base.models.formula.bases import Memory
from pyport.base.models.formula.evaluation import Columns, evaluate
from pyport.base.models.formula.expressions import Name
from pyport.base.models.formula.parser import parse
from pyport.base.models.formula.terms import Terms
from pyport.base.models.formula.values import Value, ValueKind
from pyport.semantics.types import Array, Bools, Data, Floats, Ints
from pyport.validation.arrays import as_vector, check_length

# A vector, or R's code for one in terms of the data's columns.
Column = Data | str | None


class ModelFrame(NamedTuple):
    """`variables` are keyed by their places in the `Terms`."""

    variables: dict[int, Value]
    labels: "pd.Index[Any]"
    weights: Floats | None
    # The sum of the argument and of the formula's own offsets.
    offset: Floats | None

    def take(self, rows: Array) -> "ModelFrame":
        return ModelFrame(
            {place: value[rows] for place, value in self.variables.items()},
            self.labels[rows],
            None if self.weights is None else self.weights[rows],
            None if self.offset is None else self.offset[rows],
        )

    def incomplete(self) -> Bools:
        is_missing = np.zeros(len(self.labels), bool)
        for value in (*self.variables.values(), self.weights, self.offset):
            if value is not None:
                is_missing |= values.missing(value)
        return is_missing


def evaluate_frame(
    terms: Terms,
    places: Iterable[int],
    columns: Columns,
    memories: list[Memory],
    weights: Column = None,
    offset: Column = None,
) -> ModelFrame:
    """Work out some of the variables, among them any offsets, on every row."""
    found = {}
    for place in places:
        variable = terms.variables[place]
        if place in terms.removed and isinstance(variable, Name):
            # R still drops the rows where it is missing, but its type does not matter.
            found[place] = columns.na_pattern(variable.name)
        else:
            found[place] = evaluate(variable, columns, memories[place])
    labels = columns.row_labels(list(found.values()))
    for place, value in found.items():
        # A dict may give one value for all its rows, as for R's `data.frame`.
        if not isinstance(columns.data, pd.DataFrame):
            found[place] = values.repeated(value, len(labels))
        check_length(terms.variables[place].text, found[place], len(labels), columns.name)
    offsets = [values.numbers(found[place], "An offset") for place in terms.offsets]
    if offset is not None:
        offsets.append(numeric_column("offset", offset, columns, len(labels)))
    return ModelFrame(
        found,
        labels,
        None if weights is None else numeric_column("weights", weights, columns, len(labels)),
        np.sum(offsets, axis=0) if offsets else None,
    )


def numeric_column(name: str, given: Data | str, columns: Columns, rows: int) -> Floats:
    if isinstance(given, str):
        value = evaluate(parse(name, given), columns)
    else:
        value = values.as_value(name, given)
    check_length(name, value, rows, columns.name)
    return values.numbers(value, name).copy()


def subset_rows(subset: Data | str, columns: Columns, labels: "pd.Index[Any]") -> Ints:
    """Return the positions that `subset` picks. Where a mask is NA, the row is left out."""
    rows = len(labels)
    if isinstance(subset, pd.Index) and subset.dtype != bool:
        return _rows_labelled(subset, labels)
    # `np.where(mask)` wraps its positions in a tuple.
    if isinstance(subset, tuple) and len(subset) == 1:
        subset = np.ravel(subset)
    if isinstance(subset, str):
        value = evaluate(parse("subset", subset), columns)
        if values.kind_of(value) is not ValueKind.LOGICAL:
            raise ValueError(f"subset must be a condition if it is a string, unlike {subset!r}.")
    else:
        value = values.as_value("subset", as_vector("subset", subset))
    if values.kind_of(value) is ValueKind.LOGICAL:
        check_length("subset", value, rows, columns.name)
        return np.flatnonzero(values.numbers(value) == 1)
    positions = values.numbers(value, "subset")
    is_valid = (positions >= 0) & (positions < rows) & (positions == np.floor(positions))
    if not is_valid.all():
        raise ValueError(
            f"subset must hold positions from 0 to {rows - 1}, or be a mask, "
            f"but it holds {positions[is_valid.argmin()]:g}."
        )
    return positions.astype(np.int64)


def _rows_labelled(wanted: "pd.Index[Any]", labels: "pd.Index[Any]") -> Ints:
    if not labels.is_unique:
        raise ValueError("subset must be a mask or positions, since the row labels repeat.")
    positions = labels.get_indexer(wanted)
    if (positions < 0).any():
        [absent] = wanted[[int(positions.argmin())]].tolist()
        raise ValueError(f"subset must hold row labels if it is an Index, unlike {absent!r}.")
    return positions.astype(np.int64)
