"""Decides which parts of an R object stand against which of a Python value."""

import warnings
from collections.abc import Collection
from typing import NamedTuple

from pyport.parity.adapters.adapter import Adapter, Parts
from pyport.parity.adapters.registry import adapter_of
from pyport.parity.compare import labels
from pyport.parity.values.rvalue import RType, RValue, fields, is_code, named_list, plain_name

# With no adapter, each field of the list may be one that R prints.
_MIRRORED = Adapter(classes=(), printed=fields)


class Adapted(NamedTuple):
    """The values to compare, and the printed parts that Python's object cannot give."""

    r: RValue
    python: RValue
    absent: tuple[str, ...] = ()


def printed_parts(r: RValue) -> RValue | None:
    """Return the parts that R's print method shows, in its order, or None if that is not known.

    What only repeats the call, such as a test's null value and level, is not among them.
    """
    adapter = adapter_of(r)
    if adapter is None or not _knows_print(adapter, r):
        return None
    if adapter.table is not None:
        return named_list({"table": adapter.table(r)})
    return named_list(_parts(adapter, r).printed)


def all_parts(r: RValue) -> RValue:
    """Return a value as a list of every part that can be selected, if it has an adapter."""
    adapter = adapter_of(r)
    if adapter is None:
        return r
    return named_list(_parts(adapter, r).with_fields())


def adapt(r: RValue, python: RValue, demanded: Collection[object] = ()) -> Adapted:
    """Reduce R's object and Python's to what is compared. `demanded` parts may not be absent."""
    adapter = adapter_of(r)
    if adapter is None and python.notes.is_own and _is_object(r):
        adapter = _MIRRORED
    if adapter is None:
        return Adapted(r, python)
    python_parts = adapter.python_parts(r, python)
    if python_parts is not None:
        return _against_result(adapter, _parts(adapter, r), python_parts, demanded)
    if adapter.table is not None:
        return Adapted(adapter.table(r), python)
    if not _knows_print(adapter, r):
        return Adapted(r, python)
    return _against_plain(adapter, r, python, demanded)


class _RParts(NamedTuple):
    printed: Parts
    further: Parts
    own_fields: Parts

    def with_fields(self) -> Parts:
        """A field of R's list takes the place of a part of the same name."""
        return self.further | self.printed | self.own_fields


def _parts(adapter: Adapter, r: RValue) -> _RParts:
    # A degenerate fit has NaN among its parts in R too.
    with warnings.catch_warnings(action="ignore"):
        printed = {} if adapter.printed is None else adapter.printed(r)
        further = adapter.further(r)
    has_fields = r.type is RType.LIST and adapter.table is None
    return _RParts(printed, further, fields(r) if has_fields else {})


def _is_object(r: RValue) -> bool:
    return r.type is RType.LIST and ("class" in r.attributes or "call" in fields(r))


def _knows_print(adapter: Adapter, r: RValue) -> bool:
    return adapter.printed is not None and r.attribute("class")[0] in adapter.classes


def _lacking(adapter: Adapter, printed: Parts, held: Collection[str]) -> list[str]:
    """Name the printed parts that Python neither holds nor holds the sources of."""

    def is_held(name: str) -> bool:
        sources = adapter.sources.get(name, (name,))
        return plain_name(name) in held or all(plain_name(x) in held for x in sources)

    return [name for name in printed if not is_held(name)]


def _against_result(
    adapter: Adapter, r: _RParts, python: Parts, demanded: Collection[object]
) -> Adapted:
    parts = {name: x for name, x in (r.printed | r.further).items() if x.size and not is_code(x)}
    held = {plain_name(name): part for name, part in python.items()}
    shared = {name: held[plain_name(name)] for name in parts if plain_name(name) in held}
    lacking = [name for name in _lacking(adapter, r.printed, held) if name in parts]
    required = {*adapter.essential, *demanded}
    # One part proves the whole only if it is all that Python's result holds.
    if not shared or len(shared) == 1 < len(held):
        required.update(lacking or parts)
    compared = {name: part for name, part in parts.items() if name in shared or name in required}
    unadapted = {name: x for name, x in r.own_fields.items() if name in demanded}
    absent = tuple(name for name in lacking if name not in required)
    return Adapted(named_list(unadapted | compared), named_list(shared), absent)


def _against_plain(
    adapter: Adapter, r: RValue, python: RValue, demanded: Collection[object]
) -> Adapted:
    r_parts = _parts(adapter, r)
    parts = r_parts.with_fields()
    printed = {name: parts[name] for name in r_parts.printed or r_parts.further}
    keys = labels.axes_of(python)[-1].labels if python.type is not RType.OPAQUE else None
    held = set() if keys is None else {plain_name(str(key)) for key in keys}
    if held.isdisjoint(map(plain_name, parts)):
        if len(printed) == 1:
            python = named_list(dict.fromkeys(printed, python))
            held = set(map(plain_name, printed))
        elif keys is None and python.size == len(printed) and not demanded:
            return Adapted(named_list(printed), python)
        else:
            return Adapted(named_list(parts if demanded else printed), named_list({}))
    required = {*_lacking(adapter, printed, held), *demanded}
    compared = {
        name: x for name, x in parts.items() if name in required or plain_name(name) in held
    }
    return Adapted(named_list(compared), python)
