"""`base.lm` and `base.glm` against R's, with their summaries and predictions."""

import sys
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import base, datasets
from pyport.base.models.families import Family
from pyport.base.models.generalized import Glm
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
    example,
    linear_algebra,
    oracle,
    refused,
)
from pyport.catalog.inputs import Generator, pick
from pyport.catalog.subjects.formulas import FACTOR_TERMS, NUMERIC_TERMS, predictors
from pyport.semantics.missing import NA

Options = dict[str, Any]

_FAMILIES: dict[str, Callable[[str], Family]] = {
    "gaussian": base.gaussian,
    "binomial": base.binomial,
    "poisson": base.poisson,
    "Gamma": base.Gamma,
    "inverse.gaussian": base.inverse_gaussian,
    "quasibinomial": base.quasibinomial,
    "quasipoisson": base.quasipoisson,
}


def _right_side(generator: Generator) -> str:
    first, second = (pick(generator, *NUMERIC_TERMS[i]) for i in generator.permutation(3)[:2])
    group, other = (pick(generator, *FACTOR_TERMS[i]) for i in generator.permutation(5)[:2])
    return str(
        pick(
            generator,
            "1",
            f"{first} + {group}",
            f"{group} + {first} + {second} + {other}",
            f"{first} + {group} * `a b`",
            f"{group} * {other}",
            f"{group}/{first}",
            f"{first} + {group} - 1",
            f"0 + {first}",
            f"{first} + {group} + offset(w.1/10)",
            # These have aliased columns.
            f"{group}:{other}",
            f"x + I(2 * x) + {group}",
        )
    )


def _options(generator: Generator, n: int) -> Options:
    counts = generator.integers(1, 4, n)
    choices: dict[str, list[Any]] = {
        "subset": [generator.integers(n, size=n), generator.random(n) < 0.9, "w.1 < 2.8"],
        "weights": [counts, counts * (generator.random(n) < 0.9), "k + 1"],
        "offset": ["log(w.1)/10"],
    }
    return {name: pick(generator, *x) for name, x in choices.items() if generator.random() < 0.3}


def _new_rows(generator: Generator) -> pd.DataFrame:
    """Make rows that lack levels, and lie beyond the training data."""
    data = predictors(generator, 12, has_missing=True)[:7]
    return data.assign(x=1.2 * data.x)


@st.composite
def _linear_models(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    n = draw(st.integers(40, 50))
    data = predictors(generator, n, has_missing=generator.random() < 0.5)
    y = np.exp(data.x + generator.normal(size=n) / 2)
    data["y"] = np.where(generator.random(n) < 0.02, NA, y)
    response = pick(generator, "y", "y", "log(y)", "y/w.1", "scale(y)", "y > 1")
    formula = f"{response} ~ {_right_side(generator)}"
    return example(formula, data, _options(generator, n), _new_rows(generator))


class Response(NamedTuple):
    family: list[str]
    code: str
    columns: dict[str, Any]
    weights: str | None = None


def random_response(generator: Generator, x: Any) -> Response:
    """Draw a family and a link, and a response in one of the forms that the family takes."""
    n = len(x)
    trials = generator.integers(0, 9, n)
    chance = 1 / (1 + np.exp(-np.asarray(x)))
    hits = generator.binomial(trials, chance)
    is_hit = generator.random(n) < chance
    labels = np.where(is_hit, generator.choice(["b", "C"], n), "a")
    binomial = [
        pick(generator, "binomial", "binomial", "quasibinomial"),
        pick(generator, "logit", "logit", "probit", "cloglog", "cauchit"),
    ]
    poisson = [pick(generator, "poisson", "quasipoisson"), pick(generator, "log", "log", "sqrt")]
    positive = {"y": generator.gamma(20, (2 + chance) / 20)}
    responses = [
        Response(binomial, "y", {"y": is_hit}),
        Response(binomial, "y", {"y": pd.Categorical(labels, ["unused", "a", "b", "C"])}),
        Response(binomial, "cbind(y, m - y)", {"y": hits, "m": trials}),
        Response(binomial, "y/m", {"y": hits, "m": trials + 1}, weights="m"),
        Response(poisson, "y", {"y": generator.poisson(8 * chance + 2)}),
        Response(["gaussian", pick(generator, "identity", "log", "inverse")], "y", positive),
        Response(["Gamma", pick(generator, "inverse", "log", "identity")], "y", positive),
        Response(["inverse.gaussian", pick(generator, "1/mu^2", "log")], "y", positive),
    ]
    return responses[generator.integers(len(responses))]


@st.composite
def _generalized_models(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    n = draw(st.integers(70, 80))
    data = predictors(generator, n, has_missing=generator.random() < 0.5)
    response = random_response(generator, data.x)
    options = _options(generator, n)
    if response.weights:
        options["weights"] = response.weights
    formula = f"{response.code} ~ {_right_side(generator)}"
    data = data.assign(**response.columns)
    if _runs_away(formula, response.family, data, options):
        # Each step then multiplies the last one's rounding error, so only the first have digits.
        options["maxit"] = 4
    return example(formula, response.family, data, options, _new_rows(generator))


def _runs_away(formula: str, family: list[str], data: pd.DataFrame, options: Options) -> bool:
    fit = _quiet_fit(formula, family, data, options)
    return fit is not None and not (fit.converged and fit.coefficients.abs().max() < 1e6)


def _parts(result: object, names: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in names.split()}


def _shared_report(fit: Any, summary_parts: str) -> dict[str, Any]:
    return {
        **_parts(fit, "coefficients fitted_values residuals rank df_residual"),
        **_parts(fit, "deviance aic bic nobs"),
        "vcov": fit.vcov(),
        "summary": _parts(fit.summary(), summary_parts),
    }


def _lm_report(
    formula: str, data: pd.DataFrame, options: Options, newdata: pd.DataFrame | None = None
) -> dict[str, Any]:
    fit = base.lm(formula, data, **options)
    newdata = data if newdata is None else newdata
    parts = "coefficients residuals sigma df r_squared adj_r_squared fstatistic"
    return _shared_report(fit, parts) | {
        "confint": fit.confint(level=0.9),
        "confidence": fit.predict(newdata, se_fit=True, interval="confidence"),
        "prediction": fit.predict(newdata, interval="prediction", level=0.8),
    }


def fit_glm(formula: str, family: list[str], data: pd.DataFrame, options: Options) -> Glm:
    name, link = family
    return base.glm(formula, _FAMILIES[name](link), data, **options)


def _quiet_fit(formula: str, family: list[str], data: pd.DataFrame, options: Options) -> Glm | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return fit_glm(formula, family, data, options)
    except ValueError:
        return None


def _glm_report(
    formula: str,
    family: list[str],
    data: pd.DataFrame,
    options: Options,
    newdata: pd.DataFrame | None = None,
) -> dict[str, Any]:
    fit = fit_glm(formula, family, data, options)
    newdata = data if newdata is None else newdata
    parts = "coefficients dispersion null_deviance df_null iter"
    return {
        **_shared_report(fit, parts),
        **_parts(fit, "y weights prior_weights converged"),
        # Squared, since the root of a share that is 0 but for rounding has only half its digits.
        "shares": fit.resid() * fit.resid().abs(),
        "pearson": fit.resid("pearson"),
        "link": fit.predict(newdata),
        "response": _parts(fit.predict(newdata, "response", se_fit=True), "fit se_fit"),
    }


def _glm_tolerance(
    formula: str, family: list[str], data: pd.DataFrame, options: Options, *_: Any
) -> Tolerance:
    """Allow for the condition of the last weighted regression, as several steps compound it."""
    fit = _quiet_fit(formula, family, data, options)
    if fit is None:
        return Tolerance()
    X = fit.model_matrix().to_numpy()[:, fit.coefficients.notna()]
    weighted = X * np.sqrt(fit.weights.to_numpy())[:, None]
    rtol = linear_algebra(10 * condition(weighted)).rtol
    if family[0].endswith("binomial"):
        # In a separated fit, the last bit of a probability p is a large share of 1 - p.
        rtol += min(sys.float_info.epsilon / (1 - fit.fitted_values.max()), 1e-8)
    return Tolerance(rtol, rtol)


def _lm_tolerance(formula: str, data: pd.DataFrame, options: Options, *_: Any) -> Tolerance:
    return _glm_tolerance(formula, ["gaussian", "identity"], data, options)


def _real_linear_models() -> list[Example]:
    auto = datasets.auto().drop(columns="name")[::3]
    return [
        example("mpg ~ . + poly(horsepower, 2) + factor(origin)", auto, {}),
        example("Sepal.Length ~ Petal.Length * Species", datasets.iris(), {}),
    ]


def _real_generalized_models() -> list[Example]:
    smarket = datasets.smarket()[::10]
    return [
        example("Direction ~ . - Today", ["binomial", "logit"], smarket, {"subset": "Year < 2005"}),
        example("Assault ~ log(UrbanPop)", ["poisson", "log"], datasets.us_arrests(), {}),
    ]


def _small() -> pd.DataFrame:
    return pd.DataFrame({"x": [1.0, 2, 4, 5, 7, 9], "y": ["no", "Yes", "no", "Yes", "Yes", "no"]})


def _text_response() -> Example:
    return example("y ~ x", ["binomial", "logit"], _small(), {})


def _position_past_the_end() -> Example:
    return example("log(x) ~ x", _small(), {"subset": np.array([0, 1, 2, 3, 6])})


def _short_mask() -> Example:
    return example("log(x) ~ x", _small(), {"subset": np.array([True, True, False])})


def _offset_of_other_rows() -> Example:
    return example("log(x) ~ x", _small(), {"offset": np.arange(6.0)}, _small()[::-1])


def _new_level_of_removed_variable() -> Example:
    return example("log(x) ~ x + y - y", _small(), {}, _small().assign(y="other"))


PORTS = [
    Port(
        "lm",
        "lm.report",
        {"base": _lm_report},
        _linear_models(),
        _real_linear_models,
        [oracle(__file__)],
        _lm_tolerance,
        # Earlier versions count an offset in the R squared.
        requires="getRversion() >= '4.4'",
        covers=[base.lm],
    ),
    Port(
        "glm",
        "glm.report",
        {"base": _glm_report},
        _generalized_models(),
        _real_generalized_models,
        [oracle(__file__)],
        _glm_tolerance,
        covers=[base.glm, *_FAMILIES.values()],
    ),
]
DECLARED = [
    Declared(
        "A `subset` with a position past the end, or a mask that is too short",
        "It drops the position, and recycles the mask",
        "It raises an error",
        [
            refused("lm", _position_past_the_end, "positions from 0 to 5"),
            refused("lm", _short_mask, "one value for each of the 6 rows"),
        ],
    ),
    Declared(
        "`predict` on new data, for a fit whose `offset` was a vector",
        "It adds the offsets of the training rows",
        "It raises an error",
        [refused("lm", _offset_of_other_rows, "this fit got a vector")],
    ),
    Declared(
        "`predict` when a factor that the formula removes, as in `. - name`, has new levels",
        "It raises an error",
        "It predicts, since the factor plays no part",
        [
            Demonstration(
                "lm", _new_level_of_removed_variable, Raises("new level"), Gives("lm.of.x")
            )
        ],
    ),
    Declared(
        "A binomial `glm` whose response is text",
        "It raises an error",
        "It fits the factor of that text",
        [Demonstration("glm", _text_response, Raises("y values must be"), Gives("glm.of.factor"))],
    ),
]
