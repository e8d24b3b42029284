"""R's conversions between text and numbers or logicals, for files and formulas alike."""

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport.semantics.cells import Cells
from pyport.semantics.decimals import ASCII_SPACES, FIRST_INEXACT, Kind, Numbers, parse_decimals
from pyport.semantics.long_double.arrays import as_long_double
from pyport.semantics.missing import NA
from pyport.semantics.numbers import number_as_text
from pyport.semantics.types import Bools, Floats

# What may follow a number, or fill a missing one. Spaces that forbid a line break do not count.
SPACES = (
    ASCII_SPACES
    + "\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u2028\u2029\u205f\u3000"
)
_WORDS = {"nan": math.nan, "inf": math.inf, "infinity": math.inf}
LOGICAL_WORDS = {"T": True, "TRUE": True, "F": False, "FALSE": False}
# These count where a logical is asked for, but not where R guesses a type.
ALL_LOGICAL_WORDS = LOGICAL_WORDS | {"true": True, "True": True, "false": False, "False": False}


def as_text(label: Any) -> str:
    """Write one label as R's `as.character` does."""
    if type(label) is str:
        return label
    if isinstance(label, (bool, np.bool_)):
        return str(label).upper()
    if isinstance(label, (np.float16, np.float32)):
        # R would have read the digits that were stored, not the error of storing them.
        label = float(str(label))
    if isinstance(label, (float, np.floating)):
        return number_as_text(float(label))
    if isinstance(label, pd.Interval):
        opening = "[" if label.closed_left else "("
        closing = "]" if label.closed_right else ")"
        return f"{opening}{as_text(label.left)},{as_text(label.right)}{closing}"
    if isinstance(label, np.datetime64):
        label = pd.Timestamp(label)
    if isinstance(label, pd.Timestamp):
        return str(label).removesuffix(" 00:00:00")
    return str(label)


def parse_numbers(texts: Iterable[str], dec: str = ".") -> Floats:
    """Do as R's `as.numeric`, which gives NA for text that is no number."""
    pattern = _cell_pattern(dec)
    cells = Cells.of(text if pattern.fullmatch(text) else "" for text in texts)
    numbers = parse_decimals(cells, dec)
    complete_numbers(cells, numbers, dec)
    return np.where(numbers.kinds == Kind.MISSING.value, NA, numbers.values)


def complete_numbers(cells: Cells, numbers: Numbers, dec: str) -> int | None:
    """Fill in the rare numbers that `parse_decimals` left as OTHER.

    Return the position of the first cell that is no number at all, if there is one.
    """
    rare = np.flatnonzero(numbers.kinds == Kind.OTHER.value)
    if not len(rare):
        return None
    pattern = _cell_pattern(dec)
    # In a column of text the first cell settles it.
    if not pattern.fullmatch(cells.text(rare[0])):
        return int(rare[0])
    codes, texts = cells[rare].coded()
    for code, text in enumerate(texts):
        if not pattern.fullmatch(text):
            return int(rare[np.argmax(codes == code)])

    # Some are decimals but for an unusual space after them, which makes them no integers.
    texts = [text.strip(SPACES).lower() for text in texts]
    values, kinds = parse_decimals(Cells.of(texts), dec)
    kinds[kinds == Kind.INTEGER] = Kind.DOUBLE
    for other in np.flatnonzero(kinds == Kind.OTHER):
        values[other], kinds[other] = _parse_rare(texts[other], dec)
    numbers.values[rare] = values[codes]
    numbers.kinds[rare] = kinds[codes]
    return None


def _parse_rare(text: str, dec: str) -> tuple[float, Kind]:
    """Read a word such as `inf`, or a hexadecimal, in lower case."""
    sign = -1 if text.startswith("-") else 1
    body = text.lstrip("+-")
    if body in _WORDS:
        return sign * _WORDS[body], Kind.DOUBLE
    value, kind = _parse_hexadecimal(body.removeprefix("0x"), dec)
    return sign * value, kind


def _cell_pattern(dec: str) -> re.Pattern[str]:
    """Match a number or nothing, with any spaces around it."""
    return re.compile(f"(?:[{ASCII_SPACES}]*+{_number_pattern(dec)})?[{SPACES}]*")


def _number_pattern(dec: str) -> str:
    point = re.escape(dec)
    decimal = rf"(?:\d++(?:{point}\d*+)?|{point}\d++)(?:e[+-]?\d++)?"
    hexadecimal = rf"0x(?=.)[\da-f{point}]*+(?:p[+-]?\d++)?"
    # The group is atomic, since R never gives back what it has read of a number.
    return rf"(?ai:[+-]?(?>nan|infinity|inf|{hexadecimal}|{decimal}))"


def _parse_hexadecimal(body: str, dec: str) -> tuple[float, Kind]:
    """Read what follows `0x`, in lower case."""
    digits, _, exponent_text = body.partition("p")
    # A float takes an exponent of any length.
    exponent = float(exponent_text or 0)
    fraction_bits = 4 * len(digits.rpartition(dec)[2]) if dec in digits else 0
    value = as_long_double(0.0)
    with np.errstate(all="ignore"):
        for digit in digits.replace(dec, ""):
            value = value * 16 + int(digit, 16)
        kind = Kind.INEXACT if float(value) >= FIRST_INEXACT else Kind.DOUBLE
        if not value:
            return 0.0, kind
        if exponent - fraction_bits < -122:
            value /= _power_of_two(fraction_bits)
        else:
            exponent -= fraction_bits
        if exponent < 0:
            return float(value / _power_of_two(-exponent)), kind
        return float(value * _power_of_two(exponent)), kind


def _power_of_two(exponent: float) -> float:
    """R squares in doubles here, so the power overflows where a double does."""
    return 2.0**exponent if exponent < 1024 else math.inf


def is_complex(text: str, dec: str) -> bool:
    return bool(_split_complex(text, dec))


def parse_complex(cells: Cells, is_missing: Bools, dec: str) -> NDArray[np.complex128] | int:
    """Return the complex numbers in the cells, or the position of the first that holds none."""
    values = np.full(len(cells), complex(NA, NA))
    present = []
    parts: list[str] = []
    for position, text in enumerate(cells.texts()):
        if is_missing[position] or not text.strip(SPACES):
            continue
        pair = _split_complex(text, dec)
        if pair is None:
            return position
        present.append(position)
        parts += pair
    values[present] = parse_numbers(parts, dec).view(np.complex128)
    return values


def _split_complex(text: str, dec: str) -> tuple[str, str] | None:
    number = f"[{ASCII_SPACES}]*+{_number_pattern(dec)}"
    found = re.fullmatch(f"({number})(?:(i)|({number})i)?", text.rstrip(SPACES))
    if found is None:
        return None
    first, is_imaginary, second = found.groups()
    if is_imaginary:
        return "0", first
    return first, second or "0"
