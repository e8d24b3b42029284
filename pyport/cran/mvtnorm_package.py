"""`mvtnorm::rmvnorm`."""

import warnings
from typing import Literal

import numpy as np
import pandas as pd

from pyport.base import rnorm
from pyport.base.random.rng import RNG
from pyport.cran.multivariate import ROUNDING, Moments, Spectrum, as_moments, check_symmetric
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_finite_vector, as_matrix
from pyport.validation.scalars import as_count, check_choice


def rmvnorm(
    n: int,
    mean: Data | None = None,
    sigma: Data | None = None,
    method: Literal["eigen", "svd", "chol"] = "eigen",
    pre0_9_9994: bool = False,
    check_symmetry: bool = True,
    *,
    rng: RNG | None = None,
) -> Floats | pd.DataFrame:
    """Draw from a multivariate normal distribution, as R's `mvtnorm::rmvnorm` does.

    Parameters
    ----------
    n : int
        The number of draws.
    mean : array_like of shape (p,), optional
        The means, which are 0 by default.
    sigma : array_like of shape (p, p), optional
        The covariance matrix, which is the identity by default. As in R, one that is not positive
        semidefinite gets a warning.
    method : {"eigen", "svd", "chol"}, default "eigen"
        How to take the root of `sigma`.
    pre0_9_9994 : bool, default False
        Whether to draw a variable at a time, as mvtnorm did before that version.
    check_symmetry : bool, default True
        Whether to refuse a `sigma` that is not symmetric.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray or DataFrame of shape (n, p)
        The draws, under the names in `mean` if it has any.

    Notes
    -----
    Unlike R's, "chol" gives draws of the right covariance for a singular `sigma` of any rank.

    Examples
    --------
    >>> base.set_seed(1)
    >>> cran.rmvnorm(2, [0, 0], [[2, 1], [1, 3]])
    array([[-0.80257037,  0.1088855 ],
           [-0.63180596,  2.44254161]])
    """
    n = as_count("n", n)
    check_choice("method", method, _ROOTS)
    moments = _with_defaults(mean, sigma)
    if check_symmetry:
        check_symmetric(moments.sigma)
    spectrum = Spectrum.of(moments.sigma)
    if not spectrum.is_semidefinite(ROUNDING):
        message = f"sigma has the eigenvalue {spectrum.values[-1]:g}, so no draws can follow it."
        warnings.warn(message, stacklevel=2)

    p = len(moments.mean)
    normals = rnorm(n * p, rng=rng).reshape((n, p), order="F" if pre0_9_9994 else "C")
    draws = normals @ _ROOTS[method](moments.sigma)
    draws += moments.mean
    if moments.mean_names:
        return pd.DataFrame(draws, columns=moments.mean_names)
    return draws


def _with_defaults(mean: Data | None, sigma: Data | None) -> Moments:
    if mean is None:
        if sigma is None:
            raise TypeError("rmvnorm needs mean or sigma.")
        mean = np.zeros(len(as_matrix("sigma", sigma)))
    if sigma is None:
        sigma = np.eye(len(as_finite_vector("mean", mean)))
    return as_moments("mean", mean, sigma)


def _root_by_eigenvectors(sigma: Floats) -> Floats:
    spectrum = Spectrum.of(sigma)
    return spectrum.scaled_vectors() @ spectrum.vectors.T


def _root_by_svd(sigma: Floats) -> Floats:
    left, values, right = np.linalg.svd(sigma)
    root: Floats = (left * np.sqrt(values)) @ right
    return root


def _root_by_cholesky(sigma: Floats) -> Floats:
    """Pivot, so that a singular matrix has a root too."""
    from scipy.linalg.lapack import dpstrf

    factored, pivots, rank, _ = dpstrf(sigma)
    triangle = np.triu(factored)
    triangle[rank:] = 0
    return np.asarray(triangle[:, pivots.argsort()], np.float64)


_ROOTS = {"eigen": _root_by_eigenvectors, "svd": _root_by_svd, "chol": _root_by_cholesky}
