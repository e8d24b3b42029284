"""x86's 80-bit long double in Python's integers, for where NumPy lacks it."""

import math
import struct
from typing import TypeAlias

_PRECISION = 64
# The last bit of the smallest number, and the power of two at which numbers overflow.
_LEAST_EXPONENT = -16445
_OVERFLOW_EXPONENT = 16384
# Widened by this many bits, any quotient or root has some to spare for its rounding.
_GUARD_BITS = 2 * _PRECISION + 4

Operand: TypeAlias = "Float80 | float"


class Float80:
    """The number `significand * 2 ** exponent`. Each operation rounds to nearest, ties to even.

    Zeros, infinities and NaNs have a significand of 0, and `stand_in` is the double that equals
    them. For any other number it is 1 or -1, which is all that matters beside one of those.
    """

    __slots__ = ("exponent", "significand", "stand_in")

    def __init__(self, significand: int, exponent: int, stand_in: float) -> None:
        self.significand = significand
        self.exponent = exponent
        self.stand_in = stand_in

    def __float__(self) -> float:
        if not self.significand:
            return self.stand_in
        try:
            if self.exponent < 0:
                return self.significand / (1 << -self.exponent)
            return float(self.significand << self.exponent)
        except OverflowError:
            return self.stand_in * math.inf

    def __neg__(self) -> "Float80":
        if math.isnan(self.stand_in):
            return self
        return Float80(-self.significand, self.exponent, -self.stand_in)

    def __add__(self, operand: Operand) -> "Float80":
        other = as_float80(operand)
        if self.significand and other.significand:
            gap = self.exponent - other.exponent
            if gap < 0:
                return _rounded(self.significand + (other.significand << -gap), self.exponent)
            return _rounded((self.significand << gap) + other.significand, other.exponent)
        if self.significand and other.stand_in == 0:
            return self
        if other.significand and self.stand_in == 0:
            return other
        return _special(self.stand_in + other.stand_in, self, other)

    def __sub__(self, operand: Operand) -> "Float80":
        return self + -as_float80(operand)

    def __rsub__(self, operand: Operand) -> "Float80":
        return as_float80(operand) - self

    def __mul__(self, operand: Operand) -> "Float80":
        other = as_float80(operand)
        if self.significand and other.significand:
            return _rounded(self.significand * other.significand, self.exponent + other.exponent)
        return _special(self.stand_in * other.stand_in, self, other)

    def __truediv__(self, operand: Operand) -> "Float80":
        other = as_float80(operand)
        if self.significand and other.significand:
            quotient, remainder = divmod(self.significand << _GUARD_BITS, other.significand)
            exponent = self.exponent - other.exponent - _GUARD_BITS
            return _rounded(quotient | (remainder != 0), exponent)
        if other.stand_in == 0:
            return _special(self.stand_in * math.copysign(math.inf, other.stand_in), self, other)
        return _special(self.stand_in / other.stand_in, self, other)

    def sqrt(self) -> "Float80":
        """`np.sqrt` calls this for an object."""
        if self.stand_in < 0:
            return as_float80(math.nan)
        if not self.significand:
            return self
        shift = _GUARD_BITS + self.exponent % 2
        square = self.significand << shift
        root = math.isqrt(square)
        return _rounded(root | (root * root != square), (self.exponent - shift) // 2)

    def __gt__(self, operand: Operand) -> bool:
        return (self - operand).stand_in > 0

    def __bool__(self) -> bool:
        return self.stand_in != 0


def as_float80(value: Operand) -> Float80:
    """Convert a double, which is exact, or an integer, which is so up to 64 bits."""
    if isinstance(value, Float80):
        return value
    if isinstance(value, int):
        return _rounded(value, 0)
    if value == 0 or not math.isfinite(value):
        # The product makes a signalling NaN quiet, as loading it does.
        return Float80(0, 0, float(value) * 1.0)
    numerator, denominator = value.as_integer_ratio()
    return _rounded(numerator, 1 - denominator.bit_length())


def _rounded(significand: int, exponent: int) -> Float80:
    sign = -1.0 if significand < 0 else 1.0
    excess = max(significand.bit_length() - _PRECISION, _LEAST_EXPONENT - exponent)
    if excess > 0:
        is_odd = (significand >> excess) & 1
        significand = (significand + (1 << (excess - 1)) - 1 + is_odd) >> excess
        exponent += excess
    if not significand:
        return Float80(0, 0, sign * 0.0)
    if significand.bit_length() + exponent > _OVERFLOW_EXPONENT:
        return Float80(0, 0, sign * math.inf)
    return Float80(significand, exponent, sign)


def _special(result: float, first: Float80, second: Float80) -> Float80:
    """Of two NaNs, the processor keeps the one with the greater payload. So NA beats NaN."""
    if math.isnan(first.stand_in) and math.isnan(second.stand_in):
        return max(first, second, key=_payload)
    return Float80(0, 0, result)


def _payload(nan: Float80) -> int:
    return int.from_bytes(struct.pack(">d", abs(nan.stand_in)))
