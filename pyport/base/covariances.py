"""R's `var`, `sd`, `cov` and `cor`."""

import math
from typing import Any, Literal, NamedTuple, TypeAlias, overload

import numpy as np
import pandas as pd

from pyport.base.association import Measure, Method, Use, associations
from pyport.base.summaries import each_row
from pyport.semantics.long_double.sums import covariance
from pyport.semantics.missing import NA
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_numeric, check_at_most_matrix, refuse_frame
from pyport.validation.frames import (
    frame_of_columns,
    is_dict_of_columns,
    labelled_matrix,
    to_pandas,
)
from pyport.validation.scalars import as_flag, match_choice
from pyport.validation.summaries import Axis, as_rows

# A number for two vectors, and otherwise a matrix, which is a data frame where it has labels.
Association: TypeAlias = np.float64 | Floats | pd.DataFrame

_COVARIANCE = Measure(Method.PEARSON, is_correlation=False)
_USES = {each.value: each for each in Use}
_METHODS = {each.value: each for each in Method}


@overload
def var(
    x: pd.DataFrame,
    y: Data | None = ...,
    na_rm: bool = ...,
    use: str | None = ...,
    *,
    axis: None = ...,
) -> pd.DataFrame: ...
@overload
def var(
    x: Data, y: pd.DataFrame, na_rm: bool = ..., use: str | None = ..., *, axis: None = ...
) -> pd.DataFrame: ...
@overload
def var(
    x: Data, y: Data | None = ..., na_rm: bool = ..., use: str | None = ..., *, axis: Axis = ...
) -> np.float64 | Floats: ...
def var(
    x: Data,
    y: Data | None = None,
    na_rm: bool = False,
    use: str | None = None,
    *,
    axis: Axis = None,
) -> Association:
    """Return the variance over n - 1, or the covariances of columns, as R's `var` does.

    Parameters
    ----------
    x : array_like of shape (n,) or (n, p)
        A vector, a matrix or a data frame of numbers.
    y : array_like of shape (n,) or (n, q), optional
        With it, the result is that of `cov(x, y)`.
    na_rm : bool, default False
        Whether to leave out the rows that have a missing value.
    use : str, optional
        As for `cor`. It overrides `na_rm`.
    axis : {None, -1}, default None
        With -1, each row has its own variance, as a vectorized bootstrap statistic needs.

    Returns
    -------
    float, ndarray or DataFrame
        The variance of a vector, which is NA for fewer than two values. Otherwise as for `cov`.

    Examples
    --------
    >>> print(base.var([2, 4, base.NA, 6], na_rm=True))
    4.0
    """
    # Simulations make this call in their innermost loop.
    if y is None and use is None and na_rm is False and type(x) is np.ndarray and x.ndim == 1:
        values = as_rows("x", x, axis)
        return _covariance(values, values)
    drops_missing = as_flag("na_rm", na_rm)
    if use is not None:
        policy = _as_use(use)
    else:
        policy = Use.NA_OR_COMPLETE if drops_missing else Use.EVERYTHING
    if axis is not None:
        return _along_rows(x, y, policy, _COVARIANCE, axis)
    return _between(_as_variables("x", x), y, policy, _COVARIANCE)


@overload
def sd(x: Data, na_rm: bool = ..., *, axis: None = ...) -> np.float64: ...
@overload
def sd(x: Data, na_rm: bool = ..., *, axis: Literal[-1]) -> Floats: ...
def sd(x: Data, na_rm: bool = False, *, axis: Axis = None) -> np.float64 | Floats:
    """Return the standard deviation over n - 1, as R's `sd` does.

    Parameters
    ----------
    x : array_like
        Numbers, as a vector or a matrix. A matrix has one standard deviation, of all its cells.
    na_rm : bool, default False
        Whether to leave out missing values. Otherwise one of them makes the result NA.
    axis : {None, -1}, default None
        With -1, each row has its own result, as a vectorized bootstrap statistic needs.

    Returns
    -------
    float, or ndarray of shape (rows,)
        The standard deviation, which is NA for fewer than two values.

    Examples
    --------
    >>> print(base.sd([2, 4, 6]))
    2.0
    """
    values = as_rows("x", x, axis)
    # A data frame of one column counts as a vector.
    if axis is None and type(x) is not np.ndarray and np.shape(x)[1:] != (1,):
        refuse_frame("x", x)
    if as_flag("na_rm", na_rm):
        return np.sqrt(each_row(lambda row: _covariance(row, row), values, na_rm=True))
    return np.sqrt(_covariance(values, values))


@overload
def cov(
    x: pd.DataFrame, y: Data | None = ..., use: str = ..., method: str = ..., *, axis: None = ...
) -> pd.DataFrame: ...
@overload
def cov(
    x: Data, y: pd.DataFrame, use: str = ..., method: str = ..., *, axis: None = ...
) -> pd.DataFrame: ...
@overload
def cov(
    x: Data, y: Data | None = ..., use: str = ..., method: str = ..., *, axis: Axis = ...
) -> np.float64 | Floats: ...
def cov(
    x: Data,
    y: Data | None = None,
    use: str = "everything",
    method: str = "pearson",
    *,
    axis: Axis = None,
) -> Association:
    """Return the covariance over n - 1 of two vectors, or of columns, as R's `cov` does.

    Parameters
    ----------
    x, y, use, method, axis
        As for `cor`. As in R, "pairwise.complete.obs" goes only with Pearson's method.

    Returns
    -------
    float, ndarray or DataFrame
        As for `cor`.

    Examples
    --------
    >>> print(base.cov([1, 2, 3], [2, 4, 9]))
    3.5
    >>> base.cov(pd.DataFrame({"a": [1, 2, 3], "b": [2, 4, 9]}))
         a     b
    a  1.0   3.5
    b  3.5  13.0
    """
    policy = _as_use(use)
    measure = Measure(_as_method(method), is_correlation=False)
    if policy is Use.PAIRWISE and measure.method is not Method.PEARSON:
        raise ValueError(f"method must be 'pearson' when use is {use!r}, not {method!r}.")
    return _measured(x, y, policy, measure, axis)


@overload
def cor(
    x: pd.DataFrame, y: Data | None = ..., use: str = ..., method: str = ..., *, axis: None = ...
) -> pd.DataFrame: ...
@overload
def cor(
    x: Data, y: pd.DataFrame, use: str = ..., method: str = ..., *, axis: None = ...
) -> pd.DataFrame: ...
@overload
def cor(
    x: Data, y: Data | None = ..., use: str = ..., method: str = ..., *, axis: Axis = ...
) -> np.float64 | Floats: ...
def cor(
    x: Data,
    y: Data | None = None,
    use: str = "everything",
    method: str = "pearson",
    *,
    axis: Axis = None,
) -> Association:
    """Return the correlation of two vectors, or of columns, as R's `cor` does.

    Parameters
    ----------
    x : array_like of shape (n,) or (n, p)
        A vector, a matrix or a data frame of numbers. Each column is a variable, where NumPy
        takes each row for one.
    y : array_like of shape (n,) or (n, q), optional
        The variables to set against those of `x`, which by default are set against each other.
        Rows are paired by position, whatever their labels.
    use : str, default "everything"
        What to do about missing values. The start of a name is enough.

        - "everything": a variable that has one gives NA.
        - "all.obs": refuse them.
        - "complete.obs": leave out the rows that have one, and refuse if no row is left.
        - "na.or.complete": the same, but give NA if no row is left.
        - "pairwise.complete.obs": leave them out for each pair of variables, as pandas does.
    method : {"pearson", "kendall", "spearman"}, default "pearson"
        The coefficient. Kendall's is tau-b.
    axis : {None, -1}, default None
        With -1, each row of `x` is set against the same row of `y`, as a vectorized bootstrap
        statistic needs.

    Returns
    -------
    float, ndarray or DataFrame
        A number for two vectors. Otherwise a matrix of shape (p, p) or (p, q), which is a data
        frame if `x` or `y` is one. A constant variable gives NA, without R's warning.

    Examples
    --------
    >>> print(base.cor([1, 2, 3, 4], [1, 3, 2, 40], method="spearman").round(3))
    0.8
    >>> base.cor(datasets.us_arrests()[["Murder", "Assault"]])
               Murder   Assault
    Murder   1.000000  0.801873
    Assault  0.801873  1.000000
    """
    measure = Measure(_as_method(method), is_correlation=True)
    return _measured(x, y, _as_use(use), measure, axis)


def _as_use(use: str) -> Use:
    return _USES[match_choice("use", use, _USES)]


def _as_method(method: str) -> Method:
    return _METHODS[match_choice("method", method, _METHODS)]


class _Variables(NamedTuple):
    """`values` is a vector, or has a variable in each row. A data frame's have `labels`."""

    values: Floats
    labels: "pd.Index[Any] | None" = None


def _as_variables(name: str, given: Any) -> _Variables:
    labels = None
    if type(given) is not np.ndarray:
        given = frame_of_columns(given) if is_dict_of_columns(given) else to_pandas(given)
        if isinstance(given, pd.DataFrame):
            labels = given.columns
    values = as_numeric(name, given)
    check_at_most_matrix(name, values)
    return _Variables(values.T if values.ndim == 2 else values.ravel(), labels)


def _measured(x: Data, y: Data | None, use: Use, measure: Measure, axis: Axis) -> Association:
    if axis is not None and y is not None:
        return _along_rows(x, y, use, measure, axis)
    first = _as_variables("x", x)
    if y is None and (axis is not None or first.values.ndim == 1):
        raise ValueError("y must be given, unless x is a matrix whose columns are the variables.")
    return _between(first, y, use, measure)


def _between(first: _Variables, y: Data | None, use: Use, measure: Measure) -> Association:
    second = first if y is None else _as_variables("y", y)
    _check_lengths(first.values, second.values)
    are_vectors = first.values.ndim == second.values.ndim == 1
    if are_vectors and use is Use.EVERYTHING and measure == _COVARIANCE:
        return _covariance(first.values, second.values)
    others = None if y is None else np.atleast_2d(second.values)
    matrix = associations(np.atleast_2d(first.values), others, use, measure)
    if are_vectors:
        return np.float64(matrix[0, 0])
    if first.labels is None and second.labels is None:
        return matrix
    return labelled_matrix(matrix, first.labels, second.labels)


def _along_rows(x: Data, y: Data | None, use: Use, measure: Measure, axis: Axis) -> Association:
    first = as_rows("x", x, axis)
    second = first if y is None else as_rows("y", y, axis)
    _check_lengths(first, second)
    if first.shape != second.shape:
        raise ValueError(f"x and y must have one shape, not {first.shape} and {second.shape}.")
    if use is Use.EVERYTHING and measure == _COVARIANCE:
        return _covariance(first, second)
    results = np.empty(first.shape[:-1])
    for place in np.ndindex(results.shape):
        results[place] = _between(_Variables(first[place]), second[place], use, measure)
    return results[()]


def _check_lengths(x: Floats, y: Floats) -> None:
    if x.shape[-1] != y.shape[-1]:
        raise ValueError(f"x and y must be equally long, not {x.shape[-1]} and {y.shape[-1]}.")


def _covariance(x: Floats, y: Floats) -> np.float64 | Floats:
    """Return the covariance along the last axis, or NA where a value is missing."""
    if x.shape[-1] < 2:
        return np.full(x.shape[:-1], NA)[()]
    result: np.float64 | Floats = covariance(x, y)
    if x.ndim == 1 and not math.isnan(result):
        return result
    has_missing = np.isnan(x).any(axis=-1) | np.isnan(y).any(axis=-1)
    return np.where(has_missing, NA, result)[()]
