"""A package's source folder, as it can be known without R."""

import re
from pathlib import Path

from pyport.parity.bridge.requests import INSTALLED_PARTS, Origin, text_digest
from pyport.parity.recording.lines import content_digest

_COMPILED = {".o", ".so", ".dll", ".dylib"}


def package_in(folder: Path, also: tuple[str, ...] = ()) -> Origin:
    """Its digest covers what is installed, and the folders in `also`."""
    description = folder / "DESCRIPTION"
    if not description.is_file():
        raise FileNotFoundError(f"There is no R package at {folder}, since it has no DESCRIPTION.")
    name = re.search(r"^Package:\s*(\S+)", description.read_text("latin-1"), re.MULTILINE)
    if name is None:
        raise ValueError(f"{description} has no field Package.")
    parts = (*INSTALLED_PARTS, *also)
    files = (x for part in parts for x in (folder / part, *(folder / part).rglob("*")))
    lines = sorted(
        f"{file.relative_to(folder).as_posix()} {content_digest(file)}"
        for file in files
        if file.is_file() and file.suffix not in _COMPILED and not file.name.startswith(".")
    )
    return Origin(package=name[1], digest=text_digest("\n".join(lines)), folder=folder)
