"""What the commands share in writing to the terminal."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, track
from rich.table import Table

Item = TypeVar("Item")
_PIPED_WIDTH = 160


def console() -> Console:
    """It takes no markup, so users' text stays text."""
    output = Console(markup=False, highlight=False, emoji=False)
    if not output.is_terminal and output.width == 80:
        output.width = _PIPED_WIDTH
    return output


def table(*headings: str) -> Table:
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0))
    for heading in headings:
        made.add_column(heading, overflow="fold")
    return made


def with_progress(items: Sequence[Item], doing: str) -> Iterable[Item]:
    errors = Console(stderr=True)
    return track(items, doing, console=errors, transient=True, disable=not errors.is_terminal)


@contextmanager
def status_line() -> Iterator[Callable[[str, float | None], None]]:
    """Yield `show(doing, share)`. The line appears only on a terminal, and goes at the end."""
    errors = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("Starting", total=1.001)
        yield lambda doing, share: bar.update(task, description=doing, completed=share)


def selected(everything: Mapping[str, Item], names: list[str]) -> list[Item]:
    unknown = [name for name in names if name not in everything]
    if unknown:
        raise ValueError(f"{unknown[0]!r} is not among {', '.join(map(repr, everything))}.")
    return [everything[name] for name in dict.fromkeys(names or everything)]
