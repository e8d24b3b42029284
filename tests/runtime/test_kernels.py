"""When kernels are compiled, and that the cache never gives a wrong answer."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pyport
from pyport.base.random import twister
from pyport.runtime import kernels

MODULE = "pyport.base.random.sampling"
# It compiles one module and waits for that. In R, set.seed(1); sample(1e5)[1] is 24388.
PROGRAM = f"""
import sys
from pyport import base
from pyport.base.random import sampling
from pyport.runtime.kernels import MODULES
MODULES[{MODULE!r}].load_for(float(sys.argv[1]))
print(base.sample(10**5, rng=base.RNG(1))[0], MODULES[{MODULE!r}].is_loaded)
assert "numba" not in sys.modules
"""


def start(cache, *arguments, program=PROGRAM, folder=None, **variables):
    return subprocess.Popen(
        [sys.executable, "-W", "error", "-c", program, *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"PYPORT_CACHE_DIR": str(cache)} | variables,
        stdout=subprocess.PIPE,
        text=True,
    )


def output_of(process):
    output, _ = process.communicate()
    assert process.returncode == 0
    return output.strip()


def entries(cache):
    return [path for path in cache.rglob("*") if path.is_file()]


@pytest.mark.parametrize("name", sorted(kernels.MODULES))
def test_every_kernel_compiles(name):
    assert kernels.MODULES[name].load_for(np.inf)


def test_two_processes_compile_at_once_and_a_damaged_entry_is_replaced(tmp_path):
    both = [start(tmp_path, 9), start(tmp_path, 9)]
    assert list(map(output_of, both)) == ["24388 True"] * 2
    assert output_of(start(tmp_path, 0)) == "24388 True"
    [entry] = entries(tmp_path)
    whole = entry.read_bytes()
    entry.write_bytes(whole[:-200] + bytes(200))
    assert output_of(start(tmp_path, 9)) == "24388 True"
    assert entry.read_bytes()[-200:] != bytes(200)


def test_an_edit_to_any_source_makes_an_entry_stale(tmp_path):
    shutil.copytree(Path(pyport.__file__).parent, tmp_path / "pyport")
    program = f"from pyport.runtime import cache; print(cache.read({MODULE!r}) is not None)"
    output_of(start(tmp_path / "cache", 9, folder=tmp_path))
    assert output_of(start(tmp_path / "cache", program=program, folder=tmp_path)) == "True"
    with (tmp_path / "pyport" / "runtime" / "lanes.py").open("a") as file:
        file.write("# An edit.\n")
    assert output_of(start(tmp_path / "cache", program=program, folder=tmp_path)) == "False"


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert output_of(start(tmp_path / "file" / "cache", 9)) == "24388 True"


def test_with_numba_switched_off(tmp_path):
    assert output_of(start(tmp_path, 9, NUMBA_DISABLE_JIT="1")) == "24388 False"


def test_textbook_calls_in_a_fresh_install_compile_nothing(tmp_path):
    program = """
import sys, threading, pyport
from pyport import base, cran, datasets
iris, axis = datasets.iris(), base.seq(-5, 5, 0.1)
x, y = iris.iloc[:, :4], iris.Species
pyport.knn(x, y, x, 5), pyport.cv_knn(x, y, range(1, 11), 10), cran.knn(x, x, y, 3)
pyport.count_k_grid(datasets.knn_article(), axis, axis, 9), base.rnorm(1000), base.sample(150)
pyport.cv_linear(x, base.runif(150), 10), pyport.bt_ols(x, base.runif(150), 1000)
pyport.bt(datasets.portfolio(), pyport.faithful.func_1, 1000)
print(threading.active_count(), "llvmlite" in sys.modules or "joblib" in sys.modules)
"""
    assert output_of(start(tmp_path, program=program)) == "1 False"


def test_a_loop_of_small_calls_never_waits_for_the_compiler(tmp_path):
    program = """
from pyport import base
from pyport.base.random.normal import normals
from pyport.runtime.kernels import KernelModule
KernelModule.wait = None
passes = 0
while not normals.module.is_loaded:
    base.set_seed(1)
    assert base.rnorm(1000)[0] == -0.62645381074233242
    passes += 1
print(passes)
"""
    assert int(output_of(start(tmp_path, program=program))) > 200


def test_the_rule_counts_the_steps_that_a_kernel_declares(monkeypatch):
    seconds = []
    monkeypatch.setattr(kernels, "MODULES", {})
    monkeypatch.setattr(kernels.KernelModule, "load_for", lambda _, x: seconds.append(x))

    def count(rows, x):
        return len(rows)

    arguments = np.arange(10), np.zeros((50, 300))
    assert kernels.kernel(count)(*arguments) == 10
    assert kernels.kernel_with(lambda rows, x: len(rows) * x.shape[1])(count)(*arguments) == 10
    assert seconds == pytest.approx([10e-6, 3000e-6])


def test_machine_code_refuses_an_array_of_another_layout():
    twister.temper.module.load_for(np.inf)
    for words in (np.zeros(8), np.zeros(8, np.uint32)[::2], np.zeros((2, 2), np.uint32)):
        with pytest.raises(TypeError, match="contiguous 1-d array of uint32"):
            twister.temper(words)
