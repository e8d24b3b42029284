"""`caret::upSample` and `caret::downSample`."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, overload

import numpy as np
import pandas as pd

from pyport.base.factors import factor
from pyport.base.random.rng import RNG, resolve_rng
from pyport.cran.caret_package.strata import Strata
from pyport.semantics.factors import is_factor
from pyport.semantics.types import Data, Factor, Ints
from pyport.validation.arrays import as_vector, check_length
from pyport.validation.frames import as_frame, to_pandas


class Balanced(NamedTuple):
    """The result of `up_sample` or `down_sample` with `list`.

    Attributes
    ----------
    x : DataFrame
        The predictors.
    y : Categorical
        Their classes.
    """

    x: pd.DataFrame
    y: Factor


@overload
def up_sample(
    x: Data, y: Data, list: Literal[False] = ..., yname: str = ..., *, rng: RNG | None = ...
) -> pd.DataFrame: ...
@overload
def up_sample(
    x: Data, y: Data, list: Literal[True], yname: str = ..., *, rng: RNG | None = ...
) -> Balanced: ...
def up_sample(
    x: Data, y: Data, list: bool = False, yname: str = "Class", *, rng: RNG | None = None
) -> pd.DataFrame | Balanced:
    """Repeat random rows until each class is as large as the largest, as `caret::upSample` does.

    Parameters
    ----------
    x : DataFrame or array_like of shape (n, p)
        The predictors.
    y : array_like of shape (n,)
        Their classes.
    list : bool, default False
        Whether to return the predictors and the classes apart.
    yname : str, default "Class"
        The name of the column that gets the classes.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    DataFrame or Balanced
        The rows, class by class and numbered afresh, with the classes in a last column or apart.

    Notes
    -----
    Unlike R's, it takes classes that are not a factor, and a column of `x` may be named y.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.up_sample({"size": [1, 2, 3, 4, 5]}, list("babab"))
       size Class
    0     2     a
    1     4     a
    2     2     a
    3     1     b
    4     3     b
    5     5     b
    """
    data = _as_data(x, y)
    strata = Strata(data.y)
    largest = int(strata.sizes.max())
    rng = resolve_rng(rng)
    chosen = []
    for rows in strata.in_level_order():
        extra = rng.positions(len(rows), max(largest - len(rows), 0))
        chosen += [rows, rows[extra]]
    return _take(data, np.concatenate(chosen), list, yname)


@overload
def down_sample(
    x: Data, y: Data, list: Literal[False] = ..., yname: str = ..., *, rng: RNG | None = ...
) -> pd.DataFrame: ...
@overload
def down_sample(
    x: Data, y: Data, list: Literal[True], yname: str = ..., *, rng: RNG | None = ...
) -> Balanced: ...
def down_sample(
    x: Data, y: Data, list: bool = False, yname: str = "Class", *, rng: RNG | None = None
) -> pd.DataFrame | Balanced:
    """Keep as many random rows of each class as the smallest has, as `caret::downSample` does.

    Parameters
    ----------
    x, y, list, yname, rng
        As for `up_sample`.

    Returns
    -------
    DataFrame or Balanced
        As for `up_sample`.

    Notes
    -----
    It departs from R as `up_sample` does. It also passes over an unused level, for which R keeps
    no rows at all.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.down_sample({"size": [1, 2, 3, 4, 5]}, list("babab"))
       size Class
    0     2     a
    1     4     a
    2     5     b
    3     1     b
    """
    data = _as_data(x, y)
    strata = Strata(data.y)
    smallest = int(strata.sizes[strata.sizes > 0].min())
    if 0 < len(strata.missing) < smallest:
        raise ValueError(f"y must have no missing labels, but row {strata.missing[0]} is missing.")
    rng = resolve_rng(rng)
    chosen = [
        rows[rng.positions(len(rows), smallest, replace=False)] for rows in strata.in_level_order()
    ]
    return _take(data, np.concatenate(chosen), list, yname)


def _as_data(x: Data, y: Data) -> Balanced:
    predictors = to_pandas(x)
    if isinstance(predictors, (pd.DataFrame, Mapping)):
        frame = as_frame("x", predictors)
    elif np.ndim(predictors) == 2:
        frame = pd.DataFrame(predictors).rename(columns=lambda place: f"V{place + 1}")
    else:
        frame = pd.DataFrame({"x": as_vector("x", predictors)})
    labels = as_vector("y", y)
    check_length("y", labels, len(frame), "x")
    if pd.isna(labels).all():
        raise ValueError("y must have at least 1 label that is not missing, not 0.")
    return Balanced(frame, labels if is_factor(labels) else factor(labels))


def _take(data: Balanced, rows: Ints, is_list: bool, yname: str) -> pd.DataFrame | Balanced:
    frame = data.x.take(rows).reset_index(drop=True)
    if is_list:
        return Balanced(frame, data.y[rows])
    frame.insert(frame.shape[1], yname, pd.Series(data.y[rows]), allow_duplicates=True)
    return frame
