"""Gives each print of either script its outcome."""

import bisect
import collections
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pyport.parity.compare.differences import Difference, Kind
from pyport.parity.scripts.account import labels
from pyport.parity.scripts.account.alignment import Alignment, tokens_agree
from pyport.parity.scripts.account.rows import Row, Status, Subject
from pyport.parity.scripts.account.tokens import Block, Duty, Token
from pyport.parity.scripts.account.values import Match, Matcher
from pyport.parity.scripts.observe.events import Extent, Print, Variable
from pyport.parity.scripts.options import names_of
from pyport.parity.values.rvalue import RType, RValue


class Excuse(NamedTuple):
    """Why a print needs no partner: it shows proven variables, here given by R's."""

    extent: Extent
    variables: frozenset[Variable] = frozenset()


@dataclass
class _Gap:
    """What each side prints between two pairs, by the print that it belongs to."""

    r: dict[Print, list[Token]] = field(default_factory=dict)
    python: dict[Print, list[Token]] = field(default_factory=dict)
    # Python's text that has no value in it, and that R does not print.
    dangling: list[Print] = field(default_factory=list)


def _by_print(tokens: Iterable[Token]) -> dict[Print, list[Token]]:
    groups: dict[Print, list[Token]] = {}
    for token in tokens:
        groups.setdefault(token.source, []).append(token)
    return groups


def _left_over(tokens: Iterable[Token]) -> list[Token]:
    return [each for each in tokens if each.duty is not Duty.FIXED and each.partner is None]


class PrintedAccount:
    """`literals` are the strings in Python's code, which it may use as labels of its own."""

    def __init__(
        self,
        tokens: tuple[list[Token], list[Token]],
        matcher: Matcher,
        excuses: Mapping[Print, Excuse],
        literals: Collection[str] = (),
        lengths: Callable[[Print], Collection[int]] = lambda source: (),
    ) -> None:
        self._r, self._python = tokens
        self._matcher = matcher
        self._excuses = excuses
        self._literals = literals
        self._lengths = lengths
        self._prints = _by_print(self._r) | _by_print(self._python)
        ignored = [x for x, own in self._prints.items() if all(t.is_ignored for t in own)]
        self._alignment = Alignment(tokens, matcher, self._match_blocks, {*excuses, *ignored})
        self._rows: dict[Print, Row] = {}
        labels.pair_by_label(self._r, _left_over(self._python), self._alignment.agree)
        labels.require_whole_phrases(self._r, self._python)
        # A number that Python shows again, and the part of R's object that it is.
        self._repeats: list[tuple[Token, Token]] = []
        for number, gap in self._gaps().items():
            self._pair_parts(number, gap)
        gaps = self._gaps().values()
        left = [pair for gap in gaps for pair in (*gap.r.items(), *gap.python.items())]
        self._excused = {x: excuses[x] for x, own in left if self._is_excused(x, own)}
        # If both sides could leave lines out, any two variables could change places.
        omitted = (self._excused.get(source) for gap in gaps for source in gap.r)
        may_python_add = all(x is None or x.extent is Extent.LOOK for x in omitted)
        for gap in gaps:
            self._settle(gap, may_python_add)

    def rows(self) -> list[Row]:
        for source, tokens in _by_print(self._r).items():
            if source not in self._rows and any(token.partner for token in tokens):
                self._rows[source] = self._proven(source, tokens)
        pairs = [(token, token.partner) for token in self._r if token.partner] + self._repeats
        for r, python, cause in labels.conflicts(pairs, self._r, self._python):
            row = self._rows.get(r.source)
            if not r.is_ignored and (row is None or row.status.is_proof):
                wording = (repr(x.source.text.strip()[:80]) for x in (r, python))
                difference = Difference(Kind.LABELS, ("the text",), *wording, cause)  # type: ignore[call-arg]
                self._note(r.source, python.source).settle(Match([difference]))
        return list(self._rows.values())

    def _match_blocks(self, r: Block, python: Block) -> Match:
        """Either side may leave the rounding to its print method."""
        source = r.tokens[0].source
        in_full = r.caught.unrounded or r.caught.value
        python_in_full = python.caught.unrounded or python.caught.value
        attempts = [(in_full, python_in_full, 0.0)]
        if (r.caught.unrounded is None) != (python.caught.unrounded is None):
            attempts.append((r.caught.value, python.caught.value, 0))
        if r.unit or python.unit:
            attempts.append((in_full, python_in_full, max(r.unit, python.unit) * 0.500001))
        matches = []
        for r_value, python_value, atol in attempts:
            reworded = labels.reworded(r_value, python_value, self._literals)
            names = names_of(source, r.caught)
            lengths = self._lengths(source)
            matches.append(
                self._matcher.match(
                    r_value, reworded, r.caught.name, names, atol=atol, lengths=lengths
                )
            )
            if matches[-1].agrees:
                return matches[-1]
        return matches[0]

    def _gaps(self) -> dict[int, _Gap]:
        gaps: dict[int, _Gap] = collections.defaultdict(_Gap)
        r_ends = [r.index for r, _ in self._alignment.anchors]
        python_ends = [python.index for _, python in self._alignment.anchors]
        for token in _left_over(self._r):
            gap = gaps[bisect.bisect(r_ends, token.index)]
            gap.r.setdefault(token.source, []).append(token)
        for token in _left_over(self._python):
            gap = gaps[bisect.bisect(python_ends, token.index)]
            gap.python.setdefault(token.source, []).append(token)
        headings = {labels.wording(own) for own in _by_print(self._r).values() if _is_heading(own)}
        for source, tokens in _by_print(self._python).items():
            number = bisect.bisect(python_ends, tokens[0].index)
            if number in gaps and _is_heading(tokens) and labels.wording(tokens) not in headings:
                gaps[number].dangling.append(source)
        return gaps

    def _pair_parts(self, number: int, gap: _Gap) -> None:
        """Python may show the parts of R's object in any order under their labels, and again."""
        beside = [r for r, _ in self._alignment.anchors[max(number - 1, 0) : number + 1]]
        near = [*beside, *(tokens[0] for tokens in gap.r.values())][:10]
        blocks = dict.fromkeys(x.block for x in near if x.block and x.block.is_object)
        parts = [token for block in blocks for token in block.tokens[:500]]
        for token in (x for tokens in gap.python.values() for x in tokens) if parts else ():
            equal = [part for part in parts if tokens_agree(part, token, self._matcher)]
            equal.sort(key=lambda part: (part.partner is not None, -len(part.label & token.label)))
            for part in equal:
                is_proven = part.source in self._excuses or (part.block and part.block.partner)
                is_named = part.partner is None and part.label & token.label
                if is_proven or is_named:
                    token.partner = part
                    part.partner = part.partner or token
                    self._repeats.append((part, token))
                    break

    def _absent_parts(self, block: Block, match: Match) -> Match:
        """Python may print for itself a part that its object cannot give, but only all of it."""
        shown = {part for part, _ in self._repeats}
        left = replace(match, differences=[], absent=[])
        for path in match.absent:
            own = [x for x in block.tokens if x.duty is Duty.DATA and x.part == path[1:2]]
            missing = [token for token in own if token not in shown]
            if len(missing) == len(own):
                left.absent.append(path)
            elif missing:
                left.differences.append(Difference(Kind.MISSING, path, _listed(missing), "absent"))
        return left

    def _is_excused(self, source: Print, tokens: list[Token]) -> bool:
        """A line is shown whole or left out whole, but for the parts of an object."""
        is_of_object = all(token.block and token.block.is_object for token in tokens)
        is_untouched = not any(token.partner for token in self._prints[source])
        return source in self._excuses and (is_untouched or is_of_object)

    def _in_question(self, gap: _Gap) -> tuple[list[Print], list[Print]]:
        """Return the prints of each side that may stand in each other's place."""
        r = {x: self._excused.get(x) for x in gap.r}
        python = {x: self._excused.get(x) for x in gap.python}
        shown: dict[Extent, set[Variable]] = collections.defaultdict(set)
        for excuse in filter(None, r.values()):
            shown[excuse.extent] |= excuse.variables
        looked_at = {v for x in python.values() if x for v in x.variables}
        # Looks need no partner, unless both sides look here, and at different things.
        are_looks_apart = bool(shown[Extent.LOOK] and looked_at)
        are_looks_apart &= looked_at.isdisjoint(set().union(*shown.values()))

        def is_aside(excuse: Excuse | None) -> bool:
            if excuse is None or excuse.extent is Extent.WHOLE:
                return False
            if excuse.extent is Extent.PART:
                return bool(excuse.variables) and excuse.variables <= shown[Extent.WHOLE]
            return not are_looks_apart and excuse.variables.isdisjoint(shown[Extent.PART])

        looks = {x for x, own in r.items() if own and own.extent is Extent.LOOK}
        in_r = [source for source in r if are_looks_apart or source not in looks]
        return in_r, [source for source, excuse in python.items() if not is_aside(excuse)]

    def _settle(self, gap: _Gap, may_python_add: bool) -> None:
        excused = self._excused
        r, python = self._in_question(gap)
        partners = self._partners(r, python, excused)
        for source, tokens in gap.r.items():
            partner = partners.get(source) or self._counterpart(source)
            is_labelled = len(tokens) < len(self._prints[source]) and not tokens[0].block
            if source in excused and source not in partners and is_labelled and gap.dangling:
                partner = gap.dangling[0]
            elif source in excused and source not in partners:
                self._note_excused(source, excused[source])
                continue
            row = self._note(source, partner)
            if row.status.is_proof or row.is_ignored:
                row.is_ignored = all(token.is_ignored for token in tokens)
                self._note_difference(row, tokens, gap.python.get(partner, []) if partner else [])
        placed = set(partners.values())
        for source in python:
            is_added = source in excused and (
                may_python_add or excused[source].extent is Extent.LOOK
            )
            if not is_added and source not in placed:
                self._note_extra(source, gap.python[source])

    def _partners(
        self, r: list[Print], python: list[Print], excused: Collection[Print]
    ) -> dict[Print, Print]:
        """Say which of Python's prints stands in the place of each of R's."""
        offered = set(python)
        partners = {x: y for x in r for y in [self._counterpart(x)] if y and y in offered}
        taken = set(partners.values())
        r = [source for source in r if source not in partners]
        python = [source for source in python if source not in taken]
        if len(r) != len(python):
            r.sort(key=lambda source: source in excused)
            python.sort(key=lambda source: source in excused)
        return partners | dict(zip(r, python, strict=False))

    def _counterpart(self, source: Print) -> Print | None:
        return next((x.partner.source for x in self._prints[source] if x.partner), None)

    def _note(self, r: Print, python: Print | None) -> Row:
        name = ", ".join(dict.fromkeys(each.name for each in r.caught)) or r.name
        row = self._rows.setdefault(r, Row(name, Subject.PRINT, Status.IDENTICAL, r))
        row.python = python or row.python
        return row

    def _note_excused(self, source: Print, excuse: Excuse) -> None:
        if excuse.extent is not Extent.LOOK and excuse.variables:
            self._note(source, self._counterpart(source))

    def _note_difference(self, row: Row, r: list[Token], python: list[Token]) -> None:
        if row.python is None:
            row.status = Status.NOT_PORTED
            row.unanswered = _listed(r)
            return
        r = [token for token in r if not token.is_ignored] or r
        match = Match()
        if python and r[0].block and python[0].block:
            match = self._alignment.match_blocks(r[0].block, python[0].block)
        elif len(r) == len(python) and all(x.shown is not None for x in (*r, *python)):
            name = r[0].caught.name if r[0].caught else "the number"
            lengths = self._lengths(r[0].source)
            match = self._matcher.match(_numbers(r), _numbers(python), name, lengths=lengths)
        if match.agrees:
            match = Match([Difference(Kind.VALUE, ("the text",), _listed(r), _listed(python))])
        row.settle(match)

    def _note_extra(self, source: Print, tokens: list[Token]) -> None:
        r = self._counterpart(source)
        row = self._rows.setdefault(
            source, Row(source.name, Subject.PRINT, Status.EXTRA, r, source)
        )
        row.unanswered = _listed(tokens)

    def _proven(self, source: Print, tokens: list[Token]) -> Row:
        row = self._note(source, self._counterpart(source))
        match = Match()
        for token in tokens:
            if token.block and token.block.partner and token is token.block.tokens[0]:
                whole = self._alignment.match_blocks(token.block, token.block.partner)
                own = self._absent_parts(token.block, whole) if whole.absent else whole
                match.include(own)
                match.differences += own.differences
            elif (
                token.partner
                and token.shown is not None
                and not (token.block and token.block.partner)
            ):
                match.include(self._matcher.match_numbers(token.exact, token.partner.exact))
        row.settle(match)
        return row


def _is_heading(tokens: list[Token]) -> bool:
    return all(token.duty is Duty.FIXED and token.block is None for token in tokens)


def _numbers(tokens: list[Token]) -> RValue:
    return RValue.of(RType.DOUBLE, [x.shown if x.exact is None else x.exact for x in tokens])


def _listed(tokens: list[Token]) -> str:
    def shown(token: Token) -> str:
        is_named = token.block is not None and token.label and token.shown is not None
        return f"{'.'.join(sorted(token.label))} = {token.text}" if is_named else token.text

    more = f" and {len(tokens) - 20} more" if len(tokens) > 20 else ""
    return repr(" ".join(map(shown, tokens[:20]))) + more if tokens else "nothing there"
