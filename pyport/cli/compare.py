"""`pyport compare`."""

import json as json_module
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.text import Text

from pyport.cli import terminal
from pyport.parity.scripts.account.rows import Row, Status
from pyport.parity.scripts.options import Launch, Options
from pyport.parity.scripts.report import Report
from pyport.parity.scripts.runner import Caching, ScriptComparison
from pyport.parity.scripts.sources import Script, read_python, read_r

_MOST_DESCRIBED = 30
_NAME_WIDTH = 48


def run(
    r_file: Path,
    python_file: Path,
    pair: list[tuple[str, str]],
    take: list[str],
    ignore: list[str],
    ignore_python: list[str],
    only: list[str],
    positions: list[str],
    rtol: float | None,
    atol: float | None,
    seed: int | None,
    cwd: Path | None,
    share: list[Path],
    keep: Path | None,
    fresh: bool,
    html: Path | None,
    json: Path | None,
    arguments: tuple[str, ...],
) -> int:
    r_script = replace(read_r(r_file.absolute()), arguments=arguments)
    python_script = replace(read_python(python_file.absolute()), arguments=arguments)
    for file in filter(None, [html, json]):
        if file.resolve() in (r_file.resolve(), python_file.resolve()) or not file.parent.is_dir():
            raise ValueError(f"{file} must be a new file in a folder that exists.")
    options = Options(dict(pair), take, ignore, positions, rtol, atol, only, ignore_python)
    launch = Launch(seed, cwd, share, keep)
    with terminal.status_line() as show:

        def on_line(script: Script, line: int) -> None:
            show(
                f"Running {script.path.name}, line {script.place(line)}", line / len(script.places)
            )

        caching = Caching.FRESH if fresh else Caching.REUSE
        report = ScriptComparison(
            r_script, python_script, options, launch, on_line, caching=caching
        ).run()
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
    rows = [row for row in report.rows if row.python or not has_failed]
    if rows:
        table = terminal.table("Value", "R", "Python", "Outcome")
        for row in rows:
            name = Text(row.title)
            name.truncate(_NAME_WIDTH, overflow="ellipsis")
            table.add_row(name, *report.labels(row), Text(row.verdict, _style(row)))
        output.print(table)
        output.print()
    faults = report.first_causes() + ([] if has_failed else report.unproven())
    for row in faults[:_MOST_DESCRIBED]:
        heading, *details = report.describe(row)
        output.print(heading, style="bold", soft_wrap=True)
        output.print("\n".join([*details, ""]), soft_wrap=True)
    for hint in report.machine_hints()[:_MOST_DESCRIBED]:
        output.print(hint, soft_wrap=True)
    output.print(report.conclusion(), style="bold", soft_wrap=True)
