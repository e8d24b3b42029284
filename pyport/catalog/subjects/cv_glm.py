"""`pyport.cran` against the cross-validation of R's package `boot`."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import base, cran, datasets
from pyport.base import factor, mean, poly  # noqa: F401 - a formula calls poly
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    Raises,
    Tolerance,
    condition,
    constant,
    example,
    linear_algebra,
    oracle,
)
from pyport.catalog.subjects.formulas import FACTOR_TERMS, NUMERIC_TERMS, predictors
from pyport.catalog.subjects.models import fit_glm, random_response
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


@st.composite
def _own_models(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    n = draw(st.integers(70, 80))
    data = predictors(generator, n, has_missing=False)
    response = random_response(generator, data.x)
    if generator.random() < 0.3:
        y = data.x + generator.normal(size=n)
        code = inputs.pick(generator, "y", "y", "scale(y)")
        response = response._replace(family=["gaussian"], code=code, columns={"y": y}, weights=None)
    term = inputs.pick(generator, *NUMERIC_TERMS[0])
    group = inputs.pick(generator, *inputs.pick(generator, *FACTOR_TERMS))
    shape = inputs.pick(
        generator, "{0}", "{0} + {1}", "{0} + {1} - 1", "{0}:w.1", "{0} + offset(w.1/20)",
        "{1} + offset((w.1 - mean(w.1))/20)",
    )  # fmt: skip
    options = inputs.pick(generator, {}, {}, {"weights": "k + 1"}, {"offset": "w.1/20"})
    if response.weights:
        options = {"weights": response.weights}
    formula = f"{response.code} ~ {shape.format(term, group)}"
    cost = inputs.pick(generator, *_COSTS)
    K = draw(st.integers(4, n if generator.random() < 0.1 else 6))
    data = data.assign(**response.columns)
    return example(data, formula, response.family, cost, K, options, **draw(inputs.streams))


def _cv_own_fit(
    data: pd.DataFrame,
    formula: str,
    family: list[str],
    cost: Any,
    K: int,
    options: dict[str, str] | None = None,
) -> Any:
    """The Gaussian family without a link stands for `lm`."""
    arguments: dict[str, Any] = options or {}
    if family == ["gaussian"]:
        return cran.cv_glm(data, base.lm(formula, data, **arguments), cost, K)
    return cran.cv_glm(data, fit_glm(formula, family, data, arguments), cost, K)


def _with_cost(source: RSource, args: tuple[Any, ...]) -> tuple[Any, ...]:
    data, formula, family, name, K, *options = args
    cost = _COSTS[name]
    return data, formula, family, Pair(source.function(cost.r), cost.python), K, *options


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


def _of_lm() -> Example:
    data = datasets.auto().rename(columns={"weight": "x"})[:40]
    return example(data, "mpg ~ x", ["gaussian"], "squared", 4, seed=1)


def _with_subset() -> Example:
    return example(*_of_lm()["args"], {"subset": "x > 2000"}, seed=1)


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
    Port(
        "cv_glm",
        "cv.glm.skipping",
        {"cran": _cv_own_fit},
        _own_models(),
        requires="nzchar(system.file(package = 'boot'))",
        scripts=[oracle(__file__)],
        tolerance=_tolerance,
        prepare=_with_cost,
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
    Declared(
        "`cv.glm` of an `lm`",
        "Both values of `delta` are NaN",
        "It gives those of the Gaussian `glm`",
        [
            Demonstration(
                "cv_glm",
                _of_lm,
                r=constant("list(delta = c(NaN, NaN), K = 4)"),
                python=Gives("cv.glm.skipping"),
                r_code="cv.glm.of.lm",
            )
        ],
    ),
    Declared(
        "`cv.glm` of a fit with a `subset`",
        "It sets the predictions against other rows' responses",
        "It raises an error",
        [
            Demonstration(
                "cv_glm",
                _with_subset,
                Gives(),
                Raises("without subset"),
                r_code="cv.glm.as.published",
            )
        ],
    ),
]
