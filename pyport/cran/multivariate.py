"""What the multivariate normal draws of MASS and mvtnorm share."""

import math
import sys
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_finite_vector, as_matrix

# The share of a matrix's size that R puts down to rounding.
ROUNDING = math.sqrt(sys.float_info.epsilon)


class Moments(NamedTuple):
    """A mean and a covariance matrix, and the variables' names in each. Unnamed ones have none."""

    mean: Floats
    sigma: Floats
    mean_names: list[Hashable]
    sigma_names: list[Hashable]


def as_moments(name: str, mean: Data, sigma: Data) -> Moments:
    """Check a mean, whose argument has this `name`, against its covariance matrix."""
    moments = Moments(
        as_finite_vector(name, mean), as_matrix("sigma", sigma), _names(mean), _names(sigma)
    )
    p = len(moments.mean)
    if moments.sigma.shape != (p, p):
        raise ValueError(
            f"sigma must have a row and a column for each of the {p} values of {name}, "
            f"not shape {moments.sigma.shape}."
        )
    ours = moments.mean_names
    theirs = moments.sigma_names
    if ours != theirs and set(ours) == set(theirs):
        raise ValueError(f"{name} must name the variables in sigma's order {theirs}, not {ours}.")
    return moments


def _names(values: object) -> list[Hashable]:
    if not isinstance(values, (pd.Series, pd.DataFrame, Mapping)):
        return []
    labels = list(values.keys())
    return [] if labels == list(range(len(labels))) else labels


def check_symmetric(sigma: Floats) -> None:
    is_lopsided = np.abs(sigma - sigma.T) > ROUNDING * np.abs(sigma).max()
    if is_lopsided.any():
        i, j = np.argwhere(is_lopsided)[0]
        raise ValueError(
            f"sigma must be symmetric, but has {sigma[i, j]} at [{i}, {j}] "
            f"and {sigma[j, i]} at [{j}, {i}]."
        )


class Spectrum(NamedTuple):
    """Eigenvalues from the largest down, and an eigenvector in each column."""

    values: Floats
    vectors: Floats

    @classmethod
    def of(cls, sigma: Floats) -> "Spectrum":
        from scipy.linalg import eigh

        # R's routine. NumPy's picks other signs for the vectors, even with two variables.
        values, vectors = eigh(sigma, driver="evr")
        return cls(values[::-1], vectors[:, ::-1])

    def is_semidefinite(self, tolerance: float) -> bool:
        return bool(self.values[-1] >= -tolerance * abs(self.values[0]))

    def scaled_vectors(self) -> Floats:
        """Return each vector times the root of its value, taking any below 0 for 0."""
        return self.vectors * np.sqrt(np.maximum(self.values, 0))
