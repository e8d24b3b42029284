import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from pyport import bt, bt_ols, cran, plots

POINTS, LABELS = pd.DataFrame({"u": [0, 1, 2], "v": [0, 1, 0]}), ["b", "a", "b"]
GRID = [["a", "b"], ["a", "a"], ["b", "b"]]
X = np.arange(20.0)
PLOTS = {
    "scatter": lambda **x: plots.scatter(POINTS, LABELS, **x),
    "regions": lambda **x: plots.decision_regions([0, 1, 2], [0, 1], GRID, **x),
    "points": lambda **x: plots.decision_regions([0, 1, 2], [0, 1], GRID, POINTS, LABELS, **x),
    "curve": lambda **x: plots.error_curve([1, 3], [0.2, 0.1], **x),
    "bt": lambda **x: plots.bootstrap(bt(X, lambda d, i: d[i].mean(), 30), **x),
    "boot": lambda **x: plots.bootstrap(cran.boot(X, lambda d, i: d[i[:2]], 30), index=1, **x),
    "bt_ols": lambda **x: plots.bootstrap(bt_ols(np.c_[X**0, X], X % 3, 30), index=1, **x),
}


@pytest.fixture(autouse=True)
def _closed():
    yield
    plt.close("all")


@pytest.mark.parametrize("name", PLOTS)
def test_it_draws_on_the_given_axes_with_labels_and_a_legend(name):
    _, (ax, other) = plt.subplots(2)
    assert PLOTS[name](ax=ax) is ax
    assert all([ax.has_data(), ax.get_xlabel(), ax.get_ylabel(), ax.get_legend().get_texts()])
    assert not other.has_data()
    assert PLOTS[name]().figure is not ax.figure


def test_a_cell_lies_at_its_p_and_q():
    mesh = PLOTS["regions"]().collections[0]
    assert mesh.get_array().tolist() == [[0, 0, 1], [1, 0, 1]]


def test_the_histogram_holds_every_replicate():
    assert sum(PLOTS["boot"]().containers[0].datavalues) == 30


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plots.decision_regions([0, 1], [0, 1, 2], GRID), r"shape \(2, 3\), not \(3, 2\)"),
        (lambda: plots.decision_regions([0, 1, 2], [0, 1], GRID, POINTS), "given together"),
        (lambda: plots.scatter(np.zeros((9, 2)), range(9)), "number of classes.*8"),
        (lambda: plots.scatter(np.zeros((3, 3)), LABELS), "2 columns"),
        (lambda: plots.error_curve([1, 2], [0.1]), "errors"),
    ],
)
def test_bad_input_is_named(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()
