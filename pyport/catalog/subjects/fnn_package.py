"""`pyport.cran` against R's package `FNN`."""

import numpy as np
from hypothesis import strategies as st

from pyport import cran, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    example,
    oracle,
    refused,
)
from pyport.catalog.inputs import pick
from pyport.catalog.machines import Arithmetic


@st.composite
def _regressions(draw: st.DrawFn) -> Example:
    x, _, z, k = draw(inputs.classifications(queries=8, most_rows=60))
    generator = draw(inputs.generators)
    # With sizes this far apart, even the order of the neighbours shows in their mean.
    y = generator.normal(size=len(x)) * 10.0 ** generator.integers(0, 6, len(x))
    algorithm = pick(generator, "kd_tree", "kd_tree", "kd_tree", "brute")
    if generator.integers(3):
        return example(x, z, y, k, algorithm)
    return example(x, None, y, min(k, len(x) - 1), algorithm)


def _auto() -> list[Example]:
    auto = datasets.auto()
    x = auto[["horsepower", "year"]].to_numpy()
    return [example(x[::2], x[1::2], auto.mpg.to_numpy()[::2], k) for k in (1, 10)]


PORTS = [
    Port(
        "FNN::knn.reg",
        "knn.reg.without.self",
        {"cran": cran.knn_reg},
        _regressions(),
        _auto,
        [oracle(__file__)],
        rests_on=Arithmetic.LONG_DOUBLE,
    ),
]

DECLARED = [
    Declared(
        "`FNN::knn.reg` without `test`, where rows of `train` repeat",
        "It may leave out a duplicate and predict a row from its own response",
        "It leaves out the row itself",
        [
            Demonstration(
                "FNN::knn.reg",
                lambda: example(np.array([[0.0], [0], [5]]), None, [1.0, 3, 9], 1),
                r=Gives(),
                python=Gives("knn.reg.without.self"),
                r_code="FNN::knn.reg",
            )
        ],
    ),
    Declared(
        "`FNN::knn.reg` with a `y` that is longer or shorter than `train`",
        "It takes the first values, or predicts NA",
        "It refuses",
        [
            refused(
                "FNN::knn.reg",
                lambda: example(np.eye(2), np.eye(2), [1.0, 3, 9], 1),
                "y must have one value for each",
            )
        ],
    ),
]
