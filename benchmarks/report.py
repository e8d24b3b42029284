"""Prints measurements. With --write, puts them in results.md, and their ratios in the docs."""

import argparse
import compileall
import functools
import importlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import functions
from benchmarks.timing import OURS, Outcome, Race, run_race
from pyport.runtime.kernels import compile_all

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "benchmarks" / "results.md"
# These repeat some rows, as the work, its fastest peer and the ratio.
QUOTING = ROOT / "README.md", ROOT / "docs" / "speed.md"
_HEADINGS = "Work", "Fastest peer", "Peer, ms", "pyport, ms", "First call, ms", "Ratio", "Target"
# A first call should take at most this much longer than a repeat.
_FIRST_CALL_SECONDS = 0.06


class _Table(NamedTuple):
    """`rows` takes a pattern for the work that is wanted."""

    headings: tuple[str, ...]
    rows: Callable[[str], Iterator[list[str]]]


def _milliseconds(seconds: float) -> str:
    return f"{float(f'{seconds * 1000:.2g}'):,g}"


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 9.95 else f"{ratio:#.2g}×"


def _row(name: str, outcome: Outcome, target: float) -> list[str]:
    ours = outcome.best[OURS]
    first_call = _milliseconds(outcome.first_call)
    ratio = _times(outcome.ratio)
    return [
        name,
        outcome.peer,
        _milliseconds(outcome.best[outcome.peer]),
        _milliseconds(ours),
        first_call if outcome.first_call <= ours + _FIRST_CALL_SECONDS else f"**{first_call}**",
        ratio if outcome.ratio >= target else f"**{ratio}, missed**",
        f"{target:,g}×" if target else "none",
    ]


def _races(attribute: str, modules: list[str], pattern: str) -> Iterator[list[str]]:
    for module in modules:
        races: list[Race] = getattr(importlib.import_module(f"benchmarks.{module}"), attribute)
        wanted = (race for race in races if re.search(pattern, race.name))
        yield from (_row(race.name, run_race(race), race.target) for race in wanted)


def _functions(pattern: str) -> Iterator[list[str]]:
    for work in functions.matching(pattern):
        row = _row(work.name, functions.run_work(work, work.rows), work.target)
        small = ""
        if work.rows > functions.SMALL:
            small = _times(functions.run_work(work, functions.SMALL).ratio)
        yield [*row, f"{work.rows:,}", small]


def _whole(module: str, function: str, pattern: str) -> Iterator[list[str]]:
    """A contestant's process imports this file too, so the rest is imported only when needed."""
    if not pattern:
        yield from getattr(importlib.import_module(f"benchmarks.{module}"), function)()


def _of_races(attribute: str, *modules: str) -> _Table:
    return _Table(_HEADINGS, functools.partial(_races, attribute, list(modules)))


_TABLES = {
    "functions": _Table((*_HEADINGS, "Rows", f"Ratio on {functions.SMALL} rows"), _functions),
    "targets": _of_races("TARGETS", "neighbours", "resampling"),
    "against R": _of_races("TARGETS", "against_r"),
    "draws": _of_races("TARGETS", "draws"),
    "other shapes": _of_races("OTHERS", "neighbours", "resampling", "against_r"),
    "cliffs": _Table(
        ("Function", "Columns", "Data", "Time over clean data"),
        functools.partial(_whole, "cliffs", "rows"),
    ),
    "fresh install": _Table(("Call", "Time"), functools.partial(_whole, "fresh", "first_calls")),
    "memory": _Table(("Call", "Peak added", "Limit"), functools.partial(_whole, "fresh", "memory")),
    "harness": _Table(("Work", "Measured", "Target"), functools.partial(_whole, "harness", "rows")),
}


def _line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def rows_in(page: Path) -> list[list[str]]:
    lines = page.read_text("utf-8").splitlines()
    return [line.strip("| ").split(" | ") for line in lines if line.startswith("| ")]


def quotations() -> dict[str, list[str]]:
    """Return by its work each measurement, as the docs quote it."""
    rows = [dict(zip(_HEADINGS, row, strict=False)) for row in rows_in(RESULTS)]
    return {
        row["Work"]: [row["Work"], row["Fastest peer"], re.sub(r"\*|, missed", "", row["Ratio"])]
        for row in rows
        if "×" in row.get("Ratio", "")
    }


def _replace_rows(page: Path, rows: dict[str, list[str]]) -> None:
    def replaced(found: re.Match[str]) -> str:
        return _line(rows[found[1]]) if found[1] in rows else found[0]

    page.write_text(re.sub(r"(?m)^\| (.+?) \|.*", replaced, page.read_text("utf-8")), "utf-8")


def _replace_table(name: str, lines: list[str]) -> None:
    before, marker, rest = RESULTS.read_text("utf-8").partition(f"<!-- {name} -->\n")
    after = re.sub(r"\A(\|.*\n)*", "", rest)
    RESULTS.write_text(before + marker + "\n".join(lines) + "\n" + after, "utf-8")


def _measure(name: str, pattern: str, write: bool) -> None:
    table = _TABLES[name]
    is_whole = bool(re.search(pattern, name))
    header = [_line(list(table.headings)), "|---" * len(table.headings) + "|"]
    rows: list[list[str]] = []
    for row in table.rows("" if is_whole else pattern):
        if not rows:
            print(f"\n{name}", *header, sep="\n")
        rows.append(row)
        print(_line(row), flush=True)
    if write and is_whole:
        _replace_table(name, [*header, *map(_line, rows)])
    elif write:
        _replace_rows(RESULTS, {row[0]: row for row in rows})


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only tables or rows that match")
    parser.add_argument("--write", action="store_true", help="replace the rows that ran")
    options = parser.parse_args()
    # An installed package has its bytecode, and a used one its machine code.
    compileall.compile_dir(ROOT / "pyport", quiet=1)
    compile_all()
    for name in _TABLES:
        _measure(name, options.pattern, options.write)
    if options.write:
        for page in QUOTING:
            _replace_rows(page, quotations())
