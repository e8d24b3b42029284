"""Scripts are compared with Rscript alone. Only calls of R's functions need rpy2 and fork."""

import os
import subprocess
import sys

import pytest

from pyport.parity import RUnavailableError
from pyport.parity.bridge.installation import check_bridge, find_rscript

WITHOUT_BRIDGE = 'import os, sys\nsys.modules["rpy2"] = None\ndel os.fork\n'
TESTS = """
from pyport.parity import assert_scripts

def test_scripts(r):
    assert_scripts(r, "total.R", "total.py")

def test_call(r):
    r.eval("1")
"""


@pytest.mark.parametrize(
    ("mode", "complaint"), [("auto", "--parity=record"), ("record", "cannot be called live")]
)
def test_scripts_run_live_without_the_bridge(tmp_path, mode, complaint):
    (tmp_path / "conftest.py").write_text(WITHOUT_BRIDGE)
    (tmp_path / "test_it.py").write_text(TESTS)
    (tmp_path / "total.R").write_text("total <- sum(1:10)")
    (tmp_path / "total.py").write_text("total = sum(range(1, 11))")
    command = [sys.executable, "-m", "pytest", "-rA", f"--parity={mode}"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "PASSED test_it.py::test_scripts" in output
    assert "FAILED test_it.py::test_call" in output
    assert complaint in output
    assert "live R 4." in output
    assert any(tmp_path.rglob("*test_scripts*")) == (mode == "record")


def test_a_missing_r_is_not_blamed_on_the_bridge(monkeypatch, tmp_path):
    monkeypatch.setenv("R_HOME", str(tmp_path))
    monkeypatch.delattr(os, "fork")
    for check in (find_rscript, check_bridge):
        with pytest.raises(RUnavailableError, match=r"install R 4\.2") as caught:
            check()
        assert "rpy2" not in str(caught.value)
