"""Prints the tables of docs/speed.md; with --write, puts them there."""

import argparse
import compileall
import functools
import importlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import OURS, Race, run_race
from pyport.runtime.kernels import compile_all

_PAGE = Path(__file__).parent.parent / "docs" / "speed.md"
_RACE_HEADINGS = (
    "Work",
    "Fastest peer",
    "Peer, ms",
    "pyport, ms",
    "First call, ms",
    "Ratio",
    "Target",
)
# A first call should take at most this much longer than a repeat.
_FIRST_CALL_SECONDS = 0.06


class _Table(NamedTuple):
    """`rows` takes a pattern for the races that are wanted, if it has races."""

    headings: tuple[str, ...]
    rows: Callable[[str], Iterator[list[str]]]


def _milliseconds(seconds: float) -> str:
    return f"{float(f'{seconds * 1000:.2g}'):,g}"


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:#.2g}×"


def _row(race: Race) -> list[str]:
    outcome = run_race(race)
    ours = outcome.best.pop(OURS)
    peer = min(outcome.best, key=outcome.best.__getitem__)
    ratio = outcome.best[peer] / ours
    first_call = _milliseconds(outcome.first_call)
    return [
        race.name,
        peer,
        _milliseconds(outcome.best[peer]),
        _milliseconds(ours),
        first_call if outcome.first_call <= ours + _FIRST_CALL_SECONDS else f"**{first_call}**",
        _times(ratio) if ratio >= race.target else f"**{_times(ratio)}, missed**",
        f"{race.target:,g}×",
    ]


def _races(attribute: str, modules: list[str], pattern: str) -> Iterator[list[str]]:
    for module in modules:
        races = getattr(importlib.import_module(f"benchmarks.{module}"), attribute)
        yield from (_row(race) for race in races if re.search(pattern, race.name))


def _whole(module: str, function: str, pattern: str) -> Iterator[list[str]]:
    """A contestant's process imports this file too, so the rest is imported only when needed."""
    if not pattern:
        yield from getattr(importlib.import_module(f"benchmarks.{module}"), function)()


def _of_races(attribute: str, *modules: str) -> _Table:
    return _Table(_RACE_HEADINGS, functools.partial(_races, attribute, list(modules)))


_TABLES = {
    "targets": _of_races("TARGETS", "neighbours", "resampling"),
    "against R": _of_races("TARGETS", "against_r"),
    "tests and models": _of_races("TARGETS", "inference"),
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


def _write(name: str, lines: list[str]) -> None:
    before, marker, rest = _PAGE.read_text("utf-8").partition(f"<!-- {name} -->\n")
    after = re.sub(r"\A(\|.*\n)*", "", rest)
    _PAGE.write_text(before + marker + "\n".join(lines) + "\n" + after, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only tables or races that match")
    parser.add_argument("--write", action="store_true", help="replace the tables that ran whole")
    options = parser.parse_args()
    # An installed package has its bytecode, and a used one its machine code.
    compileall.compile_dir(_PAGE.parents[1] / "pyport", quiet=1)
    compile_all()
    for name, table in _TABLES.items():
        is_whole = bool(re.search(options.pattern, name))
        lines = [f"| {' | '.join(table.headings)} |", "|---" * len(table.headings) + "|"]
        for row in table.rows("" if is_whole else options.pattern):
            if len(lines) == 2:
                print(f"\n{name}", *lines, sep="\n")
            lines.append(f"| {' | '.join(row)} |")
            print(lines[-1], flush=True)
        if options.write and is_whole:
            _write(name, lines)
