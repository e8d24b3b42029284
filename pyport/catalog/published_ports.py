"""The functions of r_reference/, and the top level's additions to them."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import pyport
from pyport import datasets, faithful
from pyport.base import RNG, sample, without
from pyport.catalog import inputs
from pyport.catalog.entries import Example, Port, Tolerance, condition, example, linear_algebra
from pyport.catalog.statistics import returns, with_statistic
from pyport.parity import Positions, strategies
from pyport.validation.types import Floats

# Even among halfway kappas, only 1 in 100 is rounded otherwise by Python and 1 in 500 by NumPy.
_ROUNDED_OTHERWISE = [[[6, 12], [15, 11]], [[15, 1], [1, 19]]]
_NEAR_TIE = example(np.array([[1 + 1e-12], [1]]), ["far", "near"], 0.0, 1)


def _both(name: str) -> dict[str, Any]:
    return {"faithful": getattr(faithful, name), "pyport": getattr(pyport, name)}


@st.composite
def _distances(draw: st.DrawFn) -> Example:
    vectors = st.lists(strategies.numeric(draw(st.integers(1, 4))), min_size=4, max_size=4)
    return example(*draw(vectors | st.tuples(*[strategies.numbers()] * 4)))


@st.composite
def _plane_queries(draw: st.DrawFn, as_grid: bool = False) -> Example:
    df, others = draw(inputs.planes())
    p, q = (others[:, 0], others[:2, 1]) if as_grid else others[0].tolist()
    return example(df, p, q, draw(inputs.counts(len(df))))


@st.composite
def _plane_folds(draw: st.DrawFn) -> Example:
    df, _ = draw(inputs.planes())
    index = draw(inputs.generators).permutation(len(df))[: draw(inputs.counts(len(df) - 1))]
    return example(df, draw(inputs.counts(len(df) - len(index))), Positions(index))


def _is_halfway(tables: Any) -> Any:
    chance, total = np.vecdot(tables.sum(axis=1), tables.sum(axis=2)), tables.sum(axis=(1, 2))
    above, below = total * np.linalg.trace(tables) - chance, np.maximum(total**2 - chance, 1)
    return (2000 * above % below == 0) & (1000 * above % below != 0)


@st.composite
def _tables(draw: st.DrawFn, most_classes: int = 2) -> Example:
    """Tables of counts, often with a kappa that lies halfway between two roundings."""
    size = draw(st.integers(2, most_classes))
    most = draw(st.sampled_from([40, 12, 3, 500]))
    tables = draw(inputs.generators).integers(0, most, (2000, size, size))
    return example(tables[_is_halfway(tables).argmax() if draw(st.integers(0, 2)) else 0])


@st.composite
def _knn_folds(draw: st.DrawFn) -> Example:
    x, y, _, _ = draw(inputs.classifications(most_rows=14))
    count = draw(st.integers(2, len(x)))
    ks = draw(st.lists(inputs.counts(len(x) - -(-len(x) // count)), min_size=1, max_size=3))
    shuffled = draw(inputs.generators).permutation(len(x)) % count
    return example(x, y, ks, shuffled if draw(st.booleans()) else count)


@st.composite
def _regression_folds(draw: st.DrawFn, is_even: bool = True) -> Example:
    k = draw(st.integers(2, 20))
    n = k * max(draw(st.integers(1, 6)), -(-16 // k)) + (
        0 if is_even else draw(st.integers(0, k - 1))
    )
    return example(*draw(strategies.designs(n, (0, 4), collinear=True)), k)


def _cv_tolerance(X: Floats, y: Floats, k: int) -> Tolerance:
    worst = max(condition(without(X, rows)) for rows in np.array_split(np.arange(len(y)), k))
    # Residuals inherit errors of the size of y.
    residuals = y - X @ np.linalg.lstsq(X, y)[0]
    return linear_algebra(worst * float(np.linalg.norm(y) / np.linalg.norm(residuals)) ** 0.5)


def _coefficient_tolerance(X: Floats, y: Floats) -> Tolerance:
    return linear_algebra(condition(X), float(np.linalg.norm(y) / np.linalg.norm(X, axis=0).min()))


def _func_2_tolerance(data: pd.DataFrame, index: Positions, j: Positions) -> Tolerance:
    rows = data.iloc[index.value]
    X = np.c_[np.ones(len(rows)), rows[["V3", "V4"]]]
    return _coefficient_tolerance(
        X[:, np.r_[True, np.ptp(X[:, 1:], axis=0) > 0]], rows.V1.to_numpy()
    )


@st.composite
def _resampled_returns(draw: st.DrawFn) -> Example:
    df = draw(returns())
    return example(df, Positions(draw(inputs.generators).integers(0, len(df), len(df))))


@st.composite
def _resampled_regressions(draw: st.DrawFn) -> Example:
    X, y = draw(strategies.designs((15, 30), 2, collinear=True))
    if draw(st.booleans()):  # Many resamples then leave V3 constant.
        X[:, 1] = 2 + (np.arange(len(y)) == 0)
    data = pd.DataFrame({"V1": y, "V3": X[:, 1], "V4": X[:, 2]})
    index = draw(inputs.generators).integers(0, len(y), len(y))
    return example(data, Positions(index), j=Positions(draw(st.integers(0, 2))))


@st.composite
def _bootstraps(draw: st.DrawFn) -> Example:
    name = draw(st.sampled_from(["func.1", "mean", "drawing", "sometimes drawing"]))
    return example(draw(returns()), name, draw(st.integers(1, 12)), **draw(inputs.streams))


@st.composite
def _regression_bootstraps(draw: st.DrawFn) -> Example:
    X, y = draw(strategies.designs((20, 40), (0, 3), collinear=True))
    if draw(st.booleans()):
        X = np.c_[X, np.arange(len(y)) < 2]
    return example(X, y, draw(st.integers(2, 10)), **draw(inputs.streams))


def _iris(is_point: bool) -> list[Example]:
    shuffled = datasets.iris().iloc[sample(range(150), rng=RNG(1))]
    x, y = shuffled.iloc[:, :4].to_numpy(), shuffled["Species"].array
    return [example(x[30:], y[30:], x[k] if is_point else x[:30], k) for k in (1, 2, 4, 10)]


def _tied_votes() -> list[Example]:
    """Labels from the nearest outwards, whose votes stay tied for one step and for several."""
    return [
        example(np.arange(len(y), dtype=float)[:, None], np.array([*y], object), 0.0, len(y))
        for y in ("abba", "abccba")
    ]


def _iris_folds() -> list[Example]:
    iris = datasets.iris()
    return [example(iris.iloc[:, :4].to_numpy(), iris["Species"].array, [4], np.arange(150) % 10)]


def arrests() -> tuple[Floats, Floats]:
    frame = datasets.us_arrests()
    return np.c_[np.ones(50), frame[["UrbanPop", "Rape"]]], frame["Murder"].to_numpy()


def _real_regressions() -> list[Example]:
    iris, portfolio = datasets.iris().iloc[:, :4].to_numpy(), datasets.portfolio()
    designs = [
        arrests(),
        (np.c_[np.ones(150), iris[:, 1:]], iris[:, 0]),
        (np.c_[np.ones(100), portfolio.X], portfolio.Y.to_numpy()),
    ]
    return [example(X, y, k) for X, y in designs for k in (10, len(y))]


def _fixed_tables() -> list[Example]:
    df = datasets.knn_article()
    predictions = (
        [pyport.count_k(df, p, q, k).result for p, q in zip(df.x1, df.x2, strict=True)]
        for k in (3, 9)
    )
    tables = [pyport.base.table(df.y, predicted).to_numpy() for predicted in predictions]
    return [example(np.array(tab)) for tab in tables + _ROUNDED_OTHERWISE]


PORTS = [
    Port(
        "Calc_ED",
        "Calc_ED",
        _both("calc_ed"),
        _distances(),
        lambda: [example(datasets.knn_article().x1, datasets.knn_article().x2, -3.5, -0.75)],
    ),
    Port(
        "CountK",
        "CountK",
        _both("count_k"),
        _plane_queries(),
        lambda: [example(datasets.knn_article(), -3.5, -0.75, k) for k in (3, 5)],
    ),
    Port("Calc_Kappa", "Calc_Kappa", _both("calc_kappa"), _tables(), _fixed_tables),
    Port(
        "kFold",
        "kFold.over.index",
        _both("k_fold"),
        _plane_folds(),
        lambda: [example(datasets.knn_article(), k, Positions(np.arange(25))) for k in (1, 8)],
    ),
    Port(
        "knn.1",
        "knn.1",
        _both("knn_1"),
        inputs.classifications(queries=1).map(lambda x: example(x[0], x[1], x[2][0], x[3])),
        lambda: [*_iris(is_point=True), *_tied_votes(), _NEAR_TIE],
    ),
    Port(
        "knn",
        "knn",
        _both("knn"),
        inputs.classifications().map(lambda x: example(*x)),
        lambda: _iris(is_point=False),
    ),
    Port(
        "cv.linear",
        "cv.linear",
        _both("cv_linear"),
        _regression_folds(),
        _real_regressions,
        _cv_tolerance,
    ),
    Port(
        "cv.fast",
        "cv.fast",
        _both("cv_fast"),
        _regression_folds(),
        _real_regressions,
        _cv_tolerance,
    ),
    Port(
        "bt",
        "bt",
        _both("bt"),
        _bootstraps(),
        lambda: [example(datasets.portfolio(), "func.1", 1000, seed=1)],
        prepare=with_statistic,
    ),
    Port(
        "func.1",
        "func.1",
        {"faithful": faithful.func_1},
        _resampled_returns(),
        lambda: [example(datasets.portfolio(), Positions(np.arange(100)))],
    ),
    Port(
        "func.2",
        "func.2.for",
        {"faithful": faithful.func_2},
        _resampled_regressions(),
        tolerance=_func_2_tolerance,
    ),
    Port("kappa, any size", "cohen.kappa", {"pyport": pyport.calc_kappa}, _tables(5)),
    Port(
        "cv, any k",
        "cv.by.lm",
        {"pyport": pyport.cv_linear},
        _regression_folds(is_even=False),
        lambda: [example(*arrests(), 7)],
        _cv_tolerance,
    ),
    Port(
        "count_k_grid",
        "CountK.grid",
        {"pyport": pyport.count_k_grid},
        _plane_queries(as_grid=True),
        lambda: [example(datasets.knn_article(), *[pyport.base.seq(-5, 5, 0.7)] * 2, 3)],
    ),
    Port("cv_knn", "cv.knn", {"pyport": pyport.cv_knn}, _knn_folds(), _iris_folds),
    Port(
        "bt_ols",
        "bt.lm",
        {"pyport": pyport.bt_ols},
        _regression_bootstraps(),
        lambda: [example(*arrests(), 200, seed=1)],
        lambda X, y, r: _coefficient_tolerance(X, y),
    ),
]
