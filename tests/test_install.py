"""The wheel away from the checkout, and run.py's care for a half-built environment."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_all_that_the_command_needs(tmp_path):
    site = tmp_path / "site"
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--target", site, ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def run(*command):
        variables = os.environ | {"PYTHONPATH": str(site), "R_HOME": str(tmp_path)}
        return subprocess.check_output(command, cwd=tmp_path, env=variables, text=True)

    where = "from pyport import resources; print(resources.DATA, resources.R_REFERENCE)"
    assert run(sys.executable, "-c", where).count(str(site)) == 2
    command = site / "bin" / "pyport"
    assert "3 passed" in run(command, "check", "knn", "boot::boot")
    assert "same" in run(command, "examples", "41")
    assert "D.vec" in run(command, "show", "CountK")


@pytest.fixture
def run_py(tmp_path):
    """A copy of run.py whose builds stop at once, because pip may fetch nothing."""
    for name in ("run.py", "environment.yml", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)

    def run(*arguments):
        variables = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": ""}
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=variables,
            capture_output=True,
            text=True,
        )

    return run


def test_an_interrupted_build_is_never_used(run_py, tmp_path):
    (half := tmp_path / ".pyport-env" / "prefix" / "bin").mkdir(parents=True)
    for _ in range(2):
        done = run_py("run.py", "echo", "ran")
        assert (done.returncode, done.stdout, half.exists()) == (1, "", False)
        assert "starts it afresh" in done.stderr


def test_a_complete_build_is_used_until_its_recipe_changes(run_py, tmp_path):
    run_py("-c", "import run; run.HOME.mkdir(); run.STAMP.write_text(run.fingerprint())")
    done = run_py("run.py", "sh", "-c", "echo $R_HOME; exit 3")
    assert (done.returncode, done.stdout) == (3, f"{tmp_path}/.pyport-env/prefix/lib/R\n")
    (tmp_path / "environment.yml").write_text("name: other")
    assert "[1/3]" in run_py("run.py", "true").stderr
