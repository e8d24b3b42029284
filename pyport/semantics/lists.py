"""How R's `print` lays out lists, less the spaces that end its lines."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.semantics.missing import NA
from pyport.semantics.printing import (
    format_matrix,
    format_named_vector,
    format_r_matrix,
    format_vector,
)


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
        return format_r_matrix(pd.DataFrame(part))
    if isinstance(part, str):
        return f'[1] "{part}"'
    if isinstance(part, int):
        return f"[1] {str(part).upper()}"
    return format_vector(np.atleast_1d(part))
