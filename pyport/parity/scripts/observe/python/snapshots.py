"""Copies a script's values, without copying a long column that has not changed."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.parity.scripts.observe.events import STORED_FROM
from pyport.parity.scripts.observe.stored import Store
from pyport.parity.values.rvalue import STORAGE, Opaque, RType, RValue
from pyport.parity.values.to_r import Conversion
from pyport.validation.frames import COPIES_ON_WRITE


def _address(array: Any) -> Hashable:
    """Say where a pandas array's data lies, or return None if that cannot be told cheaply."""
    if isinstance(array, pd.Categorical):
        return _address(array.codes), id(array.categories), array.ordered
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        chunks = array.__arrow_array__().chunks
        return tuple((x.offset, len(x), *(b and b.address for b in x.buffers())) for x in chunks)
    if isinstance(array, pd.arrays.NumpyExtensionArray | np.ndarray) or array.dtype.kind in "mM":
        data = np.asarray(getattr(array, "asi8", array))
        return data.__array_interface__["data"][0], data.shape, data.strides, array.dtype
    return None


class _Held(NamedTuple):
    # While this shallow copy lives, pandas copies the data before anybody writes to it.
    keeper: Any
    columns: dict[Hashable, RValue]


class _StoringConversion(Conversion):
    def __init__(self, store: Store, known: dict[Hashable, RValue] | None) -> None:
        super().__init__(for_r=False)
        self.columns: dict[Hashable, RValue] = {}
        self._store = store
        self._known = known

    def convert(self, value: Any, path: str, depth: int) -> RValue:
        if type(value) is int and 2**63 <= abs(value) < 2**1023:
            value = float(value)  # R would have a double here.
        is_column = (
            isinstance(value, pd.api.extensions.ExtensionArray) and len(value) >= STORED_FROM
        )
        address = _address(value) if is_column and self._known is not None else None
        converted = (self._known or {}).get(address) or super().convert(value, path, depth)
        if address is not None:
            self._elements = 0  # The limit is on what is held in memory.
            converted = self.columns[address] = stored(converted, self._store)
        return converted


def stored(value: RValue, store: Store) -> RValue:
    """Replace the data of each long vector in `value` by its `StoredVector`."""
    if value.type is RType.LIST:
        return value._replace(data=[stored(item, store) for item in value.data])
    is_vector = value.type in STORAGE or value.type is RType.CHARACTER
    if is_vector and isinstance(value.data, (bytes, list)) and value.size >= STORED_FROM:
        return value._replace(data=store.add(value))
    return value


class Snapshots:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._held: dict[str, _Held] = {}

    def of(self, value: Any, name: str = "") -> RValue:
        is_guarded = COPIES_ON_WRITE and isinstance(value, (pd.DataFrame, pd.Series))
        known = None
        if is_guarded:
            known = {k: x for held in self._held.values() for k, x in held.columns.items()}
        conversion = _StoringConversion(self._store, known)
        try:
            snapshot = stored(conversion.convert(value, name or "A printed value", 0), self._store)
        except Exception as error:  # Any object may turn up here, and the script must go on.
            snapshot = RValue(RType.OPAQUE, Opaque(type(value).__name__, str(error)), {})
        self._held.pop(name, None)
        if conversion.columns:
            self._held[name] = _Held(value.copy(deep=False), conversion.columns)
        return snapshot
