"""Which values each value of a script was computed from, and which of them are its results."""

import collections

from pyport.parity.scripts.events import Run, Use, Value


class Flow:
    def __init__(self, run: Run) -> None:
        # The variables that a value was computed from, as earlier statements left them.
        self.inputs: dict[Value, list[Value]] = {}
        # The values of each variable, in order.
        self.versions: dict[str, list[Value]] = collections.defaultdict(list)
        # The version of a variable that a printed value simply shows.
        self.shown: dict[Value, Value] = {}
        self._used: set[Value] = set()
        self._continued: set[Value] = set()
        current: dict[str, Value] = {}
        for statement in run.statements:
            own = {value.name: value for value in statement.values if value.is_variable}
            # A variable that is only looked at is a result, or nothing would ever check it.
            if {value.use for value in statement.values} == {Use.LOOK}:
                self.inputs.update({value: [] for value in statement.values})
                continue
            read = statement.reads - own.keys()
            self._used.update(current[name] for name in read if name in current)
            for value in statement.values:
                self._note(value, current, own)
            for name, value in own.items():
                self.versions[name].append(value)
            current |= own

    def _note(self, value: Value, current: dict[str, Value], own: dict[str, Value]) -> None:
        self.inputs[value] = [current[name] for name in sorted(value.sources) if name in current]
        for name in value.sources:
            if name == value.name and value.is_variable:
                self._continued.update(filter(None, [current.get(name)]))
            else:
                self._used.update(filter(None, [own.get(name), current.get(name)]))
        if value.shows in current and value.shows not in own:
            self.shown[value] = current[value.shows]

    def siblings(self, value: Value) -> list[Value]:
        """Return the other variables of the same statement that `value` was computed from."""
        others = (each for each in value.statement.values if each is not value and each.is_variable)
        return [each for each in others if each.name in value.sources]

    def is_result(self, value: Value) -> bool:
        """Say whether the script prints it, or assigns it and never reads it."""
        if value.use is Use.ASSIGNED:
            return value not in self._used and value not in self._continued
        return value.use is Use.PRINTED

    def final_form(self, value: Value) -> Value:
        """Return the version at which a variable that is built in steps is first used for more."""
        versions = self.versions[value.name]
        for version in versions[versions.index(value) :]:
            if version in self._used or version not in self._continued:
                return version
        return versions[-1]
