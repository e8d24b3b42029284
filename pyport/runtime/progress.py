"""A progress bar for calls that turn out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], object]]:
    """Yield `advance(count)`. The bar appears after a second, on a terminal or in a notebook."""
    is_watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if not is_watched:
        yield lambda count: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True, force_jupyter=False))
    task = bar.add_task(f"{label}:", total=total)
    due = time.monotonic() + QUIET_SECONDS
    line = ""

    def advance(count: int) -> None:
        nonlocal due, line
        bar.advance(task, count)
        if time.monotonic() >= due:
            due = time.monotonic() + _REDRAW_SECONDS
            # In a notebook rich's live display needs ipywidgets, and a carriage return does not.
            with bar.console.capture() as capture:
                bar.console.print(bar)
            line = capture.get().rstrip("\n")
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        yield advance
    finally:
        if line:
            print("\r".ljust(bar.console.width + 1), end="\r", file=sys.stderr, flush=True)
