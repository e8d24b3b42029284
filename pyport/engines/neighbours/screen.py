"""What every screen returns.

A key is a cheap squared distance whose lowest bits are replaced by the row's position, so one
minimum or sort of keys moves both. Screens give the smallest keys of each query, ascending.
"""

from typing import NamedTuple, Protocol

import numpy as np

from pyport.validation.types import Floats, Ints

# Every cheap distance starts from this, which keeps keys clear of subnormal numbers. It also
# exceeds all that underflow can take from an exact distance.
LEAST = 2.0**-1000
EPSILON = 2.0**-53


def row_mask(rows: int) -> int:
    return (1 << rows.bit_length()) - 1


def rounding_error(rows: int, columns: int) -> float:
    """A bound on the relative gap between a key from direct differences and any exact distance.

    Either squared distance is within (columns + 16) roundings of the true one, and the position
    changes the key by at most the mask's worth of ulps.
    """
    return 2 * (columns + 16 + row_mask(rows) + 1) * EPSILON


class Shortlist(NamedTuple):
    """A column of `keys` for each query. For every row, listed or not,

    |key - exact squared distance| <= relative * key + absolute.
    """

    keys: Floats
    relative: float
    absolute: Floats | float

    def rows(self, count: int) -> Ints:
        return self.keys.view(np.int64) & row_mask(count)

    def ties(self) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
        """Where a listed row might not be strictly nearer than all the rows after it."""
        reach = self.keys[:-1] * ((1 + self.relative) / (1 - self.relative) + 4 * EPSILON)
        reach += 2 * self.absolute / (1 - self.relative)
        return self.keys[1:] <= reach

    def is_blurred(self, queries: Ints | slice = slice(None)) -> bool:
        """Whether the absolute error hides the gaps between neighbours for most of `queries`."""
        return bool(np.mean((self.absolute > 1e-3 * self.keys[-1])[queries]) > 0.5)


class Screen(Protocol):
    # How many rows beyond the k wanted it is worth listing at first.
    spare: int

    def block_size(self, width: int) -> int:
        """How many queries make one short job."""

    def shortlist(self, queries: Floats, width: int) -> Shortlist: ...

    def finer(self) -> "Screen":
        """A screen with a smaller absolute error, if there is one."""
