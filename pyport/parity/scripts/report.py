"""The verdict on two scripts, and how its rows are set out."""

import collections
import functools
import shlex
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from pyport.parity.compare.differences import Kind
from pyport.parity.compare.paths import render
from pyport.parity.scripts.account.rows import Row, Status, Subject
from pyport.parity.scripts.explain.machine import machine_hint
from pyport.parity.scripts.observe.events import Place, Print, Run
from pyport.parity.scripts.sources import Script, read_text

_NAMED = 8


@dataclass(eq=False)
class Side:
    """One script, the folder in which it ran, and its run."""

    script: Script
    folder: Path
    run: Run

    def __post_init__(self) -> None:
        self.source = functools.cache(self._source)

    def _source(self, file: str) -> Script:
        is_main = file == self.script.path.name and not (self.folder / file).exists()
        if is_main or (self.folder / file).resolve() == self.script.path.resolve():
            return self.script
        return read_text(self.folder / file)

    def label(self, place: Place) -> str:
        """Name a line as the options do: with its file, unless that is the script itself."""
        source = self.source(place.file)
        line = source.place(place.line)
        return line if source is self.script else f"{place.file}:{line}"

    def where(self, place: Place) -> str:
        return f"{place.file} line {self.source(place.file).place(place.line)}"

    def code(self, place: Place) -> str:
        return "".join(self.source(place.file).lines[place.line - 1 : place.line]).strip()

    def place_of(self, file_name: str, line: int) -> Place:
        """A trace knows a file only by its name."""
        files = (statement.place.file for statement in self.run.statements)
        return Place(
            next((x for x in files if PurePosixPath(x).name == file_name), file_name), line
        )

    def failure(self) -> str | None:
        if self.run.failure is None:
            return None
        place, message, callers, searched = self.run.failure
        line = self.source(place.file).place(place.line)
        lines = [f"{place.file} failed at line {line}: {message}"]
        if searched:
            folder = (self.folder / searched).resolve()
            lines.append(
                f"  It was looked for from {folder}. --cwd DIR starts the scripts elsewhere."
            )
        lines += [f"  called from {self.where(x)}: {self.code(x)}" for x in reversed(callers[-9:])]
        return "\n".join(lines)


@dataclass
class Report:
    """What a comparison of two scripts found. The rows are in the R script's order."""

    r: Side
    python: Side
    rows: list[Row]
    plots: int = 0
    # What else the reader should know, such as that R's run was reused.
    remarks: list[str] = field(default_factory=list)
    is_r_reused: bool = False
    # The rows that flow from a function such as `getwd`, each with its name.
    machine_dependent: dict[Row, str] = field(default_factory=dict)

    def failure(self) -> str | None:
        """Say where and why a script has failed, if one has."""
        return self.r.failure() or self.python.failure()

    def proofs(self) -> list[Row]:
        proven = (row for row in self.rows if row.status.is_proof)
        return [row for row in proven if not (row.rests_on_taken or row.is_ignored)]

    @property
    def exit_status(self) -> int:
        if self.failure():
            return 2
        return 0 if self.proofs() and not any(row.fails for row in self.rows) else 1

    def first_causes(self) -> list[Row]:
        return [row for row in self.rows if row.fails and row.status is Status.DIFFERS]

    def unproven(self) -> list[Row]:
        return [row for row in self.rows if row.fails and not row.status.is_difference]

    def conclusion(self) -> str:
        """Say what was proven, and what was not."""
        lines = [self.failure() or self._verdict()]
        if not self.failure():
            floor = [row.name for row in self.rows if row.match.needs_floor]
            lines += [f"Not proven: {'; '.join(self._gaps())}."] if self._gaps() else []
            lines += [f"Zero but for rounding: {_some(floor)}."] if floor else []
        if not self.r.run.has_output:
            lines.append(
                "This older recording holds R's values, but not its text or its files. So it "
                "cannot prove Python's files, or what else Python prints. Record again for that."
            )
        return "\n".join([*lines, *self.remarks])

    def _verdict(self) -> str:
        if self.exit_status == 0:
            files = sum(row.subject is Subject.FILE for row in self.proofs())
            values = sum(row.count for row in self.proofs()) - files
            counts = {"value": values, "file": files}
            agreeing = " and ".join(_counted(n, noun) for noun, n in counts.items() if n)
            return f"Passed: {agreeing} {'agrees' if values + files == 1 else 'agree'}."
        problems = []
        if self.first_causes():
            problems.append(_counted(len(self.first_causes()), "difference") + " to mend")
        if self.unproven():
            problems.append(_counted(len(self.unproven()), "output") + " not proven")
        return f"Failed: {' and '.join(problems) or 'nothing was proven'}."

    def _gaps(self) -> list[str]:
        """List what a pass leaves unproven."""
        gaps = []
        taken = sum(row.status is Status.TAKEN for row in self.rows)
        resting = sum(row.rests_on_taken and row.status.is_proof for row in self.rows)
        if taken:
            rest = f" and {resting} that {'rests' if resting == 1 else 'rest'} on it"
            gaps.append(f"{_counted(taken, 'value')} taken from R{rest if resting else ''}")
        ignored = [row.name for row in self.rows if row.is_ignored and not row.status.is_proof]
        ignored += [render(path) for row in self.rows for path in row.match.ignored]
        absent = [render(path) for row in self.rows for path in row.match.absent]
        extra = [row.name for row in self.rows if row.status is Status.EXTRA and not row.is_result]
        gaps += [f"{_some(ignored)}, ignored"] if ignored else []
        gaps += [f"{_some(absent)}, which Python's object cannot give"] if absent else []
        gaps += [f"{_some(extra)}, only in Python"] if extra else []
        return gaps + ([_counted(self.plots, "plot")] if self.plots else [])

    def labels(self, row: Row) -> tuple[str, str]:
        """Return a row's line on each side."""
        r = self.r.label(row.r.place) if row.r else ""
        return r, self.python.label(row.python.place) if row.python else ""

    def excuse(self, row: Row) -> list[str]:
        """Return the option that would excuse a row."""
        r_label, python_label = self.labels(row)
        is_of_line = row.subject in (Subject.PRINT, Subject.STREAM)
        if row.status is Status.EXTRA:
            return ["--ignore-python", python_label if is_of_line else row.name]
        is_short = isinstance(row.r, Print) and len(row.r.caught) == 1 and len(row.name) < 40
        return ["--ignore", r_label if is_of_line and not is_short else row.name]

    def machine_hints(self) -> list[str]:
        return [
            machine_hint(row, call, shlex.join(self.excuse(row)))
            for row, call in self.machine_dependent.items()
        ]

    def describe(self, row: Row) -> list[str]:
        """Set out a row that fails, with the statement on each side."""
        lines = [f"{row.title}: {row.verdict}"]
        for name, side, subject in (("R     ", self.r, row.r), ("Python", self.python, row.python)):
            if subject is not None:
                lines.append(f"  {name}  {side.where(subject.place)}: {side.code(subject.place)}")
        details = explanation(row)
        if not row.status.is_difference:
            details.append(f"To excuse it, pass {shlex.join(self.excuse(row))}.")
        return lines + [f"  {line}" for line in "\n".join(details).splitlines()]

    def as_json(self) -> dict[str, Any]:
        def place(side: Side, at: Place | None) -> dict[str, Any] | None:
            return at and {"file": at.file, "line": at.line, "code": side.code(at)}

        def written(row: Row) -> dict[str, Any]:
            return {
                "name": row.name,
                "subject": row.subject.value,
                "status": row.status.value,
                "r_line": row.r and row.r.place.line,
                "python_line": row.python and row.python.place.line,
                "python_place": self.labels(row)[1] or None,
                "r": place(self.r, row.r_place),
                "python": place(self.python, row.python_place),
                "is_result": row.is_result,
                "is_ignored": row.is_ignored,
                "as_positions": row.match.as_positions,
                "fails": row.fails,
                "largest_difference": row.match.largest,
                "because": row.because and row.because.name,
                "origin": {
                    "r_line": row.r_origin and row.r_origin.line,
                    "python_line": row.python_origin and row.python_origin.line,
                    "r": place(self.r, row.r_origin),
                    "python": place(self.python, row.python_origin),
                },
                "differences": _differences(row),
                "explanation": explanation(row),
                "depends_on": self.machine_dependent.get(row),
                "excuse": self.excuse(row) if row.fails or row in self.machine_dependent else None,
            }

        def failure() -> dict[str, Any] | None:
            for language, side in (("r", self.r), ("python", self.python)):
                if side.run.failure is not None:
                    return {
                        "side": language,
                        "place": place(side, side.run.failure.place),
                        "message": side.run.failure.message,
                        "callers": [place(side, each) for each in side.run.failure.callers],
                    }
            return None

        counts = collections.Counter(row.status for row in self.rows)
        return {
            "r_file": self.r.script.path.name,
            "python_file": self.python.script.path.name,
            "exit_status": self.exit_status,
            "conclusion": self.conclusion(),
            "r_reused": self.is_r_reused,
            "failure": failure(),
            "counts": {status.value: counts[status] for status in Status} | {"plots": self.plots},
            "rows": list(map(written, self.rows)),
        }


def _differences(row: Row) -> list[dict[str, str | None]]:
    if row.unanswered:
        r, python = (None, row.unanswered) if row.status is Status.EXTRA else (row.unanswered, None)
        return [{"path": row.name, "r": r, "python": python, "cause": None}]
    return [
        {"path": render(each.path), "r": each.r, "python": each.python, "cause": each.cause or None}
        for each in row.differences
    ]


def explanation(row: Row) -> list[str]:
    absent = [render(each.path) for each in row.differences if each.kind is Kind.MISSING]
    shown = [x for x in row.differences if x.kind is not Kind.MISSING or len(absent) == 1][:3]
    causes = dict.fromkeys(each.cause for each in shown if each.cause)
    lines = list(map(str, shown))
    lines += [f"Python lacks {', '.join(absent)}."] if len(absent) > 1 else []
    return [*lines, *(f"Likely cause: {cause}." for cause in causes), *row.notes]


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
