"""Common statistics by name, on blocks of resamples, with the values of `pyport.base`."""

import functools
from collections.abc import Callable
from typing import Any, Literal, get_args

import numpy as np

from pyport import base
from pyport.base.quantiles import as_probabilities, quantiles_by_rank
from pyport.base.summaries import median_by_rank
from pyport.engines.resampling.layout import Layout
from pyport.engines.resampling.ranks import Ranking
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.arrays import as_numeric, holds_integers
from pyport.validation.scalars import check_choice

Name = Literal["mean", "median", "sd", "var", "cor", "quantile"]


class NamedStatistic:
    """A statistic of pyport's own. It reads no labels and changes nothing, so it needs no guard."""

    layout: Layout

    def __init__(self, argument: str, name: str, data: Any, probs: Data | None) -> None:
        check_choice(argument, name, get_args(Name))
        if probs is not None and name != "quantile":
            raise ValueError(f"probs must be left out, since {argument}={name!r} would not use it.")
        self.name = argument
        self.n = data.shape[0]
        self.vectorized = True
        self._of_block = _evaluator(name, _as_columns(name, data), probs)

    def original(self) -> Floats:
        value = self.on_resample(np.arange(self.n))
        self.layout = Layout(self.name, value.shape)
        return value

    def on_resample(self, index: Ints) -> Floats:
        value: Floats = self.on_block(index[np.newaxis])[0]
        return value

    def on_block(self, block: Ints) -> Floats:
        return self._of_block(block)


def _as_columns(name: str, data: Any) -> Any:
    """Return a copy of each variable, in a row."""
    needed = 2 if name == "cor" else 1
    values = as_numeric("The data", data)
    if values.ndim > 2 or values.size != needed * len(values):
        columns = "two columns" if needed == 2 else "one column"
        raise ValueError(f"The data of {name!r} must have {columns}, not the shape {values.shape}.")
    # R takes the mean of integers in one pass, and that of doubles in two.
    dtype = np.int64 if holds_integers(data) and not np.isnan(values).any() else np.float64
    return values.reshape(len(values), needed).T.astype(dtype, order="C")


def _evaluator(name: str, columns: Any, probs: Data | None) -> Callable[[Ints], Floats]:
    if name == "median":
        return functools.partial(_medians, Ranking(columns[0]))
    if name == "quantile":
        if probs is None:
            raise ValueError("probs must be given for 'quantile', as in probs=0.9.")
        shares = as_probabilities(probs)
        if not shares.size or np.isnan(base.quantile(columns[0], shares)).any():
            raise ValueError(f"probs must be probabilities of defined quantiles, not {probs!r}.")
        return functools.partial(_quantiles, Ranking(columns[0]), shares)
    return functools.partial(_summaries, getattr(base, name), columns)


def _summaries(summary: Callable[..., Floats], columns: Any, block: Ints) -> Floats:
    return summary(*[column.take(block) for column in columns], axis=-1)


def _medians(ranking: Ranking, block: Ints) -> Floats:
    return np.asarray(median_by_rank(functools.partial(ranking.at, block), block.shape[1]))


def _quantiles(ranking: Ranking, probs: Floats, block: Ints) -> Floats:
    at = functools.partial(ranking.at, block)
    quantiles = quantiles_by_rank(at, block.shape[1], probs.ravel())
    return quantiles if probs.ndim else quantiles[:, 0]
