"""Finds the Python value that stands against each value of the R script."""

import collections
import itertools
import re
from dataclasses import replace

from pyport.parity.scripts.alignment import AGREE, align
from pyport.parity.scripts.events import Run, Use, Value
from pyport.parity.scripts.flow import Flow
from pyport.parity.scripts.matching import Matcher, wording
from pyport.parity.scripts.options import Options
from pyport.parity.values.rvalue import RType, RValue, plain_name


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
        self._pair_printed(printed, [x for x in python.values if x.use is Use.PRINTED])

    def _pair_printed(self, theirs: list[Value], ours: list[Value]) -> None:
        """Python may print one by one what R prints as a vector, so those are also joined."""
        sizes = {self._matcher.cells(value) for value in theirs}
        has_wording = any(value.is_wording for value in theirs)
        offered = []
        for _, group in itertools.groupby(ours, lambda value: value.statement):
            values = [value for value in group if has_wording or not value.is_wording]
            offered += [each for each in _as_vectors(values) if each.value.size in sizes] + values
        self.partners |= align(theirs, offered, self._score_printed)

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
        # A result is what the variable holds in the end.
        if theirs[-1] in pairs and self._r_flow.is_result(theirs[-1]) and theirs[-1].is_variable:
            self.partners[theirs[-1]] = ours[-1]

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
        """The same label says more than the same value does, which may be chance."""
        if r.is_wording or python.is_wording:
            is_text = r.value.type is python.value.type and r.is_wording
            if not is_text:
                return 0
            return AGREE if self._agree(r, python) else 1
        has_same_label = len(wording(r.label)) > 1 and wording(r.label) == wording(python.label)
        is_same_size = self._matcher.cells(r) == self._matcher.cells(python)
        if has_same_label and is_same_size:
            return 2 * AGREE + self._agree(r, python)
        shared = self._shared_words(r, python)
        if self._agree(r, python):
            return 6.5 + 2 * shared if _is_commonplace(r.value) else AGREE + shared
        shown = self._r_flow.shown.get(r)
        if shown in self.partners:
            # The variable has been compared, so Python need not print it at all. But it must not
            # print something else in its place.
            return is_same_size * (1 if self.partners[shown].name in python.sources else 0.25)
        if python.value.type is RType.OPAQUE:
            return 0.5 * bool(shared)
        return 1 + 4 * is_same_size + 2 * shared

    def _shared_words(self, r: Value, python: Value) -> int:
        """Count the variables, columns and functions that both name, up to a few."""
        theirs = {self._options.python_key(word) for word in re.findall(r"[A-Za-z][\w.]*", r.name)}
        theirs.update(map(self._options.python_key, r.sources))
        return min(len(theirs & {plain_name(word.lstrip("$")) for word in python.sources}), 5)


def _is_commonplace(value: RValue) -> bool:
    """Say whether another printed value could well be the same by chance."""
    if value.size != 1 or value.type not in (RType.LOGICAL, RType.INTEGER, RType.DOUBLE):
        return False
    return value.elements[0] in range(-20, 21)


def _as_vectors(values: list[Value]) -> list[Value]:
    """Join the single numbers among these into one vector, and the single strings into another."""
    kinds: dict[bool, list[Value]] = {}
    for value in values:
        is_atomic = value.value.type in (RType.INTEGER, RType.DOUBLE, RType.CHARACTER)
        if is_atomic and value.value.size == 1 and not value.is_wording:
            kinds.setdefault(value.value.type is RType.CHARACTER, []).append(value)
    vectors = []
    for is_text, parts in kinds.items():
        if len(parts) > 1:
            kind = RType.CHARACTER if is_text else RType.DOUBLE
            joined = RValue.of(kind, [part.value.elements[0] for part in parts])
            sources = frozenset().union(*(part.sources for part in parts))
            vectors.append(replace(parts[0], value=joined, sources=sources, unrounded=None))
    return vectors
