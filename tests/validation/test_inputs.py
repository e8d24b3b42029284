"""What both layers accept and refuse: pyport/shared."""

import copy

import numpy as np
import pandas as pd
import pytest

import pyport
from pyport import base, datasets, faithful
from pyport.parity import assert_parity

X = np.array([[0.0, 0], [1, 5], [4, 2], [9, 9]])
Y = ["a", "b", "c", "a"]
FRAME = pd.DataFrame(X, columns=["u", "v"], index=[9, 7, 5, 3])
PLANE = pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "y": [0, 1, 1, 0]}, index=list("wxyz"))


@pytest.fixture(params=[faithful, pyport], ids=["faithful", "pyport"])
def layer(request):
    return request.param


@pytest.mark.parametrize(
    "form",
    [np.ndarray.tolist, np.asfortranarray, pd.DataFrame, lambda x: x.astype(np.int8),
     lambda x: x.astype(np.float32), lambda x: pd.DataFrame(x).convert_dtypes(),
     lambda x: {"u": x[:, 0], "v": x[:, 1]}, lambda x: np.repeat(x, 2, axis=0)[::2]],
)  # fmt: skip
def test_any_matrix_will_do(layer, form):
    assert layer.knn(form(X), Y, form(X[::-1]), 1).tolist() == Y[::-1]
    assert layer.cv_linear(form(X + 1), [1, 2, 3, 5], 4) == layer.cv_linear(X + 1, [1, 2, 3, 5], 4)


@pytest.mark.parametrize(
    "y",
    [np.array([3, 1, 2, 3], np.int8), np.array([True, False, True, True]), np.array(Y),
     np.array([0.5, 1, 2, 0.5]), np.array([1, "1", 2.5, 1], object),
     pd.Categorical(Y, list("cbad"), ordered=True)],
)  # fmt: skip
def test_labels_keep_their_type(layer, y):
    predicted = layer.knn(X, y, X, 1)
    assert predicted.dtype == y.dtype
    assert list(predicted) == list(y)
    assert layer.knn_1(X, pd.Series(y, index=[3, 2, 1, 0]), X[1], 1) == y[1]


def test_a_point_is_matched_by_name(layer):
    for point in (pd.Series({"v": 5, "u": 1}), {"v": 5, "u": 1}, FRAME[["v", "u"]][1:2], [1, 5]):
        assert layer.knn_1(FRAME, Y, point, 1) == "b"


def test_one_column_and_no_queries(layer):
    assert layer.knn([1, 5, 9], ["a", "b", "c"], [4.0, 10.0], 1).tolist() == ["b", "c"]
    assert layer.knn(X, Y, np.empty((0, 2)), 1).tolist() == []


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_knn_answers_at_scales_where_squares_fail(reference, layer, scale):
    assert_parity(reference["knn"], layer.knn, X * scale, Y, (X + 0.1) * scale, 1)


def test_count_k_keeps_row_labels_and_takes_a_matrix(layer):
    assert layer.count_k(PLANE, 4, 3, 2).df.index.tolist() == ["y", "x"]
    assert layer.count_k(PLANE.to_numpy().tolist(), 4, 3, 2).result == 1


def test_inputs_are_never_changed(layer):
    arguments = [PLANE.assign(ED=1.0), FRAME, pd.Series(Y), X + 1, np.array([1, 0])]
    before = copy.deepcopy(arguments)
    plane, frame, labels, design, index = arguments
    layer.count_k(plane, 0, 0, 2), layer.k_fold(plane, 1, index)
    layer.knn(frame, labels, frame, 3), layer.cv_fast(design, design[:, 0] ** 2, 4)
    for now, original in zip(arguments, before, strict=True):
        assert np.array_equal(now, original)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("knn", (np.where(X == 2, np.nan, X), Y, X, 1), "x must be finite, but row 2 holds nan"),
        ("knn", (X, Y, X + np.inf, 1), "z must be finite, but row 0 holds inf"),
        ("knn", (np.ma.masked_equal(X, 5), Y, X, 1), "x must be finite, but row 1"),
        ("knn", (X, ["a", np.nan, "b", "c"], X, 1), "y must have no missing labels, but row 1"),
        ("knn", (X, Y[:3], X, 1), "each of the 4 rows of x, not 3"),
        ("knn", (X, Y, X[:, :1], 1), "the 2 columns of the training data, not 1"),
        ("knn", (X, Y, X, 0), r"k must be a whole number from 1 to 4 \(the rows of x\), not 0"),
        ("knn", (X, Y, X, True), "k must be a whole number"),
        ("knn", (X, Y, X, "3"), "not '3'"),
        ("knn", (X * 1e307, Y, X * -1e307, 1), "overflow"),
        ("knn", ([[1, 2], [3]], Y, X, 1), "rows of equal length"),
        ("knn", (datasets.iris(), Y, X, 1), "column 'Species' of x must be numeric, but row 0"),
        ("knn", (FRAME, Y, FRAME.set_axis(["v", "w"], axis=1), 1), "column 'v' in another place"),
        ("knn_1", (X, Y, X, 1), "z must be one point"),
        ("calc_ed", (1e200, 0, -1e200, 0), "overflow"),
        ("count_k", (FRAME, 0, 0, 1), "columns x1, x2 and y"),
        ("count_k", (PLANE, [0, 1], 0, 1), "p must be one number, not 2"),
        ("k_fold", (PLANE, 1, [4]), "row 0 of index .* from 0 to 3, not 4"),
        ("k_fold", (PLANE, 1, [True, False]), "0-based position"),
        ("k_fold", (PLANE, 3, [0, 1]), r"from 1 to 2 \(the rows outside index\)"),
        ("calc_kappa", ([[1, -1], [0, 1]],), "at least 0, but row 0"),
        ("calc_kappa", ([[1, 2, 3], [4, 5, 6]],), "square or have labels"),
        ("calc_kappa", (pd.crosstab(Y, np.array(Y), margins=True),), "without its margins"),
        ("cv_linear", (X, [1, 2, 3, 4], 1), "from 2 to 4"),
        ("cv_fast", (X, [1, 2, np.nan, 4], 2), "y must be finite, but row 2"),
        ("cv_fast", (np.ones((4, 2)), [1, 2, 3, 4], 2), "full rank"),
        ("bt", (X, lambda df, index: None, 2), "f must return numbers"),
        ("bt", (X, lambda df, index: "1", 2), "must be numeric"),
        ("bt", ([], np.mean, 2), "with rows"),
    ],
)
def test_an_error_names_the_argument_and_the_cause(layer, name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(layer, name)(*arguments)


def test_kappa_at_its_edges(layer):
    assert np.isnan(layer.calc_kappa([[6, 0], [0, 0]]))
    assert pyport.calc_kappa(base.table([0, 0, 0], [0, 1, 1])) == 0
    assert pyport.calc_kappa(base.table([0, 0], [1, 1])) == 0
    unrelated = pd.DataFrame([[5, 0], [0, 5]], ["true 0", "true 1"], ["said 0", "said 1"])
    assert layer.calc_kappa(unrelated) == 1
