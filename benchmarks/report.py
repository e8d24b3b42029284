"""Prints the tables of docs/speed.md; with --write, puts them there."""

import argparse
import multiprocessing
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from joblib.externals.loky import get_reusable_executor

from benchmarks import against_r, fresh, harness, neighbours, resampling
from benchmarks.timing import best_times

_PAGE = Path(__file__).parent.parent / "docs" / "speed.md"
_RACES = {
    "targets": neighbours.TARGETS + resampling.TARGETS,
    "against R": against_r.TARGETS,
    "other shapes": neighbours.OTHERS + resampling.OTHERS + against_r.OTHERS,
}
_RACE_HEADINGS = [
    "Work",
    "Fastest peer",
    "Peer, ms",
    "pyport, ms",
    "First call, ms",
    "Ratio",
    "Target",
]


def _times(section: str, number: int) -> tuple[float, dict[str, float]]:
    times = best_times(_RACES[section][number].make())
    get_reusable_executor().shutdown()  # Or a peer's idle workers hold the process for minutes.
    return times


def _milliseconds(seconds: float) -> str:
    return f"{float(f'{seconds * 1000:.2g}'):,g}"


def _races(section: str, pattern: str) -> Iterator[list[str]]:
    for number, race in enumerate(_RACES[section]):
        if not re.search(pattern, race.name):
            continue
        # A process for each race, so that none profits from kernels that another has loaded.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            first, times = process.submit(_times, section, number).result()
        ours = times.pop("pyport")
        peer = min(times, key=times.__getitem__)
        ratio = times[peer] / ours
        shown = f"{ratio:,.{0 if ratio >= 10 else 1 if ratio >= 1 else 2}f}×"
        verdict = shown if ratio >= race.target else f"**{shown}, missed**"
        yield [
            race.name,
            peer,
            *map(_milliseconds, (times[peer], ours, first)),
            verdict,
            f"{race.target:,g}×",
        ]


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only tables or races that match")
    parser.add_argument("--write", action="store_true", help="replace the tables that ran whole")
    options = parser.parse_args()
    tables: dict[str, tuple[list[str], Callable[[], Iterator[list[str]]] | None]] = {
        **dict.fromkeys(_RACES, (_RACE_HEADINGS, None)),
        "first calls": (["Call", "Time", "Loads numba"], fresh.first_calls),
        "memory": (["Call", "Peak added", "Limit"], fresh.memory),
        "harness": (["Work", "Median", "Target"], harness.rows),
    }
    for name, (headings, measure) in tables.items():
        is_whole = bool(re.search(options.pattern, name))
        if measure and not is_whole:
            continue
        lines = [f"| {' | '.join(headings)} |", "|---" * len(headings) + "|"]
        for row in measure() if measure else _races(name, "" if is_whole else options.pattern):
            if len(lines) == 2:
                print(f"\n{name}", *lines, sep="\n")
            lines.append(f"| {' | '.join(row)} |")
            print(lines[-1], flush=True)
        if options.write and is_whole:
            before, marker, rest = _PAGE.read_text().partition(f"<!-- {name} -->\n")
            _PAGE.write_text(
                before + marker + re.sub(r"\A(\|.*\n)*", "\n".join(lines) + "\n", rest)
            )
