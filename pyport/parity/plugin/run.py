"""One pytest run: live, recording or replaying."""

import enum
import warnings
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from pyport.parity.bridge.installation import r_version
from pyport.parity.bridge.workspaces import Setup
from pyport.parity.errors import RUnavailableError
from pyport.parity.plugin import generated, names
from pyport.parity.recording.file import Recording
from pyport.parity.session import RSession

_HOW_TO_RECORD = "pytest --parity=record"


class Mode(enum.StrEnum):
    AUTO = "auto"
    LIVE = "live"
    RECORD = "record"
    REPLAY = "replay"


class _SharedFixture(NamedTuple):
    setup: Setup
    # Its own parameter's number, and those of the fixtures that it uses.
    variant: str
    recording: Recording


@dataclass
class _Test:
    item: pytest.Item
    # The recordings that it and the fixtures that were set up for it have a claim to.
    claimed: list[Path] = field(default_factory=list)
    # The recordings of its shared fixtures, which are saved with the first test that passes.
    unsaved: list[Recording] = field(default_factory=list)
    has_failed: bool = False
    was_cut_short: bool = False


def _uses_r(item: pytest.Item) -> bool:
    return "_pyport_session" in getattr(item, "fixturenames", ())


class ParityRun:
    """Registered as a plugin only when some test uses `r`."""

    def __init__(self, mode: str, timeout: float) -> None:
        self.mode = Mode(mode)
        self.session = RSession(timeout, live=self.mode is not Mode.REPLAY)
        self._why_replaying = ""
        self._test: _Test | None = None
        self._shared: dict[Any, _SharedFixture] = {}

    def start(self) -> RSession:
        if self.session.live and not self.session.live_scripts:
            try:
                self.session.start()
            except RUnavailableError as error:
                self._do_without_calls(error)
        return self.session

    def _do_without_calls(self, error: RUnavailableError) -> None:
        """Scripts need only Rscript. Calls of functions replay, or fail if they must be live."""
        with suppress(RUnavailableError):
            self.session.version = r_version()
        self.session.live_scripts = bool(self.session.version)
        if self.mode is Mode.AUTO:
            self.session.live = False
            self._why_replaying = str(error).split(". ")[0].rstrip(".")
        elif not self.session.live_scripts:
            pytest.fail(str(error), pytrace=False)

    @contextmanager
    def _using(self, path: Path) -> Iterator[Recording]:
        recording = Recording(path, _HOW_TO_RECORD)
        is_only_live = self.mode is Mode.LIVE or (self.mode is Mode.AUTO and self.start().live)
        outer = self.session.recording
        self.session.recording = None if is_only_live else recording
        try:
            yield recording
        finally:
            self.session.recording = outer

    def _shared_by(self, item: pytest.Item) -> list[_SharedFixture]:
        used = getattr(item, "fixturenames", ())
        return [shared for each, shared in self._shared.items() if each.argname in used]

    def _reset(self, item: pytest.Item) -> None:
        """Give R the state that the test's shared fixtures have left, and no other."""
        self.session.reset(tuple(shared.setup for shared in self._shared_by(item)))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, Any]:
        if not _uses_r(item):
            return (yield)
        path = names.test_recording(item)
        test = self._test = _Test(item, [path])
        test.unsaved = [x.recording for x in self._shared_by(item) if not x.recording.is_saved]
        self.session.folder = item.path.parent
        self.session.tally.clear()
        self._reset(item)
        try:
            with self._using(path) as recording:
                result = yield
        finally:
            self._test = None
        if self.mode is Mode.RECORD and not test.has_failed:
            for each in [recording, *test.unsaved]:
                each.save(is_partial=test.was_cut_short)
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, Any]:
        """A fixture that tests share has its own recording, so any subset of them replays."""
        if fixturedef.scope == "function" or self._test is None:
            return (yield)
        item = self._test.item
        used = [
            x.variant for each, x in self._shared.items() if each.argname in fixturedef.argnames
        ]
        variant = "".join(
            [str(request.param_index), *(f"-{each}" for each in used if each.strip("0-"))]
        )
        path = names.fixture_recording(fixturedef, request, item, variant)
        if self.mode is not Mode.RECORD and not path.exists():
            earlier = names.format_1_fixture_recording(fixturedef, request, item)
            path = earlier if earlier.exists() else path
        self._test.claimed.append(path)
        with self._using(path) as recording, self.session.setting_up() as setup:
            result = yield
        self._shared[fixturedef] = _SharedFixture(setup, variant, recording)
        self._test.unsaved.append(recording)
        if setup.calls:
            self._reset(item)
        return result

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        shared = self._shared.pop(fixturedef, None)
        if shared and shared.setup.calls and self._test:
            self._reset(self._test.item)

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, Any, Any]:
        __tracebackhide__ = True
        if not _uses_r(pyfuncitem):
            return (yield)
        recording = self.session.recording
        if not generated.is_generated(pyfuncitem.obj):
            result = yield
        elif self.session.live or recording is None:
            with generated.generating(pyfuncitem, recording):
                result = yield
        else:
            with generated.replaying(pyfuncitem, recording):
                result = yield
        self._warn_of_errors(pyfuncitem)
        return result

    def _warn_of_errors(self, item: pytest.Item) -> None:
        tally = self.session.tally
        if tally["errors"] > max(tally["values"], 1):
            message = (
                f"{tally['errors']} of {tally.total()} cases only showed that both sides raise; "
                f"give the test inputs that R accepts."
            )
            line = (item.location[1] or 0) + 1
            warnings.warn_explicit(message, pytest.PytestWarning, str(item.path), line)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> Generator[None, Any, Any]:
        report = yield
        if self._test is None:
            return report
        # Subtests come through here too, and a test passes although one of them has failed.
        self._test.has_failed |= report.failed
        self._test.was_cut_short |= call.excinfo is not None or report.skipped
        # xdist carries a report's attributes to the process that prints the summary.
        if call.when == "teardown":
            report.pyport = {
                "against": self._against(),
                "tally": dict(self.session.tally),
                "claimed": list(map(str, self._test.claimed)),
                "was_cut_short": self._test.was_cut_short,
            }
        return report

    def _against(self) -> str:
        if self.session.live:
            recorded = ", and recorded" if self.mode is Mode.RECORD else ""
            return f"live R {self.session.version}{recorded}"
        version = self.session.recording and self.session.recording.r_version
        source = f"recordings of R {version}" if version else "no recording"
        if self.session.live_scripts:
            source = f"live R {self.session.version} for scripts, and otherwise recordings"
        return f"{source} ({self._why_replaying})" if self._why_replaying else source
