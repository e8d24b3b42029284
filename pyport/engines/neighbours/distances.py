"""The exact distances, each from a matrix with one difference of two points in each row.

They agree to a few ulps, and those ulps decide the order of tied neighbours.
"""

from collections.abc import Callable

import numpy as np

from pyport.base.linalg import spectral_norms
from pyport.validation.types import Floats

Distance = Callable[[Floats], Floats]


def by_svd(differences: Floats) -> Floats:
    """`norm(z - x[i, ], "2")`, as in `knn.1`."""
    return spectral_norms(differences[:, :, None])


def squared(differences: Floats) -> Floats:
    """Squares added from left to right in double, as in `class::knn`."""
    total = np.zeros(len(differences))
    for column in differences.T:
        total += column * column
    return total


def in_plane(differences: Floats) -> Floats:
    """As in `Calc_ED`."""
    return np.sqrt(squared(differences))
