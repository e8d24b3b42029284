"""Runs an R script under `Rscript`, and reads what it did."""

from pathlib import Path
from typing import NamedTuple

from pyport.parity.bridge.requests import Provenance
from pyport.parity.bridge.rscript import Watcher, read_messages, run_rscript
from pyport.parity.bridge.workspace import as_provenance
from pyport.parity.scripts import events
from pyport.parity.scripts.events import Failure, Run, Statement, Use, Value
from pyport.parity.scripts.sources import RScript
from pyport.parity.scripts.stored import StoredVector, Vectors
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
    """Return what `run_chunks` in chunks.R needs to know."""
    return {
        "path": strings([str(script.path)]),
        "trailing": strings(script.arguments),
        "chunks": to_r(tuple(chunk._asdict() for chunk in script.chunks)),
        "params": to_r(script.params, "params"),
    }


def run_r(
    script: RScript, seed: int | None, scratch: Path, vectors: Vectors, watcher: Watcher | None
) -> RRun:
    scratch.mkdir()
    arguments = script_arguments(script) | {
        "seed": NULL if seed is None else integers([seed]),
        "stored_from": to_r(events.STORED_FROM),
        "most_printed": to_r(events.MOST_PRINTED),
        "statement_trace": RValue.of(RType.DOUBLE, events.STATEMENT_TRACE),
        "script_trace": RValue.of(RType.DOUBLE, events.SCRIPT_TRACE[:2]),
    }
    ending = run_rscript("run_script", arguments, script.path.parent, scratch, watcher)
    stored: dict[StoredVector, None] = {}

    def load(name: str, kind: RType) -> RValue:
        vector = StoredVector(scratch / name, kind)
        stored[vector] = None
        return vectors.load(vector)

    def trace_of(statement: Statement) -> Trace | None:
        recorded = read_messages(scratch / f"trace-{statement.number}")
        return read_trace(recorded[0]) if recorded else None

    statements = RValue.of(RType.LIST, read_messages(scratch / "statements", load))
    provenance = None
    indices = strings([])
    for message in read_messages(scratch / "ending"):
        provenance = as_provenance(message.data[0])
        indices = message.data[1]
    written = named_list({"statements": statements, "indices": indices})
    run = as_run(written)
    run.trace_of = trace_of
    for message in read_messages(scratch / "failure"):
        line, text = message.data
        run.failure = Failure(int(line.elements[0]), text.data[0])
    if run.failure is None and (ending.status or provenance is None):
        progress = scratch / "progress"
        run.failure = Failure(
            int(progress.read_text()) if progress.exists() else 1, ending.describe()
        )
    return RRun(run, written, provenance, tuple(stored))


def as_run(written: RValue) -> Run:
    parts = fields(written)
    statements = [_statement(*each) for each in enumerate(parts["statements"].data, 1)]
    return Run(statements, indices=frozenset(parts["indices"].data))


def _statement(number: int, written: RValue) -> Statement:
    parts = fields(written)
    first_line, last_line = parts["lines"].elements.tolist()
    statement = Statement(
        number,
        first_line,
        last_line,
        frozenset(parts["reads"].data),
        frozenset(parts["words"].data),
        random_seed=parts["random_seed"] if parts["random_seed"].size else None,
        sets_seed=bool(parts["sets_seed"].elements[0]),
    )
    statement.values = [_value(statement, each) for each in parts["values"].data]
    return statement


def _value(statement: Statement, written: RValue) -> Value:
    texts, line, value, sources, unrounded = written.data
    use, name, shows, label = texts.data
    return Value(
        statement,
        Use(use),
        name,
        int(line.elements[0]),
        value,
        frozenset(sources.data),
        shows,
        None if unrounded.type is RType.NULL else unrounded,
        label,
    )
