"""What R code calls, reads and defines, found from its text alone."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pygments.token import Token

from pyport.guide.words import Word, words_of

# These take a function by its name, in quotes or not.
_APPLYING = {
    "apply", "sapply", "lapply", "vapply", "mapply", "tapply", "aggregate", "ave", "do.call",
    "outer", "Map", "Reduce", "Filter", "map", "map_dbl", "across", "by", "sweep",
}  # fmt: skip
_PIPES = "%>%", "%T>%", "%<>%", "|>"
_ARROWS = "<-", "<<-"
# The syntax that means something else in Python. The rest is much the same.
_OPERATORS = {
    "+", "-", "*", "/", "^", ":", "|>", "<<-", ":=", "==", "!=", "<", "<=", ">", ">=", "&", "|",
    "!",
}  # fmt: skip
_KEYWORDS = "switch", "repeat", "for"
# What stands in these is the text of a label.
_PLOTMATH = "expression", "bquote"
_EDGE = Word(Token.Punctuation, ";", 0)


class Argument(NamedTuple):
    name: str
    words: list[Word]


@dataclass
class Call:
    """A call, an operator, or a function that is passed to another by its name."""

    name: str
    line: int
    package: str = ""
    arguments: list[Argument] = field(default_factory=list)
    # Whether its value is kept or passed on, and not only printed.
    is_used: bool = True
    is_piped: bool = False

    @property
    def named(self) -> set[str]:
        return {argument.name for argument in self.arguments if argument.name}

    @property
    def positional(self) -> list[Argument]:
        """A pipe gives the first, unless a placeholder says where its value goes."""
        texts = [[word.text for word in argument.words] for argument in self.arguments]
        has_placeholder = ["."] in texts or ["_"] in texts
        piped = [Argument("", [])] if self.is_piped and not has_placeholder else []
        return piped + [argument for argument in self.arguments if not argument.name]


@dataclass
class Code:
    calls: list[Call] = field(default_factory=list)
    # The names that may be functions, since they are given to one such as `sapply`.
    passed: list[Call] = field(default_factory=list)
    # The names that stand for values, each with its package if that is spelled out.
    reads: list[Call] = field(default_factory=list)
    functions: set[str] = field(default_factory=set)
    # The first line on which each variable or parameter is given a value.
    variables: dict[str, int] = field(default_factory=dict)

    def read(self, text: str, first_line: int = 1) -> "Code":
        _Reader(list(words_of(text, first_line)), self).read()
        return self


class _Bracket(NamedTuple):
    """One that is open. `starts` has the position of the first word of each argument so far."""

    text: str
    call: Call | None
    position: int
    starts: list[int]


class _Reader:
    def __init__(self, words: list[Word], code: Code) -> None:
        self._words = words
        self._code = code
        self._open = [_Bracket("{", None, -1, [])]
        self._pending: Call | None = None
        # The position at which the body of each function begins.
        self._bodies: set[int] = set()

    def _word(self, position: int) -> Word:
        return self._words[position] if 0 <= position < len(self._words) else _EDGE

    def _text(self, position: int) -> str:
        return self._word(position).text

    def read(self) -> None:
        for position, word in enumerate(self._words):
            if word.text in ("(", "[", "{"):
                self._open_bracket(position)
            elif word.text in (")", "]", "}") and len(self._open) > 1:
                self._close_bracket(position)
            elif word.text == ",":
                self._open[-1].starts.append(position + 1)
            elif word.text in (*_OPERATORS, *_KEYWORDS) or word.text.startswith("%"):
                self._code.calls.append(Call(word.text, word.line))
            elif word.is_name and self._text(position + 1) not in ("::", ":::"):
                self._read_name(position)
            elif word.string and self._is_passed(position):
                self._code.passed.append(Call(word.string, word.line))

    def _is_passed(self, position: int) -> bool:
        """Say whether a word is a whole argument of a function such as `sapply`."""
        call = self._open[-1].call
        return bool(call and call.name in _APPLYING and self._text(position + 1) in (",", ")"))

    def _open_bracket(self, position: int) -> None:
        word = self._word(position)
        call = self._pending
        self._pending = None
        if word.text == "[" and self._text(position - 1) != "[":
            name = "[[" if self._text(position + 1) == "[" else "["
            if name == "[" and self._assigns(self._text(self._after_subscripts(position))):
                name = "[<-"
            self._code.calls.append(Call(name, word.line))
        self._open.append(_Bracket(word.text, call, position, [position + 1]))

    def _close_bracket(self, position: int) -> None:
        bracket = self._open.pop()
        ends = [start - 1 for start in bracket.starts[1:]] + [position]
        spans = zip(bracket.starts, ends, strict=True)
        if self._text(bracket.position - 1) in ("function", "\\", "for"):
            for start in bracket.starts:
                self._define(self._word(start))
        if self._text(bracket.position - 1) in ("function", "\\"):
            self._bodies.add(position + 1)
        if bracket.call is None:
            return
        bracket.call.arguments = [self._argument(start, end) for start, end in spans if start < end]
        after = self._text(position + 1)
        is_returned = after == "}" and any(x.position in self._bodies for x in self._open)
        bracket.call.is_used |= is_returned or after in ("$", "[", "->", *_PIPES)
        if self._assigns(self._text(self._after_subscripts(position + 1))):
            bracket.call.name += "<-"

    def _after_subscripts(self, position: int) -> int:
        depth = 0
        while position < len(self._words) and (depth or self._text(position) == "["):
            depth += {"[": 1, "]": -1}.get(self._text(position), 0)
            position += 1
        return position

    def _argument(self, start: int, end: int) -> Argument:
        first = self._word(start)
        if self._text(start + 1) == "=":
            return Argument(first.string or first.text.strip("`"), self._words[start + 2 : end])
        return Argument("", self._words[start:end])

    def _assigns(self, operator: str) -> bool:
        return operator in _ARROWS or (operator == "=" and self._open[-1].text == "{")

    def _define(self, word: Word) -> None:
        self._code.variables.setdefault(word.text.strip("`"), word.line)

    def _read_name(self, position: int) -> None:
        word = self._word(position)
        found = Call(word.text.strip("`"), word.line)
        start = position
        if self._text(position - 1) in ("::", ":::"):
            start = position - 2
            found.package = self._text(start)
        before = self._text(start - 1)
        after = self._word(position + 1)
        inside = self._open[-1]
        # A line that begins with a parenthesis is a new statement.
        is_called = after.text == "(" and (after.line == word.line or inside.text != "{")
        is_plotmath = any(x.call and x.call.name in _PLOTMATH for x in self._open)
        if before == "$" and self._assigns(after.text):
            self._code.calls.append(Call("$<-", word.line))
        if before in ("$", "@") or is_plotmath:
            return
        if self._assigns(after.text) or before in ("->", "->>"):
            self._define(word)
            if self._text(position + 2) in ("function", "\\"):
                self._code.functions.add(found.name)
        elif is_called or (before in _PIPES and found.name != "."):
            found.is_piped = before in _PIPES
            is_kept = before in (*_ARROWS, "=", *_PIPES) or start in self._bodies
            found.is_used = is_kept or inside.text != "{"
            self._code.calls.append(found)
            self._pending = found if is_called else None
        elif after.text != "=":
            self._code.reads.append(found)
            if self._is_passed(position):
                self._code.passed.append(found)
