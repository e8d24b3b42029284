"""Gives each column its type: the one that was asked for, or the first that fits, as in R."""

import datetime
import functools
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from pyport.base.factors import factor
from pyport.base.files.fields import Records
from pyport.base.files.layout import FileLayout
from pyport.base.files.options import ColumnClass, Numerals, ReadOptions
from pyport.runtime.threads import run, slices
from pyport.semantics.cells import Cells
from pyport.semantics.coercion import (
    ALL_LOGICAL_WORDS,
    LOGICAL_WORDS,
    SPACES,
    complete_numbers,
    is_complex,
    parse_complex,
)
from pyport.semantics.decimals import ASCII_SPACES, DECIMALS_AT_ONCE, Kind, Numbers, parse_decimals
from pyport.semantics.missing import NA
from pyport.semantics.types import Bools, Ints, Vector

# Neighbouring columns are read together, since they share the lines of the processor's cache.
_COLUMNS_AT_ONCE = 32


@dataclass(frozen=True)
class _Column:
    """The cells of one column, with those that are plain decimals already read."""

    position: int
    is_na: Bools
    numbers: Numbers
    # A column of plain decimals never needs its cells again.
    find_cells: Callable[[], Cells]

    @functools.cached_property
    def cells(self) -> Cells:
        return self.find_cells()

    @property
    def is_missing(self) -> Bools:
        """Which cells are NA or blank. Only in text is a blank not missing."""
        missing: Bools = self.numbers.kinds == Kind.MISSING.value
        return missing


@dataclass(frozen=True)
class ColumnReader:
    records: Records
    layout: FileLayout
    options: ReadOptions

    def read(self, as_is: list[bool]) -> dict[int, Vector]:
        """Return the columns that are kept, by position. Text is a factor unless `as_is`."""
        vectors = {}
        for column in self._columns():
            column_class = self.layout.classes[column.position]
            is_label = self.layout.has_labels and column.position == 0
            if column_class.is_bare:
                vector = self._read_bare(column, column_class)
            elif is_label or column_class is ColumnClass.CHARACTER:
                vector = _text(column)
            elif column_class is ColumnClass.FACTOR:
                vector = _factor(column)
            elif column_class is ColumnClass.DATE:
                vector = self._read_dates(column)
            else:
                vector = self._guess(column, as_is[column.position])
            vectors[column.position] = vector
        return dict(sorted(vectors.items()))

    def _columns(self) -> Iterator[_Column]:
        """Short columns are prepared many at a time, since each call of NumPy has its price."""
        classes = self.layout.classes
        height = len(self.layout.rows)
        kept = [place for place, kind in enumerate(classes) if kind is not ColumnClass.DROP]
        bare = [place for place in kept if classes[place].is_bare]
        others = [place for place in kept if not classes[place].is_bare]
        size = max(DECIMALS_AT_ONCE // max(height, 1), _COLUMNS_AT_ONCE)
        for places, is_bare in ((bare, True), (others, False)):
            for first in range(0, len(places), size):
                yield from self._prepare(places[first : first + size], is_bare)

    def _prepare(self, places: list[int], is_bare: bool) -> Iterator[_Column]:
        rows = self.layout.rows
        values = [np.empty(len(rows)) for _ in places]
        kinds = np.empty((len(places), len(rows)), np.uint8)
        is_na = np.empty(kinds.shape, bool)

        def parse(block: slice) -> None:
            cells = self._select(rows[block], places, is_bare)
            numbers = parse_decimals(cells, self.options.dec)
            found = cells.equal_any(self.options.na_strings)
            numbers.kinds[found] = Kind.MISSING
            is_na[:, block] = found.reshape(len(places), -1)
            kinds[:, block] = numbers.kinds.reshape(len(places), -1)
            for own, part in zip(values, numbers.values.reshape(len(places), -1), strict=True):
                own[block] = part

        blocks = slices(0, len(rows), DECIMALS_AT_ONCE // len(places))
        run(parse, blocks, "reading", uses_blas=False)
        for number, place in enumerate(places):
            # Taken off the list, the values are freed as soon as the column has another type.
            numbers = Numbers(values.pop(0), kinds[number])
            find_cells = functools.partial(self._select, rows, [place], is_bare)
            yield _Column(place, is_na[number], numbers, find_cells)

    def _select(self, rows: Ints, places: list[int], is_bare: bool) -> Cells:
        cells = self.records.select(rows, np.array(places))
        if is_bare:
            return self._as_bare(cells)
        if self.options.strip_white:
            cells = self.records.stripped(cells)
        return self.records.unquoted(cells)

    def _as_bare(self, cells: Cells) -> Cells:
        """Take the blanks away, but keep the quote marks, since R allows none here."""
        cells = cells.stripped()
        if b" " not in cells.joined():
            return cells
        # R drops every blank, and so reads "1 2" as 12. Only between thousands is that right.
        spacing = r"(?<=\d) (?=\d{3}(?!\d))|(?<=[+-]) +| +(?=[+-])"
        return Cells.of(re.sub(spacing, "", text) for text in cells.texts())

    def _guess(self, column: _Column, as_is: bool) -> Vector:
        """Return the first of logical, integer, double, complex and text that holds every cell."""
        options = self.options
        vector: Vector | int | None
        stranger = _complete(column, options.dec)
        if stranger is None:
            vector = self._guess_numbers(column)
        elif column.cells.text(stranger) in LOGICAL_WORDS:
            vector = _logical(column, LOGICAL_WORDS) if options.try_logical else None
        elif is_complex(column.cells.text(stranger), options.dec):
            vector = parse_complex(column.cells, column.is_na, options.dec)
        else:
            vector = None
        if vector is None or isinstance(vector, int):
            return _text(column) if as_is else _factor(column)
        return vector

    def _guess_numbers(self, column: _Column) -> Vector | None:
        kinds = column.numbers.kinds
        kind = int(kinds.max(initial=0))
        if kind == Kind.MISSING and self.options.try_logical:
            return _nullable(np.zeros(len(kinds), bool), column.is_missing)
        if kind <= Kind.INTEGER:
            # No integer is -0.
            column.numbers.values[:] += 0.0
            # statsmodels fails on the NA of pandas' `Int64`, and a double holds any integer of R's.
            return _doubles(column) if column.is_missing.any() else _integers(column)
        # R tests the first cell that is no integer more strictly, and takes NAN for NA and an N.
        first_double = int((kinds > Kind.INTEGER.value).argmax())
        is_nan = np.isnan(column.numbers.values[first_double])
        if is_nan and column.cells.text(first_double).lstrip(ASCII_SPACES).startswith("NA"):
            return None
        if kind == Kind.INEXACT and self.options.numerals is Numerals.NO_LOSS:
            return None
        if kind == Kind.INEXACT and self.options.numerals is Numerals.WARN_LOSS:
            where = self._describe(column, int(kinds.argmax()))
            warnings.warn(f"A double cannot hold every digit where {where}.", stacklevel=2)
        return _doubles(column)

    def _read_bare(self, column: _Column, column_class: ColumnClass) -> Vector:
        dec = self.options.dec
        vector: Vector | int
        if column_class is ColumnClass.LOGICAL:
            vector = _logical(column, ALL_LOGICAL_WORDS)
        elif column_class is ColumnClass.COMPLEX:
            vector = parse_complex(column.cells, column.is_na, dec)
        elif column_class is ColumnClass.INTEGER:
            is_wrong = column.numbers.kinds > Kind.INTEGER
            vector = int(is_wrong.argmax()) if is_wrong.any() else _integers(column)
        else:
            stranger = _complete(column, dec)
            vector = _doubles(column) if stranger is None else stranger
        if isinstance(vector, int):
            self._refuse(column, vector, f"{column_class.value} values without quotes")
        return vector

    def _read_dates(self, column: _Column) -> Vector:
        """As in R, the first date sets the separator, and a time after a date is left out."""
        present = np.flatnonzero(~column.is_missing)
        codes, texts = pd.factorize(np.array(column.cells[present].stripped().texts(), object))
        mark = "/" if len(texts) and "/" in texts[0][:5] else "-"
        days = np.array([_parse_date(text, mark) for text in texts], "datetime64[D]")[codes]
        if np.isnat(days).any():
            row = int(present[np.isnat(days).argmax()])
            self._refuse(column, row, f"dates such as 2024{mark}12{mark}31")
        dates = np.full(len(column.cells), np.datetime64("NaT", "s"))
        dates[present] = days
        return dates

    def _describe(self, column: _Column, row: int) -> str:
        line = self.records.line_of(self.layout.rows[row])
        return f"line {line} of {self.records.source.name} has {column.cells.text(row)!r}"

    def _refuse(self, column: _Column, row: int, wanted: str) -> NoReturn:
        name = self.layout.names[column.position]
        raise ValueError(
            f"Column {name!r} must hold {wanted}, as col_classes says, "
            f"but {self._describe(column, row)}."
        )


def _complete(column: _Column, dec: str) -> int | None:
    """Read the rarer numbers too, and return the position of the first cell that is none."""
    if column.numbers.kinds.max(initial=0) < Kind.OTHER.value:
        return None
    return complete_numbers(column.cells, column.numbers, dec)


def _parse_date(text: str, mark: str) -> datetime.date | None:
    found = re.match(rf"(\d{{4}}){mark}(\d\d?){mark}(\d\d?)(?!\d)", text, re.ASCII)
    if found is None:
        return None
    try:
        return datetime.date(*map(int, found.groups()))
    except ValueError:
        return None


def _nullable(values: Any, is_missing: Bools) -> Vector:
    """Use pandas' nullable types only where NumPy's cannot serve."""
    if not is_missing.any():
        return np.asarray(values)
    if values.dtype == bool:
        return pd.arrays.BooleanArray(values, is_missing)
    return pd.arrays.IntegerArray(values, is_missing)


def _logical(column: _Column, words: dict[str, bool]) -> Vector | int:
    """Return the logical values, or the position of the first cell that is none."""
    is_missing = column.is_missing
    is_true = column.cells.equal_any(word for word in words if words[word])
    for position in np.flatnonzero(~(is_missing | column.cells.equal_any(words))):
        if column.cells.text(int(position)).strip(SPACES):
            return int(position)
        is_missing[position] = True
    return _nullable(is_true, is_missing)


def _integers(column: _Column) -> Vector:
    is_missing = column.is_missing
    values = column.numbers.values
    values[is_missing] = 0
    # The integers take the doubles' place in memory.
    integers = values.view(np.int64)
    integers[:] = values
    return _nullable(integers, is_missing)


def _doubles(column: _Column) -> Vector:
    column.numbers.values[column.is_missing] = NA
    return column.numbers.values


def _text(column: _Column) -> Vector:
    strings: Vector = column.cells.as_strings(column.is_na)
    return strings


def _factor(column: _Column) -> Vector:
    return factor(np.asarray(_text(column), object))
