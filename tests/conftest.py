import os
from pathlib import Path

import hypothesis
import matplotlib
import pytest

from pyport import base
from pyport.catalog import PORTS
from pyport.catalog.entries import ARTICLE, CHAPTER
from pyport.runtime import kernels

matplotlib.use("agg")
hypothesis.settings.register_profile(
    "pyport",
    derandomize=True,
    database=None,
    deadline=None,
    # The fixtures that @given tests use only choose a code path.
    suppress_health_check=[
        hypothesis.HealthCheck.function_scoped_fixture,
        hypothesis.HealthCheck.too_slow,
    ],
)
hypothesis.settings.load_profile("pyport")

kernels.declare_all()


def pytest_generate_tests(metafunc):
    """`crime` is None, for USArrests, and also the book's file where PYPORT_CRIME names it."""
    if "crime" in metafunc.fixturenames:
        files = [Path(name) for name in [os.environ.get("PYPORT_CRIME")] if name]
        metafunc.parametrize("crime", [None, *files], ids=lambda x: x.name if x else "USArrests")


@pytest.fixture(autouse=True, scope="session")
def _own_cache_of_runs(tmp_path_factory):
    """The compiled kernels stay in the user's cache, since compiling them is slow."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYPORT_RUNS_DIR", str(tmp_path_factory.mktemp("runs")))
        yield


@pytest.fixture(autouse=True)
def _default_stream():
    base.set_seed(0, "Mersenne-Twister", sample_kind="Rejection")


@pytest.fixture(params=["plain", "compiled"])
def either_path(request, monkeypatch):
    """Runs a test in plain Python, and again with every kernel as machine code."""
    if request.param == "compiled":
        monkeypatch.setattr(kernels, "_WORTH_LOADING", 0)
        monkeypatch.setattr(kernels, "_WORTH_COMPILING", 0)
        monkeypatch.setattr(kernels, "_WORTH_WAITING", 0)
        return
    for module in kernels.MODULES.values():
        module.wait()
        monkeypatch.setattr(module, "is_loaded", False)
        monkeypatch.setattr(module, "stays_plain", True)


@pytest.fixture(scope="session")
def reference(r):
    """The published R, and every oracle of the catalog."""
    oracles = {script for port in PORTS.values() for script in port.scripts} - {ARTICLE, CHAPTER}
    return r.source(ARTICLE, CHAPTER, *sorted(oracles))
