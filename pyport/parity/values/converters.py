"""The one table of converters between Python's types and R's classes."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pyport.parity.values.wrappers import Attributed


@dataclass(frozen=True)
class Converter:
    """`python_type` may be a type's full name, so that its library need not be imported."""

    python_type: type | str | None = None
    to_r: Callable[[Any], Any] | None = None
    r_class: str | None = None
    from_r: Callable[[Attributed], Any] | None = None


# A later converter takes the place of an earlier one for the same type or class.
CONVERTERS: list[Converter] = []


def register_converter(
    python_type: type | str | None = None,
    to_r: Callable[[Any], Any] | None = None,
    *,
    r_class: str | None = None,
    from_r: Callable[[Attributed], Any] | None = None,
) -> None:
    """Teach the harness a Python type, an R class, or both.

    Parameters
    ----------
    python_type : type or str, optional
        The type, or its full name, such as "fractions.Fraction". Its subclasses count too.
    to_r : callable, optional
        It turns a value of that type into simpler values that the harness knows, such as a dict
        or an `Attributed`. Arguments go to R that way, and results are compared that way.
    r_class : str, optional
        The R class.
    from_r : callable, optional
        It turns an R value of that class, given as an `Attributed`, into a Python value.

    Examples
    --------
    >>> from fractions import Fraction
    >>> register_converter(Fraction, float)
    >>> assert_parity(r.function("function(x) x / 2"), lambda x: x / 2, Fraction(1, 2))
    """
    if (python_type is None) != (to_r is None) or (r_class is None) != (from_r is None):
        raise TypeError("python_type must come with to_r, and r_class with from_r.")
    CONVERTERS.append(Converter(python_type, to_r, r_class, from_r))
    converter_to_r.cache_clear()


@functools.cache
def converter_to_r(kind: type) -> Callable[[Any], Any] | None:
    for ancestor in kind.__mro__:
        names = ancestor, f"{ancestor.__module__}.{ancestor.__qualname__}"
        for converter in reversed(CONVERTERS):
            if converter.python_type in names:
                return converter.to_r
    return None


def converter_from_r(classes: list[str]) -> Callable[[Attributed], Any] | None:
    for r_class in classes:
        for converter in reversed(CONVERTERS):
            if converter.r_class == r_class:
                return converter.from_r
    return None
