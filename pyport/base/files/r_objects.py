"""The objects that rdata parses, as NumPy's and pandas' own.

rdata's conversions are not used: they lose NA in text, and write numbers otherwise than R.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.cells import Cells
from pyport.semantics.coercion import as_text
from pyport.semantics.missing import NA, is_na
from pyport.semantics.times import DAY, SECONDS_IN, as_microseconds, zone_named
from pyport.semantics.types import Bools, Ints
from pyport.validation.frames import IS_MATRIX, marked_as_table

_NUMBERS = {"LGL", "INT", "REAL", "CPLX"}
# The marks of a string's encoding.
_LATIN_1 = 1 << 2
_UTF_8 = 1 << 3
_NA_INTEGER64 = np.iinfo(np.int64).min


class UnreadableError(Exception):
    """Its message names what the file holds."""


class Strings(NamedTuple):
    """A long vector of strings, still in the file's bytes, and the marks of their encodings."""

    cells: Cells
    marks: Ints
    is_na: Bools


def _followed(node: Any) -> Any:
    return node.referenced_object if node.info.type.name == "REF" else node


def _pairs(node: Any) -> dict[str, Any]:
    """Return the items of a pairlist, such as a vector's attributes, by their tags."""
    items: dict[str, Any] = {}
    while node is not None and node.info.type.name == "LIST":
        tag = _followed(node.tag).value.value.decode() if node.tag else f"_{len(items)}"
        items[tag], node = node.value
    return items


class Converter:
    """`encoding` is that of the R that wrote the file, for strings without a mark."""

    def __init__(self, encoding: str, most_bytes: int) -> None:
        self._encoding = encoding
        # A short file can hold a sequence of any length.
        self._room = most_bytes

    def whole(self, node: Any) -> Any:
        value = self._value(node)
        if value is None and node.info.type.name != "NILVALUE":
            raise UnreadableError("a function, an environment or an S4 object, and no data")
        return value

    def _value(self, node: Any) -> Any:
        node = _followed(node)
        if node.info.type.name == "LIST":
            return {name: self._value(item) for name, item in _pairs(node).items()}
        elements, attributes = self._parts(node)
        if elements is None:
            return None
        if isinstance(elements, list):
            return self._list(elements, attributes)
        return self._shaped(self._classed(elements, attributes), attributes)

    def _parts(self, node: Any) -> tuple[Any, dict[str, Any]]:
        """Return a vector's bare elements or a list's nodes, and the nodes of its attributes."""
        node = _followed(node)
        kind = node.info.type.name
        if kind == "ALTREP":
            description, state, attributes = node.value
            return self._expanded(_followed(description.value[0]).value.value, state), _pairs(
                attributes
            )
        if kind == "STR":
            return self._texts(node.value), _pairs(node.attributes)
        return node.value if kind in (*_NUMBERS, "VEC") else None, _pairs(node.attributes)

    def _expanded(self, form: bytes, state: Any) -> Any:
        """Expand one of R's short forms of a vector."""
        if form.startswith(b"compact_"):
            count, start, step = state.value
            self._room -= 8 * count
            if self._room < 0:
                raise UnreadableError(
                    f"a sequence of {count:,.0f} numbers, which is past the limit"
                )
            numbers = start + step * np.arange(count)
            return numbers.astype(np.int32) if form == b"compact_intseq" else numbers
        if not form.startswith((b"wrap_", b"deferred_string")):
            raise UnreadableError(f"a vector of the package class {form.decode()}")
        inner, _ = self._parts(state.value[0])
        if form.startswith(b"wrap_"):
            return inner
        is_missing = is_na(inner) if inner.dtype.kind == "f" else np.ma.getmaskarray(inner)
        pairs = zip(np.asarray(inner).tolist(), is_missing, strict=True)
        return np.array([None if missing else as_text(x) for x, missing in pairs], object)

    def _texts(self, strings: Strings | list[Any]) -> Any:
        if isinstance(strings, list):
            texts = [
                x.value if x.value is None else self._text(x.value, x.info.gp) for x in strings
            ]
            return np.array(texts, object)
        vector = np.empty(len(strings.cells), object)
        encodings = strings.marks & (_LATIN_1 | _UTF_8)
        for mark in pd.unique(encodings):
            is_own = encodings == mark
            vector[is_own] = self._text(strings.cells[is_own].joined(), mark).split("\0")[:-1]
        vector[strings.is_na] = None
        return vector

    def _text(self, content: bytes, marks: int) -> str:
        """Decode one string, or several with a NUL after each."""
        # R reads Latin-1 as Windows' superset of it.
        marked = "cp1252" if marks & _LATIN_1 else "utf-8"
        encoding = marked if marks & (_LATIN_1 | _UTF_8) else self._encoding
        try:
            return str(content, "utf-8" if encoding in ("ANSI_X3.4-1968", "ASCII") else encoding)
        except (UnicodeDecodeError, LookupError) as error:
            start = content.rfind(b"\0", 0, getattr(error, "start", 0)) + 1
            text = content[start : start + 40].partition(b"\0")[0]
            raise UnreadableError(f"the text {text!r}, which is not {encoding}") from None

    def _bare(self, attributes: dict[str, Any], name: str) -> list[Any]:
        elements = self._parts(attributes[name])[0] if name in attributes else None
        return [] if elements is None else list(elements)

    def _classed(self, elements: Any, attributes: dict[str, Any]) -> Any:
        classes = self._bare(attributes, "class")
        if "zoo" in classes:
            raise UnreadableError("a zoo or xts series; save it as a data frame with its dates")
        if "factor" in classes:
            levels = pd.Index(self._bare(attributes, "levels"))
            codes = np.ma.filled(elements, 0).astype(np.int64) - 1
            # pandas has no level NA, so it is written as R prints it.
            return pd.Categorical.from_codes(codes, levels.fillna("<NA>"), "ordered" in classes)
        if "integer64" in classes:
            return _nullable(np.ma.masked_equal(elements.view(np.int64), _NA_INTEGER64))
        if not {"Date", "POSIXct", "difftime"} & set(classes):
            return _nullable(elements)
        numbers = pd.array(_nullable(elements)).to_numpy(float, na_value=np.nan)
        if "difftime" in classes:
            seconds = numbers * SECONDS_IN[self._bare(attributes, "units")[0]]
            return pd.array(as_microseconds(seconds, "timedelta64"))
        if "Date" in classes:
            return pd.array(as_microseconds(np.floor(numbers) * DAY, "datetime64"))
        zone = zone_named(next(iter(self._bare(attributes, "tzone")), ""))
        times = pd.DatetimeIndex(as_microseconds(numbers, "datetime64"), tz="UTC")
        return times.tz_convert(zone).array

    def _shaped(self, vector: Any, attributes: dict[str, Any]) -> Any:
        dim = self._bare(attributes, "dim")
        if dim and math.prod(map(int, dim)) != len(vector):
            raise ValueError("The extents do not fit the length.")
        axes = self._axes(attributes, dim or [len(vector)])
        if axes is None and len(dim) > 1:
            is_nullable = isinstance(vector, pd.arrays.IntegerArray | pd.arrays.BooleanArray)
            cells = vector.to_numpy(float, na_value=NA) if is_nullable else np.asarray(vector)
            return cells.reshape(dim, order="F")
        if axes is None:
            is_scalar = len(vector) == 1 and not isinstance(vector, pd.Categorical)
            return vector.tolist()[0] if is_scalar else vector
        if len(axes) == 1:
            labelled: Any = pd.Series(vector, axes[0])
        elif len(axes) == 2:
            rows = len(axes[0])
            columns = {j: vector[j * rows : (j + 1) * rows] for j in range(len(axes[1]))}
            labelled = pd.DataFrame(columns, pd.RangeIndex(rows))
            labelled.index, labelled.columns = axes
            labelled.attrs[IS_MATRIX] = True
        else:
            by_row = np.arange(len(vector)).reshape(dim, order="F").ravel()
            labelled = pd.Series(vector[by_row], pd.MultiIndex.from_product(axes))
        return marked_as_table(labelled) if "table" in self._bare(attributes, "class") else labelled

    def _axes(self, attributes: dict[str, Any], dim: list[int]) -> "list[pd.Index[Any]] | None":
        if "dimnames" not in attributes and "tsp" not in attributes:
            return [pd.Index(self._bare(attributes, "names"))] if "names" in attributes else None
        axes: list[pd.Index[Any]] = [pd.RangeIndex(extent) for extent in dim]
        if "dimnames" in attributes:
            nodes, own = self._parts(attributes["dimnames"])
            titles = self._bare(own, "names") or [None] * len(nodes)
            for i, (node, title) in enumerate(zip(nodes, titles, strict=True)):
                labels, _ = self._parts(node)
                axes[i] = (axes[i] if labels is None else pd.Index(labels)).rename(title or None)
        if "tsp" in attributes:
            start, _, frequency = self._bare(attributes, "tsp")
            axes[0] = pd.Index(start + np.arange(dim[0]) / frequency, name="time")
        return axes

    def _list(self, nodes: list[Any], attributes: dict[str, Any]) -> Any:
        names = self._bare(attributes, "names")
        classes = self._bare(attributes, "class")
        if "data.frame" in classes:
            return self._frame(nodes, names, attributes)
        if "POSIXlt" in classes:
            raise UnreadableError("times of class POSIXlt; save them as POSIXct")
        items = list(map(self._value, nodes))
        if not names:
            return items
        is_dict = all(names) and len(set(names)) == len(names)
        return dict(zip(names, items, strict=True)) if is_dict else pd.Series(items, names, object)

    def _frame(self, nodes: list[Any], names: list[str], attributes: dict[str, Any]) -> Any:
        labels, _ = self._parts(attributes["row.names"])
        if np.ma.is_masked(labels):  # R's short form of 1, 2, 3 ...
            rows: pd.Index[Any] = pd.RangeIndex(abs(int(labels[1])))
        elif labels.dtype.kind == "O":
            rows = pd.Index(labels)
        else:
            rows = pd.Index(np.asarray(labels, np.int64) - 1)
        columns: list[tuple[str, Any]] = []
        for name, node in zip(names, nodes, strict=True):
            elements, own = self._parts(node)
            if "dim" in own or "row.names" in own:
                # As R prints it, a table in a column gives a column for each of its own.
                inner = pd.DataFrame(self._value(node))
                for j, (label, column) in enumerate(inner.items()):
                    part = label if isinstance(label, str) else j + 1
                    title = name if inner.shape[1] == 1 else f"{name}.{part}"
                    columns.append((title, column.array))
            elif isinstance(elements, list):
                items = self._list(elements, {key: own[key] for key in own.keys() - {"names"}})
                columns.append((name, pd.Series(items, dtype=object)))
            else:
                columns.append((name, self._classed(elements, own)))
        if not columns:
            return pd.DataFrame(index=rows)
        titles, vectors = zip(*columns, strict=True)
        frame = pd.DataFrame(dict(enumerate(vectors)), copy=False)
        frame.index, frame.columns = rows, pd.Index(titles)
        return frame


def _nullable(elements: Any) -> Any:
    """Use pandas' nullable types only where NumPy's cannot hold the NA."""
    if elements.dtype.kind == "f":
        # R's own NA is a signalling NaN, which makes NumPy warn.
        return np.where(is_na(elements), NA, elements)
    plain = np.asarray(elements, np.int64 if elements.dtype.kind == "i" else None)
    if not np.ma.is_masked(elements):
        return plain
    masked = pd.arrays.BooleanArray if plain.dtype.kind == "b" else pd.arrays.IntegerArray
    return masked(plain, np.ma.getmaskarray(elements))
