"""What every screen does: it lists each query's nearest rows by a cheap distance of known error.

A key is a cheap squared distance whose lowest bits are replaced by the row's position, so that one
minimum or sort of keys moves both.
"""

from typing import NamedTuple, Protocol

import numpy as np

from pyport.validation.types import Bools, Floats, Ints

# Every cheap distance starts from this, which keeps keys clear of subnormal numbers. It also
# exceeds all that underflow can take from an exact distance.
LEAST = 2.0**-1000
EPSILON = 2.0**-53


def row_mask(rows: int) -> int:
    return (1 << rows.bit_length()) - 1


def summing_error(columns: int) -> float:
    """Bound the relative gap between two squared distances that were both computed in doubles."""
    return 2 * (columns + 16) * EPSILON


def key_error(rows: int, columns: int) -> float:
    """Add what a position in its lowest bits does to a key."""
    return summing_error(columns) + 2 * (row_mask(rows) + 1) * EPSILON


class Shortlist(NamedTuple):
    """The smallest keys of each query, ascending down a column. For every row, listed or not,

    |key - exact squared distance| <= relative * key + absolute.
    """

    keys: Floats
    relative: float
    absolute: Floats | float

    def rows(self, count: int) -> Ints:
        return self.keys.view(np.int64) & row_mask(count)

    def reach(self, keys: Floats) -> Floats:
        """Return the largest key of a row that may be as near as one with each of these keys."""
        reach = keys * ((1 + self.relative) / (1 - self.relative) + 4 * EPSILON)
        reach += 2 * self.absolute / (1 - self.relative)
        return reach

    def ties(self, k: int) -> Bools:
        """Say which of the first k rows might not be strictly nearer than all those after it."""
        following = self.keys[1 : k + 1]
        return following <= self.reach(self.keys[: len(following)])


class Pairs(NamedTuple):
    """Queries, each with a row that may be among its nearest."""

    queries: Ints
    rows: Ints


class Screen(Protocol):
    # How many rows beyond the k wanted it is worth listing.
    spare: int

    def block_size(self, width: int) -> int:
        """Say how many queries make one short job."""

    def shortlist(self, queries: Floats, width: int) -> Shortlist:
        """List the `width` rows with the smallest keys."""

    def within(self, queries: Floats, limits: Floats, most: int) -> Pairs | None:
        """Find every row with a key of up to its query's limit, unless there are over `most`."""
