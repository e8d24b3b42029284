"""The Kruskal-Wallis test."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from pyport.base import summaries
from pyport.base.inference.result import HTest
from pyport.base.inference.samples import (
    as_sample,
    drop_na,
    formula_frame,
    formula_groups,
    is_formula,
    name_of,
    split,
)
from pyport.base.models.design import Table
from pyport.base.models.frame import Column
from pyport.base.ordering import rank
from pyport.semantics.factors import codes_and_levels
from pyport.semantics.types import Data, Floats
from pyport.validation.frames import to_pandas


def kruskal_test(
    x: Data | Sequence[Data] | Table | str,
    g: Data | Table | None = None,
    *,
    data: Table | None = None,
    subset: Column = None,
) -> HTest:
    """Test by ranks whether groups differ in location, as R's `kruskal.test` does.

    Parameters
    ----------
    x, g : array_like
        The values and their groups, from which incomplete rows are dropped. Or else the formula
        `"y ~ g"` and its data. Without `g`, `x` is a list, a dict or a data frame of samples.
    data, subset : optional
        The data of a formula, and the rows to use, as for `lm`.

    Returns
    -------
    HTest

    Examples
    --------
    >>> from pyport import base
    >>> round(base.kruskal_test([[1, 2, 4], [3, 9, 20]]).p_value, 4)
    0.1266
    """
    data_name = name_of(x=x, g=g)
    if is_formula(x, data, subset):
        frame = formula_frame(str(x), g, data, subset)
        groups = list(formula_groups(frame).values())
        data_name = " by ".join(frame.variables)
    elif g is None:
        groups = _listed_groups(to_pandas(x))
    else:
        complete = map(drop_na, split(as_sample("x", x), g).values())
        groups = [group for group in complete if len(group)]
    if len(groups) < 2:
        raise ValueError(f"The values must be in at least 2 groups, not {len(groups)}.")
    statistic = _statistic(groups)
    return HTest.of(
        statistic={"Kruskal-Wallis chi-squared": statistic},
        parameter={"df": len(groups) - 1},
        p_value=special.chdtrc(len(groups) - 1, np.maximum(statistic, 0)),
        method="Kruskal-Wallis rank sum test",
        data_name=data_name,
    )


def _listed_groups(x: Any) -> list[Floats]:
    if isinstance(x, (list, tuple)) and any(np.ndim(each) for each in x):
        x = dict(enumerate(x))
    if not isinstance(x, (Mapping, pd.DataFrame)):
        raise ValueError("g must be given, unless x is a list, a dict or a data frame of samples.")
    groups = []
    for label, sample in x.items():
        group = drop_na(as_sample(f"group {label!r} of x", sample))
        if not len(group):
            raise ValueError(f"Every group of x must have a value, but {label!r} has none.")
        groups.append(group)
    return groups


def _statistic(groups: list[Floats]) -> float:
    pooled = np.concatenate(groups)
    n = float(len(pooled))
    sizes = np.array([len(group) for group in groups])
    rank_sums = np.add.reduceat(rank(pooled), np.cumsum(sizes) - sizes)
    # This form rounds as R's does, which shows in the p-value when the statistic is near 0.
    untied = 12 * summaries.sum(rank_sums**2 / sizes) / (n * (n + 1)) - 3 * (n + 1)
    ties = _tie_sizes(pooled)
    with np.errstate(all="ignore"):
        return float(untied / (1 - np.sum(ties**3 - ties) / (n**3 - n)))


def _tie_sizes(x: Floats) -> Floats:
    """R counts ties with `table`, which merges numbers that share 15 digits."""
    ordered = np.sort(x)
    # Only a value with a close neighbour can be tied.
    with np.errstate(over="ignore"):
        is_close = np.isclose(ordered[1:], ordered[:-1], rtol=1e-13, atol=0)
    candidates = ordered[np.append(is_close, False) | np.append(False, is_close)]
    return np.bincount(codes_and_levels(candidates).codes).astype(float)
