"""Gets the text of a file as UTF-8, with one kind of line ending."""

import codecs
import io
import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pandas.io.common import get_handle  # type: ignore[import-not-found]

from pyport.base.files.errors import MisreadError
from pyport.base.files.options import File, as_texts
from pyport.base.files.serialized import reader_for
from pyport.base.files.windows import find_any_of
from pyport.runtime.threads import slices

# R's names for encodings that Python knows by another.
_CODECS = {
    "": "utf-8",
    "unknown": "utf-8",
    "native.enc": "utf-8",
    "utf-8-bom": "utf-8",
    "ucs-2le": "utf-16-le",
    "ucs-2be": "utf-16-be",
}
_BYTES_AT_ONCE = 2**20


@dataclass(frozen=True)
class FileSource:
    """`data` is what is left of the text after `skipped` lines. Errors call it `name`."""

    name: str
    data: bytes
    skipped: int
    # `data` always ends in a newline. This says whether the text did.
    is_terminated: bool

    @classmethod
    def of(cls, name: str, text: bytes, skipped: int = 0) -> "FileSource":
        is_terminated = text.endswith(b"\n")
        return cls(name, text if is_terminated else text + b"\n", skipped, is_terminated)

    def line_at(self, position: int) -> int:
        """Return the number that an editor shows for the line that holds this byte."""
        return self.skipped + self.data.count(b"\n", 0, position) + 1

    def without_lines(self, count: int) -> "FileSource":
        start = 0
        for _ in range(count):
            start = self.data.find(b"\n", start) + 1
            if start in (0, len(self.data)):
                return self.of(self.name, b"")
        return FileSource(self.name, self.data[start:], count, self.is_terminated)


def load(
    file: File | None, text: str | Sequence[str] | None, encoding: str, skip_nul: bool
) -> FileSource:
    """Read `file` or `text`, whichever is given."""
    if (file is None) == (text is None):
        raise TypeError("Either file or text must be given, and not both.")
    if file is None:
        name = "text"
        data = "".join(f"{line}\n" for line in as_texts(text)).encode()
    else:
        name = _name_of(file)
        data = _read(file, name, encoding)
    data = data.removeprefix(codecs.BOM_UTF8)
    if skip_nul:
        data = data.replace(b"\0", b"")
    if b"\r" in data and _has_windows_endings(data):
        data = data.replace(b"\r", b"")
    elif b"\r" in data:
        # R takes two carriage returns for two line endings, whatever follows them.
        data = data.replace(b"\r\r", b"\n\n")
        data = data.replace(b"\r\n", b"\n")
        data = data.replace(b"\r", b"\n")
    source = FileSource.of(name, data)
    if b"\0" in data:
        line = source.line_at(data.index(0))
        raise MisreadError(
            f"{name} must hold no NUL bytes, as UTF-16 does, but line {line} has one",
            "pass its file_encoding, such as 'UTF-16LE', or else skip_nul=True",
        )
    return source


def _has_windows_endings(data: bytes) -> bool:
    """Say whether a newline follows each carriage return. Pairs of bytes are slow to replace."""
    buffer = np.frombuffer(data, np.uint8)
    return bool((buffer.take(find_any_of(buffer, b"\r") + 1, mode="clip") == ord("\n")).all())


def _name_of(file: File) -> str:
    if isinstance(file, (str, os.PathLike)):
        return os.fspath(file)
    return str(getattr(file, "name", "file"))


def _is_utf8(content: bytes) -> bool:
    """Decode a piece at a time, since a string may take four times the space of its bytes."""
    pieces = (content[piece] for piece in slices(0, len(content), _BYTES_AT_ONCE))
    try:
        return content.isascii() or all(codecs.iterdecode(pieces, "utf-8"))
    except UnicodeDecodeError:
        return False


def _read(file: File, name: str, encoding: str) -> bytes:
    if isinstance(file, io.TextIOBase):
        return file.read().encode()
    with get_handle(file, "rb", compression="infer", is_text=False) as opened:
        content: str | bytes = opened.handle.read()
    if isinstance(content, str):
        return content.encode()
    reader = reader_for(content)
    if reader is not None:
        raise MisreadError(f"{name} is one of R's own data files", f"read it with base.{reader}")
    codec = _CODECS.get(encoding.lower(), encoding)
    try:
        if codecs.lookup(codec).name == "utf-8" and _is_utf8(content):
            return content
        return content.decode(codec).encode()
    except LookupError:
        raise ValueError(f"file_encoding must name an encoding, not {encoding!r}.") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise MisreadError(
            f"{name} must be text in {codec.upper()}, but line {line} is not",
            "pass its file_encoding, such as 'CP1252' or 'UTF-16', "
            "or if it is compressed, end its name in .gz, .bz2 or .xz",
        ) from None
