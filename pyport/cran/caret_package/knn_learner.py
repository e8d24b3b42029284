"""`train`'s method "knn", which is caret's `knn3` for classes and `knnreg` for numbers.

Both have the voters of `class::knn`. `knn3` also makes all of its draws, but then ignores the
winners, and draws again among the leading classes of each tied vote.
"""

import functools
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyport.base.random.rng import RNG
from pyport.cran.caret_package.learners import Experiment, Holdout, Learner, Predicted
from pyport.cran.caret_package.partitions import Resamples
from pyport.cran.caret_package.predictors import Predictors, Sample, refuse_factors
from pyport.cran.caret_package.scaling import FILTERS, learn_scaling
from pyport.cran.caret_package.shortlists import Shortlists, useful_length
from pyport.cran.caret_package.tied_votes import choose_winners
from pyport.cran.class_package.election import VoteRules, elect
from pyport.cran.class_package.voters import NO_ROW, SPARE, Electorate, Search
from pyport.engines.neighbours.index import search
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatVector, IntVector
from pyport.semantics.types import Array, Floats, Ints
from pyport.validation.points import check_reach
from pyport.validation.scalars import as_count


@dataclass(frozen=True, eq=False, repr=False)
class KnnModel:
    """The `final_model` of `train` for the method "knn". Predict with the result of `train`.

    Attributes
    ----------
    k : float
        How many neighbours vote. A fraction is dropped.
    """

    k: float
    _sample: Sample

    def __repr__(self) -> str:
        return f"{self.k:g}-nearest neighbor model of {len(self._sample.y)} rows"


class KnnLearner(Learner):
    title = "k-Nearest Neighbors"
    parameter = "k"
    prefers_largest = True

    def __init__(self, shortlists: Shortlists | None = None) -> None:
        self._shortlists = shortlists

    def default_grid(self, length: int) -> list[int]:
        return list(range(5, 5 + 2 * length, 2))

    def check(self, sample: Sample, candidates: list[Any]) -> None:
        for candidate in candidates:
            as_count("k", candidate, 1)
        refuse_factors(sample.x, "knn")

    def fit(self, sample: Sample, candidate: float) -> KnnModel:
        return KnnModel(candidate, sample)

    def predict(self, model: KnnModel, x: Predictors, rng: RNG) -> Predicted:
        poll = _Poll(model._sample, x.values, [model.k], search)
        if not isinstance(model._sample.y, pd.Categorical):
            return Predicted(poll.average(model.k))
        with rng.lock:
            tallies = poll.tally(model.k, rng)
            winners = choose_winners(tallies, rng)
        return Predicted(winners, tallies / tallies.sum(axis=1, keepdims=True))

    def prepared(self, experiment: Experiment, resamples: Resamples) -> Learner:
        needed = int(max(experiment.candidates)) + SPARE
        steps = set(experiment.steps)
        length = useful_length(resamples, needed, not steps.isdisjoint(["scale", "range"]))
        # A filter may leave each resample other columns, and so other neighbours.
        if length is None or not steps.isdisjoint(FILTERS):
            return self
        scaling = learn_scaling(experiment.sample.x, experiment.steps)
        x = scaling.apply(experiment.sample.x).values
        check_reach(x, x, squares=True)
        return KnnLearner(Shortlists(x, scaling, length))

    def try_each(
        self, split: Holdout, candidates: list[float], streams: Iterator[RNG]
    ) -> list[Floats]:
        find: Search = search
        if self._shortlists is not None:
            find = functools.partial(self._shortlists.search, split)
        poll = _Poll(split.training, split.unseen.values, candidates, find)
        if not isinstance(split.training.y, pd.Categorical):
            return [poll.average(k) for k in candidates]
        pairs = zip(candidates, streams, strict=True)
        return [choose_winners(poll.tally(k, rng), rng) for k, rng in pairs]


class _Poll:
    """One search for the neighbours of the rows of z, which serves every candidate."""

    def __init__(self, sample: Sample, z: Floats, candidates: list[float], find: Search) -> None:
        x = sample.x.values
        check_reach(x, z, squares=True)
        if isinstance(sample.y, pd.Categorical):
            self._y: Array = sample.y.codes.astype(np.int64)
            self._levels = _count_levels(self._y, sample.y.categories)
        else:
            self._y = sample.y
        if int(max(candidates)) > len(x):
            message = f"k = {max(candidates):g} exceeds the {len(x)} rows that can vote; all do."
            warnings.warn(message, stacklevel=2)
        self._ks = {candidate: min(int(candidate), len(x)) for candidate in candidates}
        self._no_rows = np.full(len(z), NO_ROW)
        self._electorate = Electorate(x, z, self._no_rows, list(self._ks.values()), find)

    def average(self, candidate: float) -> Floats:
        means = np.empty(len(self._no_rows))
        for voters in self._electorate.in_order(self._ks[candidate]):
            _average(voters.rows, voters.starts, voters.counts, self._y, means[voters.queries])
        return means

    def tally(self, candidate: float, rng: RNG) -> Ints:
        """Count each query's votes for each class, and make the draws that caret ignores."""
        rules = VoteRules(self._ks[candidate], least=0, use_all=True)
        tallies = np.empty((len(self._no_rows), self._levels), np.int64)
        for voters in self._electorate.in_order(rules.k, self._levels):
            own_rows = self._no_rows[voters.queries]
            outcome = elect(voters, own_rows, self._y, self._levels, rules, rng.stream)
            tallies[voters.queries] = outcome.tallies
        return tallies


def _count_levels(classes: Ints, levels: "pd.Index[Any]") -> int:
    """`knn3` knows the levels up to the last that it sees, and fails if it misses one of those."""
    sizes = np.bincount(classes)
    if not sizes.all():
        raise ValueError(f"There is no row of the class {levels.tolist()[sizes.argmin()]!r}.")
    return len(sizes)


@kernel
def _average(
    rows: IntVector, starts: IntVector, counts: IntVector, y: FloatVector, means: FloatVector
) -> None:
    for query in range(len(starts)):
        total = 0.0
        for row in rows[starts[query] : starts[query] + counts[query]]:
            total += y[row]
        means[query] = total / counts[query]
