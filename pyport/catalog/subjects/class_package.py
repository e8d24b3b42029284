"""`pyport.cran` against R's package `class`."""

import numpy as np
from hypothesis import strategies as st

from pyport import cran, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Port,
    Raises,
    constant,
    example,
    oracle,
)
from pyport.parity import strategies


@st.composite
def _classifications(draw: st.DrawFn, has_test: bool) -> Example:
    x, y, z, k = draw(inputs.classifications(queries=6, most_rows=60))
    points = (x, z) if has_test else (x,)
    least = draw(st.just(0) | st.integers(0, k))
    # People pass sqrt(n), and R drops the fraction.
    fraction = draw(st.sampled_from([0, 0, 0.7])) if k < len(x) - 1 else 0
    prob = draw(st.booleans())
    use_all = draw(st.booleans())
    return example(*points, y, k + fraction, least, prob, use_all, seed=draw(strategies.seeds()))


def _smarket(has_test: bool) -> list[Example]:
    data = datasets.smarket()
    lags = data[["Lag1", "Lag2"]].to_numpy()
    is_past = (data.Year < 2005).to_numpy()
    points = (lags[is_past], lags[~is_past]) if has_test else (lags[is_past],)
    return [example(*points, data.Direction.array[is_past], k, seed=1) for k in (1, 3)]


PORTS = [
    Port(
        "class::knn",
        "with.prob(class::knn)",
        {"cran": cran.knn},
        _classifications(has_test=True),
        lambda: _smarket(has_test=True),
        [oracle(__file__)],
    ),
    Port(
        "class::knn.cv",
        "with.prob(class::knn.cv)",
        {"cran": cran.knn_cv},
        _classifications(has_test=False),
        lambda: _smarket(has_test=False),
        [oracle(__file__)],
    ),
]

DECLARED = [
    Declared(
        "`class::knn` with a thousand or more tied neighbours",
        'It stops with "too many ties"',
        "They all vote",
        [
            Demonstration(
                "class::knn",
                lambda: example(np.zeros((1200, 1)), 0.0, ["a"] + ["b"] * 1199, seed=1),
                r=Raises("too many ties"),
                python=constant("factor('b', c('a', 'b'))"),
            )
        ],
    ),
]
