"""One side may print as data the keys that the other prints as labels.

Such a label answers data only if it has no other job: the other side does not print it as a label
too, and the rest of its table's labels are answered as well.
"""

import collections
import itertools
import re
from collections.abc import Iterable

from pyport.parity.scripts.account.tokens import Block, Duty, Token

# How far a heading's word is looked for.
_NEAR = 60


def without_false_keys(
    pairs: list[tuple[Token, Token]], r: list[Token], python: list[Token]
) -> list[tuple[Token, Token]]:
    """Undo each pair of a piece of data and a label that has another job, and return the rest."""
    keys = {x: y for pair in pairs for x, y in (pair, pair[::-1]) if _is_key(x, y)}
    in_r, in_python = _Labels(r, python, keys), _Labels(python, r, keys)
    false = [(x, y) for x, y in pairs if in_r.is_false_key(x) or in_python.is_false_key(y)]
    undone = set(itertools.chain(*false))
    for token in undone:
        if not (token.block and token.block.partner):
            token.partner = None
    return [pair for pair in pairs if pair[0] not in undone]


def _is_key(label: Token, data: Token) -> bool:
    return label.duty is Duty.FIXED and data.duty is not Duty.FIXED


def _words(texts: Iterable[str]) -> set[str]:
    """Cut labels alike, whether they come from a table or from text."""
    return set(re.findall(r"[^\W\d_]+|\d+", " ".join(texts).casefold()))


def _is_in_table(token: Token) -> bool:
    return token.block is not None and token.block.is_plain


def _has_rows(cell: Token) -> bool:
    table = cell.block.tokens if cell.block else []
    return any(x.part == cell.part and x.phrase is not cell.phrase for x in table)


def _is_named(value: Token | None, words: set[str]) -> bool:
    return value is not None and words <= _words(value.label | value.trailer)


class _Labels:
    """The labels of one side. `keys` gives the data with which some of them have been paired."""

    def __init__(self, own: list[Token], other: list[Token], keys: dict[Token, Token]) -> None:
        self._own = own
        self._other = other
        self._keys = keys
        blocks = {x.block for x in own if x in keys and x.block and x.block.is_plain}
        self._false_in_tables = {x for block in blocks for x in self._false_keys_of(block)}

    def is_false_key(self, token: Token) -> bool:
        if token not in self._keys:
            return False
        if token.block and not any(x.partner for x in token.block.tokens if x.duty is Duty.DATA):
            return True
        return token in self._false_in_tables if _is_in_table(token) else self._is_echoed(token)

    def _is_echoed(self, word: Token) -> bool:
        """Say whether the other side has this word of a text as a label too, in the same place."""
        own = self._around(self._own, word)
        data = self._keys[word]
        other = self._around(self._other, data)
        words = _words([word.text])
        partners = (x.partner for x in own if x.duty is Duty.DATA and _is_named(x, words))
        cells = (x for x in partners if x and _is_in_table(x) and _is_named(x, words))
        # A word that is printed again for each row answers a column, and not its header.
        labelled = any(x.block is not data.block or not _has_rows(data) for x in cells)
        return self._count(word, other) + labelled > self._count(word, own)

    def _around(self, tokens: list[Token], middle: Token) -> list[Token]:
        """Return the tokens from the proven value before `middle` to the one after it."""
        near = []
        at = middle.index
        for side in (tokens[max(at - _NEAR, 0) : at][::-1], tokens[at + 1 : at + _NEAR]):
            for token in side:
                near.append(token)
                if token.duty is Duty.DATA and token.partner and token.partner not in self._keys:
                    break
        return near

    def _count(self, word: Token, tokens: list[Token]) -> int:
        free = (x for x in tokens if x.duty is Duty.FIXED and x not in self._keys)
        return sum(x.text.casefold() == word.text.casefold() for x in free if not _is_in_table(x))

    def _false_keys_of(self, block: Block) -> set[Token]:
        values = collections.defaultdict(list)
        axes = collections.defaultdict(list)
        for token in block.tokens:
            if token.duty is Duty.DATA and token.partner:
                for word in _words(token.label):
                    values[word].append(token)
            elif token.duty is Duty.FIXED and token is token.phrase[0]:
                axes[token.axis].append(token.phrase)
        answers = block.partner.tokens if block.partner else []
        answered = _words(x.text for x in answers if x.duty is Duty.FIXED)
        false: set[Token] = set()
        for labels in axes.values():
            is_complete = True
            for label in labels:
                words = _words(x.text for x in label)
                near = min((values[word] for word in words), key=len, default=[])
                named = [x for x in near if _is_named(x, words)]
                is_key = any(x in self._keys for x in label)
                if block.partner:
                    is_echoed = words <= answered
                    is_complete &= is_key
                else:
                    is_echoed = any(_is_named(x.partner, words) for x in named)
                    is_complete &= is_key or is_echoed or not named
                false.update(label if is_echoed else ())
            false.update(() if is_complete else itertools.chain(*labels))
        return false
