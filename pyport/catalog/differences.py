"""Where pyport departs from R on purpose. Each entry is confirmed against R by `pyport check`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyport import datasets
from pyport.base import NA
from pyport.catalog.entries import Declared, Demonstration, Example, Gives, Raises, example
from pyport.catalog.published_ports import arrests
from pyport.parity import Positions

_TO_TOP_LEVEL = "Refuses, and points to the top level"
_POINTS = np.array([[0.0, 0.0], [1.0, 5.0], [4.0, 2.0]])
_LABELS = ["a", "b", "c"]


def _shown(
    ports: str,
    make: Callable[[], Example],
    r: Raises | Gives,
    faithful: Raises | Gives,
    top: Raises | Gives | None = None,
    r_code: str = "",
) -> list[Demonstration]:
    layers = {"faithful": faithful, "pyport": top or faithful}
    return [
        Demonstration(port, make, r, layers, r_code.replace("PORT", port)) for port in ports.split()
    ]


def _refused(ports: str, make: Callable[[], Example], message: str) -> list[Demonstration]:
    return _shown(ports, make, Gives(), Raises(message))


def _constant(value: str) -> Gives:
    return Gives(f"function(...) {value}")


def _years() -> Example:
    year = np.arange(1991.0, 2021.0)
    return example(np.vander(year, 3, increasing=True), year % 7, 5)


def _lone_dummy() -> Example:
    X, y = arrests()
    return example(np.c_[X, np.arange(50) == 7], y, 50)


def _labelled(counts: list[list[int]], rows: list[str], columns: list[str]) -> Example:
    return example(pd.DataFrame(counts, rows, columns))


def _article_with(**columns: Any) -> pd.DataFrame:
    return datasets.knn_article().assign(**columns)


def _empty_fold() -> Example:
    x = np.arange(13.0)
    return example(
        pd.DataFrame({"x": x, "y": x * x % 7}), "y ~ x", "gaussian", "squared", 6, seed=14
    )


DECLARED = [
    Declared(
        "`cv.*`: k does not divide n",
        "Skips rows, yet divides by n",
        _TO_TOP_LEVEL,
        "Uses every row, in contiguous folds; the first n mod k are one longer",
        _shown(
            "cv.linear",
            lambda: example(*arrests(), 7),
            Gives(),
            Raises("pyport.cv_linear"),
            Gives("cv.by.lm"),
        )
        + _shown(
            "cv.fast",
            lambda: example(*arrests(), 7),
            Gives(),
            Raises("pyport.cv_fast"),
            Gives("cv.by.lm"),
        ),
    ),
    Declared(
        "`cv.*`: columns 1, year and year²",
        'Stops: "computationally singular"',
        "As R",
        "The right value",
        _shown(
            "cv.linear cv.fast",
            _years,
            Raises("computationally singular"),
            Raises("computationally singular"),
            Gives("cv.by.lm"),
        ),
    ),
    Declared(
        "`cv.*`: a training fold without full rank",
        "`cv.fast` often gives a finite number",
        "Refuses",
        "Refuses, naming the fold",
        # Whether 1 - h rounds to exactly 0 depends on the BLAS, so R gets several tries.
        _shown(
            "cv.fast",
            _lone_dummy,
            Gives(),
            Raises("without fold 7"),
            r_code="function(X, ...) { for (s in 1:30) try(return(PORT(X / s, ...))); stop() }",
        )
        + _shown("cv.linear", _lone_dummy, Raises("singular"), Raises("without fold 7")),
    ),
    Declared(
        "`Calc_Kappa` beyond 2×2",
        "Leaves classes out of chance agreement: 0.694 for rows (10, 3, 0), (2, 12, 1), (1, 2, 9)",
        _TO_TOP_LEVEL,
        "Cohen's kappa: 0.659",
        _shown(
            "Calc_Kappa",
            lambda: example(np.array([[10, 3, 0], [2, 12, 1], [1, 2, 9]])),
            _constant("0.694"),
            Raises("pyport.calc_kappa"),
            Gives("cohen.kappa"),
        ),
    ),
    Declared(
        "`Calc_Kappa`: a labelled table whose rows and columns differ in order or lack a class",
        "−1 for perfect agreement; a subscript error",
        "Refuses",
        "Aligns by label",
        _shown(
            "Calc_Kappa",
            lambda: _labelled([[0, 5], [5, 0]], ["a", "b"], ["b", "a"]),
            _constant("-1"),
            Raises("same labels"),
            Gives("cohen.kappa"),
            "function(tab) PORT(as.matrix(tab))",
        )
        + _shown(
            "Calc_Kappa",
            lambda: _labelled([[1, 2]], ["0"], ["0", "1"]),
            Raises("subscript"),
            Raises("same labels"),
            Gives("cohen.kappa"),
            "function(tab) PORT(as.matrix(tab))",
        ),
    ),
    Declared(
        "`kFold`",
        "Loops over all of `df`, predicts missing points and recycles: 0.30 in the "
        "article, where the error is 0.18",
        "Loops over `index`",
        "The same",
        _shown(
            "kFold",
            lambda: example(datasets.knn_article(), 5, Positions(np.arange(25))),
            Gives(),
            Gives("kFold.over.index"),
            r_code="PORT",
        ),
    ),
    Declared(
        "`CountK` on a frame that has a column `ED`",
        "Sorts by the old column",
        "Replaces it",
        "The same",
        _shown(
            "CountK",
            lambda: example(_article_with(ED=np.arange(100.0)), -3.5, -0.75, 3),
            Gives(),
            Gives("function(df, ...) CountK(df[names(df) != 'ED'], ...)"),
        ),
    ),
    Declared(
        "`knn`: labels that are not strings",
        "Returns strings, which R's `==` coerces and Python's does not",
        "Returns the type of `y`",
        "The same",
        _shown(
            "knn.1",
            lambda: example(_POINTS, [10, 20, 30], [1.0, 4.0], 1),
            _constant("'20'"),
            Gives("function(...) as.integer(knn.1(...))"),
        ),
    ),
    Declared(
        "`knn`: data frames with the same columns in another order",
        "Matches by position",
        "Matches by name",
        "The same",
        _shown(
            "knn",
            lambda: example(
                pd.DataFrame(_POINTS, columns=["u", "v"]),
                _LABELS,
                pd.DataFrame({"v": [5.0], "u": [1.0]}),
                1,
            ),
            _constant("'c'"),
            Gives("function(x, y, z, k) knn(x, y, z[names(x)], k)"),
        ),
    ),
    Declared(
        "`bt`: `f` returns a vector",
        "Keeps only the first element of each replicate",
        _TO_TOP_LEVEL,
        "One result for each element",
        _shown(
            "bt",
            lambda: example(datasets.portfolio(), "mean and sd", 20, seed=1),
            Gives(),
            Raises("pyport.bt"),
            Gives("bt.each"),
        ),
    ),
    Declared(
        "Missing or infinite coordinates, missing labels, distances that overflow, lengths that "
        "disagree, k out of range or not whole, `CountK` labels other than 0 and 1, r < 1",
        "Mostly a plausible answer",
        "`ValueError`",
        "The same",
        _refused("CountK", lambda: example(datasets.knn_article(), NA, 0.0, 3), "p must be finite")
        + _refused(
            "CountK",
            lambda: example(_article_with(x1=np.inf), 0.0, 0.0, 3),
            "x1 of df must be finite.*row 0",
        )
        + _refused("CountK", lambda: example(_article_with(x1=1e200), 0.0, 0.0, 3), "overflow")
        + _refused(
            "CountK",
            lambda: example(_article_with(y=np.arange(100) % 3), 0.0, 0.0, 3),
            "0 or 1.*row 2",
        )
        + _refused(
            "Calc_ED", lambda: example([1.0, 2.0, 3.0, 4.0], [1.0, 2.0], 0.0, 0.0), "one shape"
        )
        + _refused(
            "knn.1",
            lambda: example(_POINTS, ["a", None, "c"], [1.0, 5.0], 2),
            "missing labels.*row 1",
        )
        + _refused(
            "knn.1", lambda: example(_POINTS, _LABELS[:2], [0.0, 0.0], 1), "each of the 3 rows"
        )
        + _refused("knn", lambda: example(_POINTS, _LABELS, _POINTS, 4), "from 1 to 3.*not 4")
        + _refused("knn", lambda: example(_POINTS, _LABELS, _POINTS, 1.5), "whole number.*not 1.5")
        + _refused(
            "bt", lambda: example(datasets.portfolio(), "mean", 0, seed=1), "r must be.*not 0"
        ),
    ),
    Declared(
        "`cv.glm`: a fold that happens to be empty",
        "Both values of `delta` are NaN",
        "",
        "The other folds' result",
        [
            Demonstration(
                "boot::cv.glm",
                _empty_fold,
                _constant("list(delta = c(NaN, NaN), K = 6)"),
                {"cran": Gives("cv.glm.skipping")},
                "function(...) { x <- cv.glm.as.published(...); "
                "x$delta[is.na(x$delta)] <- NaN; x }",
            )
        ],
    ),
    Declared(
        "`boot.ci`: BCa after `simple = TRUE`",
        "Takes influence values from resamples that it never drew",
        "",
        "Uses the resamples drawn",
        [
            Demonstration(
                "boot::boot.ci",
                lambda: example(datasets.portfolio(), "weight", 300, simple=True, seed=1),
                Gives(),
                {"cran": Gives("boot.ci.of.drawn")},
            )
        ],
    ),
    Declared(
        "`class::knn`: a thousand or more tied neighbours",
        'Stops: "too many ties"',
        "",
        "They all vote",
        [
            Demonstration(
                "class::knn",
                lambda: example(np.zeros((1200, 1)), 0.0, ["a"] + ["b"] * 1199, seed=1),
                Raises("too many ties"),
                {"cran": _constant("factor('b', c('a', 'b'))")},
            )
        ],
    ),
]
