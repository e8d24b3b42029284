"""The sums of one vector as kernels.

NumPy stores every intermediate long double, which takes it several times as long as R. These loops
keep theirs in the processor's registers, and give the same bits.
"""

import functools
import math
import sys

import numpy as np

from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatVector

# numba rejects the name `np.longdouble` itself.
_long = functools.partial(np.longdouble)

# Only the compiler has loaded this module, and only the compiler needs to learn of long doubles.
if "pyport.runtime.lanes_in_llvm" in sys.modules:
    from pyport.base.long_double.in_llvm import define_long_double

    define_long_double(_long)


def _long_total(x: FloatVector, centre: np.longdouble) -> np.longdouble:
    result = _long(0.0)
    for i in range(len(x)):
        result = result + (_long(x[i]) - centre)
    return result


def _average(x: FloatVector, is_refined: bool) -> float:
    count = _long(float(len(x)))
    result = _long_total(x, _long(0.0)) / count
    if is_refined and math.isfinite(float(result)):
        result = result + _long_total(x, result) / count
    return float(result)


@kernel
def total(x: FloatVector) -> float:
    return float(_long_total(x, _long(0.0)))


@kernel
def average(x: FloatVector, is_refined: bool) -> float:
    return _average(x, is_refined)


@kernel
def covariance(x: FloatVector, y: FloatVector, are_same: bool) -> float:
    x_centre = _long(_average(x, True))
    y_centre = x_centre
    if not are_same:
        y_centre = _long(_average(y, True))
    result = _long(0.0)
    for i in range(len(x)):
        result = result + (_long(x[i]) - x_centre) * (_long(y[i]) - y_centre)
    return float(result / _long(float(len(x) - 1)))
