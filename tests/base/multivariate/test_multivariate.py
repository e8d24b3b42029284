"""What the catalog leaves to prove of prcomp, dist, hclust, cutree and kmeans."""

import dataclasses

import numpy as np
import pytest
from scipy.cluster import hierarchy

from pyport import base, datasets
from pyport.base.multivariate import agglomeration, distances, k_means
from pyport.parity import assert_parity

ARRESTS = datasets.us_arrests()
FLOWERS = datasets.iris().iloc[:, :4]


RESULTS = {
    "prcomp(USArrests, scale. = TRUE)": lambda: base.prcomp(ARRESTS, scale_=True),
    "prcomp(unname(as.matrix(USArrests)))": lambda: base.prcomp(ARRESTS.to_numpy()),
    "summary(prcomp(USArrests))": lambda: base.prcomp(ARRESTS).summary(),
    "summary(prcomp(USArrests, rank. = 2))": lambda: base.prcomp(ARRESTS, rank_=2).summary(),
    "dist(USArrests[1:12, ])": lambda: base.dist(ARRESTS[:12]),
    "dist(c(1, NA, 3.5), diag = TRUE)": lambda: base.dist([1, base.NA, 3.5], diag=True),
    "dist(1:3, upper = TRUE)": lambda: base.dist([1, 2, 3], upper=True),
    "hclust(dist(iris[1:4]), 'ave')": lambda: base.hclust(base.dist(FLOWERS), "ave"),
    "kmeans(USArrests, 3)": lambda: base.kmeans(ARRESTS, 3),
    "kmeans(unname(as.matrix(iris[1:4])), 9)": lambda: base.kmeans(FLOWERS.to_numpy(), 9),
}


def lines_of(text):
    return [line.rstrip() for line in text.strip("\n").splitlines()]


@pytest.mark.parametrize("code", RESULTS)
def test_a_result_prints_as_in_r(r, code):
    printed = r.eval(f"set.seed(1); paste(capture.output({code}), collapse = '\n')")
    # pyport has no call to repeat, and Python has `dir` for the names of the parts.
    printed = printed.partition("Available components")[0]
    printed = printed[max(printed.find("Cluster method"), 0) :]
    base.set_seed(1)
    assert lines_of(repr(RESULTS[code]())) == lines_of(printed)


@pytest.mark.parametrize(
    ("code", "part"),
    [
        ("prcomp(USArrests, scale. = TRUE)", "rotation"),
        ("prcomp(USArrests, scale. = TRUE)", "x"),
        ("prcomp(USArrests, scale. = TRUE)", "scale"),
        ("summary(prcomp(USArrests))", "importance"),
        ("dist(USArrests[1:12, ])", "values"),
        ("hclust(dist(iris[1:4]), 'ave')", "merge"),
        ("hclust(dist(iris[1:4]), 'ave')", "height"),
        ("hclust(dist(iris[1:4]), 'ave')", "order"),
        ("kmeans(USArrests, 3)", "cluster"),
        ("kmeans(USArrests, 3)", "centers"),
        ("kmeans(USArrests, 3)", "tot_withinss"),
    ],
)
def test_a_changed_part_fails_a_comparison(r, code, part):
    def changed():
        result = RESULTS[code]()
        return dataclasses.replace(result, **{part: 2 * getattr(result, part)})

    in_r = r.function(f"function() {code}")
    assert_parity(in_r, RESULTS[code], seed=1, rtol=1e-10)
    with pytest.raises(AssertionError, match=part.replace("_", ".")):
        assert_parity(in_r, changed, seed=1, rtol=1e-10)


@pytest.mark.parametrize(("name", "finish"), [("as.dist", base.as_dist), ("hclust", base.hclust)])
@pytest.mark.parametrize(("table", "x"), [("USArrests", ARRESTS), ("iris[1:4]", FLOWERS)])
def test_changed_labels_fail_a_comparison(r, name, finish, table, x):
    in_r = r.function(f"function() {name}(dist({table}[4:9, ]))")
    rows = x.iloc[3:9]
    assert_parity(in_r, lambda: finish(base.dist(rows)))
    with pytest.raises(AssertionError, match="labels"):
        assert_parity(in_r, lambda: finish(base.dist(rows.set_axis(rows.index[::-1]))))


@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd", "MacQueen"])
def test_kmeans_gives_rs_clusters_compiled_or_not(r, either_path, algorithm):
    in_r = r.function("function(x, a) kmeans(x, 7, 50, 2, a)")
    assert_parity(in_r, lambda x, a: base.kmeans(x, 7, 50, 2, a), FLOWERS, algorithm, seed=3)


@pytest.mark.parametrize("method", ["euclidean", "maximum", "canberra", "binary", "minkowski"])
def test_dist_gives_rs_distances_compiled_or_not(r, either_path, method):
    x = np.array([[0, 1.5, base.NA], [0, 2, 7], [np.inf, 0, -1], [base.NA] * 3])
    assert_parity(r.function("dist"), base.dist, x, method, False, False, 3, rtol=1e-15)


@pytest.mark.parametrize("method", ["euclidean", "manhattan"])
def test_distances_found_on_threads_are_rs(r, either_path, monkeypatch, method):
    monkeypatch.setattr(distances, "_TERMS_A_JOB", 1000)
    x = ARRESTS.to_numpy(copy=True)
    x[::7, 1] = base.NA
    assert_parity(r.function("dist"), base.dist, x, method, rtol=0)


@pytest.mark.parametrize("method", agglomeration.METHODS)
def test_hclust_settles_ties_as_r_does_compiled_or_not(r, either_path, method):
    def join(x):
        return base.hclust(base.dist(x, "manhattan"), method)

    in_r = r.function(f"function(x) hclust(dist(x, 'manhattan'), '{method}')")
    assert_parity(in_r, join, FLOWERS.to_numpy()[::2], rtol=0)


def test_kmeans_on_threads_keeps_rs_start(r, monkeypatch):
    monkeypatch.setattr(k_means, "_WORTH_THREADS", 0)
    in_r = r.function("function(x) kmeans(x, 4, 50, 20)")
    assert_parity(in_r, lambda x: base.kmeans(x, 4, 50, 20), ARRESTS, seed=3, rtol=0)


@pytest.mark.parametrize("width", [1, 12])
@pytest.mark.parametrize("scale", [False, True])
def test_the_components_of_many_rows_have_rs_signs(r, width, scale):
    x = np.random.default_rng(width).normal(3, np.arange(1, width + 1), (6000, width))
    x = np.asfortranarray(x)
    before = x.copy()
    in_r = r.function("function(x, s) with(prcomp(x, scale. = s), list(sdev, unname(rotation)))")
    sdev, rotation = in_r(x, scale)
    fit = base.prcomp(x, scale_=scale)
    np.testing.assert_allclose(fit.sdev, sdev, rtol=1e-12)
    np.testing.assert_allclose(fit.rotation, np.reshape(rotation, (width, width)), atol=1e-10)
    np.testing.assert_array_equal(x, before)


def test_scipy_draws_the_leaves_in_rs_order():
    tree = base.hclust(base.dist(ARRESTS))
    assert hierarchy.is_valid_linkage(tree.as_linkage())
    assert hierarchy.leaves_list(tree.as_linkage()).tolist() == (tree.order - 1).tolist()


def test_labels_last_through_a_matrix_and_a_cut(r):
    in_r = r.function("function(x) cutree(hclust(as.dist(as.matrix(dist(x)))), 2:3)")
    square = base.dist(ARRESTS).as_matrix()
    assert_parity(in_r, lambda x: base.cutree(base.hclust(base.as_dist(square)), [2, 3]), ARRESTS)


def test_predict_finds_columns_by_name():
    fit = base.prcomp(ARRESTS, scale_=True)
    np.testing.assert_allclose(fit.predict(ARRESTS.iloc[:, ::-1].assign(other="a")), fit.x)
    with pytest.raises(ValueError, match="'Rape'"):
        fit.predict(ARRESTS.iloc[:, :3])


def test_a_dict_holds_columns(r):
    columns = {"a": [0, 1, 5], "b": [2, 0, 3], "c": [7, 4, 0]}
    for name, port in [("dist", base.dist), ("as.dist", base.as_dist)]:
        assert_parity(r.function(f"function(x) {name}(data.frame(x))"), port, columns)
    fit = base.prcomp(np.column_stack(list(columns.values())))
    np.testing.assert_allclose(fit.predict(columns), fit.x, atol=1e-12)


def test_kmeans_warns_when_it_has_not_converged():
    with pytest.warns(UserWarning, match="did not converge"):
        base.kmeans(FLOWERS, 8, iter_max=1, rng=base.RNG(1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.hclust(np.eye(3)), "dist or as_dist"),
        (lambda: base.hclust(base.dist([1])), "at least 2"),
        (lambda: base.hclust(base.dist([1, base.NA, 2])), "finite"),
        (lambda: base.cutree(base.hclust(base.dist([1, 2])), 3), "from 1 to 2"),
        (lambda: base.kmeans([1, 1, 1, 2], 3), "distinct rows"),
        (lambda: base.kmeans([1, 2, base.NA], 2), "row 2"),
        (lambda: base.kmeans([1, 2, 3], 2, trace=True), "trace"),
        (lambda: base.prcomp(ARRESTS.assign(one=1), scale_=True), "'one'"),
        (lambda: base.prcomp("~ ."), "formula"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError, NotImplementedError), match=message):
        call()
