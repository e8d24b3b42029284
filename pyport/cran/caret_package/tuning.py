"""Tries every candidate on every resample, and tabulates how they did."""

import copy
import warnings
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyport.base.random.rng import RNG
from pyport.cran.caret_package.learners import Experiment, Holdout, Learner
from pyport.cran.caret_package.partitions import Resamples
from pyport.cran.caret_package.performance import metrics_for, score, summarise
from pyport.cran.caret_package.predictors import Sample
from pyport.cran.caret_package.scaling import learn_scaling
from pyport.runtime.progress import progress
from pyport.semantics.types import Floats, Ints


class HeldOut(NamedTuple):
    """`predicted` has a row for each candidate, and a column for each of `rows`."""

    rows: Ints
    predicted: Floats


def predict_held_out(
    experiment: Experiment, resamples: Resamples, seeds: Ints, rng: RNG
) -> Iterator[HeldOut]:
    """`seeds` has a row for each resample. `rng` is not moved, and says only what kind to seed."""
    learner = experiment.learner.prepared(experiment, resamples)
    side = copy.copy(rng)

    def seeded(own_seeds: Ints) -> Iterator[RNG]:
        for seed in own_seeds.tolist():
            side.reseed(seed)
            yield side

    with progress("resamples", len(resamples)) as advance:
        for name, (kept, held), own_seeds in zip(resamples, resamples.split(), seeds, strict=True):
            try:
                split = _split(experiment, kept, held)
                predicted = learner.try_each(split, experiment.candidates, seeded(own_seeds))
            except ValueError as error:
                # As in caret, one awkward resample does not spoil the others.
                warnings.warn(f"{name} is left out, since its fit failed: {error}", stacklevel=2)
                predicted = [np.full(len(held), np.nan)] * len(own_seeds)
            yield HeldOut(held, np.array(predicted))
            advance(1)


def _split(experiment: Experiment, kept: Ints, held: Ints) -> Holdout:
    if not (len(kept) and len(held)):
        raise ValueError(f"It trains on {len(kept)} rows and holds out {len(held)}.")
    x, y = experiment.sample.take(kept)
    scaling = learn_scaling(x, experiment.steps)
    unseen = scaling.apply(experiment.sample.x.take(held))
    return Holdout(kept, held, Sample(scaling.apply(x), y), unseen, scaling)


class Performance(NamedTuple):
    """`results` has a row for each candidate. `scores` is by resample, candidate and metric."""

    results: pd.DataFrame
    scores: Floats | None


def pool(experiment: Experiment, held_out: Iterator[HeldOut]) -> Performance:
    """Score all the predictions together, as LOOCV must."""
    y = experiment.sample.y
    rows, predicted = map(np.hstack, zip(*held_out, strict=True))
    return Performance(_tabulate(experiment, score(predicted, y[rows]), metrics_for(y)), None)


def average(experiment: Experiment, held_out: Iterator[HeldOut]) -> Performance:
    y = experiment.sample.y
    scores = np.array([score(predicted, y[rows]) for rows, predicted in held_out])
    if np.isnan(scores).any():
        warnings.warn("Some resamples have missing scores, which are left out.", stacklevel=2)
    names = metrics_for(y) + [f"{name}SD" for name in metrics_for(y)]
    return Performance(_tabulate(experiment, np.hstack(summarise(scores)), names), scores)


def _tabulate(experiment: Experiment, values: Floats, names: list[str]) -> pd.DataFrame:
    parameter = experiment.learner.parameter
    columns = {parameter: experiment.candidates, **dict(zip(names, values.T, strict=True))}
    return pd.DataFrame(columns).sort_values(parameter, ignore_index=True)


def choose(results: pd.DataFrame, learner: Learner, metric: str, maximize: bool) -> int:
    """Return the row of the best candidate."""
    values = results[metric].to_numpy(np.float64)
    if np.isnan(values).all():
        raise ValueError(f"No resample gave a value of {metric}; the warnings say why.")
    best = np.nanmax(values) if maximize else np.nanmin(values)
    rows = np.flatnonzero(values == best)
    return int(rows[-1] if learner.prefers_largest else rows[0])


def scores_of_best(scores: Floats, best: int, metrics: list[str], names: list[str]) -> pd.DataFrame:
    """Tabulate one candidate's score in each resample, in the order that R's table has."""
    is_best = np.tile(np.arange(scores.shape[1]) == best, len(scores))
    order = _merged_order(is_best.tolist()) // scores.shape[1]
    table = pd.DataFrame(scores[order, best], columns=metrics)
    table["Resample"] = [names[place] for place in order]
    return table


def _merged_order(is_matched: list[bool]) -> Ints:
    """Return the rows that R's `merge` matches with one key, in the order that it leaves them.

    It moves them behind the others with Shell's sort, by gaps of ... 13, 4, 1, which is not stable.
    """
    rows = list(range(len(is_matched)))
    gap = 1
    while gap <= len(rows) // 9:
        gap = 3 * gap + 1
    while gap:
        for start in range(gap):
            rows[start::gap] = sorted(rows[start::gap], key=is_matched.__getitem__)
        gap //= 3
    return np.array([row for row in rows if is_matched[row]])
