"""`pyport.cran` against `lda` and `qda` of R's package `MASS`."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import base, cran, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    example,
    linear_algebra,
    oracle,
)
from pyport.catalog.inputs import pick

_PARTS = ["prior", "counts", "means", "scaling", "svd", "ldet"]


def _discriminated(
    function: Callable[..., Any], x: Any, grouping: Any, newdata: Any, **options: Any
) -> dict[str, Any]:
    fit = function(x, grouping, **options)
    found = fit if options.get("cv") else fit.predict(newdata)
    parts = {"class": found.class_, "posterior": found.posterior.to_numpy()}
    parts |= {name: np.asarray(getattr(fit, name)) for name in _PARTS if hasattr(fit, name)}
    return parts | ({"x": found.x.to_numpy()} if hasattr(found, "x") else {})


@st.composite
def _groupings(draw: st.DrawFn, least: int) -> Example:
    """Groups far apart have tiny posteriors, which tie and so draw."""
    generator = draw(inputs.generators)
    p = pick(generator, 1, 2, 3, 4)
    levels = ["b", "B", "a", "c"][: generator.integers(2, 5)]
    sizes = p + least + generator.integers(0, pick(generator, 2, 12), len(levels))
    codes = generator.permutation(np.repeat(range(len(levels)), sizes))
    centres = generator.normal(size=(len(levels), p)) * pick(generator, 0.5, 2, 4)
    points = centres[codes] + generator.normal(size=(len(codes), p))
    frame = pd.DataFrame(points).add_prefix("x")
    newdata = frame.iloc[:6] * 0.9
    labels = np.take(levels, codes)
    grouping = pick(generator, labels, base.factor(labels, levels))
    options = {"method": pick(generator, "moment", "mle"), "cv": generator.random() < 0.3}
    if generator.random() < 0.3:
        options["prior"] = generator.dirichlet(np.full(len(levels), 5))
    if generator.random() < 0.02:
        frame["x0"] = 1.0
    if generator.integers(2):
        return example(frame, grouping, newdata, **options) | draw(inputs.streams)
    data = frame.assign(y=grouping)
    if generator.random() < 0.3:
        data.loc[0, "x0"] = base.NA
        newdata.loc[1, "x0"] = base.NA
    return example("y ~ .", data, newdata, **options) | draw(inputs.streams)


def _real() -> list[Example]:
    iris = datasets.iris()
    market = datasets.smarket().iloc[:200]
    # The middle of these two groups is an exact tie.
    line = pd.DataFrame({"x": [-3.0, -2, -1, 1, 2, 3]})
    return [
        example("Species ~ .", iris, iris, seed=1),
        example("Species ~ .", iris, iris, cv=True, seed=1),
        example("Direction ~ Lag1 + Lag2", market, market, seed=1),
        example(line, list("aaabbb"), line * 0, seed=1),
    ]


def _port(function: Callable[..., Any], least: int) -> Port:
    name = f"MASS::{function.__name__}"
    return Port(
        name,
        f"discriminated({name})",
        {"cran": functools.partial(_discriminated, function)},
        _groupings(least),
        _real,
        [oracle(__file__)],
        tolerance=lambda *_, **__: linear_algebra(300, scale=1),
        covers=[function],
    )


PORTS = [_port(cran.lda, 2), _port(cran.qda, 4)]

_ROWS = pd.DataFrame({"a": [0.0, 1, 2, 3, 4, 6], "b": [9.0, 7, 8, 3, 1, 2]})

DECLARED = [
    Declared(
        "`predict` after `lda(x, grouping)` or `qda`, with the columns in another order",
        "It warns, and takes them by position",
        "They are matched by name",
        [
            Demonstration(
                "MASS::lda",
                lambda: example(_ROWS, list("uvuvuv"), _ROWS[["b", "a"]], seed=1),
                r=Gives(),
                python=Gives("function(x, g, new) discriminated(MASS::lda)(x, g, new[names(x)])"),
            )
        ],
    ),
]
