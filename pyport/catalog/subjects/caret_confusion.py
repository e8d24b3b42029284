"""`pyport.cran` against caret's `confusionMatrix`."""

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
    Raises,
    Tolerance,
    example,
)
from pyport.catalog.subjects.caret_package import caret_port

_CLASSES: list[list[Any]] = [["b", "B", "a", "No", "yes"], [1, 0, 10, 2, 3], [True, False]]


@st.composite
def _predictions(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    classes = inputs.pick(generator, *_CLASSES)[: inputs.pick(generator, 2, 2, 2, 3, 4, 5)]
    n = inputs.pick(generator, 2, 5, 12, 40, 150)
    true = generator.choice(classes, n, p=generator.dirichlet(np.ones(len(classes))))
    is_right = generator.random(n) < inputs.pick(generator, 0, 0.5, 0.9, 1)
    predicted = np.where(is_right, true, generator.choice(classes, n))
    data = base.factor(predicted, generator.permutation(classes))
    reference = base.factor(true, generator.permutation(classes))
    data[1:][generator.random(n - 1) < inputs.pick(generator, 0, 0.1)] = None
    reference[1:][generator.random(n - 1) < inputs.pick(generator, 0, 0.1)] = None

    options: dict[str, Any] = {}
    if generator.integers(2):
        options["positive"] = inputs.pick(generator, *classes)
    if generator.random() < 0.3:
        shares = pd.Series(generator.dirichlet(np.ones(len(classes))), list(map(str, classes)))
        options["prevalence"] = shares.iloc[0] if len(classes) == 2 else shares
    if generator.random() < 0.2:
        options["mode"] = inputs.pick(generator, "prec_recall", "everything")

    form = inputs.pick(generator, "factors", "factors", "vectors", "table", "matrix")
    table = base.table(base.factor(data, reference.categories), reference)
    if form == "vectors" and len(set(true)) == len(classes):
        return example(predicted, true, **options)
    if form == "table":
        return example(table, **options)
    if form == "matrix":
        return example(table.to_numpy() * inputs.pick(generator, 1, 1000, 0.25))
    return example(data, reference, dnn=["said", "was"], **options)


def _smarket() -> list[Example]:
    data = datasets.smarket()
    said = base.factor(np.where(data.Lag1 < 0, "Up", "Down"))
    return [example(said, data.Direction.array, "Up")]


PORTS = [
    caret_port(
        "caret::confusionMatrix",
        "caret.confusion",
        cran.confusion_matrix,
        _predictions(),
        _smarket,
        # The interval and the p-values come from SciPy's incomplete beta and gamma functions.
        tolerance=lambda *_, **__: Tolerance(rtol=1e-10, atol=1e-290),
    )
]

DECLARED = [
    Declared(
        "`confusionMatrix` of vectors that are not factors",
        "It stops",
        "They count as factors with the same levels",
        [
            Demonstration(
                "caret::confusionMatrix",
                lambda: example(list("aabb"), list("abbb")),
                r=Raises("should be factors"),
                python=Gives(),
                r_code="caret::confusionMatrix",
            )
        ],
    )
]
