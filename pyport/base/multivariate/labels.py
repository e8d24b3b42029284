"""How the rows and columns of a matrix keep their names, and print without them."""

from typing import Any, TypeAlias

import pandas as pd

from pyport.semantics.printing import format_matrix
from pyport.semantics.types import Ints
from pyport.validation.frames import has_row_labels, to_pandas

Labels: TypeAlias = "pd.Index[Any] | None"
Clusters: TypeAlias = "Ints | pd.Series[int]"


def row_labels(x: Any) -> Labels:
    x = to_pandas(x)
    labels: Labels = x.index if has_row_labels(x) else None
    return labels


def column_labels(x: Any) -> Labels:
    x = to_pandas(x)
    if isinstance(x, dict):
        x = pd.DataFrame(columns=list(x))
    if not isinstance(x, pd.DataFrame):
        return None
    columns: pd.Index[Any] = x.columns
    return columns if _are_names(columns) else None


def _are_names(labels: "pd.Index[Any]") -> bool:
    return not labels.equals(pd.RangeIndex(len(labels)))


def labelled_clusters(clusters: Ints, labels: Labels) -> Clusters:
    return clusters if labels is None else pd.Series(clusters, labels)


def format_r_matrix(table: pd.DataFrame, digits: int = 7) -> str:
    """Lay out a matrix, with R's `[1,]` and `[,1]` where it has no names."""
    rows = list(table.index)
    columns = list(table.columns)
    if not _are_names(table.index):
        rows = [f"[{row + 1},]".rjust(len(f"[{len(table)},]")) for row in rows]
    if not _are_names(table.columns):
        columns = [f"[,{column + 1}]" for column in range(len(columns))]
    return format_matrix(pd.DataFrame(table.to_numpy(), rows, columns), digits)
