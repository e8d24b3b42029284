"""Compares an example's script with its R, which is replayed unless it is being recorded."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pyport import datasets
from pyport.examples.manifest import Example
from pyport.parity.bridge.requests import Origin, text_digest
from pyport.parity.errors import RecordingError, RError
from pyport.parity.recording.file import Recording
from pyport.parity.scripts.account.rows import Row
from pyport.parity.scripts.observe.events import Run
from pyport.parity.scripts.observe.r_side import RRun
from pyport.parity.scripts.recorded import record_run, replay_run
from pyport.parity.scripts.report import Report
from pyport.parity.scripts.runner import ScriptComparison
from pyport.parity.scripts.sources import read_python, read_r
from pyport.parity.values.from_r import from_r
from pyport.parity.values.rvalue import NULL
from pyport.resources import R_REFERENCE

_RECORDINGS = Path(__file__).with_name("recordings")
# Each script, in either language, keeps its results under this name.
_VALUES = "values"
_SHARED_R = ("knn_article.R", "resampling.R", "examples/article_data.R")


@dataclass
class ExampleResult:
    example: Example
    report: Report

    @property
    def _docstring(self) -> str:
        return ast.get_docstring(ast.parse(self.report.python.script.text)) or ""

    @property
    def title(self) -> str:
        return self._docstring.partition("\n\n")[0]

    @property
    def description(self) -> str:
        return self._docstring.partition("\n\n")[2]

    @property
    def output(self) -> str:
        return self.report.python.run.output.strip()

    @property
    def figures(self) -> list[bytes]:
        return self.report.python.run.figures

    @property
    def row(self) -> Row | None:
        """The comparison of the two sides' results, unless R's were never recorded."""
        return next((row for row in self.report.rows if row.name == _VALUES), None)

    @property
    def differs(self) -> bool:
        if self.example.is_lab:
            return self.report.exit_status != 0
        return self.row is not None and not self.row.status.is_proof

    @property
    def in_r(self) -> dict[str, Any]:
        return _results(self.report.r.run)

    @property
    def in_python(self) -> dict[str, Any]:
        return _results(self.report.python.run)


def _results(run: Run) -> dict[str, Any]:
    versions = [value.value for value in run.variables if value.name == _VALUES]
    return dict(from_r(versions[-1])) if versions else {}


def run_example(example: Example, crime: Path | None = None, record: bool = False) -> ExampleResult:
    crime = crime if example.name == "44" else None
    arguments = (str(crime.absolute()),) if crime else ()
    r_script = replace(read_r(example.driver), arguments=arguments)
    python_script = read_python(example.script)
    # The last lines of a script only show the results and the figures.
    code = python_script.code.partition('if __name__ == "__main__":')[0]
    python_script = replace(python_script, code=code, arguments=arguments)
    comparison = ScriptComparison(r_script, python_script, keeps_figures=True)
    report = comparison.run(lambda live: _r_run(example, crime, live if record else None))
    if report.failure():
        raise RError(str(report.failure()))
    return ExampleResult(example, report)


def _r_run(example: Example, crime: Path | None, live: Callable[[], RRun] | None) -> RRun:
    path = _RECORDINGS / f"{example.stem}{'_crime' if crime else ''}.jsonl"
    recording = Recording(path, f"pyport examples {example.name} --record")
    # The files that R reads lie elsewhere once pyport is installed, so only their content counts.
    files = [example.driver, *(R_REFERENCE / name for name in _SHARED_R)]
    texts = [file.read_text("utf-8") for file in files]
    if crime:
        texts.append(str(datasets.crime(crime).to_numpy().tolist()))
    origin = Origin((example.driver,), digest=text_digest("\0".join(texts)))
    if live is None:
        try:
            return replay_run(recording, origin, None)
        except RecordingError:
            if crime:  # The file is not the book's.
                return RRun(Run([]), NULL)
            raise
    run = live()
    if run.provenance is not None and run.run.failure is None:
        without_files = run._replace(provenance=run.provenance._replace(files=[]))
        record_run(recording, origin, None, without_files)
        recording.save()
    return run
