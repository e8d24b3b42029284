"""Many short pieces of one text, held as positions so that NumPy can work on them all at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport.runtime.kernels import kernel_with
from pyport.runtime.signatures import ByteVector, IntVector
from pyport.semantics.types import Bools, Ints

Bytes: TypeAlias = NDArray[np.uint8]

NOWHERE: Ints = np.empty(0, np.int64)


def is_any_of(buffer: Bytes, characters: bytes) -> Bools:
    """Say which bytes are among a few characters; `np.isin` takes many times as long."""
    found: Bools = buffer == characters[0]
    for character in characters[1:]:
        found |= buffer == character
    return found


def count_before(positions: Ints, limits: Ints) -> Ints:
    """Do as `np.searchsorted`, which would copy all the positions if the limits were wider."""
    return np.searchsorted(positions, limits.astype(positions.dtype, copy=False))


@dataclass(frozen=True)
class Cells:
    """Cell i is `buffer[starts[i]:ends[i]]`, in UTF-8. At least one byte follows every cell."""

    buffer: Bytes
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Cells":
        data = "".join(f"{text}\0" for text in texts).encode()
        buffer = np.frombuffer(data, np.uint8)
        ends = np.flatnonzero(buffer == 0)
        starts = np.zeros_like(ends)
        starts[1:] = ends[:-1] + 1
        return cls(buffer, starts, ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: slice | Ints | Bools) -> "Cells":
        return Cells(self.buffer, self.starts[which], self.ends[which])

    @property
    def lengths(self) -> Ints:
        return self.ends - self.starts

    def text(self, position: int) -> str:
        return self.buffer[self.starts[position] : self.ends[position]].tobytes().decode()

    def texts(self) -> list[str]:
        return self.joined().decode().split("\0")[:-1]

    def as_strings(self, is_missing: Bools) -> Any:
        """Return cells that are in the buffer's order as an array of pandas' type for text."""
        # That is `str` from version 3 on, and plain objects before.
        dtype: Any = pd.api.types.pandas_dtype(str)
        if getattr(dtype, "storage", None) != "pyarrow" or not len(self):
            codes, texts = self.coded()
            codes[is_missing] = len(texts)
            return pd.Series([*texts, None], dtype=str).array.take(codes)
        import pyarrow as pa

        # Arrow sees the buffer as the cells and the gaps between them, by turns.
        edges = np.column_stack([self.starts, self.ends]).ravel()
        buffers = pa.py_buffer(edges), pa.py_buffer(self.buffer)
        pieces = pa.LargeStringArray.from_buffers(len(edges) - 1, *buffers)
        wanted = pa.array(np.arange(0, len(edges), 2), mask=is_missing)
        return dtype.__from_arrow__(pieces.take(wanted))

    def coded(self) -> tuple[Ints, list[str]]:
        """Return a code for each cell, and the text of each code. Equal cells may share one."""
        lengths = self.lengths
        if lengths.max(initial=0) > 8:
            return np.arange(len(self)), self.texts()
        # Short texts tend to repeat, and their bytes make a number that is quick to look up.
        keys = np.zeros((len(self), 8), np.uint8)
        for offset in range(lengths.max(initial=0)):
            characters = self.buffer[offset:].take(self.starts, mode="clip")
            keys[:, offset] = characters * (lengths > offset)
        codes, distinct = pd.factorize(keys.view(np.uint64).ravel())
        return codes, [key.decode() for key in distinct.view("S8").tolist()]

    def without(self, marks: Ints) -> "Cells":
        """Copy the cells, with a NUL after each, leaving out the bytes at these sorted `marks`."""
        next_marks = count_before(marks, self.starts)
        out = np.empty(self.lengths.clip(0).sum() + len(self), np.uint8)
        # The end of the buffer stands for the mark after the last.
        marks = np.append(marks, np.int64(len(self.buffer)))
        borders = np.zeros(len(self) + 1, np.int64)
        starts = np.ascontiguousarray(self.starts)
        _copy(out, self.buffer, starts, np.ascontiguousarray(self.ends), marks, next_marks, borders)
        return Cells(out[: borders[-1]], borders[:-1], borders[1:] - 1)

    def stripped(self, blanks: bytes = b" \t") -> "Cells":
        """Leave out the blanks at both ends of each cell."""
        starts = self.starts.copy()
        ends = self.ends.copy()
        for edges, step, peek in ((starts, 1, 0), (ends, -1, -1)):
            moving = np.flatnonzero(is_any_of(self.buffer[edges + peek], blanks))
            while len(moving):
                moving = moving[starts[moving] < ends[moving]]
                edges[moving] += step
                moving = moving[is_any_of(self.buffer[edges[moving] + peek], blanks)]
        return Cells(self.buffer, starts, ends)

    def equal_any(self, texts: Iterable[str]) -> Bools:
        """Say which cells are exactly one of these texts."""
        found = np.zeros(len(self), bool)
        lengths = self.lengths
        for text in texts:
            wanted = text.encode()
            candidates = np.flatnonzero(lengths == len(wanted))
            for offset, byte in enumerate(wanted):
                candidates = candidates[self.buffer[self.starts[candidates] + offset] == byte]
            found[candidates] = True
        return found

    def joined(self) -> bytes:
        """Copy the cells out, with a NUL after each."""
        return self.without(NOWHERE).buffer.tobytes()


@kernel_with(steps=lambda out, *_: out.size / 4)
def _copy(
    out: ByteVector,
    buffer: ByteVector,
    starts: IntVector,
    ends: IntVector,
    marks: IntVector,
    next_marks: IntVector,
    borders: IntVector,
) -> None:
    size = 0
    for cell in range(len(starts)):
        mark = next_marks[cell]
        for position in range(starts[cell], ends[cell]):
            if position == marks[mark]:
                mark += 1
            else:
                out[size] = buffer[position]
                size += 1
        out[size] = 0
        size += 1
        borders[cell + 1] = size
