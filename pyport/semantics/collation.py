"""The order in which R sorts strings outside the C locale (ICU's root collation).

Exact for ASCII and accented Latin letters. Other scripts follow by code point, in both cases
together, which is right for plain Greek, Cyrillic and hiragana but not for every script.
"""

import unicodedata
from typing import NamedTuple

_MARKS_THEN_DIGITS = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789"
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304"
_NO_ACCENT = -1
# Letters that sort as accented ones although Unicode does not decompose them.
_UNDECOMPOSED = str.maketrans({"ø": "o\u0338", "ł": "l\u0335", "đ": "d\u0335", "æ": "a\u036fe"})


class CollationKey(NamedTuple):
    """Letters decide first, then accents, then case, with lower case first."""

    letters: list[int]
    accents: list[int]
    capitals: list[bool]


def collation_key(text: str) -> CollationKey:
    """Return a key for `sorted` that puts strings in R's order: a, A, á, b, B."""
    key = CollationKey([], [], [])
    for character in unicodedata.normalize("NFD", text):
        folded = character.casefold()
        for part in folded.translate(_UNDECOMPOSED):
            if unicodedata.combining(part):
                key.accents.append(_rank(part, _ACCENTS))
            else:
                key.letters.append(_rank(part, _MARKS_THEN_DIGITS))
                key.accents.append(_NO_ACCENT)
                key.capitals.append(character != folded)
    return key


def _rank(character: str, first: str) -> int:
    """Rank the characters of `first` in its order, and all others after them by code point."""
    if character in first:
        return first.index(character)
    return len(first) + ord(character)
