"""Whether a value of the R script agrees with one of the Python script."""

import functools
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from pyport.parity.compare.comparison import Comparison
from pyport.parity.compare.differences import Difference, Kind
from pyport.parity.compare.elements import FLOOR, Rules
from pyport.parity.compare.paths import Path
from pyport.parity.compare.selection import Selection
from pyport.parity.scripts.account.zeros import zeros_among
from pyport.parity.scripts.options import Options, lists, parts_named
from pyport.parity.values.rvalue import RType, RValue

ALL_EQUAL = 1.5e-8


@dataclass
class Match:
    differences: list[Difference] = field(default_factory=list)
    # The parts that R prints and Python's object cannot give.
    absent: list[Path] = field(default_factory=list)
    largest: float = 0
    needs_floor: bool = False
    # Whether it would agree if all its numbers were zero but for rounding, which is not known.
    is_within_floor: bool = False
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


class Matcher:
    """A tolerance that the user gives holds alone, as it does in `assert_parity`."""

    def __init__(self, options: Options, r_values: Collection[RValue] = ()) -> None:
        rtol = ALL_EQUAL if options.rtol is None else options.rtol
        self.rules = Rules(rtol, options.atol or 0, nan_is_na=True, is_lenient=True)
        self.floor = FLOOR if options.rtol is None and options.atol is None else 0
        self._options = options
        self._r_values = r_values
        self._long_vectors: dict[Any, Any] = {}

    @functools.cached_property
    def _zeros(self) -> frozenset[float]:
        return zeros_among(self._r_values)

    def are_close(self, r: float, python: float) -> bool:
        return r == python or abs(r - python) <= self.rules.atol + self.rules.rtol * abs(r)

    def numbers_agree(self, r: float, python: float) -> bool:
        return self.are_close(r, python) or (abs(r - python) <= self.floor and r in self._zeros)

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

        def compared(extra: float, zeros: frozenset[float] = frozenset()) -> Match:
            rules = replace(self.rules, atol=self.rules.atol + extra, zeros=zeros)
            comparison = Comparison(rules, selection, lambda: lengths, self._long_vectors)
            comparison.add(r, python, (name,))
            found = Match(comparison.differences, comparison.absent, comparison.largest)
            found.as_positions = bool(positions)
            found.ignored = ignored
            return found

        match = compared(atol)
        may_be_zeros = self.floor and any(each.kind is Kind.VALUE for each in match.differences)
        if may_be_zeros and compared(atol + self.floor).agrees:
            match = compared(atol, self._zeros | zeros_among([r]))
            match.needs_floor = match.agrees
            match.is_within_floor = not match.agrees
        return match
