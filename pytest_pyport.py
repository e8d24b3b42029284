"""pyport's pytest plugin. It stands outside the package, so loading it imports nothing heavy."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from pyport.parity import RSession


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("pyport").addoption(
        "--parity",
        choices=["auto", "live", "record", "replay"],
        default="auto",
        help="where R's answers come from; auto is live when R is there and replay otherwise",
    )
    parser.addini("parity_timeout", "seconds that an R call or a script may take", default="60")


def _run(config: pytest.Config) -> Any:
    if not config.pluginmanager.has_plugin("pyport-run"):
        from pyport.parity.plugin.run import ParityRun

        run = ParityRun(config.getoption("parity"), float(config.getini("parity_timeout")))
        config.pluginmanager.register(run, "pyport-run")
    return config.pluginmanager.get_plugin("pyport-run")


def pytest_collection_finish(session: pytest.Session) -> None:
    if any("_pyport_session" in getattr(item, "fixturenames", ()) for item in session.items):
        _run(session.config)


@pytest.fixture(scope="session")
def _pyport_session(pytestconfig: pytest.Config) -> Iterator["RSession"]:
    """Marks the tests that use our `r` rather than a fixture of that name of their own."""
    with _run(pytestconfig).start() as session:
        yield session


@pytest.fixture(scope="session")
def r(_pyport_session: "RSession") -> "RSession":
    """The one R session of this test run: live, recording or replaying, as --parity says."""
    return _pyport_session


def pytest_terminal_summary(terminalreporter: Any, exitstatus: int, config: pytest.Config) -> None:
    reports = [report for each in terminalreporter.stats.values() for report in each]
    notes = [report.pyport for report in reports if hasattr(report, "pyport")]
    if not notes:
        return
    from pyport.parity.plugin.summary import summary_lines

    has_stopped = exitstatus != pytest.ExitCode.OK and config.option.maxfail
    has_run_all = not has_stopped and exitstatus != pytest.ExitCode.INTERRUPTED
    for line in summary_lines(notes, config, has_run_all):
        terminalreporter.write_line(line)
