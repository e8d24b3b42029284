"""`pyport.cran` against `leaps::regsubsets` and `car::vif`."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import base, cran, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import Declared, Example, Port, example, linear_algebra, oracle, refused
from pyport.catalog.inputs import Generator, pick

_STATISTICS = ["rsq", "rss", "adjr2", "cp", "bic"]


def _best_subsets(x: Any, y: Any, **options: Any) -> dict[str, Any]:
    fit = cran.regsubsets(x, y, **options)
    summary = fit.summary()
    parts = {"which": summary.which.to_numpy(), "names": fit.xnames}
    statistics = {name: getattr(summary, name) for name in _STATISTICS}
    return parts | {"coef": fit.coef(len(summary.rss))} | statistics


def _inflation(formula: str, data: pd.DataFrame, family: str | None) -> Any:
    return cran.vif(base.lm(formula, data) if family is None else base.glm(formula, family, data))


def _correlated(generator: Generator, n: int, p: int) -> pd.DataFrame:
    shared = generator.normal(size=(n, 1)) * generator.normal(size=p)
    return pd.DataFrame(generator.normal(size=(n, p)) + shared).add_prefix("x")


@st.composite
def _searches(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    p = pick(generator, 2, 3, 5, 9)
    n = p + pick(generator, 6, 30)
    frame = _correlated(generator, n, p).round(pick(generator, 1, 8))
    y = frame.to_numpy() @ generator.normal(size=p) + generator.normal(size=n) * 3
    options = {
        "method": pick(generator, "exhaustive", "forward", "backward"),
        "nbest": pick(generator, 1, 1, 2, 4),
        "nvmax": pick(generator, 3, 8, 20),
    }
    if p > 3:
        options["force_in"] = pick(generator, None, None, "x2", np.array([3, 1]))
    if generator.integers(2):
        return example(pick(generator, frame, frame.to_numpy()) if p < 4 else frame, y, **options)
    data = frame.assign(y=y, g=generator.permutation(np.resize(["b", "B", "a"], n)))
    data.loc[0, "x0"] = pick(generator, 0, base.NA)
    return example("y ~ .", data, **options)


@st.composite
def _fits(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    family = pick(generator, None, None, "poisson")
    n = 40 if family else pick(generator, 12, 40)
    data = _correlated(generator, n, 3).assign(
        y=generator.poisson(5, n), g=generator.permutation(np.resize(["b", "B", "a"], n)), one=1.0
    )
    data.loc[0, "x0"] = pick(generator, 0, base.NA)
    terms = ["x0 + x1 + x2", "x0 * x1", "x0 + g", "g * x1", "poly(x1, 2) + I(x2 > x1)"]
    terms = 4 * terms + ["0 + x0 + g", "x0", "x0 + one"]
    return example(f"y ~ {pick(generator, *terms)}", data, family)


def _tolerance(*_: Any, **__: Any) -> Any:
    return linear_algebra(300, scale=1)


PORTS = [
    Port(
        "leaps::regsubsets",
        "best.subsets",
        {"cran": _best_subsets},
        _searches(),
        lambda: [example("mpg ~ .", datasets.auto().drop(columns="name"), nbest=3)],
        [oracle(__file__)],
        _tolerance,
        covers=[cran.regsubsets],
    ),
    Port(
        "car::vif",
        "inflation",
        {"cran": _inflation},
        _fits(),
        scripts=[oracle(__file__)],
        tolerance=_tolerance,
        covers=[cran.vif],
    ),
]


def _arrests(formula: str) -> Example:
    return example(formula, datasets.us_arrests())


DECLARED = [
    Declared(
        "`regsubsets` with predictors that are linearly dependent",
        "It warns and reorders them, after which `coef` may give those of another model",
        "They are refused",
        [refused("leaps::regsubsets", lambda: _arrests("Murder ~ . + I(2 * Rape)"), "independent")],
    ),
    Declared(
        "`regsubsets` with a formula that has an offset or no intercept",
        "It ignores the offset, and puts an intercept in place of the first predictor",
        "They are refused",
        [
            refused("leaps::regsubsets", lambda: _arrests("Murder ~ 0 + ."), "intercept"),
            refused("leaps::regsubsets", lambda: _arrests("Murder ~ . + offset(Rape)"), "offset"),
        ],
    ),
]
