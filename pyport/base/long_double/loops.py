"""The sums of a vector, and of the rows of a matrix, as kernels.

NumPy stores every intermediate long double, which takes it several times as long as R. These loops
keep theirs in the processor's registers, and give the same bits.
"""

import functools
import math
import sys

import numpy as np

from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector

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


def _covariance_about(x: FloatVector, y: FloatVector, x_centre: float, y_centre: float) -> float:
    result = _long(0.0)
    for i in range(len(x)):
        result = result + (_long(x[i]) - _long(x_centre)) * (_long(y[i]) - _long(y_centre))
    return float(result / _long(float(len(x) - 1)))


@kernel
def covariance(x: FloatVector, y: FloatVector, are_same: bool) -> float:
    x_centre = _average(x, True)
    y_centre = x_centre if are_same else _average(y, True)
    return _covariance_about(x, y, x_centre, y_centre)


def _three_totals(
    x: FloatMatrix, row: int, centres: tuple[np.longdouble, np.longdouble, np.longdouble]
) -> tuple[np.longdouble, np.longdouble, np.longdouble]:
    """Each addition waits for the last in its row, so three rows take no longer than one."""
    first = second = third = _long(0.0)
    for i in range(x.shape[1]):
        first = first + (_long(x[row, i]) - centres[0])
        second = second + (_long(x[row + 1, i]) - centres[1])
        third = third + (_long(x[row + 2, i]) - centres[2])
    return first, second, third


@kernel
def row_averages(x: FloatMatrix, is_refined: bool, out: FloatVector) -> None:
    count = _long(float(x.shape[1]))
    zero = _long(0.0)
    in_threes = len(x) // 3 * 3 if is_refined else 0
    for row in range(0, in_threes, 3):
        totals = _three_totals(x, row, (zero, zero, zero))
        rough = (totals[0] / count, totals[1] / count, totals[2] / count)
        residuals = _three_totals(x, row, rough)
        for j in range(3):
            out[row + j] = float(rough[j])
            if math.isfinite(out[row + j]):
                out[row + j] = float(rough[j] + residuals[j] / count)
    for row in range(in_threes, len(x)):
        out[row] = _average(x[row], is_refined)


@kernel
def row_covariances(
    x: FloatMatrix, y: FloatMatrix, x_centres: FloatVector, y_centres: FloatVector, out: FloatVector
) -> None:
    for row in range(len(x)):
        out[row] = _covariance_about(x[row], y[row], x_centres[row], y_centres[row])
