"""The shape and labels of a statistic's value, to which every replicate is held."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from pyport.engines.resampling.groups import Keys
from pyport.semantics.types import Floats
from pyport.validation.arrays import as_floats
from pyport.validation.frames import to_pandas


def _as_pandas(value: Any) -> Any:
    return pd.Series(dict(value)) if isinstance(value, Mapping) else to_pandas(value)


def axes_of(value: Any) -> "list[pd.Index[Any]]":
    value = _as_pandas(value)
    return list(value.axes) if isinstance(value, (pd.Series, pd.DataFrame)) else []


def as_values(name: str, value: Any) -> Floats:
    """Return what a statistic returned as doubles, copied in case it reuses its output array."""
    if value is None:
        raise ValueError(f"{name} must return numbers, but it returned None.")
    return np.array(as_floats(f"The result of {name}", value))


def names_parts(
    labels: "pd.Index[Any]", data: Any, elsewhere: Callable[[], "Iterable[pd.Index[Any]]"]
) -> bool:
    """Say whether `labels` name the parts of a value, rather than the rows that they came from.

    The labels of `value_counts()` say what each number is; those of `nlargest(3)` do not. Where
    they could be either, `elsewhere` gives the labels on a few resamples.
    """
    n = data.shape[0]
    if not labels.is_unique:
        return False
    if isinstance(labels, pd.RangeIndex) and labels.name is None and labels.start == 0:
        return labels.step != 1
    rows = data.index if isinstance(data, (pd.DataFrame, pd.Series)) else pd.RangeIndex(n)
    could_be_positions = labels.dtype.kind == "i" and labels.name is None
    could_be_rows = labels.names == rows.names and bool(labels.isin(rows).all())
    if not (could_be_positions or could_be_rows):
        return True
    if len(labels) == n:
        return False
    return all(other.is_unique and other.isin(labels).all() for other in elsewhere())


@dataclass(frozen=True)
class Layout:
    """`labels` has an entry for each axis of a pandas value: None where only position counts."""

    name: str
    shape: tuple[int, ...]
    labels: "tuple[pd.Index[Any] | None, ...]" = ()
    keys: Keys | None = None

    def arranged(self, value: Any, leading: tuple[int, ...] = ()) -> Floats:
        """Return a replicate as doubles in this layout, or a block of `leading` replicates."""
        if self.keys:
            value = self.keys.labelled(self.name, value)
        values = as_values(self.name, value)
        axes = axes_of(value)[len(leading) :] if self.labels else []
        if len(axes) == len(self.labels):
            for axis, (found, wanted) in enumerate(zip(axes, self.labels, strict=True)):
                if wanted is not None and not found.equals(wanted):
                    values = values.take(self._places(found, wanted), axis + len(leading))
        if values.shape != leading + self.shape:
            raise ValueError(
                f"{self.name} must return the same shape for every resample, but gave "
                f"{self.shape} and then {values.shape[len(leading) :]}."
            )
        return values

    def _places(self, found: "pd.Index[Any]", wanted: "pd.Index[Any]") -> Any:
        if len(found) == len(wanted) == 1:  # The commonest value's count, say.
            return [0]
        if found.is_unique and len(found) == len(wanted):
            places = found.get_indexer(wanted)
            if (places >= 0).all():
                return places
        raise ValueError(
            f"{self.name} must return the same labels for every resample, but gave "
            f"{wanted.tolist()} and then {found.tolist()}; count a factor, whose absent levels "
            f"get 0, or return .to_numpy() if the order is what matters."
        )

    def labelled(self, values: Floats) -> Any:
        """Return a summary with this layout's labels, or as a float if it is one number."""
        if values.ndim == 0:
            return float(values)
        if all(labels is None for labels in self.labels):
            return values
        if values.ndim == 1:
            return pd.Series(values, self.labels[0])
        return pd.DataFrame(values, self.labels[0], self.labels[1])

    def flattened(self) -> Self:
        """Return the layout of the values taken column by column, as R's `c` takes a matrix."""
        size = int(np.prod(self.shape))
        if len(self.labels) < 2:
            return type(self)(self.name, (size,), self.labels)
        rows, columns = self.labels
        if rows is None or columns is None:
            return type(self)(self.name, (size,))
        cells = pd.MultiIndex.from_product([columns.to_flat_index(), rows.to_flat_index()])
        return type(self)(self.name, (size,), (cells.swaplevel(),))
