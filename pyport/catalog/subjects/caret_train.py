"""`pyport.cran` against caret's `train`. R takes about 10 ms a fit, so the cases are tiny."""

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
    linear_algebra,
    refused,
)
from pyport.catalog.inputs import Generator
from pyport.catalog.machines import Arithmetic
from pyport.catalog.subjects.caret_package import caret_port

_NEW_ROWS = 6


def _trained(
    x: Any, y: Any, newdata: Any, control: dict[str, Any] | None = None, **options: Any
) -> dict[str, Any]:
    fit = cran.train(x, y, tr_control=cran.train_control(**(control or {})), **options)
    parts = {
        "results": fit.results,
        "best_tune": fit.best_tune,
        "resample": fit.resample,
        "coefficients": getattr(fit.final_model, "coefficients", None),
        "raw": fit.predict(newdata),
        "prob": None,
    }
    if fit.model_type == "Classification":
        parts["prob"] = fit.predict(newdata, "prob").to_numpy()
    else:
        parts["raw"] = np.asarray(parts["raw"])
    return parts


def _control(generator: Generator, n: int) -> dict[str, Any]:
    given = [generator.permutation(n)[: n - 3].astype(np.int32) for _ in range(2)]
    controls: list[dict[str, Any]] = [
        {"method": "boot", "number": 2},
        {"method": "cv", "number": 3},
        {"method": "cv", "number": 4},
        {"method": "repeatedcv", "number": 2, "repeats": 2},
        {"method": "LGOCV", "number": 2, "p": 0.5},
        {"method": "cv", "index": dict(zip(["b", "a"], given, strict=True))},
        {"method": "none"},
    ]
    if n <= 8:
        controls += [{"method": "LOOCV"}] * 4
    return inputs.pick(generator, *controls)  # type: ignore[no-any-return]


def _steps(generator: Generator) -> Any:
    standard = [["center", "scale"], ["scale", "center"], "scale"]
    return inputs.pick(generator, None, None, *standard, "range", ["nzv", "center"])


def _knn(generator: Generator) -> Example:
    """Few classes and tied distances, so that votes tie; and at times a class of one row."""
    n = inputs.pick(generator, 6, 8, 15, 30, 50)
    kind = inputs.pick(generator, *inputs.POINT_KINDS.values())
    points = kind(generator, (n + _NEW_ROWS, inputs.pick(generator, 1, 2, 3)))
    frame = pd.DataFrame(points).add_prefix("x")
    if kind is inputs.POINT_KINDS["integer grid"]:
        frame = frame.astype(np.int64)
    if generator.random() < 0.2:
        frame["flag"] = generator.random(len(frame)) < 0.5
    labels = generator.choice(["b", "B", "a", "c"][: generator.integers(2, 5)], n)
    labels[:2] = ["b", "B"]
    classes = base.factor(labels, generator.permutation(np.unique(labels)))
    y = inputs.pick(generator, labels, classes, classes.as_ordered(), generator.normal(size=n))

    control = _control(generator, n)
    options = {"method": "knn", "pre_process": _steps(generator), "control": control}
    count = 1 if control["method"] == "none" else inputs.pick(generator, 2, 3)
    if generator.random() < 0.2:
        options["tune_length"] = count
    else:
        # People pass sqrt(n), and R drops the fraction.
        ks = generator.choice([1, 2, 2, 3, 4, 6, 12, (n / 2) ** 0.5], count)
        options["tune_grid"] = pd.DataFrame({inputs.pick(generator, "k", "k", ".k"): ks})
    if generator.random() < 0.3:
        metrics = ["Rsquared", "MAE"] if y.dtype == np.float64 else ["Kappa"]
        options["metric"] = inputs.pick(generator, *metrics)

    if generator.integers(2):
        return example(inputs.relabelled(generator, frame[:n]), y, frame[n:], **options)
    if generator.random() < 0.3:
        frame["g"] = base.factor(generator.choice(list("uvw"), len(frame)), list("wuvz"))
    data = inputs.relabelled(generator, frame[:n].assign(y=y))
    return example("y ~ .", data, frame[n:], **options)


def _linear(generator: Generator) -> Example:
    method, outcome, family = inputs.pick(
        generator,
        ("lm", "numbers", None),
        ("lm", "numbers", None),
        ("glm", "classes", None),
        ("glm", "classes", "binomial"),
        ("glm", "numbers", None),
        ("glm", "counts", "poisson"),
    )
    # With few rows, classes are separated, and their coefficients are decided by rounding.
    n = inputs.pick(generator, 8, 40) if outcome == "numbers" else 90
    size = n + _NEW_ROWS
    frame = pd.DataFrame({"x": generator.uniform(1, 3, size), "w": generator.normal(size=size)})
    formulas = ["y ~ .", "y ~ log(x)"]
    if n > 8:
        frame["g"] = generator.permutation(np.resize(["b", "B", "a"], size))
        formulas += ["y ~ x * w + g", "y ~ poly(x, 2) + I(w > 0)"]
    x = frame.x[:n].to_numpy()
    outcomes: dict[str, Any] = {
        "numbers": x + generator.normal(size=n),
        "counts": generator.poisson(2 * x),
        "classes": base.factor(np.where(x + generator.logistic(size=n) > 2, "no", "Yes")),
    }

    control = _control(generator, n)
    options = {"method": method, "pre_process": _steps(generator), "control": control}
    if family:
        options["family"] = family
    has_formula = generator.random() < 0.7
    if method == "lm" and generator.random() < 0.3:
        # A factor in x stands in for the intercept, and only rounding would tell the two apart.
        is_choice = control["method"] != "none" and (has_formula or "g" not in frame)
        options["tune_grid"] = pd.DataFrame({"intercept": [True, False] if is_choice else [False]})

    if not has_formula:
        return example(frame[:n], outcomes[outcome], frame[n:], **options)
    data = inputs.relabelled(generator, frame[:n].assign(y=outcomes[outcome]))
    if n > 8 and "index" not in control and generator.random() < 0.2:
        data.loc[data.index[3], "w"] = np.nan
        options["na_action"] = "na.omit"
    return example(inputs.pick(generator, *formulas), data, frame[n:], **options)


def _discriminant(generator: Generator) -> Example:
    """Classes far apart have tiny posteriors, which tie and so draw."""
    n = 60
    codes = generator.permutation(np.resize([0, 1, 2], n + _NEW_ROWS))
    centres = generator.normal(size=(3, 2)) * inputs.pick(generator, 1, 4)
    frame = pd.DataFrame(centres[codes] + generator.normal(size=(len(codes), 2))).add_prefix("x")
    y = base.factor(np.take(["b", "B", "a"], codes[:n]))
    options = {
        "method": inputs.pick(generator, "lda", "qda"),
        "pre_process": _steps(generator),
        "control": _control(generator, n),
    }
    if generator.integers(2):
        return example(frame[:n], y, frame[n:], **options)
    return example("y ~ .", frame[:n].assign(y=y), frame[n:], **options)


@st.composite
def _trainings(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    make = inputs.pick(generator, _knn, _knn, _knn, _linear, _linear, _discriminant)
    return make(generator) | draw(inputs.streams)  # type: ignore[no-any-return]


def _tolerance(*_: Any, method: str, **__: Any) -> Tolerance:
    if method == "knn":
        return Tolerance()
    # Uncentred products, fitted to a few distinct rows, are this ill-conditioned.
    return linear_algebra(300, scale=1)


def _iris() -> list[Example]:
    iris = datasets.iris()
    options: dict[str, Any] = {
        "method": "knn",
        "pre_process": ["center", "scale"],
        "control": {"method": "repeatedcv", "number": 5, "repeats": 2},
        "tune_grid": pd.DataFrame({"k": [6, 2, 4]}),
    }
    return [example("Species ~ .", iris, iris, seed=1, **options)]


PORTS = [
    caret_port(
        "caret::train",
        "caret.train",
        _trained,
        _trainings(),
        _iris,
        tolerance=_tolerance,
        rests_on=Arithmetic.LONG_DOUBLE,
        covers=[cran.train, cran.train_control],
    )
]

_ROWS = pd.DataFrame({"a": [0.0, 1, 2, 3, 4, 5], "b": [9.0, 7, 8, 3, 1, 2]})
_NUMBERS = np.array([1.0, 3, 2, 6, 5, 9])
_DATA = _ROWS.assign(y=_NUMBERS)
_GAP = _ROWS.mask(_ROWS == 7)


def _untuned(x: Any, y: Any, newdata: Any, method: str = "knn", **options: Any) -> Example:
    return example(x, y, newdata, method=method, control={"method": "none"}, seed=1, **options)


DECLARED = [
    Declared(
        "`predict` after `train(x, y)` for knn, with the columns in another order",
        "It takes them by position",
        "They are matched by name",
        [
            Demonstration(
                "caret::train",
                lambda: _untuned(_ROWS, _NUMBERS, _ROWS[["b", "a"]]),
                r=Gives(),
                python=Gives(
                    "function(x, y, newdata, ...) caret.train(x, y, newdata[names(x)], ...)"
                ),
            )
        ],
    ),
    Declared(
        "`predict` after `train`, for a row with a missing value",
        "After a formula it drops the row, so that the predictions no longer line up with the rows",
        "Its prediction is missing",
        [
            Demonstration(
                "caret::train",
                lambda: _untuned("y ~ .", _DATA, _GAP),
                r=Gives(),
                python=Gives("""function(...) {
                  parts <- caret.train(...)
                  parts$raw <- append(parts$raw, NA, after = 1)
                  parts
                }"""),
            )
        ],
    ),
    Declared(
        "`train` with an offset in its formula, an unknown metric, or a missing value in `x`",
        "It ignores the offset, takes another metric, and for lm and glm drops the row",
        "They are refused",
        [
            refused(
                "caret::train", lambda: _untuned("y ~ a + offset(b)", _DATA, _ROWS, "lm"), "offset"
            ),
            refused(
                "caret::train", lambda: _untuned(_ROWS, _NUMBERS, _ROWS, metric="rmse"), "rmse"
            ),
            refused("caret::train", lambda: _untuned(_GAP, _NUMBERS, _ROWS, "lm"), "row 1"),
        ],
    ),
    Declared(
        "`train` with a k that has a fraction and exceeds the training rows",
        "Its fit fails, where a whole k is lowered",
        "It is lowered too",
        [
            Demonstration(
                "caret::train",
                lambda: _untuned(_ROWS, _NUMBERS, _ROWS, tune_grid=pd.DataFrame({"k": [6.5]})),
                r=Raises("invalid format"),
                python=Gives("""function(..., tune_grid) {
                  parts <- caret.train(..., tune_grid = floor(tune_grid))
                  parts$best_tune <- tune_grid
                  parts
                }"""),
            )
        ],
    ),
    Declared(
        "`train` with a logical outcome",
        "It stops",
        "The outcome counts as a factor",
        [
            Demonstration(
                "caret::train",
                lambda: _untuned(_ROWS, _NUMBERS > 4, _ROWS),
                r=Raises("factor or numeric"),
                python=Gives("function(x, y, ...) caret.train(x, factor(y), ...)"),
            )
        ],
    ),
]
