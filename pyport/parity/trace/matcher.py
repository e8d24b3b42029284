"""Whether two traced values agree, given that a position may be one lower in Python."""

import re
import struct
from dataclasses import replace

from pyport.parity.compare.comparison import Comparison
from pyport.parity.compare.differences import Difference
from pyport.parity.compare.elements import Rules
from pyport.parity.compare.paths import part_names
from pyport.parity.compare.shapes import items_of
from pyport.parity.trace.events import Assignment, Site, Trace
from pyport.parity.values.rvalue import RType, RValue, plain_name
from pyport.parity.values.to_r import shifted

# R functions whose results are positions.
_FINDER = re.compile(r"\b(which|which\.m(ax|in)|order|match|sample|sample\.int|findInterval)\(")
_RANKS = re.compile(r"\brank\(|\border\(order\(")
_MOST_LABELS = 1000
_SCALARS = {RType.DOUBLE: struct.Struct("=d"), RType.INTEGER: struct.Struct("=i")}


def _as_scalar(value: RValue) -> float | None:
    form = _SCALARS.get(value.type)
    if form is None or value.attributes or len(value.data) != form.size:
        return None
    return float(form.unpack(value.data)[0])


class TraceMatcher:
    def __init__(self, r: Trace, python: Trace, rules: Rules) -> None:
        self._rules = rules
        self._indices = set(map(plain_name, r.indices | python.indices))
        self._quantities = set(map(plain_name, r.quantities))
        sites = {event.site for event in r.assignments}
        # A vector from which positions are picked holds positions too.
        self._sources = {
            plain_name(name)
            for site in sites
            if plain_name(site.name) in self._indices
            for name in site.reads
        }
        self._is_position: dict[tuple[Site, bool], bool] = {}

    def differences(self, r: Assignment, python: Assignment) -> list[Difference]:
        if self._are_plainly_equal(r.value, python.value):
            return []
        may_be_lower = python.value.type is RType.INTEGER and self._may_be_position(r)
        if may_be_lower and self.are_equal(r.value, shifted(python.value)):
            return []
        return self._compare(r.value, python.value, r.name)

    def agree(self, r: Assignment, python: Assignment) -> bool:
        return not self.differences(r, python)

    def are_equal(self, r: RValue, python: RValue) -> bool:
        return self._are_plainly_equal(r, python) or not self._compare(r, python, "")

    def _compare(self, r: RValue, python: RValue, name: str) -> list[Difference]:
        comparison = Comparison(self._rules)
        comparison.add(r, python, (name,))
        return [difference for difference in comparison.differences if difference.kind.is_of_values]

    def _are_plainly_equal(self, r: RValue, python: RValue) -> bool:
        """Settle most of a long trace without a full comparison."""
        theirs = _as_scalar(r)
        ours = _as_scalar(python)
        if theirs is not None and ours is not None:
            return abs(theirs - ours) <= self._rules.atol + self._rules.rtol * abs(theirs) < 1e308
        is_bare = not r.attributes and r.type is not RType.LIST
        return is_bare and r.type is python.type and r.data == python.data

    def _may_be_position(self, r: Assignment) -> bool:
        key = r.site, r.value.size > 1
        if key not in self._is_position:
            self._is_position[key] = self._has_evidence(*key)
            if self._is_position[key]:
                self._indices.add(plain_name(r.name))
        return self._is_position[key]

    def _has_evidence(self, site: Site, is_vector: bool) -> bool:
        """A count or a rank that is one too low is a mistake, so a position needs evidence."""
        name = plain_name(site.name)
        if name in self._indices:
            return True
        if name in self._quantities or _RANKS.search(site.code):
            return False
        outside_brackets = re.sub(r"\[.*?\]|(length|nrow|ncol)\(.*?\)", "", site.code)
        words = set(map(plain_name, re.findall(r"[\w.]+", outside_brackets)))
        is_derived = bool(words & self._indices or _FINDER.search(outside_brackets))
        return is_derived or (is_vector and name in self._sources)


class ForgivingMatcher(TraceMatcher):
    """Lets rounding error pass, and NaN for NA, and the same labelled values in another order."""

    def __init__(self, r: Trace, python: Trace, rules: Rules) -> None:
        super().__init__(r, python, replace(rules, rtol=max(rules.rtol, 1e-10), nan_is_na=True))

    def _compare(self, r: RValue, python: RValue, name: str) -> list[Difference]:
        # Without an order of its own, a Series pairs by label.
        if len(python.notes.axes) == 1 and part_names(r):
            unordered = python.with_notes(is_unordered=True)
            as_list = unordered._replace(type=RType.LIST, data=items_of(python), attributes={})
            if python.size <= _MOST_LABELS and not super()._compare(r, as_list, name):
                return []
        return super()._compare(r, python, name)
