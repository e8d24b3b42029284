"""Writes the pages that come from the sources: `python3 run.py python docs/generate.py`."""

import inspect
import itertools
import tomllib
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import pyport
from pyport import base, cran, datasets, parity, plots, side_by_side, sklearn
from pyport.catalog import DECLARED
from pyport.catalog.entries import Declared
from pyport.parity import Attributed, RError, RSession
from pyport.validation.missing import is_na

DOCS = Path(__file__).parent
_OPENINGS = tomllib.loads((DOCS / "openings.toml").read_text("utf-8"))
IDIOMS = tomllib.loads((DOCS / "idioms.toml").read_text("utf-8"))
IDIOM_IMPORTS = "import io\nimport numpy as np\nimport pandas as pd\nfrom pyport import base"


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


class Results(NamedTuple):
    """What an idiom gives; an exception stands for itself."""

    r: Any
    wrong: Any
    right: Any


def results(idiom: dict[str, Any], session: RSession) -> Results:
    def in_python(code: str) -> Any:
        names: dict[str, Any] = {}
        *statements, expression = code.split("; ")
        exec("\n".join([IDIOM_IMPORTS, *statements]), names)
        try:
            with warnings.catch_warnings(action="ignore"):
                return eval(expression, names)
        except (ValueError, TypeError) as error:
            return error

    try:
        in_r = session.eval(idiom["r"])
    except RError as error:
        in_r = error
    finally:
        session.reset()
    return Results(in_r, in_python(idiom["wrong"]), in_python(idiom["right"]))


def shown(value: Any, digits: int | None) -> str:
    """Values in one notation for both languages, in full unless `digits` is given."""
    if isinstance(value, Exception):
        return "an error"

    def element(x: Any) -> str:
        if isinstance(x, float):
            text = f"{x:.{digits}g}" if digits else str(x).removesuffix(".0")
            return "NA" if is_na(np.array([x]))[0] else text.replace("nan", "NaN")
        return "NA" if x is None or x is pd.NA else str(x)

    elements = np.asarray(value.value if isinstance(value, Attributed) else value, object)
    return ", ".join(map(element, elements.ravel("F").tolist())) or "nothing"


def _idioms(session: RSession) -> Iterator[str]:
    def cells(idiom: dict[str, Any]) -> Iterator[str]:
        for side, value in results(idiom, session)._asdict().items():
            yield f"`{idiom[side]}`<br>→ {shown(value, idiom.get('digits'))}"
        yield idiom["why"]

    yield f"```python\n{IDIOM_IMPORTS}\n```"
    for topic, idioms in IDIOMS.items():
        yield f"## {topic}"
        yield _table(["R", "Tempting Python", "Right Python", "Why"], map(cells, idioms))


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
