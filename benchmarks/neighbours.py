"""kNN and its cross-validation."""

import functools
import os
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import pyport
from benchmarks.timing import Contest, Race, Timed, once


def _peers(x: Any, y: Any, z: Any, k: int) -> dict[str, Callable[[], Any]]:
    """Each gives its neighbours' rows. The trees and faiss are spared the vote."""
    import faiss
    import pykdtree.kdtree
    import pynanoflann
    from sklearn.neighbors import KNeighborsClassifier

    def nanoflann() -> Any:
        tree = pynanoflann.KDTree(k)
        tree.fit(np.ascontiguousarray(x))
        return tree.kneighbors(np.ascontiguousarray(z), n_jobs=os.cpu_count())[1]

    def flat() -> Any:
        index = faiss.IndexFlatL2(x.shape[1])
        index.add(x.astype(np.float32))
        return index.search(z.astype(np.float32), k)[1]

    def scikit_learn() -> Timed:
        model = KNeighborsClassifier(k, n_jobs=-1)
        seconds = once(lambda: model.fit(x, y).predict(z)).seconds
        return Timed(model.kneighbors(z[:200], return_distance=False), seconds)

    def kdtree() -> Any:
        return pykdtree.kdtree.KDTree(np.ascontiguousarray(x)).query(np.ascontiguousarray(z), k)[1]

    return {
        "pykdtree": kdtree,
        "pynanoflann": nanoflann,
        "scikit-learn": scikit_learn,
        "faiss": flat,
    }


def _vote(labels: list[Any]) -> Any:
    counts = pd.Series(labels).value_counts()
    return (
        counts.index[0]
        if len(counts) == 1 or counts.iloc[0] > counts.iloc[1]
        else _vote(labels[:-1])
    )


def _contest(shape: tuple[float, float, int, int], kind: str, peers: tuple[str, ...]) -> Contest:
    n, count, p, k = map(int, shape)
    random = np.random.default_rng(0)
    points: Any = random.normal(size=(n + count, p))
    y: Any = random.integers(0, 5000 if kind == "5,000 classes" else 3, n)
    if kind == "clustered":
        points = points * 0.01 + random.normal(size=(50, p))[random.integers(0, 50, n + count)]
    elif kind == "1 to 5 ratings":
        points = random.integers(1, 6, points.shape).astype(float)
    elif kind == "rounded to 0.01":
        points = points.round(2)
    elif kind == "data frames, string labels":
        points, y = (
            pd.DataFrame(points).add_prefix("x"),
            pd.Series(y).map(["a", "b", "c"].__getitem__),
        )
    x, z = points[:n], points[n:]

    def agree(ours: Any, rows: Any) -> bool:
        """On 200 queries, by R's vote. Only the faithful port knows R's order of ties."""
        if kind in ("1 to 5 ratings", "rounded to 0.01"):
            return bool(np.array_equal(ours[:3], pyport.faithful.knn(x, y, z[:3], k)))
        votes = [_vote(list(np.asarray(y)[each])) for each in np.reshape(rows, (-1, k))[:200]]
        return bool(np.mean(ours[:200] == votes) >= (0.99 if "faiss" in peers else 1))

    available = _peers(x, y, z, k)
    return Contest(lambda: pyport.knn(x, y, z, k), {name: available[name] for name in peers}, agree)


def _race(
    shape: tuple[float, float, int, int], peers: tuple[str, ...], kind: str = "", target: float = 2
) -> Race:
    name = f"`knn` ({', '.join(f'{int(x):,}' for x in shape[:2])}; {shape[2]}; {shape[3]})"
    return Race(
        f"{name}, {kind}" if kind else name, target, functools.partial(_contest, shape, kind, peers)
    )


def _cross_validation(n: int = 20_000) -> Contest:
    from sklearn.model_selection import GridSearchCV, KFold
    from sklearn.neighbors import KNeighborsClassifier

    random = np.random.default_rng(0)
    x = random.normal(size=(n, 4))
    y = (x[:, 0] + random.normal(size=n) > 0).astype(int)
    search = GridSearchCV(
        KNeighborsClassifier(), {"n_neighbors": range(1, 31)}, cv=KFold(10), n_jobs=-1, refit=False
    )
    return Contest(
        lambda: pyport.cv_knn(x, y, range(1, 31), 10),
        {"`GridSearchCV`": lambda: 1 - search.fit(x, y).cv_results_["mean_test_score"]},
        # Two classes never tie at odd k, so there the tie rules do not matter.
        lambda ours, theirs: np.allclose(ours[::2], theirs[::2]),
    )


_TREES, _SKLEARN = ("pykdtree", "pynanoflann"), ("scikit-learn",)
_WIDE = [(2e4, 5e3, 16, 10), (2e4, 5e3, 64, 10), (1e4, 2e3, 784, 5)]

TARGETS = [
    *(_race(shape, _TREES) for shape in [(1e5, 1e5, 2, 5), (1e5, 1e5, 4, 10), (5e4, 1e4, 8, 10)]),
    *(_race(shape, _SKLEARN) for shape in _WIDE),
    *(_race(shape, ("faiss",), target=1) for shape in _WIDE),
    Race("`cv_knn`, 20,000 × 4, k = 1..30, 10 folds", 50, _cross_validation),
]
OTHERS = [
    *(
        _race((1e5, 5e4, 3, 7), _TREES, kind)
        for kind in (
            "clustered",
            "1 to 5 ratings",
            "rounded to 0.01",
            "data frames, string labels",
            "5,000 classes",
        )
    ),
    _race((1e5, 5e4, 2, 7), _TREES, "rounded to 0.01"),
    _race((3e4, 4e3, 32, 7), _SKLEARN, "clustered"),
    _race((3e4, 4e3, 32, 7), _SKLEARN, "1 to 5 ratings"),
    _race((5e4, 5e3, 3, 300), _TREES + _SKLEARN),
    _race((1e5, 1, 10, 5), _TREES + _SKLEARN),
    _race((3e3, 3e3, 3, 5), _TREES),
    _race((150, 50, 4, 5), _TREES),
    _race((150, 50, 4, 5), _SKLEARN),
]
