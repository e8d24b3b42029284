"""Compares the two versions of a file that both scripts wrote."""

import gzip
import io
import itertools
import json
import re
import warnings
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import read_csv, read_csv2, read_delim, read_table
from pyport.parity.compare.differences import LISTED, Difference, Kind
from pyport.parity.compare.paths import Aspect, Path
from pyport.parity.values.rvalue import RValue
from pyport.parity.values.to_r import for_comparison

Compare = Callable[[RValue, RValue], list[Difference]]
Reader = Callable[..., pd.DataFrame]


def _unpickled(file: io.BytesIO) -> Any:
    import joblib  # It is slow to import, and seldom needed.

    return joblib.load(file)


# PNG, JPEG, GIF, PDF, PostScript, TIFF, BMP, WebP and SVG.
_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-|%!PS|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP"
    rb"|\s*(<[?!][^>]*>\s*)*<svg\b",
    re.DOTALL,
)
# A device that is closed before its first page leaves an empty file.
_IMAGE_SUFFIXES = ".png", ".jpg", ".jpeg", ".pdf", ".svg", ".tif", ".tiff", ".bmp", ".eps", ".ps"
_READERS: list[Reader] = [
    read_delim,
    read_csv,
    read_csv2,
    partial(read_table, quote='"', comment_char=""),
]
_TABLES: dict[str, Reader] = {".csv": read_csv, ".tsv": read_delim, ".tab": read_delim}
_LOADERS: dict[str, Callable[[io.BytesIO], Any]] = {
    ".pkl": _unpickled,
    ".pickle": _unpickled,
    ".joblib": _unpickled,
    ".npy": np.load,
    ".parquet": pd.read_parquet,
    ".feather": pd.read_feather,
}
_ROW_NAMES = (
    "R's row names count from 1 and pandas' index from 0: write with row.names = FALSE and "
    "index=False, or add 1 to the index"
)
_LOGICALS = "R reads only TRUE and FALSE as logicals: use .map({True: 'TRUE', False: 'FALSE'})"


def is_image(name: str, content: bytes) -> bool:
    if not content:
        return name.lower().endswith(_IMAGE_SUFFIXES)
    return bool(_IMAGE.match(content[:2000]))


def python_object(name: str, content: bytes) -> RValue | None:
    """Load what Python has saved, if that can be done."""
    try:
        return for_comparison(_LOADERS[PurePosixPath(name).suffix.lower()](io.BytesIO(content)))
    except Exception:  # Unpickling runs the code of any class, so it may raise anything.
        return None


def compare_file(name: str, r: bytes, python: bytes, compare: Compare) -> list[Difference] | None:
    """Return the differences, or None for text that is to be compared as printed text is."""
    if r == python:
        return []
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".gz":
        return _compressed(name, r, python, compare)
    if suffix == ".xlsx":
        return _workbooks(name, r, python, compare)
    if not _is_text(r):
        return _bytes(name, r, python)
    if suffix == ".json":
        return _documents(name, r, python, compare)
    if suffix in (*_TABLES, ".txt", ".dat"):
        return _tables(name, r, python, compare, _TABLES.get(suffix))
    return None


def _is_text(content: bytes) -> bool:
    return b"\0" not in content and content.decode(errors="ignore").encode() == content


def _bytes(name: str, r: bytes, python: bytes) -> list[Difference]:
    pairs = enumerate(itertools.zip_longest(r, python))
    first = next(place for place, (r_byte, python_byte) in pairs if r_byte != python_byte)
    r_byte, python_byte = (x[first : first + 1].hex() or "the end of the file" for x in (r, python))
    return [
        Difference(Kind.VALUE, (name, Aspect(f"byte {first + 1} of {{}}")), r_byte, python_byte)
    ]


def _unreadable(name: str, what: str, error: Exception) -> list[Difference]:
    return [Difference(Kind.CLASS, (name,), what, "a file that cannot be read so", str(error))]


def _compressed(name: str, r: bytes, python: bytes, compare: Compare) -> list[Difference]:
    try:
        r, python = gzip.decompress(r), gzip.decompress(python)
    except (OSError, EOFError, zlib.error):
        return _bytes(name, r, python)
    differences = compare_file(name[: -len(".gz")], r, python, compare)
    return _bytes(name, r, python) if differences is None else differences


def _workbooks(name: str, r: bytes, python: bytes, compare: Compare) -> list[Difference]:
    try:
        r_sheets, python_sheets = (pd.read_excel(io.BytesIO(x), None) for x in (r, python))
    except Exception as error:  # Each of pandas' engines has errors of its own.
        return _unreadable(name, "a workbook", error)
    if list(r_sheets) != list(python_sheets):
        return _labels((name, Aspect("sheets of {}")), list(r_sheets), list(python_sheets))
    return [
        difference._replace(cause=f"in the sheet {sheet} {difference.cause}".strip())
        for sheet, frame in r_sheets.items()
        for difference in _frames(name, frame, python_sheets[sheet], compare)
    ]


def _documents(name: str, r: bytes, python: bytes, compare: Compare) -> list[Difference] | None:
    try:
        r_value = json.loads(r)
    except ValueError:
        return None
    try:
        python_value = json.loads(python)
    except ValueError as error:
        return _unreadable(name, "JSON", error)
    return list(itertools.islice(_json(r_value, python_value, (name,), compare), LISTED))


def _json(r: Any, python: Any, path: Path, compare: Compare) -> Iterator[Difference]:
    if type(r) is type(python) is dict:
        for key in r | python:
            if key not in python:
                yield Difference(Kind.MISSING, (*path, key), _brief(r[key]), "absent")
            elif key not in r:
                yield Difference(Kind.EXTRA, (*path, key), "absent", _brief(python[key]))
            else:
                yield from _json(r[key], python[key], (*path, key), compare)
    elif type(r) is type(python) is list:
        if len(r) != len(python):
            yield Difference(
                Kind.SHAPE, (*path, Aspect("length({})")), f"{len(r)}", f"{len(python)}"
            )
            return
        for place, (r_item, python_item) in enumerate(zip(r, python, strict=True)):
            yield from _json(r_item, python_item, (*path, place), compare)
    elif {type(r), type(python)} <= {int, float}:
        if r != python and compare(for_comparison(float(r)), for_comparison(float(python))):
            yield Difference(Kind.VALUE, path, _brief(r), _brief(python))
    elif type(r) is not type(python) or r != python:
        cause = "jsonlite writes one value as an array unless auto_unbox = TRUE"
        yield Difference(
            Kind.VALUE, path, _brief(r), _brief(python), cause if r == [python] else ""
        )


def _brief(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 200 else f"{text[:200]}..."


def _read(reader: Reader, content: bytes, header: bool = True) -> pd.DataFrame:
    with warnings.catch_warnings(action="error", category=UserWarning):
        return reader(io.BytesIO(content), header=header, fill=False)


def _reader_for(content: bytes, usual: Reader | None) -> Reader | None:
    """Choose the reader that finds columns in R's file."""
    for reader in filter(None, [usual, *_READERS]):
        if _column_count(reader, content) > 1:
            return reader
    return usual if usual and _column_count(usual, content) else None


def _column_count(reader: Reader, content: bytes) -> int:
    try:
        return _read(reader, content).shape[1]
    except (ValueError, UserWarning):
        return 0


def _has_header(reader: Reader, content: bytes) -> bool:
    """A first line that has numbers where the others do is data."""
    try:
        kinds = _kinds(_read(reader, content, header=False))
    except (ValueError, UserWarning):
        return True
    return "numbers" not in kinds or kinds != _kinds(_read(reader, content))


def _tables(
    name: str, r: bytes, python: bytes, compare: Compare, usual: Reader | None
) -> list[Difference] | None:
    """`usual` is the reader that the file's name calls for. Without one, it may be plain text."""
    reader = _reader_for(r, usual)
    if reader is None:
        return None
    header = _has_header(reader, r)
    r_frame = _read(reader, r, header)
    if usual is None and "numbers" not in _kinds(r_frame):
        return None
    try:
        python_frame = _read(reader, python, header)
    except (ValueError, UserWarning) as error:
        return _unreadable(name, "a table", error) if usual else None
    return _frames(name, r_frame, python_frame, compare)


def _kinds(frame: pd.DataFrame) -> list[str]:
    words = {"b": "logicals", "i": "numbers", "f": "numbers", "c": "numbers", "M": "times"}
    return [words.get(dtype.kind, "text") for dtype in frame.dtypes]


def _labels(path: Path, r: list[Any], python: list[Any], cause: str = "") -> list[Difference]:
    return [Difference(Kind.LABELS, path, _brief(r), _brief(python), cause)]


def _frames(name: str, r: pd.DataFrame, python: pd.DataFrame, compare: Compare) -> list[Difference]:
    """Check what `compare` is lenient about, and leave the cells to it."""
    r_names, python_names = list(map(str, r.columns)), list(map(str, python.columns))
    if r_names != python_names:
        is_index = r_names == ["X", *python_names] or python_names == ["X", *r_names]
        cause = "only one side writes row names: see row.names = FALSE and index=False"
        return _labels(
            (name, Aspect("names({})")), r_names, python_names, cause if is_index else ""
        )
    if len(r) != len(python):
        return [Difference(Kind.SHAPE, (name, Aspect("nrow({})")), f"{len(r)}", f"{len(python)}")]
    if not r.index.equals(python.index):
        return _labels((name, Aspect("rownames({})")), list(r.index), list(python.index))
    kinds = zip(r_names, _kinds(r), _kinds(python), strict=True)
    unlike = [
        Difference(
            Kind.CLASS,
            (name, column),
            r_kind,
            python_kind,
            _LOGICALS if r_kind == "logicals" else "",
        )
        for column, r_kind, python_kind in kinds
        if r_kind != python_kind
    ]
    if unlike:
        return unlike
    is_numbered = r_names[:1] == ["X"] and _kinds(r)[0] == "numbers" and len(r) > 0
    if is_numbered and r["X"].equals(python["X"] + 1):
        path = (name, "X")
        return _labels(path, r["X"].tolist()[:LISTED], python["X"].tolist()[:LISTED], _ROW_NAMES)
    return compare(for_comparison(r), for_comparison(python))
