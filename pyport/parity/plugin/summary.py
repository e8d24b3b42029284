"""The lines that end a run: what was compared, and which recordings no test used."""

import collections
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from pyport.parity.plugin.names import FOLDER


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def summary_lines(
    notes: list[dict[str, Any]], config: pytest.Config, has_run_all: bool
) -> Iterator[str]:
    """`notes` has an entry for each test that used `r`."""
    totals: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for note in notes:
        totals[note["against"]].update(note["tally"], tests=1)
    for against, total in totals.items():
        tests = _counted(total["tests"], "test")
        agreed = f"{_counted(total['values'], 'case')} agreed in value"
        yield f"pyport: {tests} against {against}: {agreed}, {total['errors']} only in raising"
    older = sum(total["older scripts"] for total in totals.values())
    if older:
        yield (
            f"pyport: {_counted(older, 'script')} had an older recording, which cannot prove "
            "Python's files or what else it prints; renew with --parity=record"
        )
    unused = _unused(notes) if has_run_all and not _selects_tests(config) else []
    if unused:
        yield f"pyport: no test used {_counted(len(unused), 'recording')}, which you can delete:"
        yield from (f"  {os.path.relpath(path, config.rootpath)}" for path in unused)


def _selects_tests(config: pytest.Config) -> bool:
    options = ("keyword", "markexpr", "deselect", "lf", "stepwise")
    is_filtered = any(getattr(config.option, option, None) for option in options)
    return is_filtered or any("::" in argument for argument in config.args)


def _unused(notes: list[dict[str, Any]]) -> list[Path]:
    claimed = {Path(path) for note in notes for path in note["claimed"]}
    # Each note starts with the test's own recording, in its file's folder.
    folders = {Path(note["claimed"][0]).parent for note in notes}
    for root in {folder.parent for folder in folders if folder.parent.name == FOLDER}:
        orphans = (
            each for each in root.glob("*") if not (root.parent / f"{each.name}.py").exists()
        )
        folders.update(orphans)
    unused = {path for folder in folders for path in folder.glob("*.jsonl")} - claimed
    # A test that was cut short may not have reached its fixtures.
    if any(note["was_cut_short"] for note in notes):
        unused = {path for path in unused if not path.name.startswith("fixture_")}
    return sorted(unused)
