import os
import subprocess
import sys

import pytest

from pyport.runtime.jit import Gate


@pytest.fixture(autouse=True)
def _numba_not_loaded(monkeypatch):
    monkeypatch.setattr(Gate, "_has_any_opened", False)


@pytest.mark.parametrize(
    ("sizes", "opened"),
    [
        ([9, 9, 9], [0, 0, 0]),
        ([10, 1, 10, 1], [0, 0, 1, 1]),
        ([500], [1]),
        ([9] * 56, [0] * 55 + [1]),
    ],
)
def test_a_gate_opens_only_for_work_that_repays_it(sizes, opened):
    gate = Gate(large=10)
    assert [gate.admits(size) for size in sizes] == opened


def test_textbook_calls_load_no_numba():
    program = """
import sys, pyport
from pyport import base, cran, datasets
iris, axis = datasets.iris(), base.seq(-5, 5, 0.1)
x, y = iris.iloc[:, :4], iris.Species
pyport.knn(x, y, x, 5), pyport.cv_knn(x, y, range(1, 11), 10), cran.knn(x, x, y, 3)
pyport.count_k_grid(datasets.knn_article(), axis, axis, 9), base.rnorm(1000), base.sample(150)
pyport.cv_linear(x, base.runif(150), 10), pyport.bt_ols(x, base.runif(150), 1000)
pyport.bt(datasets.portfolio(), pyport.faithful.func_1, 1000)
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_kernels_are_cached_and_work_where_they_cannot_be(tmp_path):
    program = "from pyport import base; print(base.sample(10**6, rng=base.RNG(1))[0])"
    only_here = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator"}
    (tmp_path / "file").touch()
    for cache in (tmp_path / "cache", tmp_path / "file" / "unwritable"):
        variables = os.environ | only_here | {"NUMBA_CACHE_DIR": str(cache)}
        printed = subprocess.check_output([sys.executable, "-c", program], env=variables)
        assert int(printed) == 548676  # set.seed(1); sample(1e6)[1]
    assert list((tmp_path / "cache").rglob("*.nbc"))
