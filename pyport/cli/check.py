"""`pyport check`."""

from pathlib import Path

from rich.text import Text

from pyport import side_by_side
from pyport.catalog import PORTS
from pyport.catalog.check import Checker, Row, r_side
from pyport.cli import terminal
from pyport.parity import RSession, RUnavailableError

_CASES, _RECORDED_CASES = 100, 25
_TIMEOUT = 30


def run(
    names: list[str],
    cases: int | None,
    seed: int | None,
    live: bool,
    reference: Path | None,
    record: bool,
) -> bool:
    """Returns whether anything failed."""
    output = terminal.console()
    ports = terminal.selected(PORTS, [_in_catalog(name) for name in names])
    if record and reference:
        raise ValueError(
            "--record renews the recordings of the bundled R, so it takes no --reference."
        )
    with RSession(_TIMEOUT) as session:
        try:
            session.start()
        except RUnavailableError as error:
            if live or record or reference:
                raise
            session.live = False
            unused = " They are fixed, so --cases and --seed do nothing." * (
                cases is not None or seed is not None
            )
            output.print(f"{error}\nReplaying recordings of R instead.{unused}\n")
        if reference:
            output.print(_describe(session, reference))
        count = cases or (_RECORDED_CASES if record else _CASES)
        checker = Checker(r_side(session, reference), count, seed or 0, record)
        rows = [
            row
            for port in terminal.with_progress(ports, "Comparing")
            for row in checker.check(port)
        ]
    table = terminal.table(
        "Function", "Layer", "Cases", "Largest\ndiff.", "Toler-\nance", "Declared\ndiffs.", "R", ""
    )
    for row in rows:
        table.add_row(*_cells(row))
    output.print(table)
    failed = [row for row in rows if row.failures]
    for row in failed:
        output.print(f"\n{row.port}, {row.layer}:", style="bold")
        output.print("\n".join(dict.fromkeys(row.failures)), soft_wrap=True)
    output.print(
        f"\n{sum(row.cases for row in rows):,} cases, "
        f"{sum(row.both_raised for row in rows)} of them errors on both sides. "
        f"Differences are relative.\n{len(rows) - len(failed)} passed, {len(failed)} failed"
    )
    return bool(failed)


def _in_catalog(name: str) -> str:
    by_python_name = {side_by_side.python_name(port): port for port in PORTS}
    return by_python_name.get(name, name)


def _describe(session: RSession, reference: Path) -> str:
    defined, _ = session.load(session.source(reference).origin)
    published = list(side_by_side.r_sources())
    if defined.isdisjoint(published):
        raise ValueError(f"{reference} must define at least one of {', '.join(published)}.")
    absent = [name for name in published if name not in defined]
    return (
        f"R functions from {reference}"
        + (f"; it lacks {', '.join(absent)}, so the bundled R stands in" * bool(absent))
        + ".\n"
    )


def _cells(row: Row) -> list[str | Text]:
    return [
        row.port,
        row.layer,
        str(row.cases),
        f"{row.largest:.0e}" if row.largest else "0",
        f"≤{row.tolerance:.0e}" if row.tolerance else "exact",
        f"{row.confirmed}/{row.declared}" if row.declared else "",
        f"{'live' if row.is_live else 'recorded'} {row.r_version or ''}",
        Text("FAIL", "bold red") if row.failures else Text("ok", "green"),
    ]
