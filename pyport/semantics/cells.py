"""Many short pieces of one text, held as positions so that NumPy can work on them all at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport.semantics.types import Bools, Ints

Bytes: TypeAlias = NDArray[np.uint8]

# Stands in for a quote mark that is not part of its field. UTF-8 never uses this byte.
ERASED = 0xFF
# Work on this many cells at a time stays in the processor's cache.
BATCH = 2**14


def is_any_of(buffer: Bytes, characters: bytes) -> Bools:
    """Say which bytes are among a few characters; `np.isin` takes many times as long."""
    found: Bools = buffer == characters[0]
    for character in characters[1:]:
        found |= buffer == character
    return found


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

    def unquoted(self) -> "Cells":
        """Leave out the erased quote marks."""
        return self._terminated(self.joined().translate(None, bytes([ERASED])))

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
            stops = np.cumsum(sizes)
            sources = np.repeat(batch.starts - (stops - sizes), sizes)
            sources += np.arange(len(sources))
            piece = self.buffer.take(sources)
            piece[stops - 1] = 0
            pieces.append(piece.tobytes())
        return b"".join(pieces)
