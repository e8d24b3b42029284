"""The book's bootstrap, and its two statistics."""

from typing import get_args

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import pyport
from pyport import datasets, faithful
from pyport.base import NA
from pyport.catalog import inputs
from pyport.catalog.entries import (
    CHAPTER,
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    Raises,
    Tolerance,
    both_layers,
    coefficient_tolerance,
    example,
    oracle,
    refused,
)
from pyport.catalog.machines import Arithmetic
from pyport.catalog.statistics import AWKWARD, returns, with_statistic
from pyport.engines.resampling.named import Name
from pyport.parity import Positions, strategies

_SCRIPTS = [CHAPTER, oracle(__file__)]


@st.composite
def _bootstraps(draw: st.DrawFn) -> Example:
    name = inputs.pick(draw(inputs.generators), "func.1", "mean", *AWKWARD)
    return example(draw(returns()), name, draw(st.integers(1, 12)), **draw(inputs.streams))


@st.composite
def _resampled_returns(draw: st.DrawFn) -> Example:
    df = draw(returns())
    return example(df, Positions(draw(inputs.generators).integers(0, len(df), len(df))))


@st.composite
def _resampled_regressions(draw: st.DrawFn) -> Example:
    X, y = draw(strategies.designs((15, 30), 2, collinear=True))
    generator = draw(inputs.generators)
    if draw(st.booleans()):  # Many resamples then leave V3 constant.
        X[:, 1] = 2 + (np.arange(len(y)) == 0)
    data = pd.DataFrame({"V1": y, "V3": X[:, 1], "V4": X[:, 2]})
    if generator.integers(2):
        data.iloc[int(generator.integers(len(y))), int(generator.integers(3))] = NA
    index = generator.integers(0, len(y), len(y))
    return example(data, Positions(index), j=Positions(draw(st.integers(0, 2))))


def _func_2_tolerance(data: pd.DataFrame, index: Positions, j: Positions) -> Tolerance:
    rows = data.iloc[index.value].dropna()
    regressors = rows[["V3", "V4"]].to_numpy()
    varying = regressors[:, np.ptp(regressors, axis=0) > 0]
    return coefficient_tolerance(np.c_[np.ones(len(rows)), varying], rows.V1.to_numpy())


@st.composite
def _regression_bootstraps(draw: st.DrawFn) -> Example:
    X, y = draw(strategies.designs((20, 40), (0, 3), collinear=True))
    if draw(st.booleans()):
        X = np.c_[X, np.arange(len(y)) < 2]
    return example(X, y, draw(st.integers(2, 10)), **draw(inputs.streams))


@st.composite
def _named_bootstraps(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    name = inputs.pick(generator, *get_args(Name))
    df = draw(returns(least_rows=2))
    if generator.integers(3) == 0:
        df = (10 * df).astype(np.int32)
    elif name != "quantile" and generator.integers(5) == 0:
        df.iloc[0, 0] = NA
    options = {"probs": inputs.pick(generator, 0, 0.1, 0.5, 0.975, 1)} if name == "quantile" else {}
    data = df if name == "cor" else df.X.to_numpy()
    return example(data, name, draw(st.integers(1, 12)), **options, **draw(inputs.streams))


PORTS = [
    Port(
        "bt by name",
        "bt.named",
        {"pyport": pyport.bt},
        _named_bootstraps(),
        scripts=_SCRIPTS,
        rests_on=Arithmetic.LONG_DOUBLE,
    ),
    Port(
        "bt",
        "bt",
        both_layers("bt"),
        _bootstraps(),
        lambda: [example(datasets.portfolio(), "func.1", 1000, seed=1)],
        _SCRIPTS,
        prepare=with_statistic,
        rests_on=Arithmetic.LONG_DOUBLE,
    ),
    Port(
        "func.1",
        "func.1",
        {"faithful": faithful.func_1},
        _resampled_returns(),
        lambda: [example(datasets.portfolio(), Positions(np.arange(100)))],
        [CHAPTER],
        rests_on=Arithmetic.LONG_DOUBLE,
    ),
    Port(
        "func.2",
        "func.2.for",
        {"faithful": faithful.func_2},
        _resampled_regressions(),
        scripts=_SCRIPTS,
        tolerance=_func_2_tolerance,
    ),
    Port(
        "bt_ols",
        "bt.lm",
        {"pyport": pyport.bt_ols},
        _regression_bootstraps(),
        lambda: [example(*inputs.arrests(), 200, seed=1)],
        _SCRIPTS,
        lambda X, y, r: coefficient_tolerance(X, y),
    ),
]

DECLARED = [
    Declared(
        "`bt` when `f` returns a vector",
        "It keeps only the first element of each replicate",
        "It gives a result for each element",
        [
            Demonstration(
                "bt",
                lambda: example(datasets.portfolio(), "mean and sd", 20, seed=1),
                r=Gives(),
                python=Gives("bt.each"),
                faithful=Raises("pyport.bt"),
            )
        ],
        faithful="It refuses",
    ),
    Declared(
        "`bt` with r = 0",
        "It draws two resamples",
        "It refuses",
        [
            refused(
                "bt", lambda: example(datasets.portfolio(), "mean", 0, seed=1), "r must be.*not 0"
            )
        ],
    ),
]
