"""The code in a script or a notebook, with the line on which each part of it stands."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from pyport.parity.session import read_script

_OPENING = re.compile(r"([\t >]*)(`{3,})\s*(?:\{(\w+)[ ,]*(.*)\})?.*")
_INLINE = re.compile(r"(?<!`)`(?:r|\{r\})[ #]([^`]+)`(?!`)")
_REFERENCE = re.compile(r"(?m)^[\t ]*<<(.+)>>[\t ]*$")
_MAGIC = re.compile(r"(?m)^([\t ]*)(?:%%?time\b *(.*)|[%!][A-Za-z%].*|\?.*|[\w.]+\?\??)$")
_ASSIGNED_MAGIC = re.compile(r"(?m)^([\t ]*\w+ *= *)[%!][A-Za-z].*$")
# These run their cell's Python. Any other cell magic gives its cell to another program.
_PYTHON_MAGICS = ("%%time\n", "%%capture")


class Chunk(NamedTuple):
    """R code. `options` is the R code of knitr's options for it, such as `eval = FALSE`."""

    line: int
    code: str
    options: str = ""
    is_inline: bool = False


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
    chunks: list[Chunk]
    # A document's parameters, which its code finds in `params`.
    params: dict[str, Any]


@dataclass(frozen=True)
class PythonScript(Script):
    # The text without a notebook's magics, line for line.
    code: str
    # The last line of each cell, whose value a notebook shows.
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
    if path.suffix.lower() == ".r":
        return RScript(path, text, _numbered(text), [Chunk(1, text)], {})
    header = _front_matter(text, path)
    params = {
        name: value.get("value") if isinstance(value, dict) else value
        for name, value in (header.get("params") or {}).items()
    }
    defaults = _as_r_options(header.get("execute"))
    return RScript(path, text, _numbered(text), _chunks(text, defaults, path), params)


def _load_yaml(text: str, path: Path) -> dict[str, Any]:
    class Loader(yaml.SafeLoader):
        """Keeps R code, which is tagged as in `!expr 1 + 1`, apart from text."""

    Loader.add_multi_constructor("!", lambda loader, tag, node: _RCode(node.value))
    try:
        loaded = yaml.load(text, Loader)
    except yaml.YAMLError as error:
        raise ValueError(f"{path} holds options that are not valid YAML: {error}") from None
    return loaded if isinstance(loaded, dict) else {}


class _RCode(NamedTuple):
    code: str


def _front_matter(text: str, path: Path) -> dict[str, Any]:
    found = re.match(r"(?s)\s*---\n(.*?)\n(---|\.\.\.)\s*\n", text)
    # Only these keys matter, and the rest may hold what YAML does not allow.
    wanted = re.findall(r"(?m)^(?:params|execute):.*(?:\n[ \t].*)*", found[1]) if found else []
    return _load_yaml("\n".join(wanted), path)


def _as_r_options(options: Any) -> list[str]:
    written = []
    for name in ("eval", "error"):
        value = options.get(name) if isinstance(options, dict) else None
        if isinstance(value, _RCode):
            written.append(f"{name} = {value.code}")
        elif value is not None:
            written.append(f"{name} = {'TRUE' if value else 'FALSE'}")
    return written


def _chunks(text: str, defaults: list[str], path: Path) -> list[Chunk]:
    chunks = []
    by_label = {}
    lines = enumerate(text.split("\n"), 1)
    prose: list[str] = []
    number = 0
    for number, line in lines:
        opening = _OPENING.fullmatch(line)
        if opening is None or not opening[3]:
            prose.append(line)
            continue
        chunks += _inline_chunks(prose, number - len(prose))
        prose = []
        indent, fence, engine, header = opening.groups()
        body = []
        for _, inner in lines:
            if re.fullmatch(rf"[\t >]*{fence}`*\s*", inner):
                break
            body.append(inner.removeprefix(indent))
        if engine.lower() == "r":
            label, options = _split_header(header)
            comments = [each[2:] for each in body if each.startswith("#|")]
            written = [*defaults, options, *_comment_options(comments, path)]
            reused = re.search(r"""ref\.label *= *['"](.*?)['"]""", options)
            by_label[label] = f"<<{reused[1]}>>" if reused else "\n".join(body)
            chunks.append(Chunk(number + 1, by_label[label], ", ".join(filter(None, written))))
    chunks += _inline_chunks(prose, number + 1 - len(prose))
    return [chunk._replace(code=_with_references(chunk.code, by_label)) for chunk in chunks]


def _inline_chunks(prose: list[str], first_line: int) -> list[Chunk]:
    text = "\n".join(prose)
    return [
        Chunk(first_line + text.count("\n", 0, found.start()), found[1], is_inline=True)
        for found in _INLINE.finditer(text)
    ]


def _split_header(header: str) -> tuple[str, str]:
    """Split off a chunk's label, which need not be valid R."""
    first, _, others = header.partition(",")
    if "=" not in first:
        return first.strip(" '\""), others.strip(" ,")
    label = re.match(r"\s*([^\s=]+)\s+(?=[\w.]+\s*=)", header)
    return (label[1], header[label.end() :]) if label else ("", header.strip(" ,"))


def _comment_options(comments: list[str], path: Path) -> list[str]:
    if comments and re.match(r"\s*[\w.]+\s*=", comments[0]):
        return [" ".join(comments).strip(" ,")]
    wanted = [each.strip() for each in comments if re.match(r" ?(eval|error):", each)]
    return _as_r_options(_load_yaml("\n".join(wanted), path))


def _with_references(code: str, by_label: dict[str, str]) -> str:
    return _REFERENCE.sub(lambda found: by_label.get(found[1].strip(), ""), code)


def read_python(path: Path) -> PythonScript:
    text = _read(path, (".py", ".ipynb"))
    if path.suffix.lower() == ".py":
        return PythonScript(path, text, _numbered(text), text, [])
    try:
        cells = json.loads(text)["cells"]
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is not a Jupyter notebook of version 4.") from None
    shown = []
    code = []
    places: list[str] = []
    ends = []
    for number, cell in enumerate((each for each in cells if each["cell_type"] == "code"), 1):
        source = "".join(cell["source"]).rstrip() + "\n"
        is_foreign = source.startswith("%%") and not source.startswith(_PYTHON_MAGICS)
        is_skipped = is_foreign or "skip-execution" in cell.get("metadata", {}).get("tags", [])
        shown.append(source)
        python = _MAGIC.sub(_without_magic, _ASSIGNED_MAGIC.sub(r"\1None", source))
        code.append("\n" * source.count("\n") if is_skipped else python)
        places += [f"{number}:{line}" for line in range(1, source.count("\n") + 2)]
        ends.append(len(places))
    return PythonScript(path, "\n".join(shown), places, "\n".join(code), ends)


def _without_magic(found: re.Match[str]) -> str:
    indent, timed = found.groups()
    return indent + (timed or ("pass" if indent else ""))
