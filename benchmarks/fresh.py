"""First calls and peak memory, each in a process of its own."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.functions import make_frame

_TEXTBOOK = {
    "`knn`, iris": "pyport.knn(iris.iloc[:, :4], iris.Species, iris.iloc[:, :4], 5)",
    "`cv_knn`, iris": "pyport.cv_knn(iris.iloc[:, :4], iris.Species, range(1, 11), 10)",
    "`count_k_grid`, 101 × 101": (
        "pyport.count_k_grid(pyport.datasets.knn_article(), *[np.linspace(-5, 5, 101)] * 2, 5)"
    ),
    "`cv_linear`, iris": "pyport.cv_linear(iris.iloc[:, 1:4], iris.iloc[:, 0], 10)",
    "`bt`, Portfolio, r = 1,000": (
        "pyport.bt(pyport.datasets.portfolio(), pyport.faithful.func_1, 1000)"
    ),
    "`bt_ols`, iris, r = 1,000": "pyport.bt_ols(iris.iloc[:, 1:4], iris.iloc[:, 0], 1000)",
}
_FIRST_CALL = """
import time, numpy as np, pandas
start = time.perf_counter()
import pyport
iris = pyport.datasets.iris()
{}
print(time.perf_counter() - start)
"""
_LARGE_KNN = "x = np.random.rand(10**5, 2); pyport.knn(x, x[:, 0] > 0.5, x, 5)"
_LARGE = {
    "`knn` (1,000,000, 1,000,000; 2; 5)": ("a = R(10**6, 2), C(10**6), R(10**6, 2), 5", "knn"),
    "`knn` (1,000,000, 1,000,000; 4; 10)": ("a = R(10**6, 4), C(10**6), R(10**6, 4), 10", "knn"),
    "`knn` (500,000, 100,000; 8; 10)": ("a = R(500_000, 8), C(500_000), R(10**5, 8), 10", "knn"),
    "`knn` (200,000, 50,000; 64; 10)": ("a = R(200_000, 64), C(200_000), R(50_000, 64), 10", "knn"),
    "`knn` (100,000, 20,000; 784; 5)": ("a = R(10**5, 784), C(10**5), R(20_000, 784), 5", "knn"),
    "`knn`, a million identical points": (
        "a = np.ones((10**6, 2)), C(10**6), np.ones((10**6, 2)), 5",
        "knn",
    ),
    "`cv_knn`, 200,000 × 4": ("a = R(200_000, 4), C(200_000), range(1, 31), 10", "cv_knn"),
    "`cv_linear`, 10,000,000 × 20": ("a = R(10**7, 20), R(10**7), 10", "cv_linear"),
    "`cv_fast`, 10,000,000 × 20": ("a = R(10**7, 20), R(10**7), 10**7", "cv_fast"),
    "`bt`, n = 100,000, r = 20,000": ("a = R(10**5), lambda x, i: x[i].mean(), 20_000", "bt"),
    "`bt_ols`, 100,000 × 10, r = 10,000": ("a = R(10**5, 10), R(10**5), 10_000", "bt_ols"),
}
_PEAK = """
import re, pathlib, numpy as np, pyport
R, C = np.random.rand, lambda n: np.random.randint(3, size=n)
{}
def megabytes(field):
    status = pathlib.Path("/proc/self/status").read_text()
    return int(re.search(field + r":\\s+(\\d+)", status)[1]) / 1000
before = megabytes("VmRSS")
result = pyport.{}(*a)
print(megabytes("VmHWM") - before, sum(getattr(x, "nbytes", 0) for x in [*a, result]) / 1e6)
"""


def _numbers(program: str, **variables: str) -> list[float]:
    done = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        check=True,
    )
    return list(map(float, done.stdout.split()))


def first_calls() -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as empty_cache:

        def time_of(call: str) -> str:
            [seconds] = _numbers(_FIRST_CALL.format(call), PYPORT_CACHE_DIR=empty_cache)
            return f"{seconds:.2f} s"

        for name, call in _TEXTBOOK.items():
            yield [name, time_of(call)]
        yield ["`knn` on 100,000 points, compiling", time_of(_LARGE_KNN)]
        time_of("from pyport.runtime.kernels import compile_all; compile_all()")
        yield ["The same, with the cache filled", time_of(_LARGE_KNN)]


def memory() -> Iterator[list[str]]:
    for name, (arguments, function) in _LARGE.items():
        added, size = _numbers(_PEAK.format(arguments, function))
        yield [name, f"{added:,.0f} MB", f"{3 * size + 200:,.0f} MB"]
    yield _memory_of_reading()


def _memory_of_reading() -> list[str]:
    """The limit here is three times the file."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "frame.csv")
        make_frame(400_000).to_csv(file, index=False)
        added, _ = _numbers(_PEAK.format(f"import pandas; a = [{str(file)!r}]", "base.read_csv"))
        size = file.stat().st_size / 1e6
    return [f"`read_csv`, a file of {size:,.0f} MB", f"{added:,.0f} MB", f"{3 * size:,.0f} MB"]
