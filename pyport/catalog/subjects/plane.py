"""The kNN article's classifier of points in a plane."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import pyport
from pyport import datasets
from pyport.base import NA, seq
from pyport.catalog import inputs
from pyport.catalog.entries import (
    ARTICLE,
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    both_layers,
    example,
    oracle,
    refused,
)
from pyport.catalog.machines import Arithmetic
from pyport.parity import Positions, strategies
from pyport.semantics.types import Floats


@st.composite
def planes(draw: st.DrawFn) -> tuple[pd.DataFrame, Floats]:
    """Generate the article's kind of data frame, and three more points of the same kind."""
    n = draw(st.integers(2, 20))
    both = draw(inputs.points(n + 3, 2))
    generator = draw(inputs.generators)
    df = pd.DataFrame({"x1": both[:n, 0], "x2": both[:n, 1], "y": generator.integers(0, 2, n)})
    return inputs.relabelled(generator, df), both[n:]


@st.composite
def _distances(draw: st.DrawFn) -> Example:
    vectors = st.lists(strategies.numeric(draw(st.integers(1, 4))), min_size=4, max_size=4)
    numbers = st.lists(strategies.numbers(), min_size=4, max_size=4)
    return example(*draw(vectors | numbers))


@st.composite
def _queries(draw: st.DrawFn) -> Example:
    df, others = draw(planes())
    return example(df, *others[0].tolist(), draw(inputs.counts(len(df))))


@st.composite
def _grids(draw: st.DrawFn) -> Example:
    df, others = draw(planes())
    return example(df, others[:, 0], others[:2, 1], draw(inputs.counts(len(df))))


@st.composite
def _folds(draw: st.DrawFn) -> Example:
    df, _ = draw(planes())
    size = draw(inputs.counts(len(df) - 1))
    index = draw(inputs.generators).permutation(len(df))[:size]
    return example(df, draw(inputs.counts(len(df) - size)), Positions(index))


def _article(**columns: Any) -> pd.DataFrame:
    return datasets.knn_article().assign(**columns)


PORTS = [
    Port(
        "Calc_ED",
        "Calc_ED",
        both_layers("calc_ed"),
        _distances(),
        lambda: [example(_article().x1, _article().x2, -3.5, -0.75)],
        [ARTICLE],
    ),
    Port(
        "CountK",
        "CountK",
        both_layers("count_k"),
        _queries(),
        lambda: [example(_article(), -3.5, -0.75, k) for k in (3, 5)],
        [ARTICLE],
    ),
    Port(
        "kFold",
        "kFold.over.index",
        both_layers("k_fold"),
        _folds(),
        lambda: [example(_article(), k, Positions(np.arange(25))) for k in (1, 8)],
        [ARTICLE, oracle(__file__)],
        rests_on=Arithmetic.LONG_DOUBLE,
    ),
    Port(
        "count_k_grid",
        "CountK.grid",
        {"pyport": pyport.count_k_grid},
        _grids(),
        lambda: [example(_article(), seq(-5, 5, 0.7), seq(-5, 5, 0.7), 3)],
        [ARTICLE, oracle(__file__)],
    ),
]

DECLARED = [
    Declared(
        "`kFold`",
        "It loops over all of `df`, predicts missing points and recycles. That gives 0.30 in the "
        "article, where the error is 0.18",
        "It loops over `index`",
        [
            Demonstration(
                "kFold",
                lambda: example(_article(), 5, Positions(np.arange(25))),
                r=Gives(),
                python=Gives("kFold.over.index"),
                r_code="kFold",
            )
        ],
    ),
    Declared(
        "`CountK` on a data frame that has a column `ED`",
        "It sorts by the old column",
        "It replaces that column",
        [
            Demonstration(
                "CountK",
                lambda: example(_article(ED=np.arange(100.0)), -3.5, -0.75, 3),
                r=Gives(),
                python=Gives("function(df, ...) CountK(df[names(df) != 'ED'], ...)"),
            )
        ],
    ),
    Declared(
        "`CountK` or `Calc_ED` with missing or infinite coordinates, distances that overflow, "
        "lengths that disagree, or labels other than 0 and 1",
        "It mostly gives a plausible answer",
        "It refuses",
        [
            refused("CountK", lambda: example(_article(), NA, 0.0, 3), "p must be finite"),
            refused(
                "CountK",
                lambda: example(_article(x1=np.inf), 0.0, 0.0, 3),
                "x1 of df must be finite.*row 0",
            ),
            refused("CountK", lambda: example(_article(x1=1e200), 0.0, 0.0, 3), "overflow"),
            refused(
                "CountK",
                lambda: example(_article(y=np.arange(100) % 3), 0.0, 0.0, 3),
                "0 or 1.*row 2",
            ),
            refused(
                "Calc_ED", lambda: example([1.0, 2.0, 3.0, 4.0], [1.0, 2.0], 0.0, 0.0), "one shape"
            ),
        ],
    ),
]
