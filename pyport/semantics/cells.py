"""Many short pieces of one text, held as positions so that NumPy can work on them all at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport.semantics.types import Bools, Ints

Bytes: TypeAlias = NDArray[np.uint8]

# Stands in for a byte that is to be left out. UTF-8 never uses it.
_ERASED = 0xFF
# Work on this many cells at a time stays in the processor's cache.
BATCH = 2**14


def is_any_of(buffer: Bytes, characters: bytes) -> Bools:
    """Say which bytes are among a few characters; `np.isin` takes many times as long."""
    found: Bools = buffer == characters[0]
    for character in characters[1:]:
        found |= buffer == character
    return found


def count_before(positions: Ints, limits: Ints) -> Ints:
    """Do as `np.searchsorted`, which would copy all the positions if the limits were wider."""
    return np.searchsorted(positions, limits.astype(positions.dtype, copy=False))


def _ranges(starts: Ints, sizes: Ints) -> Ints:
    """Return `sizes[i]` positions from each `starts[i]` on, in one array."""
    positions = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    positions += np.arange(len(positions))
    return positions


@dataclass(frozen=True)
class Cells:
    """Cell i is `buffer[starts[i]:ends[i]]`, in UTF-8. At least one byte follows every cell."""

    buffer: Bytes
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Cells":
        return cls._terminated("".join(f"{text}\0" for text in texts).encode())

    @classmethod
    def _terminated(cls, data: bytes) -> "Cells":
        """Make cells of text in which a NUL follows each one."""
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

    def without(self, *marks: Ints) -> "Cells":
        """Leave out the bytes at these positions, of which each array is in order."""
        copy = bytearray(self.joined())
        sizes = self.lengths + 1
        shifts = np.cumsum(sizes) - sizes - self.starts
        for positions in marks:
            before = count_before(positions, self.starts)
            counts = count_before(positions, self.ends) - before
            inside = positions[_ranges(before, counts)] + np.repeat(shifts, counts)
            np.frombuffer(copy, np.uint8)[inside] = _ERASED
        return self._terminated(bytes(copy).translate(None, bytes([_ERASED])))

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
        pieces = []
        for first in range(0, len(self), BATCH):
            batch = self[first : first + BATCH]
            sizes = batch.lengths + 1
            piece = self.buffer.take(_ranges(batch.starts, sizes))
            piece[np.cumsum(sizes) - 1] = 0
            pieces.append(piece.tobytes())
        return b"".join(pieces)
