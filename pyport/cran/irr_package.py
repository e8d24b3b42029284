"""`irr::kappa2`, after Cohen (1968) and Fleiss, Cohen and Everitt (1969)."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.base import NA, factor, order, sum
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import is_factor, match_labels
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.arrays import as_finite_vector, as_vector
from pyport.validation.frames import as_frame, to_pandas
from pyport.validation.scalars import check_choice


@dataclass(frozen=True, repr=False)
class Kappa:
    """The result of `kappa2`.

    Attributes
    ----------
    method : str
        The name of the coefficient and of its weights.
    subjects, raters : int
        How many subjects have both ratings, and the number of raters, which is 2.
    value : float
        Kappa, or NaN when chance alone would agree every time.
    statistic, p_value : float
        The z statistic for agreement by chance alone, and its two-sided p-value.

    Examples
    --------
    >>> cran.kappa2([["a", "a"], ["a", "b"], ["b", "b"], ["b", "b"]]).value
    0.5
    """

    method: str
    subjects: int
    raters: int
    value: float
    statistic: float
    p_value: float

    def __repr__(self) -> str:
        rows = {
            "Subjects": self.subjects,
            "Raters": self.raters,
            "Kappa": f"{self.value:.3g}",
            "z": f"{self.statistic:.3g}",
            "p-value": f"{self.p_value:.3g}",
        }
        return "\n".join([self.method, *(f"{name:>8} = {value}" for name, value in rows.items())])


def kappa2(ratings: Data, weight: str | Data = "unweighted", sort_levels: bool = False) -> Kappa:
    """Measure the agreement of two raters by Cohen's kappa, as R's `irr::kappa2` does.

    Parameters
    ----------
    ratings : DataFrame or array_like of shape (n, 2)
        A row for each subject and a column for each rater. A row with a missing rating is dropped.
    weight : {"unweighted", "equal", "squared"} or array_like, default "unweighted"
        How a disagreement counts, by the steps between the two ratings: all alike, by the steps,
        or by their square. A vector has a penalty for 0, 1, 2 ... steps. As in R, only the ratings
        that occur are steps.
    sort_levels : bool, default False
        Whether to sort the ratings. Otherwise factors keep the order of their levels, and for text
        the rater who used more ratings comes first, with any others of the second rater last.

    Returns
    -------
    Kappa
        Kappa in `.value`, with z in `.statistic` and its `.p_value`.

    Notes
    -----
    Unlike R's, it orders numbers by size and factors by level. R sorts both as text, so that its
    weights put 10 next to 1, and "high" before "low".

    Examples
    --------
    >>> ratings = pd.DataFrame({"ann": [1, 2, 3, 3, 2, 1, 3], "bob": [1, 2, 3, 2, 2, 2, 3]})
    >>> cran.kappa2(ratings, "squared")
    Cohen's Kappa for 2 Raters (Weights: squared)
    Subjects = 7
      Raters = 2
       Kappa = 0.741
           z = 2.03
     p-value = 0.0424
    """
    counts = _cross_table(_as_raters(ratings), sort_levels)
    weights = _weight_table(weight, len(counts))
    subjects = int(counts.sum())
    first = counts.sum(axis=1)
    second = counts.sum(axis=0)
    expected = np.outer(first, second) / subjects

    observed = sum(counts * weights) / subjects
    chance = sum(expected * weights) / subjects
    # The mean weight that each rating gets against the other rater.
    first_means = sum(weights * (second / subjects), axis=-1)
    second_means = sum(weights * (first / subjects), axis=-1)
    deviations = weights - np.add.outer(first_means, second_means)
    spread = sum(expected / subjects * deviations**2) - chance * chance
    with np.errstate(invalid="ignore", divide="ignore"):
        value = (observed - chance) / (1 - chance)
        z = value / np.sqrt(spread / (subjects * np.square(1 - chance)))
    # R takes the tail as 1 less the rest, so that it is 0 beyond z = 8.3.
    p_value = 2 - math.erfc(-abs(z) / math.sqrt(2))

    weight_name = ",".join(map(as_text, np.ravel(weight)))
    method = f"Cohen's Kappa for 2 Raters (Weights: {weight_name})"
    return Kappa(method, subjects, 2, float(value), float(z), p_value)


class _Raters(NamedTuple):
    """Two vectors of ratings, without missing ones."""

    first: Any
    second: Any


def _as_raters(ratings: Any) -> _Raters:
    ratings = to_pandas(ratings)
    if isinstance(ratings, (np.ndarray, list, tuple)):
        ratings = pd.DataFrame(ratings)
    frame = as_frame("ratings", ratings)
    if frame.shape[1] != 2:
        raise ValueError(f"ratings must have a column for each of 2 raters, not {frame.shape[1]}.")
    complete = frame.dropna().infer_objects()
    if complete.empty:
        raise ValueError("ratings must have a row with both ratings, but has none.")
    return _Raters(*[as_vector("ratings", column) for _, column in complete.items()])


def _cross_table(raters: _Raters, sort_levels: bool) -> Ints:
    first = factor(raters.first)
    second = factor(raters.second)
    levels = _in_order(_used_levels(first, second), raters, sort_levels)
    rows = match_labels(first.categories, levels)[first.codes]
    columns = match_labels(second.categories, levels)[second.codes]
    size = len(levels)
    return np.bincount(rows * size + columns, minlength=size * size).reshape(size, size)


def _used_levels(first: pd.Categorical, second: pd.Categorical) -> "pd.Index[Any]":
    """Return the levels of the rater who used more, and then any others."""
    if len(first.categories) < len(second.categories):
        return _used_levels(second, first)
    is_new = match_labels(second.categories, first.categories) < 0
    levels: pd.Index[Any] = pd.Index([*first.categories, *second.categories[is_new]])
    return levels


def _in_order(levels: "pd.Index[Any]", raters: _Raters, sort_levels: bool) -> "pd.Index[Any]":
    if not sort_levels:
        for rater in filter(is_factor, raters):
            places = match_labels(levels, rater.categories)
            if (places >= 0).all():
                return levels[places.argsort()]
    if sort_levels or pd.api.types.is_numeric_dtype(levels):
        return levels[order(levels)]
    return levels


def _weight_table(weight: str | Data, size: int) -> Floats:
    """Return the credit for each pair of ratings, from 1 for agreement down to 0."""
    steps = np.arange(size)
    most = size - 1
    with np.errstate(invalid="ignore"):
        if not isinstance(weight, str):
            penalties = _as_penalties(weight, size)
            credit = 1 - (penalties - penalties[0]) / (penalties[-1] - penalties[0])
        elif weight == "equal":
            credit = (most - steps) / most
        elif weight == "squared":
            credit = 1 - steps**2 / most**2
        else:
            check_choice("weight", weight, ["unweighted", "equal", "squared"])
            credit = steps == 0
    # With only one rating there is no scale to weigh by.
    credit = np.where(np.isnan(credit), NA, credit)
    return np.asarray(credit[np.abs(steps - steps[:, None])], np.float64)


def _as_penalties(weight: Data, size: int) -> Floats:
    penalties = as_finite_vector("weight", weight)
    if len(penalties) != size:
        raise ValueError(
            f"weight must have a value for each of the {size} ratings that occur, "
            f"not {len(penalties)}."
        )
    if (np.diff(penalties) < 0).any():
        raise ValueError(
            f"weight must not fall as ratings move apart, but is {penalties.tolist()}."
        )
    return penalties
