"""Runs two scripts and compares them."""

import enum
import re
import tempfile
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from pyport.base import RNG
from pyport.parity.bridge.rscript import Watcher, ending_cleanly
from pyport.parity.sandbox.copy import path_from
from pyport.parity.scripts.account.ledger import Ledger
from pyport.parity.scripts.account.stream import rng_at
from pyport.parity.scripts.cache import CachedRun
from pyport.parity.scripts.explain.causes import explain
from pyport.parity.scripts.explain.machine import machine_dependent
from pyport.parity.scripts.observe.events import Run
from pyport.parity.scripts.observe.python.job import Job, Taken
from pyport.parity.scripts.observe.python_side import run_python
from pyport.parity.scripts.observe.r_side import RRun, run_r
from pyport.parity.scripts.observe.stored import Vectors
from pyport.parity.scripts.options import Launch, Options, lists, names_of
from pyport.parity.scripts.report import Report, Side
from pyport.parity.scripts.sources import PythonScript, RScript, Script
from pyport.parity.values.from_r import from_r
from pyport.parity.values.rvalue import RType, RValue
from pyport.parity.values.to_r import shifted

# A row that is drawn again gets a suffix, as in 7.1.
_ROW_NUMBER = re.compile(r"[1-9]\d*(\.\d+)?")


class Caching(enum.Enum):
    OFF = enum.auto()
    REUSE = enum.auto()
    # R runs, and its run replaces the one that was kept.
    FRESH = enum.auto()


@dataclass
class ScriptComparison:
    """`on_line` hears which line of which script is running."""

    r_script: RScript
    python_script: PythonScript
    options: Options = field(default_factory=Options)
    launch: Launch = field(default_factory=Launch)
    on_line: Callable[[Script, int], None] | None = None
    keeps_figures: bool = False
    caching: Caching = Caching.OFF

    def run(self, through: Callable[[Callable[[], RRun]], RRun] | None = None) -> Report:
        """`through` gets the function that runs R, and may record its run or replay one instead."""
        if self.launch.seed is not None:
            RNG(self.launch.seed)  # It refuses what R would refuse.
        temporary = tempfile.TemporaryDirectory(prefix="pyport-", ignore_cleanup_errors=True)
        with ending_cleanly(), temporary as folder:
            scratch = Path(folder).resolve()
            vectors = Vectors()
            cached = None
            if self.caching is not Caching.OFF:
                is_fresh = self.caching is Caching.FRESH
                cached = CachedRun(self.r_script, self.launch, scratch, is_fresh)

            def live() -> RRun:
                watcher = self._watcher(self.r_script)
                return run_r(self.r_script, self.launch, scratch, vectors, watcher, cached)

            r = live() if through is None else through(live)
            if r.run.failure:
                return self._report(r.run, Run([]))
            self.options.check_names(r.run)
            job = Job(
                self.python_script,
                scratch / "python",
                self.launch.seed,
                self._taken(r.run),
                list(r.stored),
                self.keeps_figures,
                prints_what_is_saved=not r.run.has_output,
            )
            watcher = self._watcher(self.python_script)
            hidden = [*r.run.created, *self._as_python_names(r.run.created)]
            report = self._report(r.run, run_python(job, self.launch, hidden, vectors, watcher))
            report.machine_dependent = machine_dependent(r.run, report.rows)
            if cached:
                report.is_r_reused = cached.is_reused
                report.remarks += cached.remarks
            return report

    def _as_python_names(self, files: Collection[str]) -> dict[str, str]:
        """Say which of R's files each path from Python's folder leads to."""
        r_folder, python_folder = map(self.launch.folder_of, (self.r_script, self.python_script))
        return {path_from(python_folder, r_folder / name): name for name in files}

    def _report(self, r: Run, python: Run) -> Report:
        r_side = Side(self.r_script, self.launch.folder_of(self.r_script), r)
        python_side = Side(self.python_script, self.launch.folder_of(self.python_script), python)
        if r.failure:
            return Report(r_side, python_side, [])
        r_names = self._as_python_names(r.files)
        python.files = {r_names.get(name, name): data for name, data in python.files.items()}
        ledger = Ledger(r, python, self.options, python_side.label, self.launch.seed is not None)
        explain(ledger, r_side, python_side)
        return Report(r_side, python_side, ledger.rows, ledger.plots)

    def _watcher(self, script: Script) -> Watcher:
        def watch(text: str) -> None:
            if self.on_line and text.isdigit():
                self.on_line(script, int(text))

        return watch

    def _taken(self, r: Run) -> dict[str, list[Taken]]:
        taken: dict[str, list[Taken]] = {}
        random_seed = None
        for statement in r.statements if self.options.take else ():
            random_seed = statement.random_seed or random_seed
            for variable in statement.variables:
                if lists(self.options.take, names_of(variable)):
                    in_python = _without_row_numbers(variable.value)
                    if lists(self.options.positions, names_of(variable)):
                        in_python = shifted(in_python, by=-1)
                    state = random_seed.elements if random_seed and rng_at(random_seed) else None
                    key = self.options.python_key(variable.name)
                    taken.setdefault(key, []).append(Taken(from_r(in_python), state))
        return taken


def _without_row_numbers(value: RValue) -> RValue:
    """R names predictions by their rows, but pairs them by position. pandas would pair by name."""
    if value.type is RType.LIST:
        return value._replace(data=list(map(_without_row_numbers, value.data)))
    if all(_ROW_NUMBER.fullmatch(name or "") for name in value.attribute("names")):
        return value.without_attributes("names")
    return value
