"""A user's statistic, called so that it behaves as it would in R."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any, Protocol

import numpy as np
import pandas as pd

from pyport.engines.resampling.arguments import matching_names_first
from pyport.engines.resampling.copies import disposable, snapshot
from pyport.engines.resampling.groups import check_order, find_keys, is_unlabelled
from pyport.engines.resampling.layout import Layout, as_values, axes_of, names_parts
from pyport.engines.resampling.row_labels import LabelGuard
from pyport.engines.resampling.trials import pilot_resamples, trial_call
from pyport.semantics.types import Floats, Ints, StatisticFunction
from pyport.validation.scalars import check_function

# How many resamples are tried to see what tells the parts of a value apart.
_PILOTS = 8


class Evaluator(Protocol):
    """What the engine needs of a statistic of n rows. `original` comes first, and sets `layout`."""

    n: int
    vectorized: bool
    layout: Layout

    def original(self) -> Floats: ...

    def on_resample(self, index: Ints) -> Floats | float: ...

    def on_block(self, block: Ints) -> Floats: ...


class Statistic:
    """A statistic with its own copy of its data. Call `original` before anything else.

    A vectorized statistic takes a block of resamples, one in each row of its index.
    """

    layout: Layout

    def __init__(
        self,
        name: str,
        function: StatisticFunction,
        data: Any,
        vectorized: bool = False,
        arguments: Mapping[str, Any] | None = None,
    ) -> None:
        check_function(name, function)
        self.name = name
        self.n: int = data.shape[0]
        self.vectorized = vectorized
        self._guard = LabelGuard(name, snapshot(data))
        self._arguments = {key: snapshot(value) for key, value in (arguments or {}).items()}
        self._function = matching_names_first(function, self._arguments, unnamed=2)

    def _call(self, data: Any, index: Ints) -> Any:
        if not self._arguments:
            return self._function(disposable(data), index)
        return self._function(disposable(data), index, **disposable(self._arguments))

    def _call_on_one(self, data: Any, index: Ints) -> Any:
        return self._call(data, index[None] if self.vectorized else index)

    def original(self) -> Floats:
        """Return the value on the data as given, and learn its layout."""
        index = np.arange(self.n)
        value = self._guard.call(self._call, index[None] if self.vectorized else index)
        self.layout = self._layout_of(value)
        if self.vectorized:
            return as_values(self.name, value)[0]  # type: ignore[no-any-return]
        return self.layout.arranged(value)

    def _layout_of(self, value: Any) -> Layout:
        keys = None
        if not self.vectorized and is_unlabelled(value):
            keys = find_keys(value, self._guard.data, self._pilot_values())
        if keys and keys.are_groups:
            grouped = keys.labelled(self.name, value)
            return Layout(self.name, grouped.shape, (keys.labels, grouped.columns), keys)
        shape = as_values(self.name, value).shape
        axes = axes_of(value)
        if self.vectorized:
            self._check_block(shape, 1)
            shape = shape[1:]
            axes = axes[1:]
        if 0 in shape:
            raise ValueError(f"{self.name} must return at least one number, not none.")
        labels = []
        for axis, found in enumerate(axes, -len(axes)):
            is_named = names_parts(
                found, self._guard.data, functools.partial(self._pilot_labels, axis)
            )
            labels.append(found if is_named else None)
        has_row_names = bool(labels) and labels[0] is not None
        if not (self.vectorized or keys or has_row_names):
            check_order(self.name, self._call, self._guard.data, value)
        return Layout(self.name, shape, tuple(labels), keys)

    def _pilot_values(self) -> Iterator[Any]:
        for index in pilot_resamples(self.n, _PILOTS):
            yield trial_call(self._call_on_one, self._guard.data, index)

    def _pilot_labels(self, axis: int) -> "Iterator[pd.Index[Any]]":
        for axes in map(axes_of, self._pilot_values()):
            if len(axes) >= -axis:
                yield axes[axis]

    def on_resample(self, index: Ints) -> Floats | float:
        """Return the value of a statistic that is not vectorized."""
        value = self._guard.call(self._call, index)
        if isinstance(value, float) and self.layout.shape == ():
            return value
        return self.layout.arranged(value)

    def on_block(self, block: Ints) -> Floats:
        """Return the value for each row of `block`."""
        if not self.vectorized:
            return np.array([self.on_resample(index) for index in block])
        value = self._guard.call(self._call, block)
        self._check_block(np.shape(value), len(block))
        return self.layout.arranged(value, leading=(len(block),))

    def _check_block(self, shape: tuple[int, ...], rows: int) -> None:
        if shape[:1] != (rows,):
            raise ValueError(
                f"With vectorized=True, {self.name} must return a value or a row for each of the "
                f"{rows} rows of index, not an array of shape {shape}."
            )
