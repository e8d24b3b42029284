"""R's `rgamma`, `rbeta`, and the distributions of test statistics."""

import numpy as np

from pyport.base.random import beta, gamma, poisson
from pyport.base.random.continuous import rnorm
from pyport.base.random.parameters import (
    ANY,
    NOT_NEGATIVE,
    NOT_NEGATIVE_OR_INFINITE,
    POSITIVE,
    POSITIVE_OR_INFINITE,
    as_draw_count,
    as_parameter,
    draw,
    recycled,
)
from pyport.base.random.rng import RNG
from pyport.semantics.types import Data, Floats


def rgamma(
    n: Data,
    shape: Data,
    rate: Data | None = None,
    scale: Data | None = None,
    *,
    rng: RNG | None = None,
) -> Floats:
    """Draw from a gamma distribution, as R's `rgamma` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    shape : float or array_like
        The shape.
    rate, scale : float or array_like, default 1
        Give either. The scale is one over the rate, and NumPy's `gamma` takes the scale.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of shape (n,)
        The draws.

    Notes
    -----
    Parameters that are vectors are recycled. Values for which R gives NaN or NA are refused.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.rgamma(3, 2)
    array([0.830865  , 3.57075635, 3.46317038])
    """
    if rate is not None and scale is not None:
        raise ValueError("rate must be left out when scale is given.")
    if rate is not None:
        with np.errstate(divide="ignore"):
            scale = np.divide(1, as_parameter("rate", rate, NOT_NEGATIVE_OR_INFINITE))
    shapes = as_parameter("shape", shape, NOT_NEGATIVE_OR_INFINITE)
    scales = as_parameter("scale", 1 if scale is None else scale, NOT_NEGATIVE_OR_INFINITE)
    return draw(gamma.gammas, as_draw_count(n), (shapes, scales), rng)


def rchisq(n: Data, df: Data, ncp: Data | None = None, *, rng: RNG | None = None) -> Floats:
    """Draw from a chi-square distribution, as R's `rchisq` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    df : float or array_like
        The degrees of freedom.
    ncp : float or array_like, optional
        The non-centrality parameter.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of shape (n,)
        The draws.

    Notes
    -----
    Parameters that are vectors are recycled. Values for which R gives NaN or NA are refused.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.rchisq(3, 4)
    array([1.66173   , 7.14151269, 6.92634076])
    """
    degrees = as_parameter("df", df, NOT_NEGATIVE)
    if ncp is None:
        return draw(gamma.gammas, as_draw_count(n), (degrees / 2, 2), rng)
    parameters = degrees, as_parameter("ncp", ncp, NOT_NEGATIVE)
    return draw(poisson.noncentral_chi_squares, as_draw_count(n), parameters, rng)


def rt(n: Data, df: Data, ncp: Data | None = None, *, rng: RNG | None = None) -> Floats:
    """Draw from Student's t distribution, as R's `rt` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    df : float or array_like
        The degrees of freedom.
    ncp : float or array_like, optional
        The non-centrality parameter.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of shape (n,)
        The draws.

    Notes
    -----
    Parameters that are vectors are recycled. Values for which R gives NaN or NA are refused.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.rt(2, 5)
    array([-0.65769408, -0.59734723])
    """
    count = as_draw_count(n)
    if ncp is None:
        return draw(gamma.ts, count, (as_parameter("df", df, POSITIVE_OR_INFINITE),), rng)
    degrees = recycled(as_parameter("df", df, POSITIVE), count)
    numerators = rnorm(count, as_parameter("ncp", ncp, ANY), rng=rng)
    return numerators / np.sqrt(_mean_squares(degrees, None, rng))


def rf(n: Data, df1: Data, df2: Data, ncp: Data | None = None, *, rng: RNG | None = None) -> Floats:
    """Draw from an F distribution, as R's `rf` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    df1, df2 : float or array_like
        The degrees of freedom of the numerator and of the denominator.
    ncp : float or array_like, optional
        The non-centrality parameter.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of shape (n,)
        The draws.

    Notes
    -----
    Parameters that are vectors are recycled. Values for which R gives NaN or NA are refused.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.rf(3, 4, 9)
    array([0.26323963, 1.59928365, 1.5575056 ])
    """
    count = as_draw_count(n)
    allowed = POSITIVE_OR_INFINITE if ncp is None else POSITIVE
    above = as_parameter("df1", df1, allowed)
    below = as_parameter("df2", df2, allowed)
    if ncp is None:
        return draw(gamma.fs, count, (above, below), rng)
    numerators = _mean_squares(recycled(above, count), ncp, rng)
    return numerators / _mean_squares(recycled(below, count), None, rng)


def _mean_squares(degrees: Floats, ncp: Data | None, rng: RNG | None) -> Floats:
    return rchisq(len(degrees), degrees, ncp, rng=rng) / degrees if len(degrees) else degrees


def rbeta(
    n: Data, shape1: Data, shape2: Data, ncp: Data | None = None, *, rng: RNG | None = None
) -> Floats:
    """Draw from a beta distribution, as R's `rbeta` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    shape1, shape2 : float or array_like
        The two shapes.
    ncp : float or array_like, optional
        The non-centrality parameter.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of shape (n,)
        The draws.

    Notes
    -----
    Parameters that are vectors are recycled. Values for which R gives NaN or NA are refused.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.rbeta(3, 2, 3)
    array([0.25509981, 0.44687066, 0.2131322 ])
    """
    count = as_draw_count(n)
    allowed = NOT_NEGATIVE_OR_INFINITE if ncp is None else POSITIVE
    first = as_parameter("shape1", shape1, allowed)
    second = as_parameter("shape2", shape2, allowed)
    if ncp is None:
        return draw(beta.betas, count, (first, second), rng)
    part = rchisq(count, 2 * first, ncp, rng=rng)
    return part / (part + rchisq(count, 2 * second, rng=rng))
