"""The file that holds a function's captured calls, and the assertion that replays one."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pyport.parity.assertion import assert_case
from pyport.parity.bridge.requests import Answer, Outcome, Provenance
from pyport.parity.capture.calls import CapturedCall, CapturedCase, Given
from pyport.parity.compare.elements import Rules
from pyport.parity.compare.paths import GivenPath
from pyport.parity.errors import RecordingError
from pyport.parity.recording.file import FORMAT, read_recording
from pyport.parity.recording.lines import Entry, write_lines
from pyport.parity.recording.r_json import as_json, from_json
from pyport.parity.verdict import Criteria, Raises


def save_calls(path: Path, calls: list[CapturedCall], provenance: Provenance) -> None:
    header = {
        "format": FORMAT,
        "captured": calls[0].function,
        "r": provenance.r_version,
        "platform": provenance.platform,
        "packages": provenance.packages,
    }
    write_lines(path, [header, *map(_entry, calls)])


def _entry(call: CapturedCall) -> Entry:
    entry: Entry = {
        "inputs": [[given.name, given.is_named, as_json(given.value)] for given in call.arguments],
        call.answer.outcome: as_json(call.answer.value),
    }
    if call.random_seed:
        entry["random_seed"] = call.random_seed
        entry["next_uniforms"] = call.answer.next_uniforms
    return entry


def _call(function: str, entry: Entry) -> CapturedCall:
    outcome = Outcome.VALUE if Outcome.VALUE in entry else Outcome.ERROR
    uniforms = tuple(entry.get("next_uniforms", ()))
    return CapturedCall(
        function,
        tuple(Given(name, is_named, from_json(x)) for name, is_named, x in entry["inputs"]),
        Answer(outcome, from_json(entry[outcome]), next_uniforms=uniforms),
        tuple(entry.get("random_seed", ())),
    )


def captured_calls(path: str | os.PathLike[str]) -> list[CapturedCall]:
    """Read the calls that `pyport capture --out` has saved for one R function.

    Parameters
    ----------
    path : str or path
        The file, which is in the folder `captured`.

    Returns
    -------
    list of CapturedCall
        The calls, of which there is at least one.

    Examples
    --------
    >>> from pyport.cli import main
    >>> _ = Path("driver.R").write_text("x <- boot::logit(0.25)")
    >>> _ = main(["capture", "driver.R", "--function", "boot::logit", "--out", "tests"])
    Function ...
    >>> captured_calls("tests/captured/logit.jsonl")
    [boot::logit(0.25)]
    """
    advice = "With R at hand, write it again: pyport capture --out"
    header, *entries = read_recording(Path(path), advice)
    if "captured" not in header or not entries:
        raise RecordingError(f"The recording {path} holds no captured calls. {advice}")
    return [_call(header["captured"], entry) for entry in entries]


def assert_captured(
    call: CapturedCall,
    python_function: Callable[..., Any],
    /,
    *,
    rtol: float = 0,
    atol: float = 0,
    nan_is_na: bool = False,
    raises: Raises = (),
    positions: bool | Sequence[GivenPath] = False,
    only: Sequence[GivenPath] | None = None,
    ignore: Sequence[GivenPath] = (),
    known: str | Mapping[GivenPath, str] | None = None,
) -> None:
    """Make a call that R made on a Python function, and check that it gives R's answer.

    Parameters
    ----------
    call : CapturedCall
        One of the calls from `captured_calls`. If R drew random numbers, pyport's default stream
        starts where R's did, and must end there too.
    python_function : callable
        The port.
    rtol, atol, nan_is_na, raises, positions, only, ignore, known
        As for `assert_parity`.

    Raises
    ------
    AssertionError
        If the two differ.

    Examples
    --------
    >>> from pyport.cli import main
    >>> _ = Path("driver.R").write_text("x <- rev(1:3)")
    >>> _ = main(["capture", "driver.R", "--function", "rev", "--direct", "--out", "tests"])
    Function ...
    >>> for call in captured_calls("tests/captured/rev.jsonl"):
    ...     assert_captured(call, np.flip)
    """
    __tracebackhide__ = True
    criteria = Criteria(Rules(rtol, atol, nan_is_na), raises, only, ignore, positions)
    assert_case(CapturedCase.of(call, python_function), python_function, criteria, known)
