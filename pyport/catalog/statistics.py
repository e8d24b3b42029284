"""Statistics for the bootstrap, each in R and in Python, that examples refer to by name."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import faithful
from pyport.base import cov, factor, mean, runif, sd, sum, var
from pyport.catalog.inputs import generators, relabelled
from pyport.parity import Pair, RSource
from pyport.semantics.types import Ints


class StatisticPair(NamedTuple):
    r: str
    python: Callable[[pd.DataFrame, Ints], Any]


def _x(df: pd.DataFrame, index: Ints) -> Any:
    return df["X"].to_numpy()[index]


def _weight(df: pd.DataFrame, index: Ints) -> Any:
    x = _x(df, index)
    y = df["Y"].to_numpy()[index]
    return (var(y) - cov(x, y)) / (var(x) + var(y) - 2 * cov(x, y))


def _assigning(df: pd.DataFrame, index: Ints) -> Any:
    df["X"] = df["X"] + 1
    df.iloc[0, 0] = 0
    return mean(_x(df, index))


def _left_out(df: pd.DataFrame, index: Ints) -> Any:
    return sum(df.X[np.setdiff1d(np.arange(len(df)), index)])


def _shares(df: pd.DataFrame, index: Ints) -> Any:
    """pandas puts the commonest sign first, so the order varies between resamples."""
    signs = pd.Series(factor(np.sign(_x(df, index)), [-1, 0, 1], ["below", "at", "above"]))
    shares = signs.value_counts(normalize=True)
    is_original = np.array_equal(index, np.arange(len(df)))
    return shares.sort_index() if is_original else shares


def _label_lengths(df: pd.DataFrame, index: Ints) -> Any:
    # R's row names count from 1.
    labels = df.index + 1 if df.index.dtype.kind == "i" else df.index
    return mean(labels.astype(str).str.len().to_numpy()[index] * _x(df, index))


def _with_variances(df: pd.DataFrame, index: Ints) -> Any:
    """The last variance is sometimes missing and sometimes 0."""
    x = _x(df, index)
    awkward = {0: np.nan, 1: 0}.get(index[-1], var(x))
    return [mean(x), var(x) / len(x), sd(x), awkward]


STATISTICS = {
    "func.1": StatisticPair("func.1", faithful.func_1),
    "weight": StatisticPair(
        "function(d, i) with(d[i, ], (var(Y) - cov(X, Y)) / (var(X) + var(Y) - 2 * cov(X, Y)))",
        _weight,
    ),
    "mean": StatisticPair("function(d, i) mean(d$X[i])", lambda df, index: mean(_x(df, index))),
    "sd": StatisticPair("function(d, i) sd(d$X[i])", lambda df, index: sd(_x(df, index))),
    "mean and sd": StatisticPair(
        "function(d, i) c(mean(d$X[i]), sd(d$X[i]))",
        lambda df, index: [mean(_x(df, index)), sd(_x(df, index))],
    ),
    "with variances": StatisticPair(
        "function(d, i) { x <- d$X[i]; n <- length(i); "
        "c(mean(x), var(x) / n, sd(x), if (i[n] > 2) var(x) else c(NaN, 0)[i[n]]) }",
        _with_variances,
    ),
    # Unlike the others, it changes when the rows are only shuffled.
    "drift": StatisticPair(
        "function(d, i) cov(d$X[i], seq_along(i))",
        lambda df, index: cov(_x(df, index), np.arange(1.0, len(index) + 1)),
    ),
    "drawing": StatisticPair(
        "function(d, i) d$X[i[1]] + runif(1)",
        lambda df, index: _x(df, index)[0] + runif(1)[0],
    ),
    "sometimes drawing": StatisticPair(
        "function(d, i) if (i[1] == 3) runif(1) else d$X[i[1]]",
        lambda df, index: runif(1)[0] if index[0] == 2 else _x(df, index)[0],
    ),
    "by label": StatisticPair("function(d, i) mean(d$X[i])", lambda df, index: mean(df.X[index])),
    "left out": StatisticPair("function(d, i) sum(d$X[-i])", _left_out),
    "reading labels": StatisticPair(
        "function(d, i) mean(nchar(rownames(d))[i] * d$X[i])", _label_lengths
    ),
    "assigning": StatisticPair(
        "function(d, i) { d$X <- d$X + 1; d[1, 1] <- 0; mean(d$X[i]) }", _assigning
    ),
    "shares": StatisticPair(
        "function(d, i) "
        "c(table(factor(sign(d$X[i]), -1:1, c('below', 'at', 'above')))) / length(i)",
        _shares,
    ),
}
# Those of one value that test how a statistic is called.
AWKWARD = ["drawing", "sometimes drawing", "by label", "left out", "reading labels", "assigning"]


def with_statistic(source: RSource, args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Replace the name in second place by the two functions."""
    data, name, *others = args
    statistic = STATISTICS[name]
    return data, Pair(source.function(statistic.r), statistic.python), *others


@st.composite
def returns(draw: st.DrawFn, least_rows: int = 8) -> pd.DataFrame:
    """Generate columns X and Y, sometimes rounded so that values repeat."""
    generator = draw(generators)
    values = generator.normal(size=(draw(st.integers(least_rows, 25)), 2))
    rounded = np.round(values, draw(st.sampled_from([15, 1])))
    return relabelled(generator, pd.DataFrame(rounded, columns=["X", "Y"]))
