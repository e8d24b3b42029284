"""`class::knn` and `class::knn.cv`."""

import warnings
from typing import Literal, overload

import numpy as np
import pandas as pd

from pyport.base.factors import factor
from pyport.base.random.rng import RNG, resolve_rng
from pyport.cran.class_package.election import VoteRules, elect
from pyport.cran.class_package.voters import NO_ROW, Electorate
from pyport.runtime.progress import progress
from pyport.semantics.types import Data, Factor, Floats, Ints
from pyport.validation.arrays import as_matrix, factors_as_numbers
from pyport.validation.frames import to_pandas
from pyport.validation.labels import as_labels
from pyport.validation.points import as_queries, check_reach, column_names
from pyport.validation.scalars import as_count, as_integer


@overload
def knn(
    train: Data, test: Data, cl: Data, k: int = ..., l: int = ..., prob: Literal[False] = ...,
    use_all: bool = ..., *, rng: RNG | None = ...,
) -> Factor: ...  # fmt: skip
@overload
def knn(
    train: Data, test: Data, cl: Data, k: int = ..., l: int = ..., prob: bool = ...,
    use_all: bool = ..., *, rng: RNG | None = ...,
) -> Factor | tuple[Factor, Floats]: ...  # fmt: skip
def knn(
    train: Data, test: Data, cl: Data, k: int = 1, l: int = 0, prob: bool = False,
    use_all: bool = True, *, rng: RNG | None = None,
) -> Factor | tuple[Factor, Floats]:  # fmt: skip
    """Classify each row of `test` by its nearest rows of `train`, as R's `class::knn` does.

    Parameters
    ----------
    train : array_like of shape (n, p)
        The training points.
    test : array_like of shape (m, p)
        The points to classify.
    cl : array_like of shape (n,)
        The classes of the training points.
    k : int, default 1
        How many neighbours vote. A tied vote is settled by R's own random draws.
    l : int, default 0
        The votes that a class needs. With fewer, the result is missing.
    prob : bool, default False
        Whether to return each winner's share of the votes too.
    use_all : bool, default True
        Whether every row that is as far as the kth votes, and not a random choice of them.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    Categorical of shape (m,), or a pair
        The classes. With `prob`, the classes and the shares, which R has in an attribute.

    Notes
    -----
    Unlike R's, it matches the columns of data frames by name.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.knn([[-1], [2]], [[0]], ["a", "b"], k=2).tolist()
    ['b']
    """
    train = factors_as_numbers("train", to_pandas(train))
    test = factors_as_numbers("test", test)
    x = as_matrix("train", train)
    is_point = np.ndim(test) == 0 or (np.ndim(test) == 1 and x.shape[1] > 1)
    z = as_queries("test", test, column_names(train), x.shape[1], is_point)
    rules = _as_rules(k, l, use_all, len(x))
    predicted, shares = _classify(x, z, cl, np.full(len(z), NO_ROW), rules, resolve_rng(rng))
    return (predicted, shares) if prob else predicted


@overload
def knn_cv(
    train: Data, cl: Data, k: int = ..., l: int = ..., prob: Literal[False] = ...,
    use_all: bool = ..., *, rng: RNG | None = ...,
) -> Factor: ...  # fmt: skip
@overload
def knn_cv(
    train: Data, cl: Data, k: int = ..., l: int = ..., prob: bool = ..., use_all: bool = ...,
    *, rng: RNG | None = ...,
) -> Factor | tuple[Factor, Floats]: ...  # fmt: skip
def knn_cv(
    train: Data, cl: Data, k: int = 1, l: int = 0, prob: bool = False, use_all: bool = True,
    *, rng: RNG | None = None,
) -> Factor | tuple[Factor, Floats]:  # fmt: skip
    """Classify each row of `train` by all the other rows, as R's `class::knn.cv` does.

    Parameters
    ----------
    train : array_like of shape (n, p)
        The points.
    cl : array_like of shape (n,)
        Their classes.
    k, l, prob, use_all, rng
        As for `knn`.

    Returns
    -------
    Categorical of shape (n,), or a pair
        As for `knn`.

    Examples
    --------
    >>> iris = datasets.iris()
    >>> predicted = cran.knn_cv(iris.iloc[:, :4], iris.Species)
    >>> print((predicted == iris.Species).mean())
    0.96
    """
    x = as_matrix("train", factors_as_numbers("train", train), least_rows=2)
    rules = _as_rules(k, l, use_all, len(x) - 1)
    predicted, shares = _classify(x, x, cl, np.arange(len(x)), rules, resolve_rng(rng))
    return (predicted, shares) if prob else predicted


def _as_rules(k: int, least: int, use_all: bool, available: int) -> VoteRules:
    k = as_count("k", k, 1)
    if k > available:
        message = f"k = {k} exceeds the {available} rows that can vote; using {available}."
        warnings.warn(message, stacklevel=3)
    return VoteRules(min(k, available), as_integer("l", least, 0), bool(use_all))


def _classify(
    x: Floats, z: Floats, cl: Data, own_rows: Ints, rules: VoteRules, rng: RNG
) -> tuple[Factor, Floats]:
    check_reach(x, z, squares=True)
    labels = as_labels("cl", cl, len(x), "train")
    if not isinstance(labels, pd.Categorical):
        labels = factor(labels)
    classes = labels.codes.astype(np.int64)
    levels = len(labels.categories)
    electorate = Electorate(x, z, own_rows, [rules.k])
    winners = np.empty(len(z), np.int64)
    shares = np.empty(len(z))
    # The draws must come in the order of the queries.
    with rng.lock, progress("votes", len(z)) as advance:
        for voters in electorate.in_order(rules.k, levels):
            at = voters.queries
            outcome = elect(voters, own_rows[at], classes, levels, rules, rng.stream)
            winners[at] = outcome.winners
            shares[at] = outcome.shares
            advance(at.stop - at.start)
    return pd.Categorical.from_codes(winners, labels.categories), shares
