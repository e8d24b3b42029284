"""`pyport.cran` against the cross-validation of R's package `boot`."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import cran, datasets
from pyport.base import factor, mean, poly  # noqa: F401 - a formula calls poly
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    Tolerance,
    condition,
    constant,
    example,
    linear_algebra,
    oracle,
)
from pyport.cran.boot_package.glm_cv import squared_error
from pyport.parity import Pair, RSource

_COSTS = {
    "squared": Pair("function(y, yhat) mean((y - yhat)^2)", squared_error),
    "absolute": Pair("function(y, yhat) mean(abs(y - yhat))", lambda y, yhat: mean(abs(y - yhat))),
    # This one tells which level of a factor is modelled.
    "asymmetric": Pair(
        "function(y, yhat) mean((1 + 4 * (y > yhat)) * abs(y - yhat))",
        lambda y, yhat: mean((1 + 4 * (y > yhat)) * abs(y - yhat)),
    ),
}
_FORMULAS = [
    "y ~ x",
    "y ~ x + w",
    "y ~ poly(x, 2)",
    # These learn from the training rows, so each fold must go through the formula.
    "y ~ I((x - mean(x)) * (x - mean(x)))",
    "y ~ bs(w, df = 3, degree = 2)",
]


@st.composite
def _models(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    n = draw(st.integers(50, 70))
    x, w = generator.uniform(-1, 1, (2, n))
    successes = generator.binomial(1, 1 / (1 + np.exp(-x)))
    family, y = inputs.pick(
        generator,
        ("gaussian", x + generator.normal(size=n)),
        ("poisson", generator.poisson(np.exp(x + 1))),
        ("binomial", successes),
        ("binomial", successes == 1),
        ("binomial", factor(successes, [0, 1], generator.permutation(["no", "Yes"]))),
    )
    data = inputs.relabelled(generator, pd.DataFrame({"x": x, "w": w, "y": y}))
    formula = inputs.pick(generator, *_FORMULAS)
    if family == "gaussian" and generator.random() < 0.4:
        formula = formula.replace("y ~", "I(y - mean(y)) ~")
    cost = inputs.pick(generator, *_COSTS)
    # R refits once for each fold, so many folds are the rarer case.
    K = draw(st.integers(2, n if generator.random() < 0.15 else 6))
    return example(data, formula, family, cost, K, **draw(inputs.streams))


def _cv_glm(data: pd.DataFrame, formula: str, family: str, cost: Any, K: int) -> Any:
    import statsmodels.api as sm

    distribution = getattr(sm.families, family.title())()
    # statsmodels finds `poly` and `mean` among this module's names.
    model = sm.GLM.from_formula(formula, data, family=distribution)
    return cran.cv_glm(data, model.fit(), cost, K)


def _with_cost(source: RSource, args: tuple[Any, ...]) -> tuple[Any, ...]:
    data, formula, family, name, K = args
    cost = _COSTS[name]
    return data, formula, family, Pair(source.function(cost.r), cost.python), K


def _tolerance(data: pd.DataFrame, *_: Any) -> Tolerance:
    # Each of several iterations solves a weighted system for each fold.
    return linear_algebra(10 * condition(np.vander(data.x, 3)))


def _real_models() -> list[Example]:
    auto = datasets.auto().rename(columns={"horsepower": "x", "mpg": "y"})[["x", "y"]]
    smarket = datasets.smarket().rename(columns={"Lag1": "x"})[["x", "Lag2", "Direction"]]
    return [
        example(auto, "y ~ poly(x, 1)", "gaussian", "squared", 10, seed=17),
        example(auto, "y ~ poly(x, 5)", "gaussian", "squared", 392, seed=17),
        example(auto, "y ~ bs(x, df = 4)", "gaussian", "squared", 10, seed=1),
        example(smarket, "Direction ~ x + Lag2", "binomial", "asymmetric", 10, seed=1),
    ]


def _empty_fold() -> Example:
    x = np.arange(13.0)
    data = pd.DataFrame({"x": x, "y": x * x % 7})
    return example(data, "y ~ x", "gaussian", "squared", 6, seed=14)


PORTS = [
    Port(
        "boot::cv.glm",
        "cv.glm.skipping",
        {"cran": _cv_glm},
        _models(),
        _real_models,
        [oracle(__file__)],
        _tolerance,
        _with_cost,
        covers=[cran.cv_glm],
    ),
]

DECLARED = [
    Declared(
        "`cv.glm` when a fold happens to be empty",
        "Both values of `delta` are NaN",
        "It gives the other folds' result",
        [
            Demonstration(
                "boot::cv.glm",
                _empty_fold,
                r=constant("list(delta = c(NaN, NaN), K = 6)"),
                python=Gives("cv.glm.skipping"),
                r_code="cv.glm.with.nan",
            )
        ],
    ),
]
