import os
from pathlib import Path

import hypothesis
import matplotlib
import pytest

from pyport import base
from pyport.base.random import normal, sampling, twister, weighted
from pyport.catalog import PORTS
from pyport.catalog.entries import ARTICLE, CHAPTER
from pyport.cran.class_package import election
from pyport.engines.neighbours import exact, votes
from pyport.runtime import jit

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

GATES = [
    value
    for module in (normal, sampling, twister, weighted, election, votes, exact)
    for value in vars(module).values()
    if isinstance(value, jit.Gate)
]


def pytest_generate_tests(metafunc):
    """`crime` is None, for USArrests, and also the book's file where PYPORT_CRIME names it."""
    if "crime" in metafunc.fixturenames:
        files = [Path(name) for name in [os.environ.get("PYPORT_CRIME")] if name]
        metafunc.parametrize("crime", [None, *files], ids=lambda x: x.name if x else "USArrests")


@pytest.fixture(autouse=True)
def _default_stream():
    base.set_seed(0, sample_kind="Rejection")


@pytest.fixture(params=["plain", "compiled"])
def either_path(request, monkeypatch):
    """Runs a test without numba, and again with every kernel compiled."""
    monkeypatch.setattr(jit.Gate, "admits", lambda gate, size: gate.is_open)
    for gate in GATES:
        monkeypatch.setattr(gate, "is_open", request.param == "compiled")


@pytest.fixture(scope="session")
def reference(r):
    """The published R, and every oracle of the catalog."""
    oracles = {script for port in PORTS.values() for script in port.scripts} - {ARTICLE, CHAPTER}
    return r.source(ARTICLE, CHAPTER, *sorted(oracles))
