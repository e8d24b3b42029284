"""Searches for awkward data that makes a fast function slow, and ranks what it finds."""

import functools
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import pyport
from benchmarks.timing import once
from pyport import base, cran
from pyport.semantics.types import Floats, Ints

LIMIT = 3
_SHOWN = 15
_ROWS = 20_000
_SENTINEL = 9_999_999_999


class Sample(NamedTuple):
    x: Floats
    classes: Ints
    response: Floats


def _with_cells(x: Floats, rows: Any, value: Any) -> Floats:
    changed = x.copy()
    changed[rows, 0] = value
    return changed


def _few_values(x: Floats, count: int) -> Ints:
    return np.arange(len(x)) * 7919 % count


# Each turns normal points into awkward ones. The last rows serve as the queries.
_POINTS: dict[str, Callable[[Floats], Floats]] = {
    "one sentinel in the last row": lambda x: _with_cells(x, -1, _SENTINEL),
    "one sentinel in the first row": lambda x: _with_cells(x, 0, _SENTINEL),
    "one value of 1e99": lambda x: _with_cells(x, -1, 1e99),
    "a sentinel in 5% of the rows": lambda x: _with_cells(x, slice(None, None, 20), -9999),
    "a column of a few values in the millions": lambda x: _with_cells(
        x, slice(None), 1e6 * _few_values(x, 4)
    ),
    "a column of timestamps": lambda x: _with_cells(x, slice(None), 1.8e9 + 60 * np.arange(len(x))),
    "scales from 1e-6 to 1e6": lambda x: x * np.logspace(-6, 6, x.shape[1]),
    "far from 0": lambda x: x + 1e6,
    "heavy tails": lambda x: x / x[::-1, :1],
    "log-normal": lambda x: np.exp(3 * x),
    "sorted rows": lambda x: x[x[:, 0].argsort()],
    "a random walk": lambda x: x.cumsum(axis=0),
    "a constant column": lambda x: _with_cells(x, slice(None), 1),
    "nearly collinear": lambda x: x[:, :1] + 1e-4 * x,
    "two tight clusters": lambda x: 1e-4 * x + _few_values(x, 2)[:, None],
    "rounded to 0.1": lambda x: x.round(1),
    "1 to 5 ratings": lambda x: np.clip(np.rint(3 + 1.5 * x), 1, 5),
    "indicators": lambda x: (x > 1).astype(float),
    "standardised indicators": lambda x: np.asarray(base.scale((x > 1).astype(float))),
    "half the rows alike": lambda x: np.where(_few_values(x, 2)[:, None], x, 0),
    "column-major": np.asfortranarray,
}
_CLASSES: dict[str, Callable[[Ints], Ints]] = {
    "one class": np.zeros_like,
    "100 classes": lambda classes: np.arange(len(classes)) * 7919 % 100,
}


def _knn(queries: int, sample: Sample) -> Any:
    return pyport.knn(sample.x[:-queries], sample.classes[:-queries], sample.x[-queries:], 5)


def _class_knn(sample: Sample) -> Any:
    return cran.knn(sample.x[:-4000], sample.x[-4000:], sample.classes[:-4000], 5)


def _design(sample: Sample) -> Floats:
    return np.column_stack([np.ones(len(sample.x)), sample.x])


def _grid(sample: Sample) -> Any:
    frame = pd.DataFrame({"x1": sample.x[:, 0], "x2": sample.x[:, 1], "y": sample.classes % 2})
    low, high = np.quantile(sample.x[:, :2], [0.01, 0.99], axis=0)
    axes = np.linspace(low, high, 100)
    return pyport.count_k_grid(frame, axes[:, 0], axes[:, 1], 5)


def _by_name(name: Any, sample: Sample) -> Any:
    return pyport.bt(sample.x[:, :2] if name == "cor" else sample.x[:, 0], name, 200)


# Each function, and the numbers of columns with which it is tried.
_FUNCTIONS: dict[str, tuple[Callable[[Sample], Any], tuple[int, ...]]] = {
    "`knn` of 200": (functools.partial(_knn, 200), (2, 8, 40)),
    "`knn` of 4,000": (functools.partial(_knn, 4000), (2, 8, 40)),
    "`cv_knn`": (lambda x: pyport.cv_knn(x.x, x.classes, range(1, 11), 5), (3, 12)),
    "`count_k_grid`": (_grid, (2,)),
    "`cran.knn`": (_class_knn, (2, 8, 40)),
    "`cran.knn_cv`": (lambda x: cran.knn_cv(x.x, x.classes, 5), (3,)),
    "`cran.knn_reg`": (lambda x: cran.knn_reg(x.x[:-4000], x.x[-4000:], x.response[:-4000]), (3,)),
    "`cv_linear`": (lambda x: pyport.cv_linear(_design(x), x.response, 10), (20,)),
    "`cv_fast`": (lambda x: pyport.cv_fast(_design(x), x.response, _ROWS), (20,)),
    "`bt_ols`": (lambda x: pyport.bt_ols(_design(x), x.response, 100), (8,)),
    **{
        f'`bt` of `"{x}"`': (functools.partial(_by_name, x), (2,))
        for x in ("mean", "median", "cor")
    },
}


class Finding(NamedTuple):
    ratio: float
    function: str
    columns: int
    data: str


def _seconds(function: Callable[[Sample], Any], sample: Sample) -> float:
    """A refusal, as of a singular design, is timed like an answer."""

    def call() -> None:
        try:
            function(sample)
        except ValueError:
            return

    first = once(call).seconds
    return min(first, *(once(call).seconds for _ in range(1 if first > 0.5 else 3)))


def findings() -> Iterator[Finding]:
    random = np.random.default_rng(0)
    for name, (function, widths) in _FUNCTIONS.items():
        for columns in widths:
            x = random.normal(size=(_ROWS, columns))
            clean = Sample(x, random.integers(0, 3, _ROWS), random.normal(size=_ROWS))
            usual = _seconds(function, clean)
            samples = {data: clean._replace(x=change(x)) for data, change in _POINTS.items()}
            for data, relabel in _CLASSES.items():
                samples[data] = clean._replace(classes=relabel(clean.classes))
            for data, sample in samples.items():
                yield Finding(_seconds(function, sample) / usual, name, columns, data)


def rows() -> Iterator[list[str]]:
    with warnings.catch_warnings(action="ignore"):
        ranked = sorted(findings(), reverse=True)
    for each in ranked[:_SHOWN]:
        ratio = f"{each.ratio:.1f}×"
        verdict = ratio if each.ratio <= LIMIT else f"**{ratio}, missed**"
        yield [each.function, str(each.columns), each.data, verdict]
    rest = ranked[_SHOWN:]
    over = sum(each.ratio > LIMIT for each in rest)
    yield [
        f"The other {len(rest)}",
        "",
        f"{over} of them are over the limit",
        f"at most {rest[0].ratio:.1f}×",
    ]
