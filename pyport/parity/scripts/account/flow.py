"""Which variables each value of a script was computed from."""

import bisect
import collections
from collections.abc import Iterable, Iterator

from pyport.parity.compare.shapes import shape_of
from pyport.parity.scripts.observe.events import (
    Caught,
    Extent,
    Print,
    Role,
    Run,
    Statement,
    Variable,
)


class Flow:
    def __init__(self, run: Run) -> None:
        # The values of each variable in order, by its procedure and its name.
        self.versions: dict[tuple[str, str], list[Variable]] = collections.defaultdict(list)
        self._used: set[Variable] = set()
        for variable in run.variables:
            if variable.role is not Role.STORED:
                self.versions[variable.statement.scope, variable.name].append(variable)
        for statement in run.statements:
            looks = [x.extent is Extent.LOOK for each in statement.prints for x in each.caught]
            if statement.variables or not looks or not all(looks):
                own = {variable.name for variable in statement.variables}
                self._used.update(self.before(statement, statement.reads - own))

    def latest(self, statement: Statement, name: str) -> Variable | None:
        """Return a variable as earlier statements left it."""
        for scope in (statement.scope, ""):
            versions = self.versions.get((scope, name), [])
            count = bisect.bisect_left(versions, statement.number, key=_number)
            if count or (versions and versions[0].role is Role.BUNDLED):
                return versions[max(count - 1, 0)]
        return None

    def before(self, statement: Statement, names: Iterable[str]) -> list[Variable]:
        return [x for x in (self.latest(statement, name) for name in sorted(names)) if x]

    def inputs(self, statement: Statement, names: frozenset[str]) -> list[Variable]:
        """Return what code that reads `names` may have used, even from its own loop."""
        own = [x for x in statement.variables if x.name in names and x.role is not Role.STORED]
        return self.before(statement, names) + own

    def history(self, variable: Variable) -> list[Variable]:
        return self.versions[variable.statement.scope, variable.name]

    def is_used(self, variable: Variable) -> bool:
        return variable in self._used

    def is_finished(self, variable: Variable) -> bool:
        """Say whether it is the last of its name, or serves for more than building the next."""
        return variable in self._used or variable is self.history(variable)[-1]

    def until_finished(self, variable: Variable) -> Iterator[Variable]:
        history = self.history(variable)
        start = bisect.bisect_left(history, variable.statement.number, key=_number)
        for i in range(start, len(history)):
            yield history[i]
            if self.is_finished(history[i]):
                return

    def lengths(self, subject: Variable | Print) -> set[int]:
        """Return its inputs' extents, and 0, since none would mean that they are unknown."""
        inputs = self.inputs(subject.statement, subject.sources)
        return {0}.union(*(shape_of(each.value) for each in inputs))

    def may_be_rounded(self, statement: Statement, caught: Caught) -> bool:
        """Say whether a printed value may have been rounded before it was caught."""
        shown = self.latest(statement, caught.shows)
        return (statement if shown is None else shown.statement).rounds


def _number(variable: Variable) -> int:
    return variable.statement.number
