"""The arithmetic in long double that large calls need, as kernels for x86.

NumPy stores every intermediate long double, which takes it several times as long as R. These loops
keep theirs in the processor's registers, and give the same bits. Windows has the processor round
to 53 bits, so each kernel widens that while it runs.
"""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntVector
from pyport.semantics.long_double.arrays import IS_X86, LongDoubles, as_long_double


class _Instruction:
    """Stands for one of the processor's. Of a plain function, the compiler would take the body."""

    def __init__(self, in_python: Callable[..., Any]) -> None:
        self.in_python = in_python

    def __call__(self, *operands: Any) -> Any:
        return self.in_python(*operands)


_long = _Instruction(as_long_double)
_sqrt = _Instruction(np.sqrt)
_widen_precision = _Instruction(lambda: None)
_restore_precision = _Instruction(lambda setting: None)
_POWERS_OF_TEN = np.array([10**n for n in range(15)], np.float64)

# Only the compiler has loaded this module, and only the compiler needs to learn of long doubles.
if "pyport.runtime.lanes_in_llvm" in sys.modules:
    from pyport.semantics.long_double.in_llvm import define_long_double, define_precision

    define_long_double(_long, _sqrt)
    define_precision(_widen_precision, _restore_precision)


def _long_total(x: FloatVector, centre: LongDoubles) -> LongDoubles:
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
    setting = _widen_precision()
    result = float(_long_total(x, _long(0.0)))
    _restore_precision(setting)
    return result


@kernel
def row_totals(x: FloatMatrix, out: FloatVector) -> None:
    setting = _widen_precision()
    for row in range(len(x)):
        out[row] = float(_long_total(x[row], _long(0.0)))
    _restore_precision(setting)


@kernel
def running_totals(x: FloatVector, out: FloatVector) -> None:
    setting = _widen_precision()
    so_far = _long(0.0)
    for i in range(len(x)):
        so_far = so_far + _long(x[i])
        out[i] = float(so_far)
    _restore_precision(setting)


@kernel
def average(x: FloatVector, is_refined: bool) -> float:
    setting = _widen_precision()
    result = _average(x, is_refined)
    _restore_precision(setting)
    return result


def _long_covariance(
    x: FloatVector, y: FloatVector, x_centre: LongDoubles, y_centre: LongDoubles
) -> LongDoubles:
    result = _long(0.0)
    for i in range(len(x)):
        result = result + (_long(x[i]) - x_centre) * (_long(y[i]) - y_centre)
    return result / _long(float(len(x) - 1))


def _covariance_about(x: FloatVector, y: FloatVector, x_centre: float, y_centre: float) -> float:
    return float(_long_covariance(x, y, _long(x_centre), _long(y_centre)))


@kernel
def covariance(x: FloatVector, y: FloatVector, are_same: bool) -> float:
    setting = _widen_precision()
    x_centre = _average(x, True)
    y_centre = x_centre if are_same else _average(y, True)
    result = _covariance_about(x, y, x_centre, y_centre)
    _restore_precision(setting)
    return result


def _three_totals(
    x: FloatMatrix, row: int, centres: tuple[LongDoubles, LongDoubles, LongDoubles]
) -> tuple[LongDoubles, LongDoubles, LongDoubles]:
    """Each addition waits for the last in its row, so three rows take no longer than one."""
    first = second = third = _long(0.0)
    for i in range(x.shape[1]):
        first = first + (_long(x[row, i]) - centres[0])
        second = second + (_long(x[row + 1, i]) - centres[1])
        third = third + (_long(x[row + 2, i]) - centres[2])
    return first, second, third


@kernel
def row_averages(x: FloatMatrix, is_refined: bool, out: FloatVector) -> None:
    setting = _widen_precision()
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
    _restore_precision(setting)


@kernel
def row_covariances(
    x: FloatMatrix, y: FloatMatrix, x_centres: FloatVector, y_centres: FloatVector, out: FloatVector
) -> None:
    setting = _widen_precision()
    for row in range(len(x)):
        out[row] = _covariance_about(x[row], y[row], x_centres[row], y_centres[row])
    _restore_precision(setting)


def _two_covariances(
    x: FloatVector, y: FloatVector, z: FloatVector, centres: tuple[float, float, float]
) -> tuple[float, float]:
    """Set `x` against `y` and `z` in the time of one. The registers have no room for a third."""
    x_centre, y_centre, z_centre = centres
    with_y = with_z = _long(0.0)
    for i in range(len(x)):
        deviation = _long(x[i]) - _long(x_centre)
        with_y = with_y + deviation * (_long(y[i]) - _long(y_centre))
        with_z = with_z + deviation * (_long(z[i]) - _long(z_centre))
    divisor = _long(float(len(x) - 1))
    return float(with_y / divisor), float(with_z / divisor)


@kernel
def cross_covariances(
    x: FloatMatrix,
    y: FloatMatrix,
    x_centres: FloatVector,
    y_centres: FloatVector,
    are_same: bool,
    out: FloatMatrix,
) -> None:
    setting = _widen_precision()
    for i in range(len(x)):
        last = i if are_same else len(y) - 1
        for j in range(0, last + 1, 2):
            k = min(j + 1, last)
            centres = (x_centres[i], y_centres[j], y_centres[k])
            out[i, j], out[i, k] = _two_covariances(x[i], y[j], y[k], centres)
        if are_same:
            for j in range(i):
                out[j, i] = out[i, j]
    _restore_precision(setting)


@kernel
def row_spreads(x: FloatMatrix, centres: FloatVector, out: FloatVector) -> None:
    setting = _widen_precision()
    for row in range(len(x)):
        centre = _long(centres[row])
        out[row] = float(_sqrt(_long_covariance(x[row], x[row], centre, centre)))
    _restore_precision(setting)


def _complete_totals(x: FloatVector, y: FloatVector) -> tuple[LongDoubles, LongDoubles, int]:
    x_total = y_total = _long(0.0)
    count = 0
    for i in range(len(x)):
        if not (math.isnan(x[i]) or math.isnan(y[i])):
            x_total = x_total + _long(x[i])
            y_total = y_total + _long(y[i])
            count += 1
    return x_total, y_total, count


@kernel
def pairwise_association(x: FloatVector, y: FloatVector, is_correlation: bool) -> float:
    """Use the places where neither is missing. Fewer than two of them give NaN."""
    setting = _widen_precision()
    x_total, y_total, count = _complete_totals(x, y)
    x_centre = x_total / _long(float(count))
    y_centre = y_total / _long(float(count))
    products = x_squares = y_squares = _long(0.0)
    for i in range(len(x)):
        if not (math.isnan(x[i]) or math.isnan(y[i])):
            x_deviation = _long(x[i]) - x_centre
            y_deviation = _long(y[i]) - y_centre
            products = products + x_deviation * y_deviation
            x_squares = x_squares + x_deviation * x_deviation
            y_squares = y_squares + y_deviation * y_deviation
    divisor = _long(float(max(count - 1, 0)))
    association = products / divisor
    if is_correlation:
        association = association / (_sqrt(x_squares / divisor) * _sqrt(y_squares / divisor))
    result = float(association)
    _restore_precision(setting)
    return result


@kernel
def decimals(mantissas: IntVector, exponents: IntVector, out: FloatVector) -> None:
    """Scale each unsigned mantissa by a power of ten, of which no more than 10 ** 27 is exact."""
    setting = _widen_precision()
    for i in range(len(mantissas)):
        # Each half of the mantissa, and each factor of the power, fits in a double.
        high = float((mantissas[i] >> 32) & 0xFFFFFFFF) * 2.0**32
        mantissa = _long(high) + _long(float(mantissas[i] & 0xFFFFFFFF))
        size = min(abs(exponents[i]), 27)
        power = _long(_POWERS_OF_TEN[size // 2]) * _long(_POWERS_OF_TEN[size - size // 2])
        out[i] = float(mantissa / power if exponents[i] < 0 else mantissa * power)
    _restore_precision(setting)


# Other processors have no such instructions.
if not IS_X86:
    total.module.stays_plain = True
