"""The result of `train`."""

from dataclasses import dataclass
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from pyport.base.models.generalized import Glm
from pyport.base.models.linear import Lm
from pyport.base.random.rng import RNG, resolve_rng
from pyport.cran.caret_package.control import TrainControl, describe
from pyport.cran.caret_package.knn_learner import KnnModel
from pyport.cran.caret_package.learners import Learner
from pyport.cran.caret_package.performance import metrics_for
from pyport.cran.caret_package.predictors import Predictors, PredictorSource, refuse_values
from pyport.cran.caret_package.scaling import Scaling
from pyport.cran.mass_package.linear import Lda
from pyport.cran.mass_package.quadratic import Qda
from pyport.semantics.coercion import as_text
from pyport.semantics.missing import NA
from pyport.semantics.printing import format_matrix
from pyport.semantics.types import Data, Factor
from pyport.validation.scalars import check_choice


@dataclass(frozen=True, eq=False, repr=False)
class Train:
    """The result of `train`. It prints much as R's does.

    Attributes
    ----------
    method, metric, maximize
        As for `train`, with the defaults filled in.
    model_type : {"Classification", "Regression"}
        Which of the two the outcome asked for.
    results : DataFrame
        A row for each candidate, with the mean and the standard deviation of each metric over the
        resamples. LOOCV scores all its predictions together, and has no standard deviations.
    best_tune : DataFrame of one row
        The candidate that was chosen, under its label in `results`.
    resample : DataFrame or None
        That candidate's metrics in each resample, in R's order. LOOCV and "none" have none.
    final_model : KnnModel, Lm, Glm, Lda or Qda
        The fit of that candidate to all the rows, after `pre_process`.
    """

    method: str
    model_type: str
    results: pd.DataFrame
    best_tune: pd.DataFrame
    metric: str
    final_model: KnnModel | Lm | Glm | Lda | Qda
    resample: pd.DataFrame | None
    maximize: bool
    _learner: Learner
    _source: PredictorSource
    _scaling: Scaling
    _control: TrainControl

    @overload
    def predict(
        self, newdata: Data | None = ..., type: Literal["raw"] = ..., *, rng: RNG | None = ...
    ) -> "Factor | pd.Series[float]": ...
    @overload
    def predict(
        self, newdata: Data | None = ..., type: Literal["prob"] = ..., *, rng: RNG | None = ...
    ) -> pd.DataFrame: ...
    def predict(
        self, newdata: Data | None = None, type: str = "raw", *, rng: RNG | None = None
    ) -> "Factor | pd.Series[float] | pd.DataFrame":
        """Predict with the final model, as R's `predict` does for the result of `train`.

        Parameters
        ----------
        newdata : DataFrame or array_like of m rows, optional
            The rows to predict for, before any `pre_process`. By default, the training rows.
        type : {"raw", "prob"}
            The classes or numbers, or the probability of each class.
        rng : RNG, optional
            The stream that settles tied votes, in place of the default one. As in R, "prob"
            makes the same draws as "raw".

        Returns
        -------
        Categorical or Series of shape (m,), or DataFrame of shape (m, classes)
            The classes; or the numbers or probabilities, under the row labels of `newdata`.

        Notes
        -----
        Unlike R's, it matches the columns of a data frame by name, and gives a row with a missing
        value a missing prediction, where R drops the row.

        Examples
        --------
        >>> iris = datasets.iris()
        >>> fit = cran.train("Species ~ .", iris, "knn", tune_grid={"k": [5]})
        >>> fit.predict(iris.iloc[[0, 72]], type="prob")
            setosa  versicolor  virginica
        0      1.0         0.0        0.0
        72     0.0         0.4        0.6
        """
        y = self._source.sample.y
        check_choice("type", type, ["raw", "prob"] if isinstance(y, pd.Categorical) else ["raw"])
        x = self._source.sample.x if newdata is None else self._source.read(newdata)
        refuse_values("newdata", x, np.isinf(x.values))
        complete = np.flatnonzero(~np.isnan(x.values).any(axis=1))
        scaled = self._scaling.apply(x.take(complete))
        predicted = self._learner.predict(self.final_model, scaled, resolve_rng(rng))
        if not isinstance(y, pd.Categorical):
            numbers = np.full(len(x.labels), NA)
            numbers[complete] = predicted.values
            return pd.Series(numbers, x.labels)
        if type == "prob":
            shares = np.full((len(x.labels), len(y.categories)), NA)
            shares[complete] = predicted.shares
            return pd.DataFrame(shares, x.labels, y.categories)
        codes = np.full(len(x.labels), -1)
        codes[complete] = predicted.values
        return pd.Categorical.from_codes(codes, dtype=y.dtype)

    def __repr__(self) -> str:
        x, y = self._source.sample
        sizes = [f"{len(y)} samples", f"{len(x.names)} predictors"]
        if isinstance(y, pd.Categorical):
            listed = ", ".join(f"'{as_text(label)}'" for label in y.categories)
            sizes.append(f"{len(y.categories)} classes: {listed}")
        setting = [_describe_scaling(self._scaling, x), f"Resampling: {describe(self._control)}"]
        paragraphs = [self._learner.title, "\n".join(sizes), "\n".join(setting)]
        if len(self.results):
            paragraphs.append(self._table(metrics_for(y)))
        if len(self.results) > 1:
            extreme = "largest" if self.maximize else "smallest"
            chosen = f"{self._learner.parameter} = {as_text(self.best_tune.iloc[0, 0])}"
            paragraphs.append(
                f"{self.metric} was used to select the optimal model using the {extreme} value.\n"
                f"The final value used for the model was {chosen}."
            )
        return "\n\n".join(paragraphs)

    def _table(self, metrics: list[str]) -> str:
        table = self.results[metrics].set_axis([""] * len(self.results))
        parameter = self._learner.parameter
        candidates: list[Any] = self.results[parameter].tolist()
        if candidates != ["none"]:
            table.insert(0, parameter, [as_text(each) for each in candidates])
        return format_matrix(table, gap=2)


def _describe_scaling(scaling: Scaling, x: Predictors) -> str:
    done = []
    kept = x if scaling.is_kept is None else x.select(scaling.is_kept)
    count = kept.is_number.sum()
    if scaling.floors is not None:
        done.append(f"re-scaling to [0, 1] ({count})")
    else:
        parts = {"centered": scaling.centres, "scaled": scaling.spreads}
        done += [f"{title} ({count})" for title, part in parts.items() if part is not None]
    if len(kept.names) < len(x.names):
        done.append(f"remove ({len(x.names) - len(kept.names)})")
    if not done:
        return "No pre-processing"
    return f"Pre-processing: {', '.join(done)}"
