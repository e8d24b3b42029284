"""The file that holds one function's captured calls, with what they depend on."""

import os
import re
from dataclasses import replace
from pathlib import Path

from pyport.parity.bridge.requests import Answer, Outcome
from pyport.parity.capture.calls import CapturedCall, Given, python_name
from pyport.parity.capture.job import CaptureJob
from pyport.parity.capture.r_side import Capture, is_source_folder
from pyport.parity.errors import RecordingError
from pyport.parity.packages import package_in
from pyport.parity.recording.file import FORMAT, read_recording
from pyport.parity.recording.lines import Entry, content_digest, read_lines, write_lines
from pyport.parity.recording.r_json import as_json, from_json
from pyport.parity.sandbox.copy import path_from

FOLDER = "captured"
_ADVICE = "With R at hand, write it again: pyport capture --out"


class RecordedCalls(list[CapturedCall]):
    """The calls in a file. An older file does not say which `job` made them."""

    def __init__(self, path: Path) -> None:
        header, *entries = read_recording(path, _ADVICE)
        if "captured" not in header or not entries:
            raise RecordingError(f"The recording {path} holds no captured calls. {_ADVICE}")
        self.path = path.resolve()
        super().__init__(_call(header["captured"], entry, self.path) for entry in entries)
        self.function: str = header["captured"]
        # All the functions that were captured with this one, even those that nothing called.
        self.wanted: list[str] = header.get("wanted", [self.function])
        folder = self.path.parent
        self.job = CaptureJob.from_entry(header["job"], folder) if "job" in header else None
        for name, digest in header.get("files", {}).items():
            file = Path(os.path.normpath(folder / name))
            if _digest(file) != digest:
                change = f"{file.name} {'has changed' if file.exists() else 'is missing'}"
                advice = "With R at hand, capture again or run pytest --parity=record"
                self.distrust(f"The recording {path} is stale: {change}. {advice}")
                break

    def distrust(self, problem: str) -> None:
        """Have each call fail. An error while pytest collects would stop all other tests too."""
        self[:] = [replace(call, problem=problem) for call in self]


def _digest(path: Path) -> str:
    if is_source_folder(str(path)):
        # The captured calls come from the examples and the tests.
        return package_in(path, also=("man", "tests/testthat")).digest
    return content_digest(path)


def is_tested(recording: Path) -> bool:
    """Say whether a Python file beside the recording's folder names it, other than in a comment."""
    modules = recording.parent.parent.glob("*.py")
    name = re.escape(f"{FOLDER}/{recording.name}")
    naming = re.compile(rf"^[^#\n]*{name}", re.MULTILINE)
    return any(naming.search(module.read_text("utf-8", "replace")) for module in modules)


def save_capture(folder: Path, job: CaptureJob, captured: Capture) -> dict[str, Path]:
    """Write a recording for each function that has calls, and return where each is."""
    folder.mkdir(parents=True, exist_ok=True)
    folder = folder.resolve()
    provenance = captured.provenance
    files = [*filter(None, [job.script]), *job.folders, *provenance.files]
    header = {
        "format": FORMAT,
        "r": provenance.r_version,
        "platform": provenance.platform,
        "packages": provenance.packages,
        "job": job.as_entry(folder),
        "wanted": [function.name for function in captured.functions],
        "files": {path_from(folder, file): _digest(file) for file in files},
    }
    paths: dict[str, Path] = {}
    for function in captured.functions:
        if function.calls:
            path = _path_for(function.name, job, folder, list(paths.values()))
            paths[function.name] = path
            write_lines(path, [header | {"captured": function.name}, *map(_entry, function.calls)])
    return paths


def _path_for(function: str, job: CaptureJob, folder: Path, taken: list[Path]) -> Path:
    """Only the same R code's calls of the same function are replaced.

    Two functions, such as `a.b` and `a_b`, may have one name in Python.
    """

    def is_own(path: Path) -> bool:
        header, *_ = read_lines(path) or [{}]
        if header.get("captured", function).rpartition(":")[2] != function.rpartition(":")[2]:
            return False
        if "job" in header:
            return CaptureJob.from_entry(header["job"], folder).has_code_of(job)
        # Only the file of its tests tells where an older recording came from.
        return (folder.parent / job.test_file).exists() or not is_tested(path)

    stem = python_name(function)
    for path in sorted(folder.glob(f"{stem}*.jsonl")):
        if re.fullmatch(f"{stem}_*", path.stem) and path not in taken and is_own(path):
            return path
    while (path := folder / f"{stem}.jsonl").exists():
        stem += "_"
    return path


def inputs_of(call: CapturedCall) -> str:
    """Return a text that is the same for two calls just if R was asked the same."""
    return repr((_entry(call)["inputs"], call.random_seed))


def _entry(call: CapturedCall) -> Entry:
    entry: Entry = {
        "inputs": [[given.name, given.is_named, as_json(given.value)] for given in call.arguments],
        call.answer.outcome: as_json(call.answer.value),
    }
    if call.answer.printed is not None:
        entry["printed"] = call.answer.printed
    if call.random_seed:
        entry["random_seed"] = call.random_seed
        entry["next_uniforms"] = call.answer.next_uniforms
    return entry


def _call(function: str, entry: Entry, path: Path) -> CapturedCall:
    outcome = Outcome.VALUE if Outcome.VALUE in entry else Outcome.ERROR
    answer = Answer(
        outcome,
        from_json(entry[outcome]),
        next_uniforms=tuple(entry.get("next_uniforms", ())),
        printed=entry.get("printed"),
    )
    arguments = (Given(name, is_named, from_json(x)) for name, is_named, x in entry["inputs"])
    random_seed = tuple(entry.get("random_seed", ()))
    return CapturedCall(function, tuple(arguments), answer, random_seed, recording=path)
