"""`pyport.base` against R's readers of tables. Each side saves an example's text as a file."""

import bz2
import gzip
import lzma
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyport import base
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    example,
    oracle,
    refused,
)
from pyport.catalog.inputs import Generator, pick
from pyport.catalog.machines import Arithmetic
from pyport.parity import Positions
from pyport.resources import DATA

_PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "": bytes,
    "gzip": gzip.compress,
    "bz2": bz2.compress,
    "lzma": lzma.compress,
}
_SUFFIXES = {"gzip": ".gz", "bz2": ".bz2", "lzma": ".xz"}
_CLASSES = {"b": "logical", "i": "integer", "f": "numeric", "O": "character"}
_CLASSES |= {"category": "factor", "Int64": "numeric"}


def _described(frame: pd.DataFrame) -> dict[str, Any]:
    is_numbered = isinstance(frame.index, pd.RangeIndex)
    rows = (frame.index + 1).astype(str) if is_numbered else frame.index
    classes = [_CLASSES.get(dtype.name) or _CLASSES[dtype.kind] for dtype in frame.dtypes]
    return {
        "table": frame.reset_index(drop=True),
        "names": frame.columns.to_numpy(object),
        "rows": rows.to_numpy(object),
        "classes": np.array(classes, object),
    }


def _saving(reader: Callable[..., pd.DataFrame]) -> Callable[..., dict[str, Any]]:
    """Do as `saving` in the oracle does."""

    def read_saved(content: str, saved: dict[str, str] | None = None, **options: Any) -> Any:
        how = {"encoding": "UTF-8", "packer": "", "suffix": ""} | (saved or {})
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"table{how['suffix']}")
            path.write_bytes(_PACKERS[how["packer"]](content.encode(how["encoding"])))
            return _described(reader(path, **options))

    return read_saved


@dataclass
class _Style:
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


def _written(draw: Generator, text: str, style: _Style, is_bare: bool = False) -> str:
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


def _column(draw: Generator, height: int, style: _Style, may_be_empty: bool) -> tuple[Any, ...]:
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


def _restyled(draw: Generator, default: _Style) -> tuple[_Style, dict[str, Any]]:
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
    return _Style(**vars(default) | options), options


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


def _as_text(draw: Generator, records: list[list[str]], style: _Style, skip: int) -> str:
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


def _file(draw: Generator, default: _Style) -> Example:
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


def _bundled(sep: str, dec: str, **options: Any) -> Callable[[], list[Example]]:
    """Rewrite the bundled Portfolio, whose doubles have 17 digits, in a reader's style."""

    def examples() -> list[Example]:
        text = (DATA / "Portfolio.csv").read_text("utf-8")
        return [example(text.replace(",", sep).replace(".", dec), **options)]

    return examples


def _reader(name: str, style: _Style, **real_options: Any) -> Port:
    reader = getattr(base, name)
    return Port(
        name,
        name.replace("read", "saved"),
        {"base": _saving(reader)},
        inputs.generators.map(lambda draw: _file(draw, style)),
        real=_bundled(style.sep or " ", style.dec, **real_options),
        scripts=[oracle(__file__)],
        rests_on=Arithmetic.LONG_DOUBLE,
        # `tryLogical` came with this version.
        requires="getRversion() >= '4.3'",
        covers=[reader],
    )


PORTS = [
    _reader("read_table", _Style("", "\"'", ".", "#", header=False, fill=False), header=True),
    _reader("read_csv", _Style(",")),
    _reader("read_csv2", _Style(";", dec=",")),
    _reader("read_delim", _Style("\t")),
]


def _refuses(port: str, text: str, message: str, *saved: Any, **options: Any) -> Demonstration:
    return refused(port, lambda: example(text, *saved, **options), message)


_FIVE_LINES = "a,b\n1,2\n3,4\n5,6\n7,8\n"

DECLARED = [
    Declared(
        "A file with a row that is too long, after its fifth line",
        "It wraps the surplus fields into a new row",
        "It refuses, unless `flush=True`",
        [
            _refuses("read_csv", _FIVE_LINES + "9,10,11\n", "line 6 has 3"),
            _refuses("read_table", "1 2\n" * 5 + "3 4 5 6\n", "line 6 has 4"),
        ],
    ),
    Declared(
        "A file that is cut off within its last row, without `fill`",
        "It fills the row, with a warning",
        "It refuses",
        [_refuses("read_table", "1 2\n" * 5 + "3", "line 6 has 1")],
    ),
    Declared(
        "A file in which only some rows have a field more than the header, or only an empty one",
        "It takes the first column for row names, and shifts the others under the wrong names",
        "It refuses, unless `row_names` is given",
        [
            _refuses("read_csv", "a,b\n1,2\n3,4,5\n", "line 3 has 3 and line 2 has 2"),
            _refuses("read_delim", "a\tb\n1\t2\t\n3\t4\t\n", "line 2 .* ending in a separator"),
        ],
    ),
    Declared(
        'A file with a quote that is not closed, or a stray mark as in `5" nail`',
        "It takes the following rows or fields into the quote, or drops them",
        "It refuses",
        [
            _refuses("read_csv", _FIVE_LINES + '9,"x\n10,y\n', "line 6 opens one"),
            _refuses("read_csv", 'a,b\n1,5" nail\n2,7" nail\n', "line 2 opens one"),
            _refuses("read_csv", 'a,b\n5",7"\n', "line 2 opens one"),
            _refuses("read_table", "1 'tis\n2 'twas\n", "line 1 opens one", fill=True),
        ],
    ),
    Declared(
        "A file with a doubled quote mark, where white space separates fields",
        "It splits the field in two",
        "It refuses",
        [_refuses("read_table", 'a b\n"x""y" 2\n', "line 2 doubles one")],
    ),
    Declared(
        "A file with another separator than `sep`",
        "It reads one column, or splits at the decimal commas",
        "It refuses, unless `col_names` is given",
        [
            _refuses("read_csv", "a;b\n1;2\n", "line 1 is separated by semicolons"),
            _refuses("read_csv", "a;b\n1,5;2\n", "line 1 is separated by semicolons"),
            _refuses("read_csv2", "a,b\nx,y\n", "line 1 is separated by commas"),
            _refuses("read_delim", "a,b\n1,2\n", "line 1 is separated by commas"),
            _refuses("read_table", "a,b\n1,2\n", "line 1 is separated by commas"),
        ],
    ),
    Declared(
        "A file with a title above its header",
        "It takes the title for the header, and reads numbers as text",
        "It refuses where the title does not fit the rows and a later line looks like a header",
        [
            _refuses("read_csv", "Sales\nyear,total\n2020,5\n", "line 1 looks like a title"),
            _refuses("read_csv2", "Sales;;\n;;\na;b;c\n1;2;3\n", "title; pass skip=2"),
        ],
    ),
    Declared(
        "A file with a spreadsheet's `#N/A`, where `#` starts a comment",
        "It drops the row, or the rest of it",
        "It refuses",
        [_refuses("read_table", "1 2\n#N/A 4\n", "line 2 has #N/A")],
    ),
    Declared(
        'A file of one column with a row that is `""`',
        "It drops the row as a blank line",
        "It refuses, unless `blank_lines_skip=False`",
        [_refuses("read_csv", '"a"\n"x"\n""\n"y"\n', "line 3 holds only an empty text")],
    ),
    Declared(
        "A file of one column whose header is only blanks",
        "It gives row names and no column",
        "It refuses",
        [_refuses("read_csv", " \nx\ny\n", "line 1 holds no names")],
    ),
    Declared(
        "`col_names` with one name too few and no `header`, or `col_classes` with too many",
        "It drops the first row as a header, or reads past the end of each row",
        "It refuses",
        [
            _refuses("read_table", "1 2\n3 4\n", "the 2 fields of line 1", col_names=["a"]),
            _refuses("read_csv", "a\n1\n2\n", "at most 1", col_classes=["integer"] * 2),
        ],
    ),
    Declared(
        "`1 2` in a column of class integer or numeric, or `01/02/2024` in one of class Date",
        "It reads 12, or a day in the year 1, and a date that it cannot read is NA",
        "It refuses",
        [
            _refuses("read_csv", "a\n1 2\n", "line 2 .* has '1 2'", col_classes="integer"),
            _refuses("read_csv", "a\n01/02/2024\n", "line 2 .* has '01/02", col_classes="Date"),
        ],
    ),
    Declared(
        "A file that is not in its `file_encoding`, or holds a NUL",
        "It gives invalid strings, or cuts the field or the file short with a warning",
        "It refuses",
        [
            _refuses(
                "read_csv",
                _FIVE_LINES + "9,é\n10,x\n",
                "line 6 is not",
                {"encoding": "latin1"},
                file_encoding="UTF-8",
            ),
            _refuses("read_csv", "a\nx\n", "NUL", {"encoding": "UTF-16LE"}),
        ],
    ),
    Declared(
        "A compressed file whose name does not end in `.gz`, `.bz2` or `.xz`",
        "It recognises the compression",
        "It refuses",
        [_refuses("read_csv", _FIVE_LINES, "compressed", {"packer": "gzip"})],
    ),
    Declared(
        "A byte order mark before a quote or a comment",
        "It misses the quote or the comment",
        "It reads the file as if there were no mark",
        [
            Demonstration(
                "read_table",
                lambda: example('\ufeff"a" "b"\n1 2\n', header=True),
                Gives(),
                Gives("function(content, ...) saved_table('a b\\n1 2\\n', ...)"),
            )
        ],
    ),
]
