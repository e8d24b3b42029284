"""`pyport.cran` against the row samplers of R's packages caTools, dplyr and rsample."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import cran, datasets
from pyport.base import NA
from pyport.catalog import inputs
from pyport.catalog.entries import Declared, Example, Port, example, oracle, refused
from pyport.catalog.inputs import Generator, pick

# Each has another order as R collates text, by code point, and by value or by level.
_TEXT = ["b", "B", "a", "_c", "Z", "é", "10", "9"]
_NUMBERS = [10, 9, -1, 100_000, 150_000, 2, -20]


def _labels(generator: Generator, n: int) -> Any:
    """Draw a few labels of one type, with rare ones, unused levels and missing values."""
    kind = pick(generator, "text", "factor", "integer", "double", "logical")
    pool: list[Any] = _TEXT
    if kind in ("integer", "double"):
        pool = _NUMBERS
    if kind == "logical":
        pool = [True, False]
    names = generator.permutation(np.array(pool, object))[: generator.integers(1, 8)]
    shares = generator.dirichlet(np.full(len(names), pick(generator, 0.5, 5)))
    values = generator.choice(names, n, p=shares)
    values[generator.random(n) < pick(generator, 0, 0, 0.1)] = None
    if kind == "factor":
        return pd.Categorical(values, generator.permutation(_TEXT))
    if kind == "double":
        return pd.array(values, "Float64").to_numpy(float, na_value=NA)
    dtypes: dict[str, Any] = {"text": "string", "integer": "Int64", "logical": "boolean"}
    return pd.array(values, dtypes[kind])


def _measurements(generator: Generator, n: int) -> Any:
    """Draw numbers whose quantiles may be values themselves, or repeat."""
    values = generator.normal(size=n).round(pick(generator, 0, 1, 9))
    values[generator.random(n) < pick(generator, 0, 0, 0.6)] = 0
    values[generator.random(n) < pick(generator, 0, 0, 0.1)] = NA
    return values


def _frame(generator: Generator, n: int) -> pd.DataFrame:
    columns = {
        "row": np.arange(n),
        "g": _labels(generator, n),
        "h": _labels(generator, n),
        "x": _measurements(generator, n),
        "w": generator.integers(1, 4, n) / 10,
    }
    return inputs.relabelled(generator, pd.DataFrame(columns))


@st.composite
def _marks(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    n = pick(generator, 2, 10, 100, *generator.integers(3, 60, 4).tolist())
    y = pick(generator, _labels, _labels, _measurements)(generator, n)
    count = generator.uniform(1, n)
    ratio = pick(generator, 2 / 3, 0.7, 0.5, 0.29, 0.01, generator.random(), count, int(count))
    options = pick(generator, {}, {}, {"group": _labels(generator, n)})
    return example(y, ratio, **options, **draw(inputs.streams))


def _slice_size(generator: Generator, replace: bool) -> dict[str, Any]:
    n = pick(generator, 0, 1, 2, 3, 50, -1, -4)
    prop = pick(generator, 0.5, 0.29, 0.7, 1, 1.5, -0.25, -2, generator.random())
    return pick(generator, {}, *[{"n": n}, {"prop": prop}] * 4)  # type: ignore[no-any-return]


def _count(generator: Generator, replace: bool) -> dict[str, Any]:
    return {"size": pick(generator, 0, 1, 2.7, 30) if replace else 1}


def _share(generator: Generator, replace: bool) -> dict[str, Any]:
    return {"size": pick(generator, 0.5, 0.25, 0.7, 1, generator.random(), 1 + replace / 2)}


@st.composite
def _samples(
    draw: st.DrawFn, size: Callable[[Generator, bool], dict[str, Any]], weights: str
) -> Example:
    generator = draw(inputs.generators)
    # Past 200 rows, R draws with weights in another way.
    n = pick(generator, 1, 10, 250, *generator.integers(2, 40, 5).tolist())
    replace = pick(generator, False, False, True)
    options = {"replace": replace, **size(generator, replace)}
    options |= pick(generator, {}, {weights: "w"})
    grouping = pick(generator, "", "groups", "groups", "by" if size is _slice_size else "")
    if grouping:
        options[grouping] = pick(generator, ["g"], ["g"], ["x"], ["h", "g"])
    elif size is _count:
        options["size"] = pick(generator, n, 0.7 * n, options["size"])
    return example(_frame(generator, n), **options, **draw(inputs.streams))


def _has(name: str, version: str) -> str:
    return f"requireNamespace('{name}', quietly = TRUE) && packageVersion('{name}') >= '{version}'"


def _dplyr(name: str, generated: st.SearchStrategy[Example], **real: Any) -> Port:
    function = getattr(cran, name)

    def call(data: pd.DataFrame, groups: list[str] | None = None, **options: Any) -> Any:
        return function(data.groupby(groups, observed=True) if groups else data, **options)

    return Port(
        f"dplyr::{name}",
        f"with.column.names(dplyr::{name})",
        {"cran": call},
        generated,
        lambda: [example(datasets.iris(), groups=["Species"], **real, seed=1)],
        [oracle(__file__)],
        requires=_has("dplyr", "1.1"),
        covers=[function],
    )


@st.composite
def _splits(draw: st.DrawFn, own: Callable[[Generator], dict[str, Any]]) -> Example:
    generator = draw(inputs.generators)
    n = pick(generator, 12, 40, 100, *generator.integers(13, 130, 4).tolist())
    options = own(generator)
    options |= pick(generator, {}, *[{"strata": "g"}, {"strata": "x"}] * 2)
    options |= pick(generator, {}, {}, {"breaks": pick(generator, 1, 2, 3, 5)})
    options |= pick(generator, {}, {}, {"pool": pick(generator, 0, 0.25, 0.6)})
    frame = _frame(generator, n)[["row", "g", "x"]]
    return example(frame, **options, **draw(inputs.streams))


def _prop(generator: Generator) -> dict[str, Any]:
    return {"prop": pick(generator, 0.75, 0.7, 0.29, 0.58, generator.uniform(0.3, 1))}


def _folds(generator: Generator) -> dict[str, Any]:
    return {"v": pick(generator, 2, 3, 5, 10, 11), "repeats": pick(generator, 1, 1, 2)}


def _times(generator: Generator) -> dict[str, Any]:
    return {"times": pick(generator, 1, 2, 3, 10), "apparent": pick(generator, False, True)}


def _both_sides(data: pd.DataFrame, **options: Any) -> Any:
    split = cran.initial_split(data, **options)
    return cran.training(split), cran.testing(split)


def _rows_of(function: Callable[..., Any]) -> Callable[..., Any]:
    def rows(data: pd.DataFrame, **options: Any) -> Any:
        resamples = function(data, **options)
        splits = tuple((split.in_id, split.out_id) for split in resamples)
        return {"id": resamples.id, "id2": resamples.id2, "splits": splits}

    return rows


def _rsample(name: str, r: str, python: Any, own: Any, *also_covered: Any) -> Port:
    return Port(
        f"rsample::{name}",
        f"{r}(rsample::{name})",
        {"cran": python},
        _splits(own),
        lambda: [example(datasets.iris(), strata=x, seed=1) for x in ("Species", "Petal.Width")],
        [oracle(__file__)],
        requires=_has("rsample", "1.2"),
        covers=[getattr(cran, name), *also_covered],
    )


PORTS = [
    Port(
        "caTools::sample.split",
        "caTools::sample.split",
        {"cran": cran.sample_split},
        _marks(),
        lambda: [example(datasets.smarket().Direction.array, 0.7, seed=1)],
    ),
    _dplyr("slice_sample", _samples(_slice_size, "weight_by"), n=5),
    _dplyr("sample_n", _samples(_count, "weight"), size=5),
    _dplyr("sample_frac", _samples(_share, "weight"), size=0.25),
    _rsample("initial_split", "both.sides", _both_sides, _prop, cran.training, cran.testing),
    _rsample("vfold_cv", "rows.of", _rows_of(cran.vfold_cv), _folds),
    _rsample("bootstraps", "rows.of", _rows_of(cran.bootstraps), _times),
]

DECLARED = [
    Declared(
        "`caTools::sample.split` of a data frame",
        "It marks the columns, and `subset` then recycles those marks down the rows",
        "It refuses",
        [
            refused(
                "caTools::sample.split",
                lambda: example(datasets.iris(), 0.7, seed=1),
                "Y must be a vector",
            )
        ],
    ),
]
