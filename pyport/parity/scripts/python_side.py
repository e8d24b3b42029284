"""Runs a Python script in a process of its own, and reads what it did."""

import pickle
import sys

from pyport.parity.bridge.rscript import Watcher, run_process
from pyport.parity.scripts.events import Failure, Run, Statement
from pyport.parity.scripts.python.job import Job
from pyport.parity.scripts.stored import StoredVector, Vectors
from pyport.parity.trace.events import Trace
from pyport.parity.values.rvalue import RType, RValue

_START = "import sys; from pyport.parity.scripts.python.driver import main; main(sys.argv[1])"
_VARIABLES = {"MPLBACKEND": "agg", "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}


def run_python(job: Job, vectors: Vectors, watcher: Watcher | None) -> Run:
    scratch = job.scratch
    scratch.mkdir()
    (scratch / "job").write_bytes(pickle.dumps(job))
    command = [sys.executable, "-P", "-c", _START, str(scratch / "job")]
    ending = run_process(command, job.script.path.parent, _VARIABLES, scratch, watcher)
    if not (scratch / "run").exists():
        progress = scratch / "progress"
        return Run(
            [], Failure(int(progress.read_text()) if progress.exists() else 1, ending.describe())
        )

    def trace_of(statement: Statement) -> Trace | None:
        file = scratch / f"trace-{statement.number}"
        return pickle.loads(file.read_bytes()) if file.exists() else None

    statements, failure, figures = pickle.loads((scratch / "run").read_bytes())
    run = Run(statements, failure, trace_of=trace_of, output=ending.output, figures=figures)
    for value in run.values:
        value.value = _loaded(value.value, vectors)
        value.unrounded = value.unrounded and _loaded(value.unrounded, vectors)
    return run


def _loaded(value: RValue, vectors: Vectors) -> RValue:
    if value.type is RType.LIST:
        return value._replace(data=[_loaded(item, vectors) for item in value.data])
    if isinstance(value.data, StoredVector):
        return value._replace(data=vectors.load(value.data).data)
    return value
