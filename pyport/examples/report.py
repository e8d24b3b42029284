"""Published, R's and Python's values side by side, for the terminal and for one HTML page."""

import base64
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_for_filename

from pyport.examples.running import Run, agrees
from pyport.parity import Attributed

_SHOWN_VALUES = 12


class Line(NamedTuple):
    label: str
    published: str
    r: str
    python: str
    verdict: str


def _text(value: Any) -> str:
    array = np.asarray(value.value if isinstance(value, Attributed) else value, float)
    if array.size > _SHOWN_VALUES:
        return f"{' × '.join(map(str, array.shape))} values"
    return "\n".join(", ".join(f"{x:.7g}" for x in row) for row in np.atleast_2d(array))


def lines(run: Run, in_r: dict[str, Any], published: dict[str, str]) -> list[Line]:
    """`in_r` is empty when R's values for this data were never recorded."""
    return [
        Line(
            label,
            published.get(label, ""),
            _text(in_r[label]) if in_r else "not recorded",
            _text(value),
            ("same" if agrees(run.example, in_r[label], value) else "DIFFERENT") if in_r else "",
        )
        for label, value in run.values.items()
    ]


def write(sections: list[tuple[Run, list[Line]]], folder: Path) -> Path:
    """Write each figure, and an index.html that needs none of the files."""
    for run, _ in sections:
        for number, png in enumerate(run.figures, 1):
            (folder / f"{run.example.name}-{number}.png").write_bytes(png)
    formatter = HtmlFormatter()
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True
    )
    environment.filters["base64"] = lambda png: base64.b64encode(png).decode()
    environment.filters["highlighted"] = lambda path: highlight(
        path.read_text("utf-8"), get_lexer_for_filename(path.name), formatter
    )
    page = environment.get_template("page.html").render(
        sections=sections,
        code_style=formatter.get_style_defs(".highlight"),  # type: ignore[no-untyped-call]
    )
    (folder / "index.html").write_text(page, "utf-8")
    return folder / "index.html"
