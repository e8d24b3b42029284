"""Runs a Python script in a process of its own, and reads what it did."""

import pickle
import sys
from collections.abc import Collection
from dataclasses import replace

from pyport.parity.bridge.rscript import Watcher, run_process
from pyport.parity.sandbox.copy import Sandbox
from pyport.parity.scripts.observe.events import Failure, Place, Run, Statement
from pyport.parity.scripts.observe.python.job import Job
from pyport.parity.scripts.observe.stored import StoredVector, Vectors
from pyport.parity.scripts.options import Launch
from pyport.parity.trace.events import Trace
from pyport.parity.values.rvalue import RType, RValue

_START = (
    "import sys; from pyport.parity.scripts.observe.python.driver import main; main(sys.argv[1])"
)
_VARIABLES = {"MPLBACKEND": "agg", "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}


def run_python(
    job: Job, launch: Launch, hidden: Collection[str], vectors: Vectors, watcher: Watcher | None
) -> Run:
    """`hidden` are the files that R creates, of which Python must not find an old copy."""
    own = job.scratch
    own.mkdir()
    root = launch.folder_of(job.script)
    with Sandbox(root, own.parent, launch.share, hidden) as sandbox:
        script = replace(job.script, path=sandbox.inside(job.script.path))
        (own / "job").write_bytes(pickle.dumps(job._replace(script=script)))
        command = [sys.executable, "-P", "-c", _START, str(own / "job")]
        variables = _VARIABLES | sandbox.variables
        ending = run_process(command, sandbox.inside(root), variables, own, watcher, launch.timeout)
        files = sandbox.written()
        sandbox.check_reads(launch.start_ns)

    def trace_of(statement: Statement) -> Trace | None:
        file = own / f"trace-{statement.number}"
        return pickle.loads(file.read_bytes()) if file.exists() else None

    run = Run([], files=files, trace_of=trace_of, output=ending.output)
    if (own / "run").exists():
        run.statements, run.failure, run.figures = pickle.loads((own / "run").read_bytes())
    else:
        progress = own / "progress"
        line = int(progress.read_text() or 1) if progress.exists() else 1
        run.failure = Failure(Place(str(script.path), line), ending.describe())
    run.rename(sandbox.name_of)
    launch.keep_files("python", files)
    for variable in run.variables:
        variable.value = _loaded(variable.value, vectors)
    for caught in (x for each in run.statements for printed in each.prints for x in printed.caught):
        caught.value = _loaded(caught.value, vectors)
        caught.unrounded = caught.unrounded and _loaded(caught.unrounded, vectors)
    return run


def _loaded(value: RValue, vectors: Vectors) -> RValue:
    if value.type is RType.LIST:
        return value._replace(data=[_loaded(item, vectors) for item in value.data])
    if isinstance(value.data, StoredVector):
        return value._replace(data=vectors.load(value.data).data)
    return value
