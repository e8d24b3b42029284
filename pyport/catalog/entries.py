"""What the catalog is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

import pyport
from pyport.catalog.machines import Arithmetic
from pyport.parity import RSource
from pyport.resources import R_REFERENCE
from pyport.semantics.types import Floats

ARTICLE = R_REFERENCE / "knn_article.R"
CHAPTER = R_REFERENCE / "resampling.R"

# The fields of a `parity.case.Case`. A plain dict, so that it can be recorded.
Example = dict[str, Any]


def example(
    *args: Any, seed: int | None = None, sample_kind: str | None = None, **kwargs: Any
) -> Example:
    return {"args": args, "kwargs": kwargs, "seed": seed, "sample_kind": sample_kind}


def oracle(module_file: str) -> Path:
    """Return the R file beside a subject's module."""
    return Path(module_file).with_suffix(".R")


class Tolerance(NamedTuple):
    rtol: float = 0
    atol: float = 0


def linear_algebra(condition: float, scale: float = 0) -> Tolerance:
    """Return the tolerance of linear algebra, for values of size `scale`.

    R differs from itself across BLAS kernels, and its normal equations lose the square of the
    condition number.
    """
    rtol = float(64 * np.finfo(float).eps * condition**2)
    return Tolerance(rtol, float(rtol * scale))


def condition(X: Floats) -> float:
    """Return the condition number of X with its columns scaled to unit length."""
    return float(np.linalg.cond(X / np.linalg.norm(X, axis=0)))


def coefficient_tolerance(X: Floats, y: Floats) -> Tolerance:
    largest = float(np.linalg.norm(y) / np.linalg.norm(X, axis=0).min())
    return linear_algebra(condition(X), largest)


@dataclass(frozen=True)
class Port:
    """An R function, as a name or as code, and its Python counterparts by layer."""

    name: str
    r: str
    layers: Mapping[str, Callable[..., Any]]
    generated: st.SearchStrategy[Example]
    real: Callable[[], list[Example]] = list
    # The R files that `r` needs. A recording goes stale with these and with no others.
    scripts: Sequence[Path] = ()
    # It takes an example's arguments. Without it, the two sides must agree exactly.
    tolerance: Callable[..., Tolerance] | None = None
    # It makes what both sides get from an example's arguments, since callbacks cannot be recorded.
    prepare: Callable[[RSource, tuple[Any, ...]], tuple[Any, ...]] | None = None
    positions: bool = False
    # What decides the last bits of the answer, and varies between machines.
    rests_on: Arithmetic = Arithmetic.NONE
    # R code that says whether this R has what the port needs. If not, the recording stands in.
    requires: str = ""
    # The public functions that are tested, where a layer only wraps them.
    covers: Sequence[Callable[..., Any]] = ()


def base_port(name: str, generated: st.SearchStrategy[Example], r: str, **options: Any) -> Port:
    """Pair the function of `pyport.base` that has this name with the R function `r`."""
    return Port(name, r, {"base": getattr(pyport.base, name)}, generated, **options)


def both_layers(name: str) -> dict[str, Callable[..., Any]]:
    return {"faithful": getattr(pyport.faithful, name), "pyport": getattr(pyport, name)}


@dataclass(frozen=True)
class Raises:
    pattern: str


@dataclass(frozen=True)
class Gives:
    """The value of this R function for the same arguments; with no code, any value."""

    code: str = ""


def constant(value: str) -> Gives:
    return Gives(f"function(...) {value}")


@dataclass(frozen=True)
class Demonstration:
    """One input on which R and each layer do as stated. `r_code` overrides the port's R.

    `python` is what every layer does, unless `faithful` says otherwise for that one.
    """

    port: str
    make: Callable[[], Example]
    r: Raises | Gives
    python: Raises | Gives
    faithful: Raises | Gives | None = None
    r_code: str = ""

    def expected(self, layer: str) -> Raises | Gives:
        if layer == "faithful" and self.faithful:
            return self.faithful
        return self.python


def refused(port: str, make: Callable[[], Example], message: str) -> Demonstration:
    """Demonstrate an input that R answers and pyport refuses."""
    return Demonstration(port, make, Gives(), Raises(message))


@dataclass(frozen=True)
class Declared:
    """A known difference from R: a row of docs/differences.md, and the proof of it."""

    situation: str
    r: str
    pyport: str
    demonstrations: list[Demonstration] = field(default_factory=list)
    # What `pyport.faithful` does, where that is something else.
    faithful: str = ""
