"""`pyport.base` against R's `summary`, `density`, `pretty` and `hist`."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from pyport import base, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    Tolerance,
    base_port,
    example,
    oracle,
)
from pyport.catalog.inputs import Generator, pick
from pyport.catalog.machines import Arithmetic
from pyport.semantics.types import Floats

_SCRIPTS = [oracle(__file__)]
_KERNELS = [
    "gaussian", "epanechnikov", "rectangular", "triangular", "biweight", "cosine", "optcosine",
]  # fmt: skip


def _numbers(draw: Generator, n: int) -> Floats:
    """Draw numbers of any size, which may be tied, constant or missing."""
    x: Floats = (draw.normal(size=n) + pick(draw, 0, 0, 3, -50)).round(pick(draw, 0, 1, 2, 9))
    x *= pick(draw, 1, 1, 1, 10.0 ** draw.integers(-8, 9))
    if draw.random() < 0.1:
        x[:] = x[:1]
    x[1:][draw.random(len(x[1:])) < pick(draw, 0, 0, 0.2)] = pick(draw, base.NA, base.NA, np.inf)
    return x


def _column(draw: Generator, n: int) -> Any:
    kind = pick(draw, "double", "double", "Int64", "boolean", "string", "factor")
    if kind == "double":
        return _numbers(draw, n)
    levels = ["b", "a", "long level", *"cdefghij"][: draw.integers(1, 12)]
    pools: dict[str, Any] = {"Int64": [-3, 1, 2, 70, 123456], "boolean": [True, False]}
    values = draw.choice(np.array(pools.get(kind, levels), object), n)
    values[draw.random(n) < pick(draw, 0, 0, 0.2, 1)] = None
    return pd.Categorical(values, levels) if kind == "factor" else pd.array(values, kind)


def _vectors(draw: Generator) -> Example:
    options = pick(draw, {}, {}, {"digits": 3}, {"quantile_type": 6}, {"maxsum": 3})
    return example(_column(draw, pick(draw, 0, 1, 2, 5, 12, 30)), **options)


def _vectors_and_frames(draw: Generator) -> Example:
    if draw.random() < 0.4:
        return _vectors(draw)
    n = pick(draw, 1, 2, 5, 30)
    names = draw.permutation(["x", "id", "age", "Sepal.Length", "a rather long heading", "z"])
    frame = pd.DataFrame({str(name): _column(draw, n) for name in names[: draw.integers(1, 7)]})
    return example(frame, **pick(draw, {}, {}, {"digits": 3}, {"maxsum": 4}))


def _printed_summary(*args: Any, **options: Any) -> list[str]:
    return [line.rstrip() for line in repr(base.summary(*args, **options)).split("\n")]


def _ranges(draw: Generator) -> Example:
    n = pick(draw, 5, 5, 0, 1, 2, 10, 37)
    options = pick(draw, {}, {}, {"min_n": n}, {"high_u_bias": 0.2}, {"shrink_sml": 2})
    return example(_numbers(draw, pick(draw, 0, 1, 2, 2, 9)), n, **options)


def _histograms(draw: Generator) -> Example:
    x = _numbers(draw, pick(draw, 2, 3, 9, 40))
    x[1] = pick(draw, x[0], x[0] + 1, 2 * x[0])
    finite = x[np.isfinite(x)]
    edges = np.unique([*finite[:4], finite.min() - 1, finite.max() + 1])
    breaks = pick(draw, "Sturges", "Sturges", "Scott", "FD", 1, 7, 20, edges)
    # Freedman and Diaconis make far too many cells of an outlier.
    if np.ptp(finite) > 100 * np.ptp(base.quantile(finite, [0.25, 0.75])) > 0:
        breaks = "Sturges"
    return example(x, breaks, right=pick(draw, True, False))


def _densities(draw: Generator) -> Example:
    rule = pick(draw, "nrd0", "nrd0", "number", "nrd", "ucv", "bcv", "SJ", "SJ-dpi")
    x = draw.normal(size=pick(draw, 12, 40, 600)).round(pick(draw, 1, 9))
    if rule in ("nrd0", "number"):
        x = np.append(_numbers(draw, pick(draw, 1, 2, 9)), 0.0)
    size = np.abs(x[np.isfinite(x)]).max() or 1.0
    options = pick(draw, {}, {"adjust": 0.6}, {"cut": 1}, {"start": 0, "to": size / 2})
    if not np.isinf(x).any() and draw.random() < 0.3:
        options["weights"] = draw.dirichlet(np.ones(len(x)))
    bw = size / 7 if rule == "number" else rule
    n = pick(draw, 1, 9, 30, 512, 600)
    return example(x, bw=bw, kernel=pick(draw, *_KERNELS), n=n, na_rm=True, **options)


def _density(x: Any, **options: Any) -> dict[str, Any]:
    with warnings.catch_warnings(action="ignore"):
        result = base.density(x, **options)
    return {"x": result.x, "y": result.y, "bw": result.bw, "n": result.n}


def _fourier_tolerance(x: Any, **options: Any) -> Tolerance:
    """A Fourier transform errs by a share of its largest value, which is below 1 / bw."""
    bw = _density(x, **options)["bw"]
    return Tolerance(1e-10, 1e-13 * max(bw, 1 / bw))


PORTS = [
    base_port(
        "summary",
        inputs.generators.map(_vectors),
        "base::summary",
        rests_on=Arithmetic.LONG_DOUBLE,
    ),
    Port(
        "print.summary",
        "printed_summary",
        {"base": _printed_summary},
        inputs.generators.map(_vectors_and_frames),
        lambda: [example(datasets.us_arrests()), example(datasets.auto())],
        _SCRIPTS,
        requires="getRversion() >= '4.5'",
    ),
    base_port("pretty", inputs.generators.map(_ranges), "base::pretty"),
    base_port("hist", inputs.generators.map(_histograms), "hist_of", scripts=_SCRIPTS),
    Port(
        "density",
        "density_of",
        {"base": _density},
        inputs.generators.map(_densities),
        scripts=_SCRIPTS,
        tolerance=_fourier_tolerance,
        # Earlier versions stretch the kernel by about one part in a thousand.
        requires="getRversion() >= '4.4'",
        covers=[base.density],
    ),
]

DECLARED = [
    Declared(
        "`density` with weights, of data with an infinite value",
        "It takes that value's mass away twice",
        "It does so once, as R does without weights",
        [
            Demonstration(
                "density",
                lambda: example([0, np.inf], bw=1, n=3, weights=[0.5, 0.5]),
                r=Gives("function(x, weights, ...) within(density_of(x, ...), y <- y / 2)"),
                python=Gives("function(x, weights, ...) density_of(x, ...)"),
            )
        ],
    ),
]
