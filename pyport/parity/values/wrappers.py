"""Wrappers that say what plain Python values cannot."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.missing import NA as NA


@dataclass(frozen=True, eq=False)
class Attributed(np.lib.mixins.NDArrayOperatorsMixin):
    """An R value with attributes that its Python type cannot hold, such as a time series.

    NumPy and pandas take it for its `value`.

    Parameters
    ----------
    value : object
        The value without those attributes.
    attributes : dict
        The attributes, by R's names.

    Examples
    --------
    >>> series = Attributed(np.array([1.0, 2.0]), {"tsp": [2000.0, 2001.0, 1.0], "class": "ts"})
    >>> print(np.mean(series))
    1.5
    """

    value: Any
    attributes: dict[str, Any]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.value, dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        bare = [each.value if isinstance(each, Attributed) else each for each in inputs]
        return getattr(ufunc, method)(*bare, **options)

    def __len__(self) -> int:
        return len(self.value)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __iter__(self) -> Iterator[Any]:
        yield from self.value

    def __getitem__(self, key: Any) -> Any:
        return self.value[key]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(np.shape(self.value))


@dataclass(frozen=True)
class Positions:
    """An argument that holds positions, which count from 0 in Python and from 1 in R.

    Parameters
    ----------
    value : int or array_like of int
        What Python gets. R gets it plus one.

    Examples
    --------
    >>> assert_parity(r.function("function(x, i) x[i]"), np.take, [5.0, 7.0], Positions(0))
    """

    value: Any


@dataclass(frozen=True)
class Pair:
    """An argument with a form for each side, such as a callback.

    Parameters
    ----------
    r : object
        What R gets.
    python : object
        What Python gets.

    Examples
    --------
    >>> root = Pair(r.function("sqrt"), np.sqrt)
    >>> assert_parity(r.function("function(x, f) f(x)"), lambda x, f: f(x), 9.0, root)
    """

    r: Any
    python: Any


class Formula(str):
    """The text of a formula that came from R. It goes back as a formula."""

    __slots__ = ()


class Labelled(NamedTuple):
    """A vector, or a tuple of columns, with pandas' labels for each of its axes."""

    value: Any
    axes: "tuple[pd.Index[Any], ...]"


class Noted(NamedTuple):
    """A value, and the `Notes` that its R form is to have."""

    value: Any
    notes: dict[str, Any]
