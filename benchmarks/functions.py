"""Every function on a small and a large frame, against R and Python's usual choice.

The work is listed in functions.toml. Each contestant has a new process for each piece of work,
so that its first call is really its first.
"""

import functools
import multiprocessing
import re
import subprocess
import tempfile
import tomllib
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import lazy_loader
import numpy as np
import pandas as pd

import pyport
from benchmarks.in_r import RSCRIPT, session
from benchmarks.timing import OURS, Outcome, best_of_round, once
from pyport.resources import R_REFERENCE

SMALL = 200
_PEERS = "glum", "pyreadr", "scipy", "sklearn"
_TIMING_IN_R = Path(__file__).with_name("functions.R")
# The files hold the twelve numbers, the group and the name.
_WRITING = """
d <- d[1:14]
saveRDS(d, file("rds"))
save(d, file = file("RData"))
write.csv(d, file("csv"), row.names = FALSE)
"""


@dataclass(frozen=True)
class Work:
    """Code over the frame `d`, its `n` rows, its matrix `m`, and `file(kind)`, a copy on disk."""

    name: str
    r: str
    pyport: str
    peers: dict[str, str] = field(default_factory=dict)
    # What runs first in each language, and is not timed.
    r_setup: str = ""
    setup: str = ""
    rows: int = 400_000
    target: float = 2
    # The answers agree to this, relative to the largest of them.
    tolerance: float = 1e-8


class Timing(NamedTuple):
    value: Any
    first_call: float
    best: float


def all_work() -> list[Work]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [Work(name, **fields) for name, fields in table.items()]


def make_frame(rows: int) -> pd.DataFrame:
    """Twelve numeric columns, a group of 50, and a name that two rows share on average."""
    random = np.random.default_rng(rows)
    d = pd.DataFrame(random.normal(size=(rows, 12))).add_prefix("x")
    d["group"] = pd.Series(random.integers(50, size=rows)).map("group {}".format)
    d["name"] = pd.Series(random.permutation(rows) // 2 * 7919 % 10**7).map("n{}".format)
    d["g"] = pd.Categorical(random.choice(["a", "b", "c"], rows))
    d["y"] = d.x0 - d.x1 / 2 + random.normal(size=rows)
    d["b"] = (d.y > 0).astype(int)
    return d


@functools.cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


@functools.cache
def _stem(rows: int) -> str:
    """Store the frame for both languages, and return the files' common beginning."""
    stem = str(Path(_folder().name, str(rows)))
    frame = make_frame(rows)
    frame.to_pickle(f"{stem}.pickle")
    session().package("base")["saveRDS"](frame, f"{stem}.frame", compress=False)
    _time_in_r("0", _WRITING, stem)
    return stem


def _time_in_r(code: str, setup: str, stem: str) -> Timing:
    """Rscript is used, since the R inside rpy2 is much slower at some work."""
    subprocess.run([RSCRIPT, _TIMING_IN_R, R_REFERENCE, stem, code, setup], check=True)
    result: Any = pyport.base.read_rds(f"{stem}.result")
    return Timing(np.asarray(result["value"], float), result["seconds"], result["seconds"])


def _time_in_python(code: str, setup: str, stem: str) -> Timing:
    warnings.simplefilter("ignore")
    d = pd.read_pickle(f"{stem}.pickle")
    names = {"d": d, "n": len(d), "m": np.ascontiguousarray(d.iloc[:, :12]), "np": np, "pd": pd}
    names |= {"file": lambda kind: f"{stem}.{kind}", "pyport": pyport}
    names |= {"base": pyport.base, "cran": pyport.cran}
    names |= {name: lazy_loader.load(name) for name in _PEERS if name in code}
    exec(setup, names)
    call = functools.partial(eval, compile(code, "<work>", "eval"), names)
    pyport.base.set_seed(1)
    first = once(call)
    return Timing(np.asarray(first.value, float), first.seconds, best_of_round(call))


def _in_a_new_process(code: str, setup: str, stem: str) -> Timing:
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pandas"])
    with ProcessPoolExecutor(1, context) as process:
        return process.submit(_time_in_python, code, setup, stem).result()


def run_work(work: Work, rows: int) -> Outcome:
    stem = _stem(rows)
    # R goes first, since its setup may write the file that all read.
    in_r = _time_in_r(work.r, work.r_setup, stem)
    ours = _in_a_new_process(work.pyport, work.setup, stem)
    timings = {OURS: ours, "R": in_r}
    timings |= {name: _in_a_new_process(code, "", stem) for name, code in work.peers.items()}
    for name, timing in timings.items():
        allowed = work.tolerance * np.abs(ours.value).max()
        if not np.allclose(ours.value.ravel(), timing.value.ravel(), rtol=0, atol=allowed):
            raise AssertionError(f"pyport and {name} disagree in {work.name}, on {rows} rows.")
    return Outcome(ours.first_call, {name: timing.best for name, timing in timings.items()})


def matching(pattern: str) -> Iterator[Work]:
    return (work for work in all_work() if re.search(pattern, work.name))
