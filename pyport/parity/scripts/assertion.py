"""`assert_scripts`."""

import os
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pyport.parity.bridge.requests import Origin, text_digest
from pyport.parity.errors import RecordingError
from pyport.parity.scripts.explain.machine import machine_hint
from pyport.parity.scripts.observe.r_side import RRun
from pyport.parity.scripts.options import Launch, Options
from pyport.parity.scripts.recorded import record_run, replay_run
from pyport.parity.scripts.runner import ScriptComparison
from pyport.parity.scripts.sources import read_python, read_r
from pyport.parity.session import RSession

FilePath = str | os.PathLike[str]


def assert_scripts(
    r: RSession,
    r_file: FilePath,
    python_file: FilePath,
    *,
    pair: Mapping[str, str] | None = None,
    take: Collection[str] = (),
    ignore: Collection[str] = (),
    ignore_python: Collection[str] = (),
    only: Collection[str] = (),
    positions: Collection[str] = (),
    rtol: float | None = None,
    atol: float | None = None,
    seed: int | None = None,
    arguments: Sequence[str] = (),
    cwd: FilePath | None = None,
    share: Collection[FilePath] = (),
    keep: FilePath | None = None,
) -> None:
    """Run an R script and its Python port, and check that they agree, as `pyport compare` does.

    Parameters
    ----------
    r : RSession
        The session, which decides whether R runs, is recorded or is replayed. Its timeout holds
        for each script.
    r_file, python_file : str or path
        The .R, .Rmd or .qmd file, and the .py or .ipynb file. Both are looked for beside the test.
    pair : dict, optional
        For R variables whose names Python does not share, the Python variable.
    take : list of str, optional
        The variables for which Python is to get R's value, and R's place in the random stream.
    ignore, only : list of str, optional
        What need not agree, or all that must, by R's variable, printed code, line or file.
    ignore_python : list of str, optional
        The lines of Python's, and the files that it writes, which need no partner in R.
    positions : list of str, optional
        The values that count from 0 in Python and from 1 in R.
    rtol, atol : float, optional
        The tolerance, in place of that of R's `all.equal`.
    seed : int, optional
        It seeds both sides before they start.
    arguments : list of str, optional
        What both scripts get on their command lines.
    cwd : str or path, optional
        Both start in a copy of this folder, looked for beside the test, not of their own folders.
    share : list of str or path, optional
        Large inputs that are linked into each script's copy of the folder, and not copied.
    keep : str or path, optional
        A folder in which to save the files that each side wrote.

    Raises
    ------
    AssertionError
        If anything differs, an output is not proven, or a script fails.

    Examples
    --------
    >>> _ = Path("total.R").write_text("total <- sum(1:10)")
    >>> _ = Path("total.py").write_text("total = sum(range(1, 11))")
    >>> assert_scripts(r, "total.R", "total.py")
    """
    __tracebackhide__ = True
    if isinstance(arguments, str) or isinstance(share, str):
        raise ValueError("arguments and share must be lists, not one string.")
    words = tuple(map(str, arguments))
    script = replace(read_r(r.find(r_file)), arguments=words)
    port = replace(read_python(r.find(python_file)), arguments=words)
    origin = Origin((script.path,), digest=text_digest(script.text))

    def through_session(live: Callable[[], RRun]) -> RRun:
        if not (r.live or r.live_scripts):
            if r.recording is None:
                raise RecordingError("This session has neither a live R nor a recording.")
            return replay_run(r.recording, origin, seed, words)
        run = live()
        if r.recording is not None and run.run.failure is None:
            record_run(r.recording, origin, seed, run, words)
        return run

    options = Options(pair or {}, take, ignore, positions, rtol, atol, only, ignore_python)
    folder = None if cwd is None else r.find(cwd)
    kept = None if keep is None else Path(keep)
    launch = Launch(seed, folder, list(map(r.find, share)), kept, r.timeout)
    report = ScriptComparison(script, port, options, launch).run(through_session)
    hints = []
    for row, call in report.machine_dependent.items():
        _, name = report.excuse(row)
        hints.append(machine_hint(row, call, f"ignore={[name]!r}"))
    if report.exit_status:
        failing = report.first_causes() + ([] if report.failure() else report.unproven())
        lines = [line for row in failing for line in report.describe(row)]
        raise AssertionError("\n".join([report.conclusion(), *lines, *hints]))
    if hints and r.live and r.recording is not None:
        warnings.warn("\n".join(hints), stacklevel=2)
    r.tally["values"] += len(report.proofs())
    r.tally["older scripts"] += not report.r.run.has_output
