"""Works out an expression on the columns of the data."""

import difflib
import functools
import inspect
import itertools
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.base.models.formula.bases import Memory
from pyport.base.models.formula.expressions import (
    Constant,
    Expression,
    FunctionCall,
    Name,
    OperatorChain,
    UnaryOperation,
)
from pyport.base.models.formula.functions import column_bind, function_named
from pyport.base.models.formula.operators import BINARY, UNARY
from pyport.base.models.formula.values import Value, as_value, logicals
from pyport.semantics.missing import NA
from pyport.validation.frames import as_frame, to_pandas

# R's own variables, which a column of the same name hides, and Python's spellings of two.
_BUILT_IN = {"pi": math.pi, "T": True, "F": False, "True": True, "False": False}
# For any other argument, NULL means something of its own, as in `factor(x, exclude = NULL)`.
_NULL_BY_DEFAULT = {
    ("cut", "labels"),
    ("poly", "coefs"),
    *itertools.product(["bs", "ns", "splines::bs", "splines::ns"], ["df", "knots"]),
}
# It is private to pandas, so a later version may lack it.
_GET_COLUMN_ARRAY = getattr(pd.DataFrame, "_get_column_array", None)


class Columns:
    """A data frame, or a dict that may also hold matrices and constants, as R's lists may."""

    def __init__(self, name: str, data: Any) -> None:
        self.name = name
        # The names that are known to stand for columns.
        self.known: set[str] = set()
        self.data: Any = data
        if not isinstance(data, (pd.DataFrame, Mapping)):
            self.data = as_frame(name, data)
        self._series_labels: list[pd.Index[Any]] = []

    def __getitem__(self, name: str) -> Value:
        label = name if name in self.data else self._label_written(name)
        if label is None:
            return _constant(_BUILT_IN[name])
        self.known.add(name)
        return as_value(f"column {name!r} of {self.name}", self._column(label))

    def na_pattern(self, name: str) -> Value:
        """Return NA where a column of any type is missing, and 0 elsewhere."""
        label = name if name in self.data else self._label_written(name)
        column = _BUILT_IN[name] if label is None else to_pandas(self._column(label))
        is_missing = np.asarray(pd.DataFrame(np.atleast_1d(column)).isna().any(axis=1))
        return np.where(is_missing, NA, 0)

    def _column(self, label: Any) -> Any:
        if not isinstance(self.data, pd.DataFrame):
            column = self.data[label]
            if isinstance(column, pd.Series):
                self._series_labels.append(column.index)
            return column
        place = self.data.columns.get_loc(label)
        if not isinstance(place, int):
            count = len(self.data.columns[place])
            raise ValueError(f"{self.name} must have one column {label!r}, not {count}.")
        # Making a Series of each column would take a quarter of the time of a small fit.
        if _GET_COLUMN_ARRAY is None:
            return self.data.iloc[:, place]
        return _GET_COLUMN_ARRAY(self.data, place)

    def _label_written(self, name: str) -> Any:
        """Find a label that is no string, such as 0; or return None for a built-in name."""
        labels = {str(label): label for label in self.data}
        if name in labels or (name in _BUILT_IN and name not in self.known):
            return labels.get(name)
        similar = difflib.get_close_matches(name, labels, 1)
        advice = f"; it has {similar[0]!r}" if similar else ""
        raise ValueError(f"{self.name} must have a column {name!r}, but has none{advice}.")

    def row_labels(self, values: list[Value]) -> "pd.Index[Any]":
        """Return a frame's labels. A dict's are those of the first Series that was read."""
        if isinstance(self.data, pd.DataFrame):
            return self.data.index
        count = max(map(len, values), default=None)
        if count is None:
            count = len(as_frame(self.name, self.data))
        fitting = [labels for labels in self._series_labels if len(labels) == count]
        return fitting[0] if fitting else pd.RangeIndex(count)


def evaluate(expression: Expression, columns: Columns, memory: Memory | None = None) -> Value:
    """As in R, only the outermost call has a `memory`: `I(scale(x)^2)` is always scaled anew."""
    match expression:
        case Name(name):
            return columns[name]
        case Constant(value=None):
            raise ValueError("NULL can stand only for an option that is left out.")
        case Constant(value=value):
            return _constant(value)
        case UnaryOperation(operator, operand):
            return _operate(expression, UNARY.get(operator), evaluate(operand, columns))
        case OperatorChain(first, rest):
            left = evaluate(first, columns)
            for operator, operand in rest:
                left = _operate(expression, BINARY.get(operator), left, evaluate(operand, columns))
            return left
        case FunctionCall():
            return _computed(expression, _bound(expression, columns, memory))


def _operate(
    expression: Expression, operator: Callable[..., Value] | None, *operands: Value
) -> Value:
    if operator is None:
        raise ValueError(f"A formula must have just one '~', unlike {expression.text}.")
    return _computed(expression, functools.partial(operator, *operands))


def _constant(value: Any) -> Value:
    if isinstance(value, str):
        return np.array([value], object)
    if isinstance(value, bool) or math.isnan(value):
        return logicals(np.array([value], float))
    return np.array([value])


def _computed(expression: Expression, compute: Callable[[], Value]) -> Value:
    try:
        with np.errstate(all="ignore"):
            return compute()
    except ValueError as error:
        raise ValueError(f"In {expression.text}, {error}") from None


def _bound(call: FunctionCall, columns: Columns, memory: Memory | None) -> Callable[[], Value]:
    """Return the function of a call, with its arguments evaluated."""
    function = function_named(call.function)
    if function.compute is column_bind:
        names = [name or getattr(value, "name", "") for name, value in call.arguments]
        evaluated = [evaluate(operand, columns) for operand in call.operands]
        return functools.partial(column_bind, names, evaluated)
    _check_arguments(call)
    positional: list[Any] = []
    if function.remembers:
        positional.append({} if memory is None else memory)
    named = {}
    for name, operand in call.arguments:
        if name is None:
            positional.append(evaluate(operand, columns))
        elif operand.text != "NULL":
            named[name.replace(".", "_")] = evaluate(operand, columns)
    return functools.partial(function.compute, *positional, **named)


@functools.lru_cache(maxsize=1024)
def _check_arguments(call: FunctionCall) -> None:
    function = function_named(call.function)
    signature = inspect.signature(function.compute)
    positional = [None for name, _ in call.arguments if name is None]
    if function.remembers:
        positional.append(None)
    named: dict[str, None] = {}
    for name, operand in call.arguments:
        if name is None:
            continue
        parameter = name.replace(".", "_")
        if operand.text == "NULL" and (call.function, name) in _NULL_BY_DEFAULT:
            continue
        if parameter not in signature.parameters or operand.text == "NULL":
            raise NotImplementedError(
                f"In a formula, {call.function} does not support the argument "
                f"{name} = {operand.text}."
            )
        named[parameter] = None
    try:
        signature.bind(*positional, **named)
    except TypeError as error:
        raise ValueError(f"The arguments of {call.text} do not fit: {error}.") from None
