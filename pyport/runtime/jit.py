"""Loops that numba compiles only once they have enough work to repay it."""

from collections.abc import Callable
from typing import Any

# Loading numba takes about as long as this many large jobs take without it.
_REPAYING_JOBS = 50
# Once numba is loaded, a further kernel costs this many times less.
_ONCE_LOADED = 20


def compiled(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """`function` compiled, with the machine code cached wherever numba may write."""
    import numba

    settings = {"nogil": True, "error_model": "numpy", **options}
    try:
        return numba.njit(cache=True, **settings)(function)  # type: ignore[no-any-return]
    except RuntimeError:  # Neither the install nor the user's cache folder is writable.
        return numba.njit(**settings)(function)  # type: ignore[no-any-return]


class Gate:
    """Opens, for good, at the second large job or once all jobs together would have repaid it.

    Small jobs and a script's one large job are thus over before numba would have loaded.
    """

    _has_any_opened = False

    def __init__(self, large: float, repaying: float | None = None) -> None:
        self.is_open = False
        self._large = large
        self._unpaid = _REPAYING_JOBS * large if repaying is None else repaying
        self._seen_large = False

    def admits(self, size: float) -> bool:
        size *= _ONCE_LOADED if Gate._has_any_opened else 1
        self._unpaid -= size
        self.is_open |= self._unpaid <= 0 or (self._seen_large and size >= self._large)
        self._seen_large |= size >= self._large
        Gate._has_any_opened |= self.is_open
        return self.is_open


class Kernel(Gate):
    """A loop that runs as plain Python until its gate opens."""

    def __init__(self, loop: Callable[..., Any], large: float) -> None:
        super().__init__(large)
        self._loop = loop
        self._compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        if not self.is_open:
            return self._loop(*arguments)
        if self._compiled is None:
            self._compiled = compiled(self._loop)
        return self._compiled(*arguments)


def kernel(large: float) -> Callable[[Callable[..., Any]], Kernel]:
    """Make a loop a `Kernel`. Callers announce each job's whole size through `admits`."""
    return lambda loop: Kernel(loop, large)
