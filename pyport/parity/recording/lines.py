"""The file that holds a recording: JSON lines, sealed with a checksum."""

import functools
import hashlib
import json
import os
import secrets
from pathlib import Path
from typing import Any

from pyport.parity.bridge.requests import text_digest

Entry = dict[str, Any]
MISSING = "missing"


def as_line(entry: Entry) -> str:
    return json.dumps(entry, ensure_ascii=False, allow_nan=False) + "\n"


def write_lines(path: Path, entries: list[Entry]) -> None:
    """Write the file in one step, so that no reader ever sees half of it."""
    body = "".join(map(as_line, entries))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes((body + as_line({"checksum": text_digest(body)})).encode())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_lines(path: Path) -> list[Entry] | None:
    """Return the entries, or None if the checksum does not match."""
    # Git may have changed the line ends, which reading as text undoes.
    body, _, last = path.read_text("utf-8-sig", "replace").rstrip().rpartition("\n")
    if last + "\n" != as_line({"checksum": text_digest(body + "\n")}):
        return None
    return [json.loads(line) for line in body.split("\n")]


def content_digest(path: Path) -> str:
    """Digest a file, whatever its line ends, or the names in a folder."""
    if not path.exists():
        return MISSING
    if path.is_dir():
        names = set(os.listdir(path)) - {"__pycache__", "recordings"}
        return text_digest("\0".join(sorted(name for name in names if not name.startswith("."))))
    status = path.stat()
    return _file_digest(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)


@functools.lru_cache(256)
def _file_digest(path: Path, *stamp: int) -> str:
    digest = hashlib.sha256()
    # Latin-1 maps every byte to a character, and text mode makes the line ends alike.
    with path.open(encoding="latin-1") as file:
        for piece in iter(lambda: file.read(2**20), ""):
            digest.update(piece.encode("latin-1"))
    return digest.hexdigest()
