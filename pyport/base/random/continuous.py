"""R's `runif`, `rnorm` and the other continuous distributions that need no rejection."""

import numpy as np

from pyport.base.random import normal
from pyport.base.random.parameters import (
    ANY,
    FINITE,
    NOT_NEGATIVE,
    as_draw_count,
    as_parameter,
    draw,
    recycled,
)
from pyport.base.random.rng import RNG, resolve_rng
from pyport.base.random.source import PIECE
from pyport.validation.types import Data, Floats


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
