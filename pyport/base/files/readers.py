"""The public readers, which differ only in their defaults."""

from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from pyport.base.files.frame import read_frame
from pyport.base.files.options import (
    AsIs,
    ColClasses,
    File,
    MoreOptions,
    ReadOptions,
    RowNames,
    as_classes,
    as_decimal_mark,
    as_dialect,
    as_flag,
    as_list,
    as_numerals,
    as_row_limit,
    as_texts,
)
from pyport.base.files.source import load
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_count


def read_table(
    file: File | None = None,
    header: bool | None = None,
    sep: str = "",
    quote: str = "\"'",
    dec: str = ".",
    numerals: str = "allow.loss",
    row_names: RowNames = ...,
    col_names: Sequence[str] | None = None,
    as_is: AsIs = None,
    try_logical: bool = True,
    na_strings: str | Sequence[str] | None = "NA",
    col_classes: ColClasses = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool | None = None,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
    allow_escapes: bool = False,
    flush: bool = False,
    strings_as_factors: bool = False,
    file_encoding: str = "",
    encoding: str = "unknown",
    text: str | Sequence[str] | None = None,
    skip_nul: bool = False,
) -> pd.DataFrame:
    r"""Read a table from a text file, as R's `read.table` does.

    Parameters
    ----------
    file : path or file object, optional
        The file. One whose name ends in .gz, .bz2 or .xz is decompressed.
    header : bool, optional
        Whether the first line names the columns. By default it does if it has one field fewer
        than the rows, which is how `write.table` writes. Without it, columns are V1, V2 ...
    sep : str, default ""
        The character between fields. With "", any run of spaces and tabs separates them.
    quote : str, default "\"'"
        The characters that quote. Inside quotes, the mark itself is written twice, or after a
        backslash when `sep` is "".
    dec : str, default "."
        The decimal mark.
    numerals : {"allow.loss", "warn.loss", "no.loss"}
        Whether numbers with more digits than a double holds are rounded, rounded with a warning,
        or kept as text.
    row_names : int, str, sequence of str or None, optional
        The position (from 0) or the name of the column that holds the row names, or the names
        themselves. By default the first column holds them if the header has no name for it.
        With None, the rows are always numbered.
    col_names : sequence of str, optional
        The names of the columns, in place of the header's.
    as_is : bool, or sequence of bool, int or str, optional
        The columns whose text does not become a factor. By default, `strings_as_factors` decides.
    try_logical : bool, default True
        Whether a column of T, F, TRUE and FALSE is logical.
    na_strings : str or sequence of str, default "NA"
        The fields that are missing, quoted or not. A blank one is missing too, except in text.
    col_classes : str, sequence or dict, optional
        The class of each column, recycled or by name: "logical", "integer", "numeric", "complex",
        "character", "factor", "Date", "NULL" to leave it out, or None to go by its contents.
    nrows : int, default -1
        The most rows to read. A negative number reads them all, and as in R, so does 0.
    skip : int, default 0
        The number of lines to pass over first.
    check_names : bool, default True
        Whether column names are made valid and unique, so that "my name" becomes "my.name".
    fill : bool, optional
        Whether a short row is filled up with blank fields. By default, `not blank_lines_skip`.
    strip_white : bool, default False
        Whether spaces and tabs around a field are removed, outside its quotes.
    blank_lines_skip : bool, default True
        Whether blank lines are passed over.
    comment_char : str, default "#"
        The character that starts a comment, or "" for none.
    allow_escapes : bool, default False
        Only False is supported.
    flush : bool, default False
        Whether fields after the last column are ignored.
    strings_as_factors : bool, default False
        Whether columns of text become factors.
    file_encoding, encoding : str, optional
        The file's encoding, such as "latin1" or "UTF-16". By default it is UTF-8.
    text : str or sequence of str, optional
        The table itself, or its lines, in place of `file`.
    skip_nul : bool, default False
        Whether NUL bytes are left out, instead of being refused.

    Returns
    -------
    DataFrame
        Each column is the first of logical, integer, double, complex and text that fits it.
        Doubles equal R's bit for bit, and a missing one is `NA`. Where values are missing, integers
        are doubles and logicals have the type `boolean`. Row names are text, as in `rownames`.

    Notes
    -----
    Where R would lose, invent or shift data, this raises a `ValueError` that names the line: for
    a long row after the fifth line, a quote that is not closed, another separator than `sep`, a
    title above the header, and the other cases in docs/reading-files.md. The classes "POSIXct"
    and "raw" are not supported.

    Examples
    --------
    >>> base.read_table(text='"n" "ok"\n"first" 1.5 T\n"second" NaN F')
              n     ok
    first   1.5   True
    second  NaN  False
    """
    escapes = {"allow_escapes": as_flag("allow_escapes", allow_escapes)}
    refuse_unsupported("read_table", escapes, {"allow_escapes": False})
    if as_is is None:
        as_is = not as_flag("strings_as_factors", strings_as_factors)
    if fill is None:
        fill = not blank_lines_skip
    if nrows == 0 and not header:
        raise ValueError("nrows must not be 0 unless header is True.")
    if col_names is not None and not as_list(col_names):
        raise ValueError("col_names must have at least one name, not none.")
    options = ReadOptions(
        dialect=as_dialect(sep, quote, comment_char),
        header=None if header is None else as_flag("header", header),
        dec=as_decimal_mark(dec),
        numerals=as_numerals(numerals),
        row_names=row_names,
        col_names=None if col_names is None else as_texts(col_names),
        as_is=as_list(as_is),
        try_logical=as_flag("try_logical", try_logical),
        na_strings=as_texts(na_strings),
        col_classes=as_classes(col_classes),
        nrows=as_row_limit(nrows),
        check_names=as_flag("check_names", check_names),
        fill=as_flag("fill", fill),
        strip_white=as_flag("strip_white", strip_white),
        blank_lines_skip=as_flag("blank_lines_skip", blank_lines_skip),
        flush=as_flag("flush", flush),
    )
    source = load(file, text, file_encoding or encoding, as_flag("skip_nul", skip_nul))
    source = source.without_lines(as_count("skip", skip))
    return read_frame(source, options)


def read_csv(
    file: File | None = None,
    header: bool = True,
    sep: str = ",",
    quote: str = '"',
    dec: str = ".",
    fill: bool = True,
    comment_char: str = "",
    **options: Unpack[MoreOptions],
) -> pd.DataFrame:
    r"""Read a file of comma-separated values, as R's `read.csv` does.

    Parameters
    ----------
    file, header, sep, quote, dec, fill, comment_char
        As in `read_table`. By default there is a header, only double quotes quote, short rows
        are filled up, and nothing is a comment.
    **options
        Any other argument of `read_table`, such as `text`, `na_strings` or `row_names`.

    Returns
    -------
    DataFrame
        The table, with R's column names and types.

    Notes
    -----
    It refuses the files that R would misread, as `read_table` does.

    Examples
    --------
    >>> people = base.read_csv(text="age in years,cabin\n22,\n,C85")
    >>> people["age.in.years"].tolist(), people["cabin"].tolist()
    ([22.0, nan], ['', 'C85'])
    """
    return read_table(
        file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **options
    )


def read_csv2(
    file: File | None = None,
    header: bool = True,
    sep: str = ";",
    quote: str = '"',
    dec: str = ",",
    fill: bool = True,
    comment_char: str = "",
    **options: Unpack[MoreOptions],
) -> pd.DataFrame:
    r"""Read a file with semicolons between fields and decimal commas, as R's `read.csv2` does.

    Parameters
    ----------
    file, header, sep, quote, dec, fill, comment_char
        As in `read_table`. By default there is a header, only double quotes quote, short rows
        are filled up, and nothing is a comment.
    **options
        Any other argument of `read_table`, such as `text`, `na_strings` or `row_names`.

    Returns
    -------
    DataFrame
        The table, with R's column names and types.

    Notes
    -----
    It refuses the files that R would misread, as `read_table` does.

    Examples
    --------
    >>> base.read_csv2(text="item;price\ntea;1,5")
      item  price
    0  tea    1.5
    """
    return read_table(
        file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **options
    )


def read_delim(
    file: File | None = None,
    header: bool = True,
    sep: str = "\t",
    quote: str = '"',
    dec: str = ".",
    fill: bool = True,
    comment_char: str = "",
    **options: Unpack[MoreOptions],
) -> pd.DataFrame:
    r"""Read a file of tab-separated values, as R's `read.delim` does.

    Parameters
    ----------
    file, header, sep, quote, dec, fill, comment_char
        As in `read_table`. By default there is a header, only double quotes quote, short rows
        are filled up, and nothing is a comment.
    **options
        Any other argument of `read_table`, such as `text`, `na_strings` or `row_names`.

    Returns
    -------
    DataFrame
        The table, with R's column names and types.

    Notes
    -----
    It refuses the files that R would misread, as `read_table` does.

    Examples
    --------
    >>> base.read_delim(text="city\trank\nNew York\t1")
           city  rank
    0  New York     1
    """
    return read_table(
        file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **options
    )
