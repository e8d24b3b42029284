"""Compares every layer of a port with R, live or recorded."""

import contextlib
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path

import hypothesis

from pyport.catalog import DECLARED
from pyport.catalog.demonstrations import find_problems
from pyport.catalog.entries import Example, Port
from pyport.catalog.judging import Judge
from pyport.parity import ConversionError, RecordingError, RSession, RWorkerError
from pyport.parity.case import Case
from pyport.parity.compare.elements import Rules
from pyport.parity.messages import failure_message
from pyport.parity.recording.file import Recording
from pyport.parity.values.python_code import encode

RECORDINGS = Path(__file__).with_name("recordings")
LEAST_SHARE_OF_VALUES = 0.9
MOST_SHARE_SET_ASIDE = 0.25
# Each fault may cost a whole timeout, so a port that keeps faulting is given up.
_MOST_FAULTS = 3


@dataclass
class CheckRow:
    """How one layer of one port fared."""

    port: str
    layer: str
    is_live: bool
    r_version: str | None = None
    cases: int = 0
    both_raised: int = 0
    largest: float = 0
    tolerance: float = 0
    declared: int = 0
    confirmed: int = 0
    # The arithmetic in which the two machines differ, and the cases that hinged on it.
    unlike: list[str] = field(default_factory=list)
    set_aside: int = 0
    failures: list[str] = field(default_factory=list)

    def check_coverage(self) -> None:
        if self.cases - self.both_raised < LEAST_SHARE_OF_VALUES * self.cases:
            self.failures.append(f"{self.both_raised} of {self.cases} cases compared only errors.")
        if self.set_aside > MOST_SHARE_SET_ASIDE * self.cases:
            self.failures.append(f"{self.set_aside} of {self.cases} cases had to be set aside.")


def _settings(count: int, *phases: hypothesis.Phase) -> hypothesis.settings:
    return hypothesis.settings(
        max_examples=count,
        phases=[hypothesis.Phase.generate, *phases],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
    )


def generate(port: Port, count: int, seed: int) -> list[Example]:
    examples: list[Example] = []

    @hypothesis.seed(seed)
    @_settings(count)
    @hypothesis.given(port.generated)
    def collect(example: Example) -> None:
        examples.append(example)

    collect()
    return examples


@dataclass
class Checker:
    """`reference` is a user's own copy of the published R."""

    session: RSession
    cases: int = 100
    seed: int = 0
    record: bool = False
    reference: Path | None = None

    def check(self, port: Port) -> list[CheckRow]:
        session = self.session
        session.reset()
        if session.live and not can_judge(session, port):
            return Checker(RSession(live=False)).check(port)
        rows = [CheckRow(port.name, layer, session.live) for layer in port.layers]
        name = re.sub(r"\W+", "-", port.name)
        recording = Recording(RECORDINGS / f"{name}.jsonl", "pyport check --record")
        if self.record or not session.live:
            session.recording = recording
        try:
            judge = Judge.of(port, session, self.reference)
            self._compare(judge, rows, recording)
            self._begin(recording, {})
            _confirm_differences(judge, rows)
        except (RecordingError, RWorkerError) as error:
            for row in rows:
                row.failures.append(str(error))
        finally:
            session.recording = None
        for row in rows:
            row.r_version = session.version if session.live else recording.r_version
            row.check_coverage()
        if self.record and not any(row.failures for row in rows):
            recording.save()
        return rows

    def _begin(self, recording: Recording, example: Example) -> None:
        """Real data is known without being written out, so its example stays empty."""
        if self.record:
            recording.begin_example().update({name: encode(x) for name, x in example.items()})

    def _compare(self, judge: Judge, rows: list[CheckRow], recording: Recording) -> None:
        real = judge.port.real()
        if self.session.live:
            generated = generate(judge.port, self.cases, self.seed)
        else:
            generated = [example for example in recording.examples() if example]
        faults = 0
        for number, example in enumerate(real + generated):
            is_generated = number >= len(real)
            self._begin(recording, example if is_generated else {})
            case = judge.case(example)
            try:
                for row in rows:
                    if not _tally(judge, row, example, case) and not row.failures:
                        row.failures.append(self._explain(judge, row, example, is_generated))
            except (RWorkerError, ConversionError) as error:
                for row in rows:
                    row.failures.append(f"Case {number + 1}: {error}")
                faults += 1
                if faults == _MOST_FAULTS:
                    return

    def _explain(self, judge: Judge, row: CheckRow, example: Example, is_generated: bool) -> str:
        if self.session.live and is_generated:
            example = self._shrunk(judge, row, example)
        python = judge.port.layers[row.layer]
        case = judge.case(example)
        tolerance = judge.tolerance(example, case)
        verdict = judge.verdict(python, case, tolerance)
        with warnings.catch_warnings(action="ignore"):
            return failure_message(case, python, verdict.differences, Rules(*tolerance))

    def _shrunk(self, judge: Judge, row: CheckRow, failing: Example) -> Example:
        failures = [failing]

        @hypothesis.seed(self.seed)
        @_settings(self.cases, hypothesis.Phase.shrink)
        @hypothesis.given(judge.port.generated)
        def agrees(example: Example) -> None:
            scratch = CheckRow(row.port, row.layer, row.is_live)
            if not _tally(judge, scratch, example, judge.case(example)):
                failures.append(example)
                raise AssertionError

        with contextlib.suppress(AssertionError, RWorkerError, hypothesis.errors.Flaky):
            agrees()
        return failures[-1]


def can_judge(session: RSession, port: Port) -> bool:
    """Say whether this R has the port's package, and the version that it needs."""
    package = port.name.rpartition("::")[0]
    if package and not session.eval(f"nzchar(system.file(package = '{package}'))"):
        return False
    return not port.requires or bool(session.eval(port.requires))


def _tally(judge: Judge, row: CheckRow, example: Example, case: Case) -> bool:
    """Count one case in `row`, and return whether it passed."""
    python = judge.port.layers[row.layer]
    tolerance = judge.tolerance(example, case)
    verdict = judge.verdict(python, case, tolerance)
    differs = bool(verdict.differences)
    row.cases += 1
    row.unlike = judge.unlike
    if differs and judge.unlike and judge.hinges_on_last_bits(python, case, tolerance):
        row.set_aside += 1
        return True
    row.both_raised += verdict.both_raised
    row.largest = max(row.largest, verdict.largest)
    row.tolerance = max(row.tolerance, tolerance.rtol)
    return not differs


def _confirm_differences(judge: Judge, rows: list[CheckRow]) -> None:
    for declared in DECLARED:
        for shown in declared.demonstrations:
            if shown.port != judge.port.name:
                continue
            problems = find_problems(judge, shown)
            for row in rows:
                row.declared += 1
                if problems[row.layer]:
                    problem = problems[row.layer]
                    row.failures.append(f"A declared difference no longer holds: {problem}.")
                else:
                    row.confirmed += 1
