"""A progress bar for calls that turn out to be long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 1.0


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], object]]:
    """Yield `advance(count)`. The bar appears after a second, on a terminal or in a notebook."""
    is_watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if not is_watched:
        yield lambda count: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, delay=QUIET_SECONDS, leave=False) as bar:
        yield bar.update
