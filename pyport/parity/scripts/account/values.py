"""Whether a value of the R script agrees with one of the Python script."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pyport.parity.compare.comparison import Comparison
from pyport.parity.compare.differences import Difference, Kind
from pyport.parity.compare.elements import Rules
from pyport.parity.compare.paths import Path
from pyport.parity.compare.selection import Selection
from pyport.parity.scripts.options import Options, lists, parts_named
from pyport.parity.values.rvalue import RType, RValue

ALL_EQUAL = 1.5e-8
# Numbers that are zero but for rounding may differ by this much.
FLOOR = 1e-13
# Rounding leaves no error as small as this, so two such numbers really are tiny.
BELOW_ROUNDING = 1e-18
# A small p-value is not a zero with rounding error.
_P_VALUE = re.compile(r"^p$|\bp[._]?val|\bp\.adjust", re.IGNORECASE)


@dataclass
class Match:
    differences: list[Difference] = field(default_factory=list)
    # The parts that R prints and Python's object cannot give.
    absent: list[Path] = field(default_factory=list)
    largest: float = 0
    needs_floor: bool = False
    as_positions: bool = False
    # The parts that the user has excused.
    ignored: tuple[Path, ...] = ()
    # Whether only the printed digits of some number are known.
    as_printed: bool = False

    def include(self, other: "Match") -> None:
        self.absent = list(dict.fromkeys([*self.absent, *other.absent]))
        self.ignored = tuple(dict.fromkeys([*self.ignored, *other.ignored]))
        self.largest = max(self.largest, other.largest)
        self.needs_floor |= other.needs_floor
        self.as_positions |= other.as_positions
        self.as_printed |= other.as_printed

    @property
    def agrees(self) -> bool:
        return not self.differences

    def has_only(self, *kinds: Kind) -> bool:
        return all(each.kind in kinds for each in self.differences)


def cell_count(value: RValue) -> int:
    if value.type is RType.LIST:
        return sum(map(cell_count, value.data))
    return 0 if value.type is RType.OPAQUE or value.inherits("formula") else value.size


def _is_tiny(value: RValue) -> bool:
    """Say whether a value has small numbers, all of which are too small to be rounding error."""
    sizes = np.abs(_doubles(value))
    small = sizes[sizes <= FLOOR]
    return bool(small.size and ((small > 0) & (small < BELOW_ROUNDING)).all())


def _doubles(value: RValue) -> Any:
    if value.type is RType.LIST:
        return np.concatenate([np.empty(0), *map(_doubles, value.data)])
    return value.elements if value.type is RType.DOUBLE else np.empty(0)


class Matcher:
    """A tolerance that the user gives holds alone, as it does in `assert_parity`."""

    def __init__(self, options: Options) -> None:
        rtol = ALL_EQUAL if options.rtol is None else options.rtol
        self.rules = Rules(rtol, options.atol or 0, nan_is_na=True, is_lenient=True)
        self.floor = FLOOR if options.rtol is None and options.atol is None else 0
        self._options = options
        self._long_vectors: dict[Any, Any] = {}

    def are_close(self, r: float, python: float) -> bool:
        return r == python or abs(r - python) <= self.rules.atol + self.rules.rtol * abs(r)

    def are_zeros(self, r: float, python: float, name: str = "") -> bool:
        are_tiny = 0 < abs(r) < BELOW_ROUNDING and 0 < abs(python) < BELOW_ROUNDING
        return abs(r - python) <= self.floor and not are_tiny and not _P_VALUE.search(name)

    def match_numbers(self, r: float | None, python: float | None) -> Match:
        """Say how closely two printed numbers agree, given that they do."""
        if r is None or python is None:
            return Match(as_printed=True)
        if not self.are_close(r, python):
            return Match(largest=abs(r - python), needs_floor=True)
        return Match(largest=abs(r - python) / (abs(r) or 1))

    def match(
        self,
        r: RValue,
        python: RValue,
        name: str,
        names: Collection[str] = (),
        *,
        as_positions: bool = False,
        atol: float = 0,
        lengths: Collection[int] = (),
    ) -> Match:
        """`names` are those by which the options may refer to R's value."""
        options = self._options
        positions = parts_named(options.positions, names, name)
        if as_positions or lists(options.positions, names):
            positions = ((name,),)
        ignored = parts_named(options.ignore, names, name)
        selection = Selection(parts_named(options.only, names, name), ignored, positions)

        def compared(extra: float) -> Match:
            rules = replace(self.rules, atol=self.rules.atol + extra)
            comparison = Comparison(rules, selection, lambda: lengths, self._long_vectors)
            comparison.add(r, python, (name,))
            found = Match(comparison.differences, comparison.absent, comparison.largest)
            found.as_positions = bool(positions)
            found.ignored = ignored
            return found

        match = compared(atol)
        may_be_zeros = self.floor and any(each.kind is Kind.VALUE for each in match.differences)
        is_p_value = any(_P_VALUE.search(str(x)) for each in match.differences for x in each.path)
        if may_be_zeros and not is_p_value and not (_is_tiny(r) and _is_tiny(python)):
            match = compared(atol + self.floor)
            match.needs_floor = match.agrees
        return match
