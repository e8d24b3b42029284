"""R's `readRDS` and `load`. The package rdata parses the file, and r_objects.py converts it."""

import bz2
import gzip
import io
import lzma
import os
import re
import struct
import warnings
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy.typing as npt
import pandas as pd

from pyport.base.files.r_objects import Converter, UnreadableError

RObject: TypeAlias = (
    "pd.DataFrame | pd.Series[Any] | pd.Categorical | npt.NDArray[Any]"
    " | dict[str, Any] | list[Any] | str | float | None"
)

MOST_BYTES = 4 * 2**30
_UNPACKERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_START = re.compile(
    rb"(?P<workspace>RD[ABX][23]\r?\n)?(?P<form>X\n\0\0\0[\2\3]|B\n[\2\3]\0\0\0|A\r?\n[23]\r?\n\d{6}\r?\n)"
)
_DAMAGE = OSError, EOFError, zlib.error, lzma.LZMAError
_CHUNK_BYTES = 2**20


def read_rds(file: str | os.PathLike[str]) -> RObject:
    """Read the one object in an .rds file, as R's `readRDS` does.

    Parameters
    ----------
    file : str or path
        What R's `saveRDS` or `pyport data` has written.

    Returns
    -------
    object
        A data frame, a Categorical, an array, a dict or the like, with R's levels, NA and dates.

    Notes
    -----
    It runs no code. A function, a call or an environment inside a list becomes None.

    Examples
    --------
    >>> _ = Path("pi.rds").write_text("A\\n2\\n262146\\n131840\\n14\\n2\\n3.14\\n6.28\\n")
    >>> base.read_rds("pi.rds")
    array([3.14, 6.28])
    """
    stored: RObject = _read(file, is_workspace=False)
    return stored


def load(file: str | os.PathLike[str]) -> dict[str, Any]:
    """Read the objects in an .RData or .rda file, as R's `load` does.

    Parameters
    ----------
    file : str or path
        What R's `save` or `save.image` has written.

    Returns
    -------
    dict
        Each object by its name, converted as by `read_rds`. No variable is assigned.

    Examples
    --------
    >>> lines = "RDA2 A 2 262146 131840 1026 1 262153 1 n 13 1 7 254 ".split(" ")
    >>> _ = Path("n.RData").write_text("\\n".join(lines))
    >>> base.load("n.RData")
    {'n': 7}
    """
    return dict(_read(file, is_workspace=True) or {})


def reader_for(content: bytes) -> str | None:
    """Name the function that reads this content, if it is one of R's own files."""
    try:
        start = _START.match(_opened(content).read(64))
    except _DAMAGE:
        return None
    return start and ("load" if start["workspace"] else "read_rds")


def _opened(content: bytes) -> Any:
    for mark, unpack in _UNPACKERS.items():
        if content.startswith(mark):
            return unpack(io.BytesIO(content))
    return io.BytesIO(content)


def _unpacked(file: Path) -> bytes:
    too_large = f"{file} must unpack to at most {MOST_BYTES / 2**30:g} GB, but it holds more."
    if file.stat().st_size > MOST_BYTES:
        raise ValueError(too_large)
    stream = _opened(file.read_bytes())
    unpacked = io.BytesIO()
    try:
        while unpacked.write(stream.read(_CHUNK_BYTES)):
            if unpacked.tell() > MOST_BYTES:
                raise ValueError(too_large)
    except _DAMAGE as error:
        raise ValueError(f"{file} is damaged, and cannot be unpacked: {error}.") from None
    return unpacked.getvalue()


def _read(file: str | os.PathLike[str], is_workspace: bool) -> Any:
    data = _unpacked(Path(file))
    start = _START.match(data)
    if start is None:
        raise ValueError(f"{file} must be a file that R's saveRDS or save wrote, but it is not.")
    if bool(start["workspace"]) != is_workspace:
        writer, reader = ("saveRDS", "read_rds") if is_workspace else ("save", "load")
        raise ValueError(f"{file} was written by R's {writer}, so read it with base.{reader}.")
    data = data[start.start("form") :]
    is_guarded = not data.startswith(b"A")
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = _parse(_followed_by_null(data) if is_guarded else data)
        content = parsed.object.value[0] if is_guarded else parsed.object
        return Converter(parsed.extra.encoding or "utf-8", MOST_BYTES).whole(content)
    except (UnreadableError, NotImplementedError) as error:
        raise ValueError(f"{file} holds what pyport cannot read: {error}.") from None
    except RecursionError:
        raise ValueError(f"{file} must hold lists that are less deep, and fewer objects.") from None
    except (ValueError, TypeError, LookupError, AssertionError, AttributeError, struct.error):
        raise ValueError(f"{file} is damaged or cut short.") from None


def _parse(data: bytes) -> Any:
    from rdata.parser import parse_data

    from pyport.base.files.xdr import Parser

    if not data.startswith(b"X"):
        return parse_data(data, expand_altrep=False, extension=".rds")
    parser = Parser(data)
    parsed = parser.parse_all()
    parser.check_complete()
    return parsed


def _followed_by_null(data: bytes) -> bytes:
    """Make a list of the object and NULL, since rdata takes a short last vector for whole."""
    order = ">" if data.startswith(b"X") else "<"
    version, _, _, encoding_length = struct.unpack_from(f"{order}4i", data, 2)
    end = 18 + encoding_length if version == 3 else 14
    list_of_two = struct.pack(f"{order}2i", 19, 2)
    return b"".join(
        [data[:end], list_of_two, memoryview(data)[end:], struct.pack(f"{order}i", 254)]
    )
