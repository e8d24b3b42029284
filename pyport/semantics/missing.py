"""R's NA for doubles: a NaN whose low word is 1954."""

import struct

import numpy as np
from numpy.typing import NDArray

NA: float = struct.unpack(">d", bytes.fromhex("7ff80000000007a2"))[0]


def is_na(x: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which doubles are NA rather than a plain NaN."""
    return np.asarray(np.isnan(x) & (x.view(np.uint64) & 0xFFFFFFFF == 1954))
