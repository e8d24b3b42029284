"""Compares one value of the R script with one of the Python script."""

import functools
from dataclasses import replace
from typing import Any, NamedTuple

from pyport.parity.compare.comparison import Comparison
from pyport.parity.compare.differences import Difference, Kind
from pyport.parity.compare.selection import Selection
from pyport.parity.scripts.events import Value
from pyport.parity.scripts.flow import Flow
from pyport.parity.scripts.options import Options, lists, parts_named
from pyport.parity.scripts.sources import Script
from pyport.parity.scripts.tolerance import is_probability, magnitude_of, script_rules
from pyport.parity.values.rvalue import RType, RValue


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
    def __init__(self, script: Script, flow: Flow, options: Options) -> None:
        self.rules = script_rules(options.rtol, options.atol)
        self.match = functools.cache(self._match)
        self.cells = functools.cache(lambda value: cell_count(value.value))
        self._magnitude = functools.cache(lambda value: magnitude_of(value.value))
        self._lines = script.lines
        self._flow = flow
        self._options = options
        self._long_vectors: dict[Any, Any] = {}

    def _match(self, r: Value, python: Value) -> Match:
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
        if not positions and not self._flow.is_result(r) and _has_integers(python.value):
            lower = self._compare(r, r.value, python.value, ((r.name,),))
            if lower.agrees:
                return lower._replace(as_positions=True)
        return match

    def _compare(self, r: Value, theirs: RValue, ours: RValue, positions: Any) -> Match:
        ignored = () if lists(self._options.ignore, r) else parts_named(self._options.ignore, r)
        selection = Selection(ignore=ignored, positions=positions)
        rules = self.rules
        if is_probability(self._lines[r.line - 1].partition("#")[0]) and theirs.size <= 20:
            rules = replace(rules, allows_noise=False)
        comparison = Comparison(rules, selection, long_vectors=self._long_vectors)
        comparison.add(theirs, ours, (r.name,))
        if rules.allows_noise and any(x.kind is Kind.VALUE for x in comparison.differences):
            scale = max(map(self._magnitude, self._flow.inputs[r]), default=0)
            comparison = Comparison(
                replace(rules, scale=scale), selection, long_vectors=self._long_vectors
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
