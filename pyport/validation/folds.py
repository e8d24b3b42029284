"""Checks of cross-validation's folds, and of the rank that their training rows must have."""

from typing import Any, NamedTuple

import numpy as np

from pyport.semantics.factors import code_labels
from pyport.semantics.types import Floats, Ints
from pyport.validation.arrays import as_regression
from pyport.validation.labels import as_labels
from pyport.validation.scalars import as_integer

# With columns of unit length, a design past this condition number counts as singular.
_SINGULAR = 1e12


class FoldedRegression(NamedTuple):
    """The arguments of `cv.linear`, checked."""

    X: Floats
    y: Floats
    k: int


def as_folded_regression(X: Any, y: Any, k: int) -> FoldedRegression:
    design, response = as_regression(X, y)
    return FoldedRegression(design, response, as_integer("k", k, 2, len(design), "the rows of X"))


def contiguous_sizes(n: int, k: int) -> Ints:
    """Return the sizes of k folds of n rows, of which the first n mod k are one longer."""
    size, longer = divmod(n, k)
    sizes = np.full(k, size)
    sizes[:longer] += 1
    return sizes


def as_fold_numbers(folds: Any, n: int) -> Ints:
    """Return each row's fold from a count of contiguous folds, or from a label for each row."""
    if np.ndim(folds) == 0:
        count = as_integer("folds", folds, 2, n, "the rows of x")
        return np.repeat(np.arange(count), contiguous_sizes(n, count))
    numbers, names = code_labels(as_labels("folds", folds, n, "x"))
    if len(names) < 2:
        raise ValueError(f"folds must name at least 2 folds, not only {names[0]!r}.")
    return numbers


def check_full_rank(training: Floats, fold: int) -> None:
    """Check the rows outside `fold`, or a triangular factor of them."""
    lengths = np.hypot.reduce(training, axis=0)
    if len(training) >= len(lengths) and lengths.all():
        spectrum = np.linalg.svd(training / lengths, compute_uv=False)
        if spectrum[0] < _SINGULAR * spectrum[-1]:
            return
    raise np.linalg.LinAlgError(
        f"X must have full rank ({len(lengths)}) without each fold, but without fold {fold} "
        f"(counting from 0) its columns are linearly dependent."
    )
