"""The book's cross-validation of least squares."""

import math

import numpy as np
from hypothesis import strategies as st

import pyport
from pyport import datasets
from pyport.base import without
from pyport.catalog.entries import (
    CHAPTER,
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    Raises,
    Tolerance,
    both_layers,
    condition,
    example,
    linear_algebra,
    oracle,
)
from pyport.catalog.inputs import arrests
from pyport.parity import strategies
from pyport.semantics.types import Floats

_NAMES = {"cv.linear": "cv_linear", "cv.fast": "cv_fast"}


@st.composite
def _folds(draw: st.DrawFn, is_even: bool = True) -> Example:
    k = draw(st.integers(2, 20))
    n = k * max(draw(st.integers(1, 6)), math.ceil(16 / k))
    if not is_even:
        n += draw(st.integers(0, k - 1))
    return example(*draw(strategies.designs(n, (0, 4), collinear=True)), k)


def _tolerance(X: Floats, y: Floats, k: int) -> Tolerance:
    worst = max(condition(without(X, rows)) for rows in np.array_split(np.arange(len(y)), k))
    # Residuals inherit errors of the size of y.
    residuals = y - X @ np.linalg.lstsq(X, y)[0]
    return linear_algebra(worst * math.sqrt(np.linalg.norm(y) / np.linalg.norm(residuals)))


def _real_regressions() -> list[Example]:
    iris = datasets.iris().iloc[:, :4].to_numpy()
    portfolio = datasets.portfolio()
    designs = [
        arrests(),
        (np.c_[np.ones(150), iris[:, 1:]], iris[:, 0]),
        (np.c_[np.ones(100), portfolio.X], portfolio.Y.to_numpy()),
    ]
    return [example(X, y, k) for X, y in designs for k in (10, len(y))]


def _years() -> Example:
    year = np.arange(1991.0, 2021.0)
    return example(np.vander(year, 3, increasing=True), year % 7, 5)


def _lone_dummy() -> Example:
    X, y = arrests()
    return example(np.c_[X, np.arange(50) == 7], y, 50)


PORTS = [
    *(
        Port(
            name,
            name,
            both_layers(python_name),
            _folds(),
            _real_regressions,
            [CHAPTER, oracle(__file__)],
            _tolerance,
        )
        for name, python_name in _NAMES.items()
    ),
    Port(
        "cv, any k",
        "cv.by.lm",
        {"pyport": pyport.cv_linear},
        _folds(is_even=False),
        lambda: [example(*arrests(), 7)],
        [oracle(__file__)],
        _tolerance,
    ),
]

DECLARED = [
    Declared(
        "`cv.linear` or `cv.fast` when k does not divide n",
        "It skips rows, yet divides by n",
        "It uses every row, and the first n mod k folds are one longer",
        [
            Demonstration(
                name,
                lambda: example(*arrests(), 7),
                r=Gives(),
                python=Gives("cv.by.lm"),
                faithful=Raises(f"pyport.{python_name}"),
            )
            for name, python_name in _NAMES.items()
        ],
        faithful="It refuses",
    ),
    Declared(
        "`cv.linear` or `cv.fast` on the columns 1, year and year²",
        'It stops with "computationally singular"',
        "It gives the right value",
        [
            Demonstration(
                name,
                _years,
                r=Raises("computationally singular"),
                python=Gives("cv.by.lm"),
                faithful=Raises("computationally singular"),
            )
            for name in _NAMES
        ],
        faithful="It stops as R does",
    ),
    Declared(
        "`cv.linear` or `cv.fast` when a training fold lacks full rank",
        "`cv.fast` often gives a finite number",
        "It refuses, and names the fold",
        [
            Demonstration(
                "cv.fast",
                _lone_dummy,
                r=Gives(),
                python=Raises("without fold 7"),
                # Whether 1 - h rounds to exactly 0 depends on the BLAS, so R gets several tries.
                r_code="function(X, ...) { for (s in 1:30) try(return(cv.fast(X / s, ...))); "
                "stop() }",
            ),
            Demonstration("cv.linear", _lone_dummy, Raises("singular"), Raises("without fold 7")),
        ],
    ),
]
