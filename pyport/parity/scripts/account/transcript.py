"""All that one script prints, as a row of tokens with the precision that caught values add."""

import collections
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from pyport.parity.adapters import printed_parts
from pyport.parity.compare.paths import is_within
from pyport.parity.scripts.account.cells import cells_of, contents_of, is_plain
from pyport.parity.scripts.account.tokens import (
    Block,
    Duty,
    Token,
    found_in,
    phrase_spans,
    token_of,
    tokens_in,
    unit_of,
    words_of,
)
from pyport.parity.scripts.account.values import cell_count
from pyport.parity.scripts.observe.events import Caught, Print, Style
from pyport.parity.scripts.options import Options, lists, names_of, parts_named
from pyport.parity.values.rvalue import RType, RValue, fields

# A larger value is proven only whole.
_MOST_CELLS = 20_000
# How many of the caught values that are next in turn may be the one that a number shows.
_WINDOW = 8
_FILLERS = frozenset({"and", "of", "the", "is", "are", "to", "for", "in", "with", "was", "were"})
_POSITION_MARK = re.compile(r"\[\[?\d*,?\d*\]\]?")


class Context(NamedTuple):
    """What the rest of the script says about a print."""

    # The values that may have been rounded before they were caught.
    rounded: Collection[Caught] = ()
    # The strings in the data that its statement reads.
    data: Iterable[str] = ()


class _Number(NamedTuple):
    value: float
    unrounded: float | None
    caught: Caught


class Transcript:
    def __init__(self, options: Options | None = None, is_file: bool = False) -> None:
        """`options` are given for R's side, to which their names refer."""
        self._is_file = is_file
        self.tokens: list[Token] = []
        self._options = options or Options()
        self._label: list[Token] = []
        self._is_new_line = True
        self._line_start = 0
        self._last_value: Token | None = None

    def add(self, source: Print, context: Context) -> None:
        start = len(self.tokens)
        displayed = source.caught[0] if len(source.caught) == 1 else None
        if source.style is Style.DISPLAY and displayed and not _is_text(displayed.value):
            self._add_block(source, displayed, source.text, context)
        elif source.style is Style.FOREIGN or (source.style is Style.DISPLAY and not displayed):
            self._add_foreign(source, source.text, context.data)
        else:
            self._add_pieces(source, context)
        if self._options.ignore or self._options.only or self._options.positions:
            self._apply_options(source, self.tokens[start:])

    def _apply_options(self, source: Print, tokens: list[Token]) -> None:
        names = {caught: names_of(source, caught) for caught in [None, *source.caught]}
        ignored = {caught: self._options.leaves_out(each) for caught, each in names.items()}
        # A word may have come from any of the values.
        is_any_ignored = any(ignored[x] for x in source.caught if not _is_number(x.value))
        ignored[None] = is_any_ignored or all(ignored[x] for x in source.caught or names)
        for token in tokens:
            token.is_ignored |= ignored[token.caught]
            is_position = lists(self._options.positions, names[token.caught])
            if is_position and token.shown is not None and token.duty is Duty.DATA:
                token.exact = token.shown = token.shown - 1

    def _add_pieces(self, source: Print, context: Context) -> None:
        text = source.text
        if source.style is not Style.TEXT:
            text = _POSITION_MARK.sub(" ", text).replace("\\n", "\n").replace("\\t", " ")
        blocks = []
        at = 0
        for caught in source.caught:
            found = text.find(caught.text, at) if caught.text else -1
            if found >= 0:
                blocks.append((caught, text[at:found]))
                at = found + len(caught.text)
        displayed = {caught for caught, _ in blocks}
        inline = [each for each in source.caught if each not in displayed]
        numbers = collections.deque(filter(None, map(_numbers_in, inline)))
        for caught, before in blocks:
            self._add_text(source, before, inline, numbers, context)
            self._add_block(source, caught, caught.text, context)
        self._add_text(source, text[at:], inline, numbers, context)

    def _add_text(
        self,
        source: Print,
        text: str,
        inline: list[Caught],
        numbers: "collections.deque[collections.deque[_Number]]",
        context: Context,
    ) -> None:
        strings = [x for each in inline for x in strings_in(each.value)]
        # A rule of stars is as fixed as one that is written out.
        rules = (x for x in strings if len(x) > 9 and len(set(x.strip())) == 1 and not x.isalnum())
        repeats = max((each.value.size for each in inline), default=1)
        spans = phrase_spans(text, source.wording, "\0".join(strings), max(repeats, 1))
        for rule in rules if not source.sources & _names_in(inline) else ():
            text = text.replace(rule, " " * len(rule), 1)
        phrases: dict[int, list[Token]] = collections.defaultdict(list)
        line_start = 0
        for found in found_in(text):
            if found.lastgroup == "newline" and self._is_file:
                self._end_line(source, text[line_start : found.start()])
                line_start = found.end()
            if found.lastgroup in ("pause", "newline"):
                self._pause(is_new_line=found.lastgroup == "newline")
                continue
            phrase = spans[found.start()]
            if phrase and spans[found.end() - 1 - found[0].endswith(".")] == phrase:
                token = token_of(found, Duty.CHOSEN if source.is_chosen else Duty.FIXED, source)
                token.phrase = phrases[phrase]
                token.phrase.append(token)
                self._append(token)
                continue
            tokens = [token_of(found, Duty.DATA, source)]
            if not _add_precision(tokens[0], numbers, context) and numbers and "," in found[0]:
                tokens = tokens_in(found[0], Duty.DATA, source)
                for token in tokens:
                    _add_precision(token, numbers, context)
            for token in tokens:
                self._append(token)

    def _add_foreign(self, source: Print, text: str, data: Iterable[str]) -> None:
        """The numbers decide, and the words that come from the data. Without numbers, all do."""
        found = list(found_in(_POSITION_MARK.sub(" ", text).replace("<", " < ")))
        has_numbers = any(each.lastgroup in ("number", "grouped") for each in found)
        words = {x.text for each in data for x in tokens_in(each, Duty.DATA, source)}
        previous = ""
        for each in found:
            if each.lastgroup in ("pause", "newline"):
                self._pause(is_new_line=each.lastgroup == "newline")
                continue
            token = token_of(each, Duty.DATA, source)
            is_data = token.shown is not None or token.text in ("NA", "TRUE", "FALSE", "Inf")
            if has_numbers and not is_data and token.text not in words:
                token.duty = Duty.FIXED
            token.is_bound = previous == "<" and 0 < (token.shown or 0) <= 0.001
            previous = token.text
            self._append(token)

    def _add_block(self, source: Print, caught: Caught, text: str, context: Context) -> None:
        value = caught.value
        block = Block(caught, label=_words(self._label), is_plain=is_plain(value))
        block.is_object = value.type is RType.LIST and not value.is_frame
        start = len(self.tokens)
        if cell_count(printed_parts(value) or value) > _MOST_CELLS and block.is_plain:
            self._append(Token(f"all of {caught.name}", Duty.DATA, source))
        elif block.is_plain and value.type is not RType.OPAQUE:
            self._add_cells(source, block, context)
        else:
            block.is_plain = False
            self._add_foreign(source, _without_call(text, value), ())
        block.tokens = self.tokens[start:]
        if not value.size:
            self._append(Token("NA", Duty.DATA, source))
            block.tokens = self.tokens[start:]
        elif not any(token.duty is Duty.DATA for token in block.tokens) and not block.is_plain:
            self._append(Token(f"all of {caught.name}", Duty.DATA, source))
            block.tokens = self.tokens[start:]
        for token in block.tokens:
            token.block = block
            token.caught = caught
            block.size += token.duty is Duty.DATA
        self._label = []

    def _add_cells(self, source: Print, block: Block, context: Context) -> None:
        caught = block.caught
        cells = list(cells_of(caught.value))
        unrounded = list(cells_of(caught.unrounded)) if caught.unrounded else []
        if caught in context.rounded and len(unrounded) != len(cells):
            units = [unit_of(repr(x.content)) for x in cells if isinstance(x.content, float)]
            block.unit = min(units, default=0) if any(_has_decimals(x) for x in cells) else 0
        names = names_of(source, caught) if self._options.ignore else set()
        ignored = [path[1:] for path in parts_named(self._options.ignore, names, "")]
        for i, cell in enumerate(cells):
            duty = Duty.FIXED if cell.axis else Duty.DATA
            if isinstance(cell.content, str):
                tokens = tokens_in(cell.content, duty, source) if cell.content else []
            else:
                tokens = [Token(repr(cell.content), duty, source, cell.content, block.unit)]
                exact = unrounded[i].content if len(unrounded) == len(cells) else cell.content
                tokens[0].exact = None if block.unit or isinstance(exact, str) else exact
            for token in tokens:
                token.index = len(self.tokens)
                token.label = words_of(cell.label) or (block.label if i < 2 else frozenset())
                token.phrase = tokens
                token.part = cell.path[:1]
                token.axis = cell.axis
                token.is_ignored = any(is_within(cell.path, path) for path in ignored)
                self.tokens.append(token)

    def _pause(self, is_new_line: bool) -> None:
        """A comma ends a label. A line's end does not, if it is a heading for what follows."""
        if not is_new_line or self._last_value is not None:
            self._label = []
        self._last_value = None
        self._is_new_line = is_new_line

    def _end_line(self, source: Print, text: str) -> None:
        """In a file, lines count. So do the words of one without data, and bare data's commas."""
        line = self.tokens[self._line_start :]
        fixed = [token for token in line if token.duty is Duty.FIXED]
        for token in fixed if len(fixed) == len(line) else ():
            token.duty = Duty.CHOSEN
        separators = "" if fixed else "".join(each for each in ",;|\t" if each in text)
        if line:
            self._append(Token(f"{separators}\n", Duty.DATA, source))
        self._line_start = len(self.tokens)

    def _append(self, token: Token) -> None:
        token.index = len(self.tokens)
        self.tokens.append(token)
        token.label = _words(self._label)
        if token.duty is Duty.DATA:
            self._label = []
            self._last_value = token
        else:
            self._label = [token] if self._is_new_line else [*self._label[-9:], token]
            if self._last_value is not None:
                self._last_value.trailer = _words(self._label)
        self._is_new_line = False


def _words(tokens: list[Token]) -> frozenset[str]:
    return frozenset(token.text.casefold() for token in tokens) - _FILLERS


def _names_in(caught: list[Caught]) -> set[str]:
    """Return the variables from which the strings among these may have been made."""
    codes = (each.name for each in caught if _is_text(each.value))
    return {name for code in codes for name in re.findall(r"[\w.]+(?![\w.(])", code)}


def _has_decimals(cell: object) -> bool:
    content = getattr(cell, "content", None)
    return isinstance(content, float) and not content.is_integer()


def _is_text(value: RValue) -> bool:
    is_labelled = "names" in value.attributes or bool(value.notes.axes)
    is_one = value.size == 1 and not is_labelled
    return value.type is RType.CHARACTER and (is_one or value.inherits("glue"))


def _is_number(value: RValue) -> bool:
    return value.type in (RType.INTEGER, RType.DOUBLE) and "class" not in value.attributes


def strings_in(value: RValue) -> list[str]:
    if value.type is RType.LIST:
        return [text for item in value.data for text in strings_in(item)]
    texts = value.data if value.type is RType.CHARACTER else value.attribute("levels")
    return list(filter(None, texts[:_MOST_CELLS]))


def _without_call(text: str, value: RValue) -> str:
    call = fields(value).get("call") if value.type is RType.LIST else None
    if call is None or call.type is not RType.OPAQUE or not call.data.text:
        return text
    return re.sub(r"\s*".join(map(re.escape, "".join(call.data.text.split()))), "", text)


def _numbers_in(caught: Caught) -> "collections.deque[_Number]":
    def flat(value: RValue | None) -> list[float]:
        if value is None or value.type is RType.OPAQUE:
            return []
        if value.type is RType.LIST:
            return [number for item in value.data for number in flat(item)]
        is_numeric = value.type in (RType.INTEGER, RType.DOUBLE) and not value.inherits("factor")
        contents = contents_of(value) if is_numeric else []
        return [each for each in contents if not isinstance(each, str)]

    values = flat(caught.value)
    unrounded = flat(caught.unrounded)
    if len(unrounded) != len(values):
        return collections.deque(_Number(value, None, caught) for value in values)
    return collections.deque(_Number(*pair, caught) for pair in zip(values, unrounded, strict=True))


def _add_precision(
    token: Token, numbers: "collections.deque[collections.deque[_Number]]", context: Context
) -> bool:
    """Find the caught number that a token shows, among those that are next in turn."""
    if token.shown is None:
        return False
    for scale in (1, 100):  # A share may be shown as a percentage.
        for i in range(min(len(numbers), _WINDOW)):
            value, unrounded, caught = numbers[i][0]
            if abs(scale * value - token.shown) > token.unit * 0.501 + 1e-14 * abs(token.shown):
                continue
            numbers[i].popleft()
            if not numbers[i]:
                del numbers[i]
            token.caught = caught
            is_rounded = caught in context.rounded and unrounded is None and value == token.shown
            if not is_rounded:
                token.exact = scale * (value if unrounded is None else unrounded)
            return True
    return False
