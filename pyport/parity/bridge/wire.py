"""R values in the form of R's `serialize(xdr = FALSE, version = 2)`.

"R Internals", section 1.8, describes it. portable.R has reduced each value to vectors and lists
first, so no other types occur.
"""

import struct
from collections.abc import Callable

import numpy as np

from pyport.parity.values.rvalue import (
    NULL,
    STORAGE,
    Opaque,
    RType,
    RValue,
    fields,
    row_names,
    strings,
)

_SYMBOL = 1
_PAIR = 2
_STRING = 9
_NIL = 254
_SEEN_SYMBOL = 255
_CODES = {
    RType.LOGICAL: 10,
    RType.INTEGER: 13,
    RType.DOUBLE: 14,
    RType.COMPLEX: 15,
    RType.CHARACTER: 16,
    RType.LIST: 19,
    RType.RAW: 24,
}
_TYPES = {code: kind for kind, code in _CODES.items()}
_WIDTHS = {kind: np.dtype(dtype).itemsize for kind, dtype in STORAGE.items()}
_IS_OBJECT = 1 << 8
_HAS_ATTRIBUTES = 1 << 9
_HAS_TAG = 1 << 10
_IS_UTF8 = 1 << 15

# It loads a long vector that R has put into a file, by the file's name and the vector's type.
Stored = Callable[[str, RType], RValue]

_ONE = struct.Struct("=i")
_TWO = struct.Struct("=ii")
# The format, and the versions of R that wrote it (4.2.0) and that can read it (2.3.0).
_HEADER = b"B\n" + struct.pack("=iii", 2, 0x040200, 0x020300)


def encode(value: RValue) -> bytes:
    parts = [_HEADER]
    _write(value, parts)
    return b"".join(parts)


def _string(text: str | None) -> bytes:
    if text is None:
        return _TWO.pack(_STRING, -1)
    data = text.encode(errors="surrogateescape")
    return _TWO.pack(_STRING | _IS_UTF8, len(data)) + data


def _write(value: RValue, parts: list[bytes]) -> None:
    if value.type is RType.NULL:
        parts.append(_ONE.pack(_NIL))
        return
    if value.type is RType.REFERENCE:
        origin, text, meaning = value.data
        value = strings([origin.key, text, meaning])
        value = value.with_attributes({"class": strings(["pyport_reference"])})
    flags = _CODES[value.type]
    if value.attributes:
        flags |= _HAS_ATTRIBUTES
    if "class" in value.attributes:
        flags |= _IS_OBJECT
    parts.append(_TWO.pack(flags, value.size))
    if value.type is RType.LIST:
        for item in value.data:
            _write(item, parts)
    elif value.type is RType.CHARACTER:
        parts += map(_string, value.data)
    else:
        parts.append(value.data)
    for name, attribute in value.attributes.items():
        parts += _TWO.pack(_PAIR | _HAS_TAG, _SYMBOL), _string(name)
        _write(attribute, parts)
    if value.attributes:
        parts.append(_ONE.pack(_NIL))


def decode(data: bytes) -> RValue:
    return Reader(data).message()


class Reader:
    """Reads one serialized value after another."""

    def __init__(self, data: bytes, stored: Stored | None = None) -> None:
        self._stored = stored
        self._data = data
        self._at = 0
        self._symbols: list[str] = []

    @property
    def is_at_end(self) -> bool:
        return self._at >= len(self._data)

    def message(self) -> RValue:
        self._at += len(_HEADER)
        self._symbols = []
        return self._value()

    def _integer(self) -> int:
        (number,) = _ONE.unpack_from(self._data, self._at)
        self._at += 4
        return int(number)

    def _bytes(self, count: int) -> bytes:
        self._at += count
        return self._data[self._at - count : self._at]

    def _string(self) -> str | None:
        _, length = _TWO.unpack_from(self._data, self._at)
        self._at += 8
        return None if length < 0 else self._bytes(length).decode(errors="replace")

    def _symbol(self) -> str:
        flags = self._integer()
        if flags & 0xFF == _SEEN_SYMBOL:
            return self._symbols[(flags >> 8) - 1]
        self._symbols.append(self._string() or "")
        return self._symbols[-1]

    def _value(self) -> RValue:
        flags = self._integer()
        if flags & 0xFF == _NIL:
            return NULL
        kind = _TYPES[flags & 0xFF]
        length = self._integer()
        data: object
        if kind is RType.LIST:
            data = [self._value() for _ in range(length)]
        elif kind is RType.CHARACTER:
            data = [self._string() for _ in range(length)]
        else:
            data = self._bytes(length * _WIDTHS[kind])
        if not flags & _HAS_ATTRIBUTES:
            return RValue(kind, data, {})
        value = RValue(kind, data, self._attributes())
        if value.inherits("pyport_opaque"):
            return RValue(RType.OPAQUE, Opaque(*value.data), {})
        if value.inherits("pyport_stored") and self._stored:
            name, kind = value.data
            return self._stored(name, RType(kind))
        if value.inherits("pyport_attributed"):
            bare, attributes = value.data
            return RValue(bare.type, bare.data, _tidied(fields(attributes)))
        return value

    def _attributes(self) -> dict[str, RValue]:
        attributes = {}
        while self._integer() & 0xFF != _NIL:
            name = self._symbol()
            attributes[name] = self._value()
        return attributes


def _tidied(attributes: dict[str, RValue]) -> dict[str, RValue]:
    if "row.names" in attributes:
        attributes["row.names"] = row_names(attributes["row.names"])
    return attributes
