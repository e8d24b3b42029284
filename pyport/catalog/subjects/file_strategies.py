"""Generates the text of a table in a file, in any style that R reads rightly."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pyport.catalog.entries import Example, example
from pyport.catalog.inputs import Generator, pick
from pyport.parity import Positions

_SUFFIXES = {"gzip": ".gz", "bz2": ".bz2", "lzma": ".xz"}


@dataclass
class Dialect:
    """How a file is written. Each reader has one by default."""

    sep: str
    quote: str = '"'
    dec: str = "."
    comment_char: str = ""
    header: bool = True
    fill: bool = True


def _sometimes(draw: Generator, share: float = 0.15) -> bool:
    return bool(draw.random() < share)


def _digits(draw: Generator, most: int) -> str:
    return "".join(map(str, draw.integers(0, 10, draw.integers(1, most + 1))))


def _integer(draw: Generator) -> str:
    return str(pick(draw, _digits(draw, 9), f"-{_digits(draw, 3)}", "+7", "-0", "2147483647"))


def _decimal(draw: Generator) -> str:
    short = f"{draw.normal() * 100:.{draw.integers(0, 7)}f}"
    long = f"{_digits(draw, 22)}.{_digits(draw, 22)}"
    scientific = f"{_digits(draw, 18)}{pick(draw, 'e', 'E')}{draw.integers(-340, 310)}"
    return str(pick(draw, short, repr(draw.normal()), long, scientific))


def _one_of(*texts: str) -> Callable[[Generator], str]:
    return lambda draw: str(pick(draw, *texts))


_odd_number = _one_of(
    "NaN", "nan", "NAN", "Inf", "-inf", "Infinity", "0x1F", "-0x1.8p3", "2147483648", "-2147483648",
    "5.", ".5", "1", "1e-320", "1e999", "9007199254740993",
)  # fmt: skip
_near_miss = _one_of("1", "2.5", "T", "true", "False", "1e", "1L", "1d3", "-", ".", "0x", "1 000")
_word = _one_of(
    "a", "B", "b", "Zoë", "New York", " padded ", "None", "N/A", "null", "it's", "#1", "a,b", "a;b",
    'say "hi"', "two\nlines", "tab\there", "back\\slash",
)  # fmt: skip
_name = _one_of("a", "a", "a.1", "b", "my name", "2nd", "_x", ".5", "if", "NA", "é%", "a-b", "X")
# What a column is filled from, and the classes that it can be declared to have.
_KINDS: list[tuple[Callable[[Generator], str], list[str]]] = [
    (_integer, ["integer", "numeric"]),
    (_decimal, ["numeric"]),
    (_decimal, ["double"]),
    (_odd_number, ["numeric"]),
    (_one_of("T", "F", "TRUE", "FALSE"), ["logical"]),
    (_one_of("T", "true", "False"), ["logical"]),
    (_near_miss, []),
    (_word, []),
    (_word, []),
]


def _written(draw: Generator, text: str, style: Dialect, is_bare: bool = False) -> str:
    """Write one field, in quotes if it needs them and now and then if not."""
    if style.sep:
        special = f"\n\t,;{style.quote}{style.comment_char}".replace(style.dec, "") + style.sep
    else:
        special = f"\n\t,; {style.comment_char}".replace(style.dec, "")
    needs_quotes = any(character in special for character in text) or not (text or style.sep)
    if needs_quotes or (text and not is_bare and _sometimes(draw)):
        mark = pick(draw, *style.quote)
        escape = mark if style.sep else "\\"
        text = mark + text.replace(mark, escape + mark) + mark
    if _sometimes(draw, 0.06):
        text = pick(draw, f" {text}", f"{text} ")
    return text


def _column(draw: Generator, height: int, style: Dialect, may_be_empty: bool) -> tuple[Any, ...]:
    """Return the fields of a column, and a class that suits them."""
    make, bare_classes = pick(draw, *_KINDS)
    is_bare = bool(bare_classes) and _sometimes(draw, 0.5)
    gaps = ["NA", ""] if may_be_empty and (style.sep or not is_bare) else ["NA"]
    share_missing = pick(draw, 0, 0, 0.2, 0.2, 0.9)
    fields = []
    for _ in range(height):
        text = pick(draw, *gaps) if _sometimes(draw, share_missing) else make(draw)
        fields.append(_written(draw, text.replace(".", style.dec), style, is_bare))
    classes = bare_classes if is_bare else [None, "character", "factor"]
    return fields, pick(draw, *classes)


def _restyled(draw: Generator, default: Dialect) -> tuple[Dialect, dict[str, Any]]:
    """Depart from a reader's defaults here and there, and return the arguments that say so."""
    choices: dict[str, list[Any]] = {
        "sep": ["", ";", "\t", "|"],
        "quote": ['"', "'", "\"'"],
        "comment_char": ["", "#", "%"],
        "header": [True, False],
        "fill": [True, False],
        "dec": ["."],
    }
    options = {name: pick(draw, *each) for name, each in choices.items() if _sometimes(draw, 0.25)}
    if options.get("sep", default.sep) != "," and _sometimes(draw):
        options["dec"] = ","
    return Dialect(**vars(default) | options), options


def _reading_options(draw: Generator, height: int) -> dict[str, Any]:
    """Choose among the arguments that suit any file."""
    choices: dict[str, list[Any]] = {
        "numerals": ["no.loss"],
        "as_is": [False, [True, False], Positions(0)],
        "try_logical": [False],
        "na_strings": [["NA", ""], ["NA", "N/A", "1", "a"]],
        "nrows": [2, 3, max(height, 2), height + 3],
        "check_names": [False],
        "strip_white": [True],
        "strings_as_factors": [True],
    }
    return {name: pick(draw, *each) for name, each in choices.items() if _sometimes(draw)}


def _as_text(draw: Generator, records: list[list[str]], style: Dialect, skip: int) -> str:
    """Join the records, with blank lines and comments among them."""
    lines = ['A "title, to skip'] * skip
    for record in records:
        if _sometimes(draw, 0.08):
            lines.append(f"{style.comment_char} it's a note" if style.comment_char else "")
        line = (style.sep or pick(draw, " ", "\t", "   ")).join(record)
        if style.comment_char and _sometimes(draw, 0.08):
            line += f'{style.comment_char} a "remark'
        lines.append(line)
    ending = pick(draw, "\n", "\n", "\r\n", "\r")
    return str(ending.join(lines) + pick(draw, ending, ending, "", "\n\n"))


def _saved(draw: Generator, options: dict[str, Any]) -> dict[str, str] | None:
    """Choose a compression or an encoding for some files, and tell `options` of the latter."""
    if _sometimes(draw, 0.08):
        packer = pick(draw, *_SUFFIXES)
        return {"packer": packer, "suffix": _SUFFIXES[packer]}
    if _sometimes(draw, 0.08):
        options["file_encoding"] = pick(draw, "latin1", "CP1252", "UTF-16LE")
        return {"encoding": options["file_encoding"]}
    return None


def table_file(draw: Generator, default: Dialect) -> Example:
    """Generate a file that R reads rightly, and the arguments for it."""
    style, options = _restyled(draw, default)
    width = int(draw.integers(1, 6))
    height = int(draw.integers(0 if style.header else 1, 10))
    # In a single column, an empty field is a blank line.
    made = [_column(draw, height, style, may_be_empty=width > 1) for _ in range(width)]
    rows = [list(row) for row in zip(*(fields for fields, _ in made), strict=True)]
    classes = [column_class for _, column_class in made]
    header = [_written(draw, _name(draw), style) for _ in range(width)]
    options |= _reading_options(draw, height)

    shape = pick(draw, "plain", "plain", "ragged", "labelled", "write.table")
    if shape == "ragged" and style.fill and width > 2:
        for row in rows[1:]:
            del row[draw.integers(2, width + 1) :]
    elif shape == "labelled":
        header.insert(0, _written(draw, pick(draw, "", "id"), style))
        prefix = pick(draw, "", "row", "0.")
        rows = [[f"{prefix}{2 * i + 3}", *row] for i, row in enumerate(rows)]
        classes.insert(0, None)
        options["row_names"] = Positions(0)
    elif shape == "write.table" and height and ("header" not in options or style.header):
        style.header = True
        header.append("last")
        rows = [[str(i + 2), *row, "0"] for i, row in enumerate(rows)]
        classes = [None, *classes, "NULL"]
        if _sometimes(draw):
            options["row_names"] = None

    if _sometimes(draw, 0.25):
        options["col_classes"] = classes
    if _sometimes(draw):
        options["col_names"] = [_name(draw) for _ in header]
    if _sometimes(draw):
        options["skip"] = int(draw.integers(1, 3))
    records = [header, *rows] if style.header else rows
    text = _as_text(draw, records, style, options.get("skip", 0))
    saved = _saved(draw, options)
    return example(text, saved, **options)
