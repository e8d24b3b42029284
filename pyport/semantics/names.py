"""R's `make.names(unique = TRUE)`, which turns a header into names that R code can spell."""

import functools
import re
import unicodedata

_RESERVED = {
    "break", "else", "FALSE", "for", "function", "if", "in", "Inf", "NA", "NA_character_",
    "NA_complex_", "NA_integer_", "NA_real_", "NaN", "next", "NULL", "repeat", "TRUE", "while",
}  # fmt: skip
# The ranges in which R counts marks and symbols as letters, such as the vowel signs of Hindi and
# Thai. This is Unicode's property Other_Alphabetic, which Python's own tables leave out.
_ALPHABETIC_MARKS = """
345-345 5B0-5BD 5BF-5BF 5C1-5C2 5C4-5C5 5C7-5C7 610-61A 64B-657 659-65F 670-670 6D6-6DC 6E1-6E8
6ED-6ED 711-73F 7A6-7B0 816-817 81B-82C 8D4-8DF 8E3-8E9 8F0-93B 93E-94C 94E-94F 955-963 981-983
9BE-9CC 9D7-9E3 A01-A03 A3E-A4C A51-A75 A81-A83 ABE-ACC AE2-AE3 AFA-AFC B01-B03 B3E-B4C B56-B63
B82-BCC BD7-BD7 C00-C03 C3E-C4C C55-C63 C81-C83 CBE-CCC CD5-D03 D3E-D4C D57-D57 D62-D63 D81-D83
DCF-DF3 E31-E3A E4D-E4D EB1-EB9 EBB-EBC ECD-ECD F71-F81 F8D-FBC 102B-1036 1038-1038 103B-103E
1056-109D 1712-1713 1732-1733 1752-1773 17B6-17C8 1885-1938 1A17-1A1B 1A55-1A5E 1A61-1A74 1ABF-1AC0
1ACC-1B04 1B35-1B43 1B80-1BA9 1BAC-1BAD 1BE7-1BF1 1C24-1C36 1DE7-1DF4 24B6-24E9 2DE0-2DFF A674-A67B
A69E-A69F A802-A802 A80B-A827 A880-A8C3 A8C5-A8C5 A8FF-A92A A947-A952 A980-A983 A9B4-A9BF A9E5-AA4D
AA7B-AABE AAEB-AAEF AAF5-AAF5 ABE3-ABEA FB1E-FB1E 10376-1037A 10A01-10A0F 10D24-10D27 10EAB-10EAC
11000-11045 11073-11074 11082-110B8 110C2-110C2 11100-11132 11145-11146 11180-111BF 111CE-111CF
1122C-11234 11237-11237 1123E-1123E 112DF-112E8 11300-11303 1133E-1134C 11357-11363 11435-11441
11443-11445 114B0-114C1 115AF-115BE 115DC-1163E 11640-11640 116AB-116B5 1171D-1172A 1182C-11838
11930-1193C 11940-11942 119D1-119DF 119E4-11A0A 11A35-11A3E 11A51-11A97 11C2F-11C3E 11C92-11D41
11D43-11D43 11D47-11D96 11EF3-11EF6 16F4F-16F92 16FF0-16FF1 1BC9E-1BC9E 1E000-1E02A 1E947-1E947
1F130-1F149 1F150-1F169 1F170-1F189
"""


def make_names(texts: list[str]) -> list[str]:
    """Make each text a valid name, and number the repeats as `a`, `a.1`, `a.2`."""
    names = [_make_name(text) for text in texts]
    taken = set(names)
    next_numbers: dict[str, int] = {}
    # A name that needed no change has the first claim to it.
    by_claim = sorted(range(len(names)), key=lambda position: names[position] != texts[position])
    for position in by_claim:
        name = names[position]
        if name not in next_numbers:
            next_numbers[name] = 1
            continue
        while f"{name}.{next_numbers[name]}" in taken:
            next_numbers[name] += 1
        names[position] = f"{name}.{next_numbers[name]}"
        taken.add(names[position])
    return names


def _make_name(text: str) -> str:
    starts_well = text and (_is_letter(text[0]) or re.match(r"\.(?![0-9])", text))
    if not starts_well:
        text = f"X{text}"
    name = re.sub(r"[^A-Za-z0-9._]", _letter_or_dot, text)
    return f"{name}." if name in _RESERVED else name


def _letter_or_dot(found: re.Match[str]) -> str:
    return found[0] if _is_letter(found[0]) else "."


def _is_letter(character: str) -> bool:
    if character.isalpha() or character.isascii():
        return character.isalpha()
    category = unicodedata.category(character)
    if category in ("Mn", "Mc", "So"):
        return ord(character) in _alphabetic_marks()
    # The digits of other scripts, and numerals such as the Roman ones, count as letters.
    return category in ("Nd", "Nl")


@functools.cache
def _alphabetic_marks() -> set[int]:
    points: set[int] = set()
    for stretch in _ALPHABETIC_MARKS.split():
        first, last = stretch.split("-")
        points.update(range(int(first, 16), int(last, 16) + 1))
    return points
