"""`pyport.base` against R's readers of tables. Each side saves an example's text as a file."""

import bz2
import gzip
import lzma
import tempfile
from collections.abc import Callable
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
from pyport.catalog.machines import Arithmetic
from pyport.catalog.subjects.file_strategies import Dialect, table_file
from pyport.resources import DATA

_PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "": bytes,
    "gzip": gzip.compress,
    "bz2": bz2.compress,
    "lzma": lzma.compress,
}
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


def _bundled(sep: str, dec: str, **options: Any) -> Callable[[], list[Example]]:
    """Rewrite the bundled Portfolio, whose doubles have 17 digits, in a reader's style."""

    def examples() -> list[Example]:
        text = (DATA / "Portfolio.csv").read_text("utf-8")
        return [example(text.replace(",", sep).replace(".", dec), **options)]

    return examples


def _reader(name: str, style: Dialect, **real_options: Any) -> Port:
    reader = getattr(base, name)
    return Port(
        name,
        name.replace("read", "saved"),
        {"base": _saving(reader)},
        inputs.generators.map(lambda draw: table_file(draw, style)),
        real=_bundled(style.sep or " ", style.dec, **real_options),
        scripts=[oracle(__file__)],
        rests_on=Arithmetic.LONG_DOUBLE,
        # Earlier versions do not read NAN as a number.
        requires="getRversion() >= '4.5'",
        covers=[reader],
    )


PORTS = [
    _reader("read_table", Dialect("", "\"'", ".", "#", header=False, fill=False), header=True),
    _reader("read_csv", Dialect(",")),
    _reader("read_csv2", Dialect(";", dec=",")),
    _reader("read_delim", Dialect("\t")),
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
