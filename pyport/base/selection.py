"""The values that a trimmed mean keeps, in the order in which R's partial sort leaves them.

That order decides how their sum is rounded, and NumPy's `partition` leaves another.
"""

from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatVector
from pyport.semantics.types import Floats


def without_extremes(x: Floats, count: int) -> Floats:
    """Drop the `count` smallest and the `count` largest of values that are not missing."""
    values = x.copy()
    last = len(values) - 1 - count
    _select(values, 0, count)
    if last > count:
        _select(values, count + 1, last)
    return values[count : last + 1]


@kernel
def _select(values: FloatVector, start: int, place: int) -> None:
    """Rearrange `values[start:]` until `place` holds what a sort would put there: Hoare's FIND."""
    stop = len(values) - 1
    while start < stop:
        pivot = values[place]
        left = start
        right = stop
        while left <= right:
            while values[left] < pivot:
                left += 1
            while pivot < values[right]:
                right -= 1
            if left <= right:
                held = values[left]
                values[left] = values[right]
                values[right] = held
                left += 1
                right -= 1
        if right < place:
            start = left
        if place < left:
            stop = right
