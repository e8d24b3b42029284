"""The functions that an R script calls, found from its text alone."""

import collections
from collections.abc import Iterator
from typing import Any, NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Token, is_token_subtype

from pyport.guide.chunks import Chunk, chunks_in
from pyport.parity.scripts.sources import RScript

# These take a function by its bare name.
_APPLYING = {
    "apply", "sapply", "lapply", "vapply", "mapply", "tapply", "aggregate", "ave", "do.call",
    "outer", "Map", "Reduce", "map", "map_dbl", "across",
}  # fmt: skip
_PIPES = "%>%", "%T>%", "%<>%"


class Word(NamedTuple):
    kind: Any
    text: str
    line: int


class Calls(NamedTuple):
    # The lines on which each function is called, and those on which one may be passed to another.
    called: dict[str, list[int]]
    passed: dict[str, list[int]]
    # The names that the script gives to functions, and to anything.
    functions: set[str]
    variables: set[str]


def words_of(code: str, first_line: int = 1) -> Iterator[Word]:
    """Yield R's tokens, without spaces and comments."""
    line = first_line
    for kind, text in get_lexer_by_name("r", stripnl=False).get_tokens(code):
        if text.strip() and not is_token_subtype(kind, Token.Comment):
            yield Word(kind, text.strip().strip("`"), line)
        line += text.count("\n")


def calls_in(script: RScript) -> Calls:
    calls = Calls(collections.defaultdict(list), collections.defaultdict(list), set(), set())
    is_script = script.path.suffix.lower() == ".r"
    for chunk in [Chunk(1, script.text)] if is_script else chunks_in(script.text):
        _note_calls(list(words_of(chunk.code, chunk.line)), calls)
    return calls


def _note_calls(words: list[Word], calls: Calls) -> None:
    texts = ["", "", *(word.text for word in words), "", ""]
    # The function of each parenthesis that is open.
    inside: list[str] = []
    for i, word in enumerate(words):
        package, before, _, after, further = texts[i : i + 5]
        if word.kind in Token.Punctuation and word.text == "(":
            inside.append(before)
        elif word.kind in Token.Punctuation and word.text == ")" and inside:
            inside.pop()
        elif word.kind in Token.Operator and word.text.startswith("%"):
            calls.called[word.text].append(word.line)
        elif word.kind not in Token.Name or before in ("$", "@"):
            continue
        elif after == "<-" or (after == "=" and not inside):
            calls.variables.add(word.text)
            if further in ("function", "\\"):
                calls.functions.add(word.text)
        elif after == "(" or (before in _PIPES and after != "::"):
            name = f"{package}::{word.text}" if before in ("::", ":::") else word.text
            calls.called[name].append(word.line)
        elif inside and inside[-1] in _APPLYING and after in (",", ")"):
            calls.passed[word.text].append(word.line)
