"""`MASS::mvrnorm`."""

import warnings

import numpy as np
import pandas as pd

from pyport.base import rnorm, scale
from pyport.base.random.rng import RNG
from pyport.cran.multivariate import Spectrum, as_moments, check_symmetric
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_matrix
from pyport.validation.scalars import as_count, as_number

# Eigenvectors that were copied from R's console have about this error.
_PRINTED = 1e-5


def mvrnorm(
    n: int = 1,
    mu: Data | None = None,
    sigma: Data | None = None,
    tol: float = 1e-6,
    empirical: bool = False,
    *,
    vectors: Data | None = None,
    rng: RNG | None = None,
) -> "Floats | pd.Series[float] | pd.DataFrame":
    """Draw from a multivariate normal distribution, as R's `MASS::mvrnorm` does.

    Parameters
    ----------
    n : int, default 1
        The number of draws.
    mu : array_like of shape (p,)
        The means, which must be given.
    sigma : array_like of shape (p, p)
        The covariance matrix, R's `Sigma`, which must be given.
    tol : float, default 1e-6
        How far an eigenvalue may fall below 0, as a share of the largest.
    empirical : bool, default False
        Whether the draws themselves are to have exactly these means and covariances.
    vectors : array_like of shape (p, p), optional
        R's `eigen(Sigma, symmetric = TRUE)$vectors`, which gives the draws of that R.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray or DataFrame of shape (n, p)
        The draws, under the names in `mu` or `sigma` if they have any. As in R, a single draw is
        a vector.

    Notes
    -----
    The draws depend on the signs of the eigenvectors. With three or more correlated variables,
    rounding decides those, and R itself gives other draws on another processor. So without
    `vectors` it warns that the draws, which have the right distribution, may not be R's.

    Unlike R's, it refuses a `sigma` that is not symmetric.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.mvrnorm(2, [0, 0], [[2, 1], [1, 3]])
    array([[ 0.2091748 , -1.53007044],
           [-1.41163748,  1.2830789 ]])
    """
    if mu is None or sigma is None:
        raise TypeError("mvrnorm needs both mu and sigma.")
    n = as_count("n", n, 1)
    moments = as_moments("mu", mu, sigma)
    check_symmetric(moments.sigma)
    p = len(moments.mean)
    if empirical and n <= p:
        raise ValueError(f"n must be above the {p} variables when empirical is True, not {n}.")
    spectrum = Spectrum.of(moments.sigma)
    if not spectrum.is_semidefinite(as_number("tol", tol)):
        raise ValueError(
            f"sigma must be positive semidefinite, but has the eigenvalue {spectrum.values[-1]:g}."
        )
    if vectors is not None:
        spectrum = _with_vectors(spectrum, vectors, moments.sigma)
    elif p > 2 and np.tril(moments.sigma, -1).any():
        warnings.warn(
            "mvrnorm's draws may not be R's, since for three or more correlated variables they "
            "vary with the build of LAPACK; pass R's eigen(Sigma)$vectors as vectors.",
            stacklevel=2,
        )

    normals = rnorm(n * p, rng=rng).reshape(p, n).T
    if empirical:
        normals = _whitened(normals)
    draws = normals @ spectrum.scaled_vectors().T
    draws += moments.mean

    names = moments.mean_names or moments.sigma_names
    if n == 1:
        return pd.Series(draws[0], names) if names else draws[0]
    return pd.DataFrame(draws, columns=names) if names else draws


def _with_vectors(spectrum: Spectrum, vectors: Data, sigma: Floats) -> Spectrum:
    given = Spectrum(spectrum.values, as_matrix("vectors", vectors))
    if given.vectors.shape != sigma.shape:
        raise ValueError(f"vectors must have shape {sigma.shape}, not {given.vectors.shape}.")
    error = np.abs((given.vectors * given.values) @ given.vectors.T - sigma).max()
    if error > _PRINTED * given.values[0]:
        raise ValueError(
            f"vectors must have the eigenvectors of sigma in its columns, from the largest "
            f"eigenvalue down, but they give a matrix that is {error:.3g} away from it."
        )
    return given


def _whitened(normals: Floats) -> Floats:
    """Return the principal components, which have mean 0, variance 1 and no correlation."""
    centred = scale(normals, scale=False)
    axes = np.linalg.svd(centred, full_matrices=False).Vh
    whitened: Floats = scale(centred @ axes.T, center=False)
    return whitened
