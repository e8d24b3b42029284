"""What the catalog is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from hypothesis import strategies as st

from pyport.parity import RSource
from pyport.validation.types import Floats

# The fields of a `parity.case.Case`. A plain dict, so that it can be recorded.
Example = dict[str, Any]
Tolerance = tuple[float, float]


def example(
    *args: Any, seed: int | None = None, sample_kind: str = "Rejection", **kwargs: Any
) -> Example:
    return {"args": args, "kwargs": kwargs, "seed": seed, "sample_kind": sample_kind}


def linear_algebra(condition: float, scale: float = 0) -> Tolerance:
    """The only tolerance, as (rtol, atol) for values of size `scale`; everything else is exact.

    R differs from itself across BLAS kernels, and its normal equations lose the square of the
    condition number.
    """
    rtol = 64 * np.finfo(float).eps * condition**2
    return float(rtol), float(rtol * scale)


def condition(X: Floats) -> float:
    """The condition number of X with its columns scaled to unit length."""
    return float(np.linalg.cond(X / np.linalg.norm(X, axis=0)))


@dataclass(frozen=True)
class Port:
    """An R function, as a name or as code, and its Python counterparts by layer.

    `tolerance` takes an example's arguments. `prepare` turns them into what both sides get, for
    callbacks, which cannot be recorded.
    """

    name: str
    r: str
    layers: Mapping[str, Callable[..., Any]]
    generated: st.SearchStrategy[Example]
    real: Callable[[], list[Example]] = list
    tolerance: Callable[..., Tolerance] | None = None
    prepare: Callable[[RSource, tuple[Any, ...]], tuple[Any, ...]] | None = None
    positions: bool = False


@dataclass(frozen=True)
class Raises:
    pattern: str


@dataclass(frozen=True)
class Gives:
    """The value of this R function for the same arguments; with no code, any value."""

    code: str = ""


@dataclass(frozen=True)
class Demonstration:
    """One input on which R and each layer do as stated. `r_code` overrides the port's R."""

    port: str
    make: Callable[[], Example]
    r: Raises | Gives
    layers: Mapping[str, Raises | Gives]
    r_code: str = ""


@dataclass(frozen=True)
class Declared:
    """A known difference from R: a row of docs/differences.md, and the proof of it."""

    situation: str
    r: str
    faithful: str
    pyport: str
    demonstrations: list[Demonstration] = field(default_factory=list)
