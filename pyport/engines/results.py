"""The results that the faithful and the fast functions share."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyport.semantics.printing import format_table
from pyport.semantics.types import Floats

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
        table = bootstrap_table(self.original, self.bias, self.stderr)
        rows = format_table(table, has_labels=np.ndim(self.original) > 0)
        return f"Bootstrap of {len(self.replicates)} resamples\n{rows}"


def bootstrap_table(original: Estimate, bias: Estimate, stderr: Estimate) -> pd.DataFrame:
    """Return a row for each element of a statistic, labelled by its name or its position."""
    columns = {"original": original, "bias": bias, "stderr": stderr}
    flat = {name: np.ravel(values) for name, values in columns.items()}
    return pd.DataFrame(flat, _element_labels(original))


def _element_labels(estimate: Estimate) -> "pd.Index[Any] | None":
    if isinstance(estimate, pd.Series):
        return estimate.index
    if isinstance(estimate, pd.DataFrame):
        return pd.MultiIndex.from_product([axis.to_flat_index() for axis in estimate.axes])
    if np.ndim(estimate) > 1:
        return pd.MultiIndex.from_product([range(size) for size in np.shape(estimate)])
    return None
