"""Which of R's numbers are zero but for rounding.

Its size does not tell: 3e-15 may be the mean of some residuals, or a p-value. So a number counts
only if it is known to be left from larger ones: it is, to the last bit, the sum or the mean of
numbers of the script that cancel, or its adapter says so.
"""

from collections.abc import Collection, Iterator

import numpy as np

from pyport import base
from pyport.parity.adapters.registry import adapter_of
from pyport.parity.values.rvalue import RType, RValue
from pyport.semantics.types import Floats

# Numbers cancel if their sum is at most this share of the sum of their sizes.
_CANCELLED = 1e-12


@np.errstate(all="ignore")
def zeros_among(values: Collection[RValue]) -> frozenset[float]:
    """Those of a column that cancels are what R's `sum`, `mean` and `colMeans` give."""
    zeros = {0.0}
    for value in values:
        adapter = adapter_of(value)
        zeros.update(adapter.complements(value) if adapter else ())
    for column in (each for value in values for each in _columns(value)):
        terms = column[np.isfinite(column)]
        if abs(terms.sum()) < _CANCELLED * np.abs(terms).sum():
            total = float(base.sum(terms))
            zeros |= {total, total / terms.size, float(base.mean(terms))}
    return frozenset(zeros)


def _columns(value: RValue) -> Iterator[Floats]:
    if value.type is RType.LIST:
        for item in value.data:
            yield from _columns(item)
    elif value.type is RType.DOUBLE and value.size:
        rows, *_ = value.attribute("dim") or [value.size]
        yield from value.elements.reshape(-1, rows)
