"""The check that each port starts with. It also refuses what the published R gets wrong."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.base import without
from pyport.engines.resampling.statistic import Statistic
from pyport.semantics.types import Floats, Ints, StatisticFunction
from pyport.validation.confusion import as_confusion
from pyport.validation.folds import FoldedRegression, as_folded_regression, check_full_rank
from pyport.validation.plane import as_plane_fold, as_plane_query
from pyport.validation.points import as_classification
from pyport.validation.resampled import as_resampled
from pyport.validation.scalars import as_integer


def check_count_k(df: Any, p: Any, q: Any, k: int) -> tuple[pd.DataFrame, float, float, int]:
    query = as_plane_query(df, p, q, k)
    p, q = query.point.tolist()
    return query.plane.frame, p, q, query.k


def check_k_fold(df: Any, k: int, index: Any) -> tuple[pd.DataFrame, int, Ints]:
    fold = as_plane_fold(df, k, index)
    return fold.plane.frame, fold.k, fold.rows


def check_two_by_two(tab: Any) -> Floats:
    counts, was_aligned = as_confusion(tab)
    if was_aligned or len(counts) != 2:
        raise ValueError(
            f"tab must be 2 x 2 with the same labels in the same order on both sides, as "
            f"Calc_Kappa assumes; pyport.calc_kappa takes this table of shape {np.shape(tab)}."
        )
    return counts


def check_knn_1(x: Any, y: Any, z: Any, k: int) -> tuple[Floats, Any, Floats, int]:
    problem = as_classification(x, y, z, k, is_point=True)
    return problem.x, problem.y, problem.z[0], problem.k


def check_equal_folds(X: Any, y: Any, k: int) -> FoldedRegression:
    problem = as_folded_regression(X, y, k)
    size, left_over = divmod(len(problem.X), problem.k)
    if left_over:
        raise ValueError(
            f"k must divide the {len(problem.X)} rows of X, which {problem.k} does not; "
            f"pyport.cv_linear and pyport.cv_fast take any k."
        )
    basis, triangle = np.linalg.qr(problem.X)
    check_full_rank(triangle, 0)
    # A fold can take a dimension away only if its leverages add up to 1.
    leverages = np.square(basis).reshape(problem.k, -1).sum(axis=1)
    for fold in np.flatnonzero(leverages > 0.999).tolist():
        check_full_rank(without(problem.X, range(fold * size, (fold + 1) * size)), fold)
    return problem


def check_bt(df: Any, f: StatisticFunction, r: int) -> tuple[Any, StatisticFunction, int]:
    """Wrap `f` so that it works on a copy, picks rows by position and returns one number."""
    df = as_resampled("df", df)
    statistic = Statistic("f", f, df)
    has_begun = False

    def as_in_r(df: Any, index: Ints) -> float:
        nonlocal has_begun
        values = np.asarray(statistic.on_resample(index) if has_begun else statistic.original())
        has_begun = True
        if values.size != 1:
            raise ValueError(
                f"f must return one number, not {values.size}; pyport.bt takes any count."
            )
        return float(values.item())

    return df, as_in_r, as_integer("r", r, 1)
