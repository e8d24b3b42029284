"""R as a contestant."""

import functools
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.timing import Timed
from pyport import parity
from pyport.resources import R_REFERENCE

RSCRIPT = Path(sys.executable).with_name("Rscript")
_TIMING = """
arguments <- commandArgs(TRUE)
given <- readRDS(arguments[1])
for (script in given[[1]]) source(script, chdir = TRUE)
for (package in given[[2]]) suppressMessages(library(package, character.only = TRUE))
work <- as.function(list(str2lang(paste("{", arguments[2], "}"))), list2env(as.list(given[[3]])))
times <- c()
while (length(times) < 5 && sum(times) < 1) {
  start <- Sys.time()
  value <- work()
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
saveRDS(list(value, min(times)), arguments[1], compress = FALSE)
"""


@functools.cache
def session() -> "parity.RSession":
    return parity.RSession(timeout=900)


def in_r(
    code: str, *scripts: Path, packages: tuple[str, ...] = (), **data: Any
) -> Callable[[], Timed]:
    """R times itself under Rscript, so that neither starting it nor moving the data counts."""

    def run() -> Timed:
        with tempfile.TemporaryDirectory() as folder:
            exchange = str(Path(folder, "exchange.rds"))
            sources = [str(script) for script in (*R_REFERENCE.glob("*.R"), *scripts)]
            session().package("base")["saveRDS"]((sources, packages, data), exchange)
            subprocess.run([RSCRIPT, "-e", _TIMING, exchange, code], check=True)
            return Timed(*session().package("base")["readRDS"](exchange))

    return run
