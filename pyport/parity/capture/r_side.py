"""Runs R code with some functions watched, and reads their calls."""

import collections
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyport.parity.bridge import wire
from pyport.parity.bridge.requests import Answer, Outcome, Provenance
from pyport.parity.bridge.rscript import Watcher, read_messages, run_rscript
from pyport.parity.bridge.workspace import as_provenance
from pyport.parity.capture.calls import CapturedCall, Given
from pyport.parity.capture.choosing import most_varied
from pyport.parity.errors import RError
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
class Function:
    """What was captured of one function. `package` is empty for a script's own."""

    name: str
    package: str
    seen: int = 0
    calls: list[CapturedCall] = field(default_factory=list)
    # How many calls were left out, by the reason.
    left_out: collections.Counter[str] = field(default_factory=collections.Counter)


@dataclass
class Capture:
    functions: list[Function]
    provenance: Provenance
    # The help pages and the tests that stopped early, each with its error.
    stopped: dict[str, str]
    # The script with every line blanked that does more than define functions or load code.
    definitions: str


def capture(
    script: RScript | None,
    packages: Sequence[str],
    functions: Sequence[str],
    *,
    direct: bool = False,
    limit: int = 100,
    watcher: Watcher | None = None,
) -> Capture:
    """Each of `packages` is an installed package's name, or a source folder."""
    folders = [each for each in packages if Path(each, "DESCRIPTION").is_file()]
    arguments = {
        "functions": strings(functions),
        "packages": strings(each for each in packages if each not in folders),
        "folders": strings(str(Path(each).resolve()) for each in folders),
        "direct": to_r(direct),
        "calls_a_site": integers([_CALLS_A_SITE]),
        "most_elements": integers([MOST_ELEMENTS]),
    }
    if script is not None:
        arguments |= script_arguments(script)
    with tempfile.TemporaryDirectory(prefix="pyport-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        home = scratch if script is None else script.path.parent
        ending = run_rscript("capture_calls", arguments, home, scratch, watcher)
        for failure in read_messages(scratch / "failure"):
            line = int(failure.data[0].elements[0])
            where = f"{script.path.name} failed at line {line}: " if script and line else ""
            raise RError(where + failure.data[1].data[0])
        if ending.status or not (scratch / "ending").exists():
            raise RError(ending.describe())
        provenance, homes, tallies, lines = read_messages(scratch / "ending")[0].data
        stopped = dict(each.data for each in read_messages(scratch / "stopped"))
        found = _functions(homes, fields(tallies), read_messages(scratch / "calls"), limit)
    for name in functions:
        if name not in found:
            raise ValueError(f"function must name an R function, but none is called {name!r}.")
    kept = set(lines.elements.tolist())
    written = script.lines if script else []
    texts = [text if i in kept else "" for i, text in enumerate(written, 1)]
    return Capture(list(found.values()), as_provenance(provenance), stopped, "\n".join(texts))


def _functions(
    homes: RValue, tallies: dict[str, RValue], messages: list[RValue], limit: int
) -> dict[str, Function]:
    pairs = zip(homes.attribute("names"), homes.data, strict=True)
    found = {name: Function(name, package) for name, package in pairs}
    for name, tally in tallies.items():
        counts = dict(zip(tally.attribute("names"), map(int, tally.elements), strict=True))
        found[name].seen = counts.pop("calls")
        found[name].left_out.update(counts)
    distinct = set()
    for message in messages:
        parts = fields(message)
        function = found[parts["name"].data[0]]
        try:
            call = _call(parts)
            # A result may hold what cannot be written, such as a model's environment.
            identity = [parts[x] for x in _IDENTITY if not _opaque_kinds(parts[x])]
            key = wire.encode(RValue.of(RType.LIST, identity))
            if key in distinct:
                raise _LeftOut("they are duplicates")
        except _LeftOut as reason:
            function.left_out[str(reason)] += 1
            continue
        distinct.add(key)
        function.calls.append(call)
    for function in found.values():
        if len(function.calls) > limit:
            function.left_out[f"only the {limit} most varied are kept"] = (
                len(function.calls) - limit
            )
            function.calls = most_varied(function.calls, limit)
    return found


def _opaque_kinds(value: RValue) -> list[str]:
    if value.type is RType.OPAQUE:
        return [value.data.kind]
    parts = [*(value.data if value.type is RType.LIST else ()), *value.attributes.values()]
    return [kind for part in parts for kind in _opaque_kinds(part)]


def _call(parts: dict[str, RValue]) -> CapturedCall:
    for kind in _opaque_kinds(parts["values"]):
        raise _LeftOut(f"an argument holds an R {kind}, which Python cannot be given")
    value = parts["value"]
    if value.type is RType.OPAQUE:
        raise _LeftOut(f"the result is an R {value.data.kind}, which cannot be compared")
    answer = Answer(Outcome.ERROR if parts["has_failed"].elements[0] else Outcome.VALUE, value)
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
