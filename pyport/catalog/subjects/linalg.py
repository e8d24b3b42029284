"""`pyport.base` against R's linear algebra."""

import numpy as np
from hypothesis import strategies as st

from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Example,
    Tolerance,
    base_port,
    coefficient_tolerance,
    condition,
    example,
    linear_algebra,
)
from pyport.catalog.machines import Arithmetic
from pyport.parity import strategies
from pyport.semantics.types import Floats


@st.composite
def _systems(draw: st.DrawFn) -> Example:
    size = draw(st.integers(1, 5))
    generator = draw(inputs.generators)
    matrix = generator.normal(size=(size, size))
    return example(matrix, generator.normal(size=size)) if draw(st.booleans()) else example(matrix)


def _solve_tolerance(a: Floats, b: Floats | float = 1) -> Tolerance:
    largest = np.linalg.norm(np.linalg.inv(a)) * np.abs(b).max()
    return linear_algebra(np.linalg.cond(a) ** 0.5, largest)


@st.composite
def _polynomials(draw: st.DrawFn) -> Example:
    X, _ = draw(strategies.designs((12, 30), 1))
    return example(X[:, 1], draw(st.integers(1, 5)))


def _poly_tolerance(x: Floats, degree: int) -> Tolerance:
    return linear_algebra(condition(np.vander(x - x.mean(), degree + 1)), 1)


@st.composite
def _regressions(draw: st.DrawFn) -> Example:
    """Generate a design that often has a last column which `lm` must drop."""
    X, y = draw(strategies.designs(collinear=True))
    multiple = draw(st.sampled_from([None, 0, 1, -2]))
    return example(X if multiple is None else np.c_[X, multiple * X[:, -1]], y)


def _lm_coef_tolerance(X: Floats, y: Floats) -> Tolerance:
    return coefficient_tolerance(X[:, : np.linalg.matrix_rank(X)], y)


@st.composite
def _matrix_norms(draw: st.DrawFn) -> Example:
    shape = draw(st.tuples(st.integers(1, 6), st.integers(1, 6)))
    matrix = draw(inputs.generators).normal(size=shape)
    return example(matrix, *draw(st.lists(st.sampled_from("O1IFEMf2"), max_size=1)))


_NORMS = st.builds(example, strategies.numeric() | inputs.points(30, 1), st.just("2"))

PORTS = [
    base_port("poly", _polynomials(), "stats::poly", tolerance=_poly_tolerance),
    base_port("norm", _NORMS | _matrix_norms(), "base::norm", rests_on=Arithmetic.BLAS),
    base_port("solve", _systems(), "base::solve", tolerance=_solve_tolerance),
    base_port(
        "lm_coef",
        _regressions(),
        "function(X, y) coef(lm(y ~ X - 1))",
        tolerance=_lm_coef_tolerance,
    ),
]
DECLARED: list[Declared] = []
