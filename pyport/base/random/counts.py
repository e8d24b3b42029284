"""R's distributions of counts."""

import sys

import numpy as np
import pandas as pd

from pyport.base.random import binomial, hypergeometric, poisson
from pyport.base.random.parameters import (
    NOT_NEGATIVE,
    POSITIVE_OR_INFINITE,
    POSITIVE_PROBABILITY,
    PROBABILITY,
    Parameter,
    as_draw_count,
    as_parameter,
    draw,
    recycled,
)
from pyport.base.random.rng import RNG, resolve_rng
from pyport.base.random.samples import as_weights
from pyport.base.random.source import draw_in_pieces
from pyport.runtime.signatures import IntVector, Words
from pyport.semantics.long_double.arrays import as_double, as_long_double
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.frames import IS_MATRIX
from pyport.validation.scalars import as_count


def _as_counts(draws: Floats) -> Ints:
    if not draws.max(initial=0) < 2**63:
        raise ValueError(f"The parameters must give counts below 2^63, not {draws.max()}.")
    return draws.astype(np.int64)


def _as_whole(name: str, values: Data) -> Parameter:
    counts = as_parameter(name, values, NOT_NEGATIVE)
    if type(counts) is not int and np.any(counts % 1):
        fraction = np.extract(counts % 1, counts)[0]
        raise ValueError(f"{name} must be a whole number, not {fraction}.")
    return counts


def _with_quantiles(draws: Floats, distribution: str, *parameters: Parameter) -> Ints:
    """Past the range of its integers, R takes the upper quantile of a uniform."""
    if draws.min(initial=0) < 0:
        import scipy.stats

        is_left = draws < 0
        own = [recycled(parameter, len(draws))[is_left] for parameter in parameters]
        draws[is_left] = getattr(scipy.stats, distribution).isf(-draws[is_left], *own)
    return _as_counts(draws)


def rbinom(n: Data, size: Data, prob: Data, *, rng: RNG | None = None) -> Ints:
    """Draw from a binomial distribution, as R's `rbinom` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    size : int or array_like
        The number of trials.
    prob : float or array_like
        The probability of success in each.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of int, of shape (n,)
        The draws.

    Notes
    -----
    Parameters that are vectors are recycled. Values for which R gives NaN or NA are refused.
    As in R, draws from hundreds of millions of trials have tails that are slightly too heavy.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.rbinom(5, 10, 0.3)
    array([2, 2, 3, 5, 2])
    """
    parameters = _as_whole("size", size), as_parameter("prob", prob, PROBABILITY)
    rng = resolve_rng(rng)
    rng.check_binom_kind()
    draws = draw(binomial.binomials, as_draw_count(n), parameters, rng)
    return _with_quantiles(draws, "binom", *parameters)


def rpois(n: Data, lambda_: Data, *, rng: RNG | None = None) -> Ints:
    """Draw from a Poisson distribution, as R's `rpois` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    lambda_ : float or array_like
        The mean. The name `lambda` is reserved in Python.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of int, of shape (n,)
        The draws.

    Notes
    -----
    Parameters that are vectors are recycled. Values for which R gives NaN or NA are refused.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.rpois(5, 3)
    array([2, 2, 3, 5, 2])
    """
    mean = as_parameter("lambda_", lambda_, NOT_NEGATIVE)
    return _as_counts(draw(poisson.poissons, as_draw_count(n), (mean,), rng))


def rgeom(n: Data, prob: Data, *, rng: RNG | None = None) -> Ints:
    """Draw from a geometric distribution, as R's `rgeom` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    prob : float or array_like
        The probability of success. The draws count the failures before the first, from 0.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of int, of shape (n,)
        The draws.

    Notes
    -----
    Parameters that are vectors are recycled. Values for which R gives NaN or NA are refused.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.rgeom(5, 0.2)
    array([ 2,  2, 12,  0,  5])
    """
    success = as_parameter("prob", prob, POSITIVE_PROBABILITY)
    return _as_counts(draw(poisson.geometrics, as_draw_count(n), (success,), rng))


def rnbinom(
    n: Data, size: Data, prob: Data | None = None, mu: Data | None = None, *, rng: RNG | None = None
) -> Ints:
    """Draw from a negative binomial distribution, as R's `rnbinom` does.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    size : float or array_like
        The number of successes, or the dispersion. The draws count the failures.
    prob, mu : float or array_like
        Give either the probability of success or the mean.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of int, of shape (n,)
        The draws.

    Notes
    -----
    Parameters that are vectors are recycled. Values for which R gives NaN or NA are refused.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.rnbinom(5, 3, mu=4)
    array([4, 2, 2, 3, 3])
    """
    if (prob is None) == (mu is None):
        raise ValueError("prob or mu must be given, but not both.")
    count = as_draw_count(n)
    shape = np.minimum(as_parameter("size", size, POSITIVE_OR_INFINITE), sys.float_info.max / 2)
    if mu is None:
        success = as_parameter("prob", prob, POSITIVE_PROBABILITY)
        scale = (1 - success) / success
    else:
        mean = as_parameter("mu", mu, NOT_NEGATIVE)
        if np.ndim(mean) or np.ndim(shape):
            mean = recycled(mean, count)
            shape = recycled(shape, count)
        scale = mean / shape
    return _as_counts(draw(poisson.negative_binomials, count, (shape, scale), rng))


def rhyper(nn: Data, m: Data, n: Data, k: Data, *, rng: RNG | None = None) -> Ints:
    """Draw from a hypergeometric distribution, as R's `rhyper` does.

    Parameters
    ----------
    nn : int
        How many to draw. A vector stands for its length.
    m, n : int or array_like
        The white balls in the urn, which the draws count, and the black ones.
    k : int or array_like
        The balls that are taken out.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of int, of shape (nn,)
        The draws.

    Notes
    -----
    Parameters that are vectors are recycled. Values for which R gives NaN or NA are refused.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.rhyper(5, 10, 7, 8)
    array([5, 5, 5, 3, 6])
    """
    count = as_draw_count(nn, "nn")
    given = {"m": m, "n": n, "k": k}
    parameters = [np.rint(as_parameter(name, x, NOT_NEGATIVE)) for name, x in given.items()]
    if any(map(np.ndim, parameters)):
        parameters = [recycled(parameter, count) for parameter in parameters]
    white, black, drawn = parameters
    if np.any(drawn > white + black):
        raise ValueError("k must be at most m + n, the balls in the urn.")
    draws = draw(hypergeometric.hypergeometrics, count, (white, black, drawn), rng)
    return _with_quantiles(draws, "hypergeom", white + black, white, drawn)


def rmultinom(n: int, size: int, prob: Data, *, rng: RNG | None = None) -> Ints | pd.DataFrame:
    """Draw from a multinomial distribution, as R's `rmultinom` does.

    Parameters
    ----------
    n : int
        How many to draw.
    size : int
        The number of objects that each draw puts into the classes.
    prob : array_like of shape (k,)
        A weight for each class.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of int, of shape (k, n)
        A column for each draw, as in R. NumPy's `multinomial` has a row for each. For a Series or
        a dict of weights, it is a data frame with their labels.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.rmultinom(2, 10, [0.2, 0.3, 0.5])
    array([[1, 2],
           [3, 5],
           [6, 3]])
    """
    count = as_count("n", n)
    size = as_count("size", size, 0, binomial.BY_QUANTILE_FROM - 1)
    weights = as_weights(prob, 1)
    shares = _shares_of_the_rest(weights / weights.cumsum()[-1])
    draws = np.empty((count, len(weights)), np.int64)

    def fill(piece: slice, words: Words, scale: float, used: IntVector) -> int:
        return binomial.multinomials(draws[piece], size, shares, words, scale, used)

    rng = resolve_rng(rng)
    rng.check_binom_kind()
    with rng.lock:
        draw_in_pieces(fill, count, len(weights), rng.stream)
    if not isinstance(prob, (pd.Series, dict)):
        return draws.T
    labelled = pd.DataFrame(draws.T, pd.Series(prob).index)
    labelled.attrs[IS_MATRIX] = True
    return labelled


def _shares_of_the_rest(prob: Floats) -> Floats:
    """R keeps what the earlier classes have left in long double."""
    wide = as_long_double(prob)
    steps = np.append(wide.cumsum()[-1], -wide[:-1])
    with np.errstate(all="ignore"):
        shares = as_double(wide / steps.cumsum())
    shares = np.where(prob == 0, 0, np.where((shares > 0) & (shares < 1), shares, 1))
    shares[-1] = 1
    return shares
