"""Reads the part of R's syntax that formulas use."""

import functools
import math
import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from pyport.base.models.formula.expressions import (
    CallArgument,
    Constant,
    Expression,
    FunctionCall,
    Name,
    Operand,
    OperatorChain,
    UnaryOperation,
)
from pyport.base.models.formula.limits import MAX_DEPTH, check_limit
from pyport.semantics.missing import NA
from pyport.semantics.numbers import number_as_text
from pyport.semantics.quoting import quote_string

_TOKEN = re.compile(
    r"""
      (?P<space>  \s+ | \#.* )
    | (?P<number> (?: \d+\.?\d* | \.\d+ ) (?: [eE][-+]?\d+ )? L? )
    | (?P<name>   (?: [a-z]+:: )? (?: [^\W\d_] | \. ) [\w.]* )
    | (?P<quoted> ` (?: [^`\\] | \\[`\\] )+ ` )
    | (?P<string> " (?: [^"\\] | \\["'\\] )* " | ' (?: [^'\\] | \\["'\\] )* ' )
    | (?P<symbol> \*\* | <- | [<>=!]= | %[^%]*% | \S )
    """,
    re.VERBOSE,
)
# How tightly each operator binds, as in R's ?Syntax.
_BINARY = {
    "~": 1, "|": 2, "&": 3, "<": 5, ">": 5, "<=": 5, ">=": 5, "==": 5, "!=": 5, "+": 6, "-": 6,
    "*": 7, "/": 7, "%%": 8, "%/%": 8, "%in%": 8, ":": 9, "^": 11,
}  # fmt: skip
_UNARY = {"~": 1, "!": 4, "+": 10, "-": 10}
_COMPARISON = _BINARY["<"]
_CONSTANTS = {"TRUE": True, "FALSE": False, "NULL": None, "NA": NA, "Inf": math.inf}
_ADVICE = {
    "$": "; name the column alone, and pass its frame as data",
    "[": "; pick rows with subset",
    "<-": "; for a comparison, put a space after '<'",
    "_": "; put a name that starts with it in backticks",
}


class _Syntax(StrEnum):
    NUMBER = "number"
    NAME = "name"
    QUOTED = "quoted"
    STRING = "string"
    SYMBOL = "symbol"
    END = "end"


class _Lexeme(NamedTuple):
    kind: _Syntax
    text: str
    position: int


def _tokens(code: str) -> Iterator[_Lexeme]:
    for found in _TOKEN.finditer(code):
        if found.lastgroup == "space":
            continue
        text = "^" if found[0] == "**" else found[0]
        yield _Lexeme(_Syntax(str(found.lastgroup)), text, found.start())
    yield _Lexeme(_Syntax.END, "", len(code))


def _unquoted(token: _Lexeme) -> str:
    if token.kind is _Syntax.NAME:
        return token.text
    return re.sub(r"\\(.)", r"\1", token.text[1:-1])


@functools.lru_cache(maxsize=1024)
def parse(name: str, code: str) -> Expression:
    """Return the tree of `code`. `name` is the argument that held it."""
    parser = _Parser(name, code)
    expression = parser.expression()
    parser.expect("")
    return expression


class _Parser:
    """Pratt's method: an operator takes its right operand up to the next that binds less."""

    def __init__(self, name: str, code: str) -> None:
        self._name = name
        self._code = code
        self._tokens = list(_tokens(code))
        self._place = 0
        self._depth = 0

    def _peek(self, ahead: int = 0) -> _Lexeme:
        return self._tokens[self._place + ahead]

    def _take(self) -> _Lexeme:
        self._place += 1
        return self._peek(-1)

    def expect(self, text: str) -> None:
        token = self._take()
        if token.text != text:
            raise self._unexpected(token)

    def _unexpected(self, token: _Lexeme) -> ValueError:
        problem = "ends too soon"
        if token.kind is not _Syntax.END:
            advice = _ADVICE.get(token.text, "")
            problem = f"has an unexpected {token.text!r} at position {token.position}{advice}"
        return ValueError(f"{self._name} must be in R's syntax, but {self._code!r} {problem}.")

    def expression(self, above: int = 0) -> Expression:
        self._depth += 1
        check_limit(self._name, self._depth, MAX_DEPTH, "levels of nesting")
        first = self._operand()
        rest = []
        while _BINARY.get(self._peek().text, 0) > above:
            operator = self._take().text
            strength = _BINARY[operator]
            # Only powers group from the right.
            right = self.expression(strength - 1 if operator == "^" else strength)
            rest.append(Operand(operator, right))
            if strength == _COMPARISON == _BINARY.get(self._peek().text):
                raise self._unexpected(self._peek())
        self._depth -= 1
        return OperatorChain(first, tuple(rest)) if rest else first

    def _operand(self) -> Expression:
        token = self._take()
        match token.kind:
            case _Syntax.NUMBER:
                number = float(token.text.removesuffix("L"))
                if token.text.endswith("L") and number.is_integer():
                    return Constant(str(int(number)), int(number))
                return Constant(number_as_text(number), number)
            case _Syntax.STRING:
                text = _unquoted(token)
                return Constant(quote_string(text, escapes_invisible=False), text)
            case _Syntax.NAME if token.text in _CONSTANTS:
                return Constant(token.text, _CONSTANTS[token.text])
            case _Syntax.NAME if self._peek().text == "(":
                return FunctionCall(token.text, self._arguments())
            case _Syntax.NAME | _Syntax.QUOTED:
                return Name(_unquoted(token))
            case _Syntax.SYMBOL if token.text in _UNARY:
                return UnaryOperation(token.text, self.expression(_UNARY[token.text]))
            case _Syntax.SYMBOL if token.text == "(":
                inside = self.expression()
                self.expect(")")
                return UnaryOperation("(", inside)
        raise self._unexpected(token)

    def _arguments(self) -> tuple[CallArgument, ...]:
        self.expect("(")
        arguments: list[CallArgument] = []
        while self._peek().text != ")":
            if arguments:
                self.expect(",")
            name = None
            if self._peek().kind in (_Syntax.NAME, _Syntax.QUOTED) and self._peek(1).text == "=":
                name = _unquoted(self._take())
                self.expect("=")
            arguments.append(CallArgument(name, self.expression()))
        self.expect(")")
        return tuple(arguments)
