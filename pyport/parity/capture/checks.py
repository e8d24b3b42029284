"""A hook and a test that a file of captured tests imports, to keep in step with the R code."""

import warnings
from dataclasses import replace
from pathlib import Path

import pytest

from pyport.parity.capture.calls import CapturedCall
from pyport.parity.capture.file import FOLDER, RecordedCalls, inputs_of, is_tested, save_capture
from pyport.parity.capture.job import CaptureJob
from pyport.parity.capture.r_side import Capture
from pyport.parity.errors import RError, RUnavailableError
from pyport.parity.plugin.run import Mode

# Each job runs once in a pytest run. A text says why it failed.
_CAPTURES = pytest.StashKey[dict[CaptureJob, Capture | str]]()


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Where R is live, put the calls that it makes today in place of the recorded ones."""
    for mark in metafunc.definition.iter_markers("parametrize"):
        for calls in (*mark.args, *mark.kwargs.values()):
            if isinstance(calls, RecordedCalls):
                _renew(calls, metafunc.config)
            elif isinstance(calls, list):
                _renew_chosen(calls, metafunc.config)


def test_every_function_has_a_test(request: pytest.FixtureRequest) -> None:
    """Fail for a function that was to be captured, unless it is tested or excluded."""
    wanted: set[str] = set()
    settled: set[str] = set()
    for calls in map(RecordedCalls, (request.path.parent / FOLDER).glob("*.jsonl")):
        wanted.update(calls.wanted)
        settled.update(calls.job.exclude if calls.job else ())
        if is_tested(calls.path):
            settled.add(calls.function)
            captured = _ask_r(calls.job, calls.path.parent, request.config)
            if isinstance(captured, Capture):
                wanted.update(function.name for function in captured.functions)
    if wanted - settled:
        pytest.fail(
            f"No test covers R's {', '.join(sorted(wanted - settled))}. Give each a port and a "
            "call and run pyport capture again, or name it there with --exclude.",
            pytrace=False,
        )


def _renew_chosen(items: list[object], config: pytest.Config) -> None:
    """Renew the calls that the user has picked out of recordings."""
    current: dict[Path, dict[str, CapturedCall]] = {}
    for i, call in enumerate(items):
        if not isinstance(call, CapturedCall) or call.recording is None:
            continue
        if call.recording not in current:
            calls = RecordedCalls(call.recording)
            _renew(calls, config)
            current[call.recording] = {inputs_of(each): each for each in calls}
        gone = replace(call, problem=f"The R code no longer makes the call {call}.")
        items[i] = current[call.recording].get(inputs_of(call), gone)


def _renew(calls: RecordedCalls, config: pytest.Config) -> None:
    if calls.job is None:
        mode = Mode(config.getoption("parity"))
        problem = (
            f"The recording {calls.path} does not name its R code, so R cannot be asked again and "
            "a change to that code goes unnoticed. Run pyport capture again."
        )
        if mode is Mode.AUTO:
            warnings.warn(problem, stacklevel=1)
        elif mode is not Mode.REPLAY:
            calls.distrust(problem)
    captured = _ask_r(calls.job, calls.path.parent, config)
    if isinstance(captured, str):
        calls.distrust(captured)
    elif captured is not None:
        found = [
            x for each in captured.functions if each.name == calls.function for x in each.calls
        ]
        if found:
            calls[:] = found
        else:
            calls.distrust(f"The R code no longer makes a call of {calls.function} to capture.")


def _ask_r(job: CaptureJob | None, folder: Path, config: pytest.Config) -> Capture | str | None:
    """Return None where the recording is to be replayed."""
    mode = Mode(config.getoption("parity"))
    if job is None or mode is Mode.REPLAY:
        return None
    captures = config.stash.setdefault(_CAPTURES, {})
    if job not in captures:
        try:
            captures[job] = job.run()
        except RUnavailableError as error:
            return None if mode is Mode.AUTO else str(error)
        except (RError, ValueError, FileNotFoundError) as error:
            captures[job] = f"R could not make the captured calls again: {error}"
        captured = captures[job]
        if mode is Mode.RECORD and isinstance(captured, Capture):
            save_capture(folder, job, captured)
    return captures[job]
