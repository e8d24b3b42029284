"""Statistics for the bootstrap, each in R and in Python, that examples refer to by name."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import faithful
from pyport.base import cov, mean, runif, sd, var
from pyport.catalog.inputs import generators
from pyport.parity import Pair, RSource


def _x(df: pd.DataFrame, index: Any) -> Any:
    return df["X"].to_numpy()[index]


def _weight(df: pd.DataFrame, index: Any) -> Any:
    x, y = _x(df, index), df["Y"].to_numpy()[index]
    return (var(y) - cov(x, y)) / (var(x) + var(y) - 2 * cov(x, y))


STATISTICS = {
    "func.1": ("func.1", faithful.func_1),
    "weight": (
        "function(d, i) with(d[i, ], (var(Y) - cov(X, Y)) / (var(X) + var(Y) - 2 * cov(X, Y)))",
        _weight,
    ),
    "mean": ("function(d, i) mean(d$X[i])", lambda df, index: mean(_x(df, index))),
    "sd": ("function(d, i) sd(d$X[i])", lambda df, index: sd(_x(df, index))),
    "mean and sd": (
        "function(d, i) c(mean(d$X[i]), sd(d$X[i]))",
        lambda df, index: [mean(_x(df, index)), sd(_x(df, index))],
    ),
    "drawing": (
        "function(d, i) d$X[i[1]] + runif(1)",
        lambda df, index: _x(df, index)[0] + runif(1)[0],
    ),
    "sometimes drawing": (
        "function(d, i) if (i[1] == 3) runif(1) else d$X[i[1]]",
        lambda df, index: runif(1)[0] if index[0] == 2 else _x(df, index)[0],
    ),
}


def with_statistic(source: RSource, args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Replace the name in second place by the two functions."""
    code, python = STATISTICS[args[1]]
    return args[0], Pair(source.function(code), python), *args[2:]


@st.composite
def returns(draw: st.DrawFn, least_rows: int = 8) -> pd.DataFrame:
    """Columns X and Y, sometimes rounded so that values repeat."""
    values = draw(generators).normal(size=(draw(st.integers(least_rows, 25)), 2))
    return pd.DataFrame(np.round(values, draw(st.sampled_from([15, 1]))), columns=["X", "Y"])
