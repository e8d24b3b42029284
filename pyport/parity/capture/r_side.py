"""Runs R code with some functions watched, and reads their calls."""

import collections
import contextlib
import json
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pyport.parity.bridge.requests import Answer, Outcome, Provenance, text_digest
from pyport.parity.bridge.rscript import Watcher, ending_cleanly, read_messages, run_rscript
from pyport.parity.bridge.workspace import as_provenance
from pyport.parity.capture.calls import CapturedCall, Given
from pyport.parity.capture.coverage import Listing, Unreached
from pyport.parity.capture.variety import most_varied
from pyport.parity.errors import RError
from pyport.parity.recording.r_json import as_json
from pyport.parity.sandbox.copy import Sandbox
from pyport.parity.scripts.account.stream import rng_at
from pyport.parity.scripts.observe.r_side import script_arguments
from pyport.parity.scripts.sources import RScript
from pyport.parity.values.rvalue import RType, RValue, fields, integers, strings
from pyport.parity.values.to_r import to_r

MOST_ELEMENTS = 100_000
# After this many calls from one line of code, only a sample of its further calls is looked at.
_CALLS_A_SITE = 200
# Two calls that agree in these are duplicates.
_IDENTITY = "name", "names", "values", "seed", "value"


class _LeftOut(Exception):
    """Its message is the reason."""


@dataclass
class CapturedFunction:
    """What was captured of one function. `package` is empty for a script's own."""

    name: str
    package: str
    seen: int = 0
    calls: list[CapturedCall] = field(default_factory=list)
    # How many calls were left out, by the reason.
    left_out: collections.Counter[str] = field(default_factory=collections.Counter)
    # The lines that none of `calls` has reached.
    unreached: list[Unreached] = field(default_factory=list)


@dataclass
class Capture:
    functions: list[CapturedFunction]
    provenance: Provenance
    # The help pages and the tests that stopped early, each with its error.
    stopped: dict[str, str]
    # The script with every line blanked that does more than define functions or load code.
    definitions: str


def is_source_folder(package: str) -> bool:
    return Path(package, "DESCRIPTION").is_file()


def capture(
    script: RScript | None,
    packages: Sequence[str],
    functions: Sequence[str],
    *,
    direct: bool = False,
    limit: int = 100,
    share: Sequence[Path] = (),
    watcher: Watcher | None = None,
) -> Capture:
    """Each of `packages` is an installed package's name, or a source folder."""
    folders = [each for each in packages if is_source_folder(each)]
    arguments = {
        "functions": strings(functions),
        "packages": strings(each for each in packages if each not in folders),
        "folders": strings(str(Path(each).resolve()) for each in folders),
        "direct": to_r(direct),
        "calls_a_site": integers([_CALLS_A_SITE]),
        "most_elements": integers([MOST_ELEMENTS]),
    }
    temporary = tempfile.TemporaryDirectory(prefix="pyport-", ignore_cleanup_errors=True)
    with ending_cleanly(), temporary as folder:
        scratch = Path(folder).resolve() / "r"
        scratch.mkdir()
        sandbox = _run(arguments, script, share, scratch, watcher)
        described, homes, tallies, lines, listings = read_messages(scratch / "ending")[0].data
        stopped = dict(each.data for each in read_messages(scratch / "stopped"))
        found = _functions(homes, fields(tallies))
        _add_calls(found, fields(listings) if found else {}, scratch, limit)
    provenance = as_provenance(described)
    if sandbox is not None:
        provenance = provenance._replace(files=list(map(sandbox.outside, provenance.files)))
    for name in functions:
        if name not in found:
            raise ValueError(f"function must name an R function, but none is called {name!r}.")
    kept = set(lines.elements.tolist())
    written = script.lines if script else []
    texts = [text if i in kept else "" for i, text in enumerate(written, 1)]
    return Capture(list(found.values()), provenance, stopped, "\n".join(texts))


def _run(
    arguments: dict[str, RValue],
    script: RScript | None,
    share: Sequence[Path],
    scratch: Path,
    watcher: Watcher | None,
) -> Sandbox | None:
    """Run the job, and return the sandbox in which its script ran."""
    sandbox = None
    home = scratch
    variables = {}
    if script is not None:
        sandbox = Sandbox(script.home, scratch.parent, share)
        home = sandbox.inside(script.home)
        variables = sandbox.variables
        arguments = arguments | script_arguments(replace(script, path=home / script.path.name))
    with sandbox or contextlib.nullcontext():
        ending = run_rscript("capture_calls", arguments, home, scratch, watcher, variables)
    for failure in read_messages(scratch / "failure"):
        line, message, file, *_ = failure.data
        where = ""
        if sandbox and line.elements[0]:
            where = f"{sandbox.name_of(file.data[0])} failed at line {line.elements[0]}: "
        raise RError(where + message.data[0])
    if ending.status or not (scratch / "ending").exists():
        raise RError(ending.describe())
    return sandbox


def _functions(homes: RValue, tallies: dict[str, RValue]) -> dict[str, CapturedFunction]:
    pairs = zip(homes.attribute("names"), homes.data, strict=True)
    found = {name: CapturedFunction(name, package) for name, package in pairs}
    for name, tally in tallies.items():
        counts = dict(zip(tally.attribute("names"), map(int, tally.elements), strict=True))
        found[name].seen = counts.pop("calls")
        found[name].left_out.update(counts)
    return found


def _add_calls(
    found: dict[str, CapturedFunction], listings: dict[str, RValue], scratch: Path, limit: int
) -> None:
    output = (scratch / "output").read_bytes()
    distinct = set()
    marks: dict[int, list[int]] = {}
    for message in read_messages(scratch / "calls"):
        parts = fields(message)
        function = found[parts["name"].data[0]]
        try:
            call = _call(parts, output)
            key = text_digest(json.dumps([as_json(parts[name]) for name in _IDENTITY]))
            if key in distinct:
                raise _LeftOut("they are duplicates")
        except _LeftOut as reason:
            function.left_out[str(reason)] += 1
            continue
        distinct.add(key)
        function.calls.append(call)
        marks[id(call)] = parts["marks"].elements.tolist()
    for function in found.values():
        surplus = len(function.calls) - limit
        if surplus > 0:
            function.left_out[f"only the {limit} most varied are kept"] = surplus
            function.calls = most_varied(function.calls, limit)
        reached = {mark for call in function.calls for mark in marks[id(call)]}
        function.unreached = Listing.of(listings[function.name]).unreached(reached)


def _printed(bounds: RValue, output: bytes) -> str | None:
    if not bounds.size:
        return None
    stretches = bounds.elements.astype(int).reshape(-1, 2)
    printed = b"".join(output[start:end] for start, end in stretches)
    return printed.decode(errors="replace").replace(os.linesep, "\n")


def _call(parts: dict[str, RValue], output: bytes) -> CapturedCall:
    for given in parts["values"].data:
        if given.type is RType.OPAQUE:
            raise _LeftOut(f"an argument is an R {given.data.kind}, which Python cannot be given")
    value = parts["value"]
    if value.type is RType.OPAQUE:
        raise _LeftOut(f"the result is an R {value.data.kind}, which cannot be compared")
    outcome = Outcome.ERROR if parts["has_failed"].elements[0] else Outcome.VALUE
    answer = Answer(outcome, value, printed=_printed(parts["output"], output))
    if answer.is_broken:
        raise _LeftOut("R lacked a function, an object, a package or a file")
    random_seed: tuple[int, ...] = ()
    if parts["seed"].size:
        after = rng_at(parts["seed_after"])
        if after is None or rng_at(parts["seed"]) is None:
            raise _LeftOut("they draw from a kind of generator that pyport does not have")
        random_seed = tuple(parts["seed"].elements.tolist())
        answer = answer._replace(next_uniforms=tuple(after.stream.peek_uniform(2).tolist()))
    are_named = map(bool, parts["are_named"].elements)
    arguments = map(Given, parts["names"].data, are_named, parts["values"].data)
    return CapturedCall(parts["name"].data[0], tuple(arguments), answer, random_seed)
