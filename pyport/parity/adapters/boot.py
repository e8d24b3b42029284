"""A bootstrap and its intervals, from the package boot."""

import numpy as np

from pyport.parity.adapters.adapter import (
    Adapter,
    Parts,
    doubles,
    has,
    matrix,
    numbers,
    pick,
    result_parts,
)
from pyport.parity.values.rvalue import RValue, fields

# pyport names the intervals as the argument `type` does.
_TYPES = {"normal": "norm", "basic": "basic", "student": "stud", "percent": "perc", "bca": "bca"}


def _statistics(r: RValue) -> Parts:
    own = fields(r)
    original = numbers(own["t0"]).ravel("F")
    replicates = numbers(own["t"])
    bias = np.nanmean(replicates, axis=0) - original
    cells = np.column_stack([original, bias, np.nanstd(replicates, axis=0, ddof=1)])
    return {"statistics": matrix(cells, columns=["original", "bias", "std. error"])}


def _intervals(r: RValue) -> Parts:
    """Each of R's matrices has a row for each level, and the ends in its last two columns."""
    ends = {name: numbers(table)[:, -2:] for name, table in pick(*_TYPES)(r).items()}
    return {name: matrix(x) if len(x) > 1 else doubles(x) for name, x in ends.items()}


def _python_intervals(r: RValue, python: RValue) -> Parts | None:
    parts = result_parts(r, python)
    if parts is None:
        return None
    return parts | {name: parts[short] for name, short in _TYPES.items() if short in parts}


BOOT = Adapter(
    classes=("boot",),
    printed=_statistics,
    further=pick("t0", "t", "R", "sim"),
    accepts=has("t0", "t"),
    sources={"statistics": ("t0", "t")},
    essential=("t",),
)
BOOT_CI = Adapter(
    classes=("bootci",),
    printed=_intervals,
    further=pick("R", "t0"),
    essential=tuple(_TYPES),
    python_parts=_python_intervals,
)
