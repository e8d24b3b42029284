"""R's tokens."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pygments.lexer import inherit
from pygments.lexers.r import SLexer
from pygments.token import Token, is_token_subtype


class _Lexer(SLexer):
    """Pygments' own lexer splits a string in two, and knows no raw strings or accented names."""

    tokens = {  # noqa: RUF012
        "root": [
            (r"""(?s:[rR](["'])(-*)[(\[{].*?[)\]}]\2\1)""", Token.String),
            (r"""(?s:(["'])(?:\\.|[^\\])*?\1)""", Token.String),
            (r"[\w.]*[^\W\x00-\x7f][\w.]*", Token.Name),
            (r"[\[\]]", Token.Punctuation),
            (r"<<-|->>|:=", Token.Operator),
            inherit,
        ]
    }


class Word(NamedTuple):
    kind: Any
    text: str
    line: int

    @property
    def is_name(self) -> bool:
        return self.kind in Token.Name

    @property
    def string(self) -> str | None:
        """The text inside the quotes, if this is a string."""
        if self.kind not in Token.String:
            return None
        raw = re.fullmatch(r"(?s)[rR].(-*).(.*).\1.", self.text)
        return raw[2] if raw else re.sub(r"""\\([\\"'])""", r"\1", self.text[1:-1])


def words_of(code: str, first_line: int = 1) -> Iterator[Word]:
    """Yield R's tokens, without spaces and comments. A name in backticks keeps them."""
    line = first_line
    for kind, text in _Lexer(stripnl=False).get_tokens(code):
        if text.strip() and not is_token_subtype(kind, Token.Comment):
            yield Word(kind, text.strip(), line)
        line += text.count("\n")
