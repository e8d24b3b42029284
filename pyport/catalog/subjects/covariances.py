"""`pyport.base` against R's variances, covariances and correlations."""

from typing import Any

import numpy as np
import pandas as pd

from pyport import base, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Raises,
    base_port,
    constant,
    example,
)
from pyport.catalog.inputs import Generator, pick
from pyport.catalog.machines import Arithmetic

_USES = "everything", "complete.obs", "complete", "na.or.complete", "pairwise.complete.obs", "pair"


def _variables(draw: Generator, rows: int, may_be_vector: bool) -> Any:
    """Draw a vector, a matrix or a data frame, with constant columns, gaps and infinities."""
    columns = int(draw.integers(1, 5))
    values = pick(draw, *inputs.POINT_KINDS.values())(draw, (rows, columns))
    if draw.random() < 0.2:
        values[:, draw.integers(columns)] = 0.1
    if draw.random() < 0.2:
        values[:, -1] = values[:, 0] * pick(draw, 3, -0.7)
    for special in (base.NA, base.NA, np.nan, np.inf):
        if draw.random() < 0.2:
            values[draw.random(values.shape) < pick(draw, 0.05, 0.2)] = special
    if may_be_vector and draw.random() < 0.5:
        return values[:, 0]
    if draw.random() < 0.5:
        return values
    frame = pd.DataFrame(values, columns=["b", "A", "a.1", "c"][:columns])
    if draw.random() < 0.3:
        frame["count"] = pd.array(draw.choice(np.array([1, 2, 3, 4, 5, None]), rows), "Int64")
        frame["flag"] = draw.random(rows) < 0.5
    return inputs.relabelled(draw, frame)


def _arguments(draw: Generator, may_be_one_vector: bool = False) -> list[Any]:
    rows = pick(draw, 1, 2, 3, *draw.integers(4, 30, 12).tolist())
    if draw.random() < 0.5:
        return [_variables(draw, rows, may_be_one_vector)]
    return [_variables(draw, rows, may_be_vector=True) for _ in range(2)]


def _variances(draw: Generator) -> Example:
    options = pick(draw, {}, {"na_rm": True}, {"use": pick(draw, *_USES)})
    return example(*_arguments(draw, may_be_one_vector=True), **options)


def _deviations(draw: Generator) -> Example:
    x = _variables(draw, int(draw.integers(1, 30)), may_be_vector=True)
    if isinstance(x, pd.DataFrame):
        x = x.iloc[:, -1]
    return example(x, na_rm=pick(draw, False, True))


def _covariances(draw: Generator) -> Example:
    use = pick(draw, *_USES)
    others = [] if use.startswith("pair") else ["kendall", "spearman"]
    return example(*_arguments(draw), use=use, method=pick(draw, "pearson", "pearson", *others))


def _correlations(draw: Generator) -> Example:
    method = pick(draw, "pearson", "pearson", "kendall", "spearman", "s")
    return example(*_arguments(draw), use=pick(draw, "everything", *_USES), method=method)


def _of_arrests() -> list[Example]:
    arrests = datasets.us_arrests()
    methods = "pearson", "kendall", "spearman"
    return [example(arrests, use="all.obs", method=method) for method in methods]


# Given one column twice, R takes a path that has no fault.
_COR = """function(x, y = NULL, use, method) {
  if (is.null(y) && ncol(x) == 1 && startsWith(use, "pair")) y <- x
  stats::cor(x, y, use, method)
}"""
_LONG = Arithmetic.LONG_DOUBLE
_DRAWS = inputs.generators

PORTS = [
    base_port("var", _DRAWS.map(_variances), "stats::var", rests_on=_LONG),
    base_port("sd", _DRAWS.map(_deviations), "stats::sd", rests_on=_LONG),
    base_port("cov", _DRAWS.map(_covariances), "stats::cov", real=_of_arrests, rests_on=_LONG),
    base_port("cor", _DRAWS.map(_correlations), _COR, real=_of_arrests, rests_on=_LONG),
]
DECLARED = [
    Declared(
        '`cor` of a matrix of one column, by ranks, with `use="pairwise.complete.obs"`',
        "It fails if the result is NA or rounds to less than 1",
        "It gives that result",
        [
            Demonstration(
                "cor",
                lambda: example(np.ones((3, 1)), None, "pairwise", "spearman"),
                r=Raises("invalid 'nrow'"),
                python=constant("matrix(NA_real_)"),
                r_code="stats::cor",
            )
        ],
    )
]
