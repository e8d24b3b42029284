"""`pyport.cran` against the real `class` and `boot` packages."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import cran, datasets
from pyport.base import mean, poly
from pyport.catalog import inputs
from pyport.catalog.entries import Example, Port, Tolerance, condition, example, linear_algebra
from pyport.catalog.statistics import returns, with_statistic
from pyport.cran.boot_package.glm_cv import squared_error
from pyport.parity import Pair, RSource

_COSTS = {
    "squared": ("function(y, yhat) mean((y - yhat)^2)", squared_error),
    "absolute": ("function(y, yhat) mean(abs(y - yhat))", lambda y, yhat: mean(abs(y - yhat))),
}
# The last depends on the training rows, so each fold must go through the formula.
_FORMULAS = ["y ~ x", "y ~ x + w", "y ~ poly(x, 2)", "y ~ I((x - mean(x)) * (x - mean(x)))"]


@st.composite
def _classifications(draw: st.DrawFn, has_test: bool) -> Example:
    x, y, z, k = draw(inputs.classifications(queries=6, most_rows=60))
    least = draw(st.just(0) | st.integers(0, k))
    rules = k, least, draw(st.booleans()), draw(st.booleans())
    return example(*((x, z) if has_test else (x,)), y, *rules, seed=draw(inputs.streams)["seed"])


def _smarket(has_test: bool) -> list[Example]:
    data = datasets.smarket()
    lags, is_past = data[["Lag1", "Lag2"]].to_numpy(), (data.Year < 2005).to_numpy()
    points = (lags[is_past], lags[~is_past]) if has_test else (lags[is_past],)
    return [example(*points, data.Direction.array[is_past], k, seed=1) for k in (1, 3)]


@st.composite
def _strata(draw: st.DrawFn, rows: int) -> dict[str, Any]:
    """None, or a few, perhaps with a stratum of one."""
    if not draw(st.booleans()):
        return {}
    strata = draw(inputs.generators).choice([7, 2, 4], rows)
    strata[0] = draw(st.sampled_from([7, 3]))
    return {"strata": strata}


@st.composite
def _boots(draw: st.DrawFn) -> Example:
    df = draw(returns(least_rows=2))
    name = draw(st.sampled_from(["mean", "mean and sd", "drawing", "sometimes drawing"]))
    options = {"simple": draw(st.booleans()), **draw(_strata(len(df))), **draw(inputs.streams)}
    return example(df, name, draw(st.integers(1, 12)), **options)


@st.composite
def _intervals(draw: st.DrawFn) -> Example:
    """With fewer resamples than rows BCa takes the jackknife, and otherwise a regression."""
    df = draw(returns(least_rows=14))
    count = draw(st.sampled_from([len(df) - 1, 79, 100, 199]))
    conf = draw(st.sampled_from([0.95, 0.9, 0.5]) | st.floats(0.5, 0.99))
    name = draw(st.sampled_from(["mean", "sd", "func.1"]))
    return example(df, name, count, conf=conf, **draw(_strata(len(df))), **draw(inputs.streams))


def _boot_ci(data: pd.DataFrame, statistic: Any, R: int, conf: float = 0.95, **options: Any) -> Any:
    return cran.boot_ci(cran.boot(data, statistic, R, **options), conf)


@st.composite
def _models(draw: st.DrawFn) -> Example:
    generator, n = draw(inputs.generators), draw(st.integers(50, 70))
    x, w = generator.uniform(-1, 1, (2, n))
    responses = {
        "gaussian": x + generator.normal(size=n),
        "binomial": generator.binomial(1, 1 / (1 + np.exp(-x))),
        "poisson": generator.poisson(np.exp(x + 1)),
    }
    family = draw(st.sampled_from(list(responses)))
    data = pd.DataFrame({"x": x, "w": w, "y": responses[family]})
    choices = draw(st.sampled_from(_FORMULAS)), family, draw(st.sampled_from(list(_COSTS)))
    # R refits once for each fold, so many folds are the rarer case.
    K = draw(st.integers(2, n if generator.random() < 0.15 else 6))
    return example(data, *choices, K, **draw(inputs.streams))


def _cv_glm(data: pd.DataFrame, formula: str, family: str, cost: Any, K: int) -> Any:
    from statsmodels.genmod import families
    from statsmodels.genmod.generalized_linear_model import GLM

    names = {"poly": poly, "mean": mean}
    model = GLM.from_formula(
        formula, data, family=getattr(families, family.title())(), eval_env=names
    )
    return cran.cv_glm(data, model.fit(), cost, K)


def _with_cost(source: RSource, args: tuple[Any, ...]) -> tuple[Any, ...]:
    code, python = _COSTS[args[3]]
    return *args[:3], Pair(source.function(code), python), args[4]


def _glm_tolerance(data: pd.DataFrame, *_: Any) -> Tolerance:
    # Each of several iterations solves a weighted system for each fold.
    return linear_algebra(10 * condition(np.vander(data.x, 3)))


def _auto() -> list[Example]:
    auto = datasets.auto()
    data = pd.DataFrame({"x": auto.horsepower, "y": auto.mpg})
    return [
        example(data, f"y ~ poly(x, {d})", "gaussian", "squared", K, seed=17)
        for d, K in ((1, 10), (5, 392))
    ]


PORTS = [
    Port(
        "class::knn",
        "with.prob(class::knn)",
        {"cran": cran.knn},
        _classifications(has_test=True),
        lambda: _smarket(has_test=True),
    ),
    Port(
        "class::knn.cv",
        "with.prob(class::knn.cv)",
        {"cran": cran.knn_cv},
        _classifications(has_test=False),
        lambda: _smarket(has_test=False),
    ),
    Port(
        "boot::boot",
        "function(...) boot::boot(...)[c('t0', 't')]",
        {"cran": cran.boot},
        _boots(),
        lambda: [example(datasets.portfolio(), "weight", 200, seed=1)],
        prepare=with_statistic,
    ),
    Port(
        "boot::boot.ci",
        "function(..., conf = 0.95) intervals(boot::boot.ci(boot::boot(...), conf, "
        "c('norm', 'basic', 'perc', 'bca')))",
        {"cran": _boot_ci},
        _intervals(),
        lambda: [example(datasets.portfolio(), "weight", 1000, seed=1)],
        # BCa regresses on the n rows' counts, whose condition number is about n.
        lambda data, *_, **__: linear_algebra(len(data), scale=1),
        with_statistic,
    ),
    Port(
        "boot::cv.glm",
        "cv.glm.skipping",
        {"cran": _cv_glm},
        _models(),
        _auto,
        _glm_tolerance,
        _with_cost,
    ),
]
