"""One line of the ledger: an output or a variable, and its outcome."""

import enum
from dataclasses import dataclass, field

from pyport.parity.compare.differences import Difference
from pyport.parity.scripts.account.values import Match
from pyport.parity.scripts.observe.events import Place, Print, Statement, Variable


class Status(enum.StrEnum):
    DIFFERS = "differs"
    FOLLOWS = "differs only because an earlier value does"
    NOT_PORTED = "not ported"
    EXTRA = "only in Python"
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


class Subject(enum.StrEnum):
    VARIABLE = "variable"
    PRINT = "print"
    FILE = "file"
    STREAM = "stream"


@dataclass(eq=False)
class Row:
    """For a file or the random stream, `r` and `python` are the statements."""

    name: str
    subject: Subject
    status: Status
    r: Variable | Print | Statement | None = None
    python: Variable | Print | Statement | None = None
    # Whether it must be proven. A step must only not differ.
    is_result: bool = True
    is_ignored: bool = False
    # A like name in some procedure may be chance, so its difference only explains others.
    is_tentative: bool = False
    rests_on_taken: bool = False
    # How often a loop has printed it with this outcome.
    count: int = 1
    match: Match = field(default_factory=Match)
    # What one side prints, where the other prints nothing.
    unanswered: str = ""
    # The row that this one follows from.
    because: "Row | None" = None
    notes: list[str] = field(default_factory=list)
    # Where the difference starts, if that is inside a loop or a function.
    r_origin: Place | None = None
    python_origin: Place | None = None

    def settle(self, match: Match) -> None:
        self.match = match
        self.status = Status.CLOSE if match.largest or match.as_printed else Status.IDENTICAL
        if not match.agrees:
            self.status = Status.DIFFERS

    @property
    def differences(self) -> list[Difference]:
        return self.match.differences

    @property
    def statement(self) -> Statement | None:
        """R's statement."""
        return self.r.statement if isinstance(self.r, (Variable, Print)) else self.r

    @property
    def r_place(self) -> Place | None:
        return None if self.r is None else self.r.place

    @property
    def python_place(self) -> Place | None:
        return None if self.python is None else self.python.place

    @property
    def sources(self) -> frozenset[str]:
        if self.r is None:
            return frozenset()
        return self.r.reads if isinstance(self.r, Statement) else self.r.sources

    @property
    def fails(self) -> bool:
        if self.is_ignored or self.is_tentative:
            return False
        return self.status.is_difference or (self.is_result and not self.status.is_proof)

    @property
    def title(self) -> str:
        return self.name if self.count == 1 else f"{self.name} ({self.count} times)"

    @property
    def verdict(self) -> str:
        text = self.status.value
        if self.because is not None and self.because.r is not None:
            line = self.because.r.place.line
            text = f"differs only because {self.because.name} (line {line}) does"
        elif self.status is Status.CLOSE and self.match.as_printed:
            text = "equal in the printed digits"
        elif self.status is Status.CLOSE:
            text += f", largest difference {self.match.largest:.1e}"
        if self.match.as_positions and self.status.is_proof:
            text += ", as 0-based positions"
        return f"{text}; ignored" if self.is_ignored else text
