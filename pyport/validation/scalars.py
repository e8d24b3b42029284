"""Checks of arguments that are a single value."""

import math
import numbers
from collections.abc import Collection
from typing import Any

import numpy as np

from pyport.validation.arrays import as_finite


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float, numbers.Real)) and not isinstance(value, bool)


def as_integer(name: str, value: Any, low: int, high: float = math.inf, of: str = "") -> int:
    """Return `value` as an int from `low` to `high`. `of` says where `high` comes from."""
    if _is_number(value) and low <= value <= high and value != math.inf and value == int(value):
        return int(value)
    bound = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
    if of:
        bound += f" ({of})"
    shown = value if _is_number(value) else repr(value)
    raise ValueError(f"{name} must be a whole number {bound}, not {shown}.")


def as_count(name: str, value: Any, low: int = 0, high: float = math.inf, of: str = "") -> int:
    """Do as `as_integer`, but drop a fraction, as R does for a size such as `0.7 * n`."""
    if _is_number(value) and low <= value < high + 1:
        return int(value)
    return as_integer(name, value, low, high, of)


def as_number(name: str, value: Any) -> float:
    """Return `value` as one finite double."""
    if isinstance(value, (float, int)) and math.isfinite(value):
        return float(value)
    array = as_finite(name, value)
    if array.size != 1:
        raise ValueError(f"{name} must be one number, not {array.size}.")
    return float(array.item())


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in tuple(choices):
        *others, last = map(repr, choices)
        listed = f"{', '.join(others)} or {last}" if others else last
        raise ValueError(f"{name} must be {listed}, not {value!r}.")


def check_function(name: str, value: Any) -> None:
    if not callable(value):
        raise TypeError(f"{name} must be a function, not {value!r}.")


def match_choice(name: str, value: Any, choices: Collection[str]) -> str:
    """Return the one choice that is `value` or starts with it, as R's `match.arg` does."""
    if isinstance(value, str):
        if value in choices:
            return str(value)
        matches = [choice for choice in choices if choice.startswith(value)]
        if len(matches) == 1:
            return matches[0]
    check_choice(name, value, choices)
    return str(value)


def as_flag(name: str, value: Any) -> bool:
    """Return `value` as a bool. Any text would pass for True, "FALSE" included."""
    if value is True or value is False:
        return value
    if isinstance(value, (np.bool_, numbers.Real)) and value in (0, 1):
        return bool(value)
    raise ValueError(f"{name} must be True or False, not {value!r}.")
