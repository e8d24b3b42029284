"""Searches a long text a window at a time, so that nothing as large as the text is made."""

from collections.abc import Callable

import numpy as np

from pyport.runtime.threads import run, slices
from pyport.semantics.cells import Bytes, is_any_of
from pyport.semantics.types import Bools, Ints

_WINDOW_BYTES = 2**19
# Positions in a text that is shorter than this are held in half the space.
_SHORT_TEXT = 2**31 - 2


def find_where(is_wanted: Callable[[slice], Bools], size: int) -> Ints:
    """Return the positions in a text of this size that `is_wanted` marks in their window."""
    dtype = np.int32 if size < _SHORT_TEXT else np.int64

    def search(window: slice) -> Ints:
        positions: Ints = np.flatnonzero(is_wanted(window)).astype(dtype)
        positions += window.start
        return positions

    return np.concatenate(run(search, slices(0, size, _WINDOW_BYTES), "reading", uses_blas=False))


def find_any_of(buffer: Bytes, characters: bytes) -> Ints:
    return find_where(lambda window: is_any_of(buffer[window], characters), len(buffer))
