"""What the parity harness costs."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.in_r import RSCRIPT, session
from benchmarks.timing import once
from pyport.parity import assert_parity


def rows() -> Iterator[list[str]]:
    identity, small, large = session().function("identity"), np.arange(5.0), np.arange(1e6)

    def median(call: object, count: int) -> float:
        return float(np.median([once(call).seconds for _ in range(count)]))  # type: ignore[arg-type]

    call = median(lambda: identity(small), 2000)
    rscript = median(
        lambda: subprocess.run([RSCRIPT, "-e", "0"], capture_output=True, check=True), 5
    )
    whole = median(lambda: assert_parity(identity, lambda x: x, small), 2000)
    yield ["A small call", f"{call * 1000:.2f} ms", "0.5 ms"]
    yield ["A small `assert_parity`", f"{whole * 1000:.2f} ms", "0.5 ms"]
    yield ["A small call against `Rscript`", f"{rscript / call:.0f}×", "300×"]
    yield [
        "A million doubles there and back",
        f"{median(lambda: identity(large), 21) * 1000:.0f} ms",
        "50 ms",
    ]
    yield ["A repeated `pyport compare`, beyond the Python script", f"{_repeat():.1f} s", "1 s"]


def _repeat() -> float:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as runs:
        Path(folder, "a.R").write_text("Sys.sleep(2)\ntotal <- sum(1:10)\n")
        Path(folder, "a.py").write_text("import pandas as pd\ntotal = pd.Series(range(11)).sum()\n")
        variables = os.environ | {"PYPORT_RUNS_DIR": runs}

        def seconds(*arguments: str) -> float:
            def run() -> None:
                command = [sys.executable, *arguments]
                subprocess.run(command, cwd=folder, env=variables, capture_output=True, check=True)

            # The first run fills the cache, and the median leaves it out.
            return float(np.median([once(run).seconds for _ in range(5)]))

        return seconds("-m", "pyport", "compare", "a.R", "a.py") - seconds("a.py")
