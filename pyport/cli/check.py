"""`pyport check`."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hypothesis.configuration import set_hypothesis_home_dir
from rich.console import Console
from rich.text import Text

from pyport.catalog import PORTS, machines
from pyport.catalog.check import Checker, CheckRow
from pyport.cli import terminal
from pyport.guide import side_by_side
from pyport.parity import RSession, RUnavailableError

_CASES = 100
_RECORDED_CASES = 25
_TIMEOUT = 30
_HEADINGS = [
    "Function", "Layer", "Cases", "Largest\ndiff.", "Toler-\nance", "Declared\ndiffs.", "R", "",
]  # fmt: skip


def run(
    names: list[str],
    cases: int | None,
    seed: int | None,
    live: bool,
    reference: Path | None,
    record: bool,
) -> int:
    output = terminal.console()
    ports = terminal.selected(PORTS, [_in_catalog(name) for name in names])
    if record and reference:
        raise ValueError(
            "--record renews the recordings of the bundled R, so it takes no --reference."
        )
    with RSession(_TIMEOUT) as session, _hypothesis_elsewhere():
        try:
            session.start()
        except RUnavailableError as error:
            if live or record or reference:
                raise
            session.live = False
            output.print(f"{error}\nReplaying recordings of R instead.")
            if cases is not None or seed is not None:
                output.print("They are fixed, so --cases and --seed do nothing.")
            output.print()
        if reference:
            output.print(_describe(session, reference))
        default_cases = _RECORDED_CASES if record else _CASES
        checker = Checker(session, cases or default_cases, seed or 0, record, reference)
        rows = []
        for port in terminal.with_progress(ports, "Comparing"):
            rows += checker.check(port)
    _report(output, rows)
    return 1 if any(row.failures for row in rows) else 0


@contextmanager
def _hypothesis_elsewhere() -> Iterator[None]:
    """Keep hypothesis from littering the working directory."""
    with tempfile.TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


def _in_catalog(name: str) -> str:
    by_python_name = {side_by_side.python_name(port): port for port in PORTS}
    return str(by_python_name.get(name, name))


def _describe(session: RSession, reference: Path) -> str:
    defined = session.names(session.source(reference).origin)
    published = list(side_by_side.r_sources())
    if defined.isdisjoint(published):
        raise ValueError(f"{reference} must define at least one of {', '.join(published)}.")
    description = f"R functions from {reference}"
    absent = [name for name in published if name not in defined]
    if absent:
        description += f"; it lacks {', '.join(absent)}, so the bundled R stands in"
    return f"{description}.\n"


def _report(output: Console, rows: list[CheckRow]) -> None:
    table = terminal.table(*_HEADINGS)
    for row in rows:
        table.add_row(*_cells(row))
    output.print(table)
    failed = [row for row in rows if row.failures]
    for row in failed:
        output.print(f"\n{row.port}, {row.layer}:", style="bold")
        output.print("\n".join(dict.fromkeys(row.failures)), soft_wrap=True)
    unlike = dict.fromkeys(name for row in rows for name in row.unlike)
    if unlike:
        output.print(
            f"\n* R and Python differ here in {' and '.join(unlike)}, so these rows have an "
            f"allowance. {machines.STATEMENT} {sum(row.set_aside for row in rows)} were set aside."
        )
    output.print(
        f"\n{sum(row.cases for row in rows):,} cases, "
        f"{sum(row.both_raised for row in rows)} of them errors on both sides. "
        f"Differences are relative.\n{len(rows) - len(failed)} passed, {len(failed)} failed"
    )


def _cells(row: CheckRow) -> list[str | Text]:
    tolerance = f"{row.tolerance:.0e}" if row.tolerance else "exact"
    mode = "live" if row.is_live else "recorded"
    return [
        row.port,
        row.layer,
        str(row.cases),
        f"{row.largest:.0e}" if row.largest else "0",
        f"{tolerance}*" if row.unlike else tolerance,
        f"{row.confirmed}/{row.declared}" if row.declared else "",
        f"{mode} {row.r_version or ''}",
        Text("FAIL", "bold red") if row.failures else Text("ok", "green"),
    ]
