"""Long vectors, which each side writes to a file once and both sides share where they are equal."""

import functools
import mmap
import sys
from pathlib import Path
from typing import Any, NamedTuple

from pyport.parity.values.rvalue import RType, RValue

_SAMPLE_BYTES = 256


class StoredVector(NamedTuple):
    """Strings are stored with a NUL after each, and NA as the byte 255 alone."""

    path: Path
    type: RType


def as_bytes(vector: RValue) -> Any:
    if vector.type is not RType.CHARACTER:
        return vector.data
    texts = ("\udcff" if text is None else text.replace("\0", "\\0") for text in vector.data)
    return ("\0".join(texts) + "\0").encode(errors="surrogateescape")


class Vectors:
    """Loads each stored vector once, so that values which share one share its data."""

    def __init__(self) -> None:
        self.load = functools.cache(self._load)

    @staticmethod
    def _load(stored: StoredVector) -> RValue:
        with stored.path.open("rb") as file:
            # Windows cannot remove a file while it is mapped.
            can_map = sys.platform != "win32"
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if can_map else file.read()
        if stored.type is not RType.CHARACTER:
            return RValue(stored.type, data, {})
        texts = bytes(data).decode(errors="surrogateescape").split("\0")[:-1]
        return RValue(stored.type, [None if text == "\udcff" else text for text in texts], {})


class Store:
    """Writes vectors into `folder`, unless one of the `known` files has the same content."""

    def __init__(self, folder: Path, known: list[StoredVector]) -> None:
        self._folder = folder
        self._count = 0
        self._by_sample: dict[tuple[Any, ...], list[StoredVector]] = {}
        for stored in known:
            size = stored.path.stat().st_size
            with stored.path.open("rb") as file:
                start = file.read(_SAMPLE_BYTES)
            self._by_sample.setdefault((stored.type, size, start), []).append(stored)

    def add(self, vector: RValue) -> StoredVector:
        data = as_bytes(vector)
        alike = self._by_sample.setdefault((vector.type, len(data), data[:_SAMPLE_BYTES]), [])
        for stored in alike:
            if _holds(stored.path, data):
                return stored
        self._count += 1
        stored = StoredVector(self._folder / f"vector-{self._count}", vector.type)
        stored.path.write_bytes(data)
        alike.append(stored)
        return stored


def _holds(path: Path, data: bytes) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return data.startswith(content)
