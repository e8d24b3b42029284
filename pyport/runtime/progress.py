"""A progress bar for calls that turn out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_QUIET_SECONDS = 1.0


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields `advance(count)`. The bar appears after a second, on a terminal or in a notebook."""
    is_watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    shows_at = time.monotonic() + _QUIET_SECONDS
    done, bar = 0, None

    def advance(count: int) -> None:
        nonlocal done, bar
        done += count
        if bar is not None:
            bar.update(count)
        elif is_watched and time.monotonic() > shows_at:
            from tqdm.auto import tqdm

            bar = cleanup.enter_context(tqdm(desc=label, total=total, initial=done, leave=False))

    with ExitStack() as cleanup:
        yield advance
