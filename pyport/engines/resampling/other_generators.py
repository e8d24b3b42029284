"""Notices draws from the random generators of NumPy and of Python.

A worker process gets a copy of such a generator, so every task would repeat the same draws. A
statistic can reach one through a closure, a global or a library, so all that exist are watched.
"""

import gc
import itertools
import pickle
import random
from typing import Any

import numpy as np


def _with_subclasses(kind: type) -> set[type]:
    return {kind}.union(*map(_with_subclasses, kind.__subclasses__()))


def _state(generator: Any) -> bytes:
    if isinstance(generator, random.Random):
        return pickle.dumps(generator.getstate())
    if isinstance(generator, np.random.RandomState):
        # It keeps one normal draw in hand, which its bit generator knows nothing of.
        return pickle.dumps(generator.get_state(legacy=False))
    if isinstance(generator, np.random.SeedSequence):
        return pickle.dumps(generator.n_children_spawned)
    return pickle.dumps(generator.state)


class GeneratorWatch:
    """Remembers the state of every generator in this process."""

    def __init__(self, *, in_worker: bool) -> None:
        kinds = _with_subclasses(np.random.BitGenerator) | _with_subclasses(random.Random)
        kinds |= {np.random.RandomState, np.random.SeedSequence}
        kinds -= {random.SystemRandom}
        objects = gc.get_objects()
        generators = list(itertools.compress(objects, map(kinds.__contains__, map(type, objects))))
        if in_worker:
            # Each process seeds the `random` module afresh, and Dask's own threads draw from it.
            shared = getattr(random.random, "__self__", None)
            generators = [each for each in generators if each is not shared]
        self._states = [(each, _state(each)) for each in generators]

    def saw_draws(self) -> bool:
        return any(_state(generator) != state for generator, state in self._states)
