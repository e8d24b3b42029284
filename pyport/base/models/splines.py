"""B-splines for statsmodels' formulas that go on beyond the training data, as R's `bs` does."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyport.base import quantile
from pyport.base.models.memory import remembering
from pyport.validation.arrays import as_finite_vector
from pyport.validation.scalars import check_choice
from pyport.validation.types import Data, Floats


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
    from scipy.interpolate import BSpline

    check_choice("extrapolation", extrapolation, ["extend", "raise"])
    values = as_finite_vector("x", x)
    state = {} if _state is None else _state
    if "knots" not in state:
        low = values.min() if lower_bound is None else lower_bound
        high = values.max() if upper_bound is None else upper_bound
        if knots is None:
            count = 0 if df is None else df - degree - include_intercept
            inside = values[(values >= low) & (values <= high)]
            knots = quantile(inside, np.linspace(0, 1, count + 2)[1:-1]).tolist()
        state["knots"] = np.sort([*[low, high] * (degree + 1), *knots])
    size = len(state["knots"]) - degree - 1
    basis: Floats = BSpline(state["knots"], np.eye(size), degree, extrapolate=True)(values)
    return basis if include_intercept else basis[:, 1:]
