"""Cuts printed text into numbers and words, and says which of them need a partner."""

import collections
import enum
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pyport.parity.scripts.observe.events import Caught, Print

_TOKEN = re.compile(
    r"""
    (?P<grouped>(?<![\w.,])-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?![\d,]\d|\d))
    | (?P<number>(?:(?<![\w.)\]-])-|(?<![^\W\d]))(?:\d+\.?\d*|(?<![\w.])\.\d+)(?:[eE][-+]?\d+)?)
    | (?P<word><NA>|-[Ii]nf\b|[^\W\d_]+|\d+|[<>!]=|(?<!=)==(?!=)
        |[^\w\s,;:|()\[\]{}"'`=.%$/\\!?&~─-╿‘’“”–—-]+)
    | (?P<pause>[,;]) | (?P<newline>\n)
    """,  # noqa: RUF001
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"%[-+#0-9.*$]*[a-zA-Z%]|\{[^{}]*\}")
# What R and Python write differently for the same thing.
_SPELLINGS = {
    "<NA>": "NA", "NaN": "NA", "nan": "NA", "NaT": "NA", "None": "NA", "NULL": "NA",
    "True": "TRUE", "False": "FALSE", "inf": "Inf", "-inf": "-Inf", "≤": "<=", "≥": ">=", "≠": "!=",
}  # fmt: skip


class Duty(enum.Enum):
    # It stands in the code that printed it, or labels a value. It needs no partner.
    FIXED = enum.auto()
    # It stands in that code, but a branch led there.
    CHOSEN = enum.auto()
    DATA = enum.auto()


@dataclass(eq=False, slots=True)
class Token:
    text: str
    duty: Duty
    source: Print
    # For a number: as it is shown, the unit of its last digit, and in full if that is known.
    shown: float | None = None
    unit: float = 0
    exact: float | None = None
    # Whether R shows it only as a bound, as in "< 2e-16".
    is_bound: bool = False
    caught: Caught | None = None
    block: "Block | None" = None
    # The part of its block that it belongs to.
    part: tuple[object, ...] = ()
    # For a label in a block, what it has in common with the other labels of its row or column.
    axis: tuple[object, ...] = ()
    # The fixed tokens that stand together with it.
    phrase: list["Token"] = field(default_factory=list)
    # The fixed words just before it, and just after it.
    label: frozenset[str] = frozenset()
    trailer: frozenset[str] = frozenset()
    is_ignored: bool = False
    index: int = 0
    partner: "Token | None" = None


@dataclass(eq=False)
class Block:
    """An array, a table or an object that a print method displays."""

    caught: Caught
    tokens: list[Token] = field(default_factory=list)
    # How many of them are data.
    size: int = 0
    # Whether its tokens are the parts of an object, or a plain container's cells.
    is_object: bool = False
    is_plain: bool = False
    # The unit to which it may have been rounded out of sight.
    unit: float = 0
    label: frozenset[str] = frozenset()
    partner: "Block | None" = None


def unit_of(number: str) -> float:
    digits, _, exponent = number.lower().partition("e")
    return 10.0 ** max(min(int(exponent or 0) - len(digits.partition(".")[2]), 300), -300)


def words_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", text.casefold()))


def found_in(text: str) -> Iterator[re.Match[str]]:
    return _TOKEN.finditer(text)


def token_of(found: re.Match[str], duty: Duty, source: Print) -> Token:
    text = found[0]
    if found.lastgroup == "word":
        return Token(_SPELLINGS.get(text, text), duty, source)
    text = text.replace(",", "").removesuffix(".")
    return Token(text, duty, source, float(text), unit_of(text))


def tokens_in(text: str, duty: Duty, source: Print) -> list[Token]:
    """Return the tokens of one string or label, in which a comma always separates."""
    found = found_in(text.replace(",", ", "))
    return [token_of(each, duty, source) for each in found if each.lastgroup in ("number", "word")]


def phrase_spans(text: str, wording: tuple[str, ...], data: str, repeats: int) -> list[int]:
    """Return for each character the number of the fixed phrase that covers it, or 0.

    A phrase counts as often as the longest vector repeats it, unless the `data` holds it too.
    """
    spans = [0] * len(text)
    pieces = (x.strip() for each in wording for x in _PLACEHOLDER.split(each))
    phrases = collections.Counter(line.strip() for piece in pieces for line in piece.splitlines())
    numbers = itertools.count(1)
    for phrase in sorted(filter(None, phrases), key=lambda each: (-len(each), each)):
        most = phrases[phrase] * (1 if phrase in data else repeats)
        start = text.find(phrase)
        while most and start >= 0:
            end = start + len(phrase)
            if not any(spans[start:end]) and _is_edge(text, start) and _is_edge(text, end):
                spans[start:end] = [next(numbers)] * len(phrase)
                most -= 1
            start = text.find(phrase, start + 1)
    return spans


def _is_edge(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) < 2 or not (pair.isalpha() or pair.replace(".", "0", 1).isdigit())
