"""`caret::train`."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from pyport.base.models.families import Family
from pyport.base.random.rng import RNG, resolve_rng
from pyport.cran.caret_package import tuning
from pyport.cran.caret_package.control import TrainControl, draw_resamples, train_control
from pyport.cran.caret_package.discriminant_learners import LdaLearner, QdaLearner
from pyport.cran.caret_package.knn_learner import KnnLearner
from pyport.cran.caret_package.learners import Experiment, Learner
from pyport.cran.caret_package.linear_learners import GlmLearner, LmLearner
from pyport.cran.caret_package.performance import metrics_for
from pyport.cran.caret_package.predictors import PredictorSource, from_columns, from_formula
from pyport.cran.caret_package.scaling import as_steps, learn_scaling
from pyport.cran.caret_package.trained import Train
from pyport.semantics.types import Data
from pyport.validation.arrays import as_vector
from pyport.validation.frames import formula_data, to_pandas
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_count, as_flag, check_choice

_LEARNERS: dict[str, Callable[[], Learner]] = {
    "knn": KnnLearner,
    "lm": LmLearner,
    "lda": LdaLearner,
    "qda": QdaLearner,
}
_UNSUPPORTED = {"weights": None, "subset": None, "contrasts": None}
# The seed of the resamples is at most this, and that of each fit at most that.
_RESAMPLING_SEEDS = 2**31 - 1
_FITTING_SEEDS = 10**6
# caret learns the names of the metrics by scoring up to this many made-up predictions.
_TRIAL_ROWS = 10


def train(
    x: str | Data,
    y: Data | None = None,
    method: str = "rf",
    pre_process: str | Sequence[str] | None = None,
    *,
    data: Data | None = None,
    metric: str | None = None,
    maximize: bool | None = None,
    tr_control: TrainControl | None = None,
    tune_grid: pd.DataFrame | Mapping[str, Data] | None = None,
    tune_length: int | None = None,
    family: str | Family | Callable[[], Family] | None = None,
    na_action: Literal["na.fail", "na.omit"] = "na.fail",
    rng: RNG | None = None,
    **options: object,
) -> Train:
    """Tune a model by resampling and fit the best candidate, as `caret::train` does.

    Parameters
    ----------
    x : str, or DataFrame or array_like of shape (n, p)
        R's formula, or the predictors.
    y : array_like of shape (n,), or DataFrame
        The outcome, or after a formula its data. Numbers ask for regression, and anything else for
        classification.
    method : {"knn", "lm", "glm", "lda", "qda"}
        The model. R's default, "rf", is not offered.
    pre_process : str or list of str, optional
        Any of "zv", "nzv", "center", "scale" and "range", as for `pre_process`. They are learnt
        afresh from the training rows of each resample.
    data : DataFrame, optional
        The formula's data, by name.
    metric : str, optional
        What decides the best candidate: "Accuracy" or "Kappa" for classes, and "RMSE", "Rsquared"
        or "MAE" for numbers. The default is the first.
    maximize : bool, optional
        Whether larger is better. By default it is, but for "RMSE" and "MAE".
    tr_control : TrainControl, optional
        From `train_control`. The default is 25 bootstrap resamples.
    tune_grid : dict or DataFrame, optional
        The candidates: `{"k": [...]}` for "knn", or `{"intercept": [...]}` for "lm".
    tune_length : int, optional
        Without a grid, how many of k = 5, 7, 9 ... to try. The default is 3.
    family : str or Family, optional
        For "glm". The default is binomial for classes, and gaussian for numbers.
    na_action : {"na.fail", "na.omit"}
        Whether a formula refuses or drops the rows that have a missing value.
    rng : RNG, optional
        The stream to draw from, in place of the default one. As in R, it is left newly seeded.
    **options
        R's other options, which are refused by name.

    Returns
    -------
    Train
        With `results`, `best_tune`, `resample`, `final_model` and `predict`.

    Notes
    -----
    As in R, a resample whose fit fails is left out with a warning, and of two values of k that do
    equally well the larger is chosen. Unlike R's, it takes a logical outcome and a matrix without
    column names, and refuses an offset, an unknown metric, and missing values in `x`.

    Examples
    --------
    >>> base.set_seed(1)
    >>> control = cran.train_control("cv", number=5)
    >>> fit = cran.train(
    ...     "Species ~ .", datasets.iris(), "knn", tr_control=control, tune_grid={"k": [4, 6]}
    ... )
    >>> fit.results[["k", "Accuracy"]]
       k  Accuracy
    0  4  0.960000
    1  6  0.966667
    """
    refuse_unsupported("train", options, _UNSUPPORTED)
    if options:
        raise NotImplementedError(f"train does not support the option {next(iter(options))!r}.")
    control = train_control() if tr_control is None else tr_control
    if not isinstance(control, TrainControl):
        raise TypeError(f"tr_control must come from train_control(), not be {control!r}.")
    source = _as_source(x, y, data, na_action)
    sample = source.sample
    classifies = isinstance(sample.y, pd.Categorical)
    learner = _as_learner(method, family, classifies)
    candidates = _as_candidates(learner, tune_grid, tune_length, control)
    learner.check(sample, candidates)
    experiment = Experiment(learner, sample, as_steps("pre_process", pre_process), candidates)
    goal = _as_goal(metric, maximize, metrics_for(sample.y))

    rng = resolve_rng(rng)
    with rng.lock:
        resampling_seed = int(rng.positions(_RESAMPLING_SEEDS, 1)[0]) + 1
        if control.method == "none":
            tuned = _skip_tuning(experiment, rng)
        else:
            tuned = _tune(experiment, control, goal, resampling_seed, rng)

    scaling = learn_scaling(sample.x, experiment.steps)
    scaled = sample._replace(x=scaling.apply(sample.x))
    return Train(
        method=method,
        model_type="Classification" if classifies else "Regression",
        results=tuned.results,
        best_tune=tuned.best_tune,
        metric=goal.metric,
        final_model=learner.fit(scaled, tuned.best_tune[learner.parameter].item()),
        resample=tuned.resample,
        maximize=goal.maximize,
        _learner=learner,
        _source=source,
        _scaling=scaling,
        _control=control,
    )


class _Goal(NamedTuple):
    metric: str
    maximize: bool


class _Tuned(NamedTuple):
    results: pd.DataFrame
    best_tune: pd.DataFrame
    resample: pd.DataFrame | None


def _tune(
    experiment: Experiment, control: TrainControl, goal: _Goal, resampling_seed: int, rng: RNG
) -> _Tuned:
    """The resamples and each fit have streams of their own, whose seeds come from `rng`."""
    learner, sample, _, candidates = experiment
    side = copy.copy(rng)
    side.reseed(resampling_seed)
    resamples = draw_resamples(control, sample.y, side)
    fits = len(resamples) * len(candidates)
    if fits >= _FITTING_SEEDS:
        raise ValueError(f"Resamples times candidates must be below {_FITTING_SEEDS}, not {fits}.")
    seeds = rng.positions(_FITTING_SEEDS, fits + 1, replace=False) + 1
    # The last is for the final fit, which draws nothing.
    rng.reseed(int(seeds[-1]))

    by_resample = seeds[:-1].reshape(len(resamples), len(candidates))
    held_out = tuning.predict_held_out(experiment, resamples, by_resample, side)
    measure = tuning.pool if control.method == "LOOCV" else tuning.average
    results, scores = measure(experiment, held_out)
    best_row = tuning.choose(results, learner, goal.metric, goal.maximize)
    best_tune = results.loc[[best_row], [learner.parameter]]
    if scores is None:
        return _Tuned(results, best_tune, None)
    best = candidates.index(best_tune[learner.parameter].item())
    resample = tuning.scores_of_best(scores, best, metrics_for(sample.y), list(resamples))
    return _Tuned(results, best_tune, resample)


def _skip_tuning(experiment: Experiment, rng: RNG) -> _Tuned:
    learner, sample, _, candidates = experiment
    # Only here does no new seed hide the draws of caret's trial: predictions, outcomes and rows.
    n = len(sample.y)
    size = min(_TRIAL_ROWS, n)
    values = size if isinstance(sample.y, pd.Categorical) else n
    for population in (values, values, n):
        rng.positions(population, size, replace=False)
    best_tune = pd.DataFrame({learner.parameter: candidates})
    blank = pd.DataFrame(np.nan, best_tune.index, metrics_for(sample.y))
    return _Tuned(blank.join(best_tune).iloc[:0], best_tune, None)


def _as_source(x: Any, y: Any, data: Any, na_action: str) -> PredictorSource:
    check_choice("na_action", na_action, ["na.fail", "na.omit"])
    if isinstance(x, str):
        return from_formula(x, formula_data(x, y, data), na_action == "na.omit")
    if y is None or data is not None or na_action != "na.fail":
        raise TypeError("train() needs y, and takes no data or na_action, unless x is a formula.")
    return from_columns(x, y)


def _as_learner(method: str, family: Any, classifies: bool) -> Learner:
    if method == "glm":
        return GlmLearner(family, classifies)
    if method not in _LEARNERS:
        raise NotImplementedError(
            f"train supports only the methods 'knn', 'lm', 'glm', 'lda' and 'qda', not {method!r}."
        )
    if family is not None:
        raise ValueError(f"family must be left out for method {method!r}, not be {family!r}.")
    return _LEARNERS[method]()


def _as_candidates(
    learner: Learner, grid: Any, length: int | None, control: TrainControl
) -> list[Any]:
    if length is None:
        length = 1 if control.method == "none" else 3
    if grid is None:
        candidates = learner.default_grid(as_count("tune_length", length, 1))
    else:
        candidates = list(dict.fromkeys(_grid_column(to_pandas(grid), learner.parameter)))
    if not candidates:
        raise ValueError("tune_grid must have at least 1 candidate, not 0.")
    if control.method == "none" and len(candidates) > 1:
        raise ValueError(f"There must be 1 candidate without resampling, not {len(candidates)}.")
    return candidates


def _grid_column(grid: Any, parameter: str) -> list[Any]:
    if not isinstance(grid, (pd.DataFrame, Mapping)):
        raise TypeError(f"tune_grid must be a dict such as {{{parameter!r}: [...]}}, not {grid!r}.")
    names = list(grid)
    # Older scripts put a dot before the name.
    if names not in ([parameter], [f".{parameter}"]):
        raise ValueError(f"tune_grid must have the one column {parameter!r}, not {names}.")
    return list(as_vector("tune_grid", grid[names[0]]).tolist())


def _as_goal(metric: str | None, maximize: bool | None, metrics: list[str]) -> _Goal:
    if metric is None:
        metric = metrics[0]
    check_choice("metric", metric, metrics)
    if maximize is None:
        maximize = metric not in ("RMSE", "MAE")
    return _Goal(metric, as_flag("maximize", maximize))
