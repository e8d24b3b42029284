"""The book's k-nearest neighbours, and their cross-validation."""

import math

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import pyport
from pyport import datasets
from pyport.base import RNG, sample
from pyport.catalog import inputs
from pyport.catalog.entries import (
    CHAPTER,
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    both_layers,
    constant,
    example,
    oracle,
    refused,
)
from pyport.catalog.machines import Arithmetic

_POINTS = np.array([[0.0, 0.0], [1.0, 5.0], [4.0, 2.0]])
_LABELS = ["a", "b", "c"]
_NEAR_TIE = example(np.array([[1 + 1e-12], [1]]), ["far", "near"], 0.0, 1)


@st.composite
def _single_points(draw: st.DrawFn) -> Example:
    x, y, z, k = draw(inputs.classifications(queries=1))
    return example(x, y, z[0], k)


@st.composite
def _folds(draw: st.DrawFn) -> Example:
    x, y, _, _ = draw(inputs.classifications(most_rows=14))
    generator = draw(inputs.generators)
    if generator.random() < 0.25:
        y = inputs.computed_tenths(generator, len(x))
    count = draw(st.integers(2, len(x)))
    available = len(x) - math.ceil(len(x) / count)
    ks = draw(st.lists(inputs.counts(available), min_size=1, max_size=3))
    return example(x, y, ks, inputs.pick(generator, count, generator.permutation(len(x)) % count))


def _iris(is_point: bool) -> list[Example]:
    shuffled = datasets.iris().iloc[sample(range(150), rng=RNG(1))]
    x = shuffled.iloc[:, :4].to_numpy()
    y = shuffled["Species"].array
    return [example(x[30:], y[30:], x[k] if is_point else x[:30], k) for k in (1, 2, 4, 10)]


def _tied_votes() -> list[Example]:
    """Give labels, from the nearest outwards, whose votes stay tied for one step or several."""
    return [
        example(np.arange(len(y), dtype=float)[:, None], np.array([*y], object), 0.0, len(y))
        for y in ("abba", "abccba")
    ]


def _iris_folds() -> list[Example]:
    iris = datasets.iris()
    return [example(iris.iloc[:, :4].to_numpy(), iris["Species"].array, [4], np.arange(150) % 10)]


def _columns_swapped() -> Example:
    x = pd.DataFrame(_POINTS, columns=["u", "v"])
    return example(x, _LABELS, pd.DataFrame({"v": [5.0], "u": [1.0]}), 1)


PORTS = [
    Port(
        "knn.1",
        "knn.1",
        both_layers("knn_1"),
        _single_points(),
        lambda: [*_iris(is_point=True), *_tied_votes(), _NEAR_TIE],
        [CHAPTER],
        rests_on=Arithmetic.BLAS,
    ),
    Port(
        "knn",
        "knn",
        both_layers("knn"),
        inputs.classifications().map(lambda problem: example(*problem)),
        lambda: _iris(is_point=False),
        [CHAPTER],
        rests_on=Arithmetic.BLAS,
    ),
    Port(
        "cv_knn",
        "cv.knn",
        {"pyport": pyport.cv_knn},
        _folds(),
        _iris_folds,
        [CHAPTER, oracle(__file__)],
        rests_on=Arithmetic.BLAS,
    ),
]

DECLARED = [
    Declared(
        "`knn` with labels that are not strings",
        "It returns strings, which R's `==` coerces and Python's does not",
        "It returns the type of `y`",
        [
            Demonstration(
                "knn.1",
                lambda: example(_POINTS, [10, 20, 30], [1.0, 4.0], 1),
                r=constant("'20'"),
                python=Gives("function(...) as.integer(knn.1(...))"),
            )
        ],
    ),
    Declared(
        "`knn` on data frames with the same columns in another order",
        "It matches them by position",
        "It matches them by name",
        [
            Demonstration(
                "knn",
                _columns_swapped,
                r=constant("'c'"),
                python=Gives("function(x, y, z, k) knn(x, y, z[names(x)], k)"),
            )
        ],
    ),
    Declared(
        "`knn` with missing labels, lengths that disagree, or a k out of range or not whole",
        "It mostly gives a plausible answer",
        "It refuses",
        [
            refused(
                "knn.1",
                lambda: example(_POINTS, ["a", None, "c"], [1.0, 5.0], 2),
                "missing labels.*row 1",
            ),
            refused(
                "knn.1", lambda: example(_POINTS, _LABELS[:2], [0.0, 0.0], 1), "each of the 3 rows"
            ),
            refused("knn", lambda: example(_POINTS, _LABELS, _POINTS, 4), "from 1 to 3.*not 4"),
            refused(
                "knn", lambda: example(_POINTS, _LABELS, _POINTS, 1.5), "whole number.*not 1.5"
            ),
        ],
    ),
]
