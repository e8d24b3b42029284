"""Writes the pages that come from the sources: `python3 run.py python docs/generate.py`."""

import inspect
import itertools
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyport
from pyport import base, cran, datasets, parity, plots, sklearn
from pyport.catalog import DECLARED
from pyport.catalog.entries import Declared
from pyport.guide import side_by_side
from pyport.guide.idioms import PYTHON_SETUP, R_SETUP, Idiom, all_idioms, evaluate, shown
from pyport.parity import RError, RSession

DOCS = Path(__file__).parent
_OPENINGS = tomllib.loads((DOCS / "openings.toml").read_text("utf-8"))


def _table(headings: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in [headings, *rows]]
    lines.insert(1, " | ".join(["---"] * len(headings)))
    return "\n".join(f"| {line} |" for line in lines)


def pair(name: str) -> str:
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
        yield from (side_by_side.note(name), pair(name))


def _differences() -> Iterator[str]:
    def row(declared: Declared) -> list[str]:
        ours = f"{declared.pyport}."
        if declared.faithful:
            ours += f" In `pyport.faithful`: {declared.faithful.lower()}."
        return [declared.situation, f"{declared.r}.", ours]

    yield _table(["Where", "R", "pyport"], map(row, DECLARED))


class _Name(str):
    """Shows in a signature without quotes."""

    __repr__ = str.__str__


def _signature(member: Any) -> str:
    if inspect.isclass(member) and issubclass(member, Exception):
        return ""
    parameters = [
        x.replace(
            annotation=x.empty,
            default=_Name(x.default.__name__) if inspect.isfunction(x.default) else x.default,
        )
        for x in inspect.signature(member).parameters.values()
        if not x.name.startswith("_")
    ]
    return str(inspect.Signature(parameters))


def _api() -> Iterator[str]:
    for module in (pyport, cran, base, sklearn, datasets, plots, parity, parity.strategies):
        own = [
            name
            for name, member in vars(module).items()
            if getattr(member, "__module__", "") == module.__name__ and not name.startswith("_")
        ]
        members = {name: getattr(module, name) for name in getattr(module, "__all__", own)}
        yield f"## `{module.__name__}`"
        yield from filter(None, [_OPENINGS["modules"].get(module.__name__, "").strip()])
        yield _table(
            ["Name", "What it does"],
            (
                [f"`{name}{_signature(member)}`", _one_line(inspect.getdoc(member) or "")]
                for name, member in members.items()
                if callable(member)
            ),
        )


def _one_line(docstring: str) -> str:
    return docstring.partition("\n\n")[0].replace("\n", " ")


def in_r(idiom: Idiom, session: RSession) -> Any:
    """Return what an idiom's R gives. An error stands for itself."""
    try:
        return session.eval(f'RNGkind(sample.kind = "Rejection"); {idiom.r}')
    except RError as error:
        return error


def _idioms(session: RSession) -> Iterator[str]:
    def cells(idiom: Idiom) -> Iterator[str]:
        yield f"{_as_code(idiom.r)}<br>→ {shown(in_r(idiom, session), idiom.digits)}"
        yield _as_code(idiom.right)
        trap = ""
        if idiom.wrong:
            trap = f"Not {_as_code(idiom.wrong)}<br>→ {shown(evaluate(idiom.wrong), idiom.digits)}"
        yield "<br>".join(filter(None, [trap, idiom.why]))

    session.eval(f"{R_SETUP}\nNULL")
    statements = dict.fromkeys(x for line in PYTHON_SETUP.values() for x in line.split("; "))
    yield f"```r\n{R_SETUP}\n```"
    yield "```python\n" + "\n".join(statements) + "\n```"
    for topic, idioms in itertools.groupby(all_idioms(), lambda idiom: idiom.topic):
        yield f"## {topic}"
        yield _table(["R", "Python", "Take care"], map(cells, idioms))


def _as_code(code: str) -> str:
    return f"`` {code} ``" if "`" in code else f"`{code}`"


def pages(session: RSession) -> dict[str, str]:
    bodies = {
        "side-by-side": _pairs(),
        "differences": _differences(),
        "api": _api(),
        "idioms": _idioms(session),
    }
    notice = "<!-- Written by docs/generate.py. -->"
    return {
        f"{name}.md": "\n\n".join([notice, _OPENINGS["pages"][name].strip(), *body]) + "\n"
        for name, body in bodies.items()
    }


if __name__ == "__main__":
    with RSession() as live:
        for file, text in pages(live).items():
            (DOCS / file).write_text(text, "utf-8")
