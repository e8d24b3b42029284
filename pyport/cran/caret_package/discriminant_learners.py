"""`train`'s methods "lda" and "qda"."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pyport.base.random.rng import RNG
from pyport.cran.caret_package.learners import Learner, Predicted
from pyport.cran.caret_package.predictors import Predictors, Sample, refuse_factors
from pyport.cran.mass_package.linear import Lda, lda
from pyport.cran.mass_package.quadratic import Qda, qda


class _DiscriminantLearner(Learner):
    parameter = "parameter"
    analyse: ClassVar[Callable[..., Any]]

    def default_grid(self, length: int) -> list[str]:
        return ["none"]

    def check(self, sample: Sample, candidates: list[Any]) -> None:
        if not isinstance(sample.y, pd.Categorical):
            raise ValueError(f"The outcome must be classes for {self.title}, not numbers.")
        refuse_factors(sample.x, type(self).analyse.__name__)

    def fit(self, sample: Sample, candidate: str) -> Any:
        return type(self).analyse(pd.DataFrame(sample.x.values, columns=sample.x.names), sample.y)

    def predict(self, model: Lda | Qda, x: Predictors, rng: RNG) -> Predicted:
        found = model.predict(x.values, rng=rng)
        return Predicted(found.class_.codes.astype(np.float64), found.posterior.to_numpy())


class LdaLearner(_DiscriminantLearner):
    title = "Linear Discriminant Analysis"
    analyse = lda


class QdaLearner(_DiscriminantLearner):
    title = "Quadratic Discriminant Analysis"
    analyse = qda
