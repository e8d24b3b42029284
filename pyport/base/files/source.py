"""Gets the text of a file as UTF-8, with one kind of line ending."""

import io
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pandas.io.common import get_handle  # type: ignore[import-not-found]

from pyport.base.files.errors import MisreadError
from pyport.base.files.options import File, as_texts
from pyport.base.files.serialized import reader_for

# R's names for encodings that Python knows by another.
_CODECS = {
    "": "utf-8",
    "unknown": "utf-8",
    "native.enc": "utf-8",
    "utf-8-bom": "utf-8",
    "ucs-2le": "utf-16-le",
    "ucs-2be": "utf-16-be",
}


@dataclass(frozen=True)
class FileSource:
    """`data` is what is left of the text after `skipped` lines. Errors call it `name`."""

    name: str
    data: bytes
    skipped: int = 0

    def line_at(self, position: int) -> int:
        """Return the number that an editor shows for the line that holds this byte."""
        return self.skipped + self.data.count(b"\n", 0, position) + 1

    def without_lines(self, count: int) -> "FileSource":
        start = 0
        for _ in range(count):
            start = self.data.find(b"\n", start) + 1
            if start == 0:
                return replace(self, data=b"")
        return replace(self, data=self.data[start:], skipped=count)


def load(
    file: File | None, text: str | Sequence[str] | None, encoding: str, skip_nul: bool
) -> FileSource:
    """Read `file` or `text`, whichever is given."""
    if (file is None) == (text is None):
        raise TypeError("Either file or text must be given, and not both.")
    if file is None:
        name = "text"
        content = "".join(f"{line}\n" for line in as_texts(text))
    else:
        name = _name_of(file)
        content = _read(file, name, encoding)
    data = content.removeprefix("\ufeff").encode()
    if skip_nul:
        data = data.replace(b"\0", b"")
    if b"\r" in data:
        # R takes two carriage returns for two line endings, whatever follows them.
        data = data.replace(b"\r\r", b"\n\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    source = FileSource(name, data)
    if b"\0" in data:
        line = source.line_at(data.index(0))
        raise MisreadError(
            f"{name} must hold no NUL bytes, as UTF-16 does, but line {line} has one",
            "pass its file_encoding, such as 'UTF-16LE', or else skip_nul=True",
        )
    return source


def _name_of(file: File) -> str:
    if isinstance(file, (str, os.PathLike)):
        return os.fspath(file)
    return str(getattr(file, "name", "file"))


def _read(file: File, name: str, encoding: str) -> str:
    if isinstance(file, io.TextIOBase):
        return file.read()
    with get_handle(file, "rb", compression="infer", is_text=False) as opened:
        content: str | bytes = opened.handle.read()
    if isinstance(content, str):
        return content
    reader = reader_for(content)
    if reader is not None:
        raise MisreadError(f"{name} is one of R's own data files", f"read it with base.{reader}")
    codec = _CODECS.get(encoding.lower(), encoding)
    try:
        return content.decode(codec)
    except LookupError:
        raise ValueError(f"file_encoding must name an encoding, not {encoding!r}.") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise MisreadError(
            f"{name} must be text in {codec.upper()}, but line {line} is not",
            "pass its file_encoding, such as 'CP1252' or 'UTF-16', "
            "or if it is compressed, end its name in .gz, .bz2 or .xz",
        ) from None
