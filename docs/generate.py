"""Writes the pages that come from the sources: `python3 run.py python docs/generate.py`."""

import inspect
import itertools
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pyport
from pyport import base, cran, datasets, parity, plots, sklearn
from pyport.catalog import subjects
from pyport.catalog.entries import Declared
from pyport.guide import side_by_side
from pyport.guide.ports import Ported

DOCS = Path(__file__).parent
_OPENINGS = tomllib.loads((DOCS / "openings.toml").read_text("utf-8"))

Item = TypeVar("Item")


def _table(headings: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in [headings, *rows]]
    lines.insert(1, " | ".join(["---"] * len(headings)))
    return "\n".join(f"| {line} |" for line in lines)


def _pair(name: str) -> str:
    """Two code blocks in one table row, padded so that matching statements share a line."""
    lines = [
        line
        for row in side_by_side.rows(name)
        for line in itertools.zip_longest([row.r], row.python.splitlines(), fillvalue="")
    ]
    r, python = ("\n".join(side) for side in zip(*lines, strict=True))
    return (
        f'<table><tr><td valign="top">\n\n```r\n{r}\n```\n\n'
        f'</td><td valign="top">\n\n```python\n{python.rstrip()}\n```\n\n</td></tr></table>'
    )


def _pairs() -> Iterator[str]:
    for name in side_by_side.r_sources():
        yield f"## `{name}` and `{side_by_side.python_name(name)}`"
        yield from (side_by_side.note(name), _pair(name))


def _sections(package: ModuleType, items: list[tuple[str, Item]]) -> dict[str, list[Item]]:
    """Sort items under the headings of openings.toml, by the module that each comes with."""
    headings = _OPENINGS["sections"][package.__name__]
    heading_of = {part: heading for heading, parts in headings.items() for part in parts}
    sections: dict[str, list[Item]] = {heading: [] for heading in headings}
    for module, item in items:
        part = module.removeprefix(f"{package.__name__}.").partition(".")[0]
        sections.setdefault(heading_of.get(part, "Others"), []).append(item)
    return sections


def _differences() -> Iterator[str]:
    def row(declared: Declared) -> list[str]:
        ours = f"{declared.pyport}."
        if declared.faithful:
            ours += f" In `pyport.faithful`, {declared.faithful[0].lower()}{declared.faithful[1:]}."
        return [declared.situation, f"{declared.r}.", ours]

    rows = [(each.__name__, row(x)) for each in subjects.SUBJECTS for x in each.DECLARED]
    for heading, section in _sections(subjects, rows).items():
        yield f"## {heading}"
        yield _table(["Where", "R", "pyport"], section)


class _Name(str):
    """Shows in a signature without quotes."""

    __repr__ = str.__str__


def _default(value: Any) -> Any:
    if value is Ellipsis:
        return _Name("...")
    if inspect.isfunction(value):
        return _Name(value.__name__)
    return value


def _signature(member: Any) -> str:
    if inspect.isclass(member) and issubclass(member, Exception):
        return ""
    parameters = [
        x.replace(annotation=x.empty, default=_default(x.default))
        for x in inspect.signature(member).parameters.values()
        if not x.name.startswith("_")
    ]
    return str(inspect.Signature(parameters))


def _public(module: ModuleType) -> list[Ported]:
    own = [
        name
        for name, member in vars(module).items()
        if getattr(member, "__module__", "") == module.__name__ and not name.startswith("_")
    ]
    names = sorted(getattr(module, "__all__", own), key=str.lower)
    members = [Ported(name, getattr(module, name)) for name in names]
    return [member for member in members if callable(member.function)]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _result(member: Ported) -> str:
    """In numpydoc's Returns, the type has a line to itself and its description is indented."""
    kind, _, description = member.section("Returns").partition("\n")
    return "<br>".join(filter(None, [kind and f"*{kind}*", _one_line(description)]))


def _reference(members: list[Ported]) -> Iterator[str]:
    """Yield a table of functions, and then their notes. Functions with one note share its line."""
    yield _table(
        ["Call", "What it does", "Result"],
        ([f"`{x.name}{_signature(x.function)}`", x.summary, _result(x)] for x in members),
    )
    names_by_note: dict[str, list[str]] = {}
    for member in members:
        note = _one_line(member.section("Notes"))
        if note:
            names_by_note.setdefault(note, []).append(f"`{member.name}`")
    if names_by_note:
        yield "\n".join(f"- {', '.join(names)}: {note}" for note, names in names_by_note.items())


def _api() -> Iterator[str]:
    for module in (base, cran, pyport, sklearn, datasets, plots, parity, parity.strategies):
        yield f"## `{module.__name__}`"
        yield _OPENINGS["modules"][module.__name__].strip()
        members = _public(module)
        if module.__name__ not in _OPENINGS["sections"]:
            yield from _reference(members)
            continue
        by_module = [(member.function.__module__, member) for member in members]
        for heading, section in _sections(module, by_module).items():
            yield f"### {heading}"
            yield from _reference(section)


def pages() -> dict[str, str]:
    bodies = {
        "side-by-side": _pairs(),
        "differences": _differences(),
        "api": _api(),
    }
    notice = "<!-- Written by docs/generate.py. -->"
    return {
        f"{name}.md": "\n\n".join([notice, _OPENINGS["pages"][name].strip(), *body]) + "\n"
        for name, body in bodies.items()
    }


if __name__ == "__main__":
    for file, text in pages().items():
        (DOCS / file).write_text(text, "utf-8")
