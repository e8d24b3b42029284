"""A million draws of each distribution, against R and against rrng."""

from typing import Any

import numpy as np

from benchmarks.in_r import in_r
from benchmarks.timing import Contest, Race
from pyport import base

_IN_RRNG = "runif", "rnorm", "sample"
# For a distribution with several methods, there is a case of each.
_CASES: list[tuple[Any, ...]] = [
    ("runif",), ("rnorm",), ("rlnorm",), ("rexp",), ("rlogis",), ("rcauchy",), ("rweibull", 2.5),
    ("rgamma", 0.5), ("rgamma", 2), ("rchisq", 3), ("rt", 5), ("rf", 4, 9), ("rbeta", 2, 3),
    ("rbeta", 0.5, 0.7), ("rbinom", 10, 0.3), ("rbinom", 100, 0.4), ("rpois", 3), ("rpois", 50),
    ("rgeom", 0.2), ("rnbinom", 3, 0.4), ("rhyper", 10, 7, 8), ("rhyper", 100, 300, 70),
    ("rmultinom", 10, (0.2, 0.3, 0.5)),
]  # fmt: skip


def _as_r(value: Any) -> str:
    if isinstance(value, tuple):
        return f"c{value}"
    return "1e6" if value == 10**6 else str(value).upper()


def _code(name: str, *arguments: Any) -> str:
    return f"{name}({', '.join(map(_as_r, arguments))})"


def _contest(name: str, *arguments: Any) -> Contest:
    def rrng() -> Any:
        from rrng import RRNG

        # rrng's sample counts from 0.
        draws = getattr(RRNG(1), name)(*arguments)
        return draws + 1 if name == "sample" else draws

    peers = {"R": in_r(f"set.seed(1); {_code(name, *arguments)}")}
    if name in _IN_RRNG and len(arguments) != 2:
        peers["rrng"] = rrng
    return Contest(
        lambda: getattr(base, name)(*arguments, rng=base.RNG(1)),
        peers,
        lambda ours, theirs: np.allclose(ours, theirs, rtol=1e-12, atol=0),
    )


def _small_calls() -> Contest:
    def ours() -> Any:
        base.set_seed(1)
        return [base.mean(base.rnorm(20)) for _ in range(50_000)]

    code = "set.seed(1); m <- numeric(5e4); for (i in 1:5e4) m[i] <- mean(rnorm(20)); m"
    return Contest(ours, {"R": in_r(code)}, np.array_equal)


_CALLS: list[tuple[Any, ...]] = [
    *((name, 10**6, *parameters) for name, *parameters in _CASES),
    ("sample", 1000, 10**6, True),
    ("sample", 10**6, 10**6, True),
    ("sample", 10**6, 10**6),
]
TARGETS = [
    *(Race(f"`{_code(*call)}`", 2, _contest, call) for call in _CALLS),
    Race("50,000 passes of `mean(rnorm(20))`", 0.5, _small_calls),
]
