"""`train`'s methods "lm" and "glm"."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.base.models.families import Binomial
from pyport.base.models.family_functions import as_family
from pyport.base.models.generalized import Glm, glm
from pyport.base.models.linear import Lm, lm
from pyport.base.random.rng import RNG
from pyport.cran.caret_package.learners import Learner, Predicted
from pyport.cran.caret_package.predictors import Predictors, Sample
from pyport.validation.scalars import check_choice

_OUTCOME = ".outcome"


def _as_data(sample: Sample) -> pd.DataFrame:
    frame = sample.x.to_frame()
    frame[_OUTCOME] = sample.y
    return frame


class LmLearner(Learner):
    title = "Linear Regression"
    parameter = "intercept"

    def default_grid(self, length: int) -> list[bool]:
        return [True]

    def check(self, sample: Sample, candidates: list[Any]) -> None:
        if isinstance(sample.y, pd.Categorical):
            raise ValueError("The outcome must be numeric for method 'lm', not classes.")
        for candidate in candidates:
            check_choice("intercept", candidate, [False, True])

    def fit(self, sample: Sample, candidate: bool) -> Lm:
        terms = "." if candidate else "0 + ."
        return lm(f"{_OUTCOME} ~ {terms}", _as_data(sample))

    def predict(self, model: Lm, x: Predictors, rng: RNG) -> Predicted:
        return Predicted(np.asarray(model.predict(x.to_frame())))


class GlmLearner(Learner):
    title = "Generalized Linear Model"
    parameter = "parameter"

    def __init__(self, family: Any, classifies: bool) -> None:
        if family is None:
            family = "binomial" if classifies else "gaussian"
        self._family = as_family(family)
        self._classifies = classifies

    def default_grid(self, length: int) -> list[str]:
        return ["none"]

    def check(self, sample: Sample, candidates: list[Any]) -> None:
        if not isinstance(sample.y, pd.Categorical):
            return
        count = len(sample.y.categories)
        if count != 2:
            raise ValueError(f"The outcome must have 2 classes for method 'glm', not {count}.")
        if not isinstance(self._family, Binomial):
            raise ValueError(f"family must be binomial for classes, not {self._family}.")

    def fit(self, sample: Sample, candidate: str) -> Glm:
        return glm(f"{_OUTCOME} ~ .", self._family, _as_data(sample))

    def predict(self, model: Glm, x: Predictors, rng: RNG) -> Predicted:
        means = np.asarray(model.predict(x.to_frame(), type="response"))
        if not self._classifies:
            return Predicted(means)
        return Predicted(np.where(means < 0.5, 0.0, 1.0), np.column_stack([1 - means, means]))
