"""What the pytest plugin does once a test asks for `r`: run live, record or replay."""

import ast
import functools
import inspect
import re
import textwrap
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hypothesis
import pytest
from hypothesis import strategies as st

from pyport.parity.calls import text_digest
from pyport.parity.codec import encode
from pyport.parity.errors import ConversionError, RecordingError, RUnavailableError
from pyport.parity.recording import Recording
from pyport.parity.session import RSession

_PASSED = pytest.StashKey[bool]()


def _recording(folder: Path, name: str) -> Recording:
    safe = re.sub(r"\W+", "-", name, flags=re.ASCII).strip("-")[:80]
    # The digest keeps apart names that differ only in what a file system may not tell apart.
    stem = safe if safe == name.lower() else f"{safe}-{text_digest(name)[:8]}"
    return Recording(folder / f"{stem}.jsonl", "pytest --parity=record")


def _given_source(test: Callable[..., Any]) -> str:
    """The test's `@given` and `@example` lines, whatever their layout."""
    definition = ast.parse(textwrap.dedent(inspect.getsource(test))).body[0]
    decorators = map(ast.unparse, getattr(definition, "decorator_list", []))
    return " ".join(text for text in decorators if re.match(r"[\w.]*(given|example)\(", text))


class _Draws:
    """Stands in for `st.data()`, noting its draws or, without it, handing them back."""

    def __init__(self, draws: list[Any], data: st.DataObject | None = None) -> None:
        self._draws, self._data = draws, data

    def draw(self, strategy: Any, label: Any = None) -> Any:
        if self._data is not None:
            value = self._data.draw(strategy, label=label)
            self._draws.append(encode(value))
            return value
        if not self._draws:
            raise RecordingError("The test draws more than its recording holds; record it again.")
        return self._draws.pop(0)


class ParityRun:
    """Registered as a plugin only when some test uses `r`."""

    def __init__(self, mode: str, timeout: float) -> None:
        self.mode = mode
        self.session = RSession(timeout, live=mode != "replay")
        self._why_replaying = ""

    def start(self) -> RSession:
        try:
            if self.session.live:
                self.session.start()
        except RUnavailableError as error:
            if self.mode != "auto":
                pytest.fail(str(error), pytrace=False)
            self.session.live, self._why_replaying = False, str(error).split(". ")[0]
        return self.session

    @contextmanager
    def _using(self, recording: Recording) -> Iterator[None]:
        outer, self.session.recording = self.session.recording, recording
        if self.mode == "live" or (self.mode == "auto" and self.start().live):
            self.session.recording = None
        try:
            yield
        finally:
            self.session.recording = outer

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, Any]:
        if "_pyport_session" not in getattr(item, "fixturenames", ()):
            return (yield)
        name = ".".join(
            node.name
            for node in item.listchain()
            if node.path == item.path and not isinstance(node, pytest.File)
        )
        recording = _recording(item.path.parent / "recordings" / item.path.stem, name)
        self.session.folder = item.path.parent
        self.session.tally.clear()
        with self._using(recording):
            result = yield
        if self.mode == "record" and item.stash.get(_PASSED, False):
            recording.save()
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, Any]:
        """A fixture that tests share has its own recording, so any subset of them replays."""
        if fixturedef.scope == "function" or self.session.recording is None:
            return (yield)
        home = Path(inspect.getfile(inspect.unwrap(fixturedef.func)))
        name = f"fixture_{fixturedef.argname}_{request.param_index}"
        if not home.is_relative_to(request.config.rootpath):
            home = self.session.folder / home.name
        recording = _recording(home.parent / "recordings" / home.stem, name)
        with self._using(recording):
            result = yield
        if self.mode == "record":
            recording.save()
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, Any, Any]:
        __tracebackhide__ = True
        if "_pyport_session" not in pyfuncitem.fixturenames:
            return (yield)
        test = pyfuncitem.obj
        if not hypothesis.is_hypothesis_test(test):
            result = yield
        else:
            with (self._generating if self.session.live else self._replaying)(pyfuncitem):
                result = yield
        tally = self.session.tally
        if tally["errors"] > max(tally["values"], 1):
            message = (
                f"{tally['errors']} of {tally.total()} cases only showed that both sides raise; "
                f"give the test inputs that R accepts."
            )
            warnings.warn_explicit(
                message,
                pytest.PytestWarning,
                str(pyfuncitem.path),
                (pyfuncitem.location[1] or 0) + 1,
            )
        return result

    @contextmanager
    def _generating(self, item: pytest.Function) -> Iterator[None]:
        test = getattr(item.obj, "__func__", item.obj)
        settings, inner = test._hypothesis_internal_use_settings, test.hypothesis.inner_test
        # R has its own timeout, and loading a package would miss hypothesis's deadline.
        changes: dict[str, Any] = {"deadline": None}
        # Hypothesis would explain a mismatch by pointing at the harness's own lines.
        changes["phases"] = set(settings.phases) - {hypothesis.Phase.explain}
        if (recording := self.session.recording) is not None:
            changes |= {"derandomize": True, "database": None}
            recording.generator = _given_source(test)
            test.hypothesis.inner_test = _noting_examples(inner, recording, set(item.funcargs))
        test._hypothesis_internal_use_settings = hypothesis.settings(settings, **changes)
        try:
            yield
        finally:
            test._hypothesis_internal_use_settings, test.hypothesis.inner_test = settings, inner

    @contextmanager
    def _replaying(self, item: pytest.Function) -> Iterator[None]:
        """Feed in the recorded examples: another hypothesis, or other code, would draw others."""
        test, recording = item.obj, self.session.recording
        assert recording is not None
        recording.generator = _given_source(test)
        instance = [] if item.instance is None else [item.instance]

        def replay(**fixtures: Any) -> None:
            __tracebackhide__ = True
            for example in recording.examples():
                inputs = {
                    name.removesuffix("()"): _Draws(value) if name.endswith("()") else value
                    for name, value in example.items()
                }

                # The test may call `assume` or `note`, which work only inside `given`.
                @hypothesis.settings(
                    database=None, deadline=None, phases=[hypothesis.Phase.explicit]
                )
                @hypothesis.given(inputs=st.none())
                @hypothesis.example(inputs=inputs)
                def recorded_example(inputs: dict[str, Any]) -> None:
                    test.hypothesis.inner_test(*instance, **fixtures, **inputs)

                recorded_example()

        item.obj = replay
        try:
            yield
        finally:
            item.obj = test

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> Generator[None, Any, Any]:
        report = yield
        if call.when == "call" and "_pyport_session" in getattr(item, "fixturenames", ()):
            item.stash[_PASSED] = call.excinfo is None or report.skipped
            # xdist carries a report's attributes to the process that prints the summary.
            report.pyport = {"against": self._against(), **self.session.tally}
        return report

    def _against(self) -> str:
        if self.session.live:
            return f"live R {self.session.version}" + ", and recorded" * (self.mode == "record")
        version = self.session.recording and self.session.recording.r_version
        reason = f" ({self._why_replaying})" if self._why_replaying else ""
        return (f"recordings of R {version}" if version else "no recording") + reason


def _noting_examples(
    inner: Callable[..., Any], recording: Recording, fixtures: set[str]
) -> Callable[..., Any]:
    @functools.wraps(inner)
    def noted(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        example, has_passed = recording.begin_example(), False
        try:
            for name in [name for name in kwargs if name not in fixtures and name != "self"]:
                if isinstance(kwargs[name], st.DataObject):
                    kwargs[name] = _Draws(example.setdefault(f"{name}()", []), kwargs[name])
                    continue
                try:
                    example[name] = encode(kwargs[name])
                except ConversionError as error:
                    raise RecordingError(
                        f"{name} cannot be recorded: {error} Generate its parts instead."
                    ) from None
            result = inner(*args, **kwargs)
            has_passed = True
            return result
        finally:
            recording.end_example(keep=has_passed)

    return noted
