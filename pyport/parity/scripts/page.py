"""One web page with the two scripts side by side, each line marked."""

import collections
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from pyport.parity.scripts.account.rows import Row, Status
from pyport.parity.scripts.observe.events import Place
from pyport.parity.scripts.report import Report, Side

# Each mark's sign and meaning, from the gravest. A line gets the gravest mark of its values.
MARKS = {
    "differs": ("✗", "differs"),
    "unproven": ("!", "an output that is not proven"),
    "follows": ("↳", "differs only because an earlier value does"),
    "taken": ("R", "taken from R"),
    "unchecked": ("–", "ignored, or a step that is not compared"),  # noqa: RUF001
    "proven": ("✓", "identical, or equal within tolerance"),
}


class Line(NamedTuple):
    anchor: str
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


def _files(side: Side, name: str, marked: list[tuple[Place | None, Row]]) -> dict[str, list[Line]]:
    rows = collections.defaultdict(list)
    for place, row in marked:
        rows[place].append(row)
    places = [each.place for each in side.run.statements] + list(filter(None, rows))
    # The script comes first, and then the files that it loads.
    sources = {side.script.path.name: side.script} if not places else {}
    for place in sorted(places, key=lambda each: side.source(each.file) is not side.script):
        sources[place.file] = side.source(place.file)
    files: dict[str, list[Line]] = {}
    for file, source in sources.items():
        language = "markdown" if source.path.suffix.lower().endswith("md") else name
        lexer = get_lexer_by_name(language, stripnl=False, handlecodeblocks=False)
        # pygments escapes the code, and closes its tags at the end of each line.
        codes = highlight(source.text, lexer, HtmlFormatter(nowrap=True)).split("\n")
        files[file] = []
        for number, code in enumerate(codes[: len(source.places)], 1):
            own = rows.get(Place(file, number), [])
            mark = next((each for each in MARKS if each in map(mark_of, own)), "")
            title = "\n".join(f"{row.name}: {row.verdict}" for row in own)
            anchor = f"{name}-{side.label(Place(file, number))}"
            files[file].append(Line(anchor, source.place(number), Markup(code), mark, title))
    return files


def write_page(report: Report, file: Path) -> None:
    r_marks: list[tuple[Place | None, Row]] = []
    python_marks: list[tuple[Place | None, Row]] = []
    for row in report.rows:
        r_marks += [(row.r_place, row), (row.r_origin, row)]
        python_marks += [(row.python_place, row), (row.python_origin, row)]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True
    )
    page = environment.get_template("page.html").render(
        report=report,
        sides=[_files(report.r, "r", r_marks), _files(report.python, "python", python_marks)],
        marks=MARKS,
        mark_of=mark_of,
        code_style=HtmlFormatter().get_style_defs(".code"),  # type: ignore[no-untyped-call]
    )
    file.write_text(page, "utf-8")
