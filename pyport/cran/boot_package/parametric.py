"""Presents a parametric bootstrap as a statistic of resamples, so that one engine runs both."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.base.random.rng import RNG
from pyport.engines.resampling.arguments import matching_names_first
from pyport.engines.resampling.copies import disposable, snapshot
from pyport.engines.resampling.statistic import Statistic
from pyport.semantics.types import Ints, StatisticFunction
from pyport.validation.frames import as_narwhals
from pyport.validation.resampled import as_resampled
from pyport.validation.scalars import check_function


@dataclass(frozen=True)
class _Simulation:
    """Evaluates the data as given for the index 0, 1, 2 ..., and simulated data for any other."""

    statistic: StatisticFunction
    ran_gen: Callable[..., Any] | None
    mle: Any

    def __call__(self, data: Any, index: Ints, /, **arguments: Any) -> Any:
        is_original = len(index) > 0 and np.array_equal(index, np.arange(len(index)))
        if self.ran_gen is not None and not is_original:
            data = self.ran_gen(data, disposable(self.mle))
        return self.statistic(data, **arguments)


@dataclass(frozen=True)
class _WithoutRows:
    """Supplies data that the engine cannot hold, such as a count, a dict of samples or a fit."""

    simulation: _Simulation
    data: Any

    def __call__(self, stand_in: Any, index: Ints, /, **arguments: Any) -> Any:
        return self.simulation(disposable(self.data), index, **arguments)


def simulated_statistic(
    data: Any,
    statistic: StatisticFunction,
    ran_gen: Callable[..., Any] | None,
    mle: Any,
    arguments: Mapping[str, Any],
) -> Statistic:
    """Return what gives `statistic(ran_gen(data, mle))` for each resample of `draw_nothing`."""
    check_function("statistic", statistic)
    if ran_gen is not None:
        check_function("ran_gen", ran_gen)
    statistic = matching_names_first(statistic, arguments, unnamed=1)
    simulation = _Simulation(statistic, ran_gen, snapshot(mle))
    if not _has_rows(data):
        stand_in = np.zeros(1)
        return Statistic("statistic", _WithoutRows(simulation, data), stand_in, arguments=arguments)
    name = "statistic" if ran_gen is None else "ran_gen or statistic"
    return Statistic(name, simulation, as_resampled("data", data), arguments=arguments)


def _has_rows(data: Any) -> bool:
    if isinstance(data, (list, tuple, range)):
        return all(map(np.isscalar, data))
    return as_narwhals(data) is not None or bool(getattr(data, "shape", ()))


def draw_nothing(rng: RNG, numbers: slice) -> Ints:
    """Give an empty resample for each replicate, since `ran_gen` does the drawing."""
    return np.empty((numbers.stop - numbers.start, 0), np.int64)
