"""`assert_scripts`."""

import os
from collections.abc import Callable, Collection, Mapping

from pyport.parity.bridge.requests import Origin, text_digest
from pyport.parity.errors import RecordingError
from pyport.parity.scripts.comparing import ScriptComparison
from pyport.parity.scripts.options import Options
from pyport.parity.scripts.r_side import RRun
from pyport.parity.scripts.recorded import record_run, replay_run
from pyport.parity.scripts.sources import read_python, read_r
from pyport.parity.session import RSession


def assert_scripts(
    r: RSession,
    r_file: str | os.PathLike[str],
    python_file: str | os.PathLike[str],
    *,
    pair: Mapping[str, str] | None = None,
    take: Collection[str] = (),
    ignore: Collection[str] = (),
    positions: Collection[str] = (),
    rtol: float | None = None,
    atol: float | None = None,
    seed: int | None = None,
) -> None:
    """Run an R script and its Python port, and check that they agree, as `pyport compare` does.

    Parameters
    ----------
    r : RSession
        The session, which decides whether R runs, is recorded or is replayed.
    r_file, python_file : str or path
        The .R, .Rmd or .qmd file, and the .py or .ipynb file. Both are looked for beside the test.
    pair : dict, optional
        For R variables whose names Python does not share, the Python variable.
    take : list of str, optional
        The variables for which Python is to get R's value, and R's place in the random stream.
    ignore : list of str, optional
        The values that need not agree, by R's variable, printed code or line number.
    positions : list of str, optional
        The values that count from 0 in Python and from 1 in R.
    rtol, atol : float, optional
        The tolerance, in place of that of R's `all.equal`.
    seed : int, optional
        It seeds both sides before they start.

    Raises
    ------
    AssertionError
        If anything differs, a result is not proven, or a script fails.

    Examples
    --------
    >>> _ = Path("total.R").write_text("total <- sum(1:10)")
    >>> _ = Path("total.py").write_text("total = sum(range(1, 11))")
    >>> assert_scripts(r, "total.R", "total.py")
    """
    __tracebackhide__ = True
    script = read_r(r.find(r_file))
    origin = Origin((script.path,), digest=text_digest(script.text))

    def through_session(live: Callable[[], RRun]) -> RRun:
        if not r.live:
            if r.recording is None:
                raise RecordingError("This session has neither a live R nor a recording.")
            return replay_run(r.recording, origin, seed)
        run = live()
        if r.recording is not None and run.run.failure is None:
            record_run(r.recording, origin, seed, run)
        return run

    options = Options(pair or {}, take, ignore, positions, rtol, atol, seed)
    report = ScriptComparison(script, read_python(r.find(python_file)), options).run(
        through_session
    )
    if report.exit_status:
        failing = report.first_causes() + ([] if report.failure() else report.unproven())
        lines = [line for row in failing for line in report.describe(row)]
        raise AssertionError("\n".join([report.conclusion(), *lines]))
    r.tally["values"] += sum(row.status.is_proof for row in report.rows)
