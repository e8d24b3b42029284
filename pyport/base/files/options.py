"""The readers' arguments, checked and put in one form each."""

import enum
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import EllipsisType
from typing import IO, Any, TypeAlias, TypedDict

import numpy as np

from pyport.semantics.coercion import as_text
from pyport.validation.scalars import as_count, check_choice

File: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]
# R tells an argument that is left out (here `...`) from NULL (here None).
RowNames: TypeAlias = int | str | Sequence[str] | EllipsisType | None
AsIs: TypeAlias = bool | int | str | Sequence[bool] | Sequence[int] | Sequence[str] | None
ColClasses: TypeAlias = str | Sequence[str | None] | Mapping[str, str | None] | None


class MoreOptions(TypedDict, total=False):
    """The arguments that `read_csv` and its like pass on to `read_table`."""

    numerals: str
    row_names: RowNames
    col_names: Sequence[str] | None
    as_is: AsIs
    try_logical: bool
    na_strings: str | Sequence[str] | None
    col_classes: ColClasses
    nrows: int
    skip: int
    check_names: bool
    strip_white: bool
    blank_lines_skip: bool
    allow_escapes: bool
    flush: bool
    strings_as_factors: bool
    file_encoding: str
    encoding: str
    text: str | Sequence[str] | None
    skip_nul: bool


class Numerals(enum.Enum):
    """What to do with a number that has more digits than a double holds."""

    ALLOW_LOSS = "allow.loss"
    WARN_LOSS = "warn.loss"
    NO_LOSS = "no.loss"


class ColumnClass(enum.Enum):
    GUESS = None
    LOGICAL = "logical"
    INTEGER = "integer"
    NUMERIC = "numeric"
    COMPLEX = "complex"
    CHARACTER = "character"
    FACTOR = "factor"
    DATE = "Date"
    DROP = "NULL"

    @property
    def is_bare(self) -> bool:
        """Whether R reads such a column without regard to blanks, and allows it no quotes."""
        return self.value in ("logical", "integer", "numeric", "complex")


@dataclass(frozen=True)
class Dialect:
    """How text divides into fields. With an empty `sep`, any run of spaces and tabs divides it."""

    sep: bytes
    quotes: bytes
    comment: bytes


@dataclass(frozen=True)
class ReadOptions:
    """`header` and `nrows` are None where the file decides."""

    dialect: Dialect
    header: bool | None
    dec: str
    numerals: Numerals
    row_names: RowNames
    col_names: list[str] | None
    as_is: list[Any]
    try_logical: bool
    na_strings: list[str]
    col_classes: list[ColumnClass] | dict[str, ColumnClass]
    nrows: int | None
    check_names: bool
    fill: bool
    strip_white: bool
    blank_lines_skip: bool
    flush: bool


def as_flag(name: str, value: Any) -> bool:
    if isinstance(value, (int, np.integer, np.bool_)) and value in (0, 1):
        return bool(value)
    raise ValueError(f"{name} must be True or False, not {value!r}.")


def as_list(value: Any) -> list[Any]:
    """Return the elements of a vector, which in R may be a single value or NULL."""
    if value is None:
        return []
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [value]
    return list(value)


def as_texts(value: Any) -> list[str]:
    return [as_text(element) for element in as_list(value)]


def as_character(name: str, value: Any) -> str:
    """Return one ASCII character, or none."""
    if isinstance(value, str) and len(value) <= 1 and value.isascii():
        return value
    raise ValueError(f"{name} must be one ASCII character or '', not {value!r}.")


def as_dialect(sep: Any, quote: Any, comment_char: Any) -> Dialect:
    sep = as_character("sep", "" if sep is None else sep)
    comment = as_character("comment_char", "" if comment_char is None else comment_char)
    quotes = "" if quote is None else quote
    if not (isinstance(quotes, str) and quotes.isascii()):
        raise ValueError(f"quote must be a string of ASCII characters, not {quote!r}.")
    roles = [*{"\n", *(sep or " \t")}, *set(quotes), *comment]
    if len(set(roles)) < len(roles):
        raise ValueError(
            f"sep, quote and comment_char must share no character, "
            f"but are {sep!r}, {quotes!r} and {comment!r}."
        )
    return Dialect(sep.encode(), quotes.encode(), comment.encode())


def as_decimal_mark(dec: Any) -> str:
    mark = as_character("dec", dec)
    if not mark or mark.isalnum() or mark.isspace() or mark in "+-":
        raise ValueError(f"dec must be a mark such as '.' or ',', not {dec!r}.")
    return mark


def as_row_limit(nrows: Any) -> int | None:
    if isinstance(nrows, (int, float, np.number)) and (nrows < 0 or nrows == np.inf):
        return None
    return as_count("nrows", nrows)


def as_numerals(numerals: Any) -> Numerals:
    check_choice("numerals", numerals, [choice.value for choice in Numerals])
    return Numerals(numerals)


def as_classes(col_classes: ColClasses) -> list[ColumnClass] | dict[str, ColumnClass]:
    if isinstance(col_classes, Mapping):
        return {column: _as_class(name) for column, name in col_classes.items()}
    return [_as_class(name) for name in as_list(col_classes)] or [ColumnClass.GUESS]


def _as_class(name: Any) -> ColumnClass:
    if name in ("double", "real"):
        return ColumnClass.NUMERIC
    if name in ("POSIXct", "POSIXlt", "raw", "ordered"):
        raise NotImplementedError(f"read_table does not support R's option col_classes={name!r}.")
    if isinstance(name, float) and np.isnan(name):
        return ColumnClass.GUESS
    check_choice("col_classes", name, [choice.value for choice in ColumnClass])
    return ColumnClass(name)
