"""R's result lists, as objects."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from pyport.base.arguments import Floats


@dataclass(frozen=True, eq=False)
class CountKResult:
    """The k nearest rows, with their labels kept and their distance in `ED`, and their vote."""

    df: pd.DataFrame
    result: int


@dataclass(frozen=True, eq=False)
class BtResult:
    """Floats, or arrays for a statistic of several values; `replicates` has a row a resample."""

    original: Any
    bias: Any
    stderr: Any
    replicates: Floats = field(repr=False)
