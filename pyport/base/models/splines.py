"""The bases of R's package `splines`, which go on beyond the training data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyport.base import quantile
from pyport.base.models.memory import remembering
from pyport.semantics.missing import NA
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_finite_vector
from pyport.validation.scalars import check_choice


class Knots(NamedTuple):
    low: float
    inner: Floats
    high: float

    @classmethod
    def at_quantiles(cls, x: Floats, count: int, low: float, high: float) -> "Knots":
        """Put `count` inner knots at evenly spaced quantiles of what lies within the bounds."""
        inside = x[(x >= low) & (x <= high)]
        inner = np.asarray(quantile(inside, np.linspace(0, 1, count + 2)[1:-1]))
        # As in R, a knot on a boundary moves an eighth of the way to the nearest other knot.
        for bound in (low, high):
            is_on_bound = inner == bound
            if not is_on_bound.any():
                continue
            if is_on_bound.all():
                raise ValueError(f"x must vary more, since all its knots fall on {bound:g}.")
            gaps = inner[~is_on_bound] - bound
            inner[is_on_bound] += gaps[np.abs(gaps).argmin()] / 8
        return cls(low, inner, high)


def _basis(knots: Knots, degree: int, intercept: bool) -> Any:
    """Return all the B-splines as one function, which extends their outer pieces."""
    from scipy.interpolate import BSpline

    padded = np.sort([*[knots.low, knots.high] * (degree + 1), *knots.inner])
    each_alone = np.eye(len(padded) - degree - 1)
    return BSpline(padded, each_alone if intercept else each_alone[:, 1:], degree)


def b_splines(x: Floats, knots: Knots, degree: int, intercept: bool) -> Floats:
    """Return the columns of R's `bs`."""
    return np.where(np.isnan(x)[:, None], NA, _basis(knots, degree, intercept)(x))


def natural_splines(x: Floats, knots: Knots, intercept: bool) -> Floats:
    """Return the columns of R's `ns`: cubic splines that are straight beyond the bounds."""
    basis = _basis(knots, 3, intercept)
    nearest = np.clip(x, knots.low, knots.high)
    columns = basis(nearest) + (x - nearest)[:, None] * basis(nearest, nu=1)
    # The combinations that have no curvature at either bound.
    curvatures = basis([knots.low, knots.high], nu=2)
    straight = np.linalg.qr(curvatures.T, mode="complete").Q[:, 2:]
    return np.where(np.isnan(x)[:, None], NA, columns @ straight)


@remembering
def bs(
    x: Data,
    df: int | None = None,
    knots: Sequence[float] | None = None,
    degree: int = 3,
    include_intercept: bool = False,
    lower_bound: float | None = None,
    upper_bound: float | None = None,
    extrapolation: str = "extend",
    *,
    _state: Any = None,
) -> Floats:
    """Stand in for the `bs` of patsy and formulaic, which refuse a value outside the bounds."""
    check_choice("extrapolation", extrapolation, ["extend", "raise"])
    values = as_finite_vector("x", x)
    state = {} if _state is None else _state
    if "knots" not in state:
        low = values.min() if lower_bound is None else lower_bound
        high = values.max() if upper_bound is None else upper_bound
        if knots is None:
            count = 0 if df is None else df - degree - include_intercept
            state["knots"] = Knots.at_quantiles(values, count, low, high)
        else:
            state["knots"] = Knots(low, np.asarray(knots, float), high)
    return b_splines(values, state["knots"], degree, include_intercept)
