"""The code in a script or a notebook, with the line on which each part of it stands."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from pyport.parity.session import read_script


@dataclass(frozen=True)
class Script:
    """`places` names each line, since a notebook has no line numbers of its own."""

    path: Path
    text: str
    places: list[str]
    # What the script is given on its command line.
    arguments: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def home(self) -> Path:
        return self.path.parent

    def place(self, line: int) -> str:
        return self.places[min(line, len(self.places)) - 1] if self.text else str(line)


@dataclass(frozen=True)
class RScript(Script):
    """An R script, or a document that knitr runs."""


@dataclass(frozen=True)
class PythonScript(Script):
    # The text without a notebook's magics, line for line.
    code: str
    # The last line of each cell whose value a notebook shows.
    cell_ends: list[int]

    @property
    def home(self) -> Path:
        """The folder from which it imports: its own, or for `__main__.py` its package's."""
        folder = self.path.parent
        if self.path.name != "__main__.py":
            return folder
        return next(each for each in folder.parents if not (each / "__init__.py").exists())

    @property
    def package(self) -> str:
        return ".".join(self.path.parent.relative_to(self.home).parts)


def _read(path: Path, suffixes: tuple[str, ...]) -> str:
    if path.suffix.lower() not in map(str.lower, suffixes):
        raise ValueError(f"{path} must end in {' or '.join(suffixes)}.")
    if not path.is_file():
        raise FileNotFoundError(f"There is no script at {path}.")
    # R lets a comment be in any encoding, and so does this.
    text = path.read_text("utf-8-sig", "replace")
    if re.search("(?m)^[^#\n]*\ufffd", text):
        return read_script(path)
    return text


def _numbered(text: str) -> list[str]:
    return [str(number) for number in range(1, text.count("\n") + 2)]


def read_text(path: Path) -> Script:
    """Read a file that a script has loaded. One that the script made itself is gone."""
    text = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
    return Script(path, text, _numbered(text))


def read_r(path: Path) -> RScript:
    text = _read(path, (".R", ".Rmd", ".qmd"))
    return RScript(path, text, _numbered(text))


def read_python(path: Path) -> PythonScript:
    text = _read(path, (".py", ".ipynb"))
    if path.suffix.lower() == ".py":
        return PythonScript(path, text, _numbered(text), text, [])
    # IPython and nbformat are slow to import.
    from pyport.parity.scripts.notebooks import read_cells

    cells = read_cells(text, path)
    places: list[str] = []
    ends = []
    for number, cell in enumerate(cells, 1):
        places += [f"{number}:{line}" for line in range(1, cell.source.count("\n") + 2)]
        if cell.shows_value:
            ends.append(len(places))
    source = "\n".join(cell.source for cell in cells)
    return PythonScript(path, source, places, "\n".join(cell.code for cell in cells), ends)
