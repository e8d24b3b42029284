"""What a run of a script leaves behind, in either language."""

import enum
import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from pyport.parity.trace.events import Limits, Trace
from pyport.parity.values.rvalue import RValue

# Longer vectors are kept in files, once however many values hold them.
STORED_FROM = 10_000
MOST_OUTPUT_BYTES = 10_000_000
TOO_MUCH_OUTPUT = "It prints more than 10 MB, which is past the limit. Write that to a file."
# Past this many, the values that go into files are not caught, and their text alone counts.
MOST_UNSEEN_PRINTS = 20_000
# A script runs only once, so its first assignments are traced in case they are needed.
STATEMENT_TRACE = Limits(events=20_000, bytes=32_000_000, elements=100_000)
SCRIPT_TRACE = Limits(events=60_000, bytes=128_000_000)


class Place(NamedTuple):
    """`file` is relative to the folder in which the script runs."""

    file: str
    line: int


class Role(enum.StrEnum):
    COMPUTED = "computed"
    LITERAL = "literal"
    # What `data` or `load` brought.
    LOADED = "loaded"
    # A data set that a package offers without being asked.
    BUNDLED = "bundled"
    # What a plot returned, such as the counts of a histogram.
    DRAWN = "drawn"
    # An object that went into an .rds or .RData file.
    STORED = "stored"


class Extent(enum.StrEnum):
    """How much of a variable some printed code shows."""

    WHOLE = "whole"
    # Such as `fit$coefficients` or `head(d, 3)`.
    PART = "part"
    # Such as `head(d)` or `d.info()`.
    LOOK = "look"
    # Such as `summary(d)`: a look at a data frame, but a result for anything else.
    OVERVIEW = "overview"


class Style(enum.StrEnum):
    """Who chose the words of some output."""

    # The script, as with `cat`.
    TEXT = "text"
    # R's `print`, for text that the script built.
    QUOTED = "quoted"
    # A print method, for the one value that was caught.
    DISPLAY = "display"
    # A function of some package, which printed by itself.
    FOREIGN = "foreign"


@dataclass(eq=False)
class Statement:
    """A statement of a file, of `main` or of a procedure that they call, and what it did."""

    number: int
    place: Place
    # The variables that it reads, directly or through the script's functions.
    reads: frozenset[str]
    # Every name and string in it, among which are the columns that it uses.
    words: frozenset[str] = frozenset()
    # Whether it calls `round`, directly or through the script's functions.
    rounds: bool = False
    # The procedure whose local variables it sets. Those of `main` count as global.
    scope: str = ""
    variables: list["Variable"] = field(default_factory=list)
    prints: list["Print"] = field(default_factory=list)
    # The files that it wrote, and those of them that store R's objects.
    files: list[str] = field(default_factory=list)
    stores: list[str] = field(default_factory=list)
    plots: int = 0
    # Where the random stream stands after it, if it has moved: R's `.Random.seed`.
    random_seed: RValue | None = None
    # If it drew, the functions from packages that it calls.
    calls: tuple[str, ...] = ()

    @property
    def subjects(self) -> "list[Variable | Print]":
        return [*self.variables, *self.prints]

    @property
    def sets_seed(self) -> bool:
        return "set.seed" in self.words


@dataclass(eq=False)
class Variable:
    """A variable just after a statement set it."""

    statement: Statement
    role: Role
    name: str
    place: Place
    value: RValue
    # The variables that it was computed from.
    sources: frozenset[str]


@dataclass(eq=False)
class Caught:
    """A value on its way into printed text. It adds precision to that text."""

    name: str
    value: RValue
    unrounded: RValue | None = None
    # The variable that it simply shows.
    shows: str = ""
    extent: Extent = Extent.WHOLE
    # For an array, a table or an object, the stretch of the text that displays it.
    text: str = ""


@dataclass(eq=False)
class Print:
    """Text that left the process from one place. With no text, it went into a file."""

    statement: Statement
    order: int
    place: Place
    name: str
    text: str
    style: Style
    sources: frozenset[str]
    # The strings that stand in the printing code, and whether a branch led there.
    wording: tuple[str, ...] = ()
    is_chosen: bool = False
    caught: list[Caught] = field(default_factory=list)


class Failure(NamedTuple):
    place: Place
    message: str
    # The calls in the user's own code that led there, outermost first.
    callers: tuple[Place, ...] = ()
    # If it could not open a file, the folder that it looked in.
    searched: str = ""


@dataclass
class Run:
    statements: list[Statement]
    failure: Failure | None = None
    # What it wrote, by the path from its folder.
    files: dict[str, bytes] = field(default_factory=dict)
    # The files that it wrote without reading them first.
    created: tuple[str, ...] = ()
    # The names that serve as subscripts or count a loop's passes.
    indices: frozenset[str] = frozenset()
    trace_of: Callable[[Statement], Trace | None] = lambda statement: None
    output: str = ""
    figures: list[bytes] = field(default_factory=list)
    # A recording of format 2 has the values that R printed or saved, but no text and no files.
    has_output: bool = True

    @property
    def variables(self) -> list[Variable]:
        return [each for statement in self.statements for each in statement.variables]

    def rename(self, name_of: Callable[[str], str]) -> None:
        """Replace the full paths of a live run by those from its folder."""
        name_of = functools.cache(name_of)

        def renamed(place: Place) -> Place:
            return Place(name_of(place.file), place.line)

        for statement in self.statements:
            statement.files = list(map(name_of, statement.files))
            statement.place = renamed(statement.place)
            for each in statement.subjects:
                each.place = renamed(each.place)
        if self.failure is not None:
            place, message, callers, searched = self.failure
            searched = searched and name_of(searched)
            self.failure = Failure(renamed(place), message, tuple(map(renamed, callers)), searched)

    @property
    def prints(self) -> list[Print]:
        """What reached the terminal, in its order."""
        shown = (each for statement in self.statements for each in statement.prints if each.text)
        return sorted(shown, key=lambda each: each.order)
