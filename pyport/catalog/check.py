"""Compares every layer of a port with R, live or recorded."""

import contextlib
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import hypothesis

from pyport.catalog import DECLARED
from pyport.catalog.entries import Demonstration, Example, Gives, Port, Raises
from pyport.parity import ConversionError, RecordingError, RSession, RSource, RWorkerError
from pyport.parity.assertion import failure_message
from pyport.parity.case import Case, Outcome
from pyport.parity.codec import encode
from pyport.parity.compare import Comparison
from pyport.parity.recording import Recording
from pyport.resources import R_REFERENCE

RECORDINGS = Path(__file__).with_name("recordings")
ORACLES = Path(__file__).with_name("oracles.R")
LEAST_SHARE_OF_VALUES = 0.9
# Each fault may cost a whole timeout, so a port that keeps faulting is given up.
_MOST_FAULTS = 3


@dataclass
class Row:
    port: str
    layer: str
    cases: int = 0
    both_raised: int = 0
    largest: float = 0
    tolerance: float = 0
    declared: int = 0
    confirmed: int = 0
    r_version: str | None = None
    is_live: bool = True
    failures: list[str] = field(default_factory=list)


def r_side(session: RSession, reference: Path | None = None) -> RSource:
    """r_reference/, with a user's own functions in place of those of the same name."""
    return session.source(R_REFERENCE, *filter(None, [reference]), ORACLES)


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
    source: RSource
    cases: int = 100
    seed: int = 0
    record: bool = False

    def case(self, port: Port, example: Example, code: str = "") -> Case:
        args = port.prepare(self.source, example["args"]) if port.prepare else example["args"]
        code = code or port.r
        is_name = re.fullmatch(r"[\w.]+", code)
        function = self.source[code] if is_name else self.source.function(code)
        return replace(Case(function, **example), args=args)

    def judge(
        self, port: Port, python: Callable[..., Any], example: Example, case: Case
    ) -> Outcome:
        tolerance = port.tolerance(*example["args"], **example["kwargs"]) if port.tolerance else ()
        with warnings.catch_warnings(action="ignore"):
            return case.judge(python, Comparison(*tolerance), port.positions)

    def check(self, port: Port) -> list[Row]:
        rows = {
            layer: Row(port.name, layer, is_live=self.source.session.live) for layer in port.layers
        }
        session = self.source.session
        name = re.sub(r"\W+", "-", port.name)
        recording = Recording(RECORDINGS / f"{name}.jsonl", "pyport check --record")
        session.recording = recording if self.record or not session.live else None
        try:
            self._compare(port, rows, recording)
            for demonstration in (x for each in DECLARED for x in each.demonstrations):
                if demonstration.port == port.name:
                    with self._noted(recording, {}):
                        self._confirm(port, demonstration, rows)
        except (RecordingError, RWorkerError) as error:
            for row in rows.values():
                row.failures.append(str(error))
        finally:
            session.recording = None
        for row in rows.values():
            row.r_version = session.version if session.live else recording.r_version
            if row.cases - row.both_raised < LEAST_SHARE_OF_VALUES * row.cases:
                row.failures.append(f"{row.both_raised} of {row.cases} cases compared only errors.")
        if self.record and not any(row.failures for row in rows.values()):
            recording.save()
        return list(rows.values())

    @contextlib.contextmanager
    def _noted(self, recording: Recording, example: Example) -> Iterator[None]:
        """Real data is known without being written out, so its example stays empty."""
        if self.record:
            recording.begin_example().update({name: encode(x) for name, x in example.items()})
        yield

    def _compare(self, port: Port, rows: dict[str, Row], recording: Recording) -> None:
        is_live, real, faults = self.source.session.live, port.real(), 0
        generated = (
            generate(port, self.cases, self.seed)
            if is_live
            else list(filter(None, recording.examples()))
        )
        for number, example in enumerate(real + generated):
            is_generated = number >= len(real)
            case = self.case(port, example)
            try:
                with self._noted(recording, example if is_generated else {}):
                    outcomes = {
                        layer: self.judge(port, x, example, case)
                        for layer, x in port.layers.items()
                    }
            except (RWorkerError, ConversionError) as error:
                for row in rows.values():
                    row.failures.append(f"Case {number + 1}: {error}")
                if (faults := faults + 1) == _MOST_FAULTS:
                    return
                continue
            for layer, outcome in outcomes.items():
                row = rows[layer]
                row.cases += 1
                row.both_raised += outcome.both_raised
                row.largest = max(row.largest, outcome.comparison.largest)
                row.tolerance = max(row.tolerance, outcome.comparison.rtol)
                if outcome.comparison.differences and not row.failures:
                    smallest = (
                        self._shrunk(port, layer, example) if is_live and is_generated else example
                    )
                    row.failures.append(self._message(port, layer, smallest))

    def _shrunk(self, port: Port, layer: str, failing: Example) -> Example:
        failures = [failing]

        @hypothesis.seed(self.seed)
        @_settings(self.cases, hypothesis.Phase.shrink)
        @hypothesis.given(port.generated)
        def agrees(example: Example) -> None:
            if self.judge(
                port, port.layers[layer], example, self.case(port, example)
            ).comparison.differences:
                failures.append(example)
                raise AssertionError

        with contextlib.suppress(AssertionError, RWorkerError, hypothesis.errors.Flaky):
            agrees()
        return failures[-1]

    def _message(self, port: Port, layer: str, example: Example) -> str:
        case, python = self.case(port, example), port.layers[layer]
        outcome = self.judge(port, python, example, case)
        return failure_message(case, python, outcome, outcome.comparison.differences)

    def _confirm(self, port: Port, shown: Demonstration, rows: dict[str, Row]) -> None:
        example = shown.make()
        published = self.case(port, example, shown.r_code)
        in_r = self._r_problem(port, shown, example, published)
        for layer, expected in shown.layers.items():
            python = port.layers[layer]
            if isinstance(expected, Raises):
                error = self.judge(
                    replace(port, tolerance=None), python, example, published
                ).python_error
                is_met = isinstance(error, ValueError) and bool(
                    re.search(expected.pattern, str(error))
                )
            else:
                # R may have stopped before drawing, so only values are compared.
                right = self.judge(port, python, example, self.case(port, example, expected.code))
                wrong = self.judge(port, python, example, published)
                is_met = not (right.both_raised or _in_value(right)) and _in_value(wrong)
            rows[layer].declared += 1
            rows[layer].confirmed += is_met and not in_r
            if in_r or not is_met:
                problem = in_r or f"Python does not differ from R by {expected}"
                rows[layer].failures.append(f"A declared difference no longer holds: {problem}.")

    def _r_problem(
        self, port: Port, shown: Demonstration, example: Example, published: Case
    ) -> str:
        answer = published.answer
        if isinstance(shown.r, Raises):
            is_met = answer.outcome == "error" and shown.r.pattern in answer.value.data[0]
        elif is_met := answer.outcome == "value":
            comparison = Comparison()
            if shown.r != Gives():
                expected = replace(published, r_function=self.source.function(shown.r.code))
                comparison.add(expected.answer.value, answer.value, "result")
            is_met = not comparison.differences
        return "" if is_met else f"R no longer {shown.r}"


def _in_value(outcome: Outcome) -> bool:
    return any(difference.path != "stream" for difference in outcome.comparison.differences)
