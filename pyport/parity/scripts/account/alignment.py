"""Pairs the tokens of two transcripts in order. It may miss a pair, but never makes a wrong one."""

import functools
import itertools
from collections.abc import Callable, Collection

from pyport.parity.adapters.registry import adapter_of
from pyport.parity.scripts.account.keys import without_false_keys
from pyport.parity.scripts.account.tokens import Block, Duty, Token
from pyport.parity.scripts.account.values import Match, Matcher
from pyport.parity.scripts.observe.events import Print

# After a mismatch, the search looks this many tokens, prints and lines ahead on each side.
_REACH = 12
# Once so many searches have failed, the port is plainly wrong, and they look less far.
_MOST_FAILURES = 20
_RUN = 8
# A whole number from a print method has lost only zeros, from at least four digits.
_HIDDEN_DIGITS = 5e-4


def tokens_agree(r: Token, python: Token, matcher: Matcher) -> bool:
    if r.shown is None or python.shown is None:
        are_data = r.duty is python.duty is Duty.DATA
        return r.text == python.text or (not are_data and r.text.lower() == python.text.lower())
    r_value = r.shown if r.exact is None else r.exact
    python_value = python.shown if python.exact is None else python.exact
    # Rounded to a small whole number, a value says too little to answer R's decimals.
    if python.unit >= 1 and not python.block and abs(r.shown) < 10 and r.shown % 1:
        return matcher.numbers_agree(r_value, python.shown)
    if r.is_bound:
        return 0 <= python.shown <= r.shown
    if r.exact is not None and python.exact is not None:
        return matcher.numbers_agree(r.exact, python.exact)
    if matcher.are_close(r.shown, python.shown):
        return True
    allowed = max(_uncertainty(r), _uncertainty(python))
    return abs(r_value - python_value) <= allowed or matcher.numbers_agree(r_value, python_value)


def _uncertainty(token: Token) -> float:
    if token.exact is not None or token.shown is None:
        return 0
    half = token.unit * 0.500001
    return (
        min(half, _HIDDEN_DIGITS * abs(token.shown)) if token.text.lstrip("-").isdigit() else half
    )


def _are_results(r: Block, python: Block) -> bool:
    return python.caught.value.notes.is_own and adapter_of(r.caught.value) is not None


def _is_in_place(token: Token, fixed: Token) -> bool:
    """A number in a heading may be the same by chance."""
    return bool(fixed.block) or token.shown is None or fixed.label == token.label


class _Side:
    """The tokens that need a partner, and where each print and each line of them begins."""

    def __init__(self, tokens: list[Token]) -> None:
        self.all = tokens
        self.tokens = [token for token in tokens if token.duty is not Duty.FIXED]
        self.print_ends = self._ends(lambda token: token.source)
        self.line_ends = self._ends(lambda token: token.source.place)
        self.block_ends = self._ends(lambda token: token.block or token)
        # The first of all the tokens that no pair has passed yet.
        self.passed = 0

    def _ends(self, key: Callable[[Token], object]) -> list[int]:
        ends: list[int] = []
        for _, group in itertools.groupby(self.tokens, key):
            count = len(list(group))
            ends += [len(ends) + count] * count
        return ends

    def fixed_before(self, i: int) -> list[Token]:
        end = self.tokens[i].index
        return self.all[max(self.tokens[i - 1].index + 1 if i else 0, end - 2 * _RUN) : end]

    def starts(self, ends: list[int], i: int) -> bool:
        return i == 0 or ends[i - 1] == i

    def ahead(self, i: int, reach: int, optional: Collection[Print]) -> list[list[int]]:
        """Return the places that lie 0, 1, 2 ... tokens, prints or lines further on."""
        levels = [[i]]
        seen = {i, len(self.tokens)}
        places = [i] * 3
        for _ in range(reach):
            for kind, ends in enumerate((self.block_ends, self.print_ends, self.line_ends)):
                at = places[kind]
                if at < len(self.tokens):
                    places[kind] = (self.print_ends if self.is_optional(at, optional) else ends)[at]
                    places[kind] = max(places[kind], ends[at])
            levels.append([at for at in dict.fromkeys(places) if at not in seen])
            seen.update(places)
        return levels

    def is_optional(self, i: int, optional: Collection[Print]) -> bool:
        return self.tokens[i].source in optional and self.starts(self.print_ends, i)


class Alignment:
    """A print that is `optional` pairs only if all of it does, since it may be absent."""

    def __init__(
        self,
        tokens: tuple[list[Token], list[Token]],
        matcher: Matcher,
        match_blocks: Callable[[Block, Block], Match],
        optional: Collection[Print],
    ) -> None:
        self._r, self._python = map(_Side, tokens)
        self._matcher = matcher
        self.match_blocks = functools.cache(match_blocks)
        self._optional = optional
        self._failures = 0
        # The pairs that are in order. Whatever is left over lies between two of them.
        self.anchors: list[tuple[Token, Token]] = []
        i = 0
        j = 0
        while i < len(self._r.tokens) or j < len(self._python.tokens):
            i, j = self._advance(i, j)
        self.anchors = without_false_keys(self.anchors, *tokens)

    def agree(self, r: Token, python: Token) -> bool:
        # Two containers of one size are proven whole, with their labels, or not at all.
        if r.block and python.block and r.block.size == python.block.size:
            is_bare = r.block.size == len(r.block.tokens) == len(python.block.tokens)
            if r.block.is_plain and python.block.is_plain and not is_bare:
                return False
        # So is a result of pyport's own, whose parts have R's names.
        if r.block and python.block and _are_results(r.block, python.block):
            return False
        return tokens_agree(r, python, self._matcher)

    def _advance(self, i: int, j: int) -> tuple[int, int]:
        r, python = self._r, self._python
        has_both = i < len(r.tokens) and j < len(python.tokens)
        if has_both and self._are_whole(i, j) and self._may_start(i, j):
            return self._pair_blocks(i, j)
        is_pair = has_both and self.agree(r.tokens[i], python.tokens[j]) and self._may_start(i, j)
        # A key that one side prints as data may be a label on the other, and equal its own value.
        if not is_pair or self._agree_at(i + 1, j):
            fixed = self._fixed_partner(r, i, python, j, is_label_only=is_pair)
            if fixed is not None:
                self._pair(r.tokens[i], fixed)
                return i + 1, j
        if not is_pair or self._agree_at(i, j + 1):
            fixed = self._fixed_partner(python, j, r, i, is_label_only=is_pair)
            if fixed is not None:
                self._pair(fixed, python.tokens[j])
                return i, j + 1
        if is_pair:
            self._pair(r.tokens[i], python.tokens[j])
            return i + 1, j + 1
        if has_both:
            return self._resumed(i, j)
        return min(i + 1, len(r.tokens)), min(j + 1, len(python.tokens))

    def _agree_at(self, i: int, j: int) -> bool:
        pairs = zip(self._r.tokens[i : i + 1], self._python.tokens[j : j + 1], strict=False)
        return any(self.agree(*pair) for pair in pairs)

    def _pair(self, r: Token, python: Token) -> None:
        r.partner = python
        python.partner = r
        self._r.passed = r.index + 1
        self._python.passed = python.index + 1
        self.anchors.append((r, python))
        for side, token in ((self._r, r), (self._python, python)):
            # A fixed number that answers a value has used up its label.
            if token.duty is Duty.FIXED and token.shown is not None and not token.block:
                for following in side.all[token.index + 1 : token.index + 2]:
                    following.label = frozenset()

    def _pair_blocks(self, i: int, j: int) -> tuple[int, int]:
        first, python_first = self._r.tokens[i], self._python.tokens[j]
        assert first.block is not None
        assert python_first.block is not None
        first.block.partner = python_first.block
        python_first.block.partner = first.block
        self._pair(first.block.tokens[-1], python_first.block.tokens[-1])
        for token, other in ((first, python_first), (python_first, first)):
            for each in token.block.tokens if token.block else ():
                each.partner = other
        return self._r.block_ends[i], self._python.block_ends[j]

    def _are_whole(self, i: int, j: int) -> bool:
        r, python = self._r.tokens[i].block, self._python.tokens[j].block
        if r is None or python is None or not self._r.starts(self._r.block_ends, i):
            return False
        if not self._python.starts(self._python.block_ends, j):
            return False
        is_bare = r.size == len(r.tokens) and python.size == len(python.tokens)
        # Short bare vectors are quicker to compare cell by cell.
        if is_bare and r.is_plain and python.is_plain and r.tokens[0].shown is not None:
            return False
        return self.match_blocks(r, python).agrees

    def _run_length(self, i: int, j: int, most: int = 1) -> int:
        """Count the tokens from here on that agree. Two blocks that do end the count."""
        count = 0
        while count < most and i < len(self._r.tokens) and j < len(self._python.tokens):
            if self._are_whole(i, j):
                return most
            r, python = self._r.tokens[i], self._python.tokens[j]
            if self.agree(r, python):
                i += 1
                j += 1
            elif any(_is_in_place(r, x) and self.agree(r, x) for x in self._python.fixed_before(j)):
                i += 1
            elif any(
                _is_in_place(python, x) and self.agree(x, python) for x in self._r.fixed_before(i)
            ):
                j += 1
            else:
                break
            count += 1
        return count

    def _may_start(self, i: int, j: int) -> bool:
        needed = 0
        for side, at in ((self._r, i), (self._python, j)):
            if side.is_optional(at, self._optional):
                needed = max(needed, side.print_ends[at] - at)
        return needed < 2 or self._run_length(i, j, needed) == needed

    def _fixed_partner(
        self, side: _Side, i: int, other: _Side, j: int, is_label_only: bool
    ) -> Token | None:
        """Find a token among the fixed ones that the other side has just printed."""
        if i >= len(side.tokens):
            return None
        token = side.tokens[i]
        end = other.tokens[j].index if j < len(other.tokens) else len(other.all)
        for fixed in other.all[other.passed : min(end, other.passed + 200)]:
            if fixed.duty is not Duty.FIXED or (is_label_only and fixed.block is None):
                continue
            pair = (token, fixed) if side is self._r else (fixed, token)
            if _is_in_place(token, fixed) and self.agree(*pair):
                return fixed
        return None

    def _resumed(self, i: int, j: int) -> tuple[int, int]:
        """Return the nearest places at which the two sides agree again."""
        reach = _REACH if self._failures < _MOST_FAILURES else 2
        r_levels = self._r.ahead(i, reach, self._optional)
        python_levels = self._python.ahead(j, reach, self._optional)
        for level in range(1, reach + 1):
            near_r = itertools.chain(*r_levels[: level + 1])
            near_python = itertools.chain(*python_levels[:level])
            places = [
                *itertools.product(near_r, python_levels[level]),
                *itertools.product(r_levels[level], near_python),
            ]
            runs = {place: self._run_length(*place, _RUN) for place in places}
            found = [place for place in places if runs[place] and self._may_start(*place)]
            if found:
                # Of equally good places, a wrong value is likelier than a missing one.
                is_needed = not self._r.is_optional(i, self._optional)
                level_with = {x: is_needed and x[0] - i == x[1] - j for x in found}
                return max(found, key=lambda place: (runs[place], level_with[place], -sum(place)))
        self._failures += 1
        # A print that may be absent is passed over alone, in case the other side's has a partner.
        if self._r.is_optional(i, self._optional):
            return self._r.print_ends[i], j
        if self._python.is_optional(j, self._optional):
            return i, self._python.print_ends[j]
        return self._r.block_ends[i], self._python.block_ends[j]
