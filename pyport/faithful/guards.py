"""Keeps input checks out of the ports' bodies, and refuses what the published R gets wrong."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np

from pyport.base import without
from pyport.base.arguments import Data, Floats, Ints, whole
from pyport.base.random.draws import RNG, chosen
from pyport.engines.folds import require_full_rank
from pyport.shared import inputs

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def checked(
    check: Callable[Arguments, tuple[Any, ...]],
) -> Callable[[Callable[..., Result]], Callable[Arguments, Result]]:
    """The port takes the arguments of `check`, and its body gets what `check` returns."""

    def decorate(body: Callable[..., Result]) -> Callable[Arguments, Result]:
        @functools.wraps(body)
        def port(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            return body(*check(*args, **kwargs))

        return port

    return decorate


def two_by_two(tab: Any) -> tuple[Floats]:
    counts, was_aligned = inputs.confusion(tab)
    if was_aligned or len(counts) != 2:
        raise ValueError(
            f"tab must be 2 x 2 with the same labels in the same order on both sides, as "
            f"Calc_Kappa assumes; pyport.calc_kappa takes this table of shape {np.shape(tab)}."
        )
    return (counts,)


def one_point(x: Data, y: Data, z: Data, k: int) -> tuple[Floats, Any, Floats, int]:
    training, labels, points, k = inputs.knn(x, y, z, k, is_point=True)
    return training, labels, points[0], k


def equal_folds(X: Data, y: Data, k: int) -> tuple[Floats, Floats, int]:
    design, response, k = inputs.cv(X, y, k)
    size, left_over = divmod(len(design), k)
    if left_over:
        raise ValueError(
            f"k must divide the {len(design)} rows of X, which {k} does not; "
            f"pyport.cv_linear and pyport.cv_fast take any k."
        )
    basis, triangle = np.linalg.qr(design)
    require_full_rank(triangle, 0)
    # A fold can take a dimension away only if its leverages add up to 1.
    for fold in np.flatnonzero(np.square(basis).reshape(k, -1).sum(axis=1) > 0.999).tolist():
        require_full_rank(without(design, range(fold * size, (fold + 1) * size)), fold)
    return design, response, k


def scalar_statistic(
    df: Any, f: inputs.Statistic, r: int, *, rng: RNG | None = None
) -> tuple[Any, inputs.Statistic, int, RNG]:
    inputs.function("f", f)

    def scalar(data: Any, index: Ints) -> float:
        value = f(data, index)
        if isinstance(value, float):
            return float(value)
        if (values := inputs.statistic_values("f", value)).size != 1:
            raise ValueError(
                f"f must return one number, not {values.size}; pyport.bt takes any count."
            )
        return float(values.item())

    return inputs.resampled("df", df), scalar, whole("r", r, 1), chosen(rng)
