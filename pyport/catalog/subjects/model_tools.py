"""What is done with a fit, against R: tests, diagnostics and the choice of terms."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import base
from pyport.base.models.fits import Fit
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Example,
    Port,
    Tolerance,
    example,
    linear_algebra,
    oracle,
    refused,
)
from pyport.catalog.inputs import Generator, pick
from pyport.semantics.missing import NA

_FAMILIES = ("lm", "lm", "gaussian", "poisson", "binomial", "Gamma", "quasipoisson")
_RIGHT_SIDES = ("x", "x + g", "g * x", "z + g + h", "0 + g + z", "x + I(2 * x) + h", "x + one + z")


def _data(generator: Generator, n: int, family: str) -> pd.DataFrame:
    """`z` has ties, `one` is constant, and the response may have a missing value."""
    x = generator.normal(size=n).round(2)
    responses = {
        "binomial": generator.binomial(10, 1 / (1 + np.exp(-x / 3))) / 10,
        "poisson": generator.poisson(np.exp(3 + x / 5)),
    }
    y = responses.get(family, generator.gamma(30, np.exp(x / 10) / 10)).astype(float)
    y[0] = pick(generator, y[0], NA)
    return pd.DataFrame(
        {
            "y": y,
            "x": x,
            "z": generator.permutation(np.arange(n) % 4).astype(float),
            "one": 1.0,
            "g": pd.Categorical(generator.permutation(np.resize(["a", "b", "c"], n))),
            "h": pd.Categorical(generator.permutation(np.resize(["u", "v"], n))),
        }
    )


def _model(generator: Generator, families: tuple[str, ...] = _FAMILIES) -> list[Any]:
    family = pick(generator, *families)
    n = pick(generator, 13, 20, 30)
    weights = pick(generator, None, generator.integers(1, 4, n).astype(float))
    if family == "binomial":
        weights = np.full(n, 10.0)
    return [f"y ~ {pick(generator, *_RIGHT_SIDES)}", family, _data(generator, n, family), weights]


def _anovas(generator: Generator) -> Example:
    change = pick(generator, ". ~ . + h", "~ . + z + I(z^2)", ". ~ 1", ". ~ . - x")
    return example(*_model(generator), change, pick(generator, "F", "Chisq", "Cp"))


def _influences(generator: Generator) -> Example:
    formula, family, data, weights = _model(generator)
    if weights is not None:
        weights[-1] *= pick(generator, 0, 1)
    return example(formula, family, data, weights)


def _intervals(generator: Generator) -> Example:
    return example(*_model(generator), pick(generator, 0.8, 0.95, 0.99))


def _searches(generator: Generator) -> Example:
    _, family, data, weights = _model(generator, _FAMILIES[:-1])
    start = pick(generator, "y ~ 1", "y ~ x + g", "y ~ h + z * x", "y ~ x + one")
    direction = pick(generator, "both", "backward", "forward")
    k = pick(generator, 1, 2, 3.5)
    return example(start, family, data, weights, "~ . + x * z + g", direction, k)


def _layouts(generator: Generator) -> Example:
    data = _data(generator, pick(generator, 10, 12, 30), "lm")
    formula = pick(generator, "y ~ g", "y ~ h + g", "y ~ g * h", "y ~ factor(z)")
    return example(formula, data, None, pick(generator, 0.9, 0.95))


def _fit(formula: str, family: str, data: pd.DataFrame, weights: Any) -> Fit:
    if family == "lm":
        return base.lm(formula, data, weights=weights)
    return base.glm(formula, family, data, weights)


def _columns(table: pd.DataFrame) -> dict[str, Any]:
    return {str(name): column.to_numpy() for name, column in table.items()}


def _table(table: pd.DataFrame) -> dict[str, Any]:
    return {"rows": list(table.index), "cells": _columns(table)}


def _anova_report(
    formula: str, family: str, data: pd.DataFrame, weights: Any, change: str, test: str
) -> dict[str, Any]:
    fit = _fit(formula, family, data, weights)
    other = base.update(fit, change)
    return {
        "terms": _table(base.anova(fit, test=test)),
        "models": _table(base.anova(fit, other, test=test)),
        "dropped": _table(base.drop1(fit, test="none" if test == "Cp" else test)),
        "updated": other.coefficients,
    }


def _influence_report(*model: Any) -> dict[str, Any]:
    fit = _fit(*model)
    return {
        "hat": base.hatvalues(fit),
        "standard": base.rstandard(fit),
        "student": base.rstudent(fit),
        "cook": base.cooks_distance(fit),
    }


def _confint_report(
    formula: str, family: str, data: pd.DataFrame, weights: Any, level: float
) -> pd.DataFrame:
    return base.confint(_fit(formula, family, data, weights), [1, 0], level)


def _step_report(
    formula: str,
    family: str,
    data: pd.DataFrame,
    weights: Any,
    upper: str,
    direction: str,
    k: float,
) -> dict[str, Any]:
    fit = base.step(_fit(formula, family, data, weights), upper, direction=direction, trace=0, k=k)
    assert fit.anova is not None
    path = _columns(fit.anova.drop(columns="Step"))
    return {"coefficients": fit.coefficients, "steps": list(fit.anova["Step"]), "path": path}


def _aov_report(formula: str, data: pd.DataFrame, weights: Any, level: float) -> dict[str, Any]:
    fit = base.aov(formula, data, weights=weights)
    return {"summary": _table(fit.summary()), "tukey": dict(base.tukey_hsd(fit, conf_level=level))}


def _tolerance(*_: Any) -> Tolerance:
    """The designs have condition numbers below 100, and a change in deviance may be 0."""
    return linear_algebra(100, scale=10)


def _port(
    name: str, report: Callable[..., Any], make: Callable[[Generator], Example], *covers: Any
) -> Port:
    generated: st.SearchStrategy[Example] = inputs.generators.map(make)
    return Port(
        name,
        f"{name}.report",
        {"base": report},
        generated,
        scripts=[oracle(__file__)],
        tolerance=_tolerance,
        # Earlier versions profile only through MASS, and choose no test for a glm.
        requires="getRversion() >= '4.4'",
        covers=covers,
    )


def _small() -> pd.DataFrame:
    columns = {"y": [1.0, 3, 2, 5, 4, 7], "x": [1.0, 2, 1, 2, 1, NA]}
    return pd.DataFrame({**columns, "g": pd.Categorical(list("aabbcc"))})


def _weighted_layout() -> Example:
    return example("y ~ g", _small(), np.arange(1.0, 7), 0.95)


def _other_response() -> Example:
    return example("y ~ g", "lm", _small(), None, "log(.) ~ .", "F")


def _scope_with_gaps() -> Example:
    return example("y ~ 1", "lm", _small(), None, "~ x", "forward", 50)


PORTS = [
    _port("anova", _anova_report, _anovas, base.anova, base.update, base.drop1),
    _port(
        "influence", _influence_report, _influences,
        base.hatvalues, base.rstandard, base.rstudent, base.cooks_distance,
    ),
    _port("confint", _confint_report, _intervals, base.confint),
    _port("step", _step_report, _searches, base.step),
    _port("aov", _aov_report, _layouts, base.aov, base.tukey_hsd),
]  # fmt: skip
DECLARED = [
    Declared(
        "`TukeyHSD` of a weighted fit",
        "It ignores the weights in the standard errors",
        "It raises an error",
        [refused("aov", _weighted_layout, "with weights")],
    ),
    Declared(
        "`anova` of fits to different responses",
        "It warns, and leaves some of them out",
        "It raises an error",
        [refused("anova", _other_response, "same response")],
    ),
    Declared(
        "`step` with a variable in its scope that is missing in rows of the fit",
        "It warns, and scores the models on fewer rows",
        "It raises an error",
        [refused("step", _scope_with_gaps, "same rows")],
    ),
]
