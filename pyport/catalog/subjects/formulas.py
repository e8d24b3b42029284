"""`base.model_matrix` against R's, and the data and formulas on which models are tested."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import base, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    Tolerance,
    base_port,
    example,
    linear_algebra,
    oracle,
    refused,
)
from pyport.catalog.inputs import Generator, pick
from pyport.semantics.missing import NA

# Each group makes like columns, so a model that is to be well conditioned takes one of each.
NUMERIC_TERMS = [
    [
        "x", "I(x^2)", "poly(x, 2)", "poly(x, degree = 3)", "stats::poly(x, 1)", "scale(x)",
        "scale(x, scale = FALSE)", "I(scale(x)^2)", "I(x - mean(x))", "I((x - min(x))/sd(x))",
        "splines::bs(x, df = 4)", "splines::ns(x, 3)", "abs(x)", "pmax(x, 0)", "sin(2*pi*x)",
        "splines::bs(x, knots = quantile(x, 0.5), degree = 1)", "ifelse(x<0, -x, x**2)",
    ],
    [
        "w.1", "log(w.1 + 1)", "sqrt(w.1)", "I(1/w.1)", "poly(w.1, 2, raw = TRUE)", "log(w.1, 3)",
        "I(w.1/1e5*100000L)", "cbind(w.1, sq = w.1^2)", "round(w.1, 1)", "exp(-w.1)",
    ],
    ["`a b`", "I(-`a b`^2)", "log10(`a b`)"],
]  # fmt: skip
FACTOR_TERMS = [
    ["g", "factor(g)", "relevel(factor(g), ref = 'B')", '(g == "a")', "I(g %in% c('a', 'c'))"],
    ["f", "as.factor(f)", "relevel(f, 3)", "as.numeric(f)", "as.character(f)"],
    ["o", "factor(o, ordered = FALSE)", "I(o >= 'mid')"],
    [
        "k", "factor(k)", "ordered(k)", "I(k%%2 == 0)", "factor(k > 1, labels = c('few', 'many'))",
        "cut(k, c(-1, 0.5, 3))",
    ],
    ["b", "I(!b)", "I(b & k > 0 | k == 3)", "as.integer(b)", "ifelse(b, 'yes', 'No')"],
]  # fmt: skip


def predictors(generator: Generator, n: int, has_missing: bool) -> pd.DataFrame:
    """Make the terms' columns, with unused levels, mixed case and shuffled row labels."""

    def evenly(*values: Any) -> Any:
        return generator.permutation(np.resize(np.array(values, object), n))

    data = pd.DataFrame(
        {
            "x": generator.uniform(-1, 1, n),
            "w.1": generator.uniform(0.5, 3, n),
            "a b": generator.uniform(0.5, 2, n),
            "k": pd.array(evenly(0, 1, 2, 3), "Int64"),
            "g": evenly("B", "a", "c"),
            "f": pd.Categorical(evenly("u", "v"), ["v", "unused", "u"]),
            "o": pd.Categorical(evenly("lo", "mid", "hi"), ["lo", "mid", "top", "hi"], True),
            "b": pd.array(evenly(True, False), "boolean"),
        }
    )
    if has_missing:
        # `poly` refuses a missing value, so x has none.
        for name in data.columns[1:]:
            is_missing = generator.random(n) < 0.02
            if data[name].dtype == float:
                data[name] = np.where(is_missing, NA, data[name])
            else:
                data[name] = data[name].mask(is_missing)
    else:
        data = data.astype({"k": int, "b": bool})
    return inputs.relabelled(generator, data)


def _combined(generator: Generator, terms: Sequence[str], depth: int) -> str:
    if depth == 0:
        return str(pick(generator, *terms))
    left = _combined(generator, terms, depth - 1)
    right = _combined(generator, terms, int(generator.integers(depth)))
    shape = pick(
        generator, "{} + {}", "{}+{}", "{}:{}", "{} * {}", "({}) * ({})", "({}):({})", "({})/({})",
        "({}) %in% ({})", "({} + {})^2", "({} + {})^3",
    )  # fmt: skip
    return str(shape.format(left, right))


@st.composite
def _designs(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    data = predictors(generator, draw(st.integers(12, 20)), has_missing=generator.random() < 0.5)
    groups = [*NUMERIC_TERMS, *FACTOR_TERMS]
    terms = [pick(generator, *groups[place]) for place in generator.integers(len(groups), size=4)]
    right = _combined(generator, terms, pick(generator, 1, 2, 2, 3))
    response = pick(generator, "", "log(w.1)", "`a b`/w.1")
    if generator.random() < 0.2:
        # R warns of a fault of its own if `.` comes with a variable of the response.
        data["y"] = data["w.1"]
        response = pick(generator, "", "y", "log(y)")
        right = pick(generator, f". + {right}", f"{right} + .", f"{terms[0]} * . - g")
    removed = _combined(generator, terms, pick(generator, 0, 1))
    right = pick(
        generator, right, right, f"{right} - 1", f"0 + {right}", f"-1 + {right} + 1",
        f"{right} - ({removed})", f"{right} - ({removed} - 1) + offset(w.1)",
    )  # fmt: skip
    if generator.random() < 0.8:
        return example(f"{response} ~ {right}", data)
    names = ["contr.sum", "contr.helmert", "contr.SAS", "contr.poly", "contr.treatment"]
    return example(f"{response} ~ {right} + g * o", data, {"g": pick(generator, *names)})


def _tolerance(*_: Any) -> Tolerance:
    # The bases of `poly` and `ns` come from decompositions.
    return linear_algebra(10, scale=1)


def _real_designs() -> list[Example]:
    return [
        example("Sepal.Length ~ .^2", datasets.iris()),
        example("~ ordered(year) + splines::ns(cylinders, df = 4)", datasets.auto()[::5]),
    ]


def _reciprocal() -> Example:
    return example("~ 1/x", pd.DataFrame({"x": [1.0, 2.0]}))


def _ifelse_of_factor() -> Example:
    data = pd.DataFrame({"x": [1.0, 2.0], "f": base.factor(["u", "v"])})
    return example("~ ifelse(x > 1, f, 0)", data)


def _many_ordered_levels() -> Example:
    return example("~ ordered(x)", pd.DataFrame({"x": range(23)}))


PORTS = [
    base_port(
        "model_matrix",
        _designs(),
        "matrix.of",
        real=_real_designs,
        scripts=[oracle(__file__)],
        tolerance=_tolerance,
        # Earlier versions of `ns` stop where an inner knot falls on a boundary.
        requires="getRversion() >= '4.4'",
    ),
]
DECLARED = [
    Declared(
        "A formula with `1/x` or `1:x` outside `I()`",
        "It silently leaves `x` out",
        "It raises an error",
        [refused("model_matrix", _reciprocal, "terms on both sides")],
    ),
    Declared(
        "`ifelse` of a factor, in a formula",
        "It silently takes the factor's codes",
        "It raises an error",
        [refused("model_matrix", _ifelse_of_factor, "must not be factors")],
    ),
    Declared(
        "The contrasts of an ordered factor with 23 levels or more",
        "Those of the highest degrees are lost to rounding error",
        "They are the orthogonal polynomials",
        [Demonstration("model_matrix", _many_ordered_levels, Gives(), Gives("matrix.of.ranks"))],
    ),
]
