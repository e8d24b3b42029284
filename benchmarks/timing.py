"""Races between pyport and its peers, and how they are timed."""

import functools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyport.parity import RSession
from pyport.resources import R_REFERENCE

_ROUNDS, _ROUND_SECONDS, _SLOW_SECONDS = 3, 0.15, 2.0
# Long enough for the last contestant's spinning BLAS and OpenMP threads to go to sleep.
_PAUSE_SECONDS = 0.15
RSCRIPT = Path(sys.executable).with_name("Rscript")
_IN_R = """
arguments <- commandArgs(TRUE)
given <- readRDS(arguments[1])
for (script in given[[1]]) source(script)
work <- as.function(list(str2lang(paste("{", arguments[2], "}"))), list2env(as.list(given[[2]])))
repeats <- as.integer(arguments[3])
times <- c()
while (length(times) < 5 && sum(times) < 1) {
  start <- Sys.time()
  for (repetition in seq_len(repeats)) value <- work()
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
saveRDS(list(value, min(times) / repeats), arguments[1])
"""


class Timed(NamedTuple):
    """The answer of a contestant that times itself."""

    value: Any
    seconds: float


class Contest(NamedTuple):
    """`agree` takes our answer and a peer's."""

    ours: Callable[[], Any]
    peers: Mapping[str, Callable[[], Any]]
    agree: Callable[[Any, Any], Any] = functools.partial(np.allclose, rtol=1e-8, atol=0)


@dataclass(frozen=True)
class Race:
    name: str
    target: float
    make: Callable[[], Contest]


def once(call: Callable[[], Any]) -> Timed:
    start = time.perf_counter()
    value = call()
    return value if isinstance(value, Timed) else Timed(value, time.perf_counter() - start)


def best_times(contest: Contest) -> tuple[float, dict[str, float]]:
    """Our first call's time, and each contestant's best over alternating rounds."""
    calls = {"pyport": contest.ours, **contest.peers}
    first = {name: once(call) for name, call in calls.items()}
    for name in contest.peers:
        if not contest.agree(first["pyport"].value, first[name].value):
            raise AssertionError(f"pyport and {name} disagree.")
    best = {name: timed.seconds for name, timed in first.items()}
    contest.ours()  # A second large call is the one that loads the kernels.
    for _ in range(_ROUNDS):
        for name, call in calls.items():
            time.sleep(_PAUSE_SECONDS)
            end = time.perf_counter() + _ROUND_SECONDS
            while (name == "pyport" or best[name] < _SLOW_SECONDS) and time.perf_counter() < end:
                best[name] = min(best[name], once(call).seconds)
    return first["pyport"].seconds, best


@functools.cache
def session() -> RSession:
    return RSession(timeout=900)


def in_r(code: str, *scripts: Path, repeats: int = 1, **data: Any) -> Callable[[], Timed]:
    """R code as a contestant. It runs under Rscript, which is quicker than R inside rpy2, and
    times itself, so neither starting R nor moving the data counts."""

    def run() -> Timed:
        with tempfile.TemporaryDirectory() as folder:
            exchange = str(Path(folder, "exchange.rds"))
            sources = [str(script) for script in (*R_REFERENCE.glob("*.R"), *scripts)]
            session().package("base")["saveRDS"]((sources, data), exchange)
            subprocess.run([RSCRIPT, "-e", _IN_R, exchange, code, str(repeats)], check=True)
            return Timed(*session().package("base")["readRDS"](exchange))

    return run
