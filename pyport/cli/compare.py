"""`pyport compare`."""

import json as json_module
from pathlib import Path

from rich.console import Console
from rich.text import Text

from pyport.cli import terminal
from pyport.parity.scripts.comparing import ScriptComparison
from pyport.parity.scripts.options import Options
from pyport.parity.scripts.rows import Report, Row, Status
from pyport.parity.scripts.sources import Script, read_python, read_r

_NAME_WIDTH = 48


def run(
    r_file: Path,
    python_file: Path,
    pair: list[tuple[str, str]],
    take: list[str],
    ignore: list[str],
    positions: list[str],
    rtol: float | None,
    atol: float | None,
    seed: int | None,
    html: Path | None,
    json: Path | None,
) -> int:
    scripts = read_r(r_file.absolute()), read_python(python_file.absolute())
    for file in filter(None, [html, json]):
        if file.resolve() in (r_file.resolve(), python_file.resolve()) or not file.parent.is_dir():
            raise ValueError(f"{file} must be a new file in a folder that exists.")
    options = Options(dict(pair), take, ignore, positions, rtol, atol, seed)
    with terminal.status_line() as show:

        def on_line(script: Script, line: int) -> None:
            show(
                f"Running {script.path.name}, line {script.place(line)}", line / len(script.places)
            )

        report = ScriptComparison(*scripts, options, on_line).run()
    print_report(terminal.console(), report)
    if json:
        json.write_text(json_module.dumps(report.as_json(), indent=2) + "\n", "utf-8")
    if html:
        from pyport.parity.scripts.page import write_page

        write_page(report, html)
    return report.exit_status


def _style(row: Row) -> str:
    if row.status.is_proof:
        return "green"
    if not row.fails:
        return "dim"
    return "bold red" if row.status is Status.DIFFERS else "yellow"


def print_report(output: Console, report: Report) -> None:
    has_failed = report.failure() is not None
    # After a failure, what Python never reached is not worth a row.
    rows = [row for row in report.rows if row.python_line or not has_failed]
    if rows:
        table = terminal.table("Value", "R", "Python", "Outcome")
        for row in rows:
            name = Text(row.name)
            name.truncate(_NAME_WIDTH, overflow="ellipsis")
            verdict = Text(row.verdict, _style(row))
            table.add_row(name, str(row.r_line), report.python_place(row), verdict)
        output.print(table)
        output.print()
    for row in report.first_causes():
        heading, *details = report.describe(row)
        output.print(heading, style="bold", soft_wrap=True)
        output.print("\n".join([*details, ""]), soft_wrap=True)
    if not has_failed:
        _print_unproven(output, report.unproven())
        counts = (f"{name}: {count}" for name, count in report.counts().items() if count)
        output.print("; ".join(counts).capitalize().replace("from r", "from R"), soft_wrap=True)
    output.print(report.conclusion(), style="bold", soft_wrap=True)


def _print_unproven(output: Console, rows: list[Row]) -> None:
    if not rows:
        return
    output.print(
        "These results are not proven. Port each, or excuse it with --ignore.", style="bold"
    )
    for row in rows:
        line = f"  line {row.r_line}, {row.name[:_NAME_WIDTH]}: {row.verdict}"
        output.print(". ".join([line, *row.notes]), soft_wrap=True)
    output.print()
