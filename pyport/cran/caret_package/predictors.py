"""What `train` learns from: predictors and an outcome, from x and y or from a formula."""

import itertools
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.base.factors import factor
from pyport.base.models.design import Design, ModelArguments, learn
from pyport.base.models.formula.evaluation import Columns
from pyport.base.models.formula.values import Matrix
from pyport.cran.caret_package.strata import is_numeric
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import codes_and_levels, is_factor, match_labels
from pyport.semantics.types import Array, Bools, Data, Factor, Floats
from pyport.validation.arrays import as_finite_vector, as_numeric, as_vector, check_length
from pyport.validation.frames import as_frame, to_pandas
from pyport.validation.labels import as_labels

_NUMBERS = (np.dtype(np.int64), np.dtype(np.float64))


class Predictors(NamedTuple):
    """A data frame held as one matrix, which is far quicker to resample. A factor is its codes."""

    values: Floats
    names: list[str]
    # For each column: int64, float64, bool, or a factor's own.
    dtypes: list[Any]
    labels: "pd.Index[Any]"

    @property
    def is_number(self) -> Bools:
        return np.array([dtype in _NUMBERS for dtype in self.dtypes])

    def take(self, rows: Array) -> "Predictors":
        return self._replace(values=self.values.take(rows, axis=0), labels=self.labels[rows])

    def select(self, is_kept: Bools) -> "Predictors":
        names = list(itertools.compress(self.names, is_kept))
        dtypes = list(itertools.compress(self.dtypes, is_kept))
        return Predictors(self.values.compress(is_kept, axis=1), names, dtypes, self.labels)

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.values, self.labels, self.names)
        for name, dtype in zip(self.names, self.dtypes, strict=True):
            if isinstance(dtype, pd.CategoricalDtype):
                frame[name] = pd.Categorical.from_codes(frame[name].astype(np.int64), dtype=dtype)
            elif dtype not in _NUMBERS:
                frame[name] = frame[name].astype(dtype)
        return frame


class Sample(NamedTuple):
    x: Predictors
    y: Floats | Factor

    def take(self, rows: Array) -> "Sample":
        return Sample(self.x.take(rows), self.y[rows])


class PredictorSource(NamedTuple):
    """The training data, and the formula's design if it came from one."""

    sample: Sample
    design: Design | None

    def read(self, newdata: Any) -> Predictors:
        """Make the same predictors of new rows. A missing value is NaN."""
        known = self.sample.x
        if self.design is None:
            frame = as_table("newdata", newdata, known.names)
            values = _encode("newdata", frame, known.names, known.dtypes)
            return known._replace(values=values, labels=frame.index)
        rows = self.design.rows_of(Columns("newdata", newdata))
        values = rows.X[:, int(self.design.terms.has_intercept) :]
        return known._replace(values=values, labels=rows.labels)


def from_formula(formula: str, data: Any, omits_missing: bool) -> PredictorSource:
    training = learn(ModelArguments(formula), data, drops_unused=False)
    if training.omitted and not omits_missing:
        numbered = as_frame("data", data).reset_index(drop=True)
        row = numbered.index.difference(learn(ModelArguments(formula), numbered).frame.labels)[0]
        raise ValueError(
            f"data must have no missing values unless na_action is 'na.omit', "
            f"but row {row} has one."
        )
    if training.frame.offset is not None:
        raise ValueError(f"The formula must have no offset, which caret ignores: {formula!r}.")
    first = int(training.design.terms.has_intercept)
    names = list(training.names[first:])
    values = np.ascontiguousarray(training.X[:, first:])
    x = Predictors(values, names, [values.dtype] * len(names), training.frame.labels)
    _check_predictors("data", x)
    response = training.response
    y = response.columns if isinstance(response, Matrix) else response
    return PredictorSource(Sample(x, _as_outcome("The response", y, len(values))), training.design)


def from_columns(x: Data, y: Data) -> PredictorSource:
    frame = as_table("x", x)
    predictors = of_frame("x", frame)
    _check_predictors("x", predictors)
    return PredictorSource(Sample(predictors, _as_outcome("y", y, len(frame))), None)


def of_frame(name: str, frame: pd.DataFrame, numbers: list[str] | None = None) -> Predictors:
    """Take all the columns as they are, or else those named in `numbers`, as numbers."""
    if numbers is None:
        names = list(frame.columns)
        dtypes = [_dtype_of(column) for _, column in frame.items()]
    else:
        names = numbers
        dtypes = [np.dtype(np.float64)] * len(names)
    return Predictors(_encode(name, frame, names, dtypes), names, dtypes, frame.index)


def as_table(name: str, given: Any, names: list[str] | None = None) -> pd.DataFrame:
    """Return a frame whose columns are named by text. A matrix's are `names`, or V1, V2 ..."""
    given = to_pandas(given)
    if isinstance(given, pd.Series) and given.name is not None:
        given = given.to_frame()
    if isinstance(given, (pd.DataFrame, Mapping)):
        return as_frame(name, given).rename(columns=str)
    frame = pd.DataFrame(as_numeric(name, given))
    if names is None:
        names = [f"V{place + 1}" for place in range(frame.shape[1])]
    if len(names) != frame.shape[1]:
        raise ValueError(f"{name} must have the {len(names)} columns of x, not {frame.shape[1]}.")
    return frame.set_axis(names, axis=1)


def _dtype_of(column: "pd.Series[Any]") -> Any:
    if is_factor(column):
        return column.dtype
    match pd.api.types.infer_dtype(column):
        case "string":
            return factor(column).dtype
        case "boolean":
            return np.dtype(bool)
        case "integer":
            return np.dtype(np.int64)
        case _:
            return np.dtype(np.float64)


def _encode(name: str, frame: pd.DataFrame, names: list[str], dtypes: list[Any]) -> Floats:
    values = np.empty((len(frame), len(names)))
    columns = Columns(name, frame)
    for place, (label, dtype) in enumerate(zip(names, dtypes, strict=True)):
        described = f"column {label!r} of {name}"
        if isinstance(dtype, pd.CategoricalDtype):
            values[:, place] = level_codes(described, columns[label], dtype.categories)
        else:
            values[:, place] = as_numeric(described, columns[label])
    return values


def level_codes(name: str, column: Any, levels: "pd.Index[Any]") -> Floats:
    codes, found = codes_and_levels(as_vector(name, column))
    places: Floats = np.append(match_labels(found, levels), np.nan)[codes]
    if (places < 0).any():
        row = (places < 0).argmax()
        raise ValueError(
            f"{name} must hold only the levels {levels.tolist()}, "
            f"but row {row} holds {as_text(column[row])!r}."
        )
    return places


def _check_predictors(name: str, x: Predictors) -> None:
    if len(x.values) < 2 or not x.names:
        raise ValueError(
            f"{name} must give at least 2 rows and 1 predictor, "
            f"not {len(x.values)} and {len(x.names)}."
        )
    refuse_values(name, x, ~np.isfinite(x.values))


def refuse_values(name: str, x: Predictors, is_refused: Bools) -> None:
    if is_refused.any():
        row, column = np.argwhere(is_refused)[0]
        raise ValueError(
            f"{name} must be finite, but {x.names[column]!r} is {x.values[row, column]} "
            f"in row {row}."
        )


def refuse_factors(x: Predictors, method: str) -> None:
    for name, dtype in zip(x.names, x.dtypes, strict=True):
        if isinstance(dtype, pd.CategoricalDtype):
            raise ValueError(
                f"column {name!r} of x must be numeric for method {method!r}; "
                f"a formula makes a column for each level."
            )


def _as_outcome(name: str, y: Any, rows: int) -> Floats | Factor:
    vector = as_vector(name, y)
    check_length(name, vector, rows, "x")
    if is_numeric(vector):
        numbers = as_finite_vector(name, vector).copy()
        if len(pd.unique(numbers)) == 2:
            message = f"{name} has just two values; make it a factor to classify, not to regress."
            warnings.warn(message, stacklevel=4)
        return numbers
    labels = as_labels(name, vector, rows, "x")
    classes = factor(labels)
    if is_factor(labels) and len(classes.categories) < len(labels.categories):
        unused = labels.categories.difference(classes.categories).tolist()[0]
        raise ValueError(f"{name} must have a row of each level, but has none of {unused!r}.")
    return classes
