"""The process in which a Python script runs. python_side.py starts it and calls `main`."""

import ast
import importlib.machinery
import io
import linecache
import logging
import os
import pickle
import sys
import traceback
import types
import warnings
from pathlib import Path
from typing import Any

from pyport.base import set_seed
from pyport.parity.sandbox import journal
from pyport.parity.scripts.observe.events import Failure, Place
from pyport.parity.scripts.observe.python import hooks, notebook
from pyport.parity.scripts.observe.python.job import Job
from pyport.parity.scripts.observe.python.output import TooMuchOutput
from pyport.parity.scripts.observe.python.rewriter import Rewriter
from pyport.parity.scripts.observe.python.steps import Steps
from pyport.parity.trace.in_python import is_users_file


def _compiled(rewriter: Rewriter, code: str | bytes, file: str, cell_ends: list[int]) -> Any:
    tree = rewriter.rewritten(ast.parse(code, file), file, cell_ends)
    return compile(tree, file, "exec", dont_inherit=True)


def _rewrite_what_is_imported(rewriter: Rewriter) -> None:
    loader: Any = importlib.machinery.SourceFileLoader
    plain_code = loader.get_code

    def get_code(self: Any, name: str) -> Any:
        if not is_users_file(self.path):
            return plain_code(self, name)
        return _compiled(rewriter, self.get_data(self.path), self.path, [])

    loader.get_code = get_code


def _strip_messages() -> None:
    """Have warnings and the terminal's log give their text alone, without times or paths."""
    with_layout = logging.StreamHandler.format

    def format_record(handler: Any, record: logging.LogRecord) -> str:
        is_terminal = handler.stream in (sys.stdout, sys.stderr)
        return record.getMessage() if is_terminal else with_layout(handler, record)

    logging.StreamHandler.format = format_record  # type: ignore[method-assign, assignment]
    warnings.formatwarning = lambda message, *place, **line: f"{message}\n"


def _become_main(job: Job) -> types.ModuleType:
    """Set things up as `python script.py` does, or as `python -m package` does."""
    script = job.script
    main = types.ModuleType("__main__")
    main.__file__ = str(script.path)
    sys.modules["__main__"] = main
    sys.argv = [str(script.path), *script.arguments]
    sys.path.insert(0, str(script.home))
    if script.package:
        main.__package__ = script.package
    if script.path.suffix.lower() == ".ipynb":
        notebook.add_builtins()
        # With no time of change, the cache keeps these lines in place of the notebook's JSON.
        lines = script.code.splitlines(keepends=True)
        linecache.cache[main.__file__] = len(script.code), None, lines, main.__file__
    if job.seed is not None:
        set_seed(job.seed)
    return main


def _run(job: Job, rewriter: Rewriter) -> BaseException | None:
    script = job.script
    names = vars(_become_main(job))
    try:
        code = _compiled(rewriter, script.code, str(script.path), script.cell_ends)
        if script.package:
            importlib.import_module(script.package)
        exec(code, names)
    except SystemExit as error:
        return error if error.code else None
    except (Exception, TooMuchOutput) as error:
        return error
    finally:
        sys.settrace(None)
    return None


def _failure(error: BaseException, script: str) -> Failure:
    frames = traceback.extract_tb(error.__traceback__)
    own = [x for x in frames if x.filename == script or is_users_file(x.filename)]
    places = [Place(x.filename, x.lineno or 1) for x in own if not x.filename.startswith("<")]
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, SystemExit):
        message = f"The script exited with {error.code!r}."
    if isinstance(error, SyntaxError) and error.filename and os.path.isfile(error.filename):
        places.append(Place(error.filename, error.lineno or 1))
        message = f"SyntaxError: {error.msg}"
    *callers, place = places or [Place(script, 1)]
    searched = os.getcwd() if isinstance(error, FileNotFoundError) else ""
    return Failure(place, message, tuple(callers), searched)


def _figures() -> list[bytes]:
    import matplotlib.pyplot as plt

    figures = []
    for number in plt.get_fignums():
        png = io.BytesIO()
        plt.figure(number).savefig(png, format="png", dpi=110)
        figures.append(png.getvalue())
    return figures


def _stop_listening() -> None:
    hooks.steps = None


def main(job_file: str) -> None:
    job: Job = pickle.loads(Path(job_file).read_bytes())
    rewriter = Rewriter(job.prints_what_is_saved)
    steps = hooks.steps = Steps(job, rewriter, journal.install())
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_stop_listening)
    _rewrite_what_is_imported(rewriter)
    _strip_messages()
    error = _run(job, rewriter)
    _stop_listening()
    failure = error and _failure(error, str(job.script.path))
    if failure is None:
        steps.end()
        for last in steps.statements[-1:]:
            steps.note_changes(last)
    figures = _figures() if job.keeps_figures else []
    (job.scratch / "run").write_bytes(pickle.dumps((steps.statements, failure, figures)))
