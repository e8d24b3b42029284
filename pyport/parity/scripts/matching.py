"""Compares one value of the R script with one of the Python script."""

import functools
import re
from dataclasses import replace
from typing import Any, NamedTuple

from pyport.parity.compare.comparison import Comparison
from pyport.parity.compare.differences import Difference, Kind
from pyport.parity.compare.selection import Selection
from pyport.parity.compare.shapes import shape_of
from pyport.parity.scripts.events import Use, Value
from pyport.parity.scripts.flow import Flow
from pyport.parity.scripts.options import Options, lists, parts_named
from pyport.parity.scripts.sources import Script
from pyport.parity.scripts.tolerance import is_probability, magnitude_of, script_rules
from pyport.parity.values.rvalue import RType, RValue, fields

_PRINTED_PARTS = {"lm": "coefficients", "summary.prcomp": "importance"}
# The functions that give positions.
_FINDER = re.compile(
    r"^(which|order$|match$|grep$|seq|:$|sample|findInterval|create[A-Z]|boot\.array)"
)


def wording(text: str) -> str:
    """Return text without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text).lower()


class Match(NamedTuple):
    differences: list[Difference]
    # The parts that could not be compared.
    opaque: list[Difference]
    largest: float
    # Whether any numbers or strings were compared at all.
    has_substance: bool
    as_positions: bool = False

    @property
    def agrees(self) -> bool:
        return self.has_substance and not self.differences


def cell_count(value: RValue) -> int:
    if value.type is RType.LIST:
        return sum(map(cell_count, value.data))
    return value.size


class Matcher:
    def __init__(
        self, script: Script, flow: Flow, indices: frozenset[str], options: Options
    ) -> None:
        self.rules = script_rules(options.rtol, options.atol)
        self.match = functools.cache(self._match)
        self.cells = functools.cache(lambda value: cell_count(value.value))
        self._magnitude = functools.cache(lambda value: magnitude_of(value.value))
        self._lines = script.lines
        self._flow = flow
        self._indices = indices
        self._options = options
        self._long_vectors: dict[Any, Any] = {}

    def _match(self, r: Value, python: Value) -> Match:
        if r.is_wording and _are_worded_alike(r.value, python.value):
            return Match([], [], 0, has_substance=True)
        positions = parts_named(self._options.positions, r)
        match = self._compare(r, r.value, python.value, positions)
        if match.agrees:
            return match._replace(as_positions=bool(positions))
        # One side may leave the rounding to its format string.
        if (r.unrounded is None) != (python.unrounded is None):
            raw = self._compare(
                r, r.unrounded or r.value, python.unrounded or python.value, positions
            )
            if raw.agrees:
                return raw
        part = self._part_for(r, python.value)
        if part is not None:
            return self._compare(r, part, python.value, positions)
        if not positions and _has_integers(python.value) and self._may_be_positions(r):
            lower = self._compare(r, r.value, python.value, ((r.name,),))
            if lower.agrees:
                return lower._replace(as_positions=True)
        return match

    def _part_for(self, r: Value, ours: RValue) -> RValue | None:
        """Return the part of R's list for which Python's plain value stands, if one does."""
        if r.value.type is not RType.LIST or r.value.is_frame:
            return None
        if ours.type is RType.LIST and not ours.is_frame:
            return None
        parts = fields(r.value)
        # R prints just one part of some objects.
        for kind, name in _PRINTED_PARTS.items():
            if r.use is Use.PRINTED and r.value.inherits(kind):
                return parts.get(name)
        if self._flow.is_result(r):
            return None
        alike = [part for part in parts.values() if cell_count(part) == cell_count(ours)]
        agreeing = (part for part in alike if self._compare(r, part, ours, ()).agrees)
        return next(agreeing, alike[0] if alike else None)

    def _may_be_positions(self, r: Value) -> bool:
        """A count that is one too low is a mistake, so a position needs some evidence."""
        if self._flow.is_result(r):
            return False
        is_found = any(_FINDER.search(word) for word in r.statement.words)
        return is_found or r.name in self._indices or not self._indices.isdisjoint(r.sources)

    def _compare(self, r: Value, theirs: RValue, ours: RValue, positions: Any) -> Match:
        ignored = () if lists(self._options.ignore, r) else parts_named(self._options.ignore, r)
        selection = Selection(ignore=ignored, positions=positions)
        rules = self.rules
        if is_probability(self._lines[r.line - 1].partition("#")[0]) and theirs.size <= 20:
            rules = replace(rules, allows_noise=False)

        def lengths() -> set[int]:
            """0 is among them, since no lengths at all would mean that they are unknown."""
            return {0}.union(*(shape_of(each.value) for each in self._flow.inputs[r]))

        comparison = Comparison(rules, selection, lengths, self._long_vectors)
        comparison.add(theirs, ours, (r.name,))
        if rules.allows_noise and any(x.kind is Kind.VALUE for x in comparison.differences):
            scale = max(map(self._magnitude, self._flow.inputs[r]), default=0)
            comparison = Comparison(
                replace(rules, scale=scale), selection, lengths, self._long_vectors
            )
            comparison.add(theirs, ours, (r.name,))
        opaque = [each for each in comparison.differences if each.kind is Kind.OPAQUE]
        differences = [each for each in comparison.differences if each.kind is not Kind.OPAQUE]
        has_substance = not any(each.path == (r.name,) for each in opaque)
        return Match(differences, opaque, comparison.largest, has_substance)


def _has_integers(value: RValue) -> bool:
    if value.type is RType.LIST and not value.is_frame:
        return bool(value.data) and all(map(_has_integers, value.data))
    return value.type is RType.INTEGER and "class" not in value.attributes and value.size > 0


def _are_worded_alike(r: RValue, python: RValue) -> bool:
    is_text = python.type is RType.CHARACTER and python.size == 1
    return is_text and wording(r.data[0]) == wording(python.data[0] or "")
