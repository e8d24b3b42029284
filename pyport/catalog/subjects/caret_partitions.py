"""`pyport.cran` against caret's partitions, folds, resamples and balanced classes."""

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
    constant,
    example,
    refused,
)
from pyport.catalog.inputs import Generator
from pyport.catalog.subjects.caret_package import caret_port

# As text, each of these sorts in another order than it stands in.
_CLASSES: list[list[Any]] = [["b", "B", "a", "_c", "A1"], [2, 10, 1, -1, 33]]


def _factor(generator: Generator, n: int, missing: float) -> pd.Categorical:
    """Draw classes of uneven sizes, some with one row or with none."""
    levels = inputs.pick(generator, *_CLASSES)[: generator.integers(1, 6)]
    codes = generator.choice(len(levels), n, p=generator.dirichlet(np.ones(len(levels))))
    codes[1:][generator.random(n - 1) < missing] = -1
    return pd.Categorical.from_codes(codes, pd.Index(levels))


def _numbers(generator: Generator, n: int) -> Any:
    """Draw numbers whose quantiles tie, or whose intervals have labels that sort oddly."""
    numbers = inputs.pick(
        generator,
        generator.normal(size=n) * 10.0 ** generator.integers(-5, 7),
        generator.lognormal(2, 2, n),
        generator.integers(0, 2, n),
        generator.poisson(3, n) - 2,
        1000 + generator.integers(0, 30, n) / 10,
    )
    numbers[0] = numbers.max() + inputs.pick(generator, np.ptp(numbers) == 0, 1)
    return numbers


def _outcome(generator: Generator, missing: float = 0) -> Any:
    n = inputs.pick(generator, 2, 3, 7, 12, 25, 40, 60)
    classes = _factor(generator, n, inputs.pick(generator, 0, 0, missing))
    text = generator.choice(_CLASSES[0], n)
    numbers = _numbers(generator, n)
    return inputs.pick(generator, classes, classes, text, text == "b", numbers, numbers, numbers)


@st.composite
def _partitions(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    y = _outcome(generator, missing=0.2)
    times = inputs.pick(generator, 1, 1, 2, 10)
    p = inputs.pick(generator, 0.5, 0.7, 0.8, 2 / 3, 1, generator.random())
    groups = inputs.pick(generator, (), (), (1,), (4,), (11,))
    # R's matrix of one row would be dropped to a vector.
    is_list = draw(st.booleans()) or len(y) * p <= 1
    return example(y, times, p, is_list, *groups, **draw(inputs.streams))


@st.composite
def _folds(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    y = _outcome(generator)
    k = inputs.pick(generator, 1, 2, 3, 5, 10, 10, len(y) - 1, len(y))
    is_list = generator.random() < 0.7
    return example(y, k, is_list, draw(st.booleans()), **draw(inputs.streams))


@st.composite
def _multi_folds(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    k, times = inputs.pick(generator, (2, 10), (3, 2), (5, 1), (10, 2))
    return example(_outcome(generator)[:25], k, times, **draw(inputs.streams))


@st.composite
def _resamples(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    times = inputs.pick(generator, 1, 3, 10)
    y = _outcome(generator, missing=0.2)
    return example(y, times, draw(st.booleans()), **draw(inputs.streams))


@st.composite
def _imbalances(draw: st.DrawFn, has_unused: bool) -> Example:
    generator = draw(inputs.generators)
    n = inputs.pick(generator, 1, 4, 10, 30)
    y = _factor(generator, n, inputs.pick(generator, 0, 0, 0, 0.4))
    if not has_unused:
        y = y.remove_unused_categories()
    if generator.integers(2):
        y = y.as_ordered()
    columns = {"a": generator.integers(0, 99, n) / 10, "g": _factor(generator, n, 0.2)}
    frame = inputs.relabelled(generator, pd.DataFrame(columns))
    x = inputs.pick(generator, frame, frame, generator.integers(0, 99, (n, 2)))
    yname = inputs.pick(generator, "Class", "kind")
    return example(x, y, draw(st.booleans()), yname, **draw(inputs.streams))


def _real_outcomes(*args: Any) -> list[Example]:
    outcomes = [datasets.iris().Species.array, datasets.auto().mpg.to_numpy()]
    return [example(y, *args, seed=1) for y in outcomes]


PORTS = [
    caret_port(
        "caret::createDataPartition",
        "caret.one.group(caret.unlabelled(caret::createDataPartition))",
        cran.create_data_partition,
        _partitions(),
        lambda: _real_outcomes(1, 0.8, False),
        positions=True,
    ),
    caret_port(
        "caret::createFolds",
        "caret.one.group(caret.folds)",
        cran.create_folds,
        _folds(),
        lambda: _real_outcomes(10, True, False),
        positions=True,
    ),
    caret_port(
        "caret::createMultiFolds",
        "caret.one.group(caret::createMultiFolds)",
        cran.create_multi_folds,
        _multi_folds(),
        positions=True,
        # Earlier versions of `cut` stop at a constant outcome.
        requires="getRversion() >= '4.5'",
    ),
    caret_port(
        "caret::createResample",
        "caret.unlabelled(caret::createResample)",
        cran.create_resample,
        _resamples(),
        positions=True,
    ),
    caret_port("caret::upSample", "caret::upSample", cran.up_sample, _imbalances(True)),
    caret_port("caret::downSample", "caret::downSample", cran.down_sample, _imbalances(False)),
]

_SIZES = pd.DataFrame({"size": [1, 2, 3, 4, 5]})
_BALANCERS = ["caret::upSample", "caret::downSample"]

DECLARED = [
    Declared(
        "`createFolds` with a missing class",
        "It adds a fold that holds all such rows",
        "It is refused",
        [
            refused(
                "caret::createFolds",
                lambda: example(base.factor(list("aabbc"), list("ab")), 2, True, False, seed=1),
                "row 4 is missing",
            )
        ],
    ),
    Declared(
        "`createDataPartition`, `createFolds` or `createMultiFolds` of equal numbers below 2",
        "It stops",
        "They are one group",
        [
            Demonstration(
                "caret::createDataPartition",
                lambda: example(np.ones(4), 1, 1, False, seed=1),
                r=Raises("invalid number of intervals"),
                python=constant("1:4"),
                r_code="caret::createDataPartition",
            ),
            Demonstration(
                "caret::createFolds",
                lambda: example(np.ones(6), 2, True, False, seed=1),
                r=Raises("invalid number of intervals"),
                python=Gives("function(y, ...) caret::createFolds(factor(y), ...)"),
                r_code="caret::createFolds",
            ),
            Demonstration(
                "caret::createMultiFolds",
                lambda: example(np.ones(3, int), 10, 2, seed=0),
                r=Raises("invalid number of intervals"),
                python=Gives("function(y, ...) caret::createMultiFolds(factor(y), ...)"),
                r_code="caret::createMultiFolds",
            ),
        ],
    ),
    Declared(
        "`upSample` or `downSample` with classes that are not a factor",
        "It warns, and returns the data unbalanced",
        "They count as a factor",
        [
            Demonstration(
                port,
                lambda: example(_SIZES, list("babab"), seed=1),
                r=Gives("function(x, y) list(x = x, y = y)"),
                python=Gives(f"function(x, y) {port}(x, factor(y))"),
            )
            for port in _BALANCERS
        ],
    ),
    Declared(
        "`upSample` or `downSample` with a predictor named `y`",
        "It balances that column in place of the classes, and drops it",
        "It is a predictor like any other",
        [
            Demonstration(
                "caret::upSample",
                lambda: example(pd.DataFrame({"y": [1, 2]}), base.factor(list("ab")), seed=1),
                r=Gives(),
                python=Gives("function(x, y) cbind(x, Class = y)"),
            )
        ],
    ),
    Declared(
        "`downSample` with an unused level",
        "It keeps no rows",
        "The classes that have rows are balanced",
        [
            Demonstration(
                "caret::downSample",
                lambda: example(_SIZES, base.factor(list("babab"), list("abc")), seed=1),
                r=Gives(),
                python=Gives("""function(x, y) {
                  kept <- caret::downSample(x, droplevels(y))
                  transform(kept, Class = factor(Class, levels(y)))
                }"""),
            )
        ],
    ),
]
