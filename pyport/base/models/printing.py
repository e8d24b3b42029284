"""Lays out a model's numbers as R prints them, so that the two can be read side by side."""

import math
import sys
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from pyport.base.models.design import Recipe
from pyport.base.models.families import Family
from pyport.semantics.missing import NA, is_na
from pyport.semantics.numbers import number_as_text
from pyport.semantics.types import Floats

_WIDTH = 80
_DIGITS = 4
_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}
_LEGEND = "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"


def _needs(number: float, digits: int) -> tuple[int, int]:
    """Return the decimals that show `digits` digits: of a mantissa, and in fixed notation."""
    mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
    decimals = len(mantissa.partition(".")[2].rstrip("0"))
    return decimals, max(decimals - int(exponent), 0)


def _written(number: float, specification: str) -> str:
    if math.isfinite(number):
        return format(number + 0.0, specification)  # Adding 0 drops the sign of -0.
    return "NA" if is_na(np.array(number)) else number_as_text(number)


def fixed(numbers: Sequence[float], digits: int) -> list[str]:
    """Write numbers with as many decimals as any of them needs to show `digits` digits."""
    decimals = max((_needs(x, digits)[1] for x in numbers if math.isfinite(x)), default=0)
    return [_written(number, f".{decimals}f") for number in numbers]


def together(numbers: Iterable[float], digits: int) -> list[str]:
    """Do as R's `format`: one notation for all, whichever is narrower, and one width."""
    listed = [float(number) for number in numbers]
    decimals = max((_needs(x, digits)[0] for x in listed if math.isfinite(x)), default=0)
    scientific = [_written(number, f".{decimals}e") for number in listed]
    texts = min(fixed(listed, digits), scientific, key=_widest)
    width = _widest(texts)
    return [text.rjust(width) for text in texts]


def _widest(texts: Iterable[str]) -> int:
    return max(map(len, texts), default=0)


def rounded(number: float, digits: int) -> str:
    """Do as R's `format(signif(number, digits))`."""
    if math.isfinite(number):
        number = float(f"{number:.{digits}g}")
    return together([number], digits)[0]


def zapped(numbers: Floats, digits: int) -> Floats:
    """Do as R's `zapsmall`: round to `digits` digits of the largest."""
    largest = np.abs(numbers).max()
    if not 0 < largest < math.inf:
        return numbers
    return numbers.round(max(math.floor(digits - math.log10(largest) + 0.5), 0))


def p_values(p: Floats, digits: int) -> list[str]:
    """Do as R's `format.pval`, which shows only a bound for those below the machine's precision."""
    texts = np.full(len(p), "NaN", object)
    is_tiny = p < sys.float_info.epsilon
    is_small = (p < 1e-4) & ~is_tiny
    is_large = p >= 1e-4
    texts[is_small] = together(p[is_small], digits)
    texts[is_large] = together(p[is_large], digits)
    bound = "< 2.2e-16" if digits > 3 else "<2e-16"
    if _widest(texts[is_small | is_large]) > len(bound):
        bound = "< 2e-16"
    texts[is_tiny] = bound
    return list(texts)


def named_row(names: Sequence[str], texts: Sequence[str], gap: int) -> str:
    """Set each text under its name, in columns of one width."""
    width = _widest([*names, *texts])
    count = max(_WIDTH // (width + gap), 1)
    lines = []
    for start in range(0, len(names), count):
        for cells in (names, texts):
            lines.append((" " * gap).join(x.rjust(width) for x in cells[start : start + count]))
    return "\n".join(lines)


def call(function: str, recipe: Recipe, family: Family | None = None) -> str:
    arguments = [f"formula = {' '.join(recipe.formula.split())}"]
    if family is not None:
        arguments.append(f"family = {family}")
    for name in ("subset", "weights", "offset"):
        given = getattr(recipe, name)
        if given is not None:
            arguments.append(f"{name} = {given if isinstance(given, str) else '...'}")
    return f"{function}({', '.join(arguments)})"


def omissions(count: int) -> list[str]:
    if not count:
        return []
    noun = "observation" if count == 1 else "observations"
    return [f"  ({count} {noun} deleted due to missingness)"]


def coefficients(estimates: "pd.Series[float]") -> str:
    if estimates.empty:
        return "No coefficients"
    row = named_row(list(estimates.index), together(estimates, _DIGITS), gap=2)
    return f"Coefficients:\n{row}"


def coefficient_table(table: pd.DataFrame, aliased: "pd.Series[bool]") -> str:
    """Lay out a summary's table, with a row of NA for each aliased coefficient."""
    if aliased.empty:
        return "No Coefficients"
    title = "Coefficients:"
    if aliased.any():
        title += f" ({aliased.sum()} not defined because of singularities)"
    cells = np.full((len(aliased), 4), NA)
    cells[~aliased.to_numpy()] = table.to_numpy()
    estimates, errors = _estimates_and_errors(cells[:, :2])
    statistics = together(cells[:, 2].round(_DIGITS - 1), _DIGITS)
    p = cells[:, 3]
    chances = np.where(aliased, "NA", p_values(p, _DIGITS - 1)).tolist()
    columns = [_aligned(["", *aliased.index], "<")]
    for heading, texts in zip(table, (estimates, errors, statistics, chances), strict=True):
        columns.append(_aligned([str(heading), *texts], ">"))
    columns.append(["", *map(_stars, p)])
    lines = [title, *(" ".join(row).rstrip() for row in zip(*columns, strict=True))]
    if any(columns[-1]):
        lines += ["---", _LEGEND]
    return "\n".join(lines)


def _estimates_and_errors(cells: Floats) -> tuple[list[str], list[str]]:
    """The two columns share their decimals, which are enough for the smallest of them."""
    numbers = cells.ravel("F")
    sizes = np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
    leading = 1 + math.floor(math.log10(sizes.min())) if len(sizes) else 1
    decimals = max(_DIGITS - leading, 1)
    shown = [round(x, decimals) if math.isfinite(x) else x for x in numbers.tolist()]
    texts = together(shown, _DIGITS)
    return texts[: len(cells)], texts[len(cells) :]


def _aligned(texts: list[str], side: str) -> list[str]:
    width = _widest(texts)
    return [f"{text:{side}{width}}" for text in texts]


def _stars(p: float) -> str:
    return next((stars for limit, stars in _STARS.items() if p <= limit), "")
