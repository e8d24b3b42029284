"""R's `model.matrix`: the design that a formula makes of its data, and then of new data."""

import functools
import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from pyport.base.models.coding import Categorical, Coding, TermColumns, learn_coding
from pyport.base.models.contrasts import CONTRASTS, Contrast
from pyport.base.models.formula.bases import Memory
from pyport.base.models.formula.evaluation import Columns
from pyport.base.models.formula.limits import check_shape
from pyport.base.models.formula.terms import RESPONSE, Part, Terms, read_formula
from pyport.base.models.formula.values import Value
from pyport.base.models.frame import Column, ModelFrame, evaluate_frame, subset_rows
from pyport.semantics.types import Array, Floats
from pyport.validation.frames import IS_MATRIX
from pyport.validation.scalars import check_choice

# A data frame, of polars too, or a dict of columns.
Table: TypeAlias = pd.DataFrame | Mapping[str, object]


class ModelArguments(NamedTuple):
    """The arguments of a fit that say what to make of its data."""

    formula: str
    subset: Column = None
    weights: Column = None
    offset: Column = None
    contrasts: Mapping[str, str] | None = None


class NewRows(NamedTuple):
    """What a prediction needs. A row with a missing value holds NA."""

    X: Floats
    offset: Floats | None
    labels: "pd.Index[Any]"


@dataclass(frozen=True, eq=False)
class Design:
    """A formula, with the levels and the transforms that it has learnt from its data."""

    terms: Terms
    memories: list[Memory]
    codings: dict[int, Coding]
    columns_read: set[str]

    def rows_of(self, newdata: Columns, offset: Column = None) -> NewRows:
        # Otherwise a column `T` that newdata lacks would pass for TRUE.
        newdata.known |= self.columns_read
        places = (*self.terms.predictors, *self.terms.offsets)
        frame = evaluate_frame(self.terms, places, newdata, self.memories, offset=offset)
        read = {place: each.read(frame.variables[place]) for place, each in self.codings.items()}
        with np.errstate(invalid="ignore"):
            block = self.assemble(read, len(frame.labels))
        return NewRows(block.columns.T, frame.offset, frame.labels)

    def assemble(self, read: dict[int, Array], rows: int) -> TermColumns:
        """Make the columns from what each coding has read."""
        terms = self._coded_terms()
        widths = [math.prod(map(self._width, term)) for term in terms]
        check_shape("The model matrix", rows, self.terms.has_intercept + sum(widths))
        names = ["(Intercept)"] if self.terms.has_intercept else []
        columns = np.empty((len(names) + sum(widths), rows))
        columns[: len(names)] = 1
        for term in terms:
            parts = [self.codings[place].block(read[place], coded) for place, coded in term]
            block = functools.reduce(TermColumns.times, parts)
            columns[len(names) : len(names) + len(block.names)] = block.columns
            names += block.names
        return TermColumns(columns, names)

    def _coded_terms(self) -> list[tuple[Part, ...]]:
        """Without an intercept, the first factor takes its place by keeping all its levels."""
        terms = list(self.terms.terms)
        if self.terms.has_intercept:
            return terms
        for number, term in enumerate(terms):
            for place, part in enumerate(term):
                if isinstance(self.codings[part.variable], Categorical):
                    terms[number] = (*term[:place], Part(part.variable, False), *term[place + 1 :])
                    return terms
        return terms

    def _width(self, part: Part) -> int:
        coding = self.codings[part.variable]
        if isinstance(coding, Categorical):
            return len(coding.levels) - part.has_contrasts
        return len(coding.suffixes)


class Training(NamedTuple):
    """The rows that a fit uses. `X`, `weights` and `offset` share no memory with the data."""

    design: Design
    X: Floats
    names: tuple[str, ...]
    frame: ModelFrame
    # How many rows were dropped for a missing value.
    omitted: int

    @property
    def response(self) -> Value:
        terms = self.design.terms
        if not terms.has_response:
            raise ValueError(f"formula must have a response before '~', unlike {terms.formula!r}.")
        return self.frame.variables[RESPONSE]


def learn(recipe: ModelArguments, data: Table, drops_unused: bool = True) -> Training:
    """Build a design in R's order: the variables on all rows, then the subset, then no NA."""
    columns = Columns("data", data)
    terms = read_formula(recipe.formula, columns.data)
    if terms.repeats_response:
        warnings.warn("The response is left out of the right side of formula.", stacklevel=3)
    memories: list[Memory] = [{} for _ in terms.variables]
    places = range(len(terms.variables))
    frame = evaluate_frame(terms, places, columns, memories, recipe.weights, recipe.offset)
    if recipe.subset is not None:
        frame = frame.take(subset_rows(recipe.subset, columns, frame.labels))
    incomplete = frame.incomplete()
    omitted = int(np.count_nonzero(incomplete))
    if omitted:
        frame = frame.take(~incomplete)
    if not len(frame.labels):
        raise ValueError(f"data must have a complete row to use, but has none of {omitted}.")
    contrasts = _contrasts_by_place(recipe.contrasts, terms, columns)
    codings = {}
    read = {}
    for place in terms.predictors:
        codings[place], read[place] = learn_coding(
            terms.variables[place].text, frame.variables[place], contrasts.get(place), drops_unused
        )
    design = Design(terms, memories, codings, columns.known)
    with np.errstate(invalid="ignore", over="ignore"):
        block = design.assemble(read, len(frame.labels))
    return Training(design, block.columns.T, tuple(block.names), frame, omitted)


def _contrasts_by_place(
    given: Mapping[str, str] | None, terms: Terms, columns: Columns
) -> dict[int, Contrast]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise TypeError(f"contrasts must be a dict such as {{'g': 'contr.sum'}}, not {given!r}.")
    places = {}
    for place in terms.predictors:
        variable = terms.variables[place]
        places[getattr(variable, "name", variable.text)] = place
    for label, name in given.items():
        # A column may have left the formula through `update` or `step`, and may come back.
        if label not in places and label not in columns.data:
            raise ValueError(f"contrasts must name variables of the formula, not {label!r}.")
        if label not in places:
            warnings.warn(f"The formula lacks {label!r}, so its contrast is ignored.", stacklevel=4)
        check_choice(f"contrasts[{label!r}]", name, CONTRASTS)
    return {places[label]: CONTRASTS[name] for label, name in given.items() if label in places}


def as_r_matrix(cells: Floats, rows: Any, columns: Any) -> pd.DataFrame:
    """Label numbers as the data frame that stands for a matrix of R's."""
    frame = pd.DataFrame(cells, rows, pd.Index(columns))
    frame.attrs[IS_MATRIX] = True
    return frame


def model_matrix(
    formula: str, data: Table, contrasts_arg: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Build the design matrix of a formula, as R's `model.matrix(formula, data)` does.

    Parameters
    ----------
    formula : str
        R's formula, with a response or without one.
    data : DataFrame of n rows, or dict
        The variables.
    contrasts_arg : dict, optional
        The contrasts of some factors, as for `lm`.

    Returns
    -------
    DataFrame of shape (rows used, columns)
        The design, with R's column names and the row labels of `data`. As in R, a row with a
        missing value in any variable is dropped, and a factor keeps its unused levels.

    Examples
    --------
    >>> data = pd.DataFrame({"x": [1, 2, 3], "g": ["a", "b", "b"]})
    >>> base.model_matrix("~ x * g", data)
       (Intercept)    x   gb  x:gb
    0          1.0  1.0  0.0   0.0
    1          1.0  2.0  1.0   2.0
    2          1.0  3.0  1.0   3.0
    """
    training = learn(ModelArguments(formula, contrasts=contrasts_arg), data, drops_unused=False)
    return as_r_matrix(training.X, training.frame.labels, training.names)
