"""The check on machines whose arithmetic is not that of the recordings."""

import dataclasses
import os
import subprocess
import sys

import numpy as np
import pytest

from pyport import base
from pyport.base import linalg
from pyport.catalog import PORTS
from pyport.catalog.check import Checker
from pyport.engines.neighbours import distances
from pyport.parity import RSession
from pyport.semantics import decimals
from pyport.semantics.long_double import arrays, loops


@pytest.fixture
def no_long_double(monkeypatch):
    """As on Apple silicon."""
    monkeypatch.setattr(np, "longdouble", np.float64)
    monkeypatch.setattr(arrays, "IS_X86", False)
    monkeypatch.setattr(decimals, "_EXACT_DIGITS", 15)
    loops.total.module.wait()
    monkeypatch.setattr(loops.total.module, "is_loaded", False)
    monkeypatch.setattr(loops.total.module, "stays_plain", True)


@pytest.fixture
def another_blas(monkeypatch):
    def norms(matrices, own=linalg.spectral_norms):
        if matrices.shape[-1] > 1:
            return own(matrices)
        return np.hypot.reduce(matrices[..., 0], axis=-1, initial=0)

    monkeypatch.setattr(linalg, "spectral_norms", norms)
    monkeypatch.setattr(distances, "spectral_norms", norms)


def replayed(port):
    return Checker(RSession(live=False)).check(port)


def test_an_x86_whose_numpy_has_no_long_double_needs_no_allowance(monkeypatch, either_path):
    monkeypatch.setattr(np, "longdouble", np.float64)
    names = ["sum", "mean", "cumsum", "var", "cov", "cor", "scale", "rmultinom", "FNN::knn.reg"]
    rows = [row for name in names for row in replayed(PORTS[name])]
    assert [row for row in rows if row.failures or row.unlike] == []


def test_where_long_double_is_a_double(no_long_double):
    rows = [row for port in PORTS.values() for row in replayed(port)]
    assert [row for row in rows if row.failures] == []
    allowed = {row.port for row in rows if row.unlike}
    assert "mean" in allowed
    assert "sample" not in allowed


@pytest.mark.parametrize("name", ["norm", "knn", "knn.1", "cv_knn"])
def test_on_another_blas(another_blas, name):
    for row in replayed(PORTS[name]):
        assert (row.failures, row.unlike) == ([], ["the BLAS"])


def test_the_allowance_lets_no_mistake_through(no_long_double):
    wrong = dataclasses.replace(PORTS["sd"], layers={"base": lambda x: base.sd(x) * (1 + 1e-10)})
    assert replayed(wrong)[0].failures


def test_the_commands_say_so_even_in_a_log_in_cp1252(tmp_path):
    program = """
import sys, sysconfig, numpy
sysconfig.get_platform = lambda: "macosx-11.0-arm64"
numpy.longdouble = numpy.float64
from pyport.cli import main
from pyport.semantics.long_double import loops
assert not loops.total.module.load_for(float("inf")), "x86's kernels would abort the compiler."
sys.exit(main(["check", "mean"]) or main(["examples", "43", "knn-errors"]))
"""
    variables = os.environ | {"PYTHONIOENCODING": "cp1252", "R_HOME": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", program], env=variables, cwd=tmp_path)
    assert b"differ here in the width of long double" in b" ".join(output.split())
