"""Functions of one number that behave as C's do, in plain Python as in machine code."""

import math

import numpy as np

_LARGEST_EXPONENT = 709.782712893384


def exp(x: float) -> float:
    """Give infinity where `math.exp` would raise an error."""
    return math.inf if x > _LARGEST_EXPONENT else math.exp(x)


def log(x: float) -> float:
    """Give minus infinity for 0, where `math.log` would raise an error."""
    return -math.inf if x == 0 else math.log(x)


def polynomial(x: float, coefficients: tuple[float, ...]) -> float:
    """Evaluate by Horner's rule, from the highest power down."""
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


def divide(numerator: float, denominator: float) -> float:
    """Give infinity or NaN where Python's own numbers would raise an error."""
    return np.float64(numerator) / denominator


def power(base: float, exponent: float) -> float:
    """Give infinity where `math.pow` would raise an error."""
    return np.float64(base) ** np.float64(exponent)


def floor(x: float) -> float:
    """Keep the result a double, which `math.floor` makes an integer."""
    return float(np.floor(x))
