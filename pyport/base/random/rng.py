"""Random streams: the default one, and any that a caller makes."""

import copy
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from pyport.base.random import sampling
from pyport.base.random.lecuyer import LECUYER
from pyport.base.random.stream import Stream
from pyport.base.random.twister import MERSENNE_TWISTER
from pyport.semantics.types import Data, Ints
from pyport.validation.arrays import as_vector
from pyport.validation.scalars import as_integer, check_choice

Kind = Literal["Mersenne-Twister", "L'Ecuyer-CMRG"]
SampleKind = Literal["Rejection", "Rounding"]
BinomKind = Literal["Buggy BTPE", "BTPE"]
GENERATORS = {generator.name: generator for generator in [MERSENNE_TWISTER, LECUYER]}
_LARGEST_SEED = 2**31 - 1
# How the first element of R's `.Random.seed` numbers the samplers and the methods of drawing.
_SAMPLERS: list[SampleKind] = ["Rounding", "Rejection"]
_BINOM_KINDS: list[BinomKind] = ["Buggy BTPE", "BTPE"]
_INVERSION = 4

_every_rng: "weakref.WeakSet[RNG]" = weakref.WeakSet()


def _random_seed() -> int:
    return int.from_bytes(os.urandom(4)) % _LARGEST_SEED


class RNG:
    """An independent stream that starts as R's does after `set.seed`.

    Threads may share a stream. Each call gets draws of its own, in the order in which they arrive.

    Parameters
    ----------
    seed : int, optional
        R's seed. Without one, the stream starts at random.
    kind : {"Mersenne-Twister", "L'Ecuyer-CMRG"}, default "Mersenne-Twister"
        The generator.
    sample_kind : {"Rejection", "Rounding"}, default "Rejection"
        The sampler. "Rounding" is that of R before 3.6.

    Attributes
    ----------
    random_seed : ndarray of int
        R's `.Random.seed` for the stream as it stands. Assign one to continue from there.

    Examples
    --------
    >>> rng = base.RNG(2027)
    >>> base.sample(10, 4, rng=rng)
    array([ 8,  7, 10,  3])
    """

    def __init__(
        self,
        seed: int | None = None,
        kind: Kind = "Mersenne-Twister",
        *,
        sample_kind: SampleKind = "Rejection",
    ) -> None:
        self._enrol()
        self.reseed(seed, sample_kind, kind)

    def __repr__(self) -> str:
        return f"<RNG of the kind {self.kind}, with the sampler {self.sample_kind}>"

    @property
    def kind(self) -> str:
        return self.stream.generator.name

    def _enrol(self) -> None:
        # Whoever moves `stream` holds this.
        self.lock = threading.RLock()
        _every_rng.add(self)
        # Only a `random_seed` from an R later than 4.6 changes this.
        self.binom_kind: BinomKind = "Buggy BTPE"

    def __getstate__(self) -> dict[str, Any]:
        with self.lock:
            # A copy is wanted for its place in the stream, so a fork must not reseed it.
            return {
                "stream": copy.copy(self.stream),
                "sample_kind": self.sample_kind,
                "binom_kind": self.binom_kind,
                "is_seeded": True,
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._enrol()
        vars(self).update(state)

    def reseed(
        self, seed: int | None, sample_kind: SampleKind | None = None, kind: Kind | None = None
    ) -> None:
        """Start again from `seed`. The sampler and the generator stay unless others are given."""
        if kind is not None:
            check_choice("kind", kind, GENERATORS)
        generator = GENERATORS[kind or self.kind]
        if sample_kind is not None:
            check_choice("sample_kind", sample_kind, get_args(SampleKind))
        start = _random_seed() if seed is None else seed
        start = as_integer("seed", start, -_LARGEST_SEED, _LARGEST_SEED)
        stream = Stream(generator, generator.seeded(start))
        with self.lock:
            self.stream = stream
            self.is_seeded = seed is not None
            if sample_kind is not None:
                self.sample_kind = sample_kind

    @property
    def random_seed(self) -> Ints:
        """R's `.Random.seed` for this stream as it stands. Assign one to continue from there."""
        with self.lock:
            sampler = _SAMPLERS.index(self.sample_kind)
            code = self.stream.generator.code + 100 * _INVERSION + 10_000 * sampler
            code += 100_000 * _BINOM_KINDS.index(self.binom_kind)
            return np.append(code, self.stream.state.view(np.int32)).astype(np.int64)

    @random_seed.setter
    def random_seed(self, values: Data) -> None:
        # R's integer NA is just another bit pattern here.
        numbers = pd.array(as_vector("random_seed", values), "Int64").to_numpy(
            np.int64, na_value=-(2**31)
        )
        binom, kinds = divmod(int(numbers[0]) if len(numbers) else -1, 100_000)
        sampler, kinds = divmod(kinds, 10_000)
        normal, code = divmod(kinds, 100)
        generator = next((each for each in GENERATORS.values() if each.code == code), None)
        if generator is None or normal != _INVERSION or not {sampler, binom} <= {0, 1}:
            raise ValueError(
                f"random_seed must be of the generator {' or '.join(GENERATORS)} with normal draws "
                f"by inversion, but it starts with {numbers[:1].tolist()}."
            )
        if len(numbers) != generator.state_size + 1:
            raise ValueError(
                f"random_seed must have {generator.state_size + 1} elements, not {len(numbers)}."
            )
        if generator is MERSENNE_TWISTER:
            as_integer("element 1 of random_seed", numbers[1], 0, generator.state_size - 1)
        with self.lock:
            self.stream = Stream(generator, numbers[1:].astype(np.uint32))
            self.sample_kind = _SAMPLERS[sampler]
            self.binom_kind = _BINOM_KINDS[binom]
            self.is_seeded = True

    def check_binom_kind(self) -> None:
        """Refuse to make binomial draws by the old method where R would use its corrected one."""
        if self.binom_kind == "BTPE":
            raise ValueError(
                'The stream\'s random_seed has binom.kind "BTPE", which pyport does not have; '
                'call RNGkind(binom.kind = "Buggy BTPE") in R before it draws.'
            )

    def positions(self, n: int, size: int, replace: bool = True) -> Ints:
        """Draw R's `sample.int(n, size, replace) - 1`, without the checks of `sample`."""
        draw = sampling.with_replacement if replace else sampling.without_replacement
        with self.lock:
            return draw(self.stream, n, size, self.sample_kind == "Rounding")


def _after_fork() -> None:
    """Give each child process numbers of its own, as R's `mclapply` does even after `set.seed`.

    Only a stream that the user made from a seed goes on as it was.
    """
    for rng in _every_rng:
        rng.lock = threading.RLock()  # A thread that did not survive the fork may hold the old one.
        if rng is _default_here.get() or not rng.is_seeded:
            rng.reseed(None)


_default = RNG()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)

_default_here: ContextVar[RNG] = ContextVar("default", default=_default)
_stand_in: ContextVar[Callable[[RNG], RNG] | None] = ContextVar("stand_in", default=None)


def resolve_rng(rng: RNG | None) -> RNG:
    """Return the stream that an `rng=` argument stands for. Whatever draws calls this first."""
    if rng is None:
        rng = _default_here.get()
    elif not isinstance(rng, RNG):
        raise TypeError(f"rng must be a pyport.base.RNG, such as RNG(1), not {rng!r}.")
    stand_in = _stand_in.get()
    return rng if stand_in is None else stand_in(rng)


def default_rng() -> RNG:
    """Return the stream that `set_seed` seeds, and that functions use when given no `rng`.

    Returns
    -------
    RNG
        The stream. Its `random_seed` is R's global `.Random.seed`.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.default_rng().random_seed[:3]
    array([     10403,        624, -169270483])
    """
    return resolve_rng(None)


def set_seed(
    seed: int | None, kind: Kind | None = None, *, sample_kind: SampleKind | None = None
) -> None:
    """Seed the default stream, as R's `set.seed` does.

    Parameters
    ----------
    seed : int or None
        The seed. None starts the stream at random.
    kind : {"Mersenne-Twister", "L'Ecuyer-CMRG"}, optional
        The generator. As in R, it holds until another is given.
    sample_kind : {"Rejection", "Rounding"}, optional
        The sampler, which holds likewise. "Rounding" is that of R before 3.6.

    Notes
    -----
    It seeds pyport's draws alone, and not those of NumPy or of Python's `random`.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.runif(1)
    array([0.26550866])
    """
    resolve_rng(None).reseed(seed, sample_kind, kind)


@contextmanager
def as_default(rng: RNG) -> Iterator[None]:
    """Within this block, and on this thread alone, `rng` is the default stream."""
    token = _default_here.set(rng)
    try:
        yield
    finally:
        _default_here.reset(token)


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
