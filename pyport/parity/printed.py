"""Compares what an R function prints with what its port does, by the rules for scripts.

Only the text is known here, so every word counts as data.
"""

import re

from pyport.parity.bridge.worker import MOST_PRINTED
from pyport.parity.compare.differences import LISTED, Difference, Kind
from pyport.parity.compare.elements import Rules
from pyport.parity.compare.paths import Path
from pyport.parity.scripts.account.printed import PrintedAccount
from pyport.parity.scripts.account.rows import Row
from pyport.parity.scripts.account.tokens import Token
from pyport.parity.scripts.account.transcript import Context, Transcript
from pyport.parity.scripts.account.values import Matcher
from pyport.parity.scripts.observe.events import Place, Print, Statement, Style
from pyport.parity.scripts.options import Options

# Where R's `print` puts its marks: `[1]`, `[1,]` and `[[1]]` start a line, and `[,1]` is a heading.
_MARK = re.compile(r"^ *(\[\d+,?\](?= )|(\[\[\d+\]\])+$)|\[,\d+\]", re.MULTILINE)
# `cat` and `print` drop trailing zeros, so 0.5 must not pass for a rounded 0.54.
_COARSEST_UNIT = 1e-3
_CAUSE = 'the two print different things; print what R prints, or pass ignore=["printed"]'


def printed_differences(r: str, python: str, rules: Rules, path: Path) -> list[Difference]:
    if max(len(r), len(python)) > MOST_PRINTED:
        raise ValueError(
            f"The call prints more than {MOST_PRINTED:,} characters, which is too much to "
            'compare; pass ignore=["printed"].'
        )
    matcher = Matcher(Options(rtol=rules.rtol, atol=rules.atol))
    rows = _failing_rows(_MARK.sub(" ", r), python, matcher)
    # A port may print R's marks as well.
    if rows and _MARK.search(python):
        rows = _failing_rows(r, python, matcher)
    lines = dict.fromkeys((row.r, row.python) for row in rows[:LISTED])
    return [Difference(Kind.VALUE, path, _shown(x), _shown(y), _CAUSE) for x, y in lines]


def _failing_rows(r: str, python: str, matcher: Matcher) -> list[Row]:
    account = PrintedAccount((_tokens(r), _tokens(python)), matcher, {})
    return [row for row in account.rows() if row.fails]


def _tokens(text: str) -> list[Token]:
    transcript = Transcript()
    for number, line in enumerate(text.splitlines(keepends=True)):
        statement = Statement(number, Place("", number), frozenset())
        source = Print(statement, number, statement.place, "", line, Style.TEXT, frozenset())
        transcript.add(source, Context())
    for token in transcript.tokens:
        token.unit = min(token.unit, _COARSEST_UNIT * abs(token.shown or 0))
    return transcript.tokens


def _shown(line: object) -> str:
    return repr(line.text.strip()[:200]) if isinstance(line, Print) else "nothing there"
