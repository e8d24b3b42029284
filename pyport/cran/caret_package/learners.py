"""What `train` needs of each method."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple

from pyport.base.random.rng import RNG
from pyport.cran.caret_package.partitions import Resamples
from pyport.cran.caret_package.predictors import Predictors, Sample
from pyport.cran.caret_package.scaling import Scaling
from pyport.semantics.types import Floats, Ints


class Predicted(NamedTuple):
    """`values` are numbers, or the codes of classes. `shares` has a column for each class."""

    values: Floats
    shares: Floats | None = None


class Holdout(NamedTuple):
    """One resample: the positions of its two sides, and their data after its own `scaling`."""

    kept: Ints
    held: Ints
    training: Sample
    unseen: Predictors
    scaling: Scaling


class Learner(ABC):
    title: ClassVar[str]
    # The one column of its `tune_grid`.
    parameter: ClassVar[str]
    # Whether, of candidates that do equally well, the largest is the simplest and so the best.
    prefers_largest: ClassVar[bool] = False

    @abstractmethod
    def default_grid(self, length: int) -> list[Any]: ...

    @abstractmethod
    def check(self, sample: Sample, candidates: list[Any]) -> None:
        """Refuse what no resample could be fitted with."""

    @abstractmethod
    def fit(self, sample: Sample, candidate: Any) -> Any: ...

    @abstractmethod
    def predict(self, model: Any, x: Predictors, rng: RNG) -> Predicted: ...

    def prepared(self, experiment: "Experiment", resamples: Resamples) -> "Learner":
        """Return a learner that has done whatever work the resamples can share."""
        return self

    def try_each(
        self, split: Holdout, candidates: list[Any], streams: Iterator[RNG]
    ) -> list[Floats]:
        """Predict the held-out rows with each candidate, which may draw from the next stream."""
        models = [self.fit(split.training, candidate) for candidate in candidates]
        return [self.predict(model, split.unseen, next(streams)).values for model in models]


class Experiment(NamedTuple):
    """`candidates` are in the order given, which is that in which they get their seeds."""

    learner: Learner
    sample: Sample
    steps: tuple[str, ...]
    candidates: list[Any]
