"""Where R's last bits depend on the machine, and the one allowance that is made for that.

R differs from itself between machines. So both sides compute a probe of each kind of arithmetic
that a port rests on. Where the probes match, the comparison stays exact.
"""

import enum
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport import base
from pyport.base.random.normal import qnorm
from pyport.parity import RSession
from pyport.semantics.types import Floats

ALLOWANCE = 1e-12
STATEMENT = (
    f"Numbers may differ by {ALLOWANCE:g} of the largest in their result. A case that misses this "
    "is set aside only if a change in the last bits of its input changes Python's own answer too."
)
_ULPS = 4


class Arithmetic(enum.Flag):
    NONE = 0
    LONG_DOUBLE = enum.auto()
    BLAS = enum.auto()
    C_LIBRARY = enum.auto()


class _Probe(NamedTuple):
    name: str
    r: str
    python: Callable[[], Any]


def _norms() -> list[float]:
    return [base.norm((np.arange(2 + i % 7) + i) / 7, "2") for i in range(1, 65)]


def _checksum_of_c_library() -> int:
    """Two libraries round most values alike, so it takes thousands to tell them apart."""
    p = np.arange(1, 4097) / 4097
    # NumPy has its own versions of these.
    functions = math.exp, math.log, math.tan, lambda x: math.pow(x, 0.7)
    values = [function(x) for function in functions for x in p]
    octets = np.append(qnorm(np.square(p)), values).astype("<f8").view(np.uint8)
    return int(octets @ np.arange(1, len(octets) + 1))


_PROBES = {
    Arithmetic.LONG_DOUBLE: _Probe(
        "the width of long double",
        "sapply(c(60, 100), function(bits) sum(c(1, 2^-bits, -1)))",
        lambda: [base.sum([1, 2.0**-bits, -1]) for bits in (60, 100)],
    ),
    Arithmetic.BLAS: _Probe(
        "the BLAS",
        "sapply(1:64, function(i) norm((seq_len(2 + i %% 7) - 1 + i) / 7, '2'))",
        _norms,
    ),
    Arithmetic.C_LIBRARY: _Probe(
        "the C library's rounding",
        """local({
          p <- 1:4096 / 4097
          bytes <- writeBin(c(qnorm(p^2), exp(p), log(p), tan(p), p^0.7), raw(), endian = "little")
          sum(as.double(bytes) * seq_along(bytes))
        })""",
        _checksum_of_c_library,
    ),
}


def unlike(session: RSession, kinds: Arithmetic) -> list[str]:
    """Name those of these kinds of arithmetic in which R's machine and this one differ."""
    probes = [_PROBES[kind] for kind in kinds]
    return [x.name for x in probes if not np.array_equal(session.eval(x.r), x.python())]


def nudged(value: Any, generator: np.random.Generator) -> Any:
    """Return `value` with each of its doubles moved by a few ulps."""

    def moved(doubles: Any) -> Floats:
        ulps = generator.integers(-_ULPS, _ULPS + 1, np.shape(doubles))
        return doubles * (1 + ulps * np.finfo(float).eps)  # type: ignore[no-any-return]

    if isinstance(value, tuple):
        return tuple(nudged(item, generator) for item in value)
    if isinstance(value, pd.DataFrame):
        return value.apply(nudged, generator=generator)
    if isinstance(value, (np.ndarray, pd.Series)) and value.dtype == np.float64:
        return moved(value)
    return value
