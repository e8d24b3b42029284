"""rdata's parser of R's usual format, made to take a long vector of strings in one step."""

import struct
from typing import Any

import numpy as np
from rdata.parser import RObjectType
from rdata.parser._xdr import ParserXDR

from pyport.base.files.r_objects import Strings
from pyport.runtime.kernels import kernel_with
from pyport.runtime.signatures import ByteVector, IntMatrix
from pyport.semantics.cells import Bytes, Cells

# For fewer strings than this, rdata's node for each is as quick.
_MANY = 16
# A string starts with its flags and its length.
_HEADER_BYTES = 8
_STRING = RObjectType.CHAR.value


class Parser(ParserXDR):
    """`data` starts with the line that names the format."""

    def __init__(self, data: bytes) -> None:
        # Given bytes and no view of them, the parser makes no copy.
        super().__init__(data, expand_altrep=False, altrep_constructor_dict={})  # type: ignore[arg-type]
        self.file.readline()
        self._data = data

    def parse_int(self) -> int:
        number: int = struct.unpack(">i", self.file.read(4))[0]
        return number

    def _parse_vector_value(self, *tables: Any, **named: Any) -> Any:
        start = self.file.tell()
        count, first_flags = struct.unpack_from(">2i", self._data, start)
        if count >= _MANY and first_flags & 0xFF == _STRING:
            return self._parse_strings(start + 4, count)
        return super()._parse_vector_value(*tables, **named)

    def _parse_strings(self, start: int, count: int) -> Strings:
        if start + count * _HEADER_BYTES > len(self._data):
            raise ValueError("The strings do not fit in the file.")
        buffer = np.frombuffer(self._data, np.uint8)
        found = np.empty((3, count), np.int64)
        stop = _find_strings(buffer, start, found)
        if stop < 0:
            raise ValueError("A string is damaged.")
        self.file.seek(stop)
        marks, starts, lengths = found
        return Strings(Cells(buffer, starts, starts + np.maximum(lengths, 0)), marks, lengths < 0)


@kernel_with(steps=lambda buffer, position, out: 3 * out.size)
def _find_strings(buffer: ByteVector, position: int, out: IntMatrix) -> int:
    """Fill in each string's marks, start and length. Return where they end, or -1 if damaged."""
    for i in range(out.shape[1]):
        if position + _HEADER_BYTES > len(buffer):
            return -1
        flags = _integer_at(buffer, position)
        length = _integer_at(buffer, position + 4)
        # NA has the length -1.
        if flags & 0xFF != _STRING or length < -1:
            return -1
        out[0, i] = flags >> 12
        out[1, i] = position + _HEADER_BYTES
        out[2, i] = length
        position += _HEADER_BYTES + max(length, 0)
    return position if position < len(buffer) else -1


def _integer_at(buffer: Bytes, position: int) -> int:
    number = np.int64(0)
    for offset in range(4):
        number = 256 * number + np.int64(buffer[position + offset])
    return int(number - 2**32 if number >= 2**31 else number)
