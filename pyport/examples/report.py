"""Published, R's and Python's values side by side, for the terminal and for one HTML page."""

import base64
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_for_filename

from pyport.examples.runner import ExampleResult
from pyport.parity.scripts.account.rows import Row
from pyport.parity.scripts.report import Report

_SHOWN_VALUES = 12


class ValueLine(NamedTuple):
    label: str
    published: str
    r: str
    python: str
    verdict: str


def _text(value: Any) -> str:
    array = np.asarray(value, float)
    if array.size > _SHOWN_VALUES:
        return f"{' × '.join(map(str, array.shape))} values"
    return "\n".join(", ".join(f"{x:.7g}" for x in row) for row in np.atleast_2d(array))


def lines(outcome: ExampleResult, published: dict[str, str]) -> list[ValueLine]:
    if outcome.example.is_lab:
        rows = (row for row in outcome.report.rows if row.is_result or row.fails)
        return [_lab_line(row, outcome.report) for row in rows]
    in_r = outcome.in_r
    return [
        ValueLine(
            label,
            published.get(label, ""),
            _text(in_r[label]) if label in in_r else "not recorded",
            _text(value),
            _verdict(outcome.row, label),
        )
        for label, value in outcome.in_python.items()
    ]


def _lab_line(row: Row, report: Report) -> ValueLine:
    r, python = (label and f"line {label}" for label in report.labels(row))
    return ValueLine(row.title, "", r, python, "DIFFERENT" if row.fails else "same")


def _verdict(row: Row | None, label: str) -> str:
    if row is None:
        return ""
    wrong = {each.path[1] for each in row.differences if len(each.path) > 1}
    is_same = row.status.is_proof or (bool(wrong) and label not in wrong)
    return "same" if is_same else "DIFFERENT"


def write(sections: list[tuple[ExampleResult, list[ValueLine]]], folder: Path) -> Path:
    """Write each figure, and an index.html that needs none of the files."""
    for outcome, _ in sections:
        for number, png in enumerate(outcome.figures, 1):
            (folder / f"{outcome.example.name}-{number}.png").write_bytes(png)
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
