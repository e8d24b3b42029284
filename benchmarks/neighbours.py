"""kNN and its cross-validation, against Python's other libraries."""

import collections
import functools
import os
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import pyport
from benchmarks.timing import Contest, Race, Timed, once

_CHECKED = 200
_TIED = "1 to 5 ratings", "rounded to 0.01"


class Shape(NamedTuple):
    rows: int
    queries: int
    columns: int
    k: int


class Problem(NamedTuple):
    x: Any
    y: Any
    z: Any
    k: int


def _pykdtree(problem: Problem) -> Any:
    from pykdtree.kdtree import KDTree

    tree = KDTree(np.ascontiguousarray(problem.x))
    return tree.query(np.ascontiguousarray(problem.z), problem.k)[1]


def _pynanoflann(problem: Problem) -> Any:
    from pynanoflann import KDTree

    tree = KDTree(problem.k)
    tree.fit(np.ascontiguousarray(problem.x))
    return tree.kneighbors(np.ascontiguousarray(problem.z), n_jobs=os.cpu_count())[1]


def _faiss(problem: Problem) -> Any:
    import faiss

    index = faiss.IndexFlatL2(problem.x.shape[1])
    index.add(problem.x.astype(np.float32))
    return index.search(problem.z.astype(np.float32), problem.k)[1]


def _scikit_learn(problem: Problem) -> Timed:
    from sklearn.neighbors import KNeighborsClassifier

    model = KNeighborsClassifier(problem.k, n_jobs=-1)
    seconds = once(lambda: model.fit(problem.x, problem.y).predict(problem.z)).seconds
    return Timed(model.kneighbors(problem.z[:_CHECKED], return_distance=False), seconds)


# Each gives its neighbours' rows. The trees and faiss are spared the vote.
_PEERS = {
    "pykdtree": _pykdtree,
    "pynanoflann": _pynanoflann,
    "scikit-learn": _scikit_learn,
    "faiss": _faiss,
}


def _vote(labels: list[Any]) -> Any:
    (leader, most), *others = collections.Counter(labels).most_common(2)
    return _vote(labels[:-1]) if others and others[0][1] == most else leader


def _problem(shape: Shape, kind: str) -> Problem:
    random = np.random.default_rng(0)
    size = shape.rows + shape.queries, shape.columns
    points: Any = random.normal(size=size)
    y: Any = random.integers(0, 5000 if kind == "5,000 classes" else 3, shape.rows)
    if kind == "clustered":
        centres = random.normal(size=(50, shape.columns))
        points = points * 0.01 + centres[random.integers(0, 50, len(points))]
    elif kind == "heavy-tailed":
        points = random.standard_t(2, size)
    elif kind == "1 to 5 ratings":
        points = random.integers(1, 6, size).astype(float)
    elif kind == "rounded to 0.01":
        points = points.round(2)
    elif kind == "data frames, string labels":
        points = pd.DataFrame(points).add_prefix("x")
        y = pd.Series(np.array(["a", "b", "c"])[y])
    return Problem(points[: shape.rows], y, points[shape.rows :], shape.k)


def _contest(shape: Shape, peers: tuple[str, ...], kind: str) -> Contest:
    problem = _problem(shape, kind)

    def agree(ours: Any, rows: Any) -> bool:
        """Only the faithful port knows R's order of ties."""
        if kind in _TIED:
            expected = pyport.faithful.knn(*problem._replace(z=problem.z[:3]))
            return list(ours[:3]) == list(expected)
        labels = np.asarray(problem.y)[np.reshape(rows, (-1, shape.k))[:_CHECKED]]
        share = np.mean(ours[:_CHECKED] == [_vote(list(each)) for each in labels])
        return bool(share >= (0.99 if "faiss" in peers else 1))

    contestants = {name: functools.partial(_PEERS[name], problem) for name in peers}
    return Contest(lambda: pyport.knn(*problem), contestants, agree)


def _race(
    shape: Shape, peers: tuple[str, ...], kind: str = "", target: float = 2, is_rerun: bool = False
) -> Race:
    name = f"`knn` ({shape.rows:,}, {shape.queries:,}; {shape.columns}; {shape.k})"
    against = f"against {peers[0]}" if is_rerun else ""
    title = ", ".join(filter(None, [name, kind, against]))
    return Race(title, target, _contest, (shape, peers, kind))


def _cross_validation() -> Contest:
    random = np.random.default_rng(0)
    x = random.normal(size=(20_000, 4))
    y = (x[:, 0] + random.normal(size=len(x)) > 0).astype(int)
    ks = range(1, 31)

    def grid_search() -> Any:
        from sklearn.model_selection import GridSearchCV, KFold
        from sklearn.neighbors import KNeighborsClassifier

        model = KNeighborsClassifier()
        search = GridSearchCV(model, {"n_neighbors": ks}, cv=KFold(10), n_jobs=-1, refit=False)
        return 1 - search.fit(x, y).cv_results_["mean_test_score"]

    return Contest(
        lambda: pyport.cv_knn(x, y, ks, 10),
        {"`GridSearchCV`": grid_search},
        # Two classes never tie at odd k, so there the tie rules do not matter.
        lambda ours, theirs: np.allclose(ours[::2], theirs[::2]),
    )


def _one_row(columns: int) -> Contest:
    problem = _problem(Shape(300_000, 1, columns, 5), "")

    @functools.cache
    def fitted(is_ours: bool) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        from pyport.sklearn import KNNClassifier

        return (KNNClassifier if is_ours else KNeighborsClassifier)(5).fit(problem.x, problem.y % 2)

    def predict(is_ours: bool) -> Timed:
        model = fitted(is_ours)
        return once(lambda: model.predict(problem.z))

    return Contest(lambda: predict(True), {"scikit-learn": lambda: predict(False)})


_TREES = "pykdtree", "pynanoflann"
_SKLEARN = ("scikit-learn",)
_WIDE = {
    Shape(20_000, 5000, 16, 10): 2.5,
    Shape(20_000, 5000, 64, 10): 2,
    Shape(10_000, 2000, 784, 5): 2,
}
_NARROW = Shape(100_000, 50_000, 3, 7)

TARGETS = [
    _race(Shape(100_000, 100_000, 2, 5), _TREES),
    _race(Shape(100_000, 100_000, 4, 10), _TREES),
    _race(Shape(20_000, 10_000, 3, 5), _TREES),
    *(
        _race(Shape(50_000, 10_000, columns, 10), _TREES + _SKLEARN, kind)
        for kind in ("", "heavy-tailed")
        for columns in (5, 7, 9, 12, 15)
    ),
    *(_race(shape, _SKLEARN, target=target) for shape, target in _WIDE.items()),
    *(_race(shape, ("faiss",), target=1, is_rerun=True) for shape in _WIDE),
    _race(_NARROW._replace(columns=2), _TREES, "rounded to 0.01", 1.5),
    Race("`KNNClassifier.predict` of one row, fitted on 300,000 × 4", 2, _one_row, (4,)),
    Race("`KNNClassifier.predict` of one row, fitted on 300,000 × 40", 2, _one_row, (40,)),
    Race("`cv_knn`, 20,000 × 4, k = 1..30, 10 folds", 50, _cross_validation),
]
OTHERS = [
    *(
        _race(_NARROW, _TREES, kind)
        for kind in ("clustered", *_TIED, "data frames, string labels", "5,000 classes")
    ),
    _race(Shape(30_000, 4000, 32, 7), _SKLEARN, "clustered"),
    _race(Shape(30_000, 4000, 32, 7), _SKLEARN, "1 to 5 ratings"),
    _race(Shape(50_000, 5000, 3, 300), _TREES + _SKLEARN),
    _race(Shape(100_000, 1, 10, 5), _TREES + _SKLEARN),
    _race(Shape(3000, 3000, 3, 5), _TREES),
    _race(Shape(150, 50, 4, 5), _TREES),
    _race(Shape(150, 50, 4, 5), _SKLEARN, is_rerun=True),
]
