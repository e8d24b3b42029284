"""The results that the faithful and the fast functions share."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from pyport.validation.types import Floats

# A float for a statistic of one value; otherwise of the statistic's shape, and with its labels.
Estimate: TypeAlias = "float | Floats | pd.Series[float] | pd.DataFrame"


@dataclass(frozen=True, eq=False, repr=False)
class CountKResult:
    """The result of `count_k`.

    Attributes
    ----------
    df : DataFrame
        The k nearest rows, with their row labels, and their distance in the column `ED`.
    result : int
        Their vote, 0 or 1.
    """

    df: pd.DataFrame
    result: int

    def __repr__(self) -> str:
        return f"{self.df}\nresult: {self.result}"


@dataclass(frozen=True, eq=False, repr=False)
class BtResult:
    """The result of `bt`.

    Attributes
    ----------
    original, bias, stderr : float, ndarray, Series or DataFrame
        The statistic on the data as given, and its estimated bias and standard error. Each has
        the shape and the labels of the statistic.
    replicates : ndarray of r rows
        The statistic on each resample.
    """

    original: Estimate
    bias: Estimate
    stderr: Estimate
    replicates: Floats

    def __repr__(self) -> str:
        columns = {name: np.ravel(getattr(self, name)) for name in ("original", "bias", "stderr")}
        labels = self.original.index if isinstance(self.original, pd.Series) else None
        table = pd.DataFrame(columns, labels).to_string(
            index=np.size(self.original) > 1, float_format="{:.7g}".format
        )
        return f"Bootstrap of {len(self.replicates)} resamples\n{table}"
