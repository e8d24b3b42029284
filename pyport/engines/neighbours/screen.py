"""What every screen does: it lists each query's nearest rows by a cheap distance of known error.

A key is a cheap squared distance whose lowest bits are replaced by the row's position, so that one
minimum or sort of keys moves both.
"""

from typing import NamedTuple, Protocol

import numpy as np

from pyport.semantics.types import Bools, Floats, Ints

# Every cheap distance starts from this, which keeps keys clear of subnormal numbers. It also
# exceeds all that underflow can take from an exact distance.
LEAST = 2.0**-1000
EPSILON = 2.0**-53


def row_mask(rows: int) -> int:
    return (1 << rows.bit_length()) - 1


def summing_error(columns: int) -> float:
    """Bound the relative gap between two squared distances that were both computed in doubles."""
    return 2 * (columns + 16) * EPSILON


def tagging_error(rows: int) -> float:
    """Bound the relative change that a position in its lowest bits makes to a key."""
    return 2 * (row_mask(rows) + 1) * EPSILON


class Shortlist(NamedTuple):
    """The smallest keys of each query, ascending down a column. For every row, listed or not,

    |key - exact squared distance| <= relative * key + absolute.
    """

    keys: Floats
    # The relative error of the cheap distance, and what putting a position in it adds.
    computing: float
    tagging: float
    absolute: Floats | float

    @property
    def relative(self) -> float:
        return self.computing + self.tagging

    def rows(self, count: int) -> Ints:
        return self.keys.view(np.int64) & row_mask(count)

    def reach(self, keys: Floats) -> Floats:
        """Return the largest key of a row that may be as near as one with each of these keys."""
        reach = keys * ((1 + self.relative) / (1 - self.relative) + 4 * EPSILON)
        reach += 2 * self.absolute / (1 - self.relative)
        return reach

    def cheap_reach(self, squared: Floats, queries: Ints, columns: int) -> Floats:
        """Bound the cheap distance of any row as near as those at `squared`, summed in doubles."""
        absolute = np.broadcast_to(self.absolute, self.keys.shape[1])[queries]
        exact = squared * (1 + 2 * summing_error(columns)) + 2 * LEAST
        return np.asarray((exact + absolute) * (1 / (1 - self.computing) + 4 * EPSILON))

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
        """Find every row with a cheap distance of up to its query's limit, if at most `most`."""
