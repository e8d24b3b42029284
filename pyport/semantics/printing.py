"""How R's `print` lays out vectors and tables, less the spaces that end its lines."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from pyport.semantics.missing import is_na
from pyport.semantics.numbers import format_numbers, format_pval, widest
from pyport.semantics.types import Floats

_WIDTH = 80
_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}
_LEGEND = "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"


def format_vector(x: Iterable[float], digits: int = 7) -> str:
    """Write numbers in lines, each of which starts with the position of its first, as `[1]`."""
    cells = format_numbers(x, digits)
    margin = len(f"[{len(cells)}]")
    count = max((_WIDTH - margin) // (widest(cells) + 1), 1)
    starts = range(0, len(cells), count)
    return "\n".join(" ".join([f"[{i + 1}]".rjust(margin), *cells[i : i + count]]) for i in starts)


def format_named_vector(names: Iterable[object], x: Iterable[float], digits: int, gap: int) -> str:
    """Set each number under its name, in columns of one width."""
    return format_named_texts(names, format_numbers(x, digits), gap)


def format_named_texts(names: Iterable[object], texts: Iterable[str], gap: int = 1) -> str:
    """Set each text under its name, without quotes, in columns of one width."""
    rows = [str(name) for name in names], list(texts)
    width = max(map(widest, rows))
    count = max(_WIDTH // (width + gap), 1)
    pieces = (row[i : i + count] for i in range(0, len(rows[0]), count) for row in rows)
    return "\n".join((" " * gap).join(cell.rjust(width) for cell in piece) for piece in pieces)


def format_matrix(table: pd.DataFrame, digits: int = 7, gap: int = 1, wrap: bool = True) -> str:
    """Lay out a matrix or a data frame. Columns that do not fit go in further blocks below."""
    labels = [str(table.index.name or ""), *map(str, table.index)]
    margin = widest(labels)
    blocks: list[list[str]] = []
    for heading, column in table.items():
        cells = [str(heading), *_format_column(column, digits)]
        width = gap + widest(cells)
        if not blocks or (wrap and len(blocks[-1][0]) + width >= _WIDTH):
            blocks.append([label.ljust(margin) for label in labels])
        blocks[-1] = [row + cell.rjust(width) for row, cell in zip(blocks[-1], cells, strict=True)]
    return "\n".join(row.rstrip() for block in blocks for row in block)


def format_r_matrix(table: pd.DataFrame) -> str:
    """Lay out a matrix, with R's `[1,]` and `[,1]` for labels that only count from 0."""
    rows, columns = table.shape
    if table.index.equals(pd.RangeIndex(rows)):
        margin = len(f"[{rows},]")
        table = table.set_axis([f"[{row + 1},]".rjust(margin) for row in range(rows)])
    if table.columns.equals(pd.RangeIndex(columns)):
        table = table.set_axis([f"[,{column + 1}]" for column in range(columns)], axis=1)
    return format_matrix(table.rename_axis(index=None))


def _format_column(column: pd.Series, digits: int) -> list[str]:
    if column.dtype.kind == "f":
        return format_numbers(column.to_numpy(float), digits)
    if column.dtype.kind in "biu":
        return ["NA" if pd.isna(cell) else str(cell).upper() for cell in column]
    return ["<NA>" if pd.isna(cell) else str(cell) for cell in column]


def format_coefmat(table: pd.DataFrame, digits: int = 5, wrap: bool = True) -> str:
    """Do as R's `printCoefmat`, for estimates, standard errors, statistics and p-values."""
    estimates, errors, statistics, p = table.to_numpy(float).T
    # The first two columns share their decimals, which are enough for the smallest of them.
    both = np.append(estimates, errors)
    sizes = np.abs(both[np.isfinite(both) & (both != 0)])
    leading = 1 + math.floor(math.log10(sizes.min())) if len(sizes) else 1
    shared = format_numbers((round(x, max(digits - leading, 1)) for x in both.tolist()), digits)
    test_digits = min(max(digits - 1, 1), 5)
    tests = format_numbers(statistics.round(test_digits), digits)
    p_values = np.where(np.isnan(p) & ~is_na(p), "NaN", format_pval(p, test_digits))
    cells = np.column_stack([shared[: len(p)], shared[len(p) :], tests, p_values])
    texts = pd.DataFrame(cells, list(table.index), table.columns)
    return format_starred(texts, p, wrap)


def format_starred(texts: pd.DataFrame, p: Floats, wrap: bool = True) -> str:
    """Lay out a table, with R's stars and their legend if any of its p-values earns one."""
    if not (p < max(_STARS)).any():
        return format_matrix(texts, wrap=wrap)
    stars = [next((_STARS[limit] for limit in _STARS if x <= limit), "") for x in p]
    starred = texts.copy()
    starred[""] = [each.ljust(widest(stars)) for each in stars]
    return f"{format_matrix(starred, wrap=wrap)}\n---\n{_LEGEND}"


def format_table(table: pd.DataFrame, has_labels: bool = True) -> str:
    """Write a table of pyport's own with R's seven digits, and without its middle rows if long."""
    return table.to_string(index=has_labels, float_format="{:.7g}".format, max_rows=60)
