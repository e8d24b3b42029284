"""R's `runif`, `rnorm` and the other continuous distributions that need no rejection."""

import numpy as np

from pyport.base.random import exponential, inverted, normal
from pyport.base.random.parameters import (
    ANY,
    FINITE,
    NOT_NEGATIVE,
    POSITIVE,
    POSITIVE_OR_INFINITE,
    as_draw_count,
    as_parameter,
    draw,
    recycled,
)
from pyport.base.random.rng import RNG, resolve_rng
from pyport.base.random.source import PIECE
from pyport.semantics.types import Data, Floats


def runif(n: Data, min: Data = 0.0, max: Data = 1.0, *, rng: RNG | None = None) -> Floats:
    """Draw from a uniform distribution, as R's `runif` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    min, max : float or array_like, default 0 and 1
        The bounds. Vectors are recycled. Bounds for which R gives NaN are refused.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of shape (n,)
        The draws.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.runif(3)
    array([0.26550866, 0.3721239 , 0.57285336])
    """
    count = as_draw_count(n)
    low = as_parameter("min", min, FINITE)
    high = as_parameter("max", max, FINITE)
    if isinstance(low, np.ndarray) or isinstance(high, np.ndarray) or low >= high:
        return _between(recycled(low, count), recycled(high, count), resolve_rng(rng))
    draws = _uniforms(count, resolve_rng(rng))
    if low != 0 or high != 1:
        draws *= high - low
        draws += low
    return draws


def _uniforms(count: int, rng: RNG) -> Floats:
    draws = np.empty(count)
    with rng.lock:
        for start in range(0, count, 2 * PIECE):
            piece = draws[start : start + 2 * PIECE]
            rng.stream.uniform(len(piece), out=piece)
    return draws


def _between(low: Floats, high: Floats, rng: RNG) -> Floats:
    if (high < low).any():
        row = (high < low).argmax()
        raise ValueError(f"max must be at least min, but they are {high[row]} and {low[row]}.")
    # Between equal bounds, R draws nothing.
    is_drawn = high > low
    uniforms = np.zeros(len(low))
    uniforms[is_drawn] = _uniforms(int(np.count_nonzero(is_drawn)), rng)
    return low + (high - low) * uniforms


def rnorm(n: Data, mean: Data = 0.0, sd: Data = 1.0, *, rng: RNG | None = None) -> Floats:
    """Draw from a normal distribution, as R's `rnorm` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    mean, sd : float or array_like, default 0 and 1
        The mean and the standard deviation. Vectors are recycled. Values for which R gives NaN
        are refused.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of shape (n,)
        The draws.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.rnorm(3)
    array([-0.62645381,  0.18364332, -0.83562861])
    """
    parameters = as_parameter("mean", mean, ANY), as_parameter("sd", sd, NOT_NEGATIVE)
    return draw(normal.normals, as_draw_count(n), parameters, rng)


def rlnorm(n: Data, meanlog: Data = 0.0, sdlog: Data = 1.0, *, rng: RNG | None = None) -> Floats:
    """Draw from a log-normal distribution, as R's `rlnorm` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    meanlog, sdlog : float or array_like, default 0 and 1
        The mean and the standard deviation of the logarithm.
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
    >>> base.rlnorm(3)
    array([0.53448383, 1.20158717, 0.43360183])
    """
    centre = as_parameter("meanlog", meanlog, ANY)
    spread = as_parameter("sdlog", sdlog, NOT_NEGATIVE)
    return draw(normal.log_normals, as_draw_count(n), (centre, spread), rng)


def rexp(n: Data, rate: Data = 1.0, *, rng: RNG | None = None) -> Floats:
    """Draw from an exponential distribution, as R's `rexp` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    rate : float or array_like, default 1
        One over the mean. NumPy's `exponential` takes the mean itself.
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
    >>> base.rexp(3)
    array([0.75518183, 1.18164278, 0.14570673])
    """
    mean = 1 / as_parameter("rate", rate, POSITIVE_OR_INFINITE)
    return draw(exponential.exponentials, as_draw_count(n), (mean,), rng)


def rlogis(n: Data, location: Data = 0.0, scale: Data = 1.0, *, rng: RNG | None = None) -> Floats:
    """Draw from a logistic distribution, as R's `rlogis` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    location, scale : float or array_like, default 0 and 1
        The centre and the spread.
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
    >>> base.rlogis(3)
    array([-1.01753073, -0.52311599,  0.29350241])
    """
    centre = as_parameter("location", location, ANY)
    spread = as_parameter("scale", scale, FINITE)
    return draw(inverted.logistics, as_draw_count(n), (centre, spread), rng)


def rcauchy(n: Data, location: Data = 0.0, scale: Data = 1.0, *, rng: RNG | None = None) -> Floats:
    """Draw from a Cauchy distribution, as R's `rcauchy` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    location, scale : float or array_like, default 0 and 1
        The centre and the spread.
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
    >>> base.rcauchy(3)
    array([ 1.1025199 ,  2.3538306 , -4.29262624])
    """
    centre = as_parameter("location", location, ANY)
    spread = as_parameter("scale", scale, NOT_NEGATIVE)
    return draw(inverted.cauchys, as_draw_count(n), (centre, spread), rng)


def rweibull(n: Data, shape: Data, scale: Data = 1.0, *, rng: RNG | None = None) -> Floats:
    """Draw from a Weibull distribution, as R's `rweibull` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    shape : float or array_like
        The shape.
    scale : float or array_like, default 1
        The scale.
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
    >>> base.rweibull(3, 2)
    array([1.15156754, 0.99424766, 0.7464084 ])
    """
    parameters = as_parameter("shape", shape, POSITIVE), as_parameter("scale", scale, NOT_NEGATIVE)
    return draw(inverted.weibulls, as_draw_count(n), parameters, rng)
