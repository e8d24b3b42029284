"""The outcome of comparing two scripts: one row for each value."""

import collections
import enum
from dataclasses import dataclass, field
from typing import Any

from pyport.parity.compare.differences import Difference
from pyport.parity.scripts.events import Failure, Run, Use, Value
from pyport.parity.scripts.sources import PythonScript, RScript, Script


class Status(enum.StrEnum):
    DIFFERS = "differs"
    FOLLOWS = "differs only because an earlier value does"
    NOT_PORTED = "not ported"
    INCOMPARABLE = "cannot be compared"
    TAKEN = "taken from R"
    CLOSE = "equal within tolerance"
    IDENTICAL = "identical"

    @property
    def is_proof(self) -> bool:
        return self in (Status.CLOSE, Status.IDENTICAL)

    @property
    def is_difference(self) -> bool:
        return self in (Status.DIFFERS, Status.FOLLOWS)


@dataclass(eq=False)
class Row:
    """`r` and `python` are None for a row of the random stream."""

    name: str
    status: Status
    r_line: int
    python_line: int | None = None
    r: Value | None = None
    python: Value | None = None
    is_result: bool = False
    is_ignored: bool = False
    as_positions: bool = False
    # The largest relative difference, of a value that is equal within tolerance.
    largest: float = 0
    differences: list[Difference] = field(default_factory=list)
    # The row that this one follows from.
    because: "Row | None" = None
    notes: list[str] = field(default_factory=list)
    # Where the difference starts, if that is inside a loop or a function: a line of each script.
    origin: tuple[int | None, int | None] = (None, None)

    @property
    def fails(self) -> bool:
        if self.is_ignored:
            return False
        return self.status.is_difference or (self.is_result and not self.status.is_proof)

    @property
    def verdict(self) -> str:
        text = self.status.value
        if self.because is not None:
            text = f"differs only because {self.because.name} (line {self.because.r_line}) does"
        elif self.status is Status.CLOSE:
            text += f", largest difference {self.largest:.1e}"
        if self.as_positions:
            text += ", as 0-based positions"
        return f"{text}; ignored" if self.is_ignored else text

    def explanation(self) -> list[str]:
        causes = dict.fromkeys(each.cause for each in self.differences[:3] if each.cause)
        lines = [str(difference) for difference in self.differences[:3]]
        return [*lines, *(f"Likely cause: {cause}." for cause in causes), *self.notes]


@dataclass
class Report:
    """What a comparison of two scripts found.

    Attributes
    ----------
    rows : list of Row
        One for each value, in the R script's order. Each has a `.name`, a `.status`, an `.r_line`
        and a `.python_line`.
    """

    r_script: RScript
    python_script: PythonScript
    r: Run
    python: Run
    rows: list[Row]

    def failure(self) -> str | None:
        """Say where and why a script has failed, if one has."""
        sides: list[tuple[Script, Failure | None]] = [
            (self.r_script, self.r.failure),
            (self.python_script, self.python.failure),
        ]
        for script, failure in sides:
            if failure is not None:
                place = script.place(failure.line)
                return f"{script.path.name} failed at line {place}: {failure.message}"
        return None

    @property
    def exit_status(self) -> int:
        if self.failure():
            return 2
        has_proof = any(row.status.is_proof for row in self.rows)
        return 0 if has_proof and not any(row.fails for row in self.rows) else 1

    def first_causes(self) -> list[Row]:
        return [row for row in self.rows if row.fails and row.status is Status.DIFFERS]

    def unproven(self) -> list[Row]:
        return [row for row in self.rows if row.fails and not row.status.is_difference]

    def counts(self) -> dict[str, int]:
        counts = collections.Counter(row.status for row in self.rows)
        uses = collections.Counter(value.use for value in self.r.values)
        by_status = {status.value: counts[status] for status in reversed(Status)}
        return by_status | {"plots": uses[Use.PLOT], "looks at the data": uses[Use.LOOK]}

    def conclusion(self) -> str:
        if self.exit_status == 0:
            excused = sum(row.is_ignored for row in self.rows)
            ending = f", apart from {excused} that you ignored" if excused else ""
            return f"Passed: nothing differs, and every result is proven{ending}.{self._extras()}"
        problems = []
        if self.first_causes():
            problems.append(_counted(len(self.first_causes()), "difference") + " to mend")
        if self.unproven():
            problems.append(_counted(len(self.unproven()), "result") + " not proven")
        if any(row.fails for row in self.rows) and not problems:
            problems.append("values differ because the random stream does")
        return self.failure() or f"Failed: {' and '.join(problems) or 'no value was compared'}."

    def _extras(self) -> str:
        """Name the statements that print where R does not, since nothing has checked them."""
        paired = {row.python.statement for row in self.rows if row.python is not None}
        lines = [
            self.python_script.place(statement.first_line)
            for statement in self.python.statements
            if statement not in paired
            and any(x.use is Use.PRINTED and not x.is_wording for x in statement.values)
        ]
        if not lines:
            return ""
        noun = "line" if len(lines) == 1 else "lines"
        return f"\nR prints nothing to check against Python's {noun} {', '.join(lines)}."

    def python_place(self, row: Row) -> str:
        return "" if row.python_line is None else self.python_script.place(row.python_line)

    def describe(self, row: Row) -> list[str]:
        """Set out a row that fails, with the statement on each side."""
        lines = [f"{row.name}: {row.verdict}", _quoted("R     ", self.r_script, row.r_line)]
        if row.python_line is not None:
            lines.append(_quoted("Python", self.python_script, row.python_line))
        details = "\n".join(row.explanation()).splitlines()
        return lines + [f"  {line}" for line in details]

    def as_json(self) -> dict[str, Any]:
        def written(row: Row) -> dict[str, Any]:
            return {
                "name": row.name,
                "status": row.status.value,
                "r_line": row.r_line,
                "python_line": row.python_line,
                "python_place": self.python_place(row) or None,
                "is_result": row.is_result,
                "is_ignored": row.is_ignored,
                "as_positions": row.as_positions,
                "fails": row.fails,
                "largest_difference": row.largest,
                "because": row.because and row.because.name,
                "origin": dict(zip(("r_line", "python_line"), row.origin, strict=True)),
                "explanation": row.explanation(),
            }

        return {
            "r_file": self.r_script.path.name,
            "python_file": self.python_script.path.name,
            "exit_status": self.exit_status,
            "conclusion": self.conclusion(),
            "counts": self.counts(),
            "rows": list(map(written, self.rows)),
        }


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _quoted(side: str, script: Script, line: int) -> str:
    return (
        f"  {side}  {script.path.name} line {script.place(line)}: {script.lines[line - 1].strip()}"
    )
