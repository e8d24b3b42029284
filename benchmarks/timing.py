"""Races between pyport and its peers, in which each contestant has a process to itself."""

import contextlib
import functools
import multiprocessing
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas  # noqa: F401  (A script has it already, so it does not count in a first call.)

OURS = "pyport"
_ROUNDS = 3
_ROUND_SECONDS = 0.2
# A contestant that takes longer than this is timed only twice.
_SLOW_SECONDS = 2.0
# Long enough for the last contestant's spinning BLAS and OpenMP threads to go to sleep.
_PAUSE_SECONDS = 0.15


class Timed(NamedTuple):
    """The answer of a contestant that times itself."""

    value: Any
    seconds: float


class Contest(NamedTuple):
    """A contestant imports its library when it is called. `agree` takes our answer and a peer's."""

    ours: Callable[[], Any]
    peers: Mapping[str, Callable[[], Any]]
    agree: Callable[[Any, Any], Any] = functools.partial(np.allclose, rtol=1e-8, atol=0)


@dataclass(frozen=True)
class Race:
    name: str
    target: float
    make: Callable[..., Contest]
    arguments: tuple[Any, ...] = ()


class Outcome(NamedTuple):
    first_call: float
    best: dict[str, float]

    @property
    def peer(self) -> str:
        """The fastest of the others."""
        return min(self.best.keys() - {OURS}, key=self.best.__getitem__)

    @property
    def ratio(self) -> float:
        return self.best[self.peer] / self.best[OURS]


def once(call: Callable[[], Any]) -> Timed:
    start = time.perf_counter()
    value = call()
    return value if isinstance(value, Timed) else Timed(value, time.perf_counter() - start)


@functools.cache
def _contestant(race: Race, name: str) -> Callable[[], Any]:
    contest = race.make(*race.arguments)
    return contest.ours if name == OURS else contest.peers[name]


def _first_call(race: Race, name: str) -> Timed:
    return once(_contestant(race, name))


def best_of_round(call: Callable[[], Any]) -> float:
    end = time.perf_counter() + _ROUND_SECONDS
    best = once(call).seconds
    while time.perf_counter() < end:
        best = min(best, once(call).seconds)
    return best


def _take_turn(race: Race, name: str) -> float:
    return best_of_round(_contestant(race, name))


def _stop_workers() -> None:
    """A peer's idle workers would hold its process for minutes."""
    if "joblib" in sys.modules:
        from joblib.externals.loky import get_reusable_executor

        get_reusable_executor().shutdown()


def run_race(race: Race) -> Outcome:
    """Check the answers, and then have the contestants take turns."""
    contest = race.make(*race.arguments)
    with contextlib.ExitStack() as stack:
        processes = {}
        for name in (OURS, *contest.peers):
            process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            processes[name] = stack.enter_context(process)
            stack.callback(process.submit, _stop_workers)
        first = {name: x.submit(_first_call, race, name).result() for name, x in processes.items()}
        for name in contest.peers:
            if not contest.agree(first[OURS].value, first[name].value):
                raise AssertionError(f"pyport and {name} disagree in {race.name}.")
        best = {name: timed.seconds for name, timed in first.items()}
        for turn in range(_ROUNDS):
            for name, process in processes.items():
                if turn == 0 or best[name] < _SLOW_SECONDS:
                    time.sleep(_PAUSE_SECONDS)
                    best[name] = min(best[name], process.submit(_take_turn, race, name).result())
    return Outcome(first[OURS].seconds, best)
