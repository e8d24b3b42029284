"""R's `scale` and `poly`. Inside a formula they remember the training data, as R's do."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, overload

import numpy as np
import pandas as pd

from pyport.base.models.memory import remembering
from pyport.semantics.long_double.sums import average, total
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_finite_vector, as_numeric, as_vector, check_at_most_matrix
from pyport.validation.frames import labelled_like, to_pandas
from pyport.validation.labels import by_key
from pyport.validation.scalars import as_flag, as_integer

# What a formula engine keeps for one call, between fitting and predicting.
State: TypeAlias = dict[Any, Any]
ForColumns: TypeAlias = bool | Data | Mapping[str, float]
Recurrence: TypeAlias = Mapping[str, Data]


@overload
def scale(
    x: pd.DataFrame, center: ForColumns = ..., scale: ForColumns = ...,
    *, _state: State | None = ...,
) -> pd.DataFrame: ...  # fmt: skip
@overload
def scale(
    x: "pd.Series[Any]", center: ForColumns = ..., scale: ForColumns = ...,
    *, _state: State | None = ...,
) -> "pd.Series[float]": ...  # fmt: skip
@overload
def scale(
    x: Data, center: ForColumns = ..., scale: ForColumns = ..., *, _state: State | None = ...
) -> Floats: ...
@remembering
def scale(
    x: Data, center: ForColumns = True, scale: ForColumns = True, *, _state: State | None = None
) -> "Floats | pd.Series[float] | pd.DataFrame":
    """Centre each column and divide it by its standard deviation, as R's `scale` does.

    In a formula, it remembers the centres and the scales of the training data for `predict`.

    Parameters
    ----------
    x : array_like of shape (n,) or (n, p)
        A vector, a matrix or a data frame of numbers. Missing values stay, and count for nothing.
    center : bool, array_like of shape (p,) or dict, default True
        Whether to subtract each column's mean; or what to subtract. A dict or a Series is matched
        to a data frame's columns by name.
    scale : bool, array_like of shape (p,) or dict, default True
        Whether to divide each column by its root mean square over n - 1, which after centring is
        its standard deviation; or what to divide it by.

    Returns
    -------
    ndarray, Series or DataFrame
        The result has the shape and the labels of `x`, where R turns a vector into a matrix.

    Examples
    --------
    >>> base.scale([2, 4, 6])
    array([-1.,  0.,  1.])
    """
    state = {} if _state is None else _state
    # Values that were given are remembered too, since they may have come from the data.
    center = state.get("center", center)
    scale = state.get("scale", scale)
    source = to_pandas(x)
    values = as_numeric("x", source)
    check_at_most_matrix("x", values)
    columns = np.atleast_2d(values.T)
    with np.errstate(invalid="ignore", divide="ignore"):
        if _is_flag(center, True):
            center = _column_means(columns)
        if not _is_flag(center, False):
            columns = columns - for_each_column("center", center, source, len(columns))
        if _is_flag(scale, True):
            scale = _root_mean_squares(columns)
        if not _is_flag(scale, False):
            columns = columns / for_each_column("scale", scale, source, len(columns))
    state.update(center=center, scale=scale)
    scaled: Floats = labelled_like(source, np.array(columns.T.reshape(values.shape)))
    return scaled


def _is_flag(value: Any, flag: bool) -> bool:
    return isinstance(value, (bool, np.bool_)) and bool(value) is flag


def _column_means(columns: Floats) -> Floats:
    is_present = ~np.isnan(columns)
    pairs = zip(columns, is_present, strict=True)
    return np.array([average(column[kept], is_refined=False) for column, kept in pairs])


def _root_mean_squares(columns: Floats) -> Floats:
    is_present = ~np.isnan(columns)
    squares = total(np.where(is_present, columns * columns, 0))
    return np.asarray(np.sqrt(squares / np.maximum(is_present.sum(axis=-1) - 1, 1)))


def for_each_column(name: str, values: Any, x: Any, count: int) -> Floats:
    if isinstance(x, pd.DataFrame):
        values = by_key(name, values, x.columns, "column of x")
        is_named = isinstance(values, pd.Series) and values.index.is_unique
        if is_named and set(values.index) == set(x.columns):
            values = values.loc[x.columns]
    column = as_numeric(name, values).reshape(-1, 1)
    if len(column) != count:
        raise ValueError(f"{name} must have a value for all {count} columns, not {len(column)}.")
    return column


@remembering
def poly(
    x: Data,
    degree: int = 1,
    *,
    coefs: Recurrence | Sequence[Recurrence] | None = None,
    raw: bool = False,
    _state: State | None = None,
) -> Floats:
    """Return orthonormal polynomials of degrees 1 to `degree`, as R's `poly` does.

    In a formula, it remembers the polynomials of the training data for `predict`.

    Parameters
    ----------
    x : array_like of shape (n,) or (n, p)
        The values of one variable, or of one in each column. R's `poly(a, b, degree = 2)` is
        `poly(np.c_[a, b], 2)`.
    degree : int, default 1
        The highest degree, which must be less than the number of distinct values.
    coefs : dict or sequence of dict, optional
        The attribute "coefs" of a result of R's, with its "alpha" and "norm2", to evaluate those
        polynomials at `x`. Several variables have a dict each.
    raw : bool, default False
        Whether to return the plain powers instead.

    Returns
    -------
    ndarray of shape (n, degree), or wider
        A column for each degree. For several variables, a column for each product of their
        polynomials whose degrees add up to at most `degree`, in R's order.

    Examples
    --------
    >>> base.poly([1, 2, 4, 8], 2)[0].round(4)
    array([-0.5129,  0.5296])
    >>> base.poly([[2, 3]], 2, raw=True)
    array([[2., 4., 3., 6., 9.]])
    """
    values = as_numeric("x", x)
    degree = as_integer("degree", degree, 1)
    raw = as_flag("raw", raw)
    state = {} if _state is None else _state
    if values.ndim == 2 and values.shape[1] > 1:
        return _products(values, degree, coefs, raw, state)
    columns = _polynomials(as_vector("x", values), degree, coefs, raw, state)
    # formulaic predicts with its own `poly`, so in a formula the columns keep that one's names.
    return np.asarray(columns) if _state is None else columns


def _polynomials(values: Floats, degree: int, coefs: Any, raw: bool, state: State) -> Floats:
    from formulaic.transforms import poly as polynomials

    if coefs is not None and not raw:
        state.update(_as_recurrence(coefs, degree))
    if not (raw or state):
        distinct = len(np.unique(as_finite_vector("x", values)))
        as_integer("degree", degree, 1, distinct - 1, "one less than x's distinct values")
    columns: Floats = polynomials(values, degree, raw, _state=state)
    return columns


def _as_recurrence(coefs: Any, degree: int) -> State:
    """Turn R's coefficients into formulaic's."""
    if not isinstance(coefs, Mapping) or not {"alpha", "norm2"} <= coefs.keys():
        raise ValueError(f"coefs must be a dict with alpha and norm2, not {coefs!r}.")
    alpha = as_finite_vector("alpha", coefs["alpha"])
    # R's norms start with a 1 that belongs to no polynomial.
    norms = as_finite_vector("norm2", coefs["norm2"])[1:]
    as_integer("degree", degree, 1, min(len(alpha), len(norms) - 1), "that of coefs")
    return {"alpha": dict(enumerate(alpha)), "norms2": dict(enumerate(norms))}


def _products(values: Floats, degree: int, coefs: Any, raw: bool, state: State) -> Floats:
    count = values.shape[1]
    if coefs is None:
        coefs = [None] * count
    if isinstance(coefs, Mapping) or len(coefs) != count:
        raise ValueError(f"coefs must be a list with a dict for each of the {count} columns of x.")
    bases = []
    for column in range(count):
        memory = state.setdefault(column, {})
        basis = _polynomials(values[:, column], degree, coefs[column], raw, memory)
        bases.append(np.column_stack([np.ones(len(values)), np.asarray(basis)]))
    products = []
    # In R's order, the degree of the first variable changes fastest.
    for backwards in itertools.product(range(degree + 1), repeat=count):
        if 0 < sum(backwards) <= degree:
            factors = [basis[:, power] for basis, power in zip(bases, backwards[::-1], strict=True)]
            products.append(np.prod(factors, axis=0))
    return np.column_stack(products)
