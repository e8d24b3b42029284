"""How R writes numbers."""

import math
import sys
from collections.abc import Iterable, Sequence

import numpy as np

from pyport.semantics.missing import is_na
from pyport.semantics.types import Floats

_DIGITS_OF_A_DOUBLE = 17


def widest(texts: Iterable[str]) -> int:
    return max(map(len, texts), default=0)


def _write(number: float, specification: str) -> str:
    if math.isfinite(number):
        return format(number + 0.0, specification)  # Adding 0 drops the sign of -0.
    if math.isinf(number):
        return "Inf" if number > 0 else "-Inf"
    return "NA" if is_na(np.array(number)) else "NaN"


def format_numbers(x: Iterable[float], digits: int = 7, *, scientific: bool = True) -> list[str]:
    """Do as R's `format`: one width and one notation for all, which is the narrower if allowed."""
    numbers = [float(number) for number in x]
    decimals = mantissa_decimals = 0
    for number in filter(math.isfinite, numbers):
        mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
        needed = len(mantissa.partition(".")[2].rstrip("0"))
        mantissa_decimals = max(mantissa_decimals, needed)
        decimals = max(decimals, needed - int(exponent))
    texts = [_write(number, f".{decimals}f") for number in numbers]
    if scientific:
        texts = min(texts, [_write(n, f".{mantissa_decimals}e") for n in numbers], key=widest)
    width = widest(texts)
    return [text.rjust(width) for text in texts]


def number_as_text(value: float, digits: int = 15) -> str:
    """Write a double as R's `as.character` does."""
    return "NaN" if math.isnan(value) else format_numbers([value], digits)[0]


def signif(x: Floats, digits: float) -> Floats:
    """Do as R's `signif`, which scales before it rounds, so that 2.675 is a tie as on paper."""
    if digits > _DIGITS_OF_A_DOUBLE:
        return x
    with np.errstate(all="ignore"):
        places = digits - 1 - np.floor(np.log10(np.abs(x)))
        scale = 10 ** np.abs(places)
        rounded = np.where(places > 0, np.rint(x * scale) / scale, np.rint(x / scale) * scale)
    return np.where(np.isfinite(rounded), rounded, x)


def format_signif(number: float, digits: int) -> str:
    """Do as R's `format(signif(number, digits))`."""
    return format_numbers(signif(np.array([number], float), digits), digits)[0]


def zapsmall(x: Floats, digits: int = 7) -> Floats:
    """Round to `digits` digits of the largest."""
    largest = np.abs(x[~np.isnan(x)]).max(initial=0)
    if not 0 < largest < math.inf:
        return x
    return x.round(max(math.floor(digits - math.log10(largest) + 0.5), 0))


def format_pval(p: Sequence[float] | Floats, digits: int = 5) -> list[str]:
    """Do as R's `format.pval`, which shows only a bound for those below the machine's precision."""
    p = np.asarray(p, float)
    texts = np.full(len(p), "NA", object)
    is_tiny = p < sys.float_info.epsilon
    is_large = p >= (1e-4 if digits > 1 else 1e-3)
    for group in (is_large, ~is_large & (p >= sys.float_info.epsilon)):
        texts[group] = format_numbers(p[group], digits)
    # The bound gives up digits, and then its space, so as not to be much wider than the others.
    width = widest(texts[p >= sys.float_info.epsilon])
    bound_digits = max(width - 7 if 0 < width < digits + 4 else digits - 2, 1)
    space = "" if bound_digits == 1 and width <= 6 else " "
    texts[is_tiny] = f"<{space}{number_as_text(sys.float_info.epsilon, bound_digits)}"
    return list(texts)
