"""How the rows and columns of a matrix keep their names."""

from typing import Any, TypeAlias

import pandas as pd

from pyport.semantics.types import Ints
from pyport.validation.frames import framed, has_row_labels, to_pandas

Labels: TypeAlias = "pd.Index[Any] | None"
Clusters: TypeAlias = "Ints | pd.Series[int]"


def row_labels(x: Any) -> Labels:
    x = to_pandas(x)
    labels: Labels = x.index if has_row_labels(x) else None
    return labels


def column_labels(x: Any) -> Labels:
    x = framed(x)
    if not isinstance(x, pd.DataFrame):
        return None
    columns: pd.Index[Any] = x.columns
    return None if columns.equals(pd.RangeIndex(len(columns))) else columns


def labelled_clusters(clusters: Ints, labels: Labels) -> Clusters:
    return clusters if labels is None else pd.Series(clusters, labels)
