"""How R's `print` lays out lists and named text, less the spaces that end its lines."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.semantics.missing import NA
from pyport.semantics.numbers import widest
from pyport.semantics.printing import format_matrix, format_named_vector, format_vector

_WIDTH = 80


def format_list(parts: Mapping[str, Any]) -> str:
    """Set each part under its name. A part is None, or a vector or a matrix."""
    return "\n".join(f"${name}\n{_format_part(part)}\n" for name, part in parts.items())


def _format_part(part: Any) -> str:
    if part is None:
        return "NULL"
    if isinstance(part, pd.DataFrame):
        return format_matrix(part)
    if isinstance(part, pd.Series):
        return format_named_vector(part.index, part.to_numpy(float, na_value=NA), 7, 1)
    if np.ndim(part) == 2:
        rows = [f"[{i + 1},]" for i in range(part.shape[0])]
        columns = [f"[,{j + 1}]" for j in range(part.shape[1])]
        return format_matrix(pd.DataFrame(part, [x.rjust(widest(rows)) for x in rows], columns))
    if isinstance(part, str):
        return f'[1] "{part}"'
    if isinstance(part, int):
        return f"[1] {str(part).upper()}"
    return format_vector(np.atleast_1d(part))


def format_named_texts(names: Iterable[object], texts: Iterable[str]) -> str:
    """Set each text under its name, without quotes, in columns of one width."""
    rows = [str(name) for name in names], list(texts)
    width = max(map(widest, rows))
    count = max(_WIDTH // (width + 1), 1)
    pieces = (row[i : i + count] for i in range(0, len(rows[0]), count) for row in rows)
    return "\n".join(" ".join(cell.rjust(width) for cell in piece) for piece in pieces)
