"""Runs two scripts and compares them."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pyport.base import RNG
from pyport.parity.bridge.rscript import Watcher
from pyport.parity.scripts.events import Run
from pyport.parity.scripts.judging import Judge
from pyport.parity.scripts.options import Options, lists
from pyport.parity.scripts.python.job import Job, Taken
from pyport.parity.scripts.python_side import run_python
from pyport.parity.scripts.r_side import RRun, run_r
from pyport.parity.scripts.rows import Report
from pyport.parity.scripts.sources import PythonScript, RScript, Script
from pyport.parity.scripts.stored import Vectors
from pyport.parity.scripts.stream import rng_at
from pyport.parity.values.from_r import from_r
from pyport.parity.values.to_r import shifted


@dataclass
class ScriptComparison:
    """`on_line` hears which line of which script is running."""

    r_script: RScript
    python_script: PythonScript
    options: Options
    on_line: Callable[[Script, int], None] | None = None
    keeps_figures: bool = False

    def run(self, through: Callable[[Callable[[], RRun]], RRun] | None = None) -> Report:
        """`through` gets the function that runs R, and may record its run or replay one instead."""
        if self.options.seed is not None:
            RNG(self.options.seed)  # It refuses what R would refuse.
        vectors = Vectors()
        with tempfile.TemporaryDirectory(prefix="pyport-", ignore_cleanup_errors=True) as folder:

            def live() -> RRun:
                watcher = self._watcher(self.r_script)
                return run_r(self.r_script, self.options.seed, Path(folder, "r"), vectors, watcher)

            r = live() if through is None else through(live)
            if r.run.failure:
                return Report(self.r_script, self.python_script, r.run, Run([]), [])
            self.options.check_names(r.run.values)
            job = Job(
                self.python_script,
                Path(folder, "python"),
                self.options.seed,
                self._taken(r.run),
                list(r.stored),
                self.keeps_figures,
            )
            python = run_python(job, vectors, self._watcher(self.python_script))
            return self._report(r.run, python)

    def _report(self, r: Run, python: Run) -> Report:
        scripts = self.r_script, self.python_script
        try:
            rows = Judge(scripts, r, python, self.options).rows()
        except ValueError:
            if python.failure is None:
                raise
            rows = []  # A variable that was paired by hand has not been reached.
        return Report(*scripts, r, python, rows)

    def _watcher(self, script: Script) -> Watcher:
        def watch(text: str) -> None:
            if self.on_line and text.isdigit():
                self.on_line(script, int(text))

        return watch

    def _taken(self, r: Run) -> dict[str, list[Taken]]:
        taken: dict[str, list[Taken]] = {}
        random_seed = None
        for statement in r.statements:
            random_seed = statement.random_seed or random_seed
            for value in statement.values:
                if value.is_variable and lists(self.options.take, value):
                    in_python = value.value
                    if lists(self.options.positions, value):
                        in_python = shifted(in_python, by=-1)
                    state = random_seed.elements if random_seed and rng_at(random_seed) else None
                    key = self.options.python_key(value.name)
                    taken.setdefault(key, []).append(Taken(from_r(in_python), state))
        return taken
