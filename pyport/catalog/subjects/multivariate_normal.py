"""`pyport.cran` against the multivariate normal draws of R's packages MASS and mvtnorm."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import cran, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    Tolerance,
    example,
    linear_algebra,
    oracle,
    refused,
)
from pyport.catalog.inputs import Generator, pick
from pyport.catalog.machines import Arithmetic
from pyport.parity import RSource
from pyport.semantics.types import Floats


def _of_rank(generator: Generator, p: int, rank: int) -> Floats:
    root = generator.normal(size=(p, rank))
    return root @ root.T


def _decaying(generator: Generator, p: int) -> Floats:
    steps = np.abs(np.subtract.outer(np.arange(p), np.arange(p)))
    return np.asarray(pick(generator, 0.5, -0.7, 0.9) ** steps)


# People mostly write the patterned ones, whose eigenvalues repeat or whose vectors hold zeros.
_COVARIANCES: dict[str, Callable[[Generator, int], Floats]] = {
    "full": lambda generator, p: _of_rank(generator, p, p + 2),
    "singular": lambda generator, p: _of_rank(generator, p, max(p - 2, 1)),
    "identity": lambda generator, p: np.eye(p),
    "diagonal": lambda generator, p: np.diag(generator.integers(0, 4, p) * 1.0),
    "exchangeable": lambda generator, p: np.eye(p) + pick(generator, 0.3, 0.8) * (1 - np.eye(p)),
    "decaying": _decaying,
}


def _moments(generator: Generator) -> tuple[Any, Any]:
    p = pick(generator, 1, 2, 2, 3, 4, 5, 6, 10)
    mean = generator.integers(-3, 4, p) / 2
    sigma = _COVARIANCES[pick(generator, *_COVARIANCES)](generator, p)
    names = [f"v{i}" for i in generator.permutation(p)]
    labelled = pd.DataFrame(sigma, names, names)
    return pick(generator, mean, mean, pd.Series(mean, names)), pick(generator, sigma, labelled)


@st.composite
def _mass(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    mean, sigma = _moments(generator)
    empirical = pick(generator, False, False, True)
    n = pick(generator, 1, 2, 7) + empirical * (len(mean) + 2)
    return example(n, mean, sigma, empirical=empirical, **draw(inputs.streams))


@st.composite
def _mvtnorm(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    mean, sigma = _moments(generator)
    options = {"mean": mean, "sigma": sigma, "method": pick(generator, "eigen", "svd", "chol")}
    options.pop(pick(generator, "mean", "sigma", *[""] * 6), None)
    options["pre0_9_9994"] = pick(generator, False, False, True)
    return example(pick(generator, 1, 2, 7), **options, **draw(inputs.streams))


def _tolerance(n: int, mean: Any = 0, sigma: Any = 1, **options: Any) -> Tolerance:
    """The root of an eigenvalue near 0 has only half its digits."""
    values = np.linalg.eigvalsh(np.atleast_2d(sigma))
    largest = values[-1] or 1
    share = max(values[0] / largest, np.finfo(float).eps)
    # Empirical draws are turned by singular vectors, whose values are about 1 / n apart.
    condition = share**-0.25 * (n if options.get("empirical") else 1)
    return linear_algebra(condition, scale=np.sqrt(largest))


def _with_vectors(source: RSource, args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Add R's eigenvectors wherever R differs from itself between processors."""
    sigma = np.asarray(args[2])
    if len(sigma) <= 2 or not np.tril(sigma, -1).any():
        return args
    return *args, source.function("function(x) eigen(x, symmetric = TRUE)$vectors")(sigma)


def _mvrnorm(n: int, mu: Any, sigma: Any, vectors: Any = None, **options: Any) -> Any:
    return cran.mvrnorm(n, mu, sigma, vectors=vectors, **options)


def _like_iris() -> list[Example]:
    measurements = datasets.iris().iloc[:, :4]
    sigma = measurements.cov().round(6).to_numpy()
    return [example(20, measurements.mean().round(6), sigma, seed=1)]


PORTS = [
    Port(
        "MASS::mvrnorm",
        "mass.draws",
        {"cran": _mvrnorm},
        _mass(),
        _like_iris,
        [oracle(__file__)],
        _tolerance,
        _with_vectors,
        covers=[cran.mvrnorm],
        rests_on=Arithmetic.BLAS | Arithmetic.C_LIBRARY,
    ),
    Port(
        "mvtnorm::rmvnorm",
        "mvtnorm.draws",
        {"cran": cran.rmvnorm},
        _mvtnorm(),
        _like_iris,
        [oracle(__file__)],
        _tolerance,
        rests_on=Arithmetic.BLAS | Arithmetic.C_LIBRARY,
    ),
]


def _named_in_other_orders() -> Example:
    sigma = pd.DataFrame(np.diag([1.0, 9.0]), ["b", "a"], ["b", "a"])
    return example(2, pd.Series({"a": 0.0, "b": 5.0}), sigma, seed=1)


DECLARED = [
    Declared(
        '`mvtnorm::rmvnorm` with `method = "chol"` and a `sigma` two or more short of full rank',
        "It warns, and its draws have another covariance",
        "Its draws have the covariance `sigma`",
        [
            Demonstration(
                "mvtnorm::rmvnorm",
                lambda: example(2, np.zeros(3), np.ones((3, 3)), method="chol", seed=1),
                r=Gives(),
                python=Gives("mvtnorm.draws"),
                r_code="mvtnorm::rmvnorm",
            )
        ],
    ),
    Declared(
        "`MASS::mvrnorm` with a `Sigma` that is not symmetric",
        "It ignores the upper triangle",
        "It refuses",
        [
            refused(
                "MASS::mvrnorm",
                lambda: example(2, [0.0, 0.0], np.array([[1, 0.8], [0, 1]]), seed=1),
                "must be symmetric",
            )
        ],
    ),
    Declared(
        "`MASS::mvrnorm` with `empirical = TRUE` and as many draws as variables",
        "It scales up rounding errors, and the draws do not have the moments asked for",
        "It refuses",
        [
            refused(
                "MASS::mvrnorm",
                lambda: example(3, np.zeros(3), np.eye(3), empirical=True, seed=1),
                "n must be above the 3 variables",
            )
        ],
    ),
    Declared(
        "`mvrnorm` or `rmvnorm` with means and covariances that name the variables in two orders",
        "It pairs them by position",
        "It refuses",
        [
            refused(port, _named_in_other_orders, "in sigma's order")
            for port in ("MASS::mvrnorm", "mvtnorm::rmvnorm")
        ],
    ),
]
