"""The order in which R sorts strings outside the C locale (ICU's root collation).

Exact for ASCII and accented Latin letters. Other scripts follow by code point, in both cases
together, which is right for plain Greek, Cyrillic and hiragana but not for every script.
"""

import unicodedata

_MARKS_THEN_DIGITS = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789"
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304"
# Letters that sort as accented ones although Unicode does not decompose them.
_UNDECOMPOSED = str.maketrans({"ø": "o\u0338", "ł": "l\u0335", "đ": "d\u0335", "æ": "a\u036fe"})


def collation_key(text: str) -> tuple[list[int], list[int], list[bool]]:
    """Letters decide first, then accents, then case, with lower case first."""
    letters, accents, capitals = [], [], []
    for character in unicodedata.normalize("NFD", text):
        for part in character.casefold().translate(_UNDECOMPOSED):
            if unicodedata.combining(part):
                accents.append(_rank(part, _ACCENTS))
            else:
                letters.append(_rank(part, _MARKS_THEN_DIGITS))
                accents.append(-1)
                capitals.append(character != character.casefold())
    return letters, accents, capitals


def _rank(character: str, first: str) -> int:
    return first.index(character) if character in first else len(first) + ord(character)
