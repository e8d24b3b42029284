"""What a trace is made of, in either language."""

import enum
from dataclasses import dataclass, field
from typing import NamedTuple

from pyport.parity.values.rvalue import MAX_ELEMENTS, RValue


class Limits(NamedTuple):
    """A trace stops at the first of these that it reaches."""

    events: int
    bytes: int
    # A longer value is left out of the trace.
    elements: int = MAX_ELEMENTS


class EventRole(enum.StrEnum):
    # The variable after an assignment.
    WHOLE = "whole"
    # What a statement in a loop stored in a part of the variable. Copying all of it on every pass
    # would take quadratic time.
    PIECE = "piece"
    # The variable after the loop that stored pieces in it.
    FILLED = "filled"
    # What a function returned. The name is the function's, with parentheses.
    RESULT = "result"
    # In R, an operand within a statement. The name is its code.
    OPERAND = "operand"
    # In Python, an argument that a function received. The line is the caller's.
    PARAMETER = "parameter"


class Site(NamedTuple):
    """A statement that sets a variable."""

    name: str
    role: EventRole
    function: str
    file: str
    line: int
    code: str
    reads: frozenset[str]


class Assignment(NamedTuple):
    """A variable just after a statement set it."""

    site: Site
    value: RValue
    # The pass of each enclosing loop, outermost first, counted from 1.
    passes: tuple[int, ...]
    # Its place in the trace.
    order: int
    operands: tuple["Assignment", ...] = ()

    @property
    def name(self) -> str:
        return self.site.name

    @property
    def file(self) -> str:
        return self.site.file

    @property
    def line(self) -> int:
        return self.site.line

    @property
    def code(self) -> str:
        return self.site.code

    def __str__(self) -> str:
        where = f"{self.file} line {self.line}"
        if self.passes:
            where += f", pass {', '.join(map(str, self.passes))}"
        return f"{where}: {self.code.splitlines()[0]}"


@dataclass
class Trace:
    assignments: list[Assignment] = field(default_factory=list)
    # The names that serve as subscripts or count a loop's passes, and so may be positions.
    indices: set[str] = field(default_factory=set)
    # The names that are multiplied, divided or summarised, as a position hardly ever is.
    quantities: set[str] = field(default_factory=set)
    is_complete: bool = True
