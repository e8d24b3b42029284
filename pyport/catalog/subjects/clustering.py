"""`pyport.base` against R's principal components, distances and clustering."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from pyport import base, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import Declared, Example, Port, Tolerance, base_port, example, refused
from pyport.catalog.inputs import pick
from pyport.catalog.machines import Arithmetic
from pyport.semantics.missing import NA
from pyport.semantics.types import Floats

_METRICS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
_LINKAGES = ("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
_ALGORITHMS = ("Hartigan-Wong", "Hartigan-Wong", "Lloyd", "MacQueen")


@st.composite
def _points(draw: st.DrawFn, least: int, most: int) -> Floats:
    return draw(inputs.points(draw(st.integers(least, most)), draw(st.integers(1, 4))))


@st.composite
def _distances(draw: st.DrawFn) -> Example:
    x = draw(_points(1, 7)).astype(float)
    generator = draw(inputs.generators)
    is_odd = generator.random(x.shape) < pick(generator, 0, 0.3)
    x[is_odd] = generator.choice([NA, NA, np.nan, np.inf, -np.inf, 0], is_odd.sum())
    return example(x, pick(generator, *_METRICS), p=pick(generator, 0.5, 1, 2, 3))


@st.composite
def _squares(draw: st.DrawFn) -> Example:
    size = draw(st.integers(1, 5))
    return example(draw(inputs.points(size, size)))


@st.composite
def _trees(draw: st.DrawFn) -> Example:
    x = draw(_points(2, 25))
    generator = draw(inputs.generators)
    members = pick(generator, None, None, generator.integers(1, 5, len(x)))
    return example(x, pick(generator, *_METRICS[:3]), pick(generator, *_LINKAGES), members)


def _hclust(x: Floats, metric: str, method: str, members: Any) -> Any:
    return base.hclust(base.dist(x, metric), method, members)


@st.composite
def _cuts(draw: st.DrawFn) -> Example:
    x = draw(_points(2, 15))
    generator = draw(inputs.generators)
    count = pick(generator, 1, 1, 3)
    method = pick(generator, *_LINKAGES)
    if draw(st.booleans()):
        return example(x, method, k=generator.integers(1, len(x) + 1, count))
    return example(x, method, h=generator.choice([0, 0.5, 1, 2, 10], count, replace=False))


def _cutree(x: Floats, method: str, **cut: Any) -> Any:
    return base.cutree(base.hclust(base.dist(x), method), **cut)


@st.composite
def _partitions(draw: st.DrawFn) -> Example:
    x = draw(_points(2, 40))
    generator = draw(inputs.generators)
    distinct = np.unique(x, axis=0)
    k = min(int(generator.integers(1, 7)), len(distinct), len(x) - 1)
    # Given centres need not be rows, and so can leave a cluster empty.
    given = distinct[:k] + generator.normal(size=(k, 1)) / 10
    return example(
        x,
        pick(generator, k, k, k, given) if k > 1 else k,
        pick(generator, 1, 2, 10, 10),
        pick(generator, 1, 1, 4),
        pick(generator, *_ALGORITHMS),
        **draw(inputs.streams),
    )


def _real_partitions() -> list[Example]:
    tables = [datasets.us_arrests(), datasets.iris().iloc[:, :4]]
    return [
        example(x, 8, 30, 5, algorithm, seed=1) for x in tables for algorithm in _ALGORITHMS[1:]
    ]


@st.composite
def _components(draw: st.DrawFn) -> Example:
    """Keep the components whose directions the data decide, which are those with some variance."""
    generator = draw(inputs.generators)
    rows, columns = draw(st.tuples(st.integers(2, 20), st.integers(1, 5)))
    x = generator.normal(size=(rows, columns)) * generator.integers(1, 9, columns)
    rank = min(rows - 1, columns)
    oddity = generator.choice(["none", "constant", "missing"], p=[0.88, 0.1, 0.02])
    if oddity == "constant":
        x = np.c_[x, np.ones(rows)]
    if oddity == "missing":
        x[0, 0] = NA
    center = pick(generator, True, True, False, generator.normal(size=x.shape[1]))
    scale = pick(generator, True, False, generator.uniform(1, 2, x.shape[1]))
    tol = pick(generator, None, 0.3)
    return example(x, True, center, scale, tol, int(generator.integers(1, rank + 1)))


def _summary(x: Floats, *options: Any) -> Any:
    fit = base.prcomp(x, *options)
    return [fit.summary(), fit.predict(x[:1] + 1)]


def _svd_tolerance(*args: Any) -> Tolerance:
    return Tolerance(1e-10, 1e-11)


_SUMMARY = """function(x, ...) {
  fit <- prcomp(x, ...)
  list(summary(fit), predict(fit, x[1, , drop = FALSE] + 1))
}"""

PORTS = [
    base_port("dist", _distances(), "stats::dist", rests_on=Arithmetic.C_LIBRARY),
    base_port("as_dist", _squares(), "stats::as.dist"),
    Port(
        "hclust",
        "function(x, metric, method, members) hclust(dist(x, metric), method, members)",
        {"base": _hclust},
        _trees(),
        covers=[base.hclust],
    ),
    Port(
        "cutree",
        "function(x, method, ...) cutree(hclust(dist(x), method), ...)",
        {"base": _cutree},
        _cuts(),
        covers=[base.cutree],
    ),
    base_port(
        "kmeans",
        _partitions(),
        "stats::kmeans",
        real=_real_partitions,
        rests_on=Arithmetic.LONG_DOUBLE,
    ),
    Port(
        "prcomp",
        _SUMMARY,
        {"base": _summary},
        _components(),
        tolerance=_svd_tolerance,
        covers=[base.prcomp],
    ),
]
DECLARED = [
    Declared(
        "`as.dist` of a matrix that is not square",
        "Warns, and gives distances that do not fit their size",
        "Refuses",
        [refused("as_dist", lambda: example(np.ones((3, 2))), "square")],
    ),
    Declared(
        "`cutree` with both `k` and `h`",
        "Cuts by `k`, but names the columns by `h`",
        "Refuses",
        [refused("cutree", lambda: example(np.eye(3), "single", k=2, h=1), "one of k and h")],
    ),
]
