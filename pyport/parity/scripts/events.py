"""What a run of a script leaves behind, in either language."""

import enum
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from pyport.parity.trace.events import Limits, Trace
from pyport.parity.values.rvalue import RValue

# Longer vectors are kept in files, once however many values hold them.
STORED_FROM = 10_000
MOST_PRINTED = 20_000
# A script runs only once, so its first assignments are traced in case they are needed.
STATEMENT_TRACE = Limits(events=20_000, bytes=32_000_000, elements=100_000)
SCRIPT_TRACE = Limits(events=60_000, bytes=128_000_000)


class Use(enum.StrEnum):
    ASSIGNED = "assigned"
    # A variable that `data`, `load` or `source` brought, which is no result of the script's.
    LOADED = "loaded"
    PRINTED = "printed"
    LOOK = "look"
    PLOT = "plot"


@dataclass(eq=False)
class Statement:
    """A top-level statement, and what it did."""

    number: int
    first_line: int
    last_line: int
    # The variables that it reads, directly or through the script's functions.
    reads: frozenset[str]
    # Every name and string in it, among which are the columns that it uses.
    words: frozenset[str] = frozenset()
    values: list["Value"] = field(default_factory=list)
    # Where the random stream stands after it, if it has moved: R's `.Random.seed`.
    random_seed: RValue | None = None
    sets_seed: bool = False


@dataclass(eq=False)
class Value:
    """A variable just after a statement set it, or something that a statement printed."""

    statement: Statement
    use: Use
    # The variable, or the code of what was printed.
    name: str
    line: int
    value: RValue
    # The variables that it was computed from.
    sources: frozenset[str]
    # For a printed value: the variable that it simply shows, and its value before rounding.
    shows: str = ""
    unrounded: RValue | None = None
    # The text that is printed just before it.
    label: str = ""

    @property
    def is_wording(self) -> bool:
        """Whether it is fixed text, which R prints only under some condition."""
        return self.use is Use.PRINTED and self.name.startswith(("'", '"'))

    @property
    def is_variable(self) -> bool:
        return self.use in (Use.ASSIGNED, Use.LOADED)


class Failure(NamedTuple):
    line: int
    message: str


@dataclass
class Run:
    statements: list[Statement]
    failure: Failure | None = None
    # The names that serve as subscripts or count a loop's passes.
    indices: frozenset[str] = frozenset()
    trace_of: Callable[[Statement], Trace | None] = lambda statement: None
    output: str = ""
    figures: list[bytes] = field(default_factory=list)

    @property
    def values(self) -> list[Value]:
        return [value for statement in self.statements for value in statement.values]
