"""`pyport.cran` against R's package `irr`."""

import sys
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import cran
from pyport.base import NA
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    Tolerance,
    example,
    oracle,
    refused,
)
from pyport.catalog.inputs import Generator, pick
from pyport.catalog.machines import Arithmetic

_SCALES: dict[str, list[Any]] = {
    "digits": [1, 2, 3, 4, 5, 7],
    "numbers": [-2, -1, 0.5, 2, 10, 11],
    "text": ["low", "mid", "High", "high", "_top", "Max"],
    "factor": ["low", "mid", "High", "high", "_top", "Max"],
    "logical": [False, True],
}


def _steps(generator: Generator, size: int) -> Any:
    """Draw the places on a scale that two raters give, who may each avoid some."""
    n = pick(generator, 3, 6, 12, 40, 200)
    first = generator.choice(size, n, p=generator.dirichlet(np.ones(size)))
    strays = generator.random(n) < pick(generator, 0, 0.3, 0.6, 1)
    second = np.where(strays, generator.integers(size, size=n), first)
    return generator.permutation([first, second]).T


@st.composite
def _ratings(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    kind = pick(generator, *_SCALES)
    scale = _SCALES[kind][: generator.integers(2, 7)]
    cells = np.array(scale, object)[_steps(generator, len(scale))]
    is_missing = generator.random(cells.shape) < pick(generator, 0, 0.1)
    is_missing[0] = False
    cells[is_missing] = None
    dtypes: dict[str, Any] = {"text": "string", "logical": "boolean"}
    dtypes["factor"] = pd.CategoricalDtype(scale)
    frame = pd.DataFrame(cells, columns=["ann", "bob"]).astype(dtypes.get(kind, "Float64"))

    used = len(set(cells[~is_missing.any(axis=1)].flat))
    penalties = np.sort(generator.integers(0, 9, used)) + np.arange(used) / 2
    weight = pick(generator, "unweighted", "equal", "squared", penalties)
    ratings: Any = inputs.relabelled(generator, frame)
    if kind in ("digits", "numbers") and generator.integers(2):
        ratings = frame.to_numpy(float, na_value=NA)
    return example(ratings, weight, pick(generator, False, False, True))


def _on_the_scale(*scale: Any) -> Example:
    steps = {"ann": [0, 0, 1, 1, 2, 2], "bob": [0, 1, 1, 2, 2, 2]}
    frame = pd.DataFrame({name: np.take(scale, places) for name, places in steps.items()})
    if isinstance(scale[0], str):
        frame = frame.astype(pd.CategoricalDtype(list(scale), ordered=True))
    return example(frame, "squared")


PORTS = [
    Port(
        "irr::kappa2",
        "kappa2.in.order",
        {"cran": cran.kappa2},
        _ratings(),
        scripts=[oracle(__file__)],
        # The p-value is twice 1 less a probability, and C's erfc is an ulp or two from R's pnorm.
        tolerance=lambda *_: Tolerance(atol=2 * sys.float_info.epsilon),
        rests_on=Arithmetic.LONG_DOUBLE,
    ),
]

DECLARED = [
    Declared(
        "`irr::kappa2` with weights, for factors or for numbers such as 9 and 10",
        "It orders the ratings as text, and so weighs the wrong disagreements",
        "It orders factors by level and numbers by size",
        [
            Demonstration(
                "irr::kappa2",
                make,
                r=Gives(),
                python=Gives("kappa2.in.order"),
                r_code="irr::kappa2",
            )
            for make in (
                lambda: _on_the_scale(8, 9, 10),
                lambda: _on_the_scale("low", "mid", "high"),
            )
        ],
    ),
    Declared(
        "`irr::kappa2` with a vector of weights that falls",
        "It sorts them for one rater and not for the other",
        "It refuses",
        [
            refused(
                "irr::kappa2",
                lambda: example(_on_the_scale(1, 2, 3)["args"][0], [1, 0.5, 0]),
                "weight must not fall",
            )
        ],
    ),
]
