"""Contiguous folds, and the rank that their training rows must have."""

import numpy as np

from pyport.base.arguments import Floats

# With columns of unit length, a design past this condition number counts as singular.
_SINGULAR = 1e12


def contiguous(n: int, k: int) -> list[tuple[int, int]]:
    """k folds of n rows, as runs of (rows in a fold, folds). The first n mod k are one longer."""
    size, longer = divmod(n, k)
    return [run for run in ((size + 1, longer), (size, k - longer)) if run[1]]


def require_full_rank(training: Floats, fold: int) -> None:
    """`training` is the rows outside `fold`, or a triangular factor of them."""
    lengths = np.hypot.reduce(training, axis=0)
    if len(training) >= len(lengths) and lengths.all():
        spectrum = np.linalg.svd(training / lengths, compute_uv=False)
        if spectrum[0] < _SINGULAR * spectrum[-1]:
            return
    raise np.linalg.LinAlgError(
        f"X must have full rank ({len(lengths)}) without each fold, but without fold {fold} "
        f"(counting from 0) its columns are linearly dependent."
    )
