"""Every screen, forced on small hard inputs, against sorting the exact distances."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import pyport
from pyport import base, faithful
from pyport.catalog import inputs
from pyport.catalog.subjects.plane import planes
from pyport.engines.neighbours import (
    distances,
    duplicates,
    folds as folds_module,
    index,
    plane,
    product,
    scan,
    tiles,
    tree,
)
from pyport.engines.neighbours.distances import Distance
from pyport.runtime import kernels


def by_tree(self, z):
    return index.SearchPlan(self._tree, tree.spatial_order(z))


def by_sparse_walk(self, z):
    return index.SearchPlan(tree.SparseWalk(self._tree), np.arange(len(z)))


def by_scan(self, z):
    return index.SearchPlan(scan.DirectScan(self._scaled), np.arange(len(z)))


def by_product(self, z):
    if not self._product.can_hold(np.abs(z).sum()):
        return by_scan(self, z)
    return index.SearchPlan(self._product, np.arange(len(z)))


SCREENS = {
    "direct": by_scan,
    "product in NumPy": by_product,
    "product in lanes": by_product,
    "tree": by_tree,
    "sparse walk": by_sparse_walk,
}


def load_kernels():
    for name, module in kernels.MODULES.items():
        if name.startswith("pyport.engines.neighbours."):
            module.load_for(np.inf)


@pytest.fixture(params=SCREENS)
def screen(request, monkeypatch):
    """One screen, with tiles, leaves and blocks so small that every input takes several."""
    load_kernels()
    monkeypatch.setattr(index.Index, "plan", lambda self, z, *_: SCREENS[request.param](self, z))
    monkeypatch.setattr(product.ProductScan, "_uses_kernel", lambda *_: "lanes" in request.param)
    for module, name, value in [
        (index, "FEW_QUERIES", 0), (index, "SMALL_CELLS", 0), (index, "MOST_PAIRS", 200),
        (scan, "TILE_CELLS", 512), (product, "TILE_BYTES", 2**14), (product, "CACHED_BYTES", 2**10),
        (tiles, "_SORTED_WHOLE", 8), (tree, "LEAF_ROWS", 3), (duplicates, "_BLOCK_CELLS", 64),
        (distances, "BLOCK_CELLS", 64),
    ]:  # fmt: skip
        monkeypatch.setattr(module, name, value)
    monkeypatch.setattr(tree.Tree, "block_size", lambda self, width: 40)


@st.composite
def searches(draw, most_rows=700, scales=(1, 1, 1, 1e-30, 1e30, 1e-160)):
    n, count = draw(st.integers(1, 40) | st.integers(1, most_rows)), draw(st.integers(1, 40))
    both = draw(inputs.points(n + count, draw(st.integers(1, 6) | st.just(40))))
    both = both * draw(st.sampled_from(scales))
    return (
        both[:n],
        both[-count - draw(st.integers(0, 1)) * n // 2 :][:count],
        draw(inputs.counts(n)),
    )


def found(x, z, k, distance):
    rows = np.full((len(z), k), -1)
    index.search(x, z, k, distance, lambda queries, block: rows.__setitem__(queries, block.T))
    return rows


def by_sorting(x, z, k, distance):
    return np.array([base.order(distance.of(point - x))[:k] for point in z])


@settings(max_examples=150)
@given(searches(), st.sampled_from(Distance))
def test_neighbours_come_in_rs_order(screen, problem, distance):
    assert np.array_equal(found(*problem, distance), by_sorting(*problem, distance))


@given(searches(most_rows=60, scales=(1e170,)))
def test_coordinates_whose_squares_overflow(screen, problem):
    assert np.array_equal(found(*problem, Distance.BY_SVD), by_sorting(*problem, Distance.BY_SVD))


@given(searches(most_rows=200))
def test_the_error_bound_holds_for_every_row(screen, problem):
    x, z, _ = problem
    listed = index.Index(x, len(x)).plan(z).screen.shortlist(z, len(x))
    for distance in (Distance.BY_SVD, Distance.IN_PLANE):
        truth = (
            np.array([distance.of(z - x[rows]) for rows in listed.rows(len(x))], np.longdouble) ** 2
        )
        assert (
            np.abs(listed.keys - truth) <= listed.relative * listed.keys + listed.absolute
        ).all()


@settings(max_examples=25)
@given(searches(most_rows=40), st.sampled_from([by_tree, by_product]))
def test_the_kernels_mean_the_same_in_plain_python(either_path, monkeypatch, problem, plan):
    monkeypatch.setattr(index.Index, "plan", lambda self, z, *_: plan(self, z))
    monkeypatch.setattr(product.ProductScan, "_uses_kernel", lambda *_: True)
    assert np.array_equal(found(*problem, Distance.BY_SVD), by_sorting(*problem, Distance.BY_SVD))


@pytest.mark.parametrize("sentinel", [9999999999, 1e15, -1e99])
@pytest.mark.parametrize("columns", [3, 40])
def test_far_outliers_among_the_queries_and_the_rows(screen, sentinel, columns):
    both = np.random.default_rng(1).normal(size=(600, columns))
    both[::37, 1] = sentinel
    both[-5:, 0] = sentinel
    problem = both[:500], both[500:], 20, Distance.BY_SVD
    assert np.array_equal(found(*problem), by_sorting(*problem))


@settings(max_examples=50)
@given(inputs.classifications(queries=12, most_rows=60))
def test_knn_is_the_faithful_knn(screen, problem):
    assert list(pyport.knn(*problem)) == list(faithful.knn(*problem))


@settings(max_examples=40)
@given(planes(), st.data())
def test_the_grid_is_the_faithful_count_k(screen, points, data):
    df, others = points
    k = data.draw(inputs.counts(len(df)))
    expected = [[faithful.count_k(df, p, q, k).result for q in others[:, 1]] for p in others[:, 0]]
    assert pyport.count_k_grid(df, *others.T, k).tolist() == expected


@pytest.mark.parametrize("small_fold", [0, 100])
@settings(max_examples=12)
@given(problem=inputs.classifications(most_rows=24), data=st.data())
def test_cv_knn_is_the_faithful_knn_on_each_fold(screen, monkeypatch, small_fold, problem, data):
    monkeypatch.setattr(folds_module, "_SMALL_FOLD", small_fold)
    x, y, _, _ = problem
    folds = np.arange(len(x)) % data.draw(st.integers(2, len(x)))
    ks = data.draw(st.lists(inputs.counts(np.sum(folds != 0)), min_size=1, max_size=3))

    def wrong(k, test):
        return np.sum(faithful.knn(x[~test], y[~test], x[test], k) != y[test])

    expected = [sum(wrong(k, folds == fold) for fold in set(folds)) / len(x) for k in ks]
    assert pyport.cv_knn(x, y, ks, folds.astype(str)).tolist() == expected


@pytest.mark.parametrize("columns", [2, 9, 50])
@pytest.mark.parametrize("kind", inputs.POINT_KINDS)
def test_large_inputs_as_they_are_routed_on_any_thread_count(
    either_path, monkeypatch, kind, columns
):
    both = inputs.POINT_KINDS[kind](np.random.default_rng(1), (6600, columns))
    x, z = both[:6000], both[6000:]
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    rows = found(x, z, 7, Distance.BY_SVD)
    monkeypatch.setenv("OMP_NUM_THREADS", "5")
    assert np.array_equal(rows, found(x, z, 7, Distance.BY_SVD))
    assert np.array_equal(rows[::60], by_sorting(x, z[::60], 7, Distance.BY_SVD))


TIED_PLANES = {
    "rounded": lambda x: x.round(1),
    "far columns": lambda x: np.c_[1e6 * np.where(np.arange(len(x)) < 3000, 0, x[:, 0]), x[:, 1]],
    "copies of an outlier": lambda x: np.where(np.arange(len(x))[:, None] % 1600 > 1500, 1e15, x),
    "tiny": lambda x: x.round(1) * 1e-155,
}


@pytest.mark.parametrize("distance", Distance)
@pytest.mark.parametrize("kind", TIED_PLANES)
def test_many_ties_in_the_plane(kind, distance):
    load_kernels()
    both = TIED_PLANES[kind](np.random.default_rng(1).normal(size=(4600, 2)))
    x, z = both[:3000], np.asfortranarray(both[3000:])
    assert np.array_equal(found(x, z, 7, distance)[::25], by_sorting(x, z[::25], 7, distance))


@pytest.mark.parametrize("distance", Distance)
def test_the_planes_kernels_mean_the_same_in_plain_python(either_path, distance):
    both = np.random.default_rng(1).normal(size=(320, 2)).round(1)
    x, z = both[:300], both[300:]
    if distance is Distance.BY_SVD and not plane._matches_lapack():
        pytest.skip("This LAPACK rounds in another way, so the kernels are not used.")
    rows = plane.Plane(x, tree.Tree(x))
    expected = by_sorting(x, z, 9, distance).T
    assert np.array_equal(rows.nearest(z, 9, distance), expected)
    settled = rows.settle(z, expected[::-1], np.arange(20) % 2 == 0, 5, distance)
    assert np.array_equal(settled, expected[:5])


def test_a_lapack_that_rounds_differently_is_noticed(monkeypatch):
    monkeypatch.setattr(distances, "spectral_norms", lambda x: np.hypot(x[:, 0, 0], x[:, 1, 0]))
    assert not plane._matches_lapack.__wrapped__()


def test_rows_that_share_a_hash_stay_apart(monkeypatch):
    monkeypatch.setattr(duplicates, "_hashes", lambda rows: np.zeros(len(rows), np.uint64))
    rows = np.array([[1.0], [2.0], [1.0]])
    kept, copies = duplicates.distinct(rows)
    assert np.array_equal(rows[kept][copies], rows)


@pytest.mark.parametrize("columns", [2, 40])
def test_identical_points_take_little_memory(columns):
    x, y = np.ones((50_000, columns)), np.arange(50_000)
    load_kernels()
    tracemalloc.start()
    predicted = pyport.knn(x, y, x, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not predicted.any()
    assert peak < 3 * x.nbytes + 30e6


@pytest.mark.parametrize(
    ("ks", "folds", "message"),
    [([], 2, "at least one k"), ([4], 2, "from 1 to 3 .*largest fold"), ([1], 1, "from 2 to 7"),
     ([1], [0] * 7, "at least 2 folds"), ([1], [0, 1], "each of the 7 rows")],
)  # fmt: skip
def test_cv_knn_names_bad_arguments(ks, folds, message):
    with pytest.raises(ValueError, match=message):
        pyport.cv_knn(np.arange(7), np.arange(7), ks, folds)


@given(st.integers(1, 70_000), st.integers(1, 8), st.sampled_from([3, 10**4, 10**9]))
def test_pools_of_pools_keep_the_smallest_values(size, width, distinct):
    tile = np.random.default_rng(size).integers(distinct, size=(3, size))
    values, positions = tiles.narrowed(tile, width)
    assert np.array_equal(np.sort(values)[:, :width], np.sort(tile)[:, :width])
    assert np.array_equal(np.take_along_axis(tile, positions, axis=1), values)
    assert np.diff(np.sort(positions)).all()
