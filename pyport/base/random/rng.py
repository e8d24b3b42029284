"""Random streams: the default one, and any that a caller makes."""

import copy
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, get_args

from pyport.base.random import sampling
from pyport.base.random.stream import Stream
from pyport.validation.scalars import as_integer, check_choice
from pyport.validation.types import Ints

SampleKind = Literal["Rejection", "Rounding"]
_LARGEST_SEED = 2**31 - 1

_every_rng: "weakref.WeakSet[RNG]" = weakref.WeakSet()


def _random_seed() -> int:
    return int.from_bytes(os.urandom(4)) % _LARGEST_SEED


class RNG:
    """An independent stream that starts as R's does after `set.seed(seed)`.

    `sample_kind="Rounding"` is the sampler of R before 3.6. Threads may share a stream: each call
    gets draws of its own, in whatever order the threads arrive.
    """

    def __init__(self, seed: int | None = None, *, sample_kind: SampleKind = "Rejection") -> None:
        self._enrol()
        self.reseed(seed, sample_kind)

    def _enrol(self) -> None:
        # Whoever moves `stream` holds this.
        self.lock = threading.RLock()
        _every_rng.add(self)

    def __getstate__(self) -> dict[str, Any]:
        with self.lock:
            # A copy is wanted for its place in the stream, so a fork must not reseed it.
            return {
                "stream": copy.copy(self.stream),
                "sample_kind": self.sample_kind,
                "is_seeded": True,
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._enrol()
        vars(self).update(state)

    def reseed(self, seed: int | None, sample_kind: SampleKind | None = None) -> None:
        """Start again from `seed`. The sampler stays as it is unless another is given."""
        if sample_kind is not None:
            check_choice("sample_kind", sample_kind, get_args(SampleKind))
        start = _random_seed() if seed is None else seed
        stream = Stream(as_integer("seed", start, -_LARGEST_SEED, _LARGEST_SEED))
        with self.lock:
            self.stream = stream
            self.is_seeded = seed is not None
            if sample_kind is not None:
                self.sample_kind = sample_kind

    def positions(self, n: int, size: int, replace: bool = True) -> Ints:
        """Draw R's `sample.int(n, size, replace) - 1`, without the checks of `sample`."""
        draw = sampling.with_replacement if replace else sampling.without_replacement
        with self.lock:
            return draw(self.stream, n, size, self.sample_kind == "Rounding")


def _after_fork() -> None:
    """Give each child process numbers of its own, unless the user chose them with a seed."""
    for rng in _every_rng:
        rng.lock = threading.RLock()  # A thread that did not survive the fork may hold the old one.
        if not rng.is_seeded:
            rng.reseed(None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)

_default = RNG()
_stand_in: ContextVar[Callable[[RNG], RNG] | None] = ContextVar("stand_in", default=None)


def resolve_rng(rng: RNG | None) -> RNG:
    """Return the stream that an `rng=` argument stands for. Whatever draws calls this first."""
    if rng is None:
        rng = _default
    elif not isinstance(rng, RNG):
        raise TypeError(f"rng must be a pyport.base.RNG, such as RNG(1), not {rng!r}.")
    stand_in = _stand_in.get()
    return rng if stand_in is None else stand_in(rng)


def set_seed(seed: int | None, *, sample_kind: SampleKind | None = None) -> None:
    """Seed the default stream. As in R, a `sample_kind` holds until another is given."""
    resolve_rng(None).reseed(seed, sample_kind)


@contextmanager
def _replacing_streams(stand_in: Callable[[RNG], RNG]) -> Iterator[None]:
    token = _stand_in.set(stand_in)
    try:
        yield
    finally:
        _stand_in.reset(token)


class DrawAttempted(BaseException):
    """Raised inside `frozen`. It is no `Exception`, so users' handlers let it through."""


@contextmanager
def frozen() -> Iterator[None]:
    """Within this block, any use of any stream raises `DrawAttempted` and moves nothing."""

    def refuse(rng: RNG) -> RNG:
        raise DrawAttempted

    with _replacing_streams(refuse):
        yield


@contextmanager
def rehearsal() -> Iterator[None]:
    """Within this block, draws come from copies of the streams, so that none of them moves."""
    copies: dict[RNG, RNG] = {}

    def copy_of(rng: RNG) -> RNG:
        if rng not in copies:
            copies[rng] = copy.copy(rng)
            copies[copies[rng]] = copies[rng]
        return copies[rng]

    with _replacing_streams(copy_of):
        yield
