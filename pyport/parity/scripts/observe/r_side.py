"""Runs an R script under `Rscript`, and reads what it did."""

import functools
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pyport.parity.bridge.requests import Provenance
from pyport.parity.bridge.rscript import Watcher, read_messages, run_rscript
from pyport.parity.bridge.workspace import as_provenance
from pyport.parity.sandbox.copy import Sandbox
from pyport.parity.scripts.account.files import is_image
from pyport.parity.scripts.cache import CachedRun
from pyport.parity.scripts.observe import events
from pyport.parity.scripts.observe.events import Failure, Place, Run, Statement
from pyport.parity.scripts.observe.r_run import as_run
from pyport.parity.scripts.observe.stored import StoredVector, Vectors
from pyport.parity.scripts.options import Launch
from pyport.parity.scripts.sources import RScript
from pyport.parity.trace.events import Trace
from pyport.parity.trace.in_r import read_trace
from pyport.parity.values.rvalue import NULL, RType, RValue, fields, integers, named_list, strings
from pyport.parity.values.to_r import to_r


class RRun(NamedTuple):
    """`written` is all that a recording needs to give the run again, but for its traces."""

    run: Run
    written: RValue
    provenance: Provenance | None = None
    stored: tuple[StoredVector, ...] = ()


def script_arguments(script: RScript) -> dict[str, RValue]:
    """Return what `run_chunks` in statements.R needs to know."""
    return {
        "path": strings([str(script.path)]),
        "trailing": strings(script.arguments),
        "text": strings([script.text]),
    }


def run_r(
    script: RScript,
    launch: Launch,
    scratch: Path,
    vectors: Vectors,
    watcher: Watcher | None,
    cached: CachedRun | None = None,
) -> RRun:
    root = launch.folder_of(script)
    own = scratch / "r"
    files = cached.restore() if cached else None
    if files is not None:
        return _read_run(Sandbox(root, scratch), own, files, launch, vectors)
    entry = "run_script_for_reuse" if cached else "run_script"
    own.mkdir()
    with Sandbox(root, scratch, launch.share) as sandbox:
        path = sandbox.inside(script.path)
        arguments = script_arguments(replace(script, path=path)) | _limits(launch.seed)
        folder = sandbox.inside(root)
        ending = run_rscript(
            entry, arguments, folder, own, watcher, sandbox.variables, launch.timeout
        )
        files = sandbox.written()
    failures = [_failure(each) for each in read_messages(own / "failure")]
    if failures or ending.status or not (own / "ending").exists():
        progress = own / "progress"
        line = int(progress.read_text() or 1) if progress.exists() else 1
        crash = Failure(Place(str(path), line), ending.describe())
        run = Run([], failures[0] if failures else crash)
        run.rename(sandbox.name_of)
        return RRun(run, NULL)
    r = _read_run(sandbox, own, files, launch, vectors)
    if cached:
        cached.save(r.run, files)
    return r


def _read_run(
    sandbox: Sandbox, own: Path, files: dict[str, bytes], launch: Launch, vectors: Vectors
) -> RRun:
    """Read what a script that ran to its end has left in `own`."""
    stored: dict[StoredVector, None] = {}

    def load(name: str, kind: RType) -> RValue:
        vector = StoredVector(own / name, kind)
        stored[vector] = None
        return vectors.load(vector)

    def trace_of(statement: Statement) -> Trace | None:
        recorded = read_messages(own / f"trace-{statement.number}")
        return read_trace(recorded[0]) if recorded else None

    name_of = functools.cache(sandbox.name_of)
    described, indices, sites = read_messages(own / "ending")[0].data
    provenance = as_provenance(described)
    provenance = provenance._replace(files=list(map(sandbox.outside, provenance.files)))
    inputs = {sandbox.name_of(str(file)) for file in provenance.files}
    statements = read_messages(own / "statements", load)
    streams = {name: (own / name).read_bytes() for name in ("output", "errors")}
    statements = [_with_texts(_named(each, name_of), streams) for each in statements]
    stores = {name for each in statements for name in fields(each)["stores"].data}
    # Latin-1 makes text of any bytes.
    contents = {
        name: content.decode("latin-1")
        for name, content in files.items()
        if name not in stores and not is_image(name, content)
    }
    written = named_list(
        {
            "statements": RValue.of(RType.LIST, statements),
            "sites": RValue.of(RType.LIST, [_named(each, name_of) for each in sites.data]),
            "indices": indices,
            "files": named_list({name: strings([text]) for name, text in contents.items()}),
            "created": strings(name for name in files if name not in inputs),
        }
    )
    run = as_run(written)
    run.trace_of = trace_of
    run.output = (own / "output").read_text("utf-8", "replace")
    launch.keep_files("r", files)
    return RRun(run, written, provenance, tuple(stored))


def _limits(seed: int | None) -> dict[str, RValue]:
    return {
        "seed": NULL if seed is None else integers([seed]),
        "stored_from": to_r(events.STORED_FROM),
        "most_output": to_r(events.MOST_OUTPUT_BYTES),
        "too_much_output": to_r(events.TOO_MUCH_OUTPUT),
        "most_unseen": to_r(events.MOST_UNSEEN_PRINTS),
        "statement_trace": RValue.of(RType.DOUBLE, events.STATEMENT_TRACE),
        "script_trace": RValue.of(RType.DOUBLE, events.SCRIPT_TRACE[:2]),
    }


def _failure(described: RValue) -> Failure:
    line, message, file, files, lines, searched = described.data
    place = Place(file.data[0], int(line.elements[0]))
    callers = tuple(map(Place, files.data, lines.elements.tolist()))
    return Failure(place, message.data[0], callers=callers, searched="".join(searched.data))


def _named(record: RValue, name_of: Callable[[str], str]) -> RValue:
    """Replace the paths in a statement or a site by those from the script's folder."""
    parts = fields(record)
    for key in parts.keys() & {"file", "files", "stores"}:
        parts[key] = strings(map(name_of, parts[key].data))
    return named_list(parts)


def _with_texts(statement: RValue, streams: dict[str, bytes]) -> RValue:
    """Put the text of each print in place of the name of the stream that holds it."""
    for each in fields(statement)["prints"].data:
        numbers, stream, _ = each.data
        start, end = map(int, numbers.elements[2:4])
        text = streams[stream.data[0]][start:end].decode(errors="replace")
        stream.data[0] = text.replace(os.linesep, "\n")
    return statement
