"""`leaps::regsubsets`."""

import string
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.base.linalg import least_squares
from pyport.base.models.design import ModelArguments, learn
from pyport.base.models.frame import Column
from pyport.base.models.problems import check_predictors, numeric_response
from pyport.base.triangles import qr_triangle
from pyport.cran.leaps_package import search
from pyport.cran.leaps_package.results import Regsubsets
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_regression, as_vector
from pyport.validation.frames import formula_data, framed
from pyport.validation.options import refuse_options
from pyport.validation.scalars import as_count, as_flag, as_integer, match_choice

_SEARCHES = {
    "exhaustive": search.exhaustive,
    "backward": search.backward,
    "forward": search.forward,
}
# Beyond these, an exhaustive search needs `really_big`.
_MOST_COEFFICIENTS = 50
_MOST_BEST = 40


class _Regression(NamedTuple):
    x: Floats
    names: list[str]
    y: Floats


def regsubsets(
    x: str | Data,
    y: Data | None = None,
    weights: None = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: int | str | Sequence[int] | Sequence[str] | None = None,
    force_out: None = None,
    intercept: bool = True,
    method: str = "exhaustive",
    really_big: bool = False,
    *,
    data: Data | None = None,
    subset: Column = None,
    **options: object,
) -> Regsubsets:
    """Find the best linear models of each size, as R's `leaps::regsubsets` does.

    Parameters
    ----------
    x : str, or DataFrame or array_like of shape (n, p)
        R's formula, or the predictors.
    y : array_like of shape (n,), or DataFrame
        The response, or after a formula its data.
    weights, force_out, intercept, **options
        R's other options, which are refused unless they are at their defaults.
    nbest : int, default 1
        How many models of each size to keep.
    nvmax : int or None, default 8
        The largest number of predictors. None sets no limit.
    force_in : int, str or list, optional
        The predictors that every model has: names, positions from 0, or a mask.
    method : {"exhaustive", "backward", "forward"}
        The search.
    really_big : bool, default False
        Whether to allow an exhaustive search of 50 predictors or more, or with `nbest` above 40.
    data : DataFrame, optional
        The formula's data, by name. Rows with a missing value are dropped.
    subset : array_like or str, optional
        The formula's rows to use, as for `base.lm`.

    Returns
    -------
    Regsubsets
        With `summary()`, `coef(id)` and `vcov(id)`.

    Notes
    -----
    Unlike R's, it refuses predictors that are linearly dependent, and a formula with an offset or
    without an intercept. It prints "Forced in" beside the right predictors, where R's may not.

    Examples
    --------
    >>> cran.regsubsets("Murder ~ .", datasets.us_arrests(), nvmax=2).summary().which
       (Intercept)  Assault  UrbanPop   Rape
    1         True     True     False  False
    2         True     True      True  False
    """
    nbest = as_count("nbest", nbest, 1)
    options |= {"weights": weights, "force_out": force_out, "intercept": intercept}
    defaults = {"weights": None, "force_out": None, "intercept": True, "nested": nbest == 1}
    refuse_options("regsubsets", options, defaults)
    method = match_choice("method", method, [*_SEARCHES, "seqrep"])
    if method not in _SEARCHES:
        raise NotImplementedError(f"regsubsets does not support R's option method={method!r}.")
    given = _as_regression(x, y, data, subset)
    n, p = given.x.shape
    is_big = p >= _MOST_COEFFICIENTS or nbest > _MOST_BEST
    if method == "exhaustive" and is_big and not as_flag("really_big", really_big):
        raise ValueError(
            f"An exhaustive search of {p} predictors with nbest={nbest} needs really_big=True."
        )
    is_forced = np.isin(range(p), _forced_columns(force_in, given.names))
    # From here on, sizes count the intercept.
    fixed = 1 + int(is_forced.sum())
    largest = 1 + (p if nvmax is None else min(as_count("nvmax", nvmax, fixed), p))

    order = np.argsort(~is_forced, kind="stable")
    names = ["(Intercept)", *(given.names[place] for place in order)]
    triangle = qr_triangle(np.column_stack([np.ones(n), given.x[:, order]]), given.y)
    _check_independent(triangle, names)
    leaders = search.Leaders(nbest, largest)
    start = search.Ordering([], list(range(p + 1)), triangle).fixing(fixed)
    _SEARCHES[method](start, leaders)
    return Regsubsets(
        xnames=names,
        force_in=np.arange(p + 1) < fixed,
        nbest=nbest,
        nvmax=largest,
        method=method,
        nn=n,
        nullrss=float(np.square(triangle[1:, -1]).sum()),
        sserr=float(triangle[-1, -1] ** 2),
        _models=[model for best in leaders.by_size for model in best],
        _triangle=triangle,
    )


def _as_regression(x: Any, y: Any, data: Any, subset: Column) -> _Regression:
    if isinstance(x, str):
        given = _from_formula(x, formula_data(x, y, data), subset)
    elif y is None or data is not None or subset is not None:
        raise TypeError("regsubsets() needs y, and takes no data or subset, without a formula.")
    else:
        given = _from_columns(framed(x), y)
    n, p = given.x.shape
    if not 2 <= p <= n - 2:
        raise ValueError(
            f"There must be at least 2 predictors, and 2 more rows than that, not {p} and {n}."
        )
    if not np.ptp(given.y):
        raise ValueError(f"The response must vary, but is {given.y[0]:g} in every row.")
    return given


def _from_formula(formula: str, data: Any, subset: Column) -> _Regression:
    training = learn(ModelArguments(formula, subset), data, drops_unused=False)
    check_predictors(training)
    if not training.design.terms.has_intercept or training.frame.offset is not None:
        raise ValueError(f"The formula must have an intercept and no offset, unlike {formula!r}.")
    return _Regression(training.X[:, 1:], list(training.names[1:]), numeric_response(training))


def _from_columns(x: Any, y: Any) -> _Regression:
    matrix, response = as_regression(x, y)
    p = matrix.shape[1]
    if isinstance(x, pd.DataFrame):
        names = list(map(str, x.columns))
    elif p <= len(string.ascii_lowercase):
        names = list(string.ascii_lowercase[:p])
    else:
        names = [str(place + 1) for place in range(p)]
    return _Regression(matrix, names, response)


def _forced_columns(force_in: Any, names: list[str]) -> list[int]:
    chosen = [] if force_in is None else as_vector("force_in", force_in).tolist()
    if len(chosen) == len(names) and all(isinstance(each, bool) for each in chosen):
        chosen = np.flatnonzero(chosen).tolist()
    places = set()
    for each in chosen:
        if not isinstance(each, (str, bool)):
            places.add(as_integer("force_in", each, 0, len(names) - 1))
        elif each in names:
            places.add(names.index(str(each)))
        else:
            raise ValueError(f"force_in must name columns of the model matrix, unlike {each!r}.")
    if len(places) == len(names):
        raise ValueError(f"force_in must leave out at least 1 of the {len(names)} predictors.")
    return sorted(places)


def _check_independent(triangle: Floats, names: list[str]) -> None:
    kept = least_squares(triangle[:, :-1], triangle[:, -1]).kept
    for place, name in enumerate(names):
        if place not in kept:
            raise ValueError(
                f"The predictors must be linearly independent, "
                f"but {name!r} is constant or follows from earlier ones."
            )
