"""Finds the Python value that stands against each value of the R script."""

import collections

from pyport.parity.scripts.alignment import AGREE, align
from pyport.parity.scripts.events import Run, Use, Value
from pyport.parity.scripts.flow import Flow
from pyport.parity.scripts.matching import Matcher
from pyport.parity.scripts.options import Options
from pyport.parity.values.rvalue import RType, plain_name


class Pairing:
    def __init__(
        self, r: Run, python: Run, flows: tuple[Flow, Flow], matcher: Matcher, options: Options
    ) -> None:
        self.partners: dict[Value, Value] = {}
        self._r_flow, self._python_flow = flows
        self._matcher = matcher
        self._options = options
        histories = collections.defaultdict(list)
        printed = []
        for value in r.values:
            name = self._python_name(value)
            if name is not None:
                histories[name].append(value)
            elif value.use is Use.PRINTED:
                printed.append(value)
        for name, theirs in histories.items():
            self._pair_versions(theirs, self._python_flow.versions.get(name, []))
        ours = [value for value in python.values if value.use is Use.PRINTED]
        self.partners |= align(printed, ours, self._score_printed)

    def _python_name(self, value: Value) -> str | None:
        """Pair by name, and failing that by a like name: `D.vec` with `d_vec`."""
        by_hand = self._options.partner_of(value)
        if by_hand is not None and by_hand not in self._python_flow.versions:
            raise ValueError(f"pair must name a variable of the Python script, not {by_hand!r}.")
        if by_hand is not None or not value.is_variable:
            return by_hand
        names = self._python_flow.versions.keys() - self._options.pair.values()
        for name in (value.name, value.name.replace(".", "_")):
            if name in names:
                return name
        unclaimed = sorted(names - {name.replace(".", "_") for name in self._r_flow.versions})
        return next((x for x in unclaimed if plain_name(x) == plain_name(value.name)), None)

    def _pair_versions(self, theirs: list[Value], ours: list[Value]) -> None:
        pairs = align(theirs, ours, self._score_versions)
        claimed = set(pairs.values())
        for r, python in pairs.items():
            # What counts is the variable as Python goes on to use it, not a step on the way there.
            is_finished = not r.is_variable or self._r_flow.final_form(r) is r
            final = self._python_flow.final_form(python)
            self.partners[r] = final if is_finished and final not in claimed else python

    def _agree(self, r: Value, python: Value) -> bool:
        if r.value.is_frame and python.value.is_frame and r.value.size > python.value.size + 3:
            return False
        is_list = RType.LIST in (r.value.type, python.value.type)
        if not is_list and r.unrounded is python.unrounded and r.value.size != python.value.size:
            return False
        return self._matcher.match(r, python).agrees

    def _likeness(self, r: Value, python: Value) -> float:
        """Score a pair that differs, below any that agrees."""
        theirs = set(map(self._options.python_key, r.sources))
        shared = theirs & set(map(plain_name, python.sources))
        is_same_size = self._matcher.cells(r) == self._matcher.cells(python)
        return 4 * is_same_size + min(len(shared), 3)

    def _score_versions(self, r: Value, python: Value) -> float:
        if self._agree(r, python):
            return AGREE
        are_finished = self._python_flow.final_form(python) is python
        if r.is_variable:
            are_finished &= self._r_flow.final_form(r) is r
        return 1 + 8 * are_finished + self._likeness(r, python)

    def _score_printed(self, r: Value, python: Value) -> float:
        if self._agree(r, python):
            return AGREE
        shown = self._r_flow.shown.get(r)
        if shown in self.partners:
            # The variable has been compared, so Python need not print it at all.
            is_of_it = self.partners[shown].name in python.sources
            return 1 if is_of_it and self._matcher.cells(r) == self._matcher.cells(python) else 0
        if python.value.type is RType.OPAQUE:
            return 0.5 * bool(self._likeness(r, python) % 4)
        return 1 + self._likeness(r, python)
