"""One web page with the two scripts side by side, each line marked."""

from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from pyport.parity.scripts.events import Run, Use
from pyport.parity.scripts.rows import Report, Row, Status
from pyport.parity.scripts.sources import Script

# Each mark's sign, from the gravest. A line gets the gravest mark of its values.
MARKS = {
    "differs": "✗",
    "unproven": "!",
    "follows": "↳",
    "taken": "R",
    "unchecked": "–",  # noqa: RUF001
    "proven": "✓",
    "shown": "·",
}
LEGEND = {
    "proven": "identical, or equal within tolerance",
    "differs": "differs",
    "follows": "differs only because an earlier value does",
    "unproven": "a result that is not proven",
    "taken": "taken from R",
    "unchecked": "ignored, or a step that is not compared",
    "shown": "a plot or a look at the data",
}


class Line(NamedTuple):
    number: int
    place: str
    code: Markup
    mark: str
    title: str


def mark_of(row: Row) -> str:
    if row.status.is_proof:
        return "proven"
    if row.status is Status.TAKEN and not row.fails:
        return "taken"
    if not row.fails:
        return "unchecked"
    return {Status.DIFFERS: "differs", Status.FOLLOWS: "follows"}.get(row.status, "unproven")


def _lines(
    script: Script, language: str, run: Run, marked: list[tuple[int | None, Row]]
) -> list[Line]:
    marks: dict[int, list[str]] = {}
    titles: dict[int, list[str]] = {}
    simple = {each.first_line: each.last_line for each in run.statements if len(each.values) <= 1}
    for value in run.values:
        marks.setdefault(value.line, []).append(
            "shown" if value.use in (Use.LOOK, Use.PLOT) else ""
        )
    for line, row in marked:
        for number in range(line, simple.get(line, line) + 1) if line else ():
            marks.setdefault(number, []).append(mark_of(row))
            titles.setdefault(number, []).append(f"{row.name}: {row.verdict}")
    lexer = get_lexer_by_name(language, stripnl=False)
    # pygments escapes the code, and closes its tags at the end of each line.
    codes = highlight(script.text, lexer, HtmlFormatter(nowrap=True)).split("\n")
    lines = []
    for number, code in enumerate(codes[: len(script.places)], 1):
        unmatched = "unchecked" if number in marks else ""
        mark = next((each for each in MARKS if each in marks.get(number, ())), unmatched)
        lines.append(
            Line(
                number, script.place(number), Markup(code), mark, "\n".join(titles.get(number, []))
            )
        )
    return lines


def _only_code(report: Report, lines: list[Line]) -> list[Line]:
    """Show a document's prose as plain text, not as R."""
    in_code = {
        chunk.line + offset
        for chunk in report.r_script.chunks
        if not chunk.is_inline
        for offset in range(chunk.code.count("\n") + 1)
    }
    prose = Markup('<span class="prose">{}</span>')
    texts = report.r_script.lines
    return [
        x if x.number in in_code else x._replace(code=prose.format(texts[x.number - 1]))
        for x in lines
    ]


def write_page(report: Report, file: Path) -> None:
    r_marks: list[tuple[int | None, Row]] = []
    python_marks: list[tuple[int | None, Row]] = []
    for row in report.rows:
        r_marks += [(row.r_line, row), (row.origin[0], row)]
        python_marks += [(row.python_line, row), (row.origin[1], row)]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True
    )
    page = environment.get_template("page.html").render(
        report=report,
        r_lines=_only_code(report, _lines(report.r_script.code_only(), "r", report.r, r_marks)),
        python_lines=_lines(report.python_script, "python", report.python, python_marks),
        marks=MARKS,
        legend=LEGEND,
        mark_of=mark_of,
        code_style=HtmlFormatter().get_style_defs(".code"),  # type: ignore[no-untyped-call]
    )
    file.write_text(page, "utf-8")
