"""`pyport.cran` against caret's `preProcess`, `dummyVars` and `postResample`."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import base, cran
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
from pyport.catalog.machines import Arithmetic
from pyport.catalog.subjects.caret_package import ORACLE, caret_port

_SCRIPTS = [ORACLE, oracle(__file__)]


def _prepared(x: Any, newdata: Any, method: Any, **options: Any) -> dict[str, Any]:
    learnt = cran.pre_process(x, method, **options)
    return {"rows": learnt.predict(newdata), "text": repr(learnt)}


def _dummies(formula: str, data: Any, *options: Any) -> dict[str, Any]:
    made = cran.dummy_vars(formula, data, *options).predict(data)
    return {"values": made.to_numpy(), "names": list(made.columns)}


def _with_gaps(generator: Generator, values: Any) -> Any:
    """The first three are never missing."""
    is_missing = generator.random(len(values)) < pick(generator, 0, 0.2)
    is_missing[:3] = False
    return np.where(is_missing, base.NA, values)


@st.composite
def _preparations(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    method = pick(
        generator, ["center", "scale"], ["scale"], ["center"], ["range"], ["pca"], ["medianImpute"]
    )
    n = pick(generator, 10, 50) if method == ["pca"] else pick(generator, 3, 10, 50)
    frame = pd.DataFrame({name: generator.normal(size=n) for name in "abc"})
    frame["a"] = _with_gaps(generator, frame.a.round(1) + frame.b)
    frame["g"] = base.factor(np.resize(["u", "v"], n))
    options: dict[str, Any] = {}
    if method == ["pca"]:
        options["pca_comp"] = pick(generator, None, 2)
    else:
        frame["count"] = generator.integers(3, size=n)
        frame["rare"] = (np.arange(n) == 1) * 1.0
        frame["same"] = 2.0
        options["range_bounds"] = np.array(pick(generator, [0.0, 1], [-1.0, 2]))
    method = list(dict.fromkeys(method + pick(generator, [], ["zv"], ["nzv"], ["medianImpute"])))
    return example(frame, frame.assign(b=frame.b * 2), method, **options)


def _tolerance(x: Any, newdata: Any, method: Any, **_: Any) -> Tolerance:
    return linear_algebra(30, scale=1) if "pca" in method else Tolerance()


@st.composite
def _factors(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    n = pick(generator, 3, 12)
    groups = generator.permutation(np.resize(["b", "B", "a"], n))
    data = pd.DataFrame({"x": _with_gaps(generator, generator.normal(size=n)), "text": groups})
    data["g"] = base.factor(groups, pick(generator, ["b", "a", "B"], ["z", "b", "B"]))
    data["two"] = base.factor(np.resize(["no", "yes"], n))
    data["flag"] = generator.random(n) < 0.5
    formula = pick(generator, "~ .", "x ~ .", "~ g * two", "~ x:g + text", "~ 0 + g + two")
    flags = (generator.random(2) < 0.3).tolist()
    return example(formula, data, pick(generator, ".", "_", None), *flags)


@st.composite
def _predictions(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    n = pick(generator, 1, 2, 5, 40)
    steps = generator.integers(pick(generator, 1, 2, 3), size=(2, n))
    pred, obs = (_with_gaps(generator, each) for each in steps)
    if generator.integers(2):
        return example(base.factor(pred, [0, 1, 2]), base.factor(obs, [2, 0, 1]))
    return example(pred * generator.normal(), obs / 3)


PORTS = [
    Port(
        "caret::preProcess",
        "caret.prepared",
        {"cran": _prepared},
        _preparations(),
        scripts=_SCRIPTS,
        tolerance=_tolerance,
        rests_on=Arithmetic.LONG_DOUBLE,
        covers=[cran.pre_process],
    ),
    Port(
        "caret::dummyVars",
        "caret.dummies",
        {"cran": _dummies},
        _factors(),
        scripts=_SCRIPTS,
        covers=[cran.dummy_vars],
    ),
    caret_port(
        "caret::postResample",
        "caret::postResample",
        cran.post_resample,
        _predictions(),
        rests_on=Arithmetic.LONG_DOUBLE,
    ),
]

DECLARED = [
    Declared(
        "`postResample` with a predicted class that is not a level of the outcomes",
        "It leaves the row out, and so overstates the accuracy",
        "It is refused",
        [
            refused(
                "caret::postResample",
                lambda: example(base.factor(list("abc")), base.factor(list("abb"))),
                "only the levels",
            )
        ],
    ),
]
