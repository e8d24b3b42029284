"""What the parity harness costs."""

import subprocess
from collections.abc import Iterator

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
